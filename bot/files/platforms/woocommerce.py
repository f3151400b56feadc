"""WooCommerce's two per-line exports: Advanced Order Export, and WebToffee's with a row for each item."""

from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.layout import Layout
from bot.files.lines import lines_of, status_codes, times, together, too_large, unknown_status
from bot.files.order_totals import note_gaps, of_the_order, refunds_of, spread, whole_orders, with_totals
from bot.files.reading.checks import Fault, filled, named, unsigned
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet

_REFUNDED = ("refunded", "возвращен", "возврат")
# WooCommerce Analytics counts an order on hold, and the receipt is there to be compared with it.
_STATUSES = {"on hold": "paid", "на удержании": "paid", "processing": "paid"} | dict.fromkeys(_REFUNDED, "delivered")
_OF_THE_ORDER = ("date", "date_offset", "status", "customer", "region")


def _placed(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds the status's `code`, and whether the order `is_refunded` whole."""
    rows = of_the_order(rows, *_OF_THE_ORDER)
    words = rows["status"].str.strip_prefix("wc-").str.replace_all("-", " ")
    rows = rows.with_columns(code=status_codes(words, _STATUSES), is_refunded=words.is_in(_REFUNDED))
    return sheet.kept(rows, *filled("date", "status"), unknown_status(), by="order")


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


def _advanced_orders(sheet: Sheet) -> Iterator[pl.DataFrame]:
    # An order with more coupons than items has rows that hold a coupon alone.
    is_item = pl.any_horizontal(col("sku", "name", "quantity", "price").is_not_null())
    amount = times(col("price"), col("quantity"))
    checks = [*filled("quantity", "price"), *unsigned("quantity", "price"), named("name"), too_large(amount)]
    of_items = [check._replace(when=is_item & check.when) for check in checks]
    if (rows := whole_orders(sheet, lambda rows: sheet.kept(rows, *of_items))) is None:
        return
    rows = of_the_order(_placed(sheet, rows), "subtotal", "discount", "refunded", "coupon")
    rows = rows.with_columns(col("discount", "refunded").abs().fill_null(0), listed=amount.sum().over("order"))
    rows = sheet.kept(
        rows,
        Fault(~is_item.any().over("order"), "empty", "name"),
        Fault(col("subtotal").is_null() & (col("discount") + col("refunded") > 0), "empty", "subtotal"),
        by="order",
    )
    rows = rows.filter(is_item).with_columns(col("subtotal").fill_null(col("listed")), is_gone=col("quantity") == 0)
    net, refunded = col("subtotal") - col("discount"), col("refunded")
    is_off = (refunded == 0) & (col("listed") != col("subtotal"))
    note_gaps(sheet, rows, "order", is_off * (net - col("listed")), "totals_differ")

    # The quantities are already net of refunds and the subtotal is not, so money comes from the order's totals.
    # A line of no units was refunded whole: it takes the money that the others lack, and the refund first.
    parts = ("order", "is_gone")
    rows = spread(rows, parts, col("price"), lacking=(net - col("listed")).clip(0))
    lines = lines_of(
        rows,
        "quantity",
        "is_gone",
        name=pl.coalesce("name", "sku"),
        status=col("code"),
        amount=pl.when("is_gone").then("lacking").otherwise(amount),
        net=net,
        off=col("discount"),
        refunded=pl.when((refunded == 0) & col("is_refunded")).then("subtotal").otherwise(refunded),
    )
    sales = with_totals(lines, "order", col("net"), col("off"))
    taken_first = (col("amount") * col("is_gone")).sum().over("order")
    sales = sales.with_columns(refunded=pl.when("is_gone").then(refunded).otherwise((refunded - taken_first).clip(0)))
    yield together(sales, refunds_of(sheet, sales, parts))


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


def _webtoffee_orders(sheet: Sheet) -> Iterator[pl.DataFrame]:
    sheet.export.facets.add("cancellations")
    checks = [*filled("amount", "quantity"), *unsigned("quantity", "amount"), named("name")]
    if (rows := whole_orders(sheet, lambda rows: sheet.kept(rows, *checks))) is None:
        return
    rows = of_the_order(_placed(sheet, rows), "refunds", "fee", "coupons")
    if rows["fee"].is_not_null().any():
        sheet.export.facets |= {"fees", "commission"}
    rows = rows.with_columns(
        col("fee").str.strip_chars('"'),  # the plugin writes a meta value as JSON, quotes and all
        coupon=col("coupons").str.extract(r'\bcode"?\s*:\s*"?([^|";,]+)').str.strip_chars(),
        refunded=_values_of("amount", "-?[0-9][0-9.]*"),
        refunded_at=_values_of("date", "[0-9][-0-9T :]+"),
    )
    rows = sheet.with_parts_read(rows, "fee", "order", fee="money")
    is_unread = (col("refunds").str.strip_chars(" []") != "") & (col("refunded").list.len() == 0)
    rows = sheet.kept(rows, Fault(is_unread, "number", "refunds"), by="order")
    lines = lines_of(
        spread(rows, "order", col("amount"), commission=col("fee").fill_null(0)),
        "quantity",
        "amount",
        "commission",
        name=pl.coalesce("name", "sku"),
        status=col("code"),
        discount=(col("gross") - col("amount")).clip(0),
    )
    refunds = lines.join(_refunds_by_order(sheet, rows), "order", maintain_order="left")
    yield together(lines, refunds_of(sheet, refunds, "refund"))


def _values_of(key: str, shape: str) -> pl.Expr:
    lead = rf'\b{key}"?\s*:\s*"?'
    return col("refunds").str.extract_all(lead + shape).list.eval(pl.element().str.replace(lead, "").str.strip_chars())


def _refunds_by_order(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each refund. An order that is refunded and lists none came back whole."""
    orders = rows.with_columns(sold=col("amount").sum().over("order")).unique(
        "order", keep="first", maintain_order=True
    )
    count = col("refunded").list.len().fill_null(0)
    listed = orders.filter(count > 0).with_columns(place=pl.int_ranges(count)).explode("place")
    is_dated = col("refunded_at").list.len() == count
    listed = listed.select(
        "order",
        "row",
        col("refunded").list.get("place"),
        pl.when(is_dated).then(col("refunded_at").list.get("place", null_on_oob=True)),
    )
    listed = sheet.with_parts_read(listed, "refunds", "order", refunded="money", refunded_at="moment")
    whole = orders.filter(count == 0, "is_refunded").select("order", refunded="sold")
    refunds = together(listed.select("order", "refunded_at", col("refunded").abs()), whole).with_row_index("refund")
    return refunds.with_columns(already=col("refunded").cum_sum().over("order") - col("refunded"))


# This one leaves cancelled orders out unless it is told otherwise, so it covers cancellations only if it shows one.
ADVANCED = Layout(
    "woocommerce",
    "orders",
    AdvancedRow,
    _advanced_orders,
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
