"""What can be asked of the engine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, NamedTuple

from bot.config import Tax
from bot.query.dimensions import DIMENSIONS
from bot.query.metrics import OF_STOCK_ALONE
from bot.shop.period import Compare, Period
from bot.shop.snapshot import Channel

Direction = Literal["top", "bottom"]
Sign = Literal[">", ">=", "<", "<=", "="]


class Named(NamedTuple):
    """One thing that the owner named. «Кружки» is one name for several products."""

    name: str
    ids: frozenset[int]
    code: str | None = None  # of a single product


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

    def as_stated(self, stated: Mapping[str, str]) -> "Assumptions":
        """What the owner said in a note wins over the settings. An empty `tax` says that there is none."""
        said: dict[str, Any] = {name: int(stated[name]) for name in ("lead_days", "cover_days") if name in stated}
        if "vat" in stated:
            said["vat"] = Decimal(stated["vat"])
        if "tax" in stated:
            base, _, rate = stated["tax"].partition(":")
            said["tax"] = Tax("profit" if base == "profit" else "income", Decimal(rate)) if rate else None
        return replace(self, **said)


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
