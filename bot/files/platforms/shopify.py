"""Shopify's orders export. Totals and statuses stand on one row of each order."""

from collections.abc import Iterator
from typing import Annotated

from bot.files.layout import Layout
from bot.files.order_totals import by_order, refund_lines, with_totals
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet, needed
from bot.files.refusals import BadCell
from bot.files.rows import Line
from bot.files.statuses import status_code
from bot.files.tax_rates import is_tax_inside
from bot.shop.stored import SALE, SCALE, STATUS_CODES

_PAID = ("paid", "partially_paid", "partially_refunded", "refunded", "authorized")
_UNPAID = {"expired": "cancelled", "due": "new"}
# Shopify does not learn of a delivery, so a fulfilled order is a finished one.
_FULFILMENT = {"fulfilled": "delivered", "partial": "packing", "restocked": "delivered"}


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
    customer: Annotated[int, Column("customer", "Email")]
    region: Annotated[str, Column("region", "Shipping City; Billing City; Shipping Country; Billing Country")]
    coupon: Annotated[str, Column("label", "Discount Code")]
    currency: Annotated[str, Column("currency", "Currency")]


def _checked(row: Row) -> tuple[Row, Line]:
    quantity, price = needed(row.quantity, "quantity"), needed(row.price, "price")
    if min(quantity, price) < 0:
        raise BadCell("negative", "quantity" if quantity < 0 else "price")
    name = needed(row.name or row.sku, "name").rstrip(" -–")
    return row, Line(
        order=needed(row.order, "order"),
        at=needed(row.date, "date"),
        kind=SALE,
        quantity=quantity,
        amount=price * quantity,
        sku=row.sku,
        name=name,
        customer=row.customer,
        region=row.region,
        coupon=row.coupon,
    )


def _status(head: Row) -> int:
    # A cancelled order may still say "paid".
    if head.cancelled_at:
        return STATUS_CODES["cancelled"]
    if head.status in _PAID:
        return status_code(_FULFILMENT.get(head.fulfilment, "delivered" if head.status == "refunded" else "paid"))
    return status_code(_UNPAID.get(head.status, needed(head.status, "status")))


def _order(sheet: Sheet, rows: list[tuple[Row, Line]]) -> list[Line]:
    head = next((row for row, _ in rows if row.subtotal is not None), rows[0][0])
    subtotal, discount, status = needed(head.subtotal, "subtotal"), abs(head.discount or 0), _status(head)
    lines = [line._replace(status=status) for _, line in rows]
    if gap := subtotal + discount - sum(line.amount for line in lines):
        sheet.note("totals_differ", orders=1, amount=gap)
    net = subtotal - _tax_inside(head, subtotal)
    if net != subtotal:
        sheet.note("tax_inside", amount=subtotal - net)
    sales = with_totals(lines, net, discount)
    refunded = subtotal if head.status == "refunded" and head.refunded is None else head.refunded or 0
    return sales + refund_lines(sheet, sales, refunded * net // subtotal if subtotal else 0)


def _tax_inside(head: Row, subtotal: int) -> int:
    """Where the total has no room for the tax, the prices hold it. The goods' part of it is not revenue."""
    charged = subtotal + (head.shipping or 0)
    if not head.tax or not charged or head.total != charged:
        return 0
    is_on_goods_alone = is_tax_inside([subtotal / SCALE], [head.tax / SCALE])
    return head.tax if is_on_goods_alone else head.tax * subtotal // charged


def _orders(sheet: Sheet) -> Iterator[Line]:
    sheet.export.facets.add("cancellations")
    return by_order(sheet, _checked, lambda rows: _order(sheet, rows))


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
