"""What an import does to the figures that the owner has already seen."""

import hashlib
import sqlite3
from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from bot.query.columns import read_columns
from bot.shop.period import Period, month_end
from bot.shop.stored import DAY, to_date

_ALL_THAT_SHOWS = (
    "SELECT * FROM columns WHERE part = 'days' ORDER BY name, month",
    "SELECT * FROM products ORDER BY id",
    "SELECT * FROM costs",
    "SELECT * FROM expenses ORDER BY 1, 2, 3, 4, 5, 6",
    "SELECT status, count(*), sum(amount), sum(region), sum(coupon) FROM orders GROUP BY status",
    "SELECT kind, count(*), sum(product) FROM lines GROUP BY kind",
)


class MonthChange(NamedTuple):
    month: Period
    before: int
    after: int


class ClosedMonths:
    """Made before an import. Days that no file had covered, and the rest of a channel's last day, are no change."""

    def __init__(self, db: sqlite3.Connection, today: date) -> None:
        self._db, self._closed = db, Period(date(1990, 1, 1), today.replace(day=1) - timedelta(days=1))
        runs = db.execute("SELECT channel, first_day, last_day FROM coverage WHERE facet = 'sales'")
        self._covered = {(channel, day) for channel, first, last in runs for day in range(first, last + 1)}
        self._newest = self._newest_rows()
        self._before = self._revenue()

    def changes(self) -> list[MonthChange]:
        after, newest = self._revenue(), self._newest_rows()
        topped_up = {(channel, at // DAY) for channel, at in self._newest.items() if newest[channel] > at}
        differences: Counter[date] = Counter()
        for key in self._covered:
            difference = after[key] - self._before[key]
            if difference < 0 or key not in topped_up:
                differences[to_date(key[1]).replace(day=1)] += difference
        return [
            MonthChange(Period(month, month_end(month)), _of_month(self._before, month), _of_month(after, month))
            for month, difference in sorted(differences.items())
            if difference and _of_month(self._before, month) != _of_month(after, month)
        ]

    def _newest_rows(self) -> dict[int, int]:
        return dict(self._db.execute("SELECT id, coalesce(newest_at, 0) FROM channels"))

    def _revenue(self) -> Counter[tuple[int, int]]:
        if not self._covered:
            return Counter()
        days = read_columns(self._db, "days", self._closed, ("channel", "day", "sales", "refunds"))
        return Counter({(channel, day): sales - refunds for channel, day, sales, refunds in days.iter_rows()})


def _of_month(revenue: Counter[tuple[int, int]], month: date) -> int:
    return sum(amount for (_, day), amount in revenue.items() if to_date(day).replace(day=1) == month)


def fingerprint(shop: sqlite3.Connection, analytics: sqlite3.Connection) -> str:
    """It stays the same through an import that brings nothing new."""
    digest = hashlib.sha256()
    for query in _ALL_THAT_SHOWS:
        digest.update(repr(shop.execute(query).fetchall()).encode(errors="replace"))
    digest.update(repr(analytics.execute("SELECT count(*), sum(views), sum(carts) FROM events").fetchone()).encode())
    return digest.hexdigest()
