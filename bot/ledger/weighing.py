"""The total that each answer to a doubt would give."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl
from polars import col

from bot.files.choices import Overlap
from bot.ledger.drafts import Draft
from bot.ledger.judging import Judge, Judged
from bot.ledger.recalling import ready, recalled
from bot.ledger.resolving import resolved
from bot.ledger.rows import TELLING, day, joined
from bot.ledger.sources import all_sources, ranks_of, struck_rows
from bot.query.measures import counts
from bot.shop.period import Period
from bot.shop.stored import to_date

# Where two answers come to the same, the one that stands first here is offered.
_ANSWERS: dict[str, tuple[Overlap, ...]] = {
    "lacks": ("replace", "merge", "add"),
    "other_rows": ("replace", "add"),
    "older": ("keep", "merge"),
    "ends_earlier": ("replace", "merge"),
    "different": ("replace", "add"),
    "moved": ("replace", "add"),
    "elsewhere": ("merge", "add"),
    "numbered_otherwise": ("merge", "add"),
    "also_reported": ("merge", "add"),
    "also_noted": ("merge", "add"),
}


@dataclass(frozen=True)
class Doubt:
    table: str
    topics: Counter[str]  # each with the number of rows or orders in doubt
    span: Period
    channels: list[str]
    totals: dict[Overlap, dict[str, int]]  # for those days and channels: revenue, fees and expenses


def weighed(draft: Draft, name: str, judge: Judge, judged: Judged, rivals: Collection[int]) -> Doubt | None:
    """None where the answer changes no total."""
    ways = dict.fromkeys(way for topic in _ANSWERS if topic in judged.doubts for way in _ANSWERS[topic])
    trials = {way: judge.judged(way) for way in ways}
    twins = (pairs["twin"] for pairs in judge.matched.doubtful.values())
    in_doubt = pl.concat([*twins, *(trial.struck["order_id"] for trial in trials.values())])
    concerned = joined([ready(draft, judged.rows), judge.stored.filter(col("order_id").is_in(in_doubt.implode()))])
    first, last = concerned.select(day.min().alias("first"), day.max()).row(0)
    channels = concerned["channel"].unique().sort().to_list()
    stored = recalled(draft, rivals, range(first, last + 1), concerned["number"].filter(concerned["number"] != ""))
    is_concerned = day.is_between(first, last) & col("channel").is_in(channels) & counts(col("status"))
    totals: dict[Overlap, dict[str, int]] = {}
    for way, trial in trials.items():
        ranks = ranks_of([*all_sources(draft.db).values(), *trial.sources])
        struck = pl.concat([struck_rows(draft.db), trial.struck.select(TELLING)])
        lines = resolved(joined([stored, ready(draft, trial.rows).select(stored.columns)]), ranks, struck)
        sums = lines.filter(is_concerned).select(
            revenue=col("amount").sum(), fees=col("fee").sum(), expenses=col("expenses").sum()
        )
        if sums.row(0, named=True) not in totals.values():
            totals[way] = sums.row(0, named=True)
    names = [draft.channels.names[key] for key in channels if key]
    return Doubt(name, judged.doubts, Period(to_date(first), to_date(last)), names, totals) if len(totals) > 1 else None
