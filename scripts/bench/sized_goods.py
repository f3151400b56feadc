"""How long a question about goods or stock takes, from the words to the text, in a shop of 100,000 listings."""

import time
from collections.abc import Iterator
from datetime import datetime
from itertools import product
from pathlib import Path
from statistics import median
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from polars import col

from bot.files.facts import LINES, shaped
from bot.files.goods.facts import GOODS
from bot.ledger.given_facts import GivenFacts
from bot.ledger.saving import save_demo
from bot.query.query import Assumptions
from bot.reports import report_on
from bot.reports.books import open_books
from bot.shop.snapshot import Snapshot
from bot.shop.stored import DAY, QUANTITY_SCALE, SCALE, STATUS_CODES, day_number
from bot.understand import Before, understand
from bot.words.wording import Wording
from scripts.bench.goals import Row, amount, at_most

LISTINGS, ORDERS, DAYS, TIMES = 100_000, 300_000, 150, 5
NOW = datetime(2026, 12, 16, 18, tzinfo=ZoneInfo("Europe/Moscow"))
_PLACES = {"Сайт": "", "Ozon": "Ozon", "Wildberries": "Wildberries"}
_NOUNS = ("Платье", "Юбка", "Пальто", "Жакет", "Рубашка", "Свитер", "Брюки", "Куртка")
_QUESTIONS = (
    "сколько осталось платьев",
    "черные юбки M есть?",
    "остатки на озоне",
    "каких размеров нет в наличии",
    "что заказать у поставщика",
    "что отвезти на вб",
    "выручка по курткам по размерам за ноябрь",
    "топ товаров за ноябрь",
)


def measured(folder: Path) -> Iterator[Row]:
    snapshot = Snapshot(folder / "sized.db", folder / "sized_analytics.db")
    save_demo(snapshot, NOW, _facts())
    first = sum(_milliseconds(question, snapshot) for question in _QUESTIONS)
    slowest = max(median(_milliseconds(question, snapshot) for _ in range(TIMES)) for question in _QUESTIONS)
    what = f"a question about goods or stock over {LISTINGS:,} listings"
    yield at_most(what, slowest, "ms", 200, f"the slowest of {len(_QUESTIONS)}")
    yield Row("all of those once, straight after an import", amount(first, "ms"))


def _milliseconds(question: str, snapshot: Snapshot) -> float:
    start = time.perf_counter()
    with open_books(snapshot, Assumptions(NOW)) as books:
        books.catalogue.find.cache_clear()
        books.catalogue.goods_named.cache_clear()
        (ask,) = understand(question, books.catalogue, NOW.date(), Before()).asks
        report_on(ask, books).text(Wording("ru")).text()
    return 1000 * (time.perf_counter() - start)


def _facts() -> GivenFacts:
    """Each variant has a code of its own on each of three channels, and one barcode."""
    kinds = list(product(("черный", "белый"), ("S", "M", "L")))
    models = range(LISTINGS // len(kinds) // len(_PLACES) + 1)
    rows = [(f"{_NOUNS[model % len(_NOUNS)]} {model + 1000}", *kind) for model in models for kind in kinds]
    variants = pl.DataFrame(rows, ["model", "colour", "size"], orient="row").with_row_index("number")
    listings = pl.concat(
        variants.with_columns(
            channel=pl.lit(channel),
            place=pl.lit(place),
            sku=pl.format("{}-{}", pl.lit(f"C{code}"), "number"),
            barcode=(col("number").cast(pl.Int64) + 2 * 10**12).cast(pl.String),
            name=pl.format("{}, {}, {}", "model", "colour", "size"),
        )
        for code, (channel, place) in enumerate(_PLACES.items())
    )
    rng, today = np.random.default_rng(0), day_number(NOW.date())
    popular = rng.permutation(len(listings))[(rng.random(ORDERS) ** 3 * len(listings)).astype(int)]
    lines = listings[popular].with_columns(
        order=pl.int_range(ORDERS).cast(pl.String),
        at=pl.Series(np.sort(rng.integers((today - DAYS) * DAY, today * DAY, ORDERS))),
        quantity=QUANTITY_SCALE,
        amount=2000 * SCALE,
        status=STATUS_CODES["delivered"],
    )
    stock = pl.Series(rng.integers(0, 12, len(listings)) * QUANTITY_SCALE)
    counts = listings.with_columns(fact=pl.lit("count"), quantity=stock, day=today - 5)
    costs = listings.filter(col("place") == "").with_columns(cost=700 * SCALE)
    goods = pl.concat(shaped(part, GOODS) for part in (costs, counts))
    return GivenFacts(shaped(lines, LINES), goods=goods)
