"""The files and notes that the owner has sent, and the values that notes have stated."""

import json
import sqlite3
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from bot.shop.period import Period
from bot.shop.stored import to_date, to_moment, wall_seconds

EntryKind = Literal["file", "note", "migrated"]
WATCH_KEY = "watch:"  # begins the key of a stated value that is the owner's watch
KEPT_AFTER_REMOVAL = timedelta(days=30)
_ENTRIES = """
SELECT id, kind, label, received_at, first_day, last_day, channels, removed_at FROM entries
WHERE removed_at NOT NULL OR id IN (SELECT id FROM live_entries) ORDER BY id"""


class Entry(NamedTuple):
    id: int
    kind: EntryKind
    label: str  # a file's name, or a note in words
    received_at: datetime
    span: Period | None  # the days that it tells of
    channels: tuple[str, ...]
    removed_at: datetime | None  # one that is still listed can be put back


class Stated(NamedTuple):
    key: str
    value: str
    entry: int


def entries(db: sqlite3.Connection) -> list[Entry]:
    """In the order in which they came."""
    return [
        Entry(
            key,
            kind,
            label,
            to_moment(received_at),
            None if first is None else Period(to_date(first), to_date(last)),
            tuple(json.loads(channels)),
            None if removed_at is None else to_moment(removed_at),
        )
        for key, kind, label, received_at, first, last, channels, removed_at in db.execute(_ENTRIES)
    ]


def expired(db: sqlite3.Connection, now: datetime) -> set[int]:
    """Removed entries whose time to be put back is over. A clock that was set ahead for a question ends nobody's."""
    latest = wall_seconds(min(now, datetime.now(now.tzinfo)) - KEPT_AFTER_REMOVAL)
    return {key for (key,) in db.execute("SELECT id FROM entries WHERE removed_at <= ?", (latest,))}


def stated(db: sqlite3.Connection) -> list[Stated]:
    """The newest value of each key. Removing its entry brings back the one before."""
    return list(map(Stated._make, db.execute("SELECT key, value, entry FROM stated ORDER BY entry")))
