"""A plain sales table: a row for each line, with or without the orders' numbers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import polars as pl
from polars import col

from bot.files.layout import Layout
from bot.files.lines import CANCELLED, NEW, lines_of, times, together
from bot.files.order_totals import refunds_of
from bot.files.plain import heads
from bot.files.plain.fates import BlankStatuses, with_fates
from bot.files.plain.order_figures import ORDER_FIGURES, with_order_figures
from bot.files.plain.order_row import (
    CHARGES,
    COST_FAULT,
    HAS_MONEY,
    MONEY_FIELDS,
    UNIT_COST,
    Row,
    fees_of,
    first_nonzero,
    size_of,
    with_money,
)
from bot.files.reading.checks import Fault, Skip, filled
from bot.files.reading.sheet import Sheet
from bot.files.reading.totals import are_totals_labels, may_be_totals_labels
from bot.files.refusals import BadCell
from bot.shop.stored import FEE, REFUND, SALE, SCALE, Facet

# A column counts as held if it is filled anywhere, even with zeros.
_FACETS: dict[str, set[Facet]] = {
    **{
        f: {"commission", "fees"}
        for f in ("fee", "fee_as_percent", "fee_percent", "fee_share", "order_fee", "second_fee")
    },
    "logistics": {"logistics"},
    "storage": {"storage"},
    "fines": {"fines"},
    "ads": {"ads"},
    "status": {"cancellations"},
}
_TILL = re.compile("чек|receipt|ticket", re.I)
_DISCOUNT = "(?i)^(?:скидка|промокод|discount|coupon)"
_SAYS_IT_CAME_BACK = col("came_back") | col("returned") | (size_of("returned_units") + size_of("refunded") > 0)


def _lines(sheet: Sheet) -> Iterator[pl.DataFrame]:
    export, fee_sign, blanks = sheet.export, _fee_sign(sheet), BlankStatuses(sheet)
    export.has_till_numbers = "order" in sheet.places and _TILL.search(sheet.title_of("order")) is not None
    if "cancelled" in sheet.places:
        export.facets.add("cancellations")
    batches = (heads.with_documents_read(sheet, _without_totals(sheet, rows)) for rows in sheet.batches())
    lines = (_lines_in(sheet, rows, fee_sign, blanks) for rows in heads.cut_at_heads(sheet, batches) if rows.height)
    if "order" not in sheet.places or sheet.places.keys().isdisjoint(ORDER_FIGURES):
        yield from lines
    elif parts := list(lines):
        yield with_order_figures(sheet, together(*parts))
    if not sheet.bad_rows.unknown_words:
        blanks.check()


def _without_totals(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    goods = pl.coalesce("sku", "name")
    is_no_sale = col("price").is_null() & (col("date").is_null() | ("price" in sheet.places))
    labels = are_totals_labels(goods) | may_be_totals_labels(col("order"))
    return sheet.kept(rows, Skip(labels | may_be_totals_labels(pl.when(is_no_sale).then(goods)), "totals"))


def _lines_in(sheet: Sheet, rows: pl.DataFrame, fee_sign: int, blanks: BlankStatuses) -> pl.DataFrame:
    rows, headings = heads.under_heads(sheet, rows)
    rows, about_fates = with_fates(sheet, rows)
    rows, about_money = _with_figures(sheet, rows)
    is_refund = col("is_refund")
    sign = pl.when(is_refund).then(-1).otherwise(1)
    fees = fees_of(sign * col("net"), fee_sign)
    for field, facets in _FACETS.items():
        if rows[field].null_count() < rows.height:
            sheet.export.facets |= facets
    is_a_sale = (col("units") > 0) | (col("net") > 0)
    rows = rows.with_columns(**fees, kind=pl.when(is_refund).then(REFUND).when(is_a_sale).then(SALE).otherwise(FEE))
    is_sold, goods = col("kind") == SALE, [field for field in ("sku", "name") if field in sheet.places]
    rows = sheet.kept(
        rows,
        *about_fates,
        *about_money,
        *(Fault((col("kind") != FEE) & ~col("is_product"), "empty", field) for field in goods[:1]),
        Fault(is_sold & (pl.min_horizontal(*fees) < 0), "negative", "fee"),
        COST_FAULT,
        Fault(is_sold & _SAYS_IT_CAME_BACK & sheet.places.keys().isdisjoint(MONEY_FIELDS), "empty", "price"),
    )
    rows = blanks.settled(rows)
    heads.note_borrowings(sheet, rows)
    heads.check_headings(sheet, headings, rows)
    # No goods come back with a discount that has a line of its own.
    is_a_discount = pl.when(is_refund & (col("quantity") > 0)).then("name").str.contains(_DISCOUNT)
    rows = rows.with_columns(
        status="code",
        quantity=pl.when(is_a_discount).then(0).otherwise(sign * col("units")),
        amount=sign * col("net"),
        discount=pl.when(is_refund).then(0).otherwise("off"),
        cost=UNIT_COST,
    )
    figures = ("kind", "status", "quantity", "amount", "discount", "cost", *fees)
    lines = lines_of(rows, *figures, *ORDER_FIGURES, "shipping")
    came_back = rows.filter(is_sold & _SAYS_IT_CAME_BACK)
    if came_back.is_empty():
        return lines
    return together(lines, _refunds_in_rows(sheet, came_back, figures)).sort("row", maintain_order=True)


def _with_figures(sheet: Sheet, rows: pl.DataFrame) -> tuple[pl.DataFrame, list[Fault]]:
    """Adds `units`, `net` and `off`. A row that counts for nothing may have no money."""
    is_counted = "quantity" in sheet.places
    if sheet.places.keys().isdisjoint(MONEY_FIELDS):
        rows = rows.with_columns(is_refund=col("is_refund") | (col("head_total") < 0).fill_null(False))
    rows, faults = with_money(rows.with_columns(units=col("quantity").abs() if is_counted else pl.lit(1.0)))
    lacks_money = ~HAS_MONEY & ~col("code").is_in([NEW, CANCELLED])
    if fields := [field for field in MONEY_FIELDS if field in sheet.places]:
        lacking = [Fault(lacks_money, "empty", fields[0])]
    else:
        lacking = [Fault(lacks_money & (col("head_total").is_null() | col("order").is_null()), "empty", "order_total")]
    # Only the line's weight, until its order's total is spread.
    weight = pl.when(lacks_money).then(times(pl.lit(SCALE), col("units")))
    rows = rows.with_columns(net=pl.coalesce("net", weight, 0), off=pl.when(HAS_MONEY).then("off").otherwise(0))
    return rows, [*(filled("quantity") if is_counted else ()), *lacking, *faults]


def _refunds_in_rows(sheet: Sheet, rows: pl.DataFrame, figures: tuple[str, ...]) -> pl.DataFrame:
    """For sales whose own rows say that some or all of them came back."""
    units = first_nonzero(pl.min_horizontal(size_of("returned_units"), "quantity"))
    refunded = pl.coalesce(first_nonzero(col("refunded")), times(col("amount"), units / col("quantity")), "amount")
    sales = lines_of(rows, *figures, refunded=refunded, refunded_at=col("returned_at"), units_back=units)
    return refunds_of(sheet, sales, "row").with_columns(quantity=pl.coalesce(-col("units_back"), "quantity"))


def _fee_sign(sheet: Sheet) -> int:
    """−1 for a table that writes its fees with a minus."""
    fields = [field for field in ("fee", "second_fee", *CHARGES) if field in sheet.places]
    balance = 0
    for cell in islice(sheet.cells_of(*fields), 1000) if fields else ():
        with suppress(BadCell):
            fee = sheet.readers.money(cell) or 0
            balance += (fee > 0) - (fee < 0)
    return -1 if balance < 0 else 1


ORDERS = Layout("orders", "orders", Row, _lines)
