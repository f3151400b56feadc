"""Question sets with their own reference SQL, and the grading of answers against it."""
