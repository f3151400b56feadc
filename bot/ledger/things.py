"""Rows summed up into the things that they tell of: an order's sales, a refund, a charge, a log's row, a payment."""

import polars as pl
from polars import col

from bot.ledger.rows import LOST_IDENTITY, TELLING, THING, WHAT, day, is_numbered
from bot.query.measures import counts
from bot.shop.stored import FEE


def things_of(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each source's telling of each thing. Tellings of one thing share a `key`."""
    worth = pl.when(col("kind") < FEE).then("amount").otherwise(col("fee") + col("expenses"))
    marked = rows.select(
        *(*TELLING, "channel", "kind", "at", "code", "amount", "fee", "quantity", "status"),
        worth=worth,
        what=WHAT,
        is_numbered=is_numbered,
        is_plain=col("identity") == "",
        is_lost=col("identity") == LOST_IDENTITY,
        matters=((col("status") == 0) | counts(col("status"))) & (worth != 0),
    )
    things = marked.group_by(TELLING, maintain_order=True).agg(
        col("channel", "kind", "code", "what", "is_numbered", "is_plain", "is_lost").first(),
        col("at", "status").min(),
        col("amount", "fee", "quantity", "worth").sum(),
        col("matters").any(),
    )
    keys = things.select(THING).unique(maintain_order=True).with_row_index("key")
    return things.join(keys, THING, maintain_order="left").with_columns(day=day)
