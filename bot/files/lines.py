"""The lines that a layout yields: any columns of facts.LINES, but with `quantity` in units and `at` on the wall clock.

`offset` is how far that clock was ahead of UTC, where the file names a zone. `row` places a fault.
"""

from collections.abc import Iterator

import polars as pl
from polars import col

from bot.files.facts import LINES, Field, shaped
from bot.files.reading.checks import Fault
from bot.files.reading.values import mapped
from bot.files.statuses import status_code
from bot.shop.stored import FEE_KINDS, QUANTITY_SCALE, SCALE, STATUS_CODES

# Keeps any sum of a file's lines far inside 64 bits.
LARGEST_LINE = 10**11 * SCALE
NEW, PAID, SHIPPED, DELIVERED, CANCELLED = (
    STATUS_CODES[status] for status in ("new", "paid", "shipped", "delivered", "cancelled")
)
LISTING = col("^(sku|platform_id|barcode|name|size|colour|brand|category)$")
_AS_READ = col("^(row|order|customer|channel|region|coupon)$")
_LINES_IN_A_BATCH = 50_000


def lines_of(rows: pl.DataFrame, *kept: str, **made: pl.Expr | pl.Series | int | str) -> pl.DataFrame:
    """Codes, names and the date pass as they were read. Figures and statuses must be named."""
    as_read = rows.select(LISTING, _AS_READ, *kept, at="date", offset="date_offset")
    return as_read.with_columns(rows.with_columns(**made).select(*made).get_columns() if made else ())


def together(*parts: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(parts, how="diagonal_relaxed")


def times(money: pl.Expr, factor: pl.Expr) -> pl.Expr:
    """Exact for whole factors. A product too large for a line stays too large, and fits 64 bits."""
    product = (money.cast(pl.Float64) * factor).clip(-2 * LARGEST_LINE, 2 * LARGEST_LINE)
    return product.round(mode="half_away_from_zero").cast(pl.Int64)


def too_large(amount: pl.Expr) -> Fault:
    return Fault(amount.abs() > LARGEST_LINE, "too_large", "quantity")


def total(figures: pl.Series) -> int:
    return int(figures.sum())


def status_codes(words: pl.Series, own: dict[str, str]) -> pl.Series:
    """`own` explains a platform's own words. A word that nothing explains gives a null."""
    return mapped(words, lambda word: status_code(own.get(word, word)), pl.Int8)


def unknown_status(code: str = "code", word: str = "status") -> Fault:
    return Fault(col(code).is_null(), "status", "status", col(word))


def as_facts(frame: pl.DataFrame, schema: dict[str, Field]) -> Iterator[pl.DataFrame]:
    """In the schema's own terms, and in batches however much a layout yields at once."""
    for part in frame.iter_slices(_LINES_IN_A_BATCH):
        if "offset" in part:
            part = part.with_columns(at=col("at") - col("offset").fill_null(0), is_instant=col("offset").is_not_null())
        if schema is LINES:
            kinds = [col(kind) for kind in FEE_KINDS if kind in part]
            part = part.with_columns(
                *([(col("quantity") * QUANTITY_SCALE).round()] if "quantity" in part else []),
                *([pl.sum_horizontal(kinds).alias("fee")] if kinds and "fee" not in part else []),
            )
        yield shaped(part, schema)
