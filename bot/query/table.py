"""What the engine returns. Every text, chart and file is a view of it, so no figure is worked out twice.

Figures are already rounded for showing, and None means "not known", never zero.
"""

from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from bot.query.dimensions import Key
from bot.query.metrics import Value
from bot.query.query import Assumptions, Query
from bot.shop.period import Coverage, Period
from bot.shop.stored import Facet

Figures = dict[str, Value]


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """The snapshot that a report was read from."""

    demo: bool
    currency: str
    timezone: str
    data: Period | None
    as_of: datetime
    partial_channels: dict[str, Period] = field(default_factory=dict)  # whose data covers only a part of the days


class Gap(NamedTuple):
    """Something that a channel's files hold for only some of a period's days, or for none."""

    facet: Facet
    channel: str  # empty for the shop's own expenses
    period: Period
    known: tuple[Period, ...]
    last_known: Period | None = None  # the nearest run outside the period, where none lies inside it


class Change(NamedTuple):
    amount: Decimal | int
    percent: Decimal | None


@dataclass(frozen=True, kw_only=True)
class Comparison:
    period: Period
    coverage: Coverage
    total: Figures  # over every channel; never set it against the table's own total
    # Like for like: the same channels and the same part of both periods.
    obstacle: Literal["no_data", "unfinished", "lengths"] | None = None
    channels: tuple[str, ...] = ()  # named where they are not all
    left_out: tuple[str, ...] = ()
    days: Period | None = None  # the part of the table's period that was compared
    now: Figures = field(default_factory=dict)
    before: Figures = field(default_factory=dict)
    changes: dict[str, Change] = field(default_factory=dict)
    unlike: dict[str, tuple[Gap, ...]] = field(default_factory=dict)  # metrics left uncompared; no gap means the costs


@dataclass(frozen=True, kw_only=True)
class Row:
    keys: tuple[Key, ...]
    figures: Figures
    share: Decimal | None = None  # of the leading metric
    before: Value = None  # the leading metric in the compared period
    change: Change | None = None
    is_unfinished: bool = False


class Unlinked(NamedTuple):
    names: dict[str, str]  # by channel, of listings that may be one product
    is_left_out: bool  # of the figure; else they are counted, each apart


class SomeVariants(NamedTuple):
    names: tuple[str, ...]  # the first few
    in_all: int


@dataclass(frozen=True, kw_only=True)
class StockBasis:
    counted: dict[str, Period]  # the days of the latest counts, by place
    old_count: date | None  # the day of the oldest, where a new one is due
    moves: dict[str, Value]  # since the counts: see `shelves`
    orders_until: dict[str, date]  # channels whose latest orders are not known, and so not taken off
    uncounted_channels: tuple[str, ...]  # they keep stock of their own, and it is not known
    is_shared: bool  # a channel was asked about, and it sells from the owner's store as others may
    is_by_model: bool  # a size or a colour was asked about, and the count does not tell them apart
    uncounted: SomeVariants  # variants that sell and have no count
    sizes: dict[str, SomeVariants]  # variants that their model's figure hides, by the way in which they differ
    rules: dict[str, SomeVariants]  # of demand, with the variants that each applied to


@dataclass(frozen=True, kw_only=True)
class Table:
    query: Query
    assumed: Assumptions  # with the rates of the period's last day
    have_rates_changed: bool = False
    source: Provenance
    coverage: Coverage
    total: Figures
    gaps: tuple[Gap, ...] = ()
    doubtful_zeros: tuple[str, ...] = ()  # channels whose files never listed what the leading metric counts
    leaves_out_charges: bool = False  # the shop has charges that belong to no product, and this view takes in none
    unlinked: Unlinked | None = None
    stock_basis: StockBasis | None = None
    comparison: Comparison | None = None
    share: Decimal | None = None
    whole: Value = None  # what the share is of
    rows: tuple[Row, ...] = ()
    matched: int = 0  # rows before the limit
    matched_total: Value = None  # their leading metric, where it adds up
    listed_total: Value = None
    rest: Value = None  # the part of the total that stands in no row: services, charges with no product
    are_rows_alike: bool = True
    lacks: str | None = None  # why there can be no rows: a facet, or names such as `categories`
    unnamed: dict[str, Value] = field(default_factory=dict)  # charges of no known kind by their reasons, largest first
    uncosted: tuple[str, ...] = ()  # the products whose cost the asked figure lacks, best sellers first
    unlabelled: dict[str, Value] = field(default_factory=dict)  # units sold with no size or colour to be filtered by

    @property
    def period(self) -> Period:
        return self.query.period

    @property
    def value(self) -> Value:
        return self.total[self.query.lead]
