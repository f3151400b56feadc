"""What the bot keeps across restarts in `data/telegram.db`: unanswered updates, buttons, and the digest's days."""

import json
import logging
import secrets
import sqlite3
from datetime import date
from pathlib import Path
from typing import Any

from bot.telegram.connection import RawUpdate

log = logging.getLogger(__name__)
FORMAT_VERSION = 1
KEPT_BUTTONS = 500
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS updates (id INTEGER PRIMARY KEY, body TEXT NOT NULL UNIQUE, done INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS buttons (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS digests (day TEXT PRIMARY KEY);
PRAGMA user_version = {FORMAT_VERSION};
"""


class State:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self._db = sqlite3.connect(path, isolation_level=None)
        try:
            is_usable = self._db.execute("PRAGMA user_version").fetchone()[0] <= FORMAT_VERSION
            if is_usable:
                self._db.executescript(_SCHEMA)
        except sqlite3.DatabaseError:
            log.exception("%s cannot be read", path.name)
            is_usable = False
        if not is_usable:
            log.error("%s is left as it is, and nothing is kept across restarts", path.name)
            self._db.close()
            self._db = sqlite3.connect(":memory:", isolation_level=None)
            self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def admit(self, update: RawUpdate) -> bool:
        """False for an update that was taken before: Telegram repeats one whose receipt a crash cut off."""
        return self._write("INSERT OR IGNORE INTO updates (body) VALUES (?)", json.dumps(update)) != 0

    def unfinished(self) -> list[RawUpdate]:
        return [json.loads(body) for (body,) in self._db.execute("SELECT body FROM updates WHERE NOT done ORDER BY id")]

    def finish(self, update: RawUpdate) -> None:
        self._write("UPDATE updates SET done = 1 WHERE body = ?", json.dumps(update))

    def forget_finished(self) -> None:
        """Call once Telegram has confirmed that it will repeat none of them."""
        self._write("DELETE FROM updates WHERE done")

    def keep_buttons(self, record: dict[str, Any]) -> str:
        key = secrets.token_hex(6)
        self._write("INSERT INTO buttons (key, record) VALUES (?, ?)", key, json.dumps(record))
        self._write("DELETE FROM buttons WHERE id <= (SELECT max(id) FROM buttons) - ?", KEPT_BUTTONS)
        return key

    def buttons(self, key: str) -> dict[str, Any] | None:
        row = self._db.execute("SELECT record FROM buttons WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def digest_days(self) -> set[date]:
        return {date.fromisoformat(day) for (day,) in self._db.execute("SELECT day FROM digests")}

    def note_digest(self, day: date) -> None:
        self._write("INSERT OR IGNORE INTO digests VALUES (?)", day.isoformat())

    def _write(self, statement: str, *values: object) -> int | None:
        """A full disk costs the memory of a restart, not the answers."""
        try:
            return self._db.execute(statement, values).rowcount
        except sqlite3.OperationalError:
            log.exception("the bot's state could not be saved")
            return None
