"""A table's rows: grouped, sifted by the thresholds, ordered and cut."""

from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
import polars as pl
from polars import col

from bot.query.comparison import Sides, hold_the_same, know_the_same_costs
from bot.query.coverage import channels_of, holds_whole
from bot.query.dimensions import DIMENSIONS, GOODS, NEVER_PAIRED, key_of
from bot.query.figures import approximate, change_between, evaluated, exact, figures_of
from bot.query.metrics import METRICS, Value, is_about_stock
from bot.query.query import SIGNS, Assumptions, Query
from bot.query.table import Row, Table
from bot.shop.snapshot import Shop
from bot.shop.stored import percent, to_date

_MANY_ROWS = 100
_NOW, _BEFORE = " now", " before"


def with_rows(shop: Shop, table: Table, sides: Sides | None, assumed: Assumptions) -> Table:
    query, lead = table.query, table.query.lead
    if query.by_change and sides is None:
        return table
    metrics = [*query.asked, *query.beside_rows, *(["no_cost_percent"] if METRICS[lead].rests_on_cost else [])]
    groups = evaluated(shop, query, metrics, assumed, [_sign_of_life(query)] if _keeps_zeros(query) else [])
    if "channel" in query.by:
        groups = groups.filter(col("channel").is_in([channel.id for channel in channels_of(shop.about, query)]))
    whole = _sum(groups, lead) if _is_partition(query) else None
    if sides and NEVER_PAIRED.isdisjoint(query.by):
        groups = _beside_the_other_period(shop, groups, query, sides, assumed)
    groups = _with_unfinished_marked(shop, query, groups, assumed.now)
    matched = groups.filter(pl.lit(True), *_thresholds(query), *_worth_listing(query))
    listed = _ordered(matched, query)
    rows = tuple(_row(shop, query, row, metrics, whole) for row in listed.iter_rows(named=True))
    table = replace(table, rows=rows, matched=len(matched), are_rows_alike=_are_alike(shop, table, rows))
    total = table.value
    if whole is None or total is None:
        return table
    listed_sum = _sum(listed, lead)
    table = replace(table, matched_total=_shown(lead, _sum(matched, lead)), listed_total=_shown(lead, listed_sum))
    if query.share_of in query.by:
        table = replace(table, share=percent(listed_sum, whole), whole=_shown(lead, whole))
    return replace(table, rest=total - (_shown(lead, whole) or 0))


def _sum(groups: pl.DataFrame, metric: str) -> int:
    return int(groups[f"{metric} value"].sum())


def _sign_of_life(query: Query) -> str:
    """The measure that is above zero in a row worth listing. A refund of an earlier order is no order of size 0."""
    return "lines" if METRICS[query.lead].may_be_negative else "sold_units"


def _looks_for_little(query: Query) -> bool:
    return query.order == "bottom" or any(sign in ("<", "<=", "=") for _, sign, _ in query.thresholds)


def _keeps_zeros(query: Query) -> bool:
    return _looks_for_little(query) or METRICS[query.lead].may_be_negative


def _shown(metric: str, value: int) -> Value:
    return METRICS[metric].shown(value, None)


def _is_partition(query: Query) -> bool:
    """Whether the rows may be added up. An order of a mug and a lamp is one order, and stands under both."""
    metric = METRICS[query.lead]
    return metric.adds_up and (metric.unit != "count" or {*GOODS}.isdisjoint(query.by))


def _beside_the_other_period(
    shop: Shop, groups: pl.DataFrame, query: Query, sides: Sides, assumed: Assumptions
) -> pl.DataFrame:
    lead, metric = query.lead, METRICS[query.lead]
    now = groups if sides.now == query else evaluated(shop, sides.now, [lead], assumed)
    before = evaluated(shop, sides.before, [lead], assumed)
    if "day" in query.by:
        before = before.with_columns(col("day") + (query.period.first - sides.before.period.first).days)
    # A region that sold before and sells no more has no row of its own, and is the very one that fell.
    is_sparse = not any(DIMENSIONS[name].by_day_and_channel for name in query.by)
    for side, suffix in ((before, _BEFORE), (now, _NOW)):
        figures = side.select(*query.by, col("has_sales", f"^{lead} (value|per)$").name.suffix(suffix))
        groups = groups.join(figures, query.by, "full" if is_sparse and query.by_change else "left", coalesce=True)
    if not (is_sparse and metric.adds_up):
        return groups
    # Where a side has no such row, nothing was sold. Where it has one with no figure, the figure is unknown.
    return groups.with_columns(
        pl.when(col(f"has_sales{suffix}").is_not_null()).then(exact(lead, suffix)).otherwise(0)
        for suffix in ("", _NOW, _BEFORE)
    )


