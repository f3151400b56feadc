"""Looks for what changed in the shop. It only reads: `telegram/alerts.py` sends, and keeps the record."""
