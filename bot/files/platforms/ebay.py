"""eBay's orders report."""

from collections.abc import Iterator
from typing import Annotated

from bot.files.layout import Layout
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet, needed
from bot.files.refusals import NoData
from bot.files.rows import Line
from bot.shop.stored import SALE


class Row:
    order: Annotated[str, Column("code", "Order Number")]
    date: Annotated[int | None, Column("moment", "Sale Date")]
    sku: Annotated[str, Column("code", "Custom Label")]
    name: Annotated[str, Column("text", "Item Title")]
    quantity: Annotated[int | None, Column("whole", "Quantity")]
    price: Annotated[int | None, Column("money", "Sold For")]
    region: Annotated[str, Column("region", "Ship To State; Ship To City; Ship To Country")]
    customer: Annotated[int, Column("customer", "Buyer Username")]


def _lines(sheet: Sheet) -> Iterator[Line]:
    summaries: dict[str, Row] = {}

    def line(row: Row) -> Line:
        if not row.name and row.price is None:
            raise NoData("remarks")
        # An order of several items opens with a row that sums them up and alone names the buyer.
        if not row.name:
            summaries[row.order] = row
            raise NoData("totals")
        head, quantity = summaries.get(row.order, row), needed(row.quantity, "quantity")
        return Line(
            order=needed(row.order, "order"),
            at=needed(row.date or head.date, "date"),
            kind=SALE,
            quantity=quantity,
            amount=needed(row.price, "price") * quantity,
            sku=row.sku,
            name=row.name,
            customer=row.customer or head.customer,
            region=row.region or head.region,
        )

    return sheet.each(line)


ORDERS = Layout(
    "ebay",
    "orders",
    Row,
    _lines,
    needed=("order", "date", "name", "quantity", "price"),
    known="Total Price",
    channel="eBay",
)
