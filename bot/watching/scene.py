"""What every watch looks at: each channel's whole weeks, and how much money matters in this shop."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from statistics import median
from typing import Any

import polars as pl

from bot.ask import Ask, Name
from bot.query.coverage import STILL_AWAITED, coverage_of, known_until, still_selling, usable_runs
from bot.query.grouping import grouped
from bot.query.query import Assumptions, Query
from bot.shop.period import Period, calendar_unit
from bot.shop.snapshot import Channel, Shop
from bot.shop.stored import FEE_KINDS, Facet, day_number, rounded, whole_money
from bot.watching.finding import Calm, Finding, Matter, Watch
from bot.watching.usual import FEWEST_WEEKS

USUAL_WEEKS = 8
REMEMBERED_WEEKS = 26  # so that a monthly or a quarterly charge is no news
CAUGHT_UP_WEEKS = 3  # more new weeks than this are history
# Money matters from these parts of a usual week's sales: both the channel's and the whole shop's.
OF_THE_CHANNEL, OF_THE_SHOP = 0.005, 0.002
_MEASURES = (
    "sales", "refunds", "sold_units", "returned_units", "fees", *FEE_KINDS, "sales_commission",
    "orders", "placed_orders", "cancelled_orders", "delivered_orders", "kept_orders",
)  # fmt: skip
Sums = dict[str, int]  # as they are stored


@dataclass(frozen=True)
class Scene:
    shop: Shop
    assumed: Assumptions
    said: Collection[Matter] = ()
    seen_until: Mapping[str, date] = field(default_factory=dict)  # by channel, the last day of its latest week

    def weeks(self, *facets: Facet) -> Iterator["Week"]:
        """Each channel's latest week that has these too, after the one or two before it that came along with it."""
        for channel in self.selling:
            runs = usable_runs(channel, ("sales", *facets))
            whole = [days for days in self.whole_weeks[channel.name] if coverage_of(runs, days) == "full"]
            unseen = sum(days.last > self.seen_until.get(channel.name, date.max) for days in whole)
            judged = unseen if 0 < unseen <= CAUGHT_UP_WEEKS else 1
            for place in range(max(0, len(whole) - judged), len(whole)):
                yield Week(self, channel, whole[place], whole[:place])

    def calm(self, watch: Watch, subjects: Iterable[str], days: Period | None = None) -> list[Calm]:
        """`subjects` may be a hundred thousand products, so they are read only where some matter is open."""
        said = {matter.subject for matter in self.said if matter.watch == watch}
        return [Calm(Matter(watch, subject), days) for subject in subjects if subject in said] if said else []

    @cached_property
    def selling(self) -> list[Channel]:
        """A channel that has been left is not judged."""
        return still_selling(self.shop.about.channels, self.assumed.now, STILL_AWAITED)

    @cached_property
    def whole_weeks(self) -> dict[str, list[Period]]:
        """By channel, the oldest first."""
        return {channel.name: self._whole_weeks(channel) for channel in self.shop.about.channels}

    @cached_property
    def sums(self) -> dict[tuple[int, int], Sums]:
        """By channel and the week's first day."""
        weeks = [days for some in self.whole_weeks.values() for days in some]
        span = Period(min(days.first for days in weeks), max(days.last for days in weeks))
        frame = grouped(self.shop, Query(span, by=("channel", "week")), _MEASURES, self.assumed)
        return {(row["channel"], row["week"]): row for row in frame.iter_rows(named=True)}

    @cached_property
    def usual_sales(self) -> dict[str, float]:
        return {
            channel.name: median(self.sums[channel.id, day_number(days.first)]["sales"] for days in weeks)
            for channel in self.selling
            if (weeks := self.whole_weeks[channel.name][-USUAL_WEEKS:])
        }

    def _whole_weeks(self, channel: Channel) -> list[Period]:
        until, runs = known_until(channel, self.assumed.now), channel.runs.get("sales", ())
        weeks = (calendar_unit("week", until.date(), back) for back in range(REMEMBERED_WEEKS + 1, -1, -1))
        # A Sunday counts once it is nearly over: a file made that evening holds the week.
        ended = (days for days in weeks if days.last < until.date() or (days.last == until.date() and until.hour == 23))
        return [days for days in ended if coverage_of(runs, days) == "full"]


@dataclass(frozen=True)
class Week:
    scene: Scene
    channel: Channel
    days: Period
    earlier: Sequence[Period]  # the whole weeks before it, the oldest first

    @property
    def before(self) -> Sequence[Period]:
        """The weeks that say what is usual. None, where they are too few."""
        return self.earlier[-USUAL_WEEKS:] if len(self.earlier) >= FEWEST_WEEKS else ()

    @property
    def sums(self) -> Sums:
        return self._sums_of(self.days)

    @property
    def past(self) -> list[Sums]:
        return [self._sums_of(days) for days in self.before]

    @property
    def least_money(self) -> float:
        usual = self.scene.usual_sales
        return max(OF_THE_CHANNEL * usual[self.channel.name], OF_THE_SHOP * sum(usual.values()))

    def query(self, *by: str) -> Query:
        return Query(self.days, by=by).in_channels([self.channel])

    def by_week_and(self, dimension: str, measures: Collection[str], before: Sequence[Period]) -> pl.DataFrame:
        """This week's rows and those of the weeks `before`, told apart by `is_now`."""
        weeks = [*before, self.days]
        query = Query(Period(weeks[0].first, self.days.last), by=("week", dimension)).in_channels([self.channel])
        frame = grouped(self.scene.shop, query, measures, self.scene.assumed)
        of_the_weeks = pl.col("week").is_in([day_number(days.first) for days in weeks])
        return frame.filter(of_the_weeks).with_columns(is_now=pl.col("week") == day_number(self.days.first))

    def matter(self, watch: Watch, *names: str) -> Matter:
        return Matter(watch, self.subject(*names))

    def subject(self, *names: str) -> str:
        return " / ".join((self.channel.name, *names))

    def ask(self, kind: str, *names: Name, with_past: bool = False, **parts: Any) -> Ask:
        """By dates, because the button may be tapped next month."""
        first = self.before[0].first if with_past and self.before else self.days.first
        keep = (*names, Name("channel", self.channel.name))
        return Ask(kind, period=Period(first, self.days.last).as_dates, keep=keep, **parts)

    def finding(self, matter: Matter, wording: str, money: float, why: Ask, **figures: object) -> Finding:
        return Finding(matter, wording, figures, whole_money(money), self.days, self.channel.name, why)

    def _sums_of(self, days: Period) -> Sums:
        return self.scene.sums[self.channel.id, day_number(days.first)]


def in_percent(share: float) -> Decimal:
    return rounded(Decimal(repr(share)) * 100, 1)
