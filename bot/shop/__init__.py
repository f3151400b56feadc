"""The read-only side of the snapshot: its schema, its queries and the reports that they return."""
