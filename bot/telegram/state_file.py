"""Opens `data/telegram.db`. A damaged file is put aside, and a new one takes the rows that can still be read."""

import logging
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

log = logging.getLogger(__name__)
FORMAT_VERSION = 3
DAMAGED = ".damaged"
# Earlier formats only lack tables, so this is their migration too. old_buttons.py converts their buttons' records.
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS updates (id INTEGER PRIMARY KEY, body TEXT NOT NULL UNIQUE, done INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS buttons (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS digests (day TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS kept (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
"""
_TABLES = ("updates", "buttons", "digests", "messages", "kept")


def open_state_file(path: Path) -> sqlite3.Connection:
    """A file that can be neither used nor replaced costs the memory of a restart, not the answers."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    try:
        if _is_damaged(path):
            _rebuild(path)
        return _connect(path)
    except (sqlite3.DatabaseError, OSError):
        log.exception("%s is left as it is, and nothing is kept across restarts", path.name)
        return _connect(":memory:")


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None)
    try:
        db.executescript(_SCHEMA)
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db


def _is_damaged(path: Path) -> bool:
    """Raises OperationalError for a sound file that cannot be used: a locked one, or one of a newer format."""
    try:
        with closing(sqlite3.connect(path)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise sqlite3.OperationalError(f"format {version} is newer than {FORMAT_VERSION}")
            return db.execute("PRAGMA integrity_check").fetchall() != [("ok",)]
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        return True


def _rebuild(path: Path) -> None:
    """The new file takes the old one's place only when it is whole, so a kill halfway loses nothing more."""
    log.error("%s is damaged; it is kept as %s, and its readable rows go to a new one", path.name, path.name + DAMAGED)
    shutil.copy(path, f"{path}{DAMAGED}")
    with TemporaryDirectory(dir=path.parent) as folder:
        rebuilt = Path(folder, path.name)
        rebuilt.touch(mode=0o600)
        with closing(sqlite3.connect(path)) as damaged, closing(_connect(rebuilt)) as db:
            for table in _TABLES:
                with suppress(sqlite3.DatabaseError):  # a table is read as far as its lost page
                    for row in damaged.execute(f"SELECT * FROM {table}"):
                        db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        rebuilt.replace(path)
