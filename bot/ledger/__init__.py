"""From plain rows to the next snapshot: merged in a copy, summed up, and renamed into place."""
