"""Turns a month's lines and expenses into the columns that questions read.

A line has `at` and `kind`, and any of the columns below. Quantities are in thousandths, and `product` is the
listing, or 0 for a charge that belongs to none. An expense is a line of the kind FEE with no order.
"""

import sqlite3
from datetime import date

import polars as pl
from polars import col

from bot.ledger.shares import shared_out
from bot.query.columns import Part, read_columns
from bot.query.measures import ADDITIVE, MARKS, SUMS, sums_by_day, sums_of_goods
from bot.shop.period import EVER
from bot.shop.stored import DAY, FEE, FEE_KINDS, STATUS_CODES

_KEYS = ("channel", "product", "region", "coupon", "customer", "reason")
_ZERO_BY_DEFAULT = (
    *_KEYS, *FEE_KINDS, "order_id", "quantity", "amount", "discount", "fee", "expenses", "points", "written_off",
    "is_first", "tells_cancellations", "came_back", "is_compensation", "is_unrecognised",
)  # fmt: skip
_DEFAULTS = {
    **dict.fromkeys(_ZERO_BY_DEFAULT, pl.lit(0)),
    "cost": pl.lit(-1),  # of one unit, and unknown
    "is_numbered": pl.lit(1),
    "order_status": pl.lit(STATUS_CODES["delivered"]),
}
_SAME_BY_DEFAULT = {"status": col("order_status"), "paid": col("amount") - col("points")}
# These sums are zero unless the lines have one of the columns that they are made of.
_MADE_OF = {
    **{name: {name} for name in (*FEE_KINDS, "points")},
    "fees": {"fee"},
    "untied_fees": {"fee"},
    "sales_commission": {"commission"},
    "discounts": {"discount"},
    "compensations": {"is_compensation"},
    "unnamed_fees": {"is_unrecognised"},
    "expenses": {"expenses", "written_off"},
    "uncosted_write_offs": {"written_off"},
}


def columns_of_month(month: date, lines: pl.DataFrame, shares: pl.DataFrame | None) -> dict[Part, pl.DataFrame]:
    """`shares` are as in shares.py, and may be of any days."""
    if shares is not None and not shares.is_empty():
        lines = pl.concat([lines, *shared_out(month, shares, _completed(lines))], how="diagonal_relaxed")
    if lines.is_empty():
        return {}
    absent = {name for name, columns in _MADE_OF.items() if columns.isdisjoint(lines.columns)}
    sums = {name: value for name, value in SUMS.items() if name not in absent}
    facts = (
        _in_order(_completed(lines))
        .lazy()
        .select(
            *_KEYS,
            day=col("at") // DAY,
            second=col("at") % DAY,
            order=col("order_id") * col("is_numbered"),
            marks=MARKS,
            **sums,
        )
        .collect(engine="in-memory")
    )
    days = sums_by_day(facts, [name for name in ADDITIVE if name not in absent])
    return {"facts": facts, "days": days, "goods": sums_of_goods(facts, sums)}


def _completed(lines: pl.DataFrame) -> pl.DataFrame:
    def filled(defaults: dict[str, pl.Expr]) -> dict[str, pl.Expr]:
        return {
            name: col(name).cast(pl.Int64).fill_null(value) if name in lines.columns else value.cast(pl.Int64)
            for name, value in defaults.items()
        }

    # A charge that belongs to no product, or to no order, has no units, so nothing about its cost is unknown.
    has_no_units = (col("kind") == FEE) & (col("written_off") == 0) & ((col("product") == 0) | (col("order_id") == 0))
    completed = lines.with_columns(**filled(_DEFAULTS))
    return completed.with_columns(**filled(_SAME_BY_DEFAULT), cost=pl.when(has_no_units).then(0).otherwise("cost"))


def _in_order(lines: pl.DataFrame) -> pl.DataFrame:
    """By time, with the lines of an order next to each other."""
    step, next_order = col("at").diff(), col("order_id").cast(pl.Int64).diff()
    is_sorted = lines.select(((step > 0) | ((step == 0) & (next_order >= 0))).all()).item()
    return lines if is_sorted else lines.sort("at", "order_id", maintain_order=True)


def note_spans(db: sqlite3.Connection) -> None:
    """Each channel's first and last day with a row of any order."""
    days = read_columns(db, "days", EVER, ["day", "channel", "order_rows"])
    db.execute("UPDATE channels SET first_day = NULL, last_day = NULL")
    for (channel,), own in days.filter(days["order_rows"] > 0).group_by("channel"):
        span = (own["day"].min(), own["day"].max(), channel)
        db.execute("UPDATE channels SET first_day = ?, last_day = ? WHERE id = ?", span)
