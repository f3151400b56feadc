"""Reads the lines that a query takes in, and adds them up by its keys."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

import polars as pl
from polars import col

from bot.query.columns import read_columns
from bot.query.coverage import WHOLE_SHOP, gaps_in
from bot.query.dimensions import DIMENSIONS, GOODS
from bot.query.measures import OF_CUSTOMERS, SUMS, measured
from bot.query.query import Filter, Query
from bot.query.tallies import TALLIED, buyers_counted, is_dense, tallied, tallied_by_goods
from bot.shop.catalogue import Catalogue, catalogue_of
from bot.shop.period import ONE_DAY, Period, month_end
from bot.shop.snapshot import About, Shop
from bot.shop.stored import DAY, day_number, wall_seconds

_IN_SUMS_OF_GOODS = {*GOODS, "month"}
_MANY_LINES = 300_000


def from_lines(shop: Shop, query: Query, measures: Sequence[str]) -> pl.DataFrame:
    """A row for each combination of keys that some line has, and for each product, category or hour that none has."""
    if len(query.by) == 1 and query.by[0] in TALLIED:
        return _by_order_or_buyer(shop, query, measures)
    if len(query.by) == 1 and query.by[0] in GOODS and {*measures} <= SUMS.keys():
        return _by_goods(shop, query, measures)
    if not query.by:
        return _in_all(lines_of(shop, query, measures), measures)
    groups = summed(shop, lines_of(shop, query, measures), query.by, measured(measures) or [pl.len()])
    if query.by == ("hour",):
        keys = pl.DataFrame({"hour": range(24)})
    elif {*query.by} <= {*GOODS}:
        keys = _keys_of_goods(shop, query)
    else:
        return groups
    return keys.join(groups, query.by, "left").fill_null(0)


def _by_order_or_buyer(shop: Shop, query: Query, measures: Sequence[str]) -> pl.DataFrame:
    [key] = query.by
    lines = lines_of(shop, replace(query, by=()), measures, also=[key])
    if is_dense(lines[key]):
        return tallied(lines, key, measures)
    return summed(shop, lines.filter(col(key) != 0), query.by, measured(measures) or [pl.len()])


def _by_goods(shop: Shop, query: Query, measures: Sequence[str]) -> pl.DataFrame:
    """The names choose among the listings, which are fewer than the lines."""
    [name], catalogue = query.by, catalogue_of(shop)
    of_lines = replace(query, by=(), filters=tuple(one for one in query.filters if one.dimension not in GOODS))
    listed = members(shop, query).filter(_have_rows(catalogue, query))
    keys = listed.with_columns(DIMENSIONS[name].key(catalogue).alias("key"))
    lines = lines_of(shop, of_lines, measures, also=["product"])
    return tallied_by_goods(lines, keys, measures, len(catalogue.listings)).rename({"key": name})


def _in_all(lines: pl.DataFrame, measures: Sequence[str]) -> pl.DataFrame:
    of_buyers = [name for name in measures if name in OF_CUSTOMERS and is_dense(lines["customer"])]
    counts = {name: pl.lit(buyers_counted(lines, name), pl.Int64) for name in of_buyers}
    return lines.select(measured(name for name in measures if name not in counts) or pl.len(), **counts)


def lines_of(shop: Shop, query: Query, measures: Sequence[str], also: Collection[str] = ()) -> pl.DataFrame:
    """With the columns that the query's keys and these measures are made of."""
    conditions = _conditions(shop, query)
    keys = [DIMENSIONS[name].key(catalogue_of(shop)) for name in query.by]
    used = _columns_in([*keys, *measured(measures)]) | {*also} or {"day"}
    lines = _read(shop, query, measures, used | _columns_in(conditions))
    return lines.lazy().filter(conditions).select(used).collect(engine="in-memory") if conditions else lines


def is_after(period: Period) -> pl.Expr:
    """Whether a line of the period's days lies past the moment at which its last day is cut."""
    second = wall_seconds(datetime.combine(period.last, period.until)) % DAY if period.until else DAY
    return (col("day") == day_number(period.last)) & (col("second") > second)


def members(shop: Shop, query: Query) -> pl.DataFrame:
    """The listings that a question's names leave, sold or not, in a column `product` as lines have them."""
    filters = [one for one in query.filters if one.dimension in GOODS]
    return sifted(shop, catalogue_of(shop).listings.filter(~col("service")).select(product="listing"), filters)


