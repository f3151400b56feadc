"""The days and the facts that the files lack, in words, and where to get them."""

from collections import defaultdict
from collections.abc import Sequence

from bot.present.downloads import where_to_get
from bot.query.table import Gap, Provenance
from bot.shop.period import ONE_DAY, Period
from bot.shop.stored import Facet
from bot.words.wording import Wording, capitalised

MAX_RUNS = 5


def no_data(period: Period | None, source: Provenance, say: Wording, scope: str = "") -> str:
    if source.data is None:
        return say("answers.gap.no_orders")
    is_inside = period is not None and period.overlap(source.data) is not None
    asked = f"{say.days(period or source.data)} {scope}".strip()
    return say("answers.gap.between" if is_inside else "answers.gap.outside", period=asked, data=source.data)


def missing_days(gaps: Sequence[Gap], is_whole_scope: bool, say: Wording) -> list[str]:
    """`is_whole_scope` says that no channel has more of the days than these do."""
    gaps = [gap for gap in gaps if gap.facet == "sales"]
    if is_whole_scope and len({gap.known for gap in gaps}) == 1 and gaps[0].known:
        if len(gaps[0].known) > 1:
            return [say("answers.gap.holes_of_all", period=gaps[0].period, missing=_runs(_holes(gaps[0]), say))]
        return [say("answers.gap.partial", period=gaps[0].period, known=_runs(gaps[0].known, say))]
    alike: dict[Gap, list[str]] = defaultdict(list)
    for gap in gaps:
        alike[gap._replace(channel="")].append(gap.channel)
    return [_missing_in(channel_names(channels, say), gap, say) for gap, channels in alike.items()]


def _missing_in(channels: str, gap: Gap, say: Wording) -> str:
    if len(gap.known) > 1:
        return say("answers.gap.holes", channels=channels, missing=_runs(_holes(gap), say))
    if gap.known:
        return say("answers.gap.channel", channels=channels, known=_runs(gap.known, say))
    if gap.last_known is None:
        return say("answers.gap.absent", channels=channels)
    nearest = gap.last_known.last if gap.last_known.last < gap.period.first else gap.last_known.first
    return say("answers.gap.other_days", channels=channels, day=nearest)


def channel_names(channels: Sequence[str], say: Wording) -> str:
    return ", ".join(capitalised(say.channel(channel) or say("answers.own_shop")) for channel in channels)


def _runs(runs: Sequence[Period], say: Wording) -> str:
    named, more = ", ".join(map(say.days, runs[:MAX_RUNS])), len(runs) - MAX_RUNS
    return say("answers.gap.more_runs", runs=named, count=more) if more > 0 else named


def _holes(gap: Gap) -> list[Period]:
    return days_between(gap.known, gap.period)


def days_between(runs: Sequence[Period], within: Period) -> list[Period]:
    """The days of a period that none of these runs holds. They lie inside it, in order."""
    firsts = (within.first, *(run.last + ONE_DAY for run in runs))
    lasts = (*(run.first - ONE_DAY for run in runs), within.last)
    return [Period(first, last) for first, last in zip(firsts, lasts, strict=True) if first <= last]


def files_to_get(gaps: Sequence[Gap], say: Wording) -> list[str]:
    """For the days that a channel lacks between two of its files or has none of, and for its fees."""
    holed = [gap.channel for gap in gaps if gap.facet == "sales" and len(gap.known) != 1]
    without_fees = [gap.channel for gap in gaps if gap.facet == "fees"]
    return list(dict.fromkeys([*where_to_get("fees", without_fees, say), *where_to_get("sales", holed, say)]))


def supply(what: str, say: Wording) -> str:
    return say(f"answers.supply.{what}")


def missing_facets(gaps: Sequence[Gap], say: Wording) -> list[str]:
    """A line for each group of channels that lack the same."""
    lacking: dict[tuple[str, tuple[Period, ...]], list[Facet]] = defaultdict(list)
    for gap in gaps:
        lacking[gap.channel, gap.known].append(gap.facet)
    channels: dict[tuple[tuple[Facet, ...], tuple[Period, ...]], list[str]] = defaultdict(list)
    for (channel, known), facets in lacking.items():
        channels[tuple(facets), known].append(channel)
    return [
        say(
            "answers.gap.in_part" if known else "answers.gap.lacks",
            channels=channel_names(names, say),
            what=", ".join(say(f"answers.facet.{facet}") for facet in facets),
            known=_runs(known, say),
        )
        for (facets, known), names in channels.items()
    ]
