"""Owners often keep a row for each month and a column for each expense."""

import re

from bot.files.expense_kinds import is_usual_expense
from bot.files.meaning.arithmetic import agree, sizes
from bot.files.meaning.money import PRICES
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.reading.columns import header_key
from bot.files.reading.totals import may_be_totals_label

_OF_SALES = {"revenue", "sale", "profit", "quantity", "order", "sku", "product", "percent", *PRICES}
_NO_EXPENSE = re.compile(
    r"(?:год|year|номер(?: п п)?|#|\d+)$"
    r"|доход|приход|поступлен|остат|баланс|сальдо|план|бюджет|income|balance|budget"
)


def wide_places(sample: Sample) -> dict[str, int] | None:
    """Of the date and of each expense. None if the table is of another shape."""
    dates = sample.with_role("date", "other_date")
    figures = [column for column in sample.free() if column not in dates and column.guess.role != "remark"]
    sums = [column for column in figures if column.distinct and _may_be_an_expense(column)]
    usual = sum(is_usual_expense(column.title) for column in sums)
    if not dates or usual < max(2, len(sums) / 2) or any(column.guess.ideas & _OF_SALES for column in sample.columns):
        return None
    if any(column.is_text and not is_usual_expense(column.title) for column in figures):
        return None
    parts = [column for column in sums if not _adds_up(column, sums)]
    return {"date": dates[0].place} | {f"amount_{column.place + 1}": column.place for column in parts}


def _may_be_an_expense(column: SampleColumn) -> bool:
    return not may_be_totals_label(column.title) and not _NO_EXPENSE.match(header_key(column.title))


def _adds_up(total: SampleColumn, sums: list[SampleColumn]) -> bool:
    """Whether it is the total of the others, under a name such as «Все расходы»."""
    rows = zip(*(sizes(column) for column in sums if column is not total), strict=True)
    together = [sum(filter(None, row)) for row in rows]
    return not is_usual_expense(total.title) and agree(together, sizes(total), [1] * len(together))
