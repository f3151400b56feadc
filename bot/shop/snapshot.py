"""Read-only access to the snapshot's two files: a fresh connection for every use."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path
from typing import NamedTuple

from bot.shop.period import Period
from bot.shop.units import DEFAULT_CURRENCY, to_date, to_moment

FORMAT_VERSION = 1
APPLICATION_ID = 0x504F4C4B  # "POLK"


class SnapshotError(Exception):
    """`reason` is missing, damaged, foreign or newer."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class RealDataError(Exception):
    """A real shop's data was about to be read for a model that may see only the demo."""


class Channel(NamedTuple):
    id: int
    name: str
    span: Period


@dataclass(frozen=True)
class About:
    is_demo: bool
    currency: str
    timezone: str
    imported_at: datetime
    has_costs: bool
    has_customers: bool
    revision: str
    channels: tuple[Channel, ...]

    @property
    def span(self) -> Period | None:
        spans = [channel.span for channel in self.channels]
        return Period(min(span.first for span in spans), max(span.last for span in spans)) if spans else None

    def known_until(self, span: Period, now: datetime) -> datetime:
        """The data's last day is whole, unless the clock or the import stands inside it."""
        return min(now.replace(tzinfo=None), self.imported_at, datetime.combine(span.last, time.max))


class Shop(NamedTuple):
    db: sqlite3.Connection
    about: About


class Analytics(NamedTuple):
    db: sqlite3.Connection
    is_demo: bool
    span: Period | None


def connect_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)


@contextmanager
def open_store(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens one of the snapshot's files, having checked that it is one and of a known version."""
    try:
        with closing(connect_read_only(path)) as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise SnapshotError("foreign")
            if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise SnapshotError("newer")
            yield db
    except sqlite3.DatabaseError as error:
        raise SnapshotError("damaged" if path.exists() else "missing") from error


def read_about(db: sqlite3.Connection) -> About:
    kind, currency, zone, imported_at, has_costs, has_customers, revision = db.execute(
        "SELECT kind, currency, timezone, imported_at, has_costs, has_customers, revision FROM about"
    ).fetchone()
    rows = db.execute("SELECT id, name, first_day, last_day FROM channels WHERE first_day NOT NULL").fetchall()
    return About(
        is_demo=kind == "demo",
        currency=currency or DEFAULT_CURRENCY,
        timezone=zone,
        imported_at=to_moment(imported_at),
        has_costs=bool(has_costs),
        has_customers=bool(has_customers),
        revision=revision,
        channels=tuple(Channel(key, name, Period(to_date(first), to_date(last))) for key, name, first, last in rows),
    )


@dataclass(frozen=True)
class Snapshot:
    shop_path: Path
    analytics_path: Path
    # Checked on the very connection that is read, so an import between two calls cannot slip past the data policy.
    demo_only: bool = False

    @contextmanager
    def shop(self) -> Iterator[Shop]:
        with open_store(self.shop_path) as db:
            about = read_about(db)
            self._admit(about.is_demo)
            yield Shop(db, about)

    @contextmanager
    def analytics(self) -> Iterator[Analytics | None]:
        """None where the shop has no file of views and carts."""
        if not self.analytics_path.exists():
            yield None
            return
        with open_store(self.analytics_path) as db:
            kind, first, last = db.execute("SELECT kind, first_day, last_day FROM about").fetchone()
            self._admit(kind == "demo")
            yield Analytics(db, kind == "demo", None if first is None else Period(to_date(first), to_date(last)))

    def about(self) -> About:
        with self.shop() as shop:
            return shop.about

    def is_demo(self) -> bool:
        if not self.about().is_demo:
            return False
        with self.analytics() as analytics:
            return analytics is None or analytics.is_demo

    def _admit(self, is_demo: bool) -> None:
        if self.demo_only and not is_demo:
            raise RealDataError