def _with_unfinished_marked(shop: Shop, query: Query, groups: pl.DataFrame, now: datetime) -> pl.DataFrame:
    """Such a row holds only a part of its day, week or month. A channel's row goes by that channel's days alone."""
    spans = {name: span for name in query.by if (span := DIMENSIONS[name].span)}
    if not spans:
        return groups.with_columns(is_unfinished=False)
    channels = [channel for channel in channels_of(shop.about, query) if channel.span.overlap(query.period)]

    def is_unfinished(row: dict[str, int]) -> bool:
        own = [channel for channel in channels if channel.id == row.get("channel", channel.id)]
        return not all(holds_whole(own, span(to_date(row[name])), query.period, now) for name, span in spans.items())

    keys = groups.select(name for name in query.by if name in (*spans, "channel")).unique()
    marks = pl.Series([is_unfinished(row) for row in keys.iter_rows(named=True)], dtype=pl.Boolean)
    return groups.join(keys.with_columns(is_unfinished=marks), keys.columns)


def _thresholds(query: Query) -> list[pl.Expr]:
    """They apply to a figure as it is shown, so that no row under "below 30%" reads 30.0%."""
    return [
        SIGNS[sign](approximate(metric).round(METRICS[metric].places, "half_away_from_zero"), float(bound))
        for metric, sign, bound in query.thresholds
    ]


def _worth_listing(query: Query) -> list[pl.Expr]:
    value, is_alive = exact(query.lead), col(_sign_of_life(query)) > 0
    dimensions = [DIMENSIONS[name] for name in query.by]
    conditions = []
    if any(one.span for one in dimensions) or "weekday" in query.by:
        conditions.append(col("has_sales") | (value != 0))
    if query.by_change:
        has_moved = (exact(query.lead, _NOW) != 0) | (exact(query.lead, _BEFORE) != 0)
        return [*conditions, _change(query.lead).is_not_null(), has_moved]
    if query.order is None and all(one.by_day_and_channel or one.has_own_order for one in dimensions):
        return conditions  # a series keeps its empty rows
    if query.order == "bottom":
        conditions.append(~col("is_unfinished"))
    if not query.thresholds:
        conditions.append(value.is_not_null())
    has_unsold_rows = all(one.lists_the_unsold or one.by_day_and_channel for one in dimensions)
    if is_about_stock(query.lead) or (_looks_for_little(query) and has_unsold_rows):
        return conditions
    if _keeps_zeros(query):
        return [*conditions, is_alive | (value != 0)]
    return [*conditions, value.fill_null(1) != 0]


def _change(metric: str) -> pl.Expr:
    return approximate(metric, _NOW) - approximate(metric, _BEFORE)


def _ordered(groups: pl.DataFrame, query: Query) -> pl.DataFrame:
    keys = [key.alias(f"sort {place}") for place, key in enumerate(_sort_keys(query))]
    if query.limit and len(groups) > _MANY_ROWS:
        groups = _contenders(groups, groups.select(keys[0]).to_series(), query.limit)
    ordered = groups.lazy().sort(keys, nulls_last=True)
    return (ordered.head(query.limit) if query.limit else ordered).collect(engine="in-memory")


def _contenders(groups: pl.DataFrame, first_key: pl.Series, limit: int) -> pl.DataFrame:
    """The rows that may stand within the limit, found without a sort."""
    known = first_key.drop_nulls().to_numpy()
    return groups.filter(first_key <= np.partition(known, limit)[limit]) if len(known) > limit else groups


def _sort_keys(query: Query) -> list[pl.Expr]:
    value = _change(query.lead) if query.by_change else approximate(query.lead)
    if query.order or query.by_change:
        return [value if query.order == "bottom" else -value, *map(col, query.by)]
    # Time runs in its own order. Names go from the top, and each keeps its rows together.
    keys = []
    for name in query.by:
        if not DIMENSIONS[name].has_own_order:
            keys.append(-value if len(query.by) == 1 else -value.sum().over(name))
        keys.append(col(name))
    return keys


def _row(shop: Shop, query: Query, row: dict[str, Any], metrics: list[str], whole: int | None) -> Row:
    lead, value = query.lead, row[f"{query.lead} value"]
    now = before = None
    if f"{lead} value{_BEFORE}" in row:
        now, before = (figures_of(row, [lead], side)[lead] for side in (_NOW, _BEFORE))
    return Row(
        keys=tuple(key_of(shop, name, row[name]) for name in query.by),
        figures=figures_of(row, metrics),
        share=percent(value, whole) if value is not None and whole else None,
        before=before,
        change=change_between(before, now, lead),
        is_unfinished=row["is_unfinished"],
    )


def _are_alike(shop: Shop, table: Table, rows: tuple[Row, ...]) -> bool:
    query, metric = table.query, METRICS[table.query.lead]
    if not any(DIMENSIONS[name].by_day_and_channel for name in query.by):
        return True
    if metric.rests_on_cost and not know_the_same_costs([row.figures for row in rows]):
        return False
    if "channel" in query.by:
        return hold_the_same(shop.about, [query.in_channels([channel]) for channel in channels_of(shop.about, query)])
    return not any(gap.known for gap in table.gaps if gap.facet in metric.rests_on)
