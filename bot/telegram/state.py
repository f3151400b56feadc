"""What the bot keeps across restarts: unanswered updates, messages' fingerprints, buttons, and what it has said."""

import json
import logging
import secrets
import sqlite3
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from bot.telegram.connection import RawUpdate
from bot.telegram.state_file import open_state_file

log = logging.getLogger(__name__)
T = TypeVar("T")
KEPT_BUTTONS = 500


class State:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._db = open_state_file(path)
        if not self._execute("SELECT 1 FROM messages LIMIT 1"):
            self._take_over_updates()

    def close(self) -> None:
        self._db.close()

    def admit(self, update: RawUpdate) -> bool:
        """False for an edit that changes nothing, and for an update that was taken before.

        Telegram repeats an update whose receipt a crash cut off.
        """
        body = json.dumps(update)
        is_repeated = bool(self._execute("SELECT 1 FROM updates WHERE body = ?", body))
        is_news = self._is_news(update)
        # An idle edit is stored too: repeated after a later, real one, it would pass for a change back.
        self._execute("INSERT OR IGNORE INTO updates (body, done) VALUES (?, ?)", body, not is_news)
        self._note_content(update)
        return is_news and not is_repeated

    def unfinished(self) -> list[RawUpdate]:
        return self._records("SELECT body FROM updates WHERE NOT done ORDER BY id")

    def waiting_documents(self) -> list[dict[str, Any]]:
        """The messages with a file that have not been dealt with, the one in hand among them."""
        return [update["message"] for update in self.unfinished() if "document" in update.get("message", {})]

    def finish(self, update: RawUpdate) -> None:
        self._execute("UPDATE updates SET done = 1 WHERE body = ?", json.dumps(update))

    def forget_finished(self) -> None:
        """Call once Telegram has confirmed that it will repeat none of them."""
        self._execute("DELETE FROM updates WHERE done")

    def keep_buttons(self, record: dict[str, Any]) -> str:
        key = secrets.token_hex(6)
        self._execute("INSERT INTO buttons (key, record) VALUES (?, ?)", key, json.dumps(record))
        self._execute("DELETE FROM buttons WHERE id <= (SELECT max(id) FROM buttons) - ?", KEPT_BUTTONS)
        return key

    def forget_buttons(self, key: str) -> None:
        self._execute("DELETE FROM buttons WHERE key = ?", key)

    def buttons(self, key: str) -> dict[str, Any] | None:
        return next(iter(self._records("SELECT record FROM buttons WHERE key = ?", key)), None)

    def digest_days(self) -> set[date]:
        return {date.fromisoformat(day) for (day,) in self._execute("SELECT day FROM digests")}

    def note_digest(self, day: date) -> None:
        self._execute("INSERT OR IGNORE INTO digests VALUES (?)", day.isoformat())

    def read(self, name: str) -> str | None:
        return next((value for (value,) in self._execute("SELECT value FROM kept WHERE name = ?", name)), None)

    def write(self, name: str, value: str) -> None:
        self._execute("REPLACE INTO kept VALUES (?, ?)", name, value)

    def _is_news(self, update: RawUpdate) -> bool:
        """Telegram reports a first reaction as an edit, so only an edit that is known to change something counts."""
        edited = update.get("edited_message")
        if edited is None:
            return True
        known = self._execute("SELECT fingerprint FROM messages WHERE id = ?", edited.get("message_id"))
        return any(fingerprint != _fingerprint(edited) for (fingerprint,) in known)

    def _note_content(self, update: RawUpdate) -> None:
        if message := update.get("message") or update.get("edited_message"):
            self._execute("REPLACE INTO messages VALUES (?, ?)", message.get("message_id"), _fingerprint(message))

    def _take_over_updates(self) -> None:
        """Format 1 has no fingerprints and admitted every edit, so a reaction to an old upload may be waiting in it."""
        for update in self._records("SELECT body FROM updates ORDER BY id"):
            if "document" in update.get("edited_message", {}) and not self._is_news(update):
                self.finish(update)
            self._note_content(update)

    def _records(self, statement: str, *values: object) -> list[dict[str, Any]]:
        """SQLite's own check passes a long value whose last page is gone, so such a one is passed over here."""
        records = []
        for (text,) in self._execute(statement, *values):
            with suppress(ValueError):
                records.append(json.loads(text))
        return records

    def _execute(self, statement: str, *values: object) -> list[Any]:
        """Neither a full disk nor a damaged file stops the answers."""
        for _ in range(2):
            try:
                return self._db.execute(statement, values).fetchall()
            except sqlite3.OperationalError:
                log.exception("the bot's state could not be read or saved")
                break
            except sqlite3.DatabaseError:
                log.exception("the bot's state was damaged while in use")
                self._db.close()
                self._db = open_state_file(self._path)
        return []


class Kept(Generic[T]):
    """One value in the state. Memory holds it too, so that a full disk makes the bot repeat nothing."""

    def __init__(self, state: State, name: str, kind: type[T], default: T) -> None:
        self._state, self._name, self._adapter = state, name, TypeAdapter(kind)
        self.value = default
        with suppress(ValueError):
            self.value = self._adapter.validate_json(state.read(name) or "")

    def set(self, value: T) -> None:
        self.value = value
        self._state.write(self._name, self._adapter.dump_json(value).decode())


def _fingerprint(message: dict[str, Any]) -> str:
    """By `file_unique_id`, because one file's `file_id` changes from update to update."""
    file = message.get("document") or {}
    content = [message.get("text"), message.get("caption"), file.get("file_unique_id")]
    return sha256(json.dumps(content).encode()).hexdigest()
