"""Writes the file of views and carts from the entries. Of a product, a day and a kind, the newest count holds."""

from contextlib import closing

import polars as pl
from polars import col

from bot.files.facts import on_wall_clock
from bot.ledger.drafts import Draft, opened_for_writing
from bot.ledger.rows import day
from bot.ledger.sql import insert
from bot.shop.word_forms import fold


def write_events(draft: Draft, ranks: pl.DataFrame) -> None:
    parts = [facts for _, facts in draft.parts.each("events", draft.live_entries())]
    with closing(opened_for_writing(draft.paths.analytics_path, "analytics.sql")) as db:
        db.execute("BEGIN")
        if parts:
            insert(db, "events", _standing(on_wall_clock(pl.concat(parts), draft.zone), ranks))
        (kind,) = draft.db.execute("SELECT kind FROM about").fetchone()
        db.execute("INSERT INTO about SELECT ?, min(day), max(day) FROM events", (kind,))
        db.commit()


def _standing(events: pl.DataFrame, ranks: pl.DataFrame) -> pl.DataFrame:
    codes = {sku: fold(sku) for sku in events["sku"].unique()}
    counted = events.group_by("source", "is_cart", col("sku").replace(codes), day=day).agg(col("times").sum())
    newest = counted.join(ranks, "source").sort("as_of", "source").unique(["sku", "day", "is_cart"], keep="last")
    by_day = newest.group_by("sku", "day").agg(
        views=(col("times") * ~col("is_cart")).sum(), carts=(col("times") * col("is_cart")).sum()
    )
    return by_day.sort("sku", "day")
