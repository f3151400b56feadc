"""What a kind of question has: the parts that it takes, how it runs, and how it is told, drawn, filed and explained."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field

from bot.ask import Ask, Name
from bot.present.cells import Cells, table_cells
from bot.present.chart_choice import Drawing
from bot.present.explanation import table_explained
from bot.present.phrases import Passage
from bot.present.results import table_result
from bot.present.spreadsheets import Worksheet, sheet_heading, table_remarks
from bot.present.totals import lead_name, without_data
from bot.query.table import Provenance, Table
from bot.reports.books import Books
from bot.words.wording import Wording

KINDS: dict[str, type["Report"]] = {}
SCOPE = ("period", "keep", "leave_out")
MOST_POINTED_AT = 50
USUAL_PERIODS = ("yesterday", "week", "month", "last_month", "year")


class Option(NamedTuple):
    """A value that one kind takes beside the common parts of an Ask. It is an argument of `get_sales` too."""

    type: Any  # for pydantic
    description: str = ""


_DAYS = Option(Annotated[int, Field(ge=0, le=3650)], "for reorder")
DAYS_OF_SUPPLY = {"lead_days": _DAYS, "cover_days": _DAYS}


@dataclass(frozen=True)
class Report:
    """Subclass it as `class Pace(Report, kind="pace")`, with the figures as fields. Only `run` reads the shop."""

    kind: ClassVar[str]
    purpose: ClassVar[str] = ""  # a few words for a model; a kind with none is no `analysis` of `get_sales`
    takes: ClassVar[tuple[str, ...]] = ()  # fields of the Ask; an Ask with any other is refused
    filters: ClassVar[tuple[str, ...] | None] = None  # the dimensions that may narrow it, if not all
    options: ClassVar[Mapping[str, Option]] = {}
    shows_figures: ClassVar[bool] = True  # one that shows none stands for no call of a tool
    is_of_sales: ClassVar[bool] = True  # so its footer gives their last day, and not the day of the import

    def __init_subclass__(cls, kind: str = "") -> None:
        if kind:
            cls.kind, KINDS[kind] = kind, cls

    @classmethod
    def check(cls, ask: Ask) -> None:
        """Raises ToolError for what makes no sense whatever the data."""

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        raise NotImplementedError

    def text(self, say: Wording) -> Passage:
        raise NotImplementedError

    def provenance(self) -> Provenance | None:
        """What the footer dates the answer by: a field `source`, where the report has one."""
        return getattr(self, "source", None)

    def drawing(self) -> Drawing | None:
        return None

    def cells(self, say: Wording) -> Cells:
        """For a CSV file, with the header first. Empty where the report is no table."""
        return []

    def worksheets(self, books: Books, say: Wording) -> list[Worksheet]:
        """For a workbook, which may hold more than the answer did."""
        cells = self.cells(say)
        return [Worksheet(say("answers.file.sheet"), self.text(say).headline, cells)] if cells else []

    def has_a_table(self, say: Wording) -> bool:
        """Whether a file of it would hold anything."""
        return self.has_a_workbook() or bool(self.cells(say))

    def has_a_workbook(self) -> bool:
        """Whether its workbook holds more than its CSV file, and so deserves a button."""
        return False

    def explanation(self, say: Wording) -> list[str]:
        """The paragraphs of «Как посчитано»."""
        return []

    def result(self) -> dict[str, Any]:
        """For a tool's result. Dataclasses, dates and decimals in it are made into JSON."""
        return {part.name: getattr(self, part.name) for part in fields(self) if part.name != "table"}

    def ranked(self) -> tuple[Name, ...]:
        """The rows that a follow-up may point at: «его» is the first, and «их» all."""
        return ()

    def other_periods(self) -> tuple[str, ...]:
        """Those worth a button under the answer."""
        return USUAL_PERIODS if "period" in self.takes else ()


@dataclass(frozen=True)
class TableReport(Report):
    """A report around one of the engine's tables, whose gaps, cells and arithmetic it gets for nothing."""

    table: Table

    def text(self, say: Wording) -> Passage:
        return without_data(self.table, say) or self.text_of_figures(say)

    def text_of_figures(self, say: Wording) -> Passage:
        """Where the period has data."""
        raise NotImplementedError

    def provenance(self) -> Provenance:
        return self.table.source

    def cells(self, say: Wording) -> Cells:
        return table_cells(self.table, say)

    def has_a_table(self, say: Wording) -> bool:
        return bool(self.table.rows) or super().has_a_table(say)  # thousands of rows are slow to word

    def worksheets(self, books: Books, say: Wording) -> list[Worksheet]:
        table, cells = self.table, self.cells(say)
        heading = sheet_heading(lead_name(table, say, "asked"), table, say)
        return [Worksheet(say("answers.file.sheet"), heading, cells, table_remarks(table, say))] if cells else []

    def explanation(self, say: Wording) -> list[str]:
        return table_explained(self.table, say)

    def result(self) -> dict[str, Any]:
        return table_result(self.table) | {"analysis": self.analysis()}

    def analysis(self) -> dict[str, Any]:
        """What its result holds beside the table's figures."""
        return super().result()

    def ranked(self) -> tuple[Name, ...]:
        query = self.table.query
        if not query.order or len(query.by) != 1:
            return ()
        keys = (row.keys[0] for row in self.table.rows[:MOST_POINTED_AT])
        return tuple(Name(query.by[0], key.code or key.name) for key in keys)
