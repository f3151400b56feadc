"""Finds the stored order that each incoming one restates, and sets `incoming.known` to it."""

import re
import sqlite3
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from bot.files.choices import Overlap
from bot.files.rows import Export
from bot.ledger.numbering import digits_of, first_numbers
from bot.ledger.staging import Staged
from bot.shop.stored import DAY, DEFAULT_CHANNEL, to_date

_ANOTHER_YEAR_DAYS = 180
_CORRECTION_DAYS = 20
_HIGH_NUMBER = 1000  # a numbering that has just begun again has not got this far
_PADDING = re.compile(r"(?<![0-9])0+(?=[0-9])")
_NEARBY = """
CREATE TEMP TABLE nearby AS
SELECT id, number, channel, at / 86400 AS day, amount, source FROM orders
WHERE status IN (1, 2, 3, 4, 5, 6) AND at >= ? * 86400 AND at < (? + 1) * 86400 AND is_numbered
"""
_SAME_DAY = """
UPDATE incoming SET known = coalesce(
    (SELECT id FROM nearby n WHERE {same} AND n.amount = incoming.amount), (SELECT max(id) FROM nearby n WHERE {same}))
WHERE number != ''
""".format(same="(n.number, n.channel, n.day) = (incoming.number, incoming.channel, incoming.sold_at / 86400)")
_UNMATCHED = "SELECT rowid, number, channel, sold_at, amount FROM incoming i WHERE known IS NULL AND number != ''"
_INCOMING_PRODUCTS = """
SELECT product FROM incoming i CROSS JOIN staged s USING (number, channel, part) WHERE i.rowid = ? AND s.kind = 0"""
_RESTART_BETWEEN = "SELECT 1 FROM orders WHERE number IN (?, ?) AND channel = ? AND id != ? AND at > ? AND at <= ?"
_QUITE_DIFFERENT = """
SELECT i.rowid FROM incoming i CROSS JOIN orders o ON o.id = i.known
WHERE i.has_plain_sale AND i.number != '' AND o.at NOT NULL AND NOT o.is_settled AND (
    (i.is_simple AND min(i.amount, o.amount) > 0 AND max(i.amount, o.amount) > 3 * min(i.amount, o.amount))
    OR NOT EXISTS (
        SELECT 1 FROM staged s WHERE (s.number, s.channel, s.part) = (i.number, i.channel, i.part)
        AND s.product IN (SELECT product FROM lines l WHERE l.at = o.at AND l.order_id = o.id AND l.kind = 0)))
"""


class _Incoming(NamedTuple):
    row: int
    number: str
    channel: int
    at: int | None
    amount: int | None


class _Stored(NamedTuple):
    at: int
    id: int
    amount: int


