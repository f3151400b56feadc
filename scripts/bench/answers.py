"""Whole answers, from the question's words to the text, beside DuckDB's bare queries over a table in memory."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import duckdb

from bot.agent import AgentResult, Dependencies, answer, load_settings
from bot.reports.report import TableReport
from bot.shop.catalogue import Catalogue, catalogue_of
from bot.understand import plain_asks
from scripts.bench import shop_files
from scripts.bench.goals import Row, against, at_most
from scripts.bench.pairs import BY_ORDER_OR_BUYER, FORESEEN, OF_SIZES, UNFORESEEN, Pair
from scripts.bench.processes import run_python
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
_SIZES = ["XXS", "XS", "S", "M", "L", "XL", "XXL"]  # of 5,000 models on three channels: 105,000 listings
_SIZED = f"""COPY (
    SELECT * REPLACE (sku || '-' || size AS sku)
    FROM (SELECT *, {_SIZES}[1 + (hash("order", sku) % {len(_SIZES)})::INTEGER] AS size FROM read_csv($files))
) TO $sales"""
_MODELS = "COPY (SELECT DISTINCT sku, name AS model, size FROM read_csv($sales) ORDER BY ALL) TO $models"
_LONGEST_ANSWER = 200  # ms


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
    files = [shop_files.history(home, orders), shop_files.last_week(home, orders)]
    with _asking(home, env) as ask:
        yield from _beside_duckdb(ask, files, ())
        yield _classified(ask, catalogue_in(dependencies_of(home, env)))


def of_many_listings(home: Path, orders: int, env: dict[str, str]) -> Iterator[Row]:
    """The same orders, with every product in seven sizes."""
    own = home / "sized"
    sales, models = own / "sales.csv", own / "models.csv"
    if not (own / "data/shop.db").exists():
        own.mkdir(exist_ok=True)
        files = [str(shop_files.history(home, orders)), str(shop_files.last_week(home, orders))]
        with duckdb.connect() as duck:
            duck.execute(_SIZED, {"files": files, "sales": str(sales)})
            duck.execute(_MODELS, {"sales": str(sales), "models": str(models)})
        run_python("-m", "bot", "import", sales, models, env=env | {"POLKA_HOME": str(own)})
    listings = len(catalogue_in(dependencies_of(own, env)).listings) - 1
    with _asking(own, env) as ask:
        for row in _beside_duckdb(ask, [sales], OF_SIZES):
            yield row._replace(what=f"at {listings:,} listings, {row.what}")


@contextmanager
def _asking(home: Path, env: dict[str, str]) -> Iterator[Callable[[str], AgentResult]]:
    dependencies = dependencies_of(home, env)
    with asyncio.Runner() as runner:
        yield lambda question: runner.run(answer(question, [], dependencies))
        runner.run(dependencies.close())


def _beside_duckdb(ask: Callable[[str], AgentResult], files: list[Path], more: tuple[Pair, ...]) -> Iterator[Row]:
    """A time for other figures than the peer's means nothing, so a difference ends the benchmark."""
    spans: dict[Pair, list[float]] = {}
    with duckdb.connect() as duck:

        def select(sql: str) -> list[tuple[Any, ...]]:
            return duck.execute(sql).fetchall()

        duck.execute("CREATE TABLE lines AS FROM read_csv(?)", [list(map(str, files))])
        for pair in dict.fromkeys((*FORESEEN, *UNFORESEEN, *BY_ORDER_OR_BUYER, *more)):
            what = f"{pair.what}: «{pair.question}»"
            if not are_the_same(pair, ask(pair.question), select(pair.sql)):
                raise SystemExit(f"Not DuckDB's figures for {what}")
            spans[pair] = ours, theirs = in_turns(partial(ask, pair.question), partial(select, pair.sql))
            yield against(what, ours, "ms", "DuckDB", theirs, pair.goal)
    for what, pairs, goal in (("unforeseen", UNFORESEEN, 3), ("by order or by buyer", BY_ORDER_OR_BUYER, 1.5)):
        ratios = [spans[pair][0] / spans[pair][1] for pair in pairs]
        what = f"the {len(pairs)} answers {what} against DuckDB, geometric mean"
        yield at_most(what, geometric_mean(ratios), "×", goal, f"the worst: {max(ratios):.2f} ×")
    yield at_most("the slowest of these answers", max(ours for ours, _ in spans.values()), "ms", _LONGEST_ANSWER)


def _classified(ask: Callable[[str], AgentResult], catalogue: Catalogue) -> Row:
    declined = [question for question in CLASSIFIED if not plain_asks(question, catalogue, NOW.date())]
    spans = [in_turns(partial(ask, question))[0] for question in declined if ask(question).outcome == "instant"]
    beside = f"the slowest of {len(spans)} wordings"
    return at_most("an answer through the classifier", max(spans, default=math.inf), "ms", 100, beside)


def are_the_same(pair: Pair, result: AgentResult, expected: list[tuple[Any, ...]]) -> bool:
    report = result.reports[0] if result.outcome == "instant" and result.reports else None
    exact = [tuple(value if isinstance(value, str) else Decimal(value) for value in row) for row in expected]
    return isinstance(report, TableReport) and sorted(pair.result(report.table)) == sorted(exact)
