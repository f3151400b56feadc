"""Answers and tool calls inside one process, beside DuckDB's bare queries."""

import asyncio
import time
from collections.abc import Callable
from datetime import timedelta
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import duckdb

from bot.agent import Dependencies, answer
from bot.tools import execute_tool
from scripts.bench.shop_files import NOW, name_of

_YEAR = f"FROM lines WHERE status NOT IN ('new', 'cancelled') AND date >= '{NOW.date() - timedelta(364)}'"
PAIRS = {
    "a year's sales": ("выручка за год", f'SELECT sum(quantity * price), count(DISTINCT "order") {_YEAR}'),
    "a year's top products": (
        "топ товаров за год",
        f"SELECT sku, sum(quantity * price) AS revenue {_YEAR} GROUP BY sku ORDER BY revenue DESC LIMIT 5",
    ),
}


def milliseconds(action: Callable[[], object], times: int) -> float:
    action()
    spans = []
    for _ in range(times):
        started = time.perf_counter()
        action()
        spans.append(time.perf_counter() - started)
    return 1000 * median(spans)


def against_duckdb(dependencies: Dependencies, files: list[Path]) -> dict[str, tuple[float, float]]:
    """Polka's whole answer and DuckDB's query, having checked that they find the same figure."""
    timings = {}
    with duckdb.connect() as duck, asyncio.Runner() as runner:
        duck.execute("CREATE TABLE lines AS FROM read_csv(?)", [[str(file) for file in files]])
        for name, (question, query) in PAIRS.items():
            report = runner.run(answer(question, [], dependencies)).tool_calls[0].result
            if float(report.get("revenue") or report["rows"][0]["value"]) not in duck.execute(query).fetchall()[0]:
                raise SystemExit(f"Polka and DuckDB disagree on {name}")
            timings[name] = (
                milliseconds(lambda question=question: runner.run(answer(question, [], dependencies)), 31),
                milliseconds(lambda query=query: duck.execute(query).fetchall(), 31),
            )
    return timings


def _every_call() -> list[tuple[str, dict[str, Any]]]:
    periods = ("today", "year", "all", "2024-01-02..2026-11-29")
    scopes = ({}, {"product": "S0"}, {"product": name_of(1).replace("Плед", "пледов")}, {"category": "Отдел 0"})
    groups = ("", "day", "week", "month", "weekday", "hour", "channel")
    measures = ("revenue", "units", "profit", "refunds", "change", "stock_days")
    return [
        *(("get_sales", {"period": p, "group_by": g, **scope}) for p, g, scope in product(periods, groups, scopes)),
        *(("get_sales", {"period": "all", "compare": "last_year", **scope}) for scope in scopes),
        *(
            ("rank_products", {"period": p, "by": by, "level": level, "direction": end})
            for p, by, level, end in product(periods, measures, ("product", "category"), ("top", "bottom"))
        ),
        *(("get_orders", given) for given in ({}, {"status": "delivered"}, {"number": "777"}, {"older_than_days": 2})),
        *(("get_product_interest", {"period": "all", "product": name}) for name in ("", "S0")),
        *(("lookup_price", {"sku": name}) for name in ("S4999", "кружки", "подност серый", "самокат")),
        ("total", {"lines": [{"sku": name_of(n), "qty": 1} for n in range(20)]}),
    ]


def slowest_call(dependencies: Dependencies) -> tuple[float, str, int]:
    snapshot, now, calls = dependencies.snapshot(), dependencies.now(), _every_call()
    timed = [
        (milliseconds(lambda call=call: execute_tool(*call, snapshot, now), 3), f"{call[0]} {call[1]}")
        for call in calls
    ]
    return *max(timed), len(calls)
