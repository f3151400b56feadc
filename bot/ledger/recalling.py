"""Reads back the stored rows that a table must be held against, and no others."""

from collections.abc import Collection

import polars as pl
from polars import col

from bot.files.facts import on_wall_clock
from bot.ledger.drafts import Draft
from bot.ledger.parts import Part, by_block
from bot.ledger.rows import bare_number, day, joined


def ready(draft: Draft, rows: pl.DataFrame) -> pl.DataFrame:
    """Rows as they are compared and resolved."""
    return draft.mentions.described(on_wall_clock(rows, draft.zone))


def recalled(draft: Draft, entries: Collection[int], days: range, numbers: pl.Series | None = None) -> pl.DataFrame:
    """All that these entries tell of the orders with a row on one of the days, or with one of the bare numbers."""
    blocks = by_block(draft.parts.of_rows(entries))
    numbers = numbers.unique().sort() if blocks and numbers is not None else pl.Series(dtype=pl.String)
    is_wanted = day.is_between(days.start, days.stop - 1) | bare_number.is_in(numbers.implode())
    found = []
    for parts in blocks.values():
        if any(not part.days.isdisjoint(days) or _may_have(part, numbers) for part in parts):
            rows = on_wall_clock(draft.parts.rows(parts), draft.zone)
            wanted = rows.filter(is_wanted)["order_id"]
            found.append(rows.filter(col("order_id").is_in(wanted.implode())))
    return ready(draft, joined(found))


def _may_have(part: Part, numbers: pl.Series) -> bool:
    return numbers.search_sorted(part.least_number, "left") < numbers.search_sorted(part.greatest_number, "right")
