"""A row of a plain sales table, and the money that it comes to. Each expression is over the row's fields."""

from typing import Annotated

import polars as pl
from polars import col

from bot.files.lines import LARGEST_LINE, times
from bot.files.reading.checks import Fault
from bot.files.reading.columns import Column
from bot.shop.stored import SCALE

Money = int | None
MONEY_FIELDS = ("price", "net_price", "amount", "gross")
CHARGES = ("logistics", "storage", "fines", "ads")
_CENT = SCALE // 100


class Row:
    order: Annotated[str, Column("code")]
    date: Annotated[int | None, Column("moment")]
    time: Annotated[int | None, Column("clock")]
    sku: Annotated[str, Column("code")]
    name: Annotated[str, Column("text")]
    category: Annotated[str, Column("label")]
    barcode: Annotated[str, Column("barcode")]
    size: Annotated[str, Column("size")]
    colour: Annotated[str, Column("label")]
    brand: Annotated[str, Column("label")]
    quantity: Annotated[float | None, Column("quantity")]
    price: Annotated[Money, Column("money")]
    net_price: Annotated[Money, Column("money")]
    gross: Annotated[Money, Column("money")]
    amount: Annotated[Money, Column("money")]
    discount: Annotated[Money, Column("money_or_percent")]
    unit_discount: Annotated[Money, Column("money")]
    discount_percent: Annotated[float | None, Column("percent")]
    discount_share: Annotated[float | None, Column("share")]
    order_discount: Annotated[Money, Column("money")]
    second_discount: Annotated[Money, Column("money")]
    order_total: Annotated[Money, Column("money")]
    order_fee: Annotated[Money, Column("money")]
    tax: Annotated[Money, Column("money")]
    shipping: Annotated[Money, Column("money")]
    cost: Annotated[Money, Column("money")]
    line_cost: Annotated[Money, Column("money")]
    fee: Annotated[Money, Column("money_or_percent")]
    fee_percent: Annotated[float | None, Column("percent")]
    fee_share: Annotated[float | None, Column("share")]
    second_fee: Annotated[Money, Column("money")]
    logistics: Annotated[Money, Column("money")]
    storage: Annotated[Money, Column("money")]
    fines: Annotated[Money, Column("money")]
    ads: Annotated[Money, Column("money")]
    kind: Annotated[str, Column("status")]
    status: Annotated[str, Column("status")]
    second_status: Annotated[str, Column("status")]
    remark: Annotated[str, Column("remark")]
    cancelled: Annotated[bool | None, Column("flag_or_moment")]
    returned: Annotated[bool | None, Column("flag_or_moment")]
    returned_units: Annotated[float | None, Column("quantity")]
    refunded: Annotated[Money, Column("money")]
    customer: Annotated[int, Column("customer")]
    channel: Annotated[str, Column("label")]
    region: Annotated[str, Column("region")]
    coupon: Annotated[str, Column("label")]
    currency: Annotated[str, Column("currency")]


HAS_MONEY = pl.any_horizontal(col(*MONEY_FIELDS).is_not_null())
IS_NEGATIVE = pl.any_horizontal(col("quantity", *MONEY_FIELDS) < 0).fill_null(False)
HAS_CHARGES = pl.any_horizontal(col("fee", "fee_as_percent", *CHARGES) != 0).fill_null(False)


def size_of(field: str) -> pl.Expr:
    return col(field).abs().fill_null(0)


def first_nonzero(*figures: pl.Expr) -> pl.Expr:
    return pl.coalesce(pl.when(figure != 0).then(figure) for figure in figures)


def with_money(rows: pl.DataFrame) -> tuple[pl.DataFrame, list[Fault]]:
    """Adds `net` and `off`, without signs, to rows that have `units`.

    A row may give any two of its gross, its net and its discount; all three must agree.
    """
    units, gross, net, off = col("units"), col("given_gross"), col("given_net"), col("given_off")
    rows = rows.with_columns(
        given_gross=pl.coalesce(col("gross").abs(), times(col("price").abs(), units)),
        given_net=pl.coalesce(col("amount").abs(), times(col("net_price").abs(), units)),
        percent=first_nonzero(col("discount_as_percent"), col("discount_percent"), col("discount_share")),
    )
    rows = rows.with_columns(given_off=_discount() + size_of("second_discount"))
    # A price may be rounded to a cent, and the line's sum to a whole.
    rounding = pl.max_horizontal(_CENT * units, pl.when(net % SCALE == 0).then(SCALE / 2).otherwise(_CENT))
    rows = rows.with_columns(
        differs=(units > 0) & ((gross - off - net).abs() > rounding),
        charged=pl.coalesce(net, gross - off),
        not_for_goods=size_of("tax") + size_of("shipping"),
    )
    rows = rows.with_columns(
        net=col("charged") - col("not_for_goods"), off=pl.when("differs").then(gross - net).otherwise(off)
    )
    disagrees, is_overcharged = col("differs") & ((off != 0) | (net > gross)), col("net") < 0
    shown = (net / SCALE).cast(pl.String).str.strip_suffix(".0")
    return rows, [
        Fault(col("charged") < 0, "discount_too_big", "discount"),
        Fault(disagrees & col("amount").is_not_null(), "disagree", "amount", shown),
        Fault(disagrees, "disagree", "net_price", shown),
        Fault(col("charged") + col("off") > LARGEST_LINE, "too_large", "quantity"),
        Fault(is_overcharged & (col("shipping") != 0), "too_large", "shipping"),
        Fault(is_overcharged, "too_large", "tax"),
    ]


def _discount() -> pl.Expr:
    percent = col("percent")
    return pl.coalesce(
        first_nonzero(col("discount").abs()),
        times(first_nonzero(col("unit_discount").abs()), col("units")),
        times(col("given_gross"), percent / 100),
        pl.when(percent < 100).then(times(col("given_net"), percent / (100 - percent))),
        0,
    )


UNIT_COST = pl.coalesce(pl.when(col("units") > 0).then(times(col("line_cost").abs(), 1 / col("units"))), "cost")
COST_FAULT = Fault((col("cost") < 0) | (times(col("cost"), col("units")) > LARGEST_LINE), "too_large", "cost")


def fees_of(net: pl.Expr, sign: int) -> dict[str, pl.Expr]:
    """`net` has the line's sign, so a fee in percent comes back with a refund. `sign` is −1 where fees have a minus."""
    percent = first_nonzero(col("fee_as_percent"), col("fee_percent"), col("fee_share"))
    commission = pl.coalesce(times(net, percent / 100), sign * col("fee"), 0) + sign * col("second_fee").fill_null(0)
    return {"commission": commission, **{kind: sign * col(kind).fill_null(0) for kind in CHARGES}}
