"""WooCommerce's two per-line exports: Advanced Order Export, and WebToffee's with a row for each item."""

import re
from collections.abc import Iterator
from typing import Annotated

from bot.files.layout import Layout
from bot.files.order_totals import by_order, refund_lines, spread, with_totals
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet, needed
from bot.files.refusals import BadCell
from bot.files.rows import Line
from bot.files.statuses import status_code
from bot.shop.stored import SALE

_REFUNDED = ("refunded", "возвращен", "возврат")
# WooCommerce Analytics counts an order on hold, and the receipt is there to be compared with it.
_STATUSES = {"on hold": "paid", "на удержании": "paid", "processing": "paid"} | dict.fromkeys(_REFUNDED, "delivered")


def _word(status: str) -> str:
    return status.removeprefix("wc-").replace("-", " ")


def _placed(lines: list[Line], head: "AdvancedRow | WebToffeeRow", coupon: str) -> list[Line]:
    at = needed(head.date, "date")
    status = status_code(_STATUSES.get(_word(head.status), needed(head.status, "status")))
    return [
        line._replace(order=head.order, at=at, status=status, customer=head.customer, region=head.region, coupon=coupon)
        for line in lines
    ]


def _item(sku: str, name: str, quantity: int, amount: int, discount: int = 0) -> Line:
    if min(quantity, amount) < 0:
        raise BadCell("negative", "quantity")
    name = name or needed(sku, "name")
    return Line(order="", at=0, kind=SALE, quantity=quantity, amount=amount, sku=sku, name=name, discount=discount)


class AdvancedRow:
    order: Annotated[str, Column("code", "Order Number")]
    date: Annotated[int | None, Column("moment", "Order Date")]
    status: Annotated[str, Column("status", "Order Status")]
    subtotal: Annotated[int | None, Column("money", "Order Subtotal Amount")]
    discount: Annotated[int | None, Column("money", "Cart Discount Amount")]
    refunded: Annotated[int | None, Column("money", "Order Refund Amount")]
    sku: Annotated[str, Column("code", "SKU")]
    name: Annotated[str, Column("text", "Item Name")]
    quantity: Annotated[int | None, Column("whole", "Quantity (- Refund)")]
    price: Annotated[int | None, Column("money", "Item Cost")]  # the selling price, not the cost of goods
    customer: Annotated[int, Column("customer", "Email (Billing)")]
    region: Annotated[str, Column("region", "City (Shipping); City (Billing)")]
    coupon: Annotated[str, Column("label", "Coupon Code")]
    currency: Annotated[str, Column("currency", "Currency; Order Currency")]


def _advanced_item(row: AdvancedRow) -> tuple[AdvancedRow, Line | None]:
    """An order with more coupons than items has rows that hold a coupon alone."""
    if not (row.sku or row.name) and row.quantity is None and row.price is None:
        return row, None
    quantity = needed(row.quantity, "quantity")
    return row, _item(row.sku, row.name, quantity, needed(row.price, "price") * quantity)


def _advanced_order(sheet: Sheet, every_row: list[tuple[AdvancedRow, Line | None]]) -> list[Line]:
    head, rows = every_row[0][0], [(row, line) for row, line in every_row if line]
    if not rows:
        raise BadCell("empty", "name")
    lines = _placed([line for _, line in rows], head, max((row.coupon for row, _ in every_row), key=bool))
    discount, listed = abs(head.discount or 0), sum(line.amount for line in lines)
    if head.subtotal is None and (discount or head.refunded):
        raise BadCell("empty", "subtotal")
    subtotal = listed if head.subtotal is None else head.subtotal
    if not head.refunded and listed not in (subtotal, subtotal - discount):
        sheet.note("totals_differ", orders=1, amount=subtotal - discount - listed)
    # The quantities are already net of refunds and the subtotal is not, so money comes from the order's totals.
    # A line of no units was refunded whole: it takes the money that the others lack, and the refund first.
    gone = [place for place, line in enumerate(lines) if not line.quantity]
    lacking = (
        spread(max(0, subtotal - discount - listed), [rows[place][0].price or 0 for place in gone]) if gone else []
    )
    for place, amount in zip(gone, lacking, strict=True):
        lines[place] = lines[place]._replace(amount=amount)
    sales = with_totals(lines, subtotal - discount, discount)
    refunded = abs(head.refunded or (subtotal if _word(head.status) in _REFUNDED else 0))
    first = refund_lines(sheet, [line for line in sales if not line.quantity], refunded)
    rest = refunded + sum(line.amount for line in first)
    return sales + first + refund_lines(sheet, [line for line in sales if line.quantity], rest)


