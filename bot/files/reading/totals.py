"""Tells the rows of a table that are no data: totals, remarks and the header again."""

import re

import polars as pl

from bot.files.reading.columns import header_key

_TOTAL = r"(?:общий |общая |grand |sub-?|под|промежуточный )?(?:итого?|всего|totals?|sum|сумма)"
_SPAN = r"(?:день|дня|недел[яюи]|месяца?|смен[ауы]|заказа?|чека?|order|invoice|day|daily|week(?:ly)?|month(?:ly)?)"
_TOTALS = re.compile(
    rf"(?:{_TOTAL}(?: (?:по|за|к|с|без|for|of) .*| {_SPAN})?|{_SPAN} (?:sub)?totals?|за {_SPAN}"
    r"|все товары|all (?:products|items))\W*",
    re.I,
)
# A spreadsheet's Subtotal command writes «Кружка Итог».
_SUBTOTALS = re.compile(r".+ (?:итого?|всего|total|subtotal|result|результат)|(?:итого?|всего|(?:sub)?total)\b.*", re.I)


def is_totals_label(text: str) -> bool:
    return _TOTALS.fullmatch(text) is not None


def may_be_totals_label(text: str) -> bool:
    """A product may be named so too, and it is told apart by having a price of its own."""
    return is_totals_label(text) or _SUBTOTALS.fullmatch(text) is not None


def are_totals_labels(texts: pl.Expr) -> pl.Expr:
    return texts.str.contains(f"(?i)^(?:{_TOTALS.pattern})$")


def may_be_totals_labels(texts: pl.Expr) -> pl.Expr:
    return texts.str.contains(f"(?i)^(?:{_TOTALS.pattern}|{_SUBTOTALS.pattern})$")


def repeats_header(texts: list[str], titles: list[str]) -> bool:
    keys = {header_key(title) for title in titles}
    return len(texts) > 1 and 2 * sum(header_key(text) in keys for text in texts) > len(texts)


def explains_header(texts: list[str]) -> bool:
    """Whether the row under a header gives the columns' units or their numbers."""
    numbers = [text.removesuffix(".0") for text in texts]
    are_numbers = len(texts) > 2 and numbers == [str(number) for number in range(1, len(texts) + 1)]
    return are_numbers or not any(re.search(r"\d", text) for text in texts)
