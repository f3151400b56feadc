"""Spreads over an order's lines what a plain table gives once for the whole of it."""

import polars as pl
from polars import col

from bot.files.lines import together
from bot.files.order_totals import note_gaps, spread, with_totals
from bot.files.plain.order_row import MONEY_FIELDS, size_of
from bot.files.reading.sheet import Sheet
from bot.shop.stored import DAY, SALE

ORDER_FIGURES = ("order_total", "order_discount", "order_fee")
_ORDER = "order_place"


def with_order_figures(sheet: Sheet, lines: pl.DataFrame) -> pl.DataFrame:
    """The lines hold the figures and `shipping` as their rows gave them. The first row to give any speaks for all."""
    has_figures = col("order_total").is_not_null() | (size_of("order_discount") + size_of("order_fee") > 0)
    key = ("order", "channel", col("at") // DAY)
    sales = lines.filter(col("kind") == SALE).with_columns(col("row").first().over(key).alias(_ORDER))
    sales = sales.with_columns(col(*ORDER_FIGURES, "shipping").filter(has_figures).first().over(_ORDER))
    stated, off = col("order_total").abs(), size_of("order_discount")
    if not sheet.places.keys() & MONEY_FIELDS:
        sheet.note("spread_by_units")
        sales = sales.with_columns(order_total=(col("order_total").fill_null(0) - size_of("shipping")).clip(0))
        sales = with_totals(sales, _ORDER, stated + off, pl.lit(0))
    sales = sales.with_columns(listed=col("amount").sum().over(_ORDER))
    gap = (stated - col("listed") + off).fill_null(0)
    note_gaps(sheet, sales, _ORDER, gap, "order_total_above", "order_total_below")
    off = pl.min_horizontal(off - gap.clip(upper_bound=0), "listed")
    sales = with_totals(sales, _ORDER, col("listed") - off, off)
    sales = spread(sales, _ORDER, col("amount"), order_fee=size_of("order_fee"))
    return together(sales.with_columns(col("commission") + col("order_fee")), lines.filter(col("kind") != SALE))
