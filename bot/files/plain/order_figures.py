"""Spreads over an order's lines what a plain table gives once for the whole of it."""

import polars as pl
from polars import col

from bot.files.lines import together
from bot.files.order_totals import note_gaps, spread, with_totals
from bot.files.plain.order_row import MONEY_FIELDS, size_of
from bot.files.reading.checks import Fault
from bot.files.reading.sheet import Sheet
from bot.shop.stored import DAY, REFUND, SALE

ORDER_FIGURES = ("order_total", "order_discount", "order_fee")
_ORDER = "order_place"
_FOR_GOODS = (size_of("order_total") - size_of("shipping")).clip(0)


def with_order_figures(sheet: Sheet, lines: pl.DataFrame) -> pl.DataFrame:
    """The lines hold the figures and `shipping` as their rows gave them. The first row to give any speaks for all."""
    sales, others = _by_order(lines.filter(col("kind") == SALE)), lines.filter(col("kind") != SALE)
    stated, off = col("order_total").abs(), size_of("order_discount")
    if not sheet.places.keys() & MONEY_FIELDS:
        sheet.note("spread_by_units")
        others = together(_refunds(sheet, lines), others.filter(col("kind") != REFUND))
        sales = sales.with_columns(order_total=_FOR_GOODS)
        sales = with_totals(sales, _ORDER, stated + off, pl.lit(0))
    sales = sales.with_columns(listed=col("amount").sum().over(_ORDER))
    gap = (stated - col("listed") + off).fill_null(0)
    note_gaps(sheet, sales, _ORDER, gap, "order_total_above", "order_total_below")
    off = pl.min_horizontal(off - gap.clip(upper_bound=0), "listed")
    sales = with_totals(sales, _ORDER, col("listed") - off, off)
    sales = spread(sales, _ORDER, col("amount"), order_fee=size_of("order_fee"))
    return together(sales.with_columns(col("commission") + col("order_fee")), others)


def _by_order(lines: pl.DataFrame) -> pl.DataFrame:
    has_figures = col("order_total").is_not_null() | (size_of("order_discount") + size_of("order_fee") > 0)
    lines = lines.with_columns(col("row").first().over("order", "channel", col("at") // DAY).alias(_ORDER))
    return lines.with_columns(col(*ORDER_FIGURES, "shipping").filter(has_figures).first().over(_ORDER))


def _refunds(sheet: Sheet, lines: pl.DataFrame) -> pl.DataFrame:
    """A return's total is one sum, as a sale's is. But a part of an order may merely repeat the whole order's."""
    same = ("order", "channel", "order_total")
    is_of_a_part = (col("kind") == SALE).any().over(same) & (col("quantity").sum().over(same) != 0)
    is_refund = col("kind") == REFUND
    lines = sheet.kept(
        lines, Fault(is_refund & is_of_a_part & col("order_total").is_not_null(), "whole_total", "order_total")
    )
    return spread(_by_order(lines.filter(is_refund)), _ORDER, col("amount").abs(), amount=-_FOR_GOODS)
