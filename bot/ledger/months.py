"""Resolves the ledger month by month, each block of orders once."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date

import polars as pl
from polars import col

from bot.files.ahead import mapped_ahead
from bot.files.facts import on_wall_clock
from bot.ledger.drafts import Draft
from bot.ledger.parts import by_block, days_of
from bot.ledger.resolving import resolved
from bot.ledger.rows import day, joined
from bot.ledger.sources import struck_rows
from bot.ledger.sql import ANY_OF, listed, selected
from bot.shop.period import month_end
from bot.shop.stored import day_number, to_date


def month_of(number: int) -> date:
    return to_date(number).replace(day=1)


def days_in(month: date) -> range:
    return range(day_number(month), day_number(month_end(month)) + 1)


def months_touched_by(draft: Draft, changed: Collection[int]) -> set[date]:
    """Those with a row of any order that these entries tell of, or have struck out."""
    struck = selected(draft.db, f"SELECT order_id FROM struck WHERE witness IN {ANY_OF}", listed(changed))["order_id"]
    days: set[int] = set()
    for parts in by_block(draft.parts.of_rows({*changed, *draft.live_entries()})).values():
        own, others = ([part for part in parts if (part.entry in changed) == wanted] for wanted in (True, False))
        days.update(*(part.days for part in own))
        if others and (own or len(struck)):
            touched = pl.concat([draft.parts.rows(own)["order_id"], struck.cast(pl.UInt32)])
            days.update(days_of(draft.parts.rows(others).filter(col("order_id").is_in(touched.implode()))))
    return set(map(month_of, days))


def lines_by_month(draft: Draft, months: Collection[date], ranks: pl.DataFrame) -> Iterator[tuple[date, pl.DataFrame]]:
    """In the order of time. A block's lines of later months wait until those come."""
    blocks, struck = by_block(draft.parts.of_rows(draft.live_entries())), struck_rows(draft.db)
    wanted = {number for month in months for number in days_in(month)}
    in_month: dict[date, list[int]] = defaultdict(list)
    for block, parts in blocks.items():
        if days := wanted.intersection(number for part in parts for number in part.days):
            in_month[month_of(min(days))].append(block)
    waiting: dict[date, list[pl.DataFrame]] = defaultdict(list)
    no_lines = resolved(draft.mentions.described(joined([])), ranks, struck)

    def of_month(stored: tuple[date, dict[int, pl.DataFrame]]) -> tuple[date, pl.DataFrame]:
        month, rows_by_block = stored
        for block, stored_rows in rows_by_block.items():
            rows = on_wall_clock(stored_rows, draft.zone)
            if not all(part.days <= wanted for part in blocks[block]):
                rows = rows.filter(col("order_id").is_in(col("order_id").filter(day.is_in(wanted)).implode()))
            lines = resolved(draft.mentions.described(rows), ranks, struck).select(no_lines.columns)
            for own in {month_of(number) for number in lines.select(day.unique()).to_series()}.intersection(months):
                waiting[own].append(lines.filter(day.is_between(days_in(own)[0], days_in(own)[-1])))
        return month, pl.concat(waiting.pop(month, [no_lines]), how="vertical_relaxed")

    stored = (
        (month, {block: draft.parts.rows(blocks[block]) for block in in_month[month]}) for month in sorted(months)
    )
    return mapped_ahead(of_month, stored)
