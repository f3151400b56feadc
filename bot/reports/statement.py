"""The statement of profit: from gross sales down to net profit, with a workbook for an accountant."""

from dataclasses import dataclass, replace
from typing import Self

from bot.ask import Ask
from bot.present.caveats import closing_notes, warnings
from bot.present.cells import Cells, column, with_sums
from bot.present.chart_choice import Drawing, Waterfall
from bot.present.explanation import table_explained
from bot.present.phrases import Passage, counted_days, title
from bot.present.spreadsheets import Worksheet, sheet_heading, table_remarks
from bot.present.statement import arithmetic, name_in, telling_lines
from bot.present.totals import at_most_passage, no_net_profit
from bot.query.statement import LINES, STEPS, StatementLine, lines_down_to, lines_down_to_at_most
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.shop.stored import percent
from bot.words.wording import Wording, capitalised

_COLUMNS = ("revenue", "units", *(name for name in LINES[: LINES.index("profit") + 1] if name != "revenue"), "margin")


@dataclass(frozen=True)
class Statement(TableReport, kind="statement"):
    purpose = "from sales down to net profit"
    takes = SCOPE

    lines: tuple[StatementLine, ...]

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = books.query(ask, metric="net_profit")
        table = books.table(replace(query, metrics=("net_profit", *LINES[:-1], "fees", "margin")))
        if table.value is None and table.uncosted and table.total["revenue"] is not None:
            return cls(table, lines_down_to_at_most(table.total))
        return cls(table, lines_down_to("net_profit", table.total))

    def text_of_figures(self, say: Wording) -> Passage:
        table, lines = self.table, telling_lines(self.lines)
        if not lines:
            what = title(self._name(say), table, say)
            return Passage(f"{what}: {self._nothing(say)}", first=warnings(table, say))
        if lines[-1].name == "net_profit_at_most":
            return replace(at_most_passage(table, say), more=self._arithmetic(say))
        amount = say.money(lines[-1].amount)
        passage = Passage(f"{title(self._last_name(say), table, say)}: {amount}", amount)
        passage.first = [*self._how_far(say), *warnings(table, say)]
        passage.more = self._arithmetic(say) if len(lines) > 1 else []
        passage.notes = closing_notes(table, say)
        return passage

    def drawing(self) -> Drawing | None:
        return Waterfall(self.table, self.lines, self._name) if len(self.lines) > 2 else None

    def cells(self, say: Wording) -> Cells:
        """What is taken off is negative, so that a column adds up from one subtotal to the next."""
        revenue = next((line.amount for line in self.lines if line.name == "revenue"), 0)
        cells: Cells = [[column("metric", say), say.short(counted_days(self.table)), column("of_revenue", say)]]
        for line in self.lines:
            amount = line.amount if line.is_subtotal else -line.amount
            cells.append([capitalised(name_in(self.table, line, say)), amount, percent(amount, revenue)])
        return cells if self.lines else []

    def has_a_workbook(self) -> bool:
        return bool(self.lines)

    def worksheets(self, books: Books, say: Wording) -> list[Worksheet]:
        if not self.lines:
            return []
        name, table = self._name(say), self.table
        subtotals = [place for place, line in enumerate(self.lines, 1) if line.is_subtotal]
        remarks = [*self._how_far(say), *table_remarks(table, say)]
        sheets = [Worksheet(name, sheet_heading(name, table, say), self.cells(say), remarks, subtotals)]
        for dimension in ("channel", "product"):
            part = books.table(replace(table.query, metrics=_COLUMNS, by=(dimension,), beside_total=()))
            if part.rows:
                name, cells = capitalised(say(f"metrics.dimension.{dimension}.plural")), with_sums(part, say)
                heading = sheet_heading(name, part, say)
                sheets.append(Worksheet(name, heading, cells, table_remarks(part, say), [len(cells) - 1]))
        return sheets

    def explanation(self, say: Wording) -> list[str]:
        """Its arithmetic is in the answer itself."""
        ruled = [line.name for line in self.lines if line.name in (*STEPS, "tax") and line.name != "gross"]
        ruled += [] if self.table.query.lead in STEPS else [self.table.query.lead]
        return table_explained(self.table, say, name=self._name(say).lower(), metrics=ruled)

    def other_periods(self) -> tuple[str, ...]:
        return ("this_month", "last_month", "last_quarter", "this_year")

    def _name(self, say: Wording) -> str:
        return say("answers.statement.title")

    def _nothing(self, say: Wording) -> str:
        return say("answers.unknown")

    def _last_name(self, say: Wording) -> str:
        return name_in(self.table, self.lines[-1], say, "title")

    def _arithmetic(self, say: Wording) -> list[str]:
        return arithmetic(telling_lines(self.lines), self.table, say)

    def _how_far(self, say: Wording) -> list[str]:
        """Says at once that the last line is not the one that was asked for."""
        last = self.lines[-1].name
        if last in ("gross", "revenue", "payout"):
            return [say("answers.statement.no_profit")]
        return [no_net_profit(self.table, say)] if last == "profit" and self.table.query.lead == "net_profit" else []