class Matching:
    """`doubts` counts the orders that may have been taken wrongly, by their key on the receipt."""

    def __init__(self, db: sqlite3.Connection, staged: Staged, export: Export, overlap: Overlap | None) -> None:
        self._db, self._export, self._overlap = db, export, overlap
        self._days = range(staged.first_at // DAY, staged.last_at // DAY + 1)
        self._claimed: set[int] = set()
        self.doubts: Counter[str] = Counter()

    def match(self, *, restarts: bool) -> None:
        db = self._db
        db.execute("DROP TABLE IF EXISTS temp.nearby")
        db.execute(_NEARBY, (self._days[0], self._days[-1]))
        db.execute("CREATE INDEX temp.nearby_numbers ON nearby (number, channel, day)")
        db.execute(_SAME_DAY)
        self._match_respelled()
        self._match_on_other_days(restarts=restarts)
        different = db.execute(_QUITE_DIFFERENT).fetchall()
        if self._overlap == "add" and not self._export.has_unique_numbers:
            db.executemany("UPDATE incoming SET known = NULL WHERE rowid = ?", different)
        elif different:
            self.doubts["different"] = len(different)
        db.execute(
            """UPDATE incoming AS i SET series = part + coalesce(
                (SELECT max(series) + 1 FROM orders o WHERE o.number = i.number AND o.channel = i.channel), 0)
            WHERE known IS NULL"""
        )

    def _match_respelled(self) -> None:
        """A spreadsheet saves 000123 as 123. And format 1 left in the default channel what now has its own."""
        unclaimed = self._db.execute(
            """SELECT n.id, n.number, n.channel, n.day, n.source = 0 AND c.name = ? FROM nearby n
            JOIN channels c ON c.id = n.channel WHERE n.id NOT IN (SELECT known FROM incoming WHERE known NOT NULL)""",
            (DEFAULT_CHANNEL,),
        )
        stored: dict[tuple[str, int | None, int], int] = {}
        for key, number, channel, day, may_move in unclaimed:
            stored[_bare(number), channel, day] = key
            if may_move and self._export.names_its_channel:
                stored[_bare(number), None, day] = key
        found: dict[int, int] = {}
        for order in map(_Incoming._make, self._db.execute(f"{_UNMATCHED} AND sold_at NOT NULL") if stored else ()):
            number, day = _bare(order.number), (order.at or 0) // DAY
            if key := stored.get((number, order.channel, day)) or stored.get((number, None, day)):
                found.setdefault(key, order.row)
        self._db.executemany("UPDATE incoming SET known = ? WHERE rowid = ?", found.items())

    def _match_on_other_days(self, *, restarts: bool) -> None:
        db = self._db
        is_stored = "EXISTS (SELECT 1 FROM orders o WHERE o.number = i.number AND o.channel = i.channel)"
        orders = list(map(_Incoming._make, db.execute(f"{_UNMATCHED} AND (sold_at IS NULL OR {is_stored})")))
        if not orders:
            return
        self._claimed = {key for (key,) in db.execute("SELECT known FROM incoming WHERE known NOT NULL")}
        namesakes = cache(self._namesakes)
        found: list[tuple[int | None, int]] = []
        doubtful: list[tuple[_Incoming, _Stored]] = []
        for order in orders:
            sold, unsold = namesakes(order.number, order.channel)
            is_recycled = restarts or (len(sold) > 2 and sold[-1].at - sold[-3].at < _ANOTHER_YEAR_DAYS * DAY)
            if order.at is None:
                found.append((unsold if is_recycled else self._sale_before(order, sold) or unsold, order.row))
            elif is_recycled:
                continue
            elif nearest := self._nearest(order, order.at, sold):
                self._claimed.add(nearest.id)
                doubtful.append((order, nearest))
            elif unsold and unsold not in self._claimed:
                self._claimed.add(unsold)
                found.append((unsold, order.row))
        found += [(stored.id, order.row) for order, stored in self._moved(doubtful)]
        db.executemany("UPDATE incoming SET known = ? WHERE rowid = ?", found)

    @cached_property
    def _widths(self) -> list[int]:
        """Those to which stored numbers are filled up with zeros, and 0 for a number without any."""
        padded = "SELECT DISTINCT length(number) FROM orders WHERE number >= '0' AND number < '1'"
        return [0, *(width for (width,) in self._db.execute(padded))]

    def _namesakes(self, number: str, channel: int) -> tuple[list[_Stored], int | None]:
        """The stored orders of this number by their moment, and the one that is known only by a refund or a fee."""
        query = "SELECT at, id, amount FROM orders WHERE number = ? AND channel = ?"
        rows: list[tuple[int | None, int, int]] = []
        for spelling in (number, *(_bare(number).zfill(width) for width in self._widths)):
            rows = rows or self._db.execute(query, (spelling, channel)).fetchall()
        by_sale: dict[bool, list[_Stored]] = defaultdict(list)
        for stored in map(_Stored._make, rows):
            by_sale[stored.at is not None].append(stored)
        return sorted(by_sale[True]), next((stored.id for stored in by_sale[False]), None)

    def _sale_before(self, refund: _Incoming, sold: list[_Stored]) -> int | None:
        if len(sold) < 2:
            return sold[0].id if sold else None
        first = "SELECT min(at) FROM incoming i CROSS JOIN staged s USING (number, channel, part) WHERE i.rowid = ?"
        (at,) = self._db.execute(first, (refund.row,)).fetchone()
        return sold[max(0, bisect_right(sold, at // DAY, key=lambda stored: stored.at // DAY) - 1)].id

    def _nearest(self, order: _Incoming, at: int, sold: list[_Stored]) -> _Stored | None:
        free = [stored for stored in sold if stored.id not in self._claimed]
        nearest = min(free, key=lambda stored: abs(stored.at - at), default=None)
        if nearest is None or self._export.has_unique_numbers:
            return nearest
        is_another_year = to_date(nearest.at // DAY).year != to_date(at // DAY).year
        if is_another_year and abs(nearest.at - at) > _ANOTHER_YEAR_DAYS * DAY:
            return None
        between = (*first_numbers(order.number), order.channel, nearest.id, *sorted((nearest.at, at)))
        return None if self._db.execute(_RESTART_BETWEEN, between).fetchone() else nearest

    def _moved(self, pairs: list[tuple[_Incoming, _Stored]]) -> list[tuple[_Incoming, _Stored]]:
        """The same numbers on other days: either dates were corrected or the numbering began again, and for all."""
        if self._export.has_unique_numbers or self._overlap == "replace":
            return pairs
        if self._overlap == "add" or not pairs:
            return []
        # Where the first few orders all come to the same sum, their being alike proves nothing.
        are_uniform = len({order.amount for order, _ in pairs}) == 1 < len(pairs)
        are_first = min(digits_of(order.number) for order, _ in pairs) <= 1
        are_moved = not (are_uniform and are_first) and 2 * sum(self._are_alike(*pair) for pair in pairs) > len(pairs)
        self.doubts["moved" if are_moved else "kept_apart"] = len(pairs)
        return pairs if are_moved else []

    def _are_alike(self, order: _Incoming, stored: _Stored) -> bool:
        # The table has that day, and the order is no longer on it.
        if self._days[0] < stored.at // DAY < self._days[-1]:
            return True
        own = set(self._db.execute(_INCOMING_PRODUCTS, (order.row,)))
        lines = "SELECT product FROM lines WHERE at = ? AND order_id = ? AND kind = 0"
        theirs = set(self._db.execute(lines, (stored.at, stored.id)))
        if own == theirs and order.amount == stored.amount:
            return True
        is_near = abs((order.at or 0) - stored.at) <= _CORRECTION_DAYS * DAY
        return is_near and bool(own & theirs) and digits_of(order.number) >= _HIGH_NUMBER


def _bare(number: str) -> str:
    return _PADDING.sub("", "".join(number.removesuffix(".0").lstrip("#№' ").split())).casefold()
