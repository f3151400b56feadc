"""Read-only access to the snapshot's two files: a fresh connection for every use."""

import re
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path, PurePath
from typing import NamedTuple, TypeVar

from bot.failure import Failure
from bot.shop.entries import expired
from bot.shop.period import Period
from bot.shop.stored import CASH_CHANNEL, DEFAULT_CHANNEL, DEFAULT_CURRENCY, Facet, to_date, to_moment, wall_seconds

T = TypeVar("T")
FORMAT_VERSION = 3
APPLICATION_ID = 0x504F4C4B  # "POLK"
NO_FEES = "no_fees"  # stated: the sales that name no channel pay no commission, so none is lacking
_OF_A_PLATFORM: tuple[Facet, ...] = ("fees", "commission", "storage", "fines", "other")
_CHANNELS = """SELECT id, name, first_day, last_day, coalesce(newest_at, 0), coalesce(imported_at, 0)
    FROM channels WHERE first_day NOT NULL"""


class SnapshotError(Failure):
    """`reason` is missing, damaged, foreign, newer, or replaced for an old file that came back after the migration."""


class RealDataError(Exception):
    """A real shop's data was about to be read for a model that may see only the demo."""


class Channel(NamedTuple):
    id: int
    name: str
    span: Period  # from its first row to its last
    newest_at: datetime
    imported_at: datetime
    runs: dict[Facet, list[Period]]

    @property
    def has_files(self) -> bool:
        return self.name != CASH_CHANNEL

    @property
    def last_day(self) -> date:
        """The last whose sales are known. A charge or a refund may come later."""
        return max((run.last for run in self.runs.get("sales", ())), default=self.span.last)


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
    runs: dict[int, dict[Facet, list[Period]]]  # by channel, those with no orders and 0 for the whole shop included
    stated: dict[str, str] = field(default_factory=dict)  # by notes
    is_empty: bool = False  # every entry has been removed

    @property
    def span(self) -> Period | None:
        spans = [channel.span for channel in self.channels]
        return Period(min(span.first for span in spans), max(span.last for span in spans)) if spans else None


class Shop(NamedTuple):
    db: sqlite3.Connection
    about: About


class Analytics(NamedTuple):
    db: sqlite3.Connection
    is_demo: bool
    span: Period | None


def for_this_revision(make: Callable[[Shop], T]) -> Callable[[Shop], T]:
    """Keeps what `make` returns until the next import."""
    kept: dict[str, T] = {}
    making = threading.Lock()

    def latest(shop: Shop) -> T:
        with making:
            if shop.about.revision not in kept:
                kept.clear()
                kept[shop.about.revision] = make(shop)
            return kept[shop.about.revision]

    return latest


def draft_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.new")


def read_only_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so the server of a Windows UNC path goes into the URI's path."""
    return f"file://{re.sub('^file:(//(?=/))?', '', path.as_uri())}?mode=ro"


def connect_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(read_only_uri(path.absolute()), uri=True)


@contextmanager
def open_store(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens one of the snapshot's files, having checked that it is one and of a known version."""
    try:
        with closing(connect_read_only(path)) as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise SnapshotError("foreign")
            if version_of(db) > FORMAT_VERSION:
                raise SnapshotError("newer")
            yield db
    except sqlite3.DatabaseError as error:
        raise SnapshotError("damaged" if path.exists() else "missing") from error


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _follow_notes(channels: list[Channel], stated: dict[str, str]) -> None:
    with_files = [channel for channel in channels if channel.has_files]
    for channel in channels:
        if channel.name == DEFAULT_CHANNEL and NO_FEES in stated and (selling := channel.runs.get("sales")):
            channel.runs.update(dict.fromkeys(_OF_A_PLATFORM, selling))
        # Else two sales told in notes would pass for all the orders of a shop whose files have no numbers.
        if not channel.has_files and with_files and not any("numbers" in other.runs for other in with_files):
            channel.runs.pop("numbers", None)


def read_about(db: sqlite3.Connection) -> About:
    kind, currency, zone, imported_at, has_costs, has_customers, revision = db.execute(
        "SELECT kind, currency, timezone, imported_at, has_costs, has_customers, revision FROM about"
    ).fetchone()
    runs: dict[int, dict[Facet, list[Period]]] = {}
    for channel, facet, first, last in db.execute("SELECT channel, facet, first_day, last_day FROM coverage"):
        runs.setdefault(channel, {}).setdefault(facet, []).append(Period(to_date(first), to_date(last)))
    channels = [
        Channel(key, name, Period(to_date(first), to_date(last)), to_moment(newest), to_moment(came), runs.get(key, {}))
        for key, name, first, last, newest, came in db.execute(_CHANNELS)
    ]
    stated = dict(db.execute("SELECT key, value FROM stated"))
    _follow_notes(channels, stated)
    return About(
        is_demo=kind == "demo",
        currency=currency or DEFAULT_CURRENCY,
        timezone=zone,
        imported_at=to_moment(imported_at),
        has_costs=bool(has_costs),
        has_customers=bool(has_customers),
        revision=revision,
        channels=tuple(channels),
        runs=runs,
        stated=stated,
        is_empty=db.execute("SELECT 1 FROM live_entries").fetchone() is None,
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
            if version_of(db) < FORMAT_VERSION:
                raise SnapshotError("replaced")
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

    def check(self) -> None:
        """Reads every page of both files, which takes seconds in a large shop. Raises SnapshotError."""
        for path in (self.shop_path, *filter(Path.exists, [self.analytics_path])):
            with open_store(path) as db:
                if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                    raise SnapshotError("damaged")

    def is_outdated(self, now: datetime) -> bool:
        """Whether `ledger.saving.bring_up_to_date` has work to do."""
        if not self.shop_path.exists():
            return False
        if draft_of(self.analytics_path).exists() and not draft_of(self.shop_path).exists():
            return True
        with open_store(self.shop_path) as db:
            if version_of(db) < FORMAT_VERSION:
                return True
            kind, zone, due_at = db.execute("SELECT kind, timezone, due_at FROM about").fetchone()
            is_due = (due_at is not None and due_at <= wall_seconds(now)) or bool(expired(db, now))
        return kind == "real" and (zone != str(now.tzinfo) or is_due)

    def is_demo(self) -> bool:
        if not self.about().is_demo:
            return False
        with self.analytics() as analytics:
            return analytics is None or analytics.is_demo

    def _admit(self, is_demo: bool) -> None:
        if self.demo_only and not is_demo:
            raise RealDataError
