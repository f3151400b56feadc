"""Tells a table's orders apart, those too that share a number because the numbering began again."""

from bisect import bisect_right
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col

from bot.files.facts import Export
from bot.ledger.order_numbers import digits_of, first_of, firsts_of
from bot.ledger.rows import bare_number, by_slices, day, is_numbered, is_plain_sale

LONGEST_ORDER_DAYS = 90  # from its first sale row to its last
_LOW_RECEIPT = 100
_NO_NUMBER = 0
_position = pl.int_range(pl.len(), dtype=pl.UInt32)


class _Day(NamedTuple):
    """The sale rows of one number on one day."""

    day: int
    first_row: int
    last_row: int
    rows: int
    customer: int


Days = dict[tuple[str, int], list[_Day]]  # by bare number and channel


def numbered(rows: pl.DataFrame, export: Export) -> tuple[NDArray[np.uint32], bool]:
    """Each row's order, counted from 0 in the order of time. And whether a number means nothing without its day."""
    orders = _orders(rows, pl.lit(0))
    if export.has_unique_numbers:
        return orders, False
    recurs = _on_several_days(rows, orders)
    recurring = _days(rows, pl.lit(recurs)) if recurs.any() else {}
    is_low_till = export.has_till_numbers and min(map(digits_of, rows["number"].unique())) <= _LOW_RECEIPT
    if is_low_till or (recurring and _restarts_often(rows, recurring)):
        return _orders(rows, day), True
    starts = _starts(rows, recurring) if recurring else {}
    if not starts:
        return orders, False
    # A refund goes with the latest sale of its number before it.
    named = rows.select(bare_number, "channel", day).iter_rows()
    parts = pl.Series([bisect_right(starts.get((number, channel), ()), on) for number, channel, on in named])
    return _orders(rows, pl.lit(parts)), False


def _orders(rows: pl.DataFrame, part: pl.Expr) -> NDArray[np.uint32]:
    """`part` tells apart the orders of one number. A row with no number is an order of its own."""
    runs = by_slices(rows.with_columns(part=part), _runs)
    keys, moments, lengths = (column.to_numpy() for column in runs)
    keys = np.where(keys == _NO_NUMBER, np.arange(len(keys), dtype=np.uint64), keys)
    by_key = np.argsort(keys, kind="stable").astype(np.uint32)
    is_first = np.concatenate(([True], np.diff(keys[by_key]) != 0))
    firsts = by_key[is_first]
    places, of_runs = np.empty(len(firsts), np.uint32), np.empty(len(keys), np.uint32)
    places[np.lexsort((firsts, moments[firsts]))] = np.arange(len(firsts), dtype=np.uint32)
    of_runs[by_key] = places[np.cumsum(is_first, dtype=np.int32) - 1]
    return np.repeat(of_runs, lengths)


def _runs(rows: pl.DataFrame) -> pl.DataFrame:
    """An order's rows mostly stand together, so there are fewer of these than of rows."""
    key = pl.when(is_numbered).then(pl.struct("number", "channel", "part").hash()).otherwise(_NO_NUMBER)
    starts = rows.select("at", key=key, row=_position).filter(
        col("key").ne_missing(col("key").shift()) | (col("key") == _NO_NUMBER)
    )
    return starts.select("key", "at", length=col("row").shift(-1, fill_value=len(rows)) - col("row"))


def _on_several_days(rows: pl.DataFrame, orders: NDArray[np.uint32]) -> pl.Series:
    days = by_slices(rows, lambda some: some.select((day * is_plain_sale).cast(pl.Int32))).to_series().to_numpy()
    latest = np.zeros(orders.max() + 1, np.int32)
    np.maximum.at(latest, orders, days)
    recurs = np.zeros(len(latest), bool)
    recurs[orders[(days > 0) & (days < latest[orders])]] = True
    return pl.Series(recurs[orders])


def _days(rows: pl.DataFrame, which: pl.Expr) -> Days:
    sales = rows.select("channel", "customer", number=bare_number, day=day, row=_position, wanted=which & is_plain_sale)
    by_day = (
        sales.filter("wanted")
        .group_by("number", "channel", "day")
        .agg(col("row").min().alias("first"), col("row").max(), pl.len(), col("customer").max())
    )
    days: Days = defaultdict(list)
    for number, channel, *of_the_day in by_day.sort("day").iter_rows():
        days[number, channel].append(_Day(*of_the_day))
    return days


def _stand_together(days: list[_Day]) -> bool:
    """As the rows of an order that was sent in two parts do."""
    rows_spanned = max(day.last_row for day in days) - min(day.first_row for day in days) + 1
    return len(days) == 2 and rows_spanned == sum(day.rows for day in days)


def _restarts_often(rows: pl.DataFrame, recurring: Days) -> bool:
    """After a restart a whole run of numbers comes again, among other rows. Orders sent in parts are scattered."""
    numbers = sorted({(len(number), number) for number, _ in recurring})
    if len(numbers) == 1 and digits_of(numbers[0][1]) > 1:
        return False
    every = rows.select(bare_number.unique()).to_series()
    between = sum(numbers[0] <= (len(number), number) <= numbers[-1] for number in every)
    is_a_run = 5 * len(numbers) >= 4 * between
    are_apart = 2 * sum(map(_stand_together, recurring.values())) < len(recurring)
    gaps = (later.day - earlier.day for days in recurring.values() for earlier, later in pairwise(days))
    return is_a_run and are_apart and min(gaps) <= LONGEST_ORDER_DAYS


def _starts(rows: pl.DataFrame, recurring: Days) -> dict[tuple[str, int], list[int]]:
    """The days on which a number begins another order."""
    firsts = _days(rows, bare_number.is_in(firsts_of(pl.Series([number for number, _ in recurring])).implode()))
    starts = {}
    for (number, channel), days in recurring.items():
        of_first = firsts.get((first_of(number), channel), [])
        restarts = [] if of_first and _stand_together(of_first) else [day.day for day in of_first]
        if found := [later.day for earlier, later in pairwise(days) if _is_another_order(earlier, later, restarts)]:
            starts[number, channel] = found
    return starts


def _is_another_order(earlier: _Day, later: _Day, restarts: list[int]) -> bool:
    has_another_buyer = earlier.customer and later.customer and earlier.customer != later.customer
    has_restarted = bisect_right(restarts, later.day) > bisect_right(restarts, earlier.day)
    return bool(has_another_buyer or has_restarted or later.day - earlier.day > LONGEST_ORDER_DAYS)
