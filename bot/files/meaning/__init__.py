"""What a table is and what each of its columns holds: by its words, its cells and its own arithmetic."""
