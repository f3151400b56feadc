"""Which days each channel's files covered, and what they held for those days.

It is worked out afresh from the claims of all entries. So it does not depend on the order in which they came, and a
file that brings orders without their fees takes those days out of `fees`.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.ledger.sources import facets_of, mask_of
from bot.shop.stored import CASH_CHANNEL, DAY, FEE_FACETS, Facet, to_moment, wall_seconds

# Fewer days than this between two files are taken for days without orders, since a file shows only its first and last.
GAP_DAYS = 7
# A money report books these when an order is delivered. Storage and ads it has for each of its own days.
LAGGING: tuple[Facet, ...] = ("sales", "numbers", "fees", "commission", "logistics")
_CLAIMS = """SELECT DISTINCT channel, first_at, last_at, is_instant, facets, is_whole, lag FROM claims
WHERE entry IN (SELECT id FROM live_entries)"""
_SELLERS = "SELECT channel FROM coverage WHERE facet = 'sales'"
_CASH = f"SELECT id FROM channels WHERE name = ? AND id IN ({_SELLERS})"
_RUNS_OF_SELLERS = f"SELECT first_day, last_day FROM coverage WHERE facet = ? AND channel IN ({_SELLERS})"
Run = tuple[int, int]


@dataclass(frozen=True)
class Claim:
    channel: int
    first_at: int
    last_at: int
    facets: set[Facet]
    is_whole: bool = False
    lag: int = 0

    @property
    def days(self) -> Run:
        return self.first_at // DAY, self.last_at // DAY


def save_claims(db: sqlite3.Connection, entry: int, claims: Iterable[Claim], zone: ZoneInfo | None = None) -> None:
    """`zone` is given where the rows are instants, and so the claims must follow the shop's zone as they do."""
    for claim in claims:
        moments = [claim.first_at, claim.last_at]
        if zone:
            moments = [int(to_moment(moment).replace(tzinfo=zone).timestamp()) for moment in moments]
        row = (entry, claim.channel, *moments, bool(zone), mask_of(claim.facets), claim.is_whole, claim.lag)
        db.execute("INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def write_coverage(db: sqlite3.Connection, zone: ZoneInfo, more: Iterable[Claim]) -> None:
    by_channel: dict[int, list[Claim]] = defaultdict(list)
    for claim in (*_stored_claims(db, zone), *more):
        by_channel[claim.channel].append(claim)
    db.execute("DELETE FROM coverage")
    for channel, claims in by_channel.items():
        known = db.execute("SELECT day, facets FROM days WHERE channel = ?", (channel,)).fetchall()
        for facet in set().union(*(claim.facets for claim in claims)):
            holding, bit = [claim for claim in claims if facet in claim.facets], mask_of([facet])
            lacking = {day for day, mask in known if not mask & bit} - _days(c for c in holding if c.is_whole)
            unbooked = _unbooked(holding) if facet in LAGGING else set()
            runs = _runs(((day, day) for day in _days(holding) - lacking - unbooked), gap=1)
            db.executemany("INSERT INTO coverage VALUES (?, ?, ?, ?)", [(channel, facet, *run) for run in runs])
    _cover_cash(db)


def _stored_claims(db: sqlite3.Connection, zone: ZoneInfo) -> Iterator[Claim]:
    for channel, first, last, is_instant, mask, is_whole, lag in db.execute(_CLAIMS):
        first_at, last_at = (
            wall_seconds(datetime.fromtimestamp(at, zone)) if is_instant else at for at in (first, last)
        )
        yield Claim(channel, first_at, last_at, facets_of(mask), is_whole, lag)


def _cover_cash(db: sqlite3.Connection) -> None:
    """Notes have all the sales for cash, and no fees. But where no file has a day, that day is still not known."""
    for (cash,) in db.execute(_CASH, (CASH_CHANNEL,)).fetchall():
        for facet in ("sales", "numbers", *FEE_FACETS):
            runs = _runs(db.execute(_RUNS_OF_SELLERS, (facet,)).fetchall(), gap=1)
            db.execute("DELETE FROM coverage WHERE channel = ? AND facet = ?", (cash, facet))
            db.executemany("INSERT INTO coverage VALUES (?, ?, ?, ?)", [(cash, facet, *run) for run in runs])


def _days(claims: Iterable[Claim]) -> set[int]:
    return {day for first, last in _runs((claim.days for claim in claims), GAP_DAYS) for day in range(first, last + 1)}


def _unbooked(claims: list[Claim]) -> set[int]:
    """The last days of a money report that no later report follows and no other file covers."""
    reported = _days(claim for claim in claims if claim.is_whole)
    ends = [claim for claim in claims if claim.lag and claim.days[1] + 1 not in reported]
    tails = {claim.days[1] - back for claim in ends for back in range(claim.lag)}
    return tails - _days(claim for claim in claims if not claim.lag)


def _runs(spans: Iterable[Run], gap: int) -> list[Run]:
    runs: list[Run] = []
    for first, last in sorted(spans):
        if runs and first - runs[-1][1] <= gap:
            runs[-1] = (runs[-1][0], max(last, runs[-1][1]))
        else:
            runs.append((first, last))
    return runs
