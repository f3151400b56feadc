"""One SELECT over the owner's own SQLite file."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from bot.files.reading.grid import Grid, Rows
from bot.files.refusals import Refused
from bot.shop.snapshot import connect_read_only

QUERY_SECONDS = 600
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


def query_grid(path: Path, query: str | None, name: str) -> Grid:
    if query is None:
        raise Refused("needs_query", file=name)
    return Grid(name, lambda: _rows(path, query, name))


def _rows(path: Path, query: str, name: str) -> Rows:
    deadline = time.monotonic() + QUERY_SECONDS
    try:
        with closing(connect_read_only(path)) as db:
            # A read-only connection would still let ATTACH and VACUUM INTO write other files.
            db.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY)
            db.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
            cursor = db.execute(query)
            yield [column[0] for column in cursor.description or ()]
            yield from (["" if cell is None else cell for cell in row] for row in cursor)
    except sqlite3.Error as error:
        raise Refused("query", file=name, error=str(error)) from error
