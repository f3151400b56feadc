"""What the words of a plain table's row make of it: a sale or a refund, and in which status."""

import polars as pl
from polars import col

from bot.files.choices import FEE_ROW, NO_WORD, REFUND_ROW, RETURNED_SALE, SALE_ROW, SKIPPED_ROW
from bot.files.facts import NO_STATUS
from bot.files.lines import CANCELLED, DELIVERED, NEW, PAID, SHIPPED, unknown_status
from bot.files.plain.order_row import IS_NEGATIVE
from bot.files.reading.checks import Check, Fault, Skip
from bot.files.reading.sheet import Sheet
from bot.files.reading.values import mapped
from bot.files.refusals import Answer, Question, Unsettled
from bot.files.statuses import is_about_a_return, names_returns, row_kind, status_code
from bot.shop.stored import SALE, STATUS_CODES

_STATUS_FIELDS = ("status", "second_status", "remark")


def with_fates(sheet: Sheet, rows: pl.DataFrame) -> tuple[pl.DataFrame, list[Check]]:
    """Adds `is_refund`, `came_back` and the status's `code`."""
    fields = [field for field in _STATUS_FIELDS if field in sheet.places]
    rows = rows.with_columns(
        operation="kind",
        meaning=mapped(rows["kind"], lambda word: row_kind(sheet.readers.status(word)) if word else "", pl.String),
        is_among_returns=mapped(rows["caption"], lambda caption: _opens_returns(sheet, caption), pl.Boolean),
    )

    def says(meaning: str) -> pl.Expr:
        return pl.any_horizontal(col("meaning", *fields).eq_missing(meaning))

    rows = rows.with_columns(
        is_refund=IS_NEGATIVE | says(REFUND_ROW) | (col("is_among_returns") & ~says(SALE_ROW)),
        came_back=says(RETURNED_SALE),
    )
    rows = rows.with_columns(_codes(rows, field).alias(f"{field}_code") for field in fields)
    codes = [col(f"{field}_code") for field in fields] or [pl.lit(NO_STATUS)]
    # Of several statuses, the one that keeps the row out of revenue wins, but shipped goods may be paid on receipt.
    furthest = pl.max_horizontal(codes)
    is_unpaid = pl.any_horizontal(code == NEW for code in codes) & (furthest < SHIPPED)
    is_cancelled = col("cancelled") | says("cancelled")
    rows = rows.with_columns(code=pl.when(is_cancelled).then(CANCELLED).when(is_unpaid).then(NEW).otherwise(furthest))
    return rows, [
        Fault(col("meaning").is_null(), "kind", "kind", col("operation")),
        Skip(says(SKIPPED_ROW), "other_operations"),
        *(unknown_status(f"{field}_code", field) for field in fields),
        Skip(col("is_refund") & (col("code") == CANCELLED) & ~IS_NEGATIVE, "declined_returns"),
    ]


class BlankStatuses:
    """Where only cancellations are marked, the other rows are sales. Beside «оплачен», a blank may be a debt."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._meaning = sheet, sheet.choices.statuses.get(NO_WORD)
        self._blanks, self._marks_sales = 0, False

    def settled(self, rows: pl.DataFrame) -> pl.DataFrame:
        """`rows` have their fates and their `kind`."""
        if self._sheet.places.keys().isdisjoint(("status", "second_status")):
            return rows
        code, is_sold = col("code"), col("kind") == SALE
        self._marks_sales |= rows.select((code.is_between(PAID, DELIVERED) & is_sold & ~col("came_back")).any()).item()
        if not (rows["code"] == NO_STATUS).any():
            return rows
        of_its_order = pl.when(col("order").is_null()).then(code).otherwise(code.max().over("order"))
        is_blank = is_sold & (of_its_order == NO_STATUS)
        self._blanks += rows.select(is_blank.sum()).item()
        told = next((number for name, number in STATUS_CODES.items() if name == self._meaning), NO_STATUS)
        return rows.with_columns(code=pl.when(is_blank).then(told).otherwise(code).cast(rows["code"].dtype))

    def check(self) -> None:
        if self._blanks and self._marks_sales and not self._meaning:
            answers = [Answer(meaning, (f"--status={NO_WORD}={meaning}",)) for meaning in (SALE_ROW, "new")]
            question = Question("blank_status", answers, {"rows": self._blanks}, weighs_answers=True)
            raise Unsettled(self._sheet.grid.name, question)


def _opens_returns(sheet: Sheet, caption: str) -> bool:
    return names_returns(caption) or (sheet.holds_returns and caption.casefold() not in ("продажи", "sales"))


def _codes(rows: pl.DataFrame, field: str) -> pl.Expr:
    """Goods that came back had been delivered."""
    meanings = {RETURNED_SALE: DELIVERED, REFUND_ROW: NO_STATUS, FEE_ROW: NO_STATUS}
    codes = mapped(rows[field], lambda word: meanings[word] if word in meanings else status_code(word), pl.Int8)
    is_about_the_refund = col("is_refund") & mapped(rows[field], is_about_a_return, pl.Boolean)
    return pl.when(is_about_the_refund).then(NO_STATUS).otherwise(codes)
