"""The measures that every metric is made of: what each line adds to a sum, and what is counted once."""

from collections.abc import Iterable

import polars as pl
from polars import col

from bot.shop.stored import FEE_KINDS, QUANTITY_SCALE, REFUND, SALE, STATUS_CODES


def counts(status: pl.Expr) -> pl.Expr:
    """Whether a line or an order of this status is in revenue."""
    return status.is_between(STATUS_CODES["paid"], STATUS_CODES["delivered"])


_counts = counts(col("status"))
_is_sale, _is_refund = col("kind") == SALE, col("kind") == REFUND
_sold, _returned = _counts & _is_sale, _counts & _is_refund
_costed = col("cost") >= 0


def _cost_of(units: pl.Expr) -> pl.Expr:
    return (col("cost").cast(pl.Float64) * units / QUANTITY_SCALE).round(mode="half_away_from_zero").cast(pl.Int64)


_cost = _cost_of(col("quantity"))

# Worked out for each line at import (see ledger/month_columns.py), and stored under these names.
SUMS: dict[str, pl.Expr] = {
    "sales": col("amount") * _sold,
    "discounts": col("discount") * _sold,
    "refunds": -col("amount") * _returned,
    "paid": col("paid") * _counts,
    "points": col("points") * _counts,
    "sold_units": col("quantity") * _sold,
    "returned_units": -col("quantity") * _returned,
    "ordered_units": col("quantity") * (_is_sale & (col("status") != STATUS_CODES["cancelled"])),  # unpaid ones too
    "cost": _cost * (_counts & _costed),
    "fees": col("fee") * _counts,
    **{kind: col(kind) * _counts for kind in FEE_KINDS},
    "sales_commission": col("commission").clip(lower_bound=0) * _counts,  # a return gives back an earlier rate
    "untied_fees": col("fee") * (_counts & (col("product") == 0)),
    "unnamed_fees": col("fee") * col("is_unrecognised") * _counts,
    "compensations": -col("other") * col("is_compensation") * _counts,
    "expenses": col("expenses") + _cost_of(col("written_off")) * _costed,
    "profit": (col("amount") - _cost - col("fee")) * (_counts & _costed),
    "uncosted_sales": col("amount") * (_sold & ~_costed),
    "unnumbered_sales": col("amount") * (_sold & (col("is_numbered") == 0)),
    "lines": _sold | _returned,
    "order_rows": col("order_id") != 0,  # of any status: a day with only a cancelled order is a day with data
    "uncosted_lines": (_sold | _returned) & ~_costed,
    "uncosted_write_offs": (col("written_off") != 0) & ~_costed,
}

_is_order = _is_sale & (col("is_numbered") == 1)
# A file that lists no cancellations has only the orders that went well, and they would dilute a rate.
_could_be_cancelled = _is_order & (col("tells_cancellations") == 1)
_is_delivered = _could_be_cancelled & (col("order_status") == STATUS_CODES["delivered"])
_has_customer = _sold & (col("customer") != 0)
# The lines whose orders or customers a count takes in. Each is one bit of the stored column `marks`, in this order.
_MARKED: dict[str, pl.Expr] = {
    "orders": _is_order & _counts,
    "placed_orders": _could_be_cancelled,
    "cancelled_orders": _could_be_cancelled & (col("order_status") == STATUS_CODES["cancelled"]),
    "delivered_orders": _is_delivered,
    "kept_orders": _is_delivered & (col("came_back") == 0),
    "new_customers": _has_customer & (col("is_first") == 1),
    "customers": _has_customer,
    "repeat_customers": _has_customer & (col("is_first") == 0),
}
MARKS = pl.sum_horizontal(is_marked.cast(pl.Int64) * (1 << bit) for bit, is_marked in enumerate(_MARKED.values()))
OF_CUSTOMERS = ("new_customers", "customers", "repeat_customers")


def bit_of(name: str) -> int:
    return 1 << list(_MARKED).index(name)


def _is_marked(name: str) -> pl.Expr:
    return (col("marks") & bit_of(name)) != 0


# Each measure over a group of stored lines.
MEASURES: dict[str, pl.Expr] = {
    **{name: col(name).cast(pl.Int64).sum() for name in SUMS},
    **{
        name: col("customer" if name in OF_CUSTOMERS else "order").filter(_is_marked(name)).n_unique().cast(pl.Int64)
        for name in _MARKED
    },
    "last_sale_day": (col("day") * (col("sold_units") > 0)).max().cast(pl.Int64),
}
# An order has one moment and one channel, so these add up over days and channels. A customer has many.
ADDITIVE = [name for name in MEASURES if name not in ("customers", "repeat_customers", "last_sale_day")]


def measured(names: Iterable[str]) -> list[pl.Expr]:
    return [MEASURES[name].alias(name) for name in names]


def sums_by_day(facts: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    keys = (col("day").cast(pl.Int64), col("channel").cast(pl.Int64))
    return facts.group_by(keys).agg(measured(names)).sort("day", "channel")


def sums_of_goods(facts: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    """Of one month's facts, by listing. All stand on the earliest day, which tells only the month."""
    return facts.group_by("product").agg(measured(names)).with_columns(day=pl.lit(facts["day"].min(), pl.Int64))
