"""Etsy's sold order items."""

from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.layout import Layout
from bot.files.lines import lines_of, times, too_large
from bot.files.order_totals import with_totals
from bot.files.reading.checks import filled
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet


class Row:
    order: Annotated[str, Column("code", "Order ID")]
    platform_id: Annotated[str, Column("code", "Listing ID")]
    date: Annotated[int | None, Column("moment", "Sale Date")]
    sku: Annotated[str, Column("code", "SKU")]
    name: Annotated[str, Column("text", "Item Name")]
    quantity: Annotated[int | None, Column("whole", "Quantity")]
    price: Annotated[int | None, Column("money", "Price")]
    discount: Annotated[int | None, Column("money", "Discount Amount")]
    coupon: Annotated[str, Column("label", "Coupon Code")]
    region: Annotated[str, Column("region", "Ship Country; Ship State; Ship City")]
    customer: Annotated[int, Column("customer", "Buyer")]
    currency: Annotated[str, Column("currency", "Currency")]


def _lines(sheet: Sheet) -> Iterator[pl.DataFrame]:
    amount = times(col("price"), col("quantity"))
    checks = [*filled("quantity", "order", "date", "price", "name"), too_large(amount)]
    if (rows := sheet.whole(lambda rows: sheet.kept(rows, *checks))) is None:
        return
    # The order's discount stands on one of its lines, or on each of them.
    listed = amount.sum().over("order")
    off = pl.min_horizontal(listed, col("discount").abs().unique().sum().over("order"))
    lines = lines_of(rows, "quantity", amount=amount, net=listed - off, off=off)
    yield with_totals(lines, "order", col("net"), col("off"))


SOLD_ITEMS = Layout(
    "etsy",
    "orders",
    Row,
    _lines,
    needed=("order", "platform_id", "date", "name", "quantity", "price"),
    known="Item Total",
    channel="Etsy",
    date_order="mdy",
)
