"""A query's groups: their measures, and what the data holds for each.

Whole days by channel come from the sums by day, and all else from the lines.
"""

from collections.abc import Collection
from dataclasses import replace

import polars as pl
from polars import col

from bot.query.columns import read_columns
from bot.query.coverage import needed_facets
from bot.query.dimensions import DIMENSIONS
from bot.query.lines import from_lines, is_after, lines_of, sifted, summed
from bot.query.measures import ADDITIVE, MEASURES, sums_by_day
from bot.query.metrics import STOCK_MEASURES, TAX_MEASURES
from bot.query.query import Assumptions, Query
from bot.query.shared_charges import shared_charges
from bot.query.stock import stock_of
from bot.query.tax import OF_THE_BASE, since_january, tax_on_profit, with_taxes
from bot.shop.period import EVER, Period
from bot.shop.snapshot import Shop, for_this_revision
from bot.shop.stored import FACETS, FEE_KINDS, day_number

_FLAGS = [f"has_{facet}" for facet in FACETS]
# Goods bear these only where a file ties them to a product, so under a product a zero would be no answer.
_MOSTLY_UNASSIGNED = {f"has_{kind}" for kind in (*FEE_KINDS, "expenses") if kind != "commission"}
_KEPT_CUTS = 100


@for_this_revision
def _calendar(shop: Shop) -> pl.DataFrame:
    """A row for each day and channel with any data: its sums, and what its files held."""
    held = [
        (day, channel, f"has_{facet}")
        for channel, facets in shop.about.runs.items()
        for facet, runs in facets.items()
        for run in runs
        for day in range(day_number(run.first), day_number(run.last) + 1)
    ]
    flags = (
        pl.DataFrame(held, {"day": pl.Int64, "channel": pl.Int64, "flag": pl.String}, orient="row")
        .group_by("day", "channel")
        .agg((col("flag") == flag).any().alias(flag) for flag in _FLAGS)
    )
    sums = read_columns(shop.db, "days", EVER, ["day", "channel", *ADDITIVE]).cast(pl.Int64)
    joined = sums.join(flags, ["day", "channel"], "full", coalesce=True)
    return joined.with_columns(col(ADDITIVE).fill_null(0), col(_FLAGS).fill_null(False)).sort("day").rechunk()


def channels_with_any(shop: Shop, measure: str) -> set[int]:
    calendar = _calendar(shop)
    return set(calendar["channel"].filter(calendar[measure] != 0).unique())


def grouped(shop: Shop, query: Query, inputs: Collection[str], assumed: Assumptions) -> pl.DataFrame:
    """A row for each combination of `query.by`: its keys, then those measures and flags that `inputs` name."""
    is_taxed = not set(TAX_MEASURES).isdisjoint(inputs)
    measures = [name for name in MEASURES if name in inputs or (is_taxed and name in OF_THE_BASE)]
    days, flags = _days(shop, query), _flags(query, inputs)
    if "place" in query.dimensions:  # no line has one
        return stock_of(shop, query, inputs, assumed).with_columns(has_sales=True, **dict.fromkeys(measures, 0))
    if query.is_by_day_and_channel and set(measures) <= set(ADDITIVE):
        groups = summed(shop, _to_the_hour(shop, query, days), query.by, [col(measures).sum(), *flags])
    else:
        calendar_keys = [name for name in query.by if DIMENSIONS[name].by_day_and_channel]
        groups = _with_flags(from_lines(shop, query, measures), summed(shop, days, calendar_keys, flags), query)
    if is_taxed:
        groups = _with_taxes(shop, query, groups, assumed)
    if "shared_charges" in inputs:
        groups = _with_shared_charges(shop, query, groups, days)
    if set(STOCK_MEASURES).isdisjoint(inputs):
        return groups
    return _beside(groups, stock_of(shop, query, inputs, assumed), query)


def _beside(groups: pl.DataFrame, more: pl.DataFrame, query: Query) -> pl.DataFrame:
    return groups.join(more, query.by, "left").fill_null(0) if query.by else groups.hstack(more)


