"""A period against another, like for like: the same channels, the same part of each, the same costs and fees known."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from bot.query.coverage import channels_of, covered, facets_of_rows, gaps_in, known_until, span_of
from bot.query.figures import change_between, totals
from bot.query.metrics import METRICS, is_about_stock
from bot.query.query import Assumptions, Filter, Query
from bot.query.table import Comparison, Figures, Gap
from bot.shop.period import ONE_DAY, Period, calendar_unit, compared_period, same_part
from bot.shop.snapshot import About, Channel, Shop

# A few products with no cost leave two profits comparable, while their shares of the sales stay this close.
COST_SHARE_POINTS = Decimal(1)


class Sides(NamedTuple):
    """The two queries that may be set against each other."""

    now: Query
    before: Query


def compare(shop: Shop, query: Query, total: Figures, assumed: Assumptions) -> tuple[Comparison, Sides | None]:
    channels = channels_of(shop.about, query)
    until = _compared_until(channels, query, assumed.now)
    days = _cut(query.period, until)
    other = _other_period(query, days, until).settled(span_of(channels))
    metrics = [name for name in total if not is_about_stock(name)]
    sides = Sides(query, replace(query, period=other))
    comparison = Comparison(
        period=other, coverage=covered(channels, query, other), total=totals(shop, sides.before, metrics, assumed)
    )
    covering = [one for one in channels if all(covered([one], query, side) == "full" for side in (days, other))]
    alike = [one for one in covering if _comparable_until(one, assumed.now) >= max(_end_of(days), _end_of(other))]
    if not alike:
        return replace(comparison, obstacle="unfinished" if covering else "no_data"), None
    if not _are_as_long(query, days, other):
        return replace(comparison, obstacle="lengths"), None
    left_out = [one for one in channels if one not in alike and _has_rows(one, days, other)]
    if left_out:
        sides = Sides(*(side.in_channels(alike) for side in sides))
    # Charges may run on after the sales have ended, and one channel's last day may be longer than another's.
    if days.last < query.period.last or (days.until and any(known_until(one, assumed.now) > until for one in alike)):
        sides = sides._replace(now=replace(sides.now, period=days))
    now = total if sides.now == query else totals(shop, sides.now, metrics, assumed)
    before = totals(shop, sides.before, metrics, assumed) if left_out else comparison.total
    unlike = _unlike(shop.about, sides, metrics, now, before)
    changes = {name: change_between(before[name], now[name], name) for name in metrics if name not in unlike}
    comparison = replace(
        comparison,
        channels=tuple(one.name for one in alike) if left_out else (),
        left_out=tuple(one.name for one in left_out),
        days=days,
        now=now,
        before=before,
        changes={name: change for name, change in changes.items() if change},
        unlike=unlike,
    )
    return comparison, sides


def sides_as_compared(about: About, query: Query, comparison: Comparison) -> Sides:
    """The query over just the days and channels that the comparison's changes were worked out from."""
    if comparison.left_out:
        query = query.in_channels(one for one in about.channels if one.name in comparison.channels)
    return Sides(replace(query, period=comparison.days or query.period), replace(query, period=comparison.period))


def _other_period(query: Query, days: Period, until: datetime) -> Period:
    """`days` is the part of the query's period that the data has reached."""
    period, named = query.period, query.compare
    if not isinstance(named, Period):
        return compared_period(period, named or "previous", until)
    # «Декабрь», asked on the 16th, has been cut to today already.
    is_cut = period.unit not in (None, "all") and calendar_unit(period.unit, period.first) != period
    is_unfinished = is_cut or days != period
    return same_part(named, days) if is_unfinished and _are_of_a_kind(period, named) else named


def _are_of_a_kind(period: Period, other: Period) -> bool:
    """Two months are alike though their lengths differ."""
    return period.days == other.days or (period.unit is not None and period.unit == other.unit)


def _end_of(period: Period) -> datetime:
    return datetime.combine(period.last, period.until or time.max)


