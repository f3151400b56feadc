"""Amazon's All Orders report."""

from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.layout import Layout
from bot.files.lines import CANCELLED, NEW, lines_of, status_codes, unknown_status
from bot.files.reading.checks import Fault, Skip, filled, named
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet

# The report never learns of a delivery, so a shipped order is a finished one.
_STATUSES = {"shipped": "delivered", "shipping": "packing", "partiallyshipped": "packing", "unfulfillable": "cancelled"}
# Elsewhere a price is shown with its tax, and `item-tax` is a part of `item-price`.
_TAX_ON_TOP = ("USD", "CAD")


class Row:
    order: Annotated[str, Column("code", "amazon-order-id")]
    date: Annotated[int | None, Column("moment", "purchase-date")]
    status: Annotated[str, Column("status", "order-status")]
    item_status: Annotated[str, Column("status", "item-status")]
    sold_through: Annotated[str, Column("word", "sales-channel")]
    sku: Annotated[str, Column("code", "sku; asin")]
    platform_id: Annotated[str, Column("code", "asin")]
    name: Annotated[str, Column("text", "product-name")]
    quantity: Annotated[int | None, Column("whole", "quantity")]
    amount: Annotated[int | None, Column("money", "item-price")]  # of the whole line
    tax: Annotated[int | None, Column("money", "item-tax")]
    discount: Annotated[int | None, Column("money", "item-promotion-discount")]
    region: Annotated[str, Column("region", "ship-state; ship-city; ship-country")]
    currency: Annotated[str, Column("currency", "currency")]


def _lines(sheet: Sheet) -> Iterator[pl.DataFrame]:
    sheet.export.facets |= {"cancellations", "shipping"}
    sheet.export.has_unique_numbers = True
    is_cancelled = col("item_status").is_in(["cancelled", "canceled"])
    word = pl.when(is_cancelled).then(pl.lit("cancelled")).otherwise(pl.coalesce("status", "item_status"))
    is_counted, discount = ~col("code").is_in([NEW, CANCELLED]), col("discount").abs().fill_null(0)
    tax_inside = pl.when(~col("currency").is_in(_TAX_ON_TOP)).then("tax").fill_null(0)
    for batch in sheet.batches():
        rows = batch.with_columns(status=word)
        rows = sheet.kept(
            rows.with_columns(code=status_codes(rows["status"], _STATUSES)),
            Skip(col("sold_through").str.starts_with("non-amazon"), "other_operations"),
            *filled("status"),
            unknown_status(),
            *(Fault(is_counted & col(field).is_null(), "empty", field) for field in ("amount", "quantity")),
            *filled("order", "date"),
            named(),
        )
        amount = col("amount").fill_null(0) - discount - tax_inside
        yield lines_of(
            rows,
            "quantity",
            sku=pl.coalesce("sku", "platform_id"),
            name=pl.coalesce("name", "sku"),
            status=col("code"),
            amount=amount,
            discount=discount,
        )


ORDERS = Layout(
    "amazon",
    "orders",
    Row,
    _lines,
    needed=("order", "date", "status|item_status", "sku|name", "quantity", "amount"),
    channel="Amazon",
)
