"""A tax on income against a tax on profit, on the shop's own figures."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from bot.ask import Ask
from bot.present.caveats import lacking_costs, warnings
from bot.present.gaps import supply
from bot.present.phrases import Passage, title
from bot.query.tax_rules import TAX_CURRENCY, tax_rules
from bot.reports.books import Books
from bot.reports.report import TableReport
from bot.shop.stored import percent, rounded
from bot.words.wording import Wording

_ZERO = Decimal(0)


@dataclass(frozen=True)
class TaxChoice(TableReport, kind="tax_choice"):
    purpose = "a tax on income against one on profit"
    takes = ("period",)

    income_percent: Decimal
    profit_percent: Decimal

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = books.query(ask, period="this_year", metric="net_profit_at_most")
        assumed, rules = books.assumed, tax_rules()
        untaxed = replace(assumed, tax=None, changes=tuple(one for one in assumed.changes if one[1] != "tax"))
        table = replace(books, assumed=untaxed).table(replace(query, beside_total=("income", "expenses")))
        # The owner's region may have a lower rate than the usual one.
        rates = {"income": rules.on_income, "profit": rules.on_profit}
        rates |= (
            {tax.base: tax.percent} if (tax := assumed.on(books.today).tax) and tax.percent < rates[tax.base] else {}
        )
        return cls(table, rates["income"], rates["profit"])

    @property
    def income(self) -> Decimal:
        return max(_ZERO, Decimal(self.table.total["income"] or 0))

    @property
    def on_income(self) -> Decimal:
        return rounded(self.income * self.income_percent / 100, 2)

    @property
    def minimum(self) -> Decimal:
        return rounded(self.income * tax_rules().minimum_percent / 100, 2)

    @property
    def on_profit(self) -> Decimal:
        """At most, while a cost or a fee is not known."""
        return max(self.minimum, rounded(Decimal(self.table.value or 0) * self.profit_percent / 100, 2))

    @property
    def contributions(self) -> Decimal | None:
        """An ИП's own, for as many days as the period has."""
        period = self.table.period
        if (rules := tax_rules().year.get(period.last.year)) is None:
            return None
        years = Decimal(period.days) / 365
        return rounded(rules.contributions.on(self.income / years) * years, 0)

    def text_of_figures(self, say: Wording) -> Passage:
        table, saving = self.table, self.on_income - self.on_profit
        if table.source.currency != TAX_CURRENCY:
            return Passage(say("money.tax.only_russian"))
        rates = {"on_income": self.income_percent, "on_profit": self.profit_percent}
        what = title(say("money.choice.name", **rates), table, say)
        if not self.income:
            return Passage(say("money.break_even.no_sales", title=what))
        passage = Passage(say(f"money.choice.{self._verdict()}", title=what, amount=abs(saving), **rates))
        passage.first = lacking_costs(table, say) if table.uncosted else []
        passage.first += warnings(replace(table, uncosted=(), total=table.total | {"no_cost_percent": None}), say)
        if table.total["expenses"] is None:
            passage.first.append(say("money.choice.no_expenses"))
            passage.notes.append(supply("expenses", say))
        key = "at_most" if table.uncosted else "minimum" if self.on_profit == self.minimum else "profit"
        passage.more = [
            say("money.choice.row.income", base=self.income, amount=self.on_income, **rates),
            say(f"money.choice.row.{key}", base=table.value, amount=self.on_profit, **rates),
        ]
        if not table.uncosted:
            share = percent(self.income - Decimal(table.value or 0), self.income)
            even = 100 - (percent(self.income_percent, self.profit_percent) or 0)
            passage.more += ["", say("money.choice.spending", share=share, even=even)]
        if self.contributions is not None:
            passage.more.append(say("money.choice.contributions", amount=self.contributions))
        passage.notes.append(say("money.choice.rule"))
        return passage

    def analysis(self) -> dict[str, Decimal | None]:
        on_profit = "on_profit_at_most" if self.table.uncosted else "on_profit"
        return {"on_income": self.on_income, on_profit: self.on_profit, "contributions": self.contributions}

    def explanation(self, say: Wording) -> list[str]:
        return [say("metrics.metric.income.how"), say("money.choice.how")]

    def other_periods(self) -> tuple[str, ...]:
        return ("this_year", "last_year", "last_quarter")

    def _verdict(self) -> str:
        saving = self.on_income - self.on_profit
        if self.table.uncosted and saving <= (self.contributions or 0):
            return "unknown"
        if saving <= 0:
            return "income" if saving else "even"
        if saving <= min(self.on_income, self.contributions or 0):
            return "close"
        return "profit_at_least" if self.table.uncosted else "profit"
