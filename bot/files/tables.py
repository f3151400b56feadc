"""The way into `files`: from paths to their tables, and from a table to its facts."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from polars import col

from bot.files.choices import Choices
from bot.files.facts import EVENTS, LINES, SHARES
from bot.files.lines import as_facts
from bot.files.meaning.doubts import rows_of
from bot.files.meaning.recognition import Plan, Remembered, Survey, check_named_columns, plans_of, survey
from bot.files.reading.files import Part, parts_of
from bot.files.reading.grid import PassedOver
from bot.files.reading.remarks import Remarks
from bot.files.reading.sheet import Sheet
from bot.files.reading.unread_money import UnreadMoney
from bot.files.reading.workbooks import forget_sheets
from bot.files.refusals import Answer, Refused, Unrelated, Unsettled
from bot.shop.stored import DEFAULT_CHANNEL, STATUS_CODES, UNCOUNTED

_SCHEMAS = {"orders": LINES, "shares": SHARES, "events": EVENTS}
_SHIPPING = [STATUS_CODES[status] for status in ("packing", "shipped", "delivered")]
_MOST_ROWS_TO_WEIGH = 200_000  # each answer's total takes a reading of the whole table


@dataclass(frozen=True)
class Context:
    """All that reading depends on, besides the bytes."""

    choices: Choices
    remembered: Remembered  # the owner's earlier choices, by a header's id
    zone: ZoneInfo
    salt: bytes  # for the buyers' keys
    query: str | None = None
    progress: Callable[[str, float], None] = lambda table, share: None


class FileTable:
    """`export`, `remarks` and `currencies` are whole only once `facts()` has been read to its end."""

    def __init__(self, plan: Plan, file: "File", context: Context) -> None:
        self.plan, self._file = plan, file
        self.name, self.layout, self.choices = plan.grid.name, plan.layout, plan.choices
        self.header_id = plan.header.id
        self.channel = plan.choices.channel or plan.layout.channel or DEFAULT_CHANNEL  # of the rows that name none
        choices = replace(plan.choices, statuses=plan.implied_statuses | plan.choices.statuses)
        sheet = Sheet(plan.grid, plan.header, plan.layout.columns, plan.places, choices, context.zone, context.salt)
        sheet.holds_returns, sheet.shared = plan.holds_returns, file.shared
        sheet.on_progress = lambda share: context.progress(self.name, share)
        sheet.unread = UnreadMoney(plan.unread_money() if plan.layout.holds in ("orders", "expenses") else ())
        self._sheet, self.export = sheet, sheet.export
        if "coupon" in plan.places:  # left empty, it says that none was used
            self.export.facets.add("coupons")

    def facts(self) -> Iterator[Any]:
        """By `layout.holds`: frames of LINES, SHARES or EVENTS, or else a record for each row. There may be none."""
        with self._file.weighing_answers():
            for made in rows_of(self.layout, self._sheet):
                if (schema := _SCHEMAS.get(self.layout.holds)) is None:
                    yield made
                    continue
                for frame in as_facts(made, schema):
                    if schema is LINES and not self.layout.is_money_report and frame["status"].is_in(_SHIPPING).any():
                        self.export.facets.add("shipping")
                    yield frame

    @property
    def remarks(self) -> Remarks:
        sheet = self._sheet
        sums = {sheet.header.titles[place]: total for place, total in sheet.unread.sums().items()}
        return replace(sheet.remarks, unread_money=sums)

    @property
    def currencies(self) -> set[str]:
        """A marketplace's usual currency counts only where neither the file nor the owner names one."""
        named = self._sheet.readers.currencies | set(filter(None, [self.choices.currency]))
        return named or set(filter(None, [self.layout.currency]))


@dataclass
class File:
    path: Path
    parts: list[Part]
    context: Context
    tables: list[FileTable] = field(default_factory=list)  # to be read in this order
    passed_over: list[PassedOver] = field(default_factory=list)
    shared: dict[str, Any] = field(default_factory=dict)  # what one sheet leaves for the next

    def survey(self) -> Survey:
        return survey(self.path.name, self.parts, self.context.choices, self.context.remembered)

    def recognise(self, found: Survey) -> None:
        with self.weighing_answers():
            plans, self.passed_over = plans_of(found)
        self.tables = [FileTable(plan, self, self.context) for plan in plans]

    @contextmanager
    def weighing_answers(self) -> Iterator[None]:
        try:
            yield
        except Unsettled as unsettled:
            table = str(unsettled.details["file"])
            unsettled.questions = [
                question.with_totals([self._revenue_with(table, answer) for answer in question.answers])
                if question.weighs_answers
                else question
                for question in unsettled.questions
            ]
            raise

    def _revenue_with(self, name: str, answer: Answer) -> int | None:
        """What the table comes to under this answer. None where that would take another answer, or too long."""
        choices = self.context.choices.with_options(answer.options)
        # The order of dates changes no total, and the one answer about an unreadable row is to skip it.
        choices = replace(choices, date_order=choices.date_order or "dmy", skip_bad_rows=True)
        trial = _Trial(self.path, self.parts, replace(self.context, choices=choices, progress=lambda *_: None))
        with suppress(Refused, Unrelated):
            trial.recognise(trial.survey())
            for table in trial.tables:
                if (
                    table.name == name
                    and table.layout.holds == "orders"
                    and table.plan.grid.size <= _MOST_ROWS_TO_WEIGH
                ):
                    return _revenue_of(table)
        return None


class _Trial(File):
    """The file as one answer would have it read."""

    def _revenue_with(self, name: str, answer: Answer) -> None:
        return None


def _revenue_of(table: FileTable) -> int | None:
    is_counted = ~col("status").is_in([STATUS_CODES[status] for status in UNCOUNTED])
    revenue = sum(lines.filter(is_counted)["amount"].sum() for lines in table.facts())
    return None if any(error.reason == "disagree" for error in table.remarks.bad_rows) else revenue


@contextmanager
def opened(paths: Sequence[Path], context: Context) -> Iterator[list[File]]:
    """The tables can be read until the block ends. Either step raises Refused, Unsettled or Unrelated."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            files = [File(path, parts_of(path, Path(scratch), context.query), context) for path in paths]
            surveys = [file.survey() for file in files]
            check_named_columns(surveys, context.choices)
            for file, found in zip(files, surveys, strict=True):
                file.recognise(found)
            yield files
        finally:
            forget_sheets()
