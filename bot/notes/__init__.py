"""Notes by message: read by code, shown, and saved as an entry only after the owner's yes. No model can reach this."""
