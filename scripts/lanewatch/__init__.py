"""Audit an AI agent's event store against what the agent declares about itself."""
