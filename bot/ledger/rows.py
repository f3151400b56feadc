"""The one form in which the ledger keeps sales, refunds, charges and expenses.

Rows that tell of one thing share `order_id` and `slot`, whichever entries they are in. These two are the verdict on
what the rows are, reached when their entry came. All else is as the file had it.
"""

from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

import polars as pl
from polars import col

from bot.files.facts import LINES, Field
from bot.shop.stored import DAY, FEE_KINDS, SALE, STATUS_CODES

EXPENSE = 3  # a kind of row beside SALE, REFUND and FEE. Its name stands in `identity`
BASKET = 0  # the slot of an order's plain sales, and of a row that has no order
LOST_IDENTITY = "?"  # of a coarse source's row that a money report had brought
DELIVERED = STATUS_CODES["delivered"]
THING = ("order_id", "slot")
TELLING = (*THING, "source")
MONEY = ("amount", "discount", "points", "fee", *FEE_KINDS)

_MOST_ROWS = 1 << 24
_ID = Field(pl.UInt32(), 0)
_AS_READ = """at is_instant kind status quantity paid cost is_compensation is_unrecognised identity customer"""
ROWS = {
    "source": _ID,
    "order_id": _ID,
    "slot": Field(pl.Int64(), BASKET),
    "number": LINES["order"],
    "bare_number": Field(pl.String(), None),  # where it is not the number itself: see order_numbers.py
    **dict.fromkeys(("channel", "mention", "region", "coupon", "reason"), _ID),
    **{name: LINES[name] for name in (*_AS_READ.split(), *MONEY)},
    "expenses": LINES["fee"],  # the owner's own, which are no fee
}

day = col("at") // DAY
is_sale = col("kind") == SALE
is_plain_sale = is_sale & (col("identity") == "")
is_numbered = col("number") != ""
bare_number = pl.coalesce("bare_number", "number")
# What a row is known again by within its order.
WHAT = (
    pl.when(col("identity") != "")
    .then(col("identity").str.to_lowercase().str.replace_all("ё", "е", literal=True).hash())
    .otherwise(pl.struct(day, "code").hash())
)


def by_slices(rows: pl.DataFrame, work: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
    """Work on millions of rows at once takes as much memory again as the rows do."""
    return pl.concat(work(rows[start:stop]) for start, stop in _batches(rows))


def in_batches_of(rows: pl.DataFrame, values: pl.Series) -> pl.Series:
    """Polars copies a whole frame to give it a column that is not in pieces of the same lengths."""
    return pl.concat(values[start:stop] for start, stop in _batches(rows))


def _batches(rows: pl.DataFrame) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate(rows["at"].chunk_lengths(), initial=0))


def without_defaults(rows: pl.DataFrame) -> pl.DataFrame:
    """Most files fill few of the columns, and one that is left out takes no memory and no time."""
    given = [name for name in ROWS if name in rows]
    are_filled = rows.select(col(name).ne_missing(ROWS[name].default).any() for name in given).row(0)
    return rows.select(name for name, is_filled in zip(given, are_filled, strict=True) if is_filled)


def completed(rows: pl.DataFrame) -> pl.DataFrame:
    missing = (pl.lit(default, type_).alias(name) for name, (type_, default) in ROWS.items() if name not in rows)
    return rows.with_columns(missing)


def joined(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """Frames of rows as one, with every column."""
    if not frames:
        return pl.DataFrame(schema={name: field.type for name, field in ROWS.items()})
    names = list(dict.fromkeys(name for frame in frames for name in frame.columns))
    return completed(pl.concat(completed(frame).select(names) for frame in frames))


def slots_of(rows: pl.DataFrame, code: pl.Expr) -> pl.Expr:
    """Slots that no other source has. An order's rows of one identity, or of one day and product, share one."""
    has_no_slot = ~is_numbered | is_plain_sale
    if rows.select(has_no_slot.all()).item():
        return pl.lit(BASKET, pl.Int64)
    own = col("source").cast(pl.Int64) * _MOST_ROWS + pl.int_range(pl.len())

    def marked(some: pl.DataFrame) -> pl.DataFrame:
        return some.with_columns(code=code).select("order_id", "source", "kind", what=WHAT, is_basket=has_no_slot)

    slots = pl.when("is_basket").then(BASKET).otherwise(col("slot").min().over("order_id", "kind", "what"))
    return pl.lit(in_batches_of(rows, by_slices(rows, marked).with_columns(slot=own).select(slots).to_series()))
