"""The tax for a period with its base, and a workbook of the base by month and channel for an accountant."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from bot.ask import Ask
from bot.present.caveats import closing_notes, warnings, why_unknown
from bot.present.cells import Cells, column
from bot.present.phrases import Passage, figure, metric_text, title
from bot.present.spreadsheets import Worksheet, sheet_heading
from bot.present.taxes import late_start
from bot.present.totals import total_passage
from bot.query.query import Query
from bot.query.table import Figures
from bot.query.tax import since_january
from bot.query.tax_rules import TAX_CURRENCY, tax_rules
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.shop.period import Period, calendar_unit
from bot.shop.stored import rounded, to_date
from bot.words.wording import Wording, capitalised

_OF_INCOME = ("paid", "points", "compensations", "vat", "income")
_OF_PROFIT = ("revenue", "fees", "cost", "expenses", "vat")


@dataclass(frozen=True)
class TaxEstimate(TableReport, kind="tax"):
    purpose = "the tax and its base"
    takes = SCOPE
    filters = ("channel",)

    since_january: Figures  # of the whole shop, where the period begins later in its year

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = replace(books.query(ask, period="this_year", metric="tax"), beside_total=(*_OF_INCOME, *_OF_PROFIT))
        table = books.table(query)
        year = since_january(table.period)
        is_a_part = year != table.period and year.first.year == year.last.year and not query.filters
        return cls(table, books.table(Query(year, ("tax",))).total if is_a_part else {})

    def text_of_figures(self, say: Wording) -> Passage:
        table, tax = self.table, self.table.assumed.tax
        if table.value is None:
            passage = total_passage(table, say)
        else:
            amount = say.money(table.value)
            passage = Passage(f"{title(metric_text('tax', say), table, say)}: {amount}", amount, warnings(table, say))
            passage.notes = closing_notes(table, say)
        passage.more = self._of_profit(say) if tax and tax.base == "profit" else self._of_income(say)
        if (so_far := self.since_january.get("tax")) is not None and so_far != table.value:
            passage.more += ["", say("money.tax.since_january", amount=so_far)]
            passage.notes += late_start(table, say)
        passage.more += self._minimum(say)
        return passage

    def has_a_workbook(self) -> bool:
        return self.table.total["income"] is not None

    def worksheets(self, books: Books, say: Wording) -> list[Worksheet]:
        table, tax = self.table, self.table.assumed.tax
        if not self.has_a_workbook():
            return []
        remarks = [*warnings(table, say), say("money.tax.by_sale_date"), say("metrics.metric.income.how")]
        remarks += closing_notes(table, say) if table.value is not None else why_unknown(table, "tax", say)
        spending = ("revenue", "fees", "cost", "expenses") if tax and tax.base == "profit" else ()
        sheets = {
            "base": self._by(books, ("month", "channel"), _OF_INCOME, say),
            "months": self._by(books, ("month",), (*_OF_INCOME, *spending, "tax"), say),
            **({} if table.query.filters else {"quarters": self._by_quarter(books, say)}),
        }
        names = {key: say(f"money.tax.sheet.{key}") for key in sheets}
        return [
            Worksheet(
                names[key],
                sheet_heading(names[key], table, say),
                cells,
                remarks,
                () if key == "quarters" else [len(cells) - 1],
            )
            for key, cells in sheets.items()
        ]

    def other_periods(self) -> tuple[str, ...]:
        return ("last_month", "last_quarter", "this_quarter", "this_year")

    def _of_income(self, say: Wording) -> list[str]:
        total, tax = self.table.total, self.table.assumed.tax
        signs = {"points": "+", "compensations": "+", "vat": "−"}
        added = [f"{sign} {_named(name, total, say)}" for name, sign in signs.items() if total[name]]
        lines = [capitalised(_named("paid", total, say)), *added] if added else []
        lines.append(("= " if added else "") + capitalised(_named("income", total, say)))
        if tax and self.table.value and not self.table.have_rates_changed:
            lines.append(f"× {say.percent(tax.percent)} = {say.money(self.table.value)}")
        return lines

    def _of_profit(self, say: Wording) -> list[str]:
        total = self.table.total
        if self.table.value is None:
            return []
        taken = {name: amount for name in _OF_PROFIT[1:] if (amount := total[name])}
        base = Decimal(total["revenue"] or 0) - sum(taken.values())
        lines = [capitalised(_named("revenue", total, say)), *(f"− {_named(name, total, say)}" for name in taken)]
        lines.append(say("money.tax.base", amount=base))
        tax = self.table.assumed.tax
        if tax and abs(base * tax.percent / 100 - self.table.value) < 1:
            return [*lines, f"× {say.percent(tax.percent)} = {say.money(self.table.value)}"]
        return [*lines, say("money.tax.of_the_year")]

    def _minimum(self, say: Wording) -> list[str]:
        """While the year goes on. Once it has ended, the tax holds it."""
        table, tax, year = self.table, self.table.assumed.tax, self.since_january or self.table.total
        if not (tax and tax.base == "profit" and table.source.currency == TAX_CURRENCY) or table.query.filters:
            return []
        if table.period.first.year != table.period.last.year or year["tax"] is None:
            return []
        minimum = rounded(Decimal(year["income"] or 0) * tax_rules().minimum_percent / 100, 2)
        key = "is_minimum" if (table.period.last.month, table.period.last.day) == (12, 31) else "minimum"
        return [say(f"money.tax.{key}", amount=minimum)] if minimum >= year["tax"] and minimum > 0 else []

    def _by(self, books: Books, by: tuple[str, ...], metrics: tuple[str, ...], say: Wording) -> Cells:
        table = books.table(
            replace(self.table.query, metrics=("income",), by=by, beside_total=metrics, beside_rows=metrics)
        )
        header = [*(capitalised(say(f"metrics.dimension.{name}.name")) for name in by), *_headings(metrics, say)]
        rows = [
            [
                capitalised(say.date(to_date(row.keys[0].id), "LLLL y")),
                *(say.channel(key.name) for key in row.keys[1:]),
                *(row.figures[name] for name in metrics),
            ]
            for row in table.rows
        ]
        return [
            header,
            *rows,
            [column("total", say), *[None] * (len(by) - 1), *(table.total[name] for name in metrics)],
        ]

    def _by_quarter(self, books: Books, say: Wording) -> Cells:
        """From 1 January to each quarter's end, as a declaration has it."""
        period, metrics = self.table.period, ("income", "tax")
        cells: Cells = [[say("money.column.since_january"), *_headings(metrics, say), say("money.column.due")]]
        quarter = calendar_unit("quarter", period.first)
        while quarter.first <= period.last:
            days = since_january(Period(quarter.first, min(quarter.last, period.last)))
            total, rules = books.table(Query(days, metrics)).total, tax_rules().year.get(days.last.year)
            is_known = rules and self.table.source.currency == TAX_CURRENCY
            due = say.short(rules.due[quarter.first.month // 3]) if rules and is_known else None
            cells.append([say.short(days), *(total[name] for name in metrics), due])
            quarter = calendar_unit("quarter", quarter.first, back=-1)
        return cells


def _named(metric: str, total: Figures, say: Wording) -> str:
    return f"{metric_text(metric, say)}: {figure(metric, total[metric], say)}"


def _headings(metrics: tuple[str, ...], say: Wording) -> list[str]:
    return [capitalised(metric_text(name, say)) for name in metrics]
