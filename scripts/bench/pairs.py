"""The questions that are timed, each beside the SQL that gives DuckDB the same figures."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from bot.query.table import Table
from scripts.bench.shop_files import NOW

_YEAR = f"FROM lines WHERE status NOT IN ('new', 'cancelled') AND date >= '{NOW.date() - timedelta(364)}'"
_REVENUE = "sum(quantity * price)"
_PROFIT = "sum(quantity * (price - cost))"


def _total(table: Table) -> list[tuple[Any, ...]]:
    return [(table.value,)]


def _count(table: Table) -> list[tuple[Any, ...]]:
    return [(table.matched,)]


def _rows(table: Table) -> list[tuple[Any, ...]]:
    return [(*(key.name for key in row.keys), row.figures[table.query.lead]) for row in table.rows]


def _values(table: Table) -> list[tuple[Any, ...]]:
    return [row[-1:] for row in _rows(table)]


class Pair(NamedTuple):
    what: str
    question: str
    sql: str
    result: Callable[[Table], list[tuple[Any, ...]]]  # the part of Polka's report that the SQL gives
    goal: float | None = None


FORESEEN = (
    Pair(
        "a year's sales",
        "выручка за год",
        f'SELECT {_REVENUE}, count(DISTINCT "order") {_YEAR}',
        lambda table: [(table.value, table.total["orders"])],
        goal=0.5,
    ),
    Pair(
        "a year's top products",
        "топ товаров за год",
        f"SELECT name, {_REVENUE} {_YEAR} GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
        _rows,
        goal=1,
    ),
)
UNFORESEEN = (
    Pair(
        "625 products left out",
        "выручка за год без пледов",
        f"SELECT {_REVENUE} {_YEAR} AND name NOT LIKE 'Плед %'",
        _total,
    ),
    Pair(
        "a region, with a channel left out",
        "прибыль в Казани за год без озона",
        f"SELECT {_PROFIT} {_YEAR} AND region = 'Казань' AND channel != 'Ozon'",
        _total,
    ),
    Pair(
        "by channel and month",
        "выручка по каналам по месяцам за год",
        f"""SELECT channel, strftime(month, '%Y-%m'), revenue
        FROM (SELECT channel, date_trunc('month', date) AS month, {_REVENUE} AS revenue {_YEAR} GROUP BY 1, 2)""",
        _rows,
    ),
    Pair(
        "by region and channel",
        "выручка по регионам по каналам за год",
        f"SELECT region, channel, {_REVENUE} {_YEAR} GROUP BY 1, 2",
        _rows,
    ),
    Pair(
        "a threshold on orders",
        "сколько заказов дороже 30000 за год",
        f'SELECT count(*) FROM (SELECT 1 {_YEAR} GROUP BY "order" HAVING {_REVENUE} > 30000)',
        _count,
    ),
    Pair(
        "a threshold on the margin",
        "товары с маржой ниже 30% за год",
        f"SELECT count(*) FROM (SELECT 1 {_YEAR} GROUP BY name HAVING round(100 * {_PROFIT} / {_REVENUE}, 1) < 30)",
        _count,
    ),
    Pair(
        "top buyers",
        "топ 5 покупателей за год",
        f"SELECT {_REVENUE} {_YEAR} GROUP BY customer ORDER BY 1 DESC LIMIT 5",
        _values,
    ),
    Pair("buyers, each counted once", "сколько покупателей за год", f"SELECT count(DISTINCT customer) {_YEAR}", _total),
    Pair(
        "top categories by profit in one channel",
        "топ 5 категорий по прибыли на озоне за год",
        f"SELECT category, {_PROFIT} {_YEAR} AND channel = 'Ozon' GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
        _rows,
    ),
    Pair(
        "orders by region",
        "заказы по городам за год",
        f'SELECT region, count(DISTINCT "order") {_YEAR} GROUP BY 1',
        _rows,
    ),
)
BY_ORDER_OR_BUYER = (
    Pair(
        "the largest order",
        "самый крупный заказ за год",
        f'SELECT {_REVENUE} {_YEAR} GROUP BY "order" ORDER BY 1 DESC LIMIT 1',
        lambda table: _values(table)[:1],
    ),
    Pair(
        "the largest order in one channel",
        "самый крупный заказ на озоне за год",
        f"""SELECT {_REVENUE} {_YEAR} AND channel = 'Ozon' GROUP BY "order" ORDER BY 1 DESC LIMIT 1""",
        lambda table: _values(table)[:1],
    ),
    *(pair for pair in UNFORESEEN if pair.what in ("a threshold on orders", "top buyers", "buyers, each counted once")),
    Pair(
        "top buyers by their orders",
        "топ 5 покупателей по числу заказов за год",
        f'SELECT count(DISTINCT "order") {_YEAR} GROUP BY customer ORDER BY 1 DESC LIMIT 5',
        _values,
    ),
)
OF_SIZES = (
    Pair("by size", "выручка по размерам за год", f"SELECT size, {_REVENUE} {_YEAR} GROUP BY 1", _rows),
    Pair(
        "one size of 625 products",
        "выручка по пледам размера M за год",
        f"SELECT {_REVENUE} {_YEAR} AND name LIKE 'Плед %' AND size = 'M'",
        _total,
    ),
)
