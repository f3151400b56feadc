"""Looks for what changed in the shop. It only reads: `telegram/alerts.py` keeps the record of what was said."""