def _with_taxes(shop: Shop, query: Query, groups: pl.DataFrame, assumed: Assumptions) -> pl.DataFrame:
    runs = list(assumed.runs(query.period))
    if len(runs) > 1:
        each = (grouped(shop, replace(query, period=run), TAX_MEASURES, assumed) for run, _ in runs)
        parts = pl.concat(each, how="diagonal")
        sums = col(TAX_MEASURES).sum()
        return _beside(groups, parts.group_by(query.by).agg(sums) if query.by else parts.select(sums), query)
    rates = runs[0][1]
    groups = with_taxes(groups, rates)
    if not (query.is_of_the_whole_shop and rates.tax and rates.tax.base == "profit"):
        return groups
    year, of_the_year = Query(since_january(query.period)), ["tax", "unknown_taxes"]
    days = _to_the_hour(shop, year, _days(shop, year))
    days = sifted(shop, tax_on_profit(days, query.period, assumed, shop.about.currency), query.filters)
    return _beside(groups.drop(of_the_year), summed(shop, days, query.by, [col(of_the_year).sum()]), query)


def _with_shared_charges(shop: Shop, query: Query, groups: pl.DataFrame, days: pl.DataFrame) -> pl.DataFrame:
    if query.takes_in_charges:
        return groups.with_columns(shared_charges=pl.lit(0, pl.Int64))
    filters = tuple(one for one in query.filters if DIMENSIONS[one.dimension].by_day_and_channel)
    days = _to_the_hour(shop, Query(query.period, filters=filters), days)
    return _beside(groups, shared_charges(shop, query, days), query)


def _days(shop: Shop, query: Query) -> pl.DataFrame:
    calendar, period = _calendar(shop), query.period
    start, end = calendar["day"].to_numpy().searchsorted([day_number(period.first), day_number(period.last) + 1])
    filters = [one for one in query.filters if DIMENSIONS[one.dimension].by_day_and_channel]
    return sifted(shop, calendar.slice(start, end - start), filters)


def _has_sales(query: Query) -> pl.Expr:
    return pl.all_horizontal(f"has_{facet}" for facet in needed_facets(query))


def _days_with_sales(query: Query) -> pl.Expr:
    return col("day").filter(_has_sales(query)).n_unique().cast(pl.Int64)


def _flags(query: Query, inputs: Collection[str]) -> list[pl.Expr]:
    flags = {flag: col(flag).any() for flag in _FLAGS if flag in inputs}
    if not query.takes_in_charges:
        flags |= dict.fromkeys(_MOSTLY_UNASSIGNED & flags.keys(), pl.lit(False))
    flags["has_sales"] = _has_sales(query).any()
    if "days" in inputs:
        flags["days"] = _days_with_sales(query)
    return [flag.alias(name) for name, flag in flags.items()]


def _to_the_hour(shop: Shop, query: Query, days: pl.DataFrame) -> pl.DataFrame:
    """With rows that take back what came after the moment at which the last day is cut."""
    if not query.period.until:
        return days
    last_day, known = Period(query.period.last, query.period.last, until=query.period.until), _taken_back(shop)
    if (later := known.get(last_day)) is None:
        if len(known) >= _KEPT_CUTS:
            known.clear()
        lines = lines_of(shop, Query(replace(last_day, until=None)), ADDITIVE, also=("day", "channel", "second"))
        sums = sums_by_day(lines.filter(is_after(last_day)), ADDITIVE).with_columns(-col(ADDITIVE))
        later = known[last_day] = pl.concat([days.clear(), sums], how="diagonal")
    return days.vstack(sifted(shop, later, query.filters))


@for_this_revision
def _taken_back(shop: Shop) -> dict[Period, pl.DataFrame]:
    """Until the next import, most comparisons are cut at the same few moments."""
    return {}


def _with_flags(groups: pl.DataFrame, flags: pl.DataFrame, query: Query) -> pl.DataFrame:
    keys = [name for name in query.by if name in flags.columns]
    if not keys:
        return groups.with_columns(pl.lit(value).alias(name) for name, value in flags.row(0, named=True).items())
    if len(keys) == len(query.by):
        return flags.join(groups, keys, "left").fill_null(0)
    return groups.join(flags, keys)
