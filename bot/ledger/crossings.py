"""The same money told by two kinds of table, of which one is the better witness."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl
from polars import col

from bot.ledger.pairing import paired
from bot.ledger.rows import EXPENSE, THING, day, is_numbered, is_plain_sale
from bot.shop.stored import FEE_KINDS


class Crossing(NamedTuple):
    topic: str
    is_new: bool  # whether the weaker rows are the new table's
    weaker: pl.DataFrame  # their order_id and slot
    source: int  # one that has the better rows


def crossings(rows: pl.DataFrame, stored: pl.DataFrame) -> Iterator[Crossing]:
    for topic, find in (("numbered_otherwise", _logged_and_numbered), ("also_reported", _entered_and_reported)):
        for is_new, (weak, strong) in ((True, (rows, stored)), (False, (stored, rows))):
            if found := find(weak, strong):
                yield Crossing(topic, is_new, found[0].select(THING).unique(), found[1])


def _logged_and_numbered(log: pl.DataFrame, orders: pl.DataFrame) -> tuple[pl.DataFrame, int] | None:
    """A few sales for cash may equal some orders by chance, but not half of either."""
    log = log.filter(is_plain_sale, ~is_numbered)
    if log.is_empty():
        return None
    log, orders = (
        side.unique([*THING, "code", "amount"], maintain_order=True).with_columns(day=day).with_row_index("key")
        for side in (log, orders.filter(is_plain_sale, is_numbered))
    )
    pairs = paired(log, orders, ("channel", "day", "code", "amount"))
    days = ["channel", "day"]
    shared = min(len(log.join(orders, days, "semi")), len(orders.join(log, days, "semi")))
    return (log[pairs["key"]], orders["source"][pairs["twin"][0]]) if 0 < shared <= 2 * len(pairs) else None


def _entered_and_reported(expenses: pl.DataFrame, report: pl.DataFrame) -> tuple[pl.DataFrame, int] | None:
    """The owner's rows of a kind of fee that the channel's own report gives for that day too."""
    expenses = expenses.filter(col("kind") == EXPENSE, col("fee") != 0)
    if expenses.is_empty():
        return None

    def by_kind(rows: pl.DataFrame) -> pl.DataFrame:
        fees = rows.with_columns(day=day).unpivot(FEE_KINDS, index=[*THING, "source", "channel", "day"])
        return fees.filter(col("value") != 0)

    reported = by_kind(report.filter(col("kind") != EXPENSE, col("fee") != 0))
    both = by_kind(expenses).join(reported.unique(["channel", "day", "variable"]), ["channel", "day", "variable"])
    return (both, both["source_right"][0]) if len(both) else None
