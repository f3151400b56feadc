"""What one table tells of one channel: how new it is, and which moments it speaks for."""

import sqlite3
from collections.abc import Iterable
from dataclasses import astuple, dataclass

import polars as pl

from bot.ledger.sql import selected
from bot.shop.stored import DAY, FACETS, Facet


def mask_of(facets: Iterable[Facet]) -> int:
    """A facet's bit is its place in FACETS, so a new one goes at the end."""
    return sum(1 << FACETS.index(facet) for facet in set(facets))


def facets_of(mask: int) -> set[Facet]:
    return {facet for facet in FACETS if mask & mask_of([facet])}


def end_of(day: int) -> int:
    return (day + 1) * DAY - 1


@dataclass(frozen=True)
class Source:
    """A row of the table `sources`."""

    id: int
    entry: int
    channel: int
    holds: str
    as_of: int
    first_at: int
    last_at: int
    newest_at: int
    facets: int = 0
    is_money_report: bool = False
    settles: bool = False
    has_unique_numbers: bool = False
    is_separate: bool = False
    is_coarse: bool = False

    @property
    def reach(self) -> tuple[int, int]:
        """A list has its orders' refunds as far as its newest row. A money report has only its period."""
        return self.first_at, self.last_at if self.is_money_report else max(self.last_at, self.newest_at)


def next_source_id(db: sqlite3.Connection) -> int:
    used = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'sources'"
    return int(db.execute(used).fetchone()[0]) + 1


def save_source(db: sqlite3.Connection, source: Source) -> None:
    values = astuple(source)
    db.execute(f"REPLACE INTO sources VALUES ({', '.join('?' * len(values))})", values)


def all_sources(db: sqlite3.Connection) -> dict[int, Source]:
    return {row[0]: Source(*row) for row in db.execute("SELECT * FROM sources")}


def ranks_of(sources: Iterable[Source]) -> pl.DataFrame:
    """What resolving needs of each source."""
    schema = {"source": pl.UInt32(), "as_of": pl.Int64(), "facets": pl.Int64()}
    flags = dict.fromkeys(("is_money_report", "settles", "is_coarse"), pl.Boolean())
    rows = [(s.id, s.as_of, s.facets, bool(s.is_money_report), bool(s.settles), bool(s.is_coarse)) for s in sources]
    return pl.DataFrame(rows, schema | flags, orient="row")


def struck_rows(db: sqlite3.Connection) -> pl.DataFrame:
    query = "SELECT DISTINCT order_id, slot, source FROM struck WHERE witness IN (SELECT id FROM live_entries)"
    return selected(db, query).cast({"order_id": pl.UInt32, "source": pl.UInt32})
