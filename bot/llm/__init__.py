"""Talking to a model: a small protocol, a file for each wire format, and the data policy."""
