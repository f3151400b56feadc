"""Tells apart the orders in one table that share a number, because the numbering began again."""

import re
import sqlite3
from bisect import bisect_right
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from bot.files.rows import Export
from bot.ledger.staging import Staged, group_orders

LONGEST_ORDER_DAYS = 90  # from its first sale row to its last
_LOW_RECEIPT = 100
_LAST_DIGITS = re.compile(r"[0-9]{1,18}(?=[^0-9]*$)")
_SALES_BY_DAY = """
SELECT s.number, s.channel, s.at / 86400, min(s.position), max(s.position), count(*), max(s.customer)
FROM incoming i CROSS JOIN staged s USING (number, channel, part)
WHERE {which} AND s.kind = 0 GROUP BY 1, 2, 3
"""
_ON_SEVERAL_DAYS = _SALES_BY_DAY.format(which="i.last_sold_at / 86400 > i.sold_at / 86400")
_MAY_BE_FIRST = _SALES_BY_DAY.format(which="i.number LIKE '%1'")
_NUMBERS_BETWEEN = """
SELECT count(DISTINCT number) FROM incoming WHERE (length(number), number) BETWEEN (?, ?) AND (?, ?)"""
_LOWEST = "SELECT number FROM incoming ORDER BY length(number), number LIMIT 1"


class _Day(NamedTuple):
    """The sale rows of one number on one day."""

    day: int
    first_row: int
    last_row: int
    rows: int
    customer: int


Days = dict[tuple[str, int], list[_Day]]  # by number and channel


def split_restarted(db: sqlite3.Connection, staged: Staged, export: Export) -> bool:
    """Returns whether the numbering restarts so often that a number means nothing without its day."""
    if export.has_unique_numbers:
        return False
    recurring = _days(db, _ON_SEVERAL_DAYS)
    is_low_till = export.has_till_numbers and digits_of(db.execute(_LOWEST).fetchone()[0]) <= _LOW_RECEIPT
    restarts = is_low_till or (bool(recurring) and _restarts_often(db, recurring))
    if restarts:
        db.execute("UPDATE staged SET part = at / 86400 WHERE number != ''")
    if restarts or (recurring and _split_at_restarts(db, recurring)):
        group_orders(db, staged)
    return restarts


def digits_of(number: str) -> int:
    return int(match[0]) if (match := _LAST_DIGITS.search(number)) else 0


def first_numbers(number: str) -> tuple[str, str]:
    """How the first order of this one's numbering may be written: A-0057 gives A-1 and A-0001."""
    return _LAST_DIGITS.sub("1", number), _LAST_DIGITS.sub(lambda digits: "1".zfill(len(digits[0])), number)


def _days(db: sqlite3.Connection, query: str) -> Days:
    days: Days = defaultdict(list)
    for number, channel, *day in db.execute(query):
        days[number, channel].append(_Day(*day))
    return days


def _stand_together(days: list[_Day]) -> bool:
    """As the rows of an order that was sent in two parts do."""
    rows_spanned = max(day.last_row for day in days) - min(day.first_row for day in days) + 1
    return len(days) == 2 and rows_spanned == sum(day.rows for day in days)


def _restarts_often(db: sqlite3.Connection, recurring: Days) -> bool:
    """After a restart a whole run of numbers comes again, among other rows. Orders sent in parts are scattered."""
    numbers = sorted({(len(number), number) for number, _ in recurring})
    if len(numbers) == 1 and digits_of(numbers[0][1]) > 1:
        return False
    (between,) = db.execute(_NUMBERS_BETWEEN, (*numbers[0], *numbers[-1])).fetchone()
    is_a_run = 5 * len(numbers) >= 4 * between
    are_apart = 2 * sum(map(_stand_together, recurring.values())) < len(recurring)
    gaps = (later.day - earlier.day for days in recurring.values() for earlier, later in pairwise(days))
    return is_a_run and are_apart and min(gaps) <= LONGEST_ORDER_DAYS


def _split_at_restarts(db: sqlite3.Connection, recurring: Days) -> bool:
    """A refund goes with the latest sale of its number before it."""
    candidates, moves = _days(db, _MAY_BE_FIRST), []
    for (number, channel), days in recurring.items():
        of_first = next(filter(None, (candidates.get((first, channel)) for first in first_numbers(number))), [])
        restarts = [] if of_first and _stand_together(of_first) else [day.day for day in of_first]
        starts = [later.day for earlier, later in pairwise(days) if _is_another_order(earlier, later, restarts)]
        rows = "SELECT position, at / 86400 FROM staged WHERE number = ? AND channel = ?"
        for position, day in db.execute(rows, (number, channel)).fetchall() if starts else ():
            if part := bisect_right(starts, day):
                moves.append((part, number, channel, position))
    db.executemany("UPDATE staged SET part = ? WHERE (number, channel, part, position) = (?, ?, 0, ?)", moves)
    return bool(moves)


def _is_another_order(earlier: _Day, later: _Day, restarts: list[int]) -> bool:
    has_another_buyer = earlier.customer and later.customer and earlier.customer != later.customer
    has_restarted = bisect_right(restarts, later.day) > bisect_right(restarts, earlier.day)
    return bool(has_another_buyer or has_restarted or later.day - earlier.day > LONGEST_ORDER_DAYS)