class WebToffeeRow:
    order: Annotated[str, Column("code", "order_number; order_id")]
    date: Annotated[int | None, Column("moment", "order_date")]
    status: Annotated[str, Column("status", "status")]
    sku: Annotated[str, Column("code", "item_sku")]
    name: Annotated[str, Column("text", "item_name")]
    quantity: Annotated[int | None, Column("whole", "item_quantity")]
    gross: Annotated[int | None, Column("money", "item_subtotal")]
    amount: Annotated[int | None, Column("money", "item_total")]
    refunds: Annotated[str, Column("long_text", "refund_items")]
    fee: Annotated[str, Column("text", "meta:_stripe_fee")]  # `fee_total` is a charge to the buyer
    customer: Annotated[int, Column("customer", "customer_email; billing_email")]
    region: Annotated[str, Column("region", "shipping_city; billing_city")]
    coupons: Annotated[str, Column("long_text", "coupon_items")]
    currency: Annotated[str, Column("currency", "order_currency")]


def _webtoffee_item(row: WebToffeeRow) -> tuple[WebToffeeRow, Line]:
    amount = needed(row.amount, "amount")
    return row, _item(row.sku, row.name, needed(row.quantity, "quantity"), amount, max(0, (row.gross or 0) - amount))


def _quoted_money(sheet: Sheet, text: str) -> int:
    """The plugin writes a meta value as JSON, quotes and all."""
    try:
        return sheet.readers.money(text.strip('"')) or 0
    except BadCell as error:
        error.field = "fee"
        raise


def _webtoffee_order(sheet: Sheet, rows: list[tuple[WebToffeeRow, Line]]) -> list[Line]:
    head = rows[0][0]
    coupon = re.search(r'\bcode"?\s*:\s*"?([^|";,]+)', head.coupons)
    lines = _placed([line for _, line in rows], head, coupon[1].strip() if coupon else "")
    if head.fee:
        sheet.export.facets |= {"fees", "commission"}
    fees = spread(_quoted_money(sheet, head.fee), [line.amount for line in lines])
    sales = [line._replace(fee=fee) for line, fee in zip(lines, fees, strict=True)]
    amounts = re.findall(r'\bamount"?\s*:\s*"?(-?[0-9][0-9.]*)', head.refunds)
    dates = re.findall(r'\bdate"?\s*:\s*"?([0-9][-0-9T :]+)', head.refunds)
    if head.refunds.strip(" []") and not amounts:
        raise BadCell("number", "refunds")
    if not amounts and _word(head.status) in _REFUNDED:
        return sales + refund_lines(sheet, sales, sum(line.amount for line in sales))
    refunds: list[Line] = []
    for index, amount in enumerate(amounts):
        at = sheet.readers.moment(dates[index].strip()) if len(dates) == len(amounts) else None
        already = -sum(line.amount for line in refunds)
        refunds += refund_lines(sheet, sales, sheet.readers.money(amount) or 0, at, already)
    return sales + refunds


def _webtoffee_orders(sheet: Sheet) -> Iterator[Line]:
    sheet.export.facets.add("cancellations")
    return by_order(sheet, _webtoffee_item, lambda rows: _webtoffee_order(sheet, rows))


# This one leaves cancelled orders out unless it is told otherwise, so it covers cancellations only if it shows one.
ADVANCED = Layout(
    "woocommerce",
    "orders",
    AdvancedRow,
    lambda sheet: by_order(sheet, _advanced_item, lambda rows: _advanced_order(sheet, rows)),
    needed=("order", "date", "status", "name", "quantity", "price"),
    known="Order Total Amount; Discount Amount; Order Shipping Amount; Order Total Tax Amount",
    channel="WooCommerce",
)
WEBTOFFEE = Layout(
    "woocommerce",
    "orders",
    WebToffeeRow,
    _webtoffee_orders,
    needed=("order", "date", "status", "name", "quantity", "amount"),
    known="""order_total; order_subtotal; discount_total; cart_discount; order_discount
    shipping_total; shipping_tax_total; fee_total; fee_tax_total; tax_total""",
    channel="WooCommerce",
)
