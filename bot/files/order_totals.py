"""For exports that give a discount, a fee or a refund only for the whole order."""

from collections.abc import Callable, Sequence

import polars as pl
from polars import col

from bot.files.lines import total
from bot.files.reading.checks import filled
from bot.files.reading.sheet import Sheet
from bot.shop.stored import FEE_KINDS, REFUND

Key = str | Sequence[str]


def whole_orders(sheet: Sheet, checked: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame | None:
    """A row without a number continues the order above it, unless a row between them was skipped."""
    if (rows := sheet.whole(checked)) is None:
        return None
    breaks = breaks_above(sheet)
    is_unbroken = pl.when(col("order").is_not_null()).then(breaks).forward_fill() == breaks
    rows = rows.with_columns(order=pl.when(is_unbroken).then(col("order").forward_fill()))
    return sheet.kept(rows, *filled("order"))


def breaks_above(sheet: Sheet) -> pl.Expr:
    """How many of the rows skipped above each one may have begun another order."""
    return pl.lit(pl.Series(sorted(sheet.bad_rows.breaks), dtype=pl.Int64)).search_sorted(col("row"))


def of_the_order(rows: pl.DataFrame, *fields: str, by: Key = "order") -> pl.DataFrame:
    """Each row gets what the first row of its order to say anything says."""
    return rows.with_columns(col(*fields).drop_nulls().first().over(by))


def spread(lines: pl.DataFrame, by: Key, weights: pl.Expr, **totals: pl.Expr) -> pl.DataFrame:
    """Shares of each order's totals, in proportion to the weights, that add up to them exactly."""
    weighed = lines.with_columns(weight=weights).with_columns(
        weight=pl.when((col("weight") != 0).any().over(by)).then("weight").otherwise(1).cast(pl.Int64)
    )
    weighed = weighed.with_columns(weight_so_far=col("weight").cum_sum().over(by), whole=col("weight").sum().over(by))

    def share(amount: pl.Expr) -> pl.Expr:
        wide, so_far = amount.cast(pl.Int128), col("weight_so_far")
        return (wide * so_far // col("whole") - wide * (so_far - col("weight")) // col("whole")).cast(pl.Int64)

    shared = weighed.with_columns(**{name: share(amount) for name, amount in totals.items()})
    return shared.drop("weight", "weight_so_far", "whole")


def with_totals(lines: pl.DataFrame, by: Key, net: pl.Expr, discount: pl.Expr) -> pl.DataFrame:
    """An order's lines come to `net`, and `discount` is added to their own."""
    own = col("discount") if "discount" in lines else 0
    shared = spread(lines, by, col("amount"), amount=net, more_off=discount)
    return shared.with_columns(discount=own + col("more_off")).drop("more_off")


def refunds_of(sheet: Sheet, sales: pl.DataFrame, by: Key) -> pl.DataFrame:
    """An order's `refunded`, spread over its lines. Units come back only with the last of the money.

    The sales may also have `refunded_at`, its `refunded_offset`, and what was `already` refunded.
    """
    unsaid = {"refunded_at": None, "refunded_offset": None, "already": 0}
    sales = sales.filter(col("refunded") != 0)
    sales = sales.with_columns(pl.lit(v, pl.Int64).alias(name) for name, v in unsaid.items() if name not in sales)
    # The rest is shipping and tax, which never were revenue.
    sales = sales.with_columns(left=col("amount").sum().over(by) - col("already"))
    sales = sales.with_columns(refunded=pl.min_horizontal(col("refunded").abs(), "left")).filter(col("refunded") > 0)
    refunds = spread(sales, by, col("amount"), amount=col("refunded"))
    is_dated = col("refunded_at").is_not_null()
    if undated := total(refunds.filter(~is_dated)["amount"]):
        sheet.note("undated_refunds", amount=undated)
    return refunds.drop("discount", "fee", *FEE_KINDS, strict=False).with_columns(
        -col("amount"),
        -col("^(paid|points)$"),
        kind=REFUND,
        at=pl.coalesce("refunded_at", "at"),
        offset=pl.when(is_dated).then("refunded_offset").otherwise("offset"),
        quantity=pl.when(col("refunded") == col("left")).then(-col("quantity")).otherwise(0),
    )


def note_gaps(sheet: Sheet, lines: pl.DataFrame, by: Key, gap: pl.Expr, above: str, below: str = "") -> None:
    """Tells of the orders whose own total is not the sum of their lines. With one remark for both, gaps keep signs."""
    gaps = lines.with_columns(gap=gap).unique(by, keep="first")["gap"]
    sides = {above: gaps.filter(gaps > 0), below: -gaps.filter(gaps < 0)} if below else {above: gaps.filter(gaps != 0)}
    for remark, some in sides.items():
        if len(some):
            sheet.note(remark, orders=len(some), amount=total(some))
