"""Format 1 does not know where one file ended and the next began, nor what each held. Its rows must show that."""

from itertools import groupby
from typing import NamedTuple

import polars as pl
from polars import col

from bot.ledger.coverage import Claim
from bot.ledger.rows import DELIVERED, day
from bot.ledger.sources import end_of, mask_of
from bot.shop.period import calendar_unit
from bot.shop.stored import DAY, Facet, day_number, to_date

SILENT_DAYS = 28  # so long a silence is taken for a missing file
# What shows that a month's files held something. A small shop may well have a month with no cancellation.
_SIGNS: dict[Facet, pl.Expr] = {"times": col("at") % DAY, "customers": col("customer"), "fees": col("fee")}


class _Day(NamedTuple):
    channel: int
    number: int
    has_statuses: bool
    signs: dict[Facet, bool]


def inferred_coverage(rows: pl.DataFrame) -> tuple[pl.DataFrame, list[Claim]]:
    """The rows with their `facets`, and the claims of the files that they must have come from."""
    signs = pl.struct((sign != 0).any().alias(facet) for facet, sign in _SIGNS.items())
    days = rows.group_by("channel", day=day).agg((col("status") != DELIVERED).any(), signs).sort("channel", "day")
    claims, held = [], []
    for run in _runs(list(map(_Day._make, days.iter_rows()))):
        channel, first, last = run[0].channel, run[0].number, run[-1].number
        throughout: set[Facet] = {"sales", "numbers"}
        if any(one.has_statuses for one in run):
            throughout.add("cancellations")
        claims.append(Claim(channel, first * DAY, end_of(last), throughout))
        for month, group in groupby(run, lambda one: calendar_unit("month", to_date(one.number))):
            own = list(group)
            seen = {facet for facet in _SIGNS if any(one.signs[facet] for one in own)}
            bounds = max(first, day_number(month.first)) * DAY, end_of(min(last, day_number(month.last)))
            claims.append(Claim(channel, *bounds, seen))
            held += [(channel, one.number, mask_of(throughout | seen)) for one in own]
    facets = pl.DataFrame(held, {"channel": pl.UInt32, "day": pl.Int64, "facets": pl.Int64}, orient="row")
    return rows.drop("facets").with_columns(day=day).join(facets, ["channel", "day"], maintain_order="left"), claims


def _runs(days: list[_Day]) -> list[list[_Day]]:
    runs: list[list[_Day]] = []
    for one in days:
        if runs and runs[-1][-1].channel == one.channel and one.number - runs[-1][-1].number <= SILENT_DAYS:
            runs[-1].append(one)
        else:
            runs.append([one])
    return runs
