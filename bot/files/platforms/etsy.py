"""Etsy's sold order items."""

from typing import Annotated

from bot.files.layout import Layout
from bot.files.order_totals import by_order, with_totals
from bot.files.reading.columns import Column
from bot.files.reading.sheet import needed
from bot.files.rows import Line
from bot.shop.stored import SALE


class Row:
    order: Annotated[str, Column("code", "Order ID")]
    listing: Annotated[str, Column("code", "Listing ID")]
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


def _checked(row: Row) -> tuple[Row, Line]:
    quantity = needed(row.quantity, "quantity")
    return row, Line(
        order=needed(row.order, "order"),
        at=needed(row.date, "date"),
        kind=SALE,
        quantity=quantity,
        amount=needed(row.price, "price") * quantity,
        sku=row.sku,
        name=needed(row.name, "name"),
        customer=row.customer,
        region=row.region,
        coupon=row.coupon,
    )


def _order(rows: list[tuple[Row, Line]]) -> list[Line]:
    """The order's discount stands on one of its lines, or on each of them."""
    lines = [line for _, line in rows]
    listed = sum(line.amount for line in lines)
    off = min(listed, sum({abs(row.discount or 0) for row, _ in rows}))
    return with_totals(lines, listed - off, off)


SOLD_ITEMS = Layout(
    "etsy",
    "orders",
    Row,
    lambda sheet: by_order(sheet, _checked, _order),
    needed=("order", "listing", "date", "name", "quantity", "price"),
    known="Item Total",
    channel="Etsy",
    date_order="mdy",
)
