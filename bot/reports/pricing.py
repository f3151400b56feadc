"""What a what-if and the lowest price share: the sales that they rest on, what those lack, and what is assumed."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from bot.ask import Ask
from bot.config import Tax
from bot.present.caveats import closing_notes, lacking_costs, warnings
from bot.present.phrases import Passage, counted_days, scope_text
from bot.query.pricing import Earnings, earnings_by, of_goods_alone
from bot.query.table import Table
from bot.reports.books import Books
from bot.reports.report import TableReport
from bot.shop.stored import rounded
from bot.words.wording import Wording


def sales_behind(ask: Ask, books: Books) -> tuple[Table, dict[str, Earnings]]:
    """By channel. There are none where a cost is lacking or nothing was sold."""
    query = replace(of_goods_alone(books.query(ask, metric="unit_profit")), beside_total=("units", "profit"))
    table = books.table(query)
    if table.value is None:
        return table, {}
    names = books.catalogue.names["channel"]
    found = earnings_by("channel", books.shop, table.query, books.assumed)
    return table, {names.get(channel, ""): earnings for channel, earnings in sorted(found.items())}


def each(amount: Decimal, of: Earnings) -> Decimal:
    return rounded(amount / of.units, 2)


@dataclass(frozen=True)
class PricingReport(TableReport):
    channels: dict[str, Earnings]
    tax: Tax | None  # today's

    @property
    def now(self) -> Earnings:
        return sum(self.channels.values(), Earnings())

    @property
    def selling(self) -> list[str]:
        """The channels that get a line each."""
        names = [name for name, earnings in self.channels.items() if earnings.units > 0]
        return names if len(names) > 1 else []

    def scoped(self, what: str, say: Wording) -> str:
        return f"{what} {scope_text(self.table.query.filters, say)}".strip()

    def lacking(self, what: str, say: Wording) -> Passage:
        table, what = self.table, self.scoped(what, say)
        if (table.total["units"] or 0) <= 0:
            return Passage(
                say("money.pricing.no_sales", title=what, period=table.period), first=[say("money.pricing.ask_again")]
            )
        return Passage(say("money.pricing.no_cost", title=what), first=lacking_costs(table, say))

    def grounds(self, say: Wording) -> list[str]:
        now, units = self.now, self.table.total["units"]
        sold = say("money.pricing.grounds", period=counted_days(self.table), units=units, price=each(now.revenue, now))
        return [sold, *warnings(self.table, say)]

    def assumptions(self, say: Wording) -> list[str]:
        """It has its own line about the charges that name no product."""
        lines = [say("money.pricing.assumed")]
        if self.tax is None or self.tax.base == "profit":
            lines.append(say(f"money.pricing.tax.{'profit' if self.tax else 'none'}"))
        return [*lines, *closing_notes(replace(self.table, leaves_out_charges=False), say)]

    def explanation(self, say: Wording) -> list[str]:
        if not self.channels:
            return []
        now = self.now
        parts: dict[str, Any] = {
            name: each(getattr(now, name), now)
            for name in ("revenue", "commission", "taxes", "falls", "cost", "fees", "stays", "profit")
        }
        return [say("money.pricing.how", **parts), say("metrics.metric.shared_charges.how")]

    def other_periods(self) -> tuple[str, ...]:
        return ("month", "last_month", "quarter")
