"""Opens a file that is to become a part of the next snapshot."""

import sqlite3
from importlib.resources import files
from pathlib import Path

from bot.shop.snapshot import APPLICATION_ID, FORMAT_VERSION

# A draft that fails is thrown away, so it needs no journal.
_FAST = """
PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000;
PRAGMA temp.page_size = 16384; PRAGMA temp.journal_mode = OFF; PRAGMA temp.cache_size = -64000; PRAGMA threads = 2;
"""


def open_draft(path: Path, schema: str | None) -> sqlite3.Connection:
    """`schema` names the script in `bot.shop` that fills an empty file."""
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript(_FAST)
    if schema:
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        db.executescript(marks + (files("bot.shop") / schema).read_text("utf-8"))
    return db