def _keys_of_goods(shop: Shop, query: Query) -> pl.DataFrame:
    catalogue = catalogue_of(shop)
    listed = members(shop, query).filter(_have_rows(catalogue, query))
    return listed.select(DIMENSIONS[name].key(catalogue).cast(pl.Int64).alias(name) for name in query.by).unique()


def _have_rows(catalogue: Catalogue, query: Query) -> list[pl.Expr]:
    return [ranked(catalogue) for name in query.by if (ranked := DIMENSIONS[name].ranked)]


def sifted(shop: Shop, frame: pl.DataFrame, filters: Sequence[Filter]) -> pl.DataFrame:
    return frame.filter(_passes(catalogue_of(shop), one) for one in filters) if filters else frame


def summed(shop: Shop, frame: pl.DataFrame, by: Sequence[str], sums: Sequence[pl.Expr]) -> pl.DataFrame:
    if not by:
        return frame.select(sums)
    keys = {f"key {name}": DIMENSIONS[name].key(catalogue_of(shop)) for name in by}
    # Streaming is twice as fast at plain sums of many lines, and twice as slow at counting distinct values.
    is_plain = len(frame) > _MANY_LINES and "marks" not in frame.columns
    grouped = frame.with_columns(**keys).lazy().group_by(*keys).agg(sums)
    named = grouped.with_columns(col(*keys).cast(pl.Int64)).rename(dict(zip(keys, by, strict=True)))
    return named.collect(engine="streaming" if is_plain else "in-memory")


def _columns_in(expressions: Sequence[pl.Expr]) -> set[str]:
    return {name for expression in expressions for name in expression.meta.root_names()}


def _read(shop: Shop, query: Query, measures: Sequence[str], columns: set[str]) -> pl.DataFrame:
    """Where nothing finer is asked, a whole month comes as its sums by product, each standing for its lines."""
    period, months = query.period, _whole_months(query.period)
    is_coarse = {*measures} <= SUMS.keys() and {*query.dimensions} <= _IN_SUMS_OF_GOODS and not period.until
    if months is None or not is_coarse or not columns <= {*SUMS, "product", "day"}:
        return read_columns(shop.db, "facts", period, columns)
    edges = (Period(period.first, months.first - ONE_DAY), Period(months.last + ONE_DAY, period.last))
    parts = [read_columns(shop.db, "facts", edge, columns) for edge in edges if edge.days]
    return pl.concat([read_columns(shop.db, "goods", months, columns), *parts], how="vertical_relaxed")


def _whole_months(period: Period) -> Period | None:
    first = month_end(period.first - ONE_DAY) + ONE_DAY
    last = (period.last + ONE_DAY).replace(day=1) - ONE_DAY
    return Period(first, last) if first < last else None


def _conditions(shop: Shop, query: Query) -> list[pl.Expr]:
    catalogue = catalogue_of(shop)
    conditions = [_passes(catalogue, one) for one in query.filters]
    conditions += _have_rows(catalogue, query)
    # A charge with no product stands under no product, category, region or coupon, though its order may have them.
    if not {*query.dimensions}.isdisjoint((*GOODS, "region", "coupon")):
        conditions.append(col("product") != 0)
    if "hour" in query.by:
        conditions.append(_has_an_hour(shop.about, query))
    if query.period.until:
        conditions.append(~is_after(query.period))
    return conditions


def _has_an_hour(about: About, query: Query) -> pl.Expr:
    """An expense, and any other row with no time of day, is stored at midnight."""
    untimed = {gap.channel for gap in gaps_in(about, query, ["times"])}
    timed = [channel.id for channel in about.channels if channel.name not in untimed]
    is_truly_midnight = col("channel").cast(pl.Int64).is_in(timed) & (col("order_rows") > 0)
    return (col("second") != 0) | is_truly_midnight


def _passes(catalogue: Catalogue, one: Filter) -> pl.Expr:
    if one.dimension in GOODS:  # decided once for each listing, and not for each line
        return pl.lit(catalogue.listings.select(one.passes_goods).to_series()).gather(col("product"))
    key, ids = DIMENSIONS[one.dimension].key(catalogue), sorted(one.ids)
    matches = key == ids[0] if len(ids) == 1 else key.cast(pl.Int64).is_in(ids)
    if one.keeps:
        return matches
    # What belongs to no channel is the whole shop's, and so no part of "all but Ozon".
    return ~matches & (key != WHOLE_SHOP) if one.dimension == "channel" else ~matches
