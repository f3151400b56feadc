"""What a what-if and the lowest price share: the sales that they rest on, what those lack, and what is assumed."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple

from bot.ask import Ask
from bot.config import Tax
from bot.present.caveats import closing_notes, lacking_costs, warnings
from bot.present.phrases import Passage, counted_days, scope_text
from bot.present.totals import led_by
from bot.query.coverage import last_whole_week
from bot.query.figures import totals
from bot.query.pricing import Earnings, commission_effect, earnings_by, of_goods_alone
from bot.query.query import Query
from bot.query.table import Table
from bot.reports.books import Books
from bot.reports.report import TableReport
from bot.shop.snapshot import Channel
from bot.shop.stored import rounded
from bot.words.wording import Wording


class NewRate(NamedTuple):
    """Of commission, in a channel's last whole week."""

    percent: Decimal
    points: Decimal  # above the period's, for the same goods


def sales_behind(ask: Ask, books: Books) -> tuple[Table, dict[str, Earnings], dict[str, NewRate]]:
    """With their earnings and latest rates by channel. There are none where a cost is lacking or nothing was sold."""
    query = replace(of_goods_alone(books.query(ask, metric="unit_profit")), beside_total=("units", "profit", "cost"))
    table = books.table(query)
    if table.value is None:
        return table, {}, {}
    names = books.catalogue.names["channel"]
    found = earnings_by("channel", books.shop, table.query, books.assumed)
    latest = {}
    for channel in books.shop.about.channels:
        if (own := found.get(channel.id)) and own.commission and (rate := _new_rate(books, query, channel)):
            latest[channel.name] = rate
    return table, {names.get(channel, ""): earnings for channel, earnings in sorted(found.items())}, latest


def _new_rate(books: Books, query: Query, channel: Channel) -> NewRate | None:
    if (week := last_whole_week([channel], books.assumed.now)) is None:
        return None
    period = query.in_channels([channel])
    lately = replace(period, period=week)
    total = totals(books.shop, lately, ["commission_rate", "sales"], books.assumed)
    effect = commission_effect(books.shop, lately, period, books.assumed)
    if effect is None or not total["sales"] or abs(points := 100 * effect / total["sales"]) < 1:
        return None
    return NewRate(Decimal(total["commission_rate"] or 0), points)


def warnings_of_spending(table: Table, say: Wording) -> list[str]:
    """For a price or a revenue that has to cover it, which is too low where a profit would be too high."""
    lacks_fees = any(gap.facet == "fees" for gap in table.gaps)
    return [*warnings(led_by("fees", table), say), *([say("money.pricing.lacks_fees")] if lacks_fees else [])]


def each(amount: Decimal, of: Earnings) -> Decimal:
    return rounded(amount / of.units, 2)


@dataclass(frozen=True)
class PricingReport(TableReport):
    channels: dict[str, Earnings]
    latest_rates: dict[str, NewRate]
    tax: Tax | None  # today's

    @property
    def at_the_latest_rates(self) -> dict[str, Earnings] | None:
        """None where none has changed. A decision is about the coming days, and an average hides a rise."""
        rates = self.latest_rates.items()
        rated = {name: self.channels[name].changed("commission", "amount", rate.points) for name, rate in rates}
        return self.channels | rated if rated else None

    def latest_rates_text(self, say: Wording) -> str:
        rates = (f"{say.channel(name)} {say.percent(rate.percent)}" for name, rate in self.latest_rates.items())
        return say("money.pricing.latest_rates", rates=", ".join(rates))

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
        is_new = abs(now.cost - (self.table.total["cost"] or 0)) >= 1
        return [sold, *[say("money.pricing.new_cost")] * is_new, *warnings_of_spending(self.table, say)]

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
