"""Orders by status, number or age."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import ClassVar, Self, cast

from bot.ask import Ask
from bot.present.cells import Cells, column
from bot.present.gaps import missing_days, missing_facets, no_data
from bot.present.phrases import (
    Passage,
    and_more,
    with_details,
)
from bot.query.coverage import channels_of, covered, gaps_in, source_of, span_of, usable_runs
from bot.query.order_search import OrderRow, Search, StatusRow, Wanted, find_orders, statuses_of
from bot.query.table import Gap, Provenance
from bot.reports.books import Books
from bot.reports.report import USUAL_PERIODS, Option, Report
from bot.shop.period import Coverage, Period
from bot.shop.stored import (
    Facet,
    money,
)
from bot.words.wording import Wording

STUCK_AFTER_DAYS = 3
TOLD = 5
LISTED = 10
_NEEDED: tuple[Facet, ...] = ("cancellations", "numbers")


@dataclass(frozen=True, kw_only=True)
class Orders(Report, kind="orders"):
    """Its period is the days on which the orders were placed."""

    takes = ("period", "keep")
    filters = ("channel",)
    options: ClassVar = {"status": Option(Wanted), "number": Option(str), "older_than_days": Option(int)}

    source: Provenance
    status: Wanted | None
    number: str | None
    older_than_days: int | None
    period: Period | None
    coverage: Coverage
    channels: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()
    count: int | None = None
    amount: Decimal | None = None  # of those that have a price
    unpriced: int = 0
    statuses: tuple[StatusRow, ...] = ()
    orders: tuple[OrderRow, ...] = ()

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        shop, now, scope = books.shop, books.assumed.now, books.query(ask, period="all")
        status, age = cast(Wanted | None, ask.option("status")), ask.option("older_than_days")
        search = Search(
            status, ask.option("number"), int(age) if age else None, bool(ask.period), books.at_most(LISTED)
        )
        channels = channels_of(shop.about, scope)
        span = span_of(channels)
        scope = replace(scope, period=scope.period.settled(span) if search.is_dated else span or scope.period)
        needed: tuple[Facet, ...] = (
            (*_NEEDED, "shipping") if "paid" in statuses_of(search) and not search.number else _NEEDED
        )
        gaps = gaps_in(shop.about, scope, ("sales", *needed) if search.is_dated else needed)
        found = cls(
            source=source_of(shop.about, channels, scope.period if search.is_dated else None),
            status=search.status,
            number=search.number,
            older_than_days=search.older_than_days,
            period=scope.period if search.is_dated else None,
            coverage=covered(channels, scope, scope.period) if search.is_dated else "full" if span else "none",
            channels=tuple(channel.name for channel in channels) if scope.filters else (),
            gaps=() if search.number else tuple(gaps),
        )
        if found.coverage == "none":
            return found
        totals, rows = find_orders(shop, scope, search, now, has_unnumbered=any(gap.facet == "numbers" for gap in gaps))
        # Files with no statuses show no open order, which is not to say that there is none.
        can_tell = any(usable_runs(channel, needed) for channel in channels)
        if not (totals or can_tell or search.number):
            return found
        count, unpriced = sum(row.count for row in totals), sum(row.unpriced for row in totals)
        amount = None if unpriced == count > 0 else sum((row.amount for row in totals), money(0))
        return replace(found, count=count, amount=amount, unpriced=unpriced, statuses=tuple(totals), orders=tuple(rows))

    def text(self, say: Wording) -> Passage:
        if self.coverage == "none":
            return Passage(no_data(self.period, self.source, say))
        if self.number:
            return _by_number(self, say)
        lacking = [gap for gap in self.gaps if gap.facet != "sales"]
        caveats = [*missing_days(self.gaps, self.coverage != "full", say), *missing_facets(lacking, say)]
        if not self.count:
            # A file with no statuses shows no open order, which is not to say that there is none.
            nothing = say("answers.orders.not_seen" if lacking else "answers.orders.none")
            return Passage(f"{_orders_title(self, say)}: {nothing}", first=caveats)
        total = say(f"answers.orders.{'counted' if self.unpriced else 'total'}", count=self.count, amount=self.amount)
        if self.unpriced:
            priced = {"unpriced": self.unpriced, "amount": self.amount}
            caveats.insert(0, say(f"answers.orders.{'no_price' if self.amount is None else 'unpriced'}", **priced))
        passage = Passage(f"{_orders_title(self, say)}: {total}", total, caveats)
        if len(self.statuses) > 1:
            passage.first += [
                f"• {say(f'answers.status.{row.status}')}: {say('answers.orders.total', **vars(row))}"
                for row in self.statuses
            ]
        passage.more = [say("answers.orders.oldest")] if self.count > TOLD else []
        passage.more += [f"• {_order_text(row, say, 'row')}" for row in self.orders[:TOLD]]
        passage.more += and_more(self.count - TOLD, say)
        return passage

    def cells(self, say: Wording) -> Cells:
        header = [column(name, say) for name in ("order", "placed", "channel", "status", "amount")]
        rows = [
            [row.number, row.placed, say.channel(row.channel), say(f"answers.status.{row.status}"), row.amount]
            for row in self.orders
        ]
        return [header, *rows] if rows and not self.number else []

    def explanation(self, say: Wording) -> list[str]:
        return [] if self.coverage == "none" else [say("answers.how.open_orders")]

    def other_periods(self) -> tuple[str, ...]:
        return USUAL_PERIODS if self.period else ()


def _by_number(report: Orders, say: Wording) -> Passage:
    """Two channels may each have an order of that number."""
    if not report.orders:
        return Passage(say("answers.orders.not_that_one", number=report.number))
    are_several = len(report.orders) > 1
    lines = [
        with_details(_order_text(row, say, "one"), [say.channel(row.channel)] if are_several else [])
        for row in report.orders
    ]
    return Passage(lines[0], first=lines[1:])


def _orders_title(report: Orders, say: Wording) -> str:
    what = say(f"answers.orders.named.{report.status or 'in_progress'}")
    if report.period:
        what += f" {say('answers.scope.period', period=report.period)}"
    details = [say.channel(name) for name in report.channels]
    if report.older_than_days:
        details.append(say("answers.orders.older", days=report.older_than_days))
    return with_details(what, details)


def _order_text(row: OrderRow, say: Wording, form: str) -> str:
    placed = say.date(row.placed, "d MMMM" if row.age_days < 300 else "d MMMM y")
    status = say(f"answers.status.{row.status}")
    amount = say("answers.orders.not_priced") if row.amount is None else say.money(row.amount)
    return say(f"answers.orders.{form}", number=row.number, placed=placed, amount=amount, status=status)
