"""Finds the stored refunds and fees that a table restates, though it may have corrected their dates."""

import sqlite3
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

from bot.files.rows import Export
from bot.ledger.staging import Staged
from bot.shop.stored import DAY, REFUND

_INCOMING = """
SELECT coalesce(o.number, i.number), i.channel, s.kind, s.at, s.product, s.amount, s.quantity
FROM incoming i CROSS JOIN staged s USING (number, channel, part) LEFT JOIN orders o ON o.id = i.known
WHERE NOT i.is_simple AND i.number != '' AND s.kind > 0 AND NOT s.entry
"""
# Under every order of the number: a refund may have come before the sale that it belongs to.
_STORED = """
SELECT l.at, l.product, l.amount, l.quantity, o.id, l.position, coalesce(f.begins_at, o.at, l.at), o.at
FROM orders o CROSS JOIN lines l INDEXED BY later_lines ON l.order_id = o.id LEFT JOIN sources f ON f.id = l.source
WHERE o.number = ? AND o.channel = ? AND l.kind > 0 AND l.kind = ? AND NOT l.entry
"""
_SOLD = "SELECT product, sum(quantity) FROM lines WHERE at = ? AND order_id = ? AND kind = 0 GROUP BY product"


class _Row(NamedTuple):
    at: int
    product: int
    amount: int
    quantity: float
    order: int = 0
    position: int = 0
    known_since: int = 0  # the table that brought it had every row from then on
    sold_at: int | None = None


def mark_restated(db: sqlite3.Connection, staged: Staged, export: Export) -> None:
    """Adds them to `replaced`."""
    incoming: dict[tuple[str, int, int], list[_Row]] = defaultdict(list)
    for number, channel, kind, *row in db.execute(_INCOMING):
        incoming[number, channel, kind].append(_Row(*row))
    for (number, channel, kind), new in incoming.items():
        stored = list(map(_Row._make, db.execute(_STORED, (number, channel, kind))))
        days, products = {row.at // DAY for row in new}, {row.product for row in new}
        first, last = staged.span
        restated = [r for r in stored if first <= r.at <= last and (r.at // DAY in days or r.product in products)]
        if kind == REFUND and not export.is_ledger:
            restated += _moved_in(db, [row for row in stored if not first <= row.at <= last], restated, new)
        keys = [(row.at, row.order, kind, row.position) for row in restated]
        db.executemany("INSERT OR IGNORE INTO replaced VALUES (?, ?, ?, ?)", keys)


def _moved_in(db: sqlite3.Connection, outside: list[_Row], restated: list[_Row], new: list[_Row]) -> list[_Row]:
    """Stored refunds outside the table's days that are in it under another date, and are no second refund."""
    accounted = Counter((row.product, row.amount) for row in restated)
    unaccounted: dict[tuple[int, int], list[int]] = defaultdict(list)
    for row in new:
        if accounted[row.product, row.amount] > 0:
            accounted[row.product, row.amount] -= 1
        else:
            unaccounted[row.product, row.amount].append(row.at)
    returned: dict[int, float] = defaultdict(float)
    for row in (*outside, *new):
        returned[row.product] -= row.quantity
    sold = cache(lambda at, order: dict(db.execute(_SOLD, (at, order))))
    moved = []
    for row in outside:
        if moments := unaccounted[row.product, row.amount]:
            # The earlier table had that moment too, and no such refund at it.
            was_absent = row.known_since <= moments[-1] < row.at or moments[-1] // DAY == row.at // DAY
            if was_absent or returned[row.product] > sold(row.sold_at, row.order).get(row.product, float("inf")):
                moments.pop()
                returned[row.product] += row.quantity
                moved.append(row)
    return moved
