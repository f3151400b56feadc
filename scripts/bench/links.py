"""Resolving, proposing and linking the goods of a large made-up seller on three channels, by CPU time."""

import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.resources import files
from typing import TypeVar

import polars as pl

from bot.files.goods.facts import goods_frame
from bot.ledger.goods.building import build_goods
from bot.ledger.goods.proposing import propose
from scripts.bench.goals import Row, amount, at_most

T = TypeVar("T")
CHANNELS = ("Wildberries", "Ozon", "Tilda")
KINDS = ("Платье", "Юбка", "Худи", "Брюки", "Жакет", "Пальто", "Свитер", "Рубашка")
COLOURS = {"BLK": "черный", "WHT": "белый", "BEG": "бежевый", "GRN": "зеленый", "RED": "красный"}
SIZES = ("S", "M", "L", "XL")
SYLLABLES = [consonant + vowel for consonant in "бвдклмнрст" for vowel in "аиоу"]
MOST_SECONDS = 10


def measured(listings: int = 100_000) -> Iterator[Row]:
    rows, truth = _seller(listings)
    sold = _entry(goods_frame(rows), 1)
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript((files("bot.shop") / "goods.sql").read_text("utf-8"))
        _, seconds = _timed(lambda: build_goods(db, sold, _channel_id))
        yield Row(f"resolving {len(rows):,} unlinked listings", amount(seconds, "s"))
        facts, seconds = _timed(lambda: proposal.facts() if (proposal := propose(db)) else goods_frame([]))
        yield at_most("proposing their links", seconds, "s", MOST_SECONDS)
        _, seconds = _timed(lambda: build_goods(db, pl.concat([sold, _entry(facts, 2)]), _channel_id))
        yield Row("resolving them once confirmed", amount(seconds, "s"))
        yield _graded(db, truth)


def _seller(listings: int) -> tuple[list[dict[str, object]], dict[tuple[str, str], int]]:
    """No code is shared. Returns the listings, and the true variant of each code and size."""
    rng, rows, truth = random.Random(1), list[dict[str, object]](), dict[tuple[str, str], int]()
    for number in rng.sample(range(len(SYLLABLES) ** 3), listings // (2 * len(SIZES) * len(CHANNELS)) + 1):
        line = "".join(SYLLABLES[number // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(3))
        model = f"{rng.choice(KINDS)} {line.title()}нд"
        for letters in rng.sample(sorted(COLOURS), 2):
            for size in SIZES:
                variant, colour = len(rows), COLOURS[letters]
                on_each = (
                    {"sku": f"W{number}-{letters}", "size": size, "name": f"{model} оверсайз", "brand": "NORD"},
                    {"sku": f"{900_000 + variant}", "size": "", "name": f"{model} NORD, {colour}, размер {size}"},
                    {"sku": f"T{variant}", "size": "", "name": f"{model} {colour} {size}"},
                )
                rows += [{"fact": "sold", "channel": name, **one} for name, one in zip(CHANNELS, on_each, strict=True)]
                truth |= {(one["sku"], one["size"]): variant for one in on_each}
    return rows, truth


def _graded(db: sqlite3.Connection, truth: dict[tuple[str, str], int]) -> Row:
    found: dict[int, list[int]] = {}
    for variant, sku, size in db.execute("SELECT variant, sku, size FROM listings WHERE is_sold"):
        found.setdefault(variant, []).append(truth[sku, size])
    wrong = sum(len(set(own)) > 1 for own in found.values())
    whole = sum(len(own) == len(CHANNELS) and len(set(own)) == 1 for own in found.values())
    measured = f"{whole:,} of {len(set(truth.values())):,}; {wrong} wrong"
    return Row("variants linked on all three channels", measured, goal="none wrong", is_met=not wrong)


def _entry(facts: pl.DataFrame, number: int) -> pl.DataFrame:
    return facts.with_columns(entry=pl.lit(number, pl.Int64), as_of=pl.lit(number, pl.Int64))


def _channel_id(name: str) -> int:
    return CHANNELS.index(name) + 1


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start
