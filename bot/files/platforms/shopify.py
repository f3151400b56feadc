"""Shopify's orders export. Totals and statuses stand on one row of each order."""

from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.layout import Layout
from bot.files.lines import lines_of, status_codes, times, together, too_large, total, unknown_status
from bot.files.order_totals import note_gaps, of_the_order, refunds_of, with_totals
from bot.files.reading.checks import Fault, filled, named, unsigned
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet
from bot.files.tax_rates import is_at_a_usual_rate
from bot.shop.stored import SCALE

_PAID = ("paid", "partially_paid", "partially_refunded", "refunded", "authorized")
_UNPAID = {"expired": "cancelled", "due": "new"}
# Shopify does not learn of a delivery, so a fulfilled order is a finished one.
_FULFILMENT = {"fulfilled": "delivered", "partial": "packing", "restocked": "delivered"}
_ROUNDING = SCALE // 50


class Row:
    order: Annotated[str, Column("code", "Name")]
    date: Annotated[int | None, Column("moment", "Created at")]
    status: Annotated[str, Column("status", "Financial Status")]
    fulfilment: Annotated[str, Column("word", "Fulfillment Status")]
    cancelled_at: Annotated[str, Column("text", "Cancelled at")]
    subtotal: Annotated[int | None, Column("money", "Subtotal")]
    shipping: Annotated[int | None, Column("money", "Shipping")]
    tax: Annotated[int | None, Column("money", "Taxes")]
    total: Annotated[int | None, Column("money", "Total")]
    # It already holds the lines' own discounts, so `Lineitem discount` is not read.
    discount: Annotated[int | None, Column("money", "Discount Amount")]
    refunded: Annotated[int | None, Column("money", "Refunded Amount")]
    quantity: Annotated[int | None, Column("whole", "Lineitem quantity")]
    price: Annotated[int | None, Column("money", "Lineitem price")]
    name: Annotated[str, Column("text", "Lineitem name")]
    sku: Annotated[str, Column("code", "Lineitem sku")]
    brand: Annotated[str, Column("label", "Vendor")]
    customer: Annotated[int, Column("customer", "Email")]
    region: Annotated[str, Column("region", "Shipping City; Billing City; Shipping Country; Billing Country")]
    coupon: Annotated[str, Column("label", "Discount Code")]
    currency: Annotated[str, Column("currency", "Currency")]


_OF_THE_ORDER = ("status", "fulfilment", "cancelled_at", "subtotal", "shipping", "tax", "total", "discount", "refunded")
_AMOUNT = times(col("price"), col("quantity"))


def _orders(sheet: Sheet) -> Iterator[pl.DataFrame]:
    sheet.export.facets |= {"cancellations", "shipping"} if "fulfilment" in sheet.places else {"cancellations"}
    checks = [*filled("quantity", "price"), *unsigned("quantity", "price"), named("name"), *filled("order", "date")]
    if (rows := sheet.whole(lambda rows: sheet.kept(rows, *checks, too_large(_AMOUNT)))) is None:
        return
    rows = of_the_order(rows, *_OF_THE_ORDER).with_columns(word=_status())
    rows = rows.with_columns(
        col("shipping", "tax", "discount").abs().fill_null(0), code=status_codes(rows["word"], _UNPAID)
    )
    rows = sheet.kept(
        rows, *filled("subtotal"), Fault(col("word").is_null(), "empty", "status"), unknown_status(), by="order"
    )
    note_gaps(sheet, rows, "order", col("subtotal") + col("discount") - _AMOUNT.sum().over("order"), "totals_differ")
    rows = _with_tax_on_goods(rows)
    if inside := total(rows.unique("order").select(col("subtotal") - col("net")).to_series()):
        sheet.note("tax_inside", amount=inside)
    name = pl.coalesce("name", "sku").str.strip_chars_end(" -–")
    lines = lines_of(rows, "quantity", "net", name=name, status=col("code"), amount=_AMOUNT, off=col("discount"))
    sales = with_totals(lines, "order", col("net"), col("off"))
    sales = sales.with_columns(_refund_of_goods(rows.with_columns(sales["amount"])))
    yield together(sales, refunds_of(sheet, sales, "order"))


def _status() -> pl.Expr:
    """A cancelled order may still say "paid"."""
    unfulfilled = pl.when(col("status") == "refunded").then(pl.lit("delivered")).otherwise(pl.lit("paid"))
    stage = col("fulfilment").replace_strict(_FULFILMENT, default=None).fill_null(unfulfilled)
    unless_cancelled = pl.when(col("status").is_in(_PAID)).then(stage).otherwise("status")
    return pl.when(col("cancelled_at").is_not_null()).then(pl.lit("cancelled")).otherwise(unless_cancelled)


def _with_tax_on_goods(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds what the goods and the shipping cost the buyer, and the goods' `net`.

    Where the total has no room for the tax, the prices hold it.
    """
    subtotal, tax = col("subtotal"), col("tax")
    charged = subtotal + col("shipping")
    is_inside = col("total").eq_missing(charged)
    its_part = pl.when(charged > 0).then(times(tax, subtotal / charged)).otherwise(0)
    rows = rows.with_columns(
        on_goods=pl.when(is_at_a_usual_rate(subtotal, tax, is_inside)).then(tax).otherwise(its_part)
    )
    return rows.with_columns(
        net=subtotal - is_inside * col("on_goods"),
        for_goods=subtotal + ~is_inside * col("on_goods"),
        for_shipping=col("shipping") + ~is_inside * (tax - col("on_goods")),
    )


def _refund_of_goods(rows: pl.DataFrame) -> pl.Series:
    """A refund holds the goods' tax. It holds the shipping too where only the rest is the price of whole units."""

    def untaxed(refunded: pl.Expr) -> pl.Expr:
        return pl.when(col("for_goods") > 0).then(times(refunded, col("net") / col("for_goods")))

    def is_of_whole_units(refunded: pl.Expr) -> pl.Expr:
        each = col("amount") / col("quantity")
        units = (refunded / each).fill_nan(None).round().clip(0, col("quantity"))
        return ((refunded - units * each).abs() <= _ROUNDING).any().over("order")

    whole, rest = untaxed(col("refunded").abs()), untaxed(col("refunded").abs() - col("for_shipping"))
    refunded = pl.when(is_of_whole_units(rest) & ~is_of_whole_units(whole)).then(rest.clip(0)).otherwise(whole)
    return rows.select(refunded=refunded.fill_null(pl.when(col("status") == "refunded").then("net"))).to_series()


ORDERS = Layout(
    "shopify",
    "orders",
    Row,
    _orders,
    needed=("order", "date", "status", "subtotal", "quantity", "price", "name"),
    known="""Lineitem discount; Lineitem compare at price; Outstanding Balance
    Tax 1 Value; Tax 2 Value; Tax 3 Value; Tax 4 Value; Tax 5 Value""",
    channel="Shopify",
)
