"""What a table claims as a whole: the moments that it speaks for, and what it holds for which days of each channel."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import get_args

import polars as pl
from polars import col

from bot.files.facts import Export
from bot.ledger.coverage import GAP_DAYS, LAGGING, Claim
from bot.ledger.rows import by_slices, day, is_numbered
from bot.ledger.sources import end_of
from bot.shop.period import month_end
from bot.shop.stored import (
    DAY,
    FEE,
    FEE_FACETS,
    FEE_KINDS,
    HOUR,
    SALE,
    STATUS_CODES,
    ExpenseKind,
    Facet,
    day_number,
    to_date,
)

_SHOWN_BY: dict[Facet, pl.Expr] = {
    "customers": col("customer") != 0,
    "regions": col("region") != 0,
    "coupons": col("coupon") != 0,
    "cancellations": col("status") == STATUS_CODES["cancelled"],
    "fees": col("commission") != 0,
    **{kind: col(kind) != 0 for kind in FEE_KINDS},
}


class Extent:
    """Of rows on the wall clock."""

    def __init__(self, rows: pl.DataFrame, export: Export, now: int) -> None:
        self._rows, self._export = rows, export
        by_day = by_slices(rows, _by_day).group_by("channel", "kind", "day")
        self._by_day = by_day.agg(col("first", "earliest").min(), col("last", "latest").max()).sort("day", "channel")
        self.days: list[int] = self._by_day["day"].unique(maintain_order=True).to_list()
        self.channels: list[int] = self._by_day["channel"].unique(maintain_order=True).to_list()
        self.has_times = _has_times(min(self._by_day["earliest"]), max(self._by_day["latest"]), len(rows))
        self._now = now

    def newest_at(self, channel: int) -> int:
        return int(max(self._by_day.filter(channel=channel)["last"]))

    @property
    def as_of(self) -> int:
        return self.span[1] if self._export.period else self._moments(self.days[0], self.days[-1])[1]

    @property
    def span(self) -> tuple[int, int]:
        """The table has all of its rows between these moments."""
        if period := self._export.period:
            return period[0] * DAY, end_of(min(period[1], max(self._now // DAY, self.days[-1])))
        return self._moments(*(_run_of(self._by_day) or (self.days[0], self.days[-1])))

    def _moments(self, first: int, last: int) -> tuple[int, int]:
        within = self._by_day.filter(col("day").is_between(first, last))
        return (min(within["first"]), max(within["last"])) if self.has_times else (first * DAY, end_of(last))

    def facets(self) -> set[Facet]:
        """What the table holds for any of its rows, it holds for all of them."""
        has_numbers = is_numbered.any() & (is_numbered | (col("kind") == FEE)).all()  # storage belongs to no order
        shown = self._rows.select(**{facet: sign.any() for facet, sign in _SHOWN_BY.items()}, numbers=has_numbers)
        facets: set[Facet] = {"sales", *self._export.facets, *(facet for facet in _SHOWN_BY if shown[facet][0])}
        if shown["numbers"][0] or self._export.is_money_report:
            facets.add("numbers")
        if self.has_times and not self._export.is_money_report:
            facets.add("times")
        return facets

    def claims_of_orders(self, facets: set[Facet]) -> Iterator[Claim]:
        export = self._export
        own_days = {channel: self._by_day.filter(channel=channel) for channel in self.channels}
        runs = {channel: run for channel, days in own_days.items() if (run := _run_of(days))}
        edges = [number for run in runs.values() for number in run]
        for channel, days in own_days.items():
            held = facets
            if export.period:
                first, last = (moment // DAY for moment in self.span)
            elif channel in runs:
                first, last = _stretched(runs[channel], days.filter(kind=SALE)["day"], (min(edges), max(edges)))
            else:
                held = facets & set(FEE_FACETS) if FEE in days["kind"] else set()
                first, last = self.days[0], self.days[-1]
            moments = (first * DAY, end_of(last)) if export.period else self._moments(first, last)
            claim = Claim(channel, *moments, held, export.is_money_report or channel not in runs, export.lag)
            yield claim
            if export.lead:
                yield replace(claim, first_at=(first - export.lead) * DAY, facets=held.intersection(LAGGING))

    def claims_of_expenses(self) -> Iterator[Claim]:
        for (channel,), rows in self._rows.group_by("channel", maintain_order=True):
            facets: set[Facet] = {kind for kind in get_args(ExpenseKind) if (rows[kind] != 0).any()}
            first, last = days_paid_for(sorted(set(rows["at"] // DAY)))
            facets = facets | {"fees"} if "commission" in facets else facets or {"expenses"}
            yield Claim(channel, first * DAY, end_of(last), facets, is_whole=True)


def days_paid_for(days: list[int]) -> tuple[int, int]:
    """Daily charges cover their own days. Rent paid once a month covers the whole of that month."""
    if len(days) > GAP_DAYS and all(later - earlier <= GAP_DAYS for earlier, later in pairwise(days)):
        return days[0], days[-1]
    return day_number(to_date(days[0]).replace(day=1)), day_number(month_end(to_date(days[-1])))


def _by_day(rows: pl.DataFrame) -> pl.DataFrame:
    days = rows.select("channel", "kind", "at", day=day).group_by("channel", "kind", "day")
    moments = days.agg(first=col("at").min(), last=col("at").max())
    return moments.with_columns(earliest=col("first") % DAY, latest=col("last") % DAY)


def _has_times(earliest: int, latest: int, rows: int) -> bool:
    """By the times of day. Midnight in another zone gives every row the same whole hour."""
    return bool(latest) and not (earliest == latest and rows > 20 and latest % HOUR == 0)


def _run_of(by_day: pl.DataFrame) -> tuple[int, int] | None:
    """From the first sale to the last. A refund long after that says nothing of the sales between."""
    sales = by_day.filter(kind=SALE)["day"]
    if sales.is_empty():
        return None
    near = by_day["day"].filter(by_day["day"].is_between(sales[0] - GAP_DAYS, sales[-1] + GAP_DAYS))
    return near[0], near[-1]


def _stretched(run: tuple[int, int], sale_days: pl.Series, edges: tuple[int, int]) -> tuple[int, int]:
    """A channel that is silent at the table's edge was open then, if it has been silent as long within the table."""
    silence = max((later - earlier - 1 for earlier, later in pairwise(sale_days)), default=0)
    return edges[0] if run[0] - edges[0] <= silence else run[0], edges[1] if edges[1] - run[1] <= silence else run[1]