def _cut(period: Period, until: datetime) -> Period:
    if not period.first <= until.date() or until >= _end_of(period):
        return period
    return Period(period.first, until.date(), until=None if until.time() == time.max else until.time())


def _comparable_until(channel: Channel, now: datetime) -> datetime:
    """With no times of day, the other period's day could not be cut to match an unfinished one."""
    end = known_until(channel, now)
    has_times = any(run.first <= end.date() <= run.last for run in channel.runs.get("times", ()))
    if end.time() == time.max or has_times:
        return end
    return datetime.combine(end.date() - ONE_DAY, time.max)


def _compared_until(channels: Sequence[Channel], query: Query, now: datetime) -> datetime:
    """The end of the days that the channels share. One that has under half of the period is left out instead."""
    period = query.period
    ends = {channel.id: min(_comparable_until(channel, now), _end_of(period)) for channel in channels}
    freshest = max(ends.values(), default=_end_of(period))

    def is_waited_for(channel: Channel) -> bool:
        end = ends[channel.id]
        if end.date() == freshest.date():
            return True
        days = _cut(period, end)
        sides = (days, _other_period(query, days, end))
        has_half = end.date() >= period.first and 2 * days.days >= period.days
        return has_half and all(covered([channel], query, side) == "full" for side in sides)

    return min((ends[channel.id] for channel in channels if is_waited_for(channel)), default=freshest)


def _has_rows(channel: Channel, *periods: Period) -> bool:
    spans = (channel.span, *channel.runs.get("sales", ()))
    return any(period.overlap(span) for period in periods for span in spans)


def _are_as_long(query: Query, days: Period, other: Period) -> bool:
    if METRICS[query.lead].per is not None:
        return True  # a ratio or an average does not grow with the days
    if weekdays := [one for one in query.filters if one.dimension == "weekday"]:
        return _kept_days(days, weekdays) == _kept_days(other, weekdays)
    if not isinstance(query.compare, Period):
        return True
    return days.days == other.days or _are_of_a_kind(query.period, query.compare)


def _kept_days(period: Period, weekdays: Sequence[Filter]) -> int:
    """Five Saturdays are not four."""
    every_day = ((period.first.weekday() + step) % 7 for step in range(period.days))
    return sum(all(one.admits(weekday) for one in weekdays) for weekday in every_day)


def _unlike(
    about: About, sides: Sides, metrics: Sequence[str], now: Figures, before: Figures
) -> dict[str, tuple[Gap, ...]]:
    # Against a month whose file had no regions, every city would seem to have risen from nothing.
    rests_on = {name: (*METRICS[name].rests_on, *facets_of_rows(sides.now)) for name in metrics}
    gaps = [gap for side in sides for gap in gaps_in(about, side, chain(*rests_on.values()))]
    unlike = {}
    for name in metrics:
        if differing := _differences([gap for gap in gaps if gap.facet in rests_on[name]]):
            unlike[name] = differing
        elif METRICS[name].rests_on_cost and not know_the_same_costs([now, before]):
            unlike[name] = ()
    return unlike


def _differences(gaps: Sequence[Gap]) -> tuple[Gap, ...]:
    """What both periods lack altogether makes no difference between them."""
    lacking = [(gap.facet, gap.channel) for gap in gaps if not gap.known]
    return tuple(gap for gap in gaps if gap.known or lacking.count((gap.facet, gap.channel)) < 2)


def know_the_same_costs(sides: Sequence[Figures]) -> bool:
    shares = [share for side in sides if (share := side["no_cost_percent"]) is not None]
    return not shares or max(shares) - min(shares) <= COST_SHARE_POINTS


def hold_the_same(about: About, sides: Sequence[Query]) -> bool:
    """Whether the queries' channels cover the same days and know the same fees, so that they may be ranked."""

    def lacks(side: Query) -> set[tuple[object, ...]]:
        return {(gap.facet, gap.known) for gap in gaps_in(about, side, ("sales", *METRICS[side.lead].rests_on))}

    return all(lacks(side) == lacks(sides[0]) for side in sides)
