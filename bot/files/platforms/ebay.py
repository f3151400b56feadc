"""eBay's orders report."""

from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.layout import Layout
from bot.files.lines import lines_of, times, too_large
from bot.files.order_totals import of_the_order
from bot.files.reading.checks import Skip, filled
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet


class Row:
    order: Annotated[str, Column("code", "Order Number")]
    date: Annotated[int | None, Column("moment", "Sale Date")]
    sku: Annotated[str, Column("code", "Custom Label")]
    name: Annotated[str, Column("text", "Item Title")]
    quantity: Annotated[int | None, Column("whole", "Quantity")]
    price: Annotated[int | None, Column("money", "Sold For")]
    region: Annotated[str, Column("region", "Ship To State; Ship To City; Ship To Country")]
    customer: Annotated[int, Column("customer", "Buyer Username")]


def _lines(sheet: Sheet) -> Iterator[pl.DataFrame]:
    amount = times(col("price"), col("quantity"))
    is_remark = col("name").is_null() & col("price").is_null()
    if (rows := sheet.whole(lambda rows: sheet.kept(rows, Skip(is_remark, "remarks"), *filled("order")))) is None:
        return
    # An order of several items opens with a row that sums them up and alone names the buyer.
    rows = of_the_order(rows, "date", "date_offset", "customer", "region")
    rows = sheet.kept(
        rows,
        Skip(col("name").is_null() & col("sku").is_null(), "totals"),
        *filled("quantity", "date", "price"),
        too_large(amount),
    )
    yield lines_of(rows, "quantity", amount=amount)


ORDERS = Layout(
    "ebay",
    "orders",
    Row,
    _lines,
    needed=("order", "date", "name", "quantity", "price"),
    known="Total Price",
    channel="eBay",
)
