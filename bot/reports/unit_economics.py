"""The statement for one unit sold, from its revenue down to its profit."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from bot.ask import Ask
from bot.present.phrases import figure, metric_text
from bot.present.spreadsheets import Worksheet
from bot.present.totals import lead_name
from bot.query.statement import LINES, lines_down_to
from bot.query.table import Figures
from bot.reports.books import Books
from bot.reports.report import USUAL_PERIODS, TableReport
from bot.reports.statement import Statement
from bot.shop.stored import rounded
from bot.words.wording import Wording


@dataclass(frozen=True)
class UnitEconomics(Statement, kind="unit_economics"):
    purpose = "the same for one unit"

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        lines = LINES[LINES.index("revenue") : LINES.index("profit") + 1]
        query = books.query(ask, metric="unit_profit")
        table = books.table(replace(query, metrics=("unit_profit", "units", "margin", *lines)))
        units = table.total["units"]
        if not units or units < 0:
            return cls(table, ())
        each: Figures = {
            name: rounded(Decimal(value) / units, 2) for name in lines if (value := table.total[name]) is not None
        }
        # Over all the units, a profit that leaves some of them out would be too low.
        return cls(table, lines_down_to("profit", each | {"profit": table.value}))

    def has_a_workbook(self) -> bool:
        return False

    def worksheets(self, books: Books, say: Wording) -> list[Worksheet]:
        return TableReport.worksheets(self, books, say)

    def other_periods(self) -> tuple[str, ...]:
        return USUAL_PERIODS

    def _name(self, say: Wording) -> str:
        return say("answers.statement.unit_title")

    def _nothing(self, say: Wording) -> str:
        return say("answers.statement.no_units")

    def _last_name(self, say: Wording) -> str:
        last = self.lines[-1].name
        if last == "profit":
            return lead_name(self.table, say)
        return say("answers.statement.of_a_unit", name=metric_text(last, say))

    def _arithmetic(self, say: Wording) -> list[str]:
        units = figure("units", self.table.total.get("units"), say)
        return [say("answers.statement.per_unit", units=units), *super()._arithmetic(say)]
