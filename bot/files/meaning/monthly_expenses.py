"""A budget as people keep it: a row for each expense, and a column for each month."""

import re
from datetime import date

from bot.files.expense_kinds import is_usual_expense
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.meaning.titles import OF_EXPENSES, names_expenses
from bot.files.reading.dates import YEARS, first_of_month, is_a_month, month_named, parse_day
from bot.files.refusals import Answer, Question, Refused, Unsettled
from bot.shop.word_forms import fold

_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_MONTH_AND_SHORT_YEAR = re.compile(r"([^\W\d]+)\.?(?:[ .'’-]*(\d\d))?")


def months_by_place(sample: Sample) -> tuple[int, dict[int, date]] | None:
    """The place of the expenses' names, and each column's month. None if the table is of another shape."""
    months = [column for column in sample.free() if heads_a_month(column.title) and not column.is_text]
    labels = [column for column in sample.free() if column.is_text and column.guess.role != "remark"]
    if not months or not labels or sample.with_role("date", "order", "sku", "barcode", "quantity"):
        return None
    label = max(labels, key=lambda column: (len(column.distinct), names_expenses(column)))
    titles = " ".join((sample.file_title, sample.grid.sheet_title, *sample.preamble))
    is_headed_so = any(column.guess.role == "expense" for column in labels) or OF_EXPENSES.search(titles)
    if not (is_headed_so or names_expenses(label) or sample.said_to_hold == "expenses"):
        if label.guess.role == "name" or not any(map(is_usual_expense, label.words)):
            return None
        answers = [
            Answer(a, (f"--sheet={sample.grid.key}={k}",)) for a, k in (("expense", "expenses"), ("skip_sheet", "skip"))
        ]
        raise Unsettled(sample.grid.name, Question("months_of_what", answers, {"cells": label.examples()}))
    return label.place, _months_of(months, {int(year) for year in _YEAR.findall(titles)}, sample)


def heads_a_month(title: str) -> bool:
    word = _MONTH_AND_SHORT_YEAR.fullmatch(fold(title))
    return bool(_dated_month(title) or (word and is_a_month(word[1])))


def _dated_month(title: str) -> date | None:
    """«Ноябрь 2026», «ноя.26», or the month's first day, as a workbook keeps such a cell."""
    text = re.sub(r" ?(?:г\.?|года?)?(?:, ?(?:руб\.?|₽))?$", "", fold(title))
    if (word := _MONTH_AND_SHORT_YEAR.fullmatch(text)) and word[2] and is_a_month(word[1]):
        return date(2000 + int(word[2]), month_named(word[1]), 1)
    if all(map(is_a_month, re.findall(r"[^\W\d]+", text))) and (first := first_of_month(text)):
        return first
    day = parse_day(text.removesuffix(" 00:00:00"))
    return day if day and day.day == 1 and day.year in YEARS else None


def _months_of(columns: list[SampleColumn], years: set[int], sample: Sample) -> dict[int, date]:
    """A bare month is of the title's first year, and January after December of the next."""
    months: dict[int, date] = {}
    for column in columns:
        previous = max(months.values(), default=None)
        if (month := _dated_month(column.title)) is None:
            if not (previous or years):
                raise Refused("no_year", file=sample.grid.name, column=column.title)
            month = date(previous.year if previous else min(years), month_named(fold(column.title).rstrip(".")), 1)
            month = month.replace(year=month.year + 1) if previous and month <= previous else month
        months[column.place] = month
    is_over_new_year = len({month.year for month in months.values()}) > 1
    if len(years) == 1 and is_over_new_year and not _dated_month(columns[0].title):
        raise Refused("no_year", file=sample.grid.name, column=columns[0].title)
    return months
