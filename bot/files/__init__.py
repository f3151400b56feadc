"""Bytes to facts: reading a file, what each column means, and the platforms. It knows nothing of what is stored."""
