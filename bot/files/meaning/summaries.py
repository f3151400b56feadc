"""Asks about a sheet that may be another one's sales or expenses summed up, which would double them."""

from collections import defaultdict

from bot.files.meaning.money import line_sums
from bot.files.meaning.monthly_expenses import months_by_place
from bot.files.meaning.samples import Sample
from bot.files.meaning.titles import as_expenses, ask_about_sheet, skipping
from bot.files.meaning.wide_expenses import wide_places
from bot.files.refusals import Question, Unsettled


def check_for_summaries(logs: list[Sample], *, has_numbers: bool) -> None:
    """A log may sum up a sheet that has order numbers, or a longer log with the same takings."""
    logs = sorted(logs, key=lambda log: -log.grid.size)
    for place, log in enumerate(logs):
        is_open = log.grid.sheet_title and not log.said_to_hold
        if is_open and (has_numbers or any(_sums_up(log, longer) for longer in logs[:place])):
            raise ask_about_sheet(log, "summary")


def check_for_expense_summaries(samples: list[Sample]) -> None:
    """Beside a list of expenses, a table with a column for each, or for each month, is often its pivot."""
    for sample in samples:
        if not sample.said_to_hold and (wide_places(sample) or months_by_place(sample)):
            raise Unsettled(sample.grid.name, Question("expense_summary", [as_expenses(sample), skipping(sample)]))


def _sums_up(summary: Sample, log: Sample) -> bool:
    """Rows that merely come twice under one header are known again when they are merged."""
    own, theirs = _takings_by_day(summary), _takings_by_day(log)
    alike = [abs(own[day] - theirs[day]) < 1 for day in own.keys() & theirs.keys()]
    is_a_copy = summary.header.id == log.header.id and _rows_of(summary) <= _rows_of(log)
    has_the_same_total = abs(sum(own.values()) - sum(theirs.values())) < 1  # as a summary by months has
    return (2 * sum(alike) > len(alike) or has_the_same_total) and not is_a_copy


def _rows_of(log: Sample) -> set[tuple[str, ...]]:
    return set(zip(*(column.words for column in log.columns), strict=True))


def _takings_by_day(log: Sample) -> dict[str, float]:
    takings: dict[str, float] = defaultdict(float)
    for moment, line in zip(log.fields["date"].words if "date" in log.fields else (), line_sums(log), strict=False):
        takings[moment[:10]] += line or 0
    return takings
