"""Measure the silence alarms on seeded synthetic histories, with the compiled SQL itself."""
