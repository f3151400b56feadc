"""Each variant's demand in this shop: the snapshot's sales and counts, put through the rules of demand.py."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import polars as pl
from polars import col

from bot.query.caching import cached
from bot.query.columns import read_columns
from bot.query.counts import counted_as, counts_since, is_on_the_way, lines_by_variant, purchases
from bot.query.coverage import coverage_of, known_days
from bot.query.demand import LONG_DAYS, RULES, SHORTEST_GAP, Days, History, daily_demand, seasons
from bot.query.shelves import shelves
from bot.shop.catalogue import catalogue_of
from bot.shop.period import EVER, ONE_DAY, Period
from bot.shop.snapshot import Channel, Shop
from bot.shop.stored import QUANTITY_SCALE, day_number

_A_YEAR = timedelta(365)
_EMPTY_SINCE_AT_MOST = 14  # days by which a count of nothing may follow the last sales that are known
_NO_DEMAND = pl.DataFrame(
    schema={"variant": pl.Int64, "sales": pl.Int64, "days_out": pl.Int64}
    | dict.fromkeys(("pace", "factor", "price"), pl.Float64)
    | dict.fromkeys(RULES, pl.Boolean)
)


class Reach(NamedTuple):
    """Some places, and the channels whose buyers they serve."""

    places: frozenset[int]
    channels: frozenset[int]


@cached
def demand_of(shop: Shop, today: date, window: Period, reach: Reach, days_ahead: int) -> pl.DataFrame:
    """For each variant with a recent sale: `pace` in units a day, the season's `factor` for the days ahead, the mean
    `price` of a unit, its `sales` and `days_out` in the window, and a flag for each rule that applied.
    """
    channels = [channel for channel in shop.about.channels if channel.id in reach.channels]
    past = Period(min(window.first, window.last - timedelta(LONG_DAYS - 1)), window.last)
    days = _days_with_sales(channels, past)
    inside = Days(int(np.searchsorted(days, day_number(window.first))), len(days) - 1)
    if inside.length < 1:
        return _NO_DEMAND
    lines = lines_by_variant(shop, past, ["sold_units", "returned_units", "sales"])
    lines = lines.filter(col("channel").is_in(list(reach.channels)))
    weight = col("channel").replace_strict(
        _weights(channels, window, inside.length), default=1, return_dtype=pl.Float64
    )
    units = (col("sold_units") - col("returned_units")) / QUANTITY_SCALE
    numbered = lines.select(
        "variant",
        day=_numbered(days),
        units=units * pl.when(col("day") >= day_number(window.first)).then(weight).otherwise(1),
    )
    history = History(_variants(shop, numbered, past), numbered, _shelf(shop, today, reach, days), Days(0, inside.last))
    prices = lines.group_by("variant").agg(price=col("sales").sum() * QUANTITY_SCALE / col("sold_units").sum())
    factors = _seasons(shop, channels, window, Period(today + ONE_DAY, today + timedelta(max(1, days_ahead))))
    found = daily_demand(history, inside).join(prices, "variant").join(factors, "product", "left")
    return found.with_columns(
        pace="rate", season=col("factor").is_not_null() & (col("rate") > 0), factor=col("factor").fill_null(1)
    ).select(col(name).cast(kind) for name, kind in _NO_DEMAND.schema.items())


def _days_with_sales(channels: Iterable[Channel], period: Period) -> Sequence[int]:
    runs = known_days((run for channel in channels for run in channel.runs.get("sales", ())), period)
    return [day for run in runs for day in range(day_number(run.first), day_number(run.last) + 1)]


def _numbered(days: Sequence[int]) -> pl.Expr:
    """The column `day` as a place among the days with data. Any other day falls on the one before it."""
    return (pl.lit(pl.Series(days, dtype=pl.Int64)).search_sorted(col("day"), "right").cast(pl.Int64) - 1).clip(0)


def _weights(channels: Iterable[Channel], window: Period, days: int) -> dict[int, float]:
    """A channel whose report is late did not stop selling, so the days that it has stand for all of them."""
    held = {channel.id: len(_days_with_sales([channel], window)) for channel in channels}
    return {channel: days / own if 2 * own >= days else 1.0 for channel, own in held.items()}


def _variants(shop: Shop, lines: pl.DataFrame, past: Period) -> pl.DataFrame:
    month = past.first.replace(day=1)
    earlier = [read_columns(shop.db, "goods", Period(EVER.first, month - ONE_DAY), ["product", "sold_units"])]
    if month < past.first:
        earlier.append(read_columns(shop.db, "facts", Period(month, past.first - ONE_DAY), ["product", "sold_units"]))
    catalogue = catalogue_of(shop)
    sold = pl.concat(earlier, how="vertical_relaxed").filter(col("sold_units") > 0)["product"].unique()
    old = counted_as(shop).gather(catalogue.listings["variant"].gather(sold))
    firsts = lines.filter(col("units") > 0).group_by("variant").agg(first_day=col("day").min())
    return firsts.with_columns(
        product=pl.lit(catalogue.variants["product"]).gather(col("variant")).cast(pl.Int64),
        first_day=pl.when(~col("variant").is_in(old.implode())).then("first_day"),
    )


def _shelf(shop: Shop, today: date, reach: Reach, days: Sequence[int]) -> pl.DataFrame:
    """What the counts and purchases tell of each variant's shelves, all places of the reach together."""
    here = col("place").is_in(list(reach.places))
    steps = counts_since(shop, days[0]).filter(here).group_by("variant", "day").agg(col("step").sum()).sort("day")
    totals = steps.select("variant", "day", stock=col("step").cum_sum().over("variant"))
    now = shelves(shop, today).filter(here, ~col("is_unsized")).group_by("variant").agg(col("stock").sum())
    run_out = now.filter(col("stock") <= 0).with_columns(day=pl.lit(day_number(today), pl.Int64))
    # Stock that is there today says nothing of when it came, and an empty shelf nothing of a period long past.
    is_telling = (col("day") <= days[-1]) | (
        (col("stock") <= 0) & (day_number(today) - days[-1] <= _EMPTY_SINCE_AT_MOST)
    )
    seen = pl.concat([totals, run_out], how="diagonal").filter(col("day") >= days[0], is_telling)
    came = purchases(shop).filter(~is_on_the_way(today), col("day").is_between(days[0], days[-1]))
    state = pl.when(col("stock") > 0).then(pl.lit("stocked")).otherwise(pl.lit("empty"))
    events = [seen.select("variant", "day", seen=state), came.select("variant", "day", seen=pl.lit("came"))]
    return pl.concat(events).with_columns(day=_numbered(days)).unique()


def _seasons(shop: Shop, channels: Sequence[Channel], window: Period, coming: Period) -> pl.DataFrame:
    """By the channels that have all of those days a year ago, so that one that was opened then is no season."""
    then, after = (Period(days.first - _A_YEAR, days.last - _A_YEAR) for days in (window, coming))
    whole = [
        channel.id
        for channel in channels
        if all(coverage_of(channel.runs.get("sales", ()), days) == "full" for days in (then, after))
    ]
    if not whole or then.last >= after.first:
        return pl.DataFrame(schema={"product": pl.Int64, "factor": pl.Float64})
    sold = lines_by_variant(shop, Period(then.first - timedelta(30), after.last), ["sold_units"])
    lines = sold.filter(col("channel").is_in(whole)).select(
        "day",
        product=pl.lit(catalogue_of(shop).variants["product"]).gather(col("variant")).cast(pl.Int64),
        units=col("sold_units") / QUANTITY_SCALE,
    )
    past, ahead = (Days(day_number(days.first), day_number(days.last)) for days in (then, after))
    was_on_sale = col("day").min().over("product") < past.first + SHORTEST_GAP
    return seasons(lines.filter(was_on_sale, col("day") >= past.first), past, ahead)
