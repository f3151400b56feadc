"""Merges one file's views and carts into the analytics file."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

from bot.files.refusals import Refused
from bot.files.rows import Event
from bot.shop.period import Period
from bot.shop.stored import DAY, to_date
from bot.shop.word_forms import fold

# A file's count for a product, a day and a kind of event replaces the stored one, so importing again never doubles.
_MERGE = """
INSERT INTO events (sku, day, {column}) SELECT sku, day, sum(times) FROM staged WHERE is_cart = ? GROUP BY sku, day
ON CONFLICT DO UPDATE SET {column} = excluded.{column}
"""


@dataclass(frozen=True)
class LoadedEvents:
    span: Period
    views: int
    carts: int


def load_events(db: sqlite3.Connection, events: Iterator[Event], name: str) -> LoadedEvents:
    db.executescript("DROP TABLE IF EXISTS temp.staged; CREATE TEMP TABLE staged (sku, day, is_cart, times); BEGIN")
    rows = ((fold(event.sku), event.at // DAY, int(event.is_cart), event.times) for event in events)
    db.executemany("INSERT INTO staged VALUES (?, ?, ?, ?)", rows)
    first, last, total, carts = db.execute(
        "SELECT min(day), max(day), sum(times), sum(times * is_cart) FROM staged"
    ).fetchone()
    if first is None:
        raise Refused("empty", file=name)
    for is_cart, column in enumerate(("views", "carts")):
        db.execute(_MERGE.format(column=column), (is_cart,))
    db.execute("UPDATE about SET (first_day, last_day) = (SELECT min(day), max(day) FROM events)")
    db.commit()
    return LoadedEvents(Period(to_date(first), to_date(last)), total - carts, carts)
