"""How far the year's income is from the limit over which VAT is due."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Self

from bot.ask import Ask
from bot.present.caveats import warnings
from bot.present.phrases import Passage
from bot.present.taxes import FEW_DAYS
from bot.query.query import Query
from bot.query.tax_rules import TAX_CURRENCY, tax_rules
from bot.query.vat_limit import PACE_DAYS, VatLimit, vat_limit
from bot.reports.books import Books
from bot.reports.report import TableReport
from bot.shop.period import Period, add_months
from bot.shop.stored import percent
from bot.words.wording import Wording


@dataclass(frozen=True)
class VatThreshold(TableReport, kind="vat_threshold"):
    purpose = "the year's income against the limit of VAT"
    takes = ("period",)

    standing: VatLimit | None

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        year = books.days(ask.period).last.year if ask.period else books.today.year
        so_far = Period(date(year, 1, 1), min(date(year, 12, 31), max(books.today, date(year, 1, 1))))
        table = books.table(Query(so_far, ("income",), beside_total=("points",)))
        return cls(table, vat_limit(books.shop, books.assumed, year))

    def text_of_figures(self, say: Wording) -> Passage:
        table, standing, year = self.table, self.standing, str(self.table.period.first.year)
        if table.source.currency != TAX_CURRENCY:
            return Passage(say("money.tax.only_russian"))
        if standing is None:
            return Passage(say("money.vat.unknown_year", year=year, income=table.value), first=warnings(table, say))
        key, amount = "left" if standing.left >= 0 else "passed", abs(standing.left)
        passage = Passage(
            say(f"money.vat.{key}{'_by_a_part' if self._lacks_months else ''}", year=year, amount=amount),
            say.money(amount),
        )
        share = percent(standing.income, standing.limit)
        passage.first = [say("money.vat.income", income=standing.income, limit=standing.limit, share=share)]
        passage.first += [*warnings(table, say), *([say("money.vat.may_be_more")] if self._lacks_months else [])]
        passage.more = self._outlook(standing, say)
        if points := table.total["points"]:
            passage.more.append(say("money.vat.points", points=points, income=standing.income - Decimal(points)))
        if table.assumed.vat:
            passage.notes.append(say("money.vat.already", percent=table.assumed.vat))
        passage.notes.append(say("money.vat.rule", percent=tax_rules().vat_percent))
        return passage

    def other_periods(self) -> tuple[str, ...]:
        return ()

    @property
    def _lacks_months(self) -> bool:
        gaps = (gap for gap in self.table.gaps if gap.facet == "sales")
        return any(gap.period.days - sum(run.days for run in gap.known) > FEW_DAYS for gap in gaps)

    def _outlook(self, standing: VatLimit, say: Wording) -> list[str]:
        if standing.left < 0 and standing.reached_on:
            since = add_months(standing.reached_on.replace(day=1), 1)
            return [say("money.vat.passed_on", day=standing.reached_on, since=since)]
        if standing.a_day is None:
            return []
        pace = {"days": PACE_DAYS, "a_day": standing.a_day}
        if standing.reached_on:
            return [say("money.vat.will_pass", **pace, day=standing.reached_on)]
        return [
            say(
                f"money.vat.will_not{'_by_a_part' if self._lacks_months else ''}",
                **pace,
                amount=standing.by_the_years_end,
            )
        ]
