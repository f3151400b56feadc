"""Loopback servers that behave, and refuse, as the real services do."""
