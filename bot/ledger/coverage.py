"""Which days each channel's files covered, and what they held for those days.

Every imported table is kept as a source, and the coverage is worked out afresh from all of them. So it does not depend
on the order of the imports, and a file that brings orders without their fees takes those days out of `fees`.
"""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from bot.shop.stored import FACETS, FEE_KINDS, Facet

# Fewer days than this between two files are taken for days without orders, since a file shows only its first and last.
GAP_DAYS = 7
FEE_FACETS: tuple[Facet, ...] = ("fees", *FEE_KINDS)
# A money report books these when an order is delivered. Storage and ads it has for each of its own days.
LAGGING: tuple[Facet, ...] = ("sales", "numbers", "fees", "commission", "logistics")
_ORDERS_LACKING = """
SELECT DISTINCT at / 86400, facets FROM orders WHERE channel = ? AND at NOT NULL AND status BETWEEN 2 AND 5"""
Run = tuple[int, int]


@dataclass(frozen=True)
class Source:
    channel: int
    first_day: int
    last_day: int
    facets: set[Facet]
    is_whole: bool = False
    lag: int = 0
    begins_at: int = 0


def mask_of(facets: Iterable[Facet]) -> int:
    """A facet's bit is its place in FACETS, so a new one goes at the end."""
    return sum(1 << FACETS.index(facet) for facet in set(facets))


def add_source(db: sqlite3.Connection, source: Source) -> int:
    cursor = db.execute(
        """INSERT INTO sources (channel, first_day, last_day, facets, is_whole, lag, begins_at)
        VALUES (:channel, :first_day, :last_day, :facets, :is_whole, :lag, :begins_at)""",
        vars(source) | {"facets": mask_of(source.facets)},
    )
    return cursor.lastrowid or 0


def derive_coverage(db: sqlite3.Connection, channel: int) -> None:
    sources = [
        Source(channel, first, last, {facet for facet in FACETS if mask & mask_of([facet])}, is_whole, lag)
        for first, last, mask, is_whole, lag in db.execute(
            "SELECT DISTINCT first_day, last_day, facets, is_whole, lag FROM sources WHERE channel = ?", (channel,)
        )
    ]
    are_all_alike = len({mask_of(source.facets) for source in sources if "sales" in source.facets}) <= 1
    known = [] if are_all_alike else db.execute(_ORDERS_LACKING, (channel,)).fetchall()
    db.execute("DELETE FROM coverage WHERE channel = ?", (channel,))
    for facet in FACETS:
        holding, bit = [source for source in sources if facet in source.facets], mask_of([facet])
        lacking = {day for day, mask in known if not mask & bit} - _days(s for s in holding if s.is_whole)
        unbooked = _unbooked(holding) if facet in LAGGING else set()
        runs = _runs(((day, day) for day in _days(holding) - lacking - unbooked), gap=1)
        db.executemany("INSERT INTO coverage VALUES (?, ?, ?, ?)", [(channel, facet, *run) for run in runs])


def _days(sources: Iterable[Source]) -> set[int]:
    runs = _runs(((source.first_day, source.last_day) for source in sources), GAP_DAYS)
    return {day for first, last in runs for day in range(first, last + 1)}


def _unbooked(sources: list[Source]) -> set[int]:
    """The last days of a money report that no later report follows and no other file covers."""
    reported = _days(source for source in sources if source.is_whole)
    ends = [source for source in sources if source.lag and source.last_day + 1 not in reported]
    tails = {source.last_day - back for source in ends for back in range(source.lag)}
    return tails - _days(source for source in sources if not source.lag)


def _runs(spans: Iterable[Run], gap: int) -> list[Run]:
    runs: list[Run] = []
    for first, last in sorted(spans):
        if runs and first - runs[-1][1] <= gap:
            runs[-1] = (runs[-1][0], max(last, runs[-1][1]))
        else:
            runs.append((first, last))
    return runs


def note_freshness(db: sqlite3.Connection, channel: int, newest_at: int, now: int, *, has_new_statuses: bool) -> None:
    """An old file makes a channel no fresher. One that ends on the same row does, if its orders have moved on."""
    db.execute(
        "UPDATE channels SET newest_at = ?, imported_at = ? WHERE id = ? AND coalesce(newest_at, -1) < ?",
        (newest_at, now, channel, newest_at + has_new_statuses),
    )
