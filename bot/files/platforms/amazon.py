"""Amazon's All Orders report."""

from collections.abc import Iterator
from typing import Annotated

from bot.files.layout import Layout
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet, needed
from bot.files.refusals import NoData
from bot.files.rows import Line
from bot.files.statuses import status_code
from bot.shop.stored import SALE, STATUS_CODES

# The report never learns of a delivery, so a shipped order is a finished one.
_STATUSES = {"shipped": "delivered", "shipping": "packing", "partiallyshipped": "packing", "unfulfillable": "cancelled"}
# Elsewhere a price is shown with its tax, and `item-tax` is a part of `item-price`.
_TAX_ON_TOP = ("", "USD", "CAD")


class Row:
    order: Annotated[str, Column("code", "amazon-order-id")]
    date: Annotated[int | None, Column("moment", "purchase-date")]
    status: Annotated[str, Column("status", "order-status")]
    item_status: Annotated[str, Column("status", "item-status")]
    sold_through: Annotated[str, Column("word", "sales-channel")]
    sku: Annotated[str, Column("code", "sku; asin")]
    name: Annotated[str, Column("text", "product-name")]
    quantity: Annotated[int | None, Column("whole", "quantity")]
    amount: Annotated[int | None, Column("money", "item-price")]  # of the whole line
    tax: Annotated[int | None, Column("money", "item-tax")]
    discount: Annotated[int | None, Column("money", "item-promotion-discount")]
    region: Annotated[str, Column("region", "ship-state; ship-city; ship-country")]
    currency: Annotated[str, Column("currency", "currency")]


def _line(row: Row) -> Line:
    if row.sold_through.startswith("non-amazon"):
        raise NoData("other_operations")
    word = (
        "cancelled" if row.item_status in ("cancelled", "canceled") else needed(row.status or row.item_status, "status")
    )
    status = status_code(_STATUSES.get(word, word))
    is_counted = status not in (STATUS_CODES["new"], STATUS_CODES["cancelled"])
    gross, discount = needed(row.amount, "amount") if is_counted else row.amount or 0, abs(row.discount or 0)
    return Line(
        order=needed(row.order, "order"),
        at=needed(row.date, "date"),
        kind=SALE,
        quantity=needed(row.quantity, "quantity") if is_counted else row.quantity or 0,
        amount=gross - discount - (0 if row.currency in _TAX_ON_TOP else row.tax or 0),
        discount=discount,
        sku=row.sku,
        name=row.name or needed(row.sku, "sku"),
        status=status,
        region=row.region,
    )


def _lines(sheet: Sheet) -> Iterator[Line]:
    sheet.export.facets.add("cancellations")
    sheet.export.has_unique_numbers = True
    return sheet.each(_line)


ORDERS = Layout(
    "amazon",
    "orders",
    Row,
    _lines,
    needed=("order", "date", "status|item_status", "sku|name", "quantity", "amount"),
    channel="Amazon",
)
