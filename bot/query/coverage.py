"""What the data covers: for which days each channel's files held what, and up to which moment."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta

from bot.query.dimensions import DIMENSIONS
from bot.query.query import Query
from bot.query.table import Gap, Provenance
from bot.shop.period import EVER, ONE_DAY, Coverage, Period, calendar_unit
from bot.shop.snapshot import About, Channel
from bot.shop.stored import Facet

WHOLE_SHOP = 0
_NOT_IN_A_NOTE = ("times", "customers", "regions")
# A channel further behind the freshest has stopped, or its files have. What is said unasked waits for a monthly report.
_STILL_SELLS, STILL_AWAITED = timedelta(days=21), timedelta(days=35)


def channels_of(about: About, query: Query) -> list[Channel]:
    filters = [one for one in query.filters if one.dimension == "channel"]
    return [channel for channel in about.channels if all(one.admits(channel.id) for one in filters)]


def needed_facets(query: Query) -> tuple[Facet, ...]:
    """Without its regions, a channel tells nothing of the sales in Kazan."""
    needs = (DIMENSIONS[one.dimension].needs for one in query.filters)
    return ("sales", *dict.fromkeys(filter(None, needs)))


def facets_of_rows(query: Query) -> list[Facet]:
    return [needs for name in query.by if (needs := DIMENSIONS[name].needs)]


def known_days(runs: Iterable[Period], period: Period) -> tuple[Period, ...]:
    """The runs' days inside the period, joined where they meet."""
    joined: list[Period] = []
    for part in sorted(filter(None, (run.overlap(period) for run in runs)), key=lambda part: part.first):
        if joined and part.first <= joined[-1].last + ONE_DAY:
            joined[-1] = Period(joined[-1].first, max(joined[-1].last, part.last))
        else:
            joined.append(part)
    return tuple(joined)


def coverage_of(runs: Iterable[Period], period: Period) -> Coverage:
    days = sum(part.days for part in known_days(runs, period))
    return "full" if days == period.days else "partial" if days else "none"


def usable_runs(channel: Channel, facets: Sequence[Facet]) -> list[Period]:
    """The days for which the channel has all of the facets."""
    runs = channel.runs.get(facets[0], [])
    for facet in facets[1:]:
        runs = [part for run in runs for part in known_days(channel.runs.get(facet, ()), run)]
    return runs


def covered(channels: Iterable[Channel], query: Query, period: Period) -> Coverage:
    facets = needed_facets(query)
    return coverage_of((run for channel in channels for run in usable_runs(channel, facets)), period)


def span_of(channels: Sequence[Channel]) -> Period | None:
    spans = [channel.span for channel in channels] + [
        run for channel in channels for run in channel.runs.get("sales", ())
    ]
    return Period(min(span.first for span in spans), max(span.last for span in spans)) if spans else None


def known_until(channel: Channel, now: datetime) -> datetime:
    """The channel's last day is whole, unless the clock or the import stands inside it."""
    ends = [now.replace(tzinfo=None), datetime.combine(channel.last_day, time.max)]
    # An import dated before its own rows was made while the clock was wrong, and tells nothing.
    if channel.imported_at.date() == channel.last_day:
        ends.append(max(channel.imported_at, channel.newest_at))
    return min(ends)


def whole_days(channels: Sequence[Channel], period: Period, now: datetime) -> Period | None:
    """The period up to the last day that has ended in the data."""
    until = max((known_until(channel, now) for channel in channels), default=now.replace(tzinfo=None))
    last = min(period.last, until.date() if until.time() == time.max else until.date() - ONE_DAY)
    if last == period.last:
        return period
    return Period(period.first, last) if last >= period.first else None


def still_selling(channels: Sequence[Channel], now: datetime, within: timedelta = _STILL_SELLS) -> list[Channel]:
    ends = [
        (channel, known_until(channel, now)) for channel in channels if channel.has_files and channel.runs.get("sales")
    ]
    return [channel for channel, end in ends if max(last for _, last in ends) - end <= within]


def last_whole_week(channels: Sequence[Channel], now: datetime) -> Period | None:
    """The last calendar week that has ended in the data of every channel that still sells."""
    ends = [known_until(channel, now) for channel in still_selling(channels, now)]
    return calendar_unit("week", (min(ends) + timedelta(microseconds=1)).date(), back=1) if ends else None


def holds_whole(channels: Sequence[Channel], days: Period, asked: Period, now: datetime) -> bool:
    """Whether the asked period and the channels' data have all of these days, to their end."""
    selling = [(channel, runs) for channel in channels if (runs := channel.runs.get("sales"))]
    begins = min((runs[0].first for _, runs in selling), default=asked.first)
    if days.first < max(begins, asked.first) or days.last > asked.last:
        return False
    # A channel that began later than the others was most likely not there before.
    return all(
        coverage_of(runs, Period(max(days.first, runs[0].first), days.last)) == "full"
        and known_until(channel, now) >= datetime.combine(days.last, time.max)
        for channel, runs in selling
        if runs[0].first <= days.last
    )


def gaps_in(about: About, query: Query, facets: Iterable[Facet]) -> list[Gap]:
    """For `sales`, the days that a channel lacks. For the rest, what it lacks on the days that it has."""
    gaps, period = [], query.period
    for facet in dict.fromkeys(facets):
        shared = _runs_of_no_channel(about, query, facet)
        if shared or facet == "expenses":
            selling = known_days((run for channel in about.channels for run in channel.runs.get("sales", ())), period)
            gaps += _gap(facet, "", period, selling if shared and selling else [period], shared)
        for channel in channels_of(about, query):
            runs = channel.runs.get(facet, [])
            # What the shop pays as a whole is not missing from a channel that never had any of its own.
            if facet != "expenses" and (runs or not shared) and (channel.has_files or facet in _NOT_IN_A_NOTE):
                wanted = [period] if facet == "sales" else known_days(channel.runs.get("sales", ()), period)
                gaps += _gap(facet, channel.name, period, wanted, runs)
    return gaps


def _runs_of_no_channel(about: About, query: Query, facet: Facet) -> list[Period]:
    """The days for which the owner's own expenses are known, or charges that stand under no channel with sales."""
    holders: Iterable[int] = about.runs
    if facet != "expenses":
        is_whole_shop = all(one.dimension == "weekday" for one in query.filters)
        holders = about.runs.keys() - {channel.id for channel in about.channels} if is_whole_shop else ()
    return list(known_days((run for holder in holders for run in about.runs[holder].get(facet, ())), EVER))


def _gap(facet: Facet, channel: str, period: Period, wanted: Sequence[Period], runs: list[Period]) -> list[Gap]:
    if all(coverage_of(runs, part) == "full" for part in wanted):
        return []
    known = known_days(runs, period)
    earlier = [run for run in runs if run.last < period.first]
    nearest = None if known or not runs else earlier[-1] if earlier else runs[0]
    return [Gap(facet, channel, period, known, nearest)]


def source_of(about: About, channels: Sequence[Channel] | None = None, period: Period | None = None) -> Provenance:
    """With no channels given, that of the whole shop."""
    channels = about.channels if channels is None else channels
    span = span_of(channels)
    known = period.overlap(span) if period else None
    return Provenance(
        demo=about.is_demo,
        currency=about.currency,
        timezone=about.timezone,
        data=span,
        as_of=max((channel.imported_at for channel in channels), default=about.imported_at),
        partial_channels={
            channel.name: channel.span
            for channel in channels
            if known
            and len(channels) > 1
            and channel.has_files
            and coverage_of(channel.runs.get("sales", ()), known) != "full"
        },
    )
