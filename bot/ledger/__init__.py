"""Keeps every file and note as an entry, and builds the snapshot from those that are not removed."""
