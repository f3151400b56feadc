"""A database is read again whenever it changes. Each reading takes the place of the last, so the ledger does not grow.

Its query may give only the latest days, so what a new reading does not reach is kept.
"""

from collections.abc import Collection

import polars as pl
from polars import col

from bot.ledger.drafts import Draft
from bot.ledger.removal import delete
from bot.ledger.rows import day

_FIRST_AT = "SELECT min(first_at) FROM sources WHERE entry = ?"


def supersede(draft: Draft, entry: int, predecessors: Collection[int]) -> None:
    for earlier in predecessors:
        if _is_within(draft, earlier, entry):
            draft.db.execute("UPDATE entries SET superseded_by = ? WHERE id = ?", (entry, earlier))


def _is_within(draft: Draft, earlier: int, later: int) -> bool:
    if draft.parts.has("rows", [earlier]):
        return _unreached(draft, earlier, later).is_empty()
    (first, later_first) = (draft.db.execute(_FIRST_AT, (entry,)).fetchone()[0] for entry in (earlier, later))
    if first is not None:
        return later_first is not None and later_first <= first
    # Of goods. Another day's count, and a cost that has since changed, are history that the past rests on.
    days = draft.db.execute("SELECT DISTINCT as_of FROM entries WHERE id IN (?, ?)", (earlier, later)).fetchall()
    old, new = (_history(draft, entry) for entry in (earlier, later))
    return len(days) == 1 and old <= new


def _history(draft: Draft, entry: int) -> set[tuple[object, ...]]:
    has_a_past = col("cost").is_not_null() | col("day").is_not_null()
    told = ("fact", "sku", "barcode", "name", "size", "colour", "cost", "cost_from", "day")
    return {row for _, goods in draft.parts.each("goods", [entry]) for row in goods.filter(has_a_past)[told].rows()}


def _unreached(draft: Draft, earlier: int, later: int) -> pl.DataFrame:
    rows, repeated = (draft.parts.rows(draft.parts.of_rows([entry])) for entry in (earlier, later))
    (first_at,) = draft.db.execute(_FIRST_AT, (later,)).fetchone()
    is_repeated = col("order_id").is_in(repeated["order_id"].implode())
    return rows.filter(~is_repeated, col("at").min().over("order_id") < (first_at or 1 << 62))


def compact(draft: Draft, origin: str) -> None:
    """The last two readings stay whole, so that the last can be taken back. Call it after the build."""
    query = "SELECT id FROM entries WHERE origin = ? AND removed_at IS NULL ORDER BY id"
    readings = [key for (key,) in draft.db.execute(query, (origin,))]
    old, live = readings[:-2], draft.live_entries()
    delete(draft, set(old) - live)
    for entry in live.intersection(old):
        draft.db.execute("UPDATE entries SET origin = '' WHERE id = ?", (entry,))
        if draft.parts.has("rows", [entry]):
            rows = _unreached(draft, entry, readings[-2])
            draft.parts.delete(entry, "rows")
            draft.parts.add_rows(entry, rows)
            draft.db.execute("UPDATE entries SET last_day = ? WHERE id = ?", (rows.select(day.max()).item(), entry))
