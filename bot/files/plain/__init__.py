"""The plain formats: orders, catalogue, events and expenses. `meaning` finds their columns."""
