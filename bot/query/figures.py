"""From grouped measures to metrics."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import Any

import polars as pl
from polars import col

from bot.query.grouping import grouped
from bot.query.metrics import METRICS
from bot.query.query import Assumptions, Query
from bot.query.table import Change, Figures
from bot.shop.snapshot import Shop
from bot.shop.stored import day_number, percent


def evaluated(
    shop: Shop, query: Query, metrics: Iterable[str], assumed: Assumptions, measures: Collection[str] = ()
) -> pl.DataFrame:
    """The keys and `measures`, and for each metric its exact value (null where unknown) and denominator."""
    metrics = list(dict.fromkeys(metrics))
    inputs = set(measures).union(*(METRICS[name].inputs for name in metrics))
    given = [pl.lit(value).alias(name) for name, value in _given(shop, query, assumed).items() if name in inputs]
    groups = grouped(shop, query, inputs, assumed).lazy().with_columns(given)
    columns = [column for name in metrics for column in _columns(name)]
    return groups.select(*query.by, "has_sales", *measures, *columns).collect(engine="in-memory")


def totals(shop: Shop, query: Query, metrics: Collection[str], assumed: Assumptions) -> Figures:
    return figures_of(evaluated(shop, replace(query, by=()), metrics, assumed).row(0, named=True), metrics)


def figures_of(row: Mapping[str, Any], metrics: Iterable[str], suffix: str = "") -> Figures:
    return {name: METRICS[name].shown(row[f"{name} value{suffix}"], row.get(f"{name} per{suffix}")) for name in metrics}


def exact(metric: str, suffix: str = "") -> pl.Expr:
    return col(f"{metric} value{suffix}")


def approximate(metric: str, suffix: str = "") -> pl.Expr:
    per = pl.lit(1) if METRICS[metric].per is None else col(f"{metric} per{suffix}")
    return METRICS[metric].approximate(exact(metric, suffix), per)


def change_between(before: Decimal | int | None, now: Decimal | int | None, metric: str) -> Change | None:
    """A percentage changes by points, and not by a percentage of itself."""
    if before is None or now is None:
        return None
    return Change(now - before, None if METRICS[metric].unit == "percent" else percent(now - before, before))


@cache
def _columns(name: str) -> list[pl.Expr]:
    metric = METRICS[name]
    if metric.per is None:
        return [pl.when(metric.known).then(metric.value).alias(f"{name} value")]
    value = pl.when(metric.known & (metric.per > 0)).then(metric.value)
    return [value.alias(f"{name} value"), metric.per.alias(f"{name} per")]


def _given(shop: Shop, query: Query, assumed: Assumptions) -> dict[str, int | bool]:
    rates = [rates for _, rates in assumed.runs(query.period)]
    return {
        "keeps_costs": shop.about.has_costs,
        "knows_tax": all(one.tax for one in rates),
        "pays_vat": any(one.vat for one in rates),
        "last_day": day_number(query.period.last),
    }
