"""The ways in which the ledger changes, but for files. Each leaves the old snapshot or the new one."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

import polars as pl

from bot.files.facts import Export
from bot.files.refusals import Refused
from bot.ledger.admitting import NewEntry
from bot.ledger.arrivals import arrival_of
from bot.ledger.building import build
from bot.ledger.changes import ClosedMonths, MonthChange
from bot.ledger.drafts import Draft, drafting
from bot.ledger.given_facts import GivenFacts
from bot.ledger.migration import migrate
from bot.ledger.recurring import save_recurring
from bot.ledger.removal import mark_removed, purge
from bot.ledger.swap import locked
from bot.shop.snapshot import Snapshot, SnapshotError, open_store
from bot.shop.stored import CASH_CHANNEL, DEFAULT_CHANNEL, day_number


class Saved(NamedTuple):
    entry: int
    changes: list[MonthChange]


@contextmanager
def changing(snapshot: Snapshot, now: datetime) -> Iterator[Draft]:
    """The owner's shop to be changed and built, under the lock. It never starts from the demo."""
    with _named_failures(snapshot), locked(snapshot):
        is_real = snapshot.shop_path.exists() and _kind_of(snapshot) == "real"
        if is_real:
            migrate(snapshot, now)
        with drafting(snapshot, now, anew=None if is_real else "real") as draft:
            if is_real:
                purge(draft, now)
            yield draft


def _kind_of(snapshot: Snapshot) -> str:
    with open_store(snapshot.shop_path) as db:
        return str(db.execute("SELECT kind FROM about").fetchone()[0])


@contextmanager
def _named_failures(snapshot: Snapshot) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        if isinstance(error, sqlite3.Error) and snapshot.shop_path.exists():
            snapshot.check()
        if isinstance(error, OSError | sqlite3.OperationalError):
            raise Refused("disk", error=getattr(error, "strerror", None) or str(error)) from error
        if type(error) is sqlite3.DatabaseError:
            raise SnapshotError("damaged") from error
        raise


def bring_up_to_date(snapshot: Snapshot, now: datetime) -> None:
    """Does what time, a new zone or an upgrade calls for: see `Snapshot.is_outdated`."""
    with _named_failures(snapshot), locked(snapshot):
        migrate(snapshot, now)
        if snapshot.is_outdated(now):
            with drafting(snapshot, now) as draft:
                purge(draft, now)
                build(draft)


def save(snapshot: Snapshot, now: datetime, label: str, given: GivenFacts) -> Saved:
    """Makes an entry of a note."""
    with changing(snapshot, now) as draft:
        closed = ClosedMonths(draft.db, draft.today)
        entry = NewEntry.begin(draft, "note", label)
        _admit(entry, given)
        build(draft)
        return Saved(entry.id, closed.changes())


def save_demo(snapshot: Snapshot, now: datetime, given: GivenFacts) -> None:
    """Hold the lock around this."""
    with drafting(snapshot, now, anew="demo") as draft:
        _admit(NewEntry.begin(draft, "file", "demo"), given)
        build(draft)


def _admit(entry: NewEntry, given: GivenFacts) -> None:
    draft = entry.draft
    lines, export = given.lines, given.export
    if entry.kind == "note" and lines is not None:
        lines = lines.with_columns(order=pl.lit(f"{CASH_CHANNEL}-{entry.id}"), channel=pl.lit(CASH_CHANNEL))
        export = Export(has_unique_numbers=True)
    frames = {"orders": lines, "shares": given.shares, "events": given.events}
    tables = {holds: [frame] for holds, frame in frames.items() if frame is not None} | {"expenses": given.expenses}
    for holds, facts in tables.items():
        channel, claimed = (DEFAULT_CHANNEL, export) if holds == "orders" else ("", Export())
        if arrival := arrival_of(draft, "", holds, facts, channel, claimed):
            entry.admit(arrival)
    if given.goods is not None:
        draft.parts.add(entry.id, "goods", given.goods)
    sayings = [
        *((entry.id, "plan", day_number(month), revenue) for month, revenue in given.plans.items()),
        *((entry.id, "stated", key, value) for key, value in given.stated.items()),
    ]
    draft.db.executemany("INSERT INTO sayings VALUES (?, ?, ?, ?)", sayings)
    for expense in given.recurring:
        save_recurring(draft.db, entry.id, expense)


def set_removed(draft: Draft, entries: Collection[int], *, is_removed: bool) -> list[MonthChange]:
    closed = ClosedMonths(draft.db, draft.today)
    mark_removed(draft, entries, is_removed=is_removed)
    named = [code for (code,) in draft.db.execute("SELECT DISTINCT currency FROM live_entries WHERE currency NOT NULL")]
    if len(named) > 1:
        raise Refused("currencies", file=f"№ {min(entries)}", currencies=", ".join(sorted(named)))
    build(draft)
    return closed.changes()


def correct_currency(snapshot: Snapshot, currency: str, now: datetime) -> None:
    """Renames an assumed currency. No figure changes, so it is no entry."""
    if not snapshot.shop_path.exists():
        raise SnapshotError("missing")
    with changing(snapshot, now) as draft:
        stored, is_assumed = draft.db.execute("SELECT currency, currency_is_assumed FROM about").fetchone()
        if stored and not is_assumed:
            raise Refused("currency_is_stated", currency=stored)
        draft.db.execute("UPDATE about SET owners_currency = ?", (currency,))
        build(draft)
