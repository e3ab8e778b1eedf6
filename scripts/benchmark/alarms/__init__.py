"""Measure the alarms on seeded synthetic histories, with the compiled SQL itself."""
