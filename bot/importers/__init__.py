"""From files to plain rows, and from plain rows to a snapshot: the only code that writes one."""
