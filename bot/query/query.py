"""What can be asked of the engine."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, NamedTuple

import polars as pl

from bot.config import Tax
from bot.query.dimensions import DIMENSIONS
from bot.query.metrics import METRICS, OF_STOCK_ALONE, base_of
from bot.shop.period import ONE_DAY, Compare, Period
from bot.shop.snapshot import Channel
from bot.shop.stored import Facet

Direction = Literal["top", "bottom"]
Sign = Literal[">", ">=", "<", "<=", "="]
SIGNS: dict[Sign, Callable[[Any, Any], Any]] = {  # over figures, or over columns of them
    ">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq,
}  # fmt: skip


class Named(NamedTuple):
    """One thing that the owner named. «Кружки» is one name for several products."""

    name: str
    ids: frozenset[int]
    code: str | None = None  # of a single product
    variants: frozenset[int] | None = None  # of goods that are not just what `ids` say, such as one size of a model


@dataclass(frozen=True)
class Filter:
    dimension: str
    named: tuple[Named, ...]
    keeps: bool = True

    @cached_property
    def ids(self) -> frozenset[int]:
        return frozenset[int]().union(*(one.ids for one in self.named))

    def admits(self, key: int) -> bool:
        return (key in self.ids) == self.keeps

    @cached_property
    def passes_goods(self) -> pl.Expr:
        """Over the catalogue's frame of variants, or of listings."""
        whole = [key for one in self.named if one.variants is None for key in one.ids]
        variants = [key for one in self.named for key in one.variants or ()]
        among = {self.dimension: whole} | ({"variant": variants} if variants else {})
        matches = (pl.col(name).is_in(pl.Series(ids, dtype=pl.UInt32).implode()) for name, ids in among.items())
        return pl.any_horizontal(matches) == self.keeps


class Threshold(NamedTuple):
    metric: str
    sign: Sign
    bound: Decimal


@dataclass(frozen=True)
class Assumptions:
    """What the figures depend on besides the shop's data."""

    now: datetime
    tax: Tax | None = None
    lead_days: int = 14
    cover_days: int = 30
    vat: Decimal = Decimal(0)  # the percentage inside prices
    # From each of these days `tax` or `vat` is another. In the order of the days.
    changes: tuple[tuple[date, str, Tax | Decimal | None], ...] = ()

    def as_stated(self, stated: Mapping[str, str]) -> "Assumptions":
        """What the owner said in a note wins over the settings. `tax:2027` and `vat:2027-03-01` hold from then."""
        said: dict[str, Any] = {}
        changes = []
        for key, text in stated.items():
            name, _, since = key.partition(":")
            if name in ("lead_days", "cover_days"):
                said[name] = int(text)
            elif name in ("tax", "vat"):
                value = _tax(text) if name == "tax" else Decimal(text)
                if not since:
                    said[name] = value
                else:
                    changes.append(
                        (date(int(since), 1, 1) if name == "tax" else date.fromisoformat(since), name, value)
                    )
        return replace(self, **said, changes=tuple(sorted(changes, key=lambda change: change[0])))

    def on(self, day: date) -> "Assumptions":
        """With that day's rates for all time."""
        rates: dict[str, Any] = {name: value for since, name, value in self.changes if since <= day}
        return replace(self, **rates, changes=())

    def facets_under(self, metric: str) -> tuple[Facet, ...]:
        """A tax on profit rests on all that a net profit does."""
        is_of_profit = base_of(metric) == "tax" and self.tax is not None and self.tax.base == "profit"
        return METRICS["net_profit" if is_of_profit else metric].rests_on

    def runs(self, period: Period) -> Iterator[tuple[Period, "Assumptions"]]:
        """The parts of the period that have one tax and one rate of VAT."""
        first = period.first
        for since, _, _ in self.changes:
            if first < since <= period.last and self.on(since) != self.on(first):
                yield Period(first, since - ONE_DAY), self.on(first)
                first = since
        yield period if first == period.first else Period(first, period.last, until=period.until), self.on(first)


def _tax(text: str) -> Tax | None:
    base, _, percent = text.partition(":")
    return Tax("profit" if base == "profit" else "income", Decimal(percent)) if percent else None


@dataclass(frozen=True)
class Query:
    period: Period
    metrics: tuple[str, ...] = ("revenue",)  # the first leads: rows are ordered by it
    filters: tuple[Filter, ...] = ()
    by: tuple[str, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    order: Direction | None = None  # None is the dimension's own order, or else from the top
    by_change: bool = False  # orders the rows by the leading metric's change
    limit: int | None = None
    compare: Compare | Period | None = None
    share_of: str | None = None  # the dimension whose filter, or whose listed rows, are set against the whole
    beside_total: tuple[str, ...] = ()  # worked out too, though nobody asked about them
    beside_rows: tuple[str, ...] = ()

    @property
    def lead(self) -> str:
        return self.metrics[0]

    @property
    def asked(self) -> tuple[str, ...]:
        """The metrics that the question itself is about."""
        return (*self.metrics, *(threshold.metric for threshold in self.thresholds))

    @property
    def dimensions(self) -> tuple[str, ...]:
        return (*self.by, *(one.dimension for one in self.filters))

    @property
    def takes_in_charges(self) -> bool:
        """A charge with no product counts under a channel, a day or its reason, and under nothing else."""
        return all(DIMENSIONS[name].by_day_and_channel or name == "reason" for name in self.dimensions)

    @property
    def is_by_day_and_channel(self) -> bool:
        return all(DIMENSIONS[name].by_day_and_channel for name in self.dimensions)

    @property
    def is_of_the_whole_shop(self) -> bool:
        return self.is_by_day_and_channel and "channel" not in self.dimensions

    def kept(self, dimension: str) -> Filter | None:
        return next((one for one in self.filters if one.dimension == dimension and one.keeps), None)

    @property
    def is_stock_alone(self) -> bool:
        return all(name in OF_STOCK_ALONE for name in self.asked)

    @property
    def is_a_selection(self) -> bool:
        """Its rows are ranked or sifted, as against a plain breakdown."""
        return bool(self.order or self.thresholds or self.by_change)

    def as_a_total(self) -> "Query":
        """Without its breakdowns, and without all that speaks of their rows."""
        return replace(self, by=(), thresholds=(), order=None, by_change=False, limit=None, beside_rows=())

    def without_filter(self, dimension: str) -> "Query":
        return replace(self, filters=tuple(one for one in self.filters if one.dimension != dimension))

    def within(self, dimension: str, *named: Named) -> "Query":
        return replace(self, filters=(*self.filters, Filter(dimension, named)))

    def in_channels(self, channels: Iterable[Channel]) -> "Query":
        named = (Named(channel.name, frozenset([channel.id])) for channel in channels)
        return self.without_filter("channel").within("channel", *named)
