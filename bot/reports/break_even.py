"""The revenue at which what sales leave just covers the spending that does not depend on them."""

from dataclasses import dataclass, replace
from decimal import Decimal
from math import ceil
from typing import Self

from bot.ask import Ask
from bot.present.caveats import is_a_part_of_the_shop, lacking_costs
from bot.present.gaps import supply
from bot.present.phrases import Passage, metric_text, paired, title
from bot.query.coverage import channels_of, covered
from bot.reports.books import Books
from bot.reports.pricing_report import warnings_of_spending
from bot.reports.report import SCOPE, TableReport
from bot.shop.stored import percent, rounded
from bot.words.wording import Wording, capitalised

_FIXED = ("expenses", "ads", "storage", "fines", "other")
_WITH_SALES = ("cost", "commission", "logistics", "unsorted_fees", "vat")
_SHORTEST_MONTH = 28


@dataclass(frozen=True)
class BreakEven(TableReport, kind="break_even"):
    purpose = "the revenue that covers all spending"
    takes = SCOPE
    filters = ("channel",)

    fixed: Decimal = Decimal(0)
    left: Decimal | None = None  # of the revenue, after all that grows with it
    revenue_needed: Decimal | None = None

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        # Rent is paid by the month, so a whole one is the fair measure.
        query = books.query(ask, period="last_month", metric="margin")
        if not ask.period and covered(channels_of(books.shop.about, query), query, query.period) != "full":
            query = books.query(ask, metric="margin")
        table = books.table(replace(query, beside_total=("revenue", "orders", "tax", *_FIXED, *_WITH_SALES)))
        if table.value is None:
            return cls(table)
        total, tax = {name: Decimal(value or 0) for name, value in table.total.items()}, table.assumed.tax
        # A tax on profit is nothing where there is no profit.
        with_sales = (*_WITH_SALES, "tax") if tax and tax.base == "income" else _WITH_SALES
        fixed = sum((total[name] for name in _FIXED), Decimal(0))
        left = total["revenue"] - sum(total[name] for name in with_sales)
        return cls(table, fixed, left, rounded(fixed * total["revenue"] / left, 0) if left > 0 and fixed > 0 else None)

    def text_of_figures(self, say: Wording) -> Passage:
        table, total = self.table, self.table.total
        what, revenue = title(say("money.break_even.name"), table, say), Decimal(total["revenue"] or 0)
        if self.left is None:
            if revenue <= 0:
                return Passage(say("money.break_even.no_sales", title=what))
            return Passage(say("money.pricing.no_cost", title=what), first=lacking_costs(table, say))
        if self.revenue_needed is None:
            key = "never" if self.left <= 0 else "nothing_fixed"
            return Passage(say(f"money.break_even.{key}", title=what), first=self._caveats(say))
        needed, over = self.revenue_needed, revenue - self.revenue_needed
        passage = Passage(say("money.break_even.headline", title=what, amount=needed), say.money(needed))
        passage.first = [say(f"money.break_even.{'above' if over >= 0 else 'below'}", revenue=revenue, by=abs(over))]
        passage.first += self._caveats(say)
        a_day = rounded(needed / table.period.days, 0)
        passage.more = [say("money.break_even.a_day", amount=a_day)]
        if orders := total["orders"]:
            passage.more.append(say("money.break_even.orders", count=ceil(orders * needed / revenue)))
        passage.more += ["", say("money.break_even.fixed", amount=self.fixed)]
        passage.more += [
            "• " + paired(capitalised(metric_text(name, say)), say.money(amount))
            for name in _FIXED
            if (amount := total[name])
        ]
        passage.more.append(say("money.break_even.left", share=percent(self.left, revenue)))
        passage.notes = [say("money.break_even.assumed"), *([] if table.assumed.tax else [supply("tax", say)])]
        return passage

    def explanation(self, say: Wording) -> list[str]:
        if self.revenue_needed is None:
            return []
        sums = {"fixed": self.fixed, "left": self.left, "revenue": self.table.total["revenue"]}
        return [say("money.break_even.how", **sums, needed=self.revenue_needed)]

    def other_periods(self) -> tuple[str, ...]:
        return ("last_month", "month", "last_quarter")

    def _caveats(self, say: Wording) -> list[str]:
        table, lines = self.table, warnings_of_spending(self.table, say)
        if is_a_part_of_the_shop(table):
            return [*lines, say("answers.gap.shop_expenses")]
        if not table.total["expenses"]:
            return [*lines, say("money.break_even.no_expenses"), supply("expenses", say)]
        return [*lines, say("money.break_even.short")] if table.period.days < _SHORTEST_MONTH else lines
