"""Whole answers, from the question's words to the text, beside DuckDB's bare queries over a table in memory."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple

import duckdb

from bot.agent import AgentResult, Dependencies, answer, load_settings
from bot.query.table import Table
from bot.shop.catalogue import Catalogue, catalogue_of
from bot.understand import plain_asks
from scripts.bench import shop_files
from scripts.bench.goals import Row, against, at_most
from scripts.bench.shop_files import NOW

TIMES = 15
# Worded so that the grammar declines them.
CLASSIFIED = (
    "как у нас дела с продажами за год",
    "много ли наторговали за год",
    "какие товары лучше всего разбирают за год",
    "на чём я больше всего поднимаю за год",
    "чё по бабкам за неделю",
)
_YEAR = f"FROM lines WHERE status NOT IN ('new', 'cancelled') AND date >= '{NOW.date() - timedelta(364)}'"
_REVENUE = "sum(quantity * price)"
_PROFIT = "sum(quantity * (price - cost))"


def _total(table: Table) -> list[tuple[Any, ...]]:
    return [(table.value,)]


def _count(table: Table) -> list[tuple[Any, ...]]:
    return [(table.matched,)]


def _rows(table: Table) -> list[tuple[Any, ...]]:
    return [(*(key.code or key.name for key in row.keys), row.figures[table.query.lead]) for row in table.rows]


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
        f"SELECT sku, {_REVENUE} {_YEAR} GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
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
        f"SELECT count(*) FROM (SELECT 1 {_YEAR} GROUP BY sku HAVING round(100 * {_PROFIT} / {_REVENUE}, 1) < 30)",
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


def in_turns(*actions: Callable[[], object], times: int = TIMES) -> list[float]:
    """Each action's median in milliseconds, after one uncounted run. Turns spread any noise over all of them."""
    spans: list[list[float]] = [[] for _ in actions]
    for _ in range(times + 1):
        for action, own in zip(actions, spans, strict=True):
            started = time.perf_counter()
            action()
            own.append(time.perf_counter() - started)
    return [1000 * median(own[1:]) for own in spans]


def catalogue_in(dependencies: Dependencies) -> Catalogue:
    with dependencies.snapshot().shop() as shop:
        return catalogue_of(shop)


def dependencies_of(home: Path, env: dict[str, str]) -> Dependencies:
    settings = load_settings(polka_home=home, llm_base_url=env["LLM_BASE_URL"], instant_answers=True)
    return Dependencies(settings, clock=lambda: NOW)


def measured(home: Path, orders: int, env: dict[str, str]) -> Iterator[Row]:
    dependencies, files = dependencies_of(home, env), (shop_files.history, shop_files.last_day)
    with duckdb.connect() as duck, asyncio.Runner() as runner:

        def ask(question: str) -> AgentResult:
            return runner.run(answer(question, [], dependencies))

        def select(sql: str) -> list[tuple[Any, ...]]:
            return duck.execute(sql).fetchall()

        duck.execute("CREATE TABLE lines AS FROM read_csv(?)", [[str(file(home, orders)) for file in files]])
        ratios = {}
        for pair in (*FORESEEN, *UNFORESEEN):
            what = f"{pair.what}: «{pair.question}»"
            if not _are_the_same(pair, ask(pair.question), select(pair.sql)):
                yield Row(what, "not DuckDB's figures", goal="the same figures", is_met=False)
                continue
            ours, theirs = in_turns(partial(ask, pair.question), partial(select, pair.sql))
            ratios[pair] = ours / theirs
            yield against(what, ours, "ms", "DuckDB", theirs, pair.goal)
        unforeseen = [ratios[pair] for pair in UNFORESEEN if pair in ratios]
        what = f"the last {len(unforeseen)} answers against DuckDB, geometric mean"
        yield at_most(what, geometric_mean(unforeseen), "×", 3)
        yield _classified(ask, catalogue_in(dependencies))
        runner.run(dependencies.close())


def _classified(ask: Callable[[str], AgentResult], catalogue: Catalogue) -> Row:
    declined = [question for question in CLASSIFIED if not plain_asks(question, catalogue, NOW.date())]
    spans = [in_turns(partial(ask, question))[0] for question in declined if ask(question).outcome == "instant"]
    beside = f"the slowest of {len(spans)} wordings"
    return at_most("an answer through the classifier", max(spans, default=math.inf), "ms", 100, beside)


def _are_the_same(pair: Pair, result: AgentResult, expected: list[tuple[Any, ...]]) -> bool:
    report = result.tool_calls[0].report if result.tool_calls else None
    exact = [tuple(value if isinstance(value, str) else Decimal(value) for value in row) for row in expected]
    return result.outcome == "instant" and isinstance(report, Table) and sorted(pair.result(report)) == sorted(exact)
