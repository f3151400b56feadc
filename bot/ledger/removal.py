"""Entries that leave the ledger and come back: removed, put back, and at last deleted."""

from collections.abc import Collection
from datetime import datetime

import polars as pl

from bot.ledger.drafts import Draft
from bot.ledger.judging import Judge
from bot.ledger.sources import all_sources
from bot.ledger.sql import ANY_OF, listed
from bot.shop.entries import expired

_OF_AN_ENTRY = ("claims", "sayings", "remembered", "sources")
_NAMES = {"mention": "mentions", "region": "regions", "coupon": "coupons", "reason": "reasons"}


def mark_removed(draft: Draft, entries: Collection[int], *, is_removed: bool) -> None:
    """An entry that counts again is held against those that came while it did not."""
    before = draft.live_entries()
    values = (draft.now if is_removed else None, listed(entries))
    draft.db.execute(f"UPDATE entries SET removed_at = ? WHERE id IN {ANY_OF}", values)
    after = draft.live_entries()
    rivals = before & after
    for entry in sorted(after - before):
        _link_again(draft, entry, rivals)
        rivals.add(entry)


def _link_again(draft: Draft, entry: int, rivals: set[int]) -> None:
    sources = all_sources(draft.db).values()
    rivals = rivals - {source.entry for source in sources if source.is_separate}
    own = [source for source in sources if source.entry == entry and source.holds in ("orders", "expenses")]
    if not own or not rivals or any(source.is_separate or source.is_coarse for source in own):
        return
    rows, linked = draft.parts.rows(draft.parts.of_rows([entry])), []
    for source in own:
        told = rows.filter(source=source.id)
        linked.append(
            told if told.is_empty() else Judge(draft, told, [source], rivals, restarts=False).judged(None).rows
        )
    draft.parts.delete(entry, "rows")
    draft.parts.add_rows(entry, pl.concat(linked))


def purge(draft: Draft, now: datetime) -> None:
    """Deletes the facts of entries whose time to be put back is over."""
    if entries := expired(draft.db, now):
        delete(draft, entries)
        _forget_unused_names(draft)
        draft.read_names()


def delete(draft: Draft, entries: Collection[int]) -> None:
    db, these = draft.db, listed(entries)
    db.execute(f"DELETE FROM struck WHERE witness IN {ANY_OF}", (these,))
    db.execute(f"DELETE FROM struck WHERE source IN (SELECT id FROM sources WHERE entry IN {ANY_OF})", (these,))
    for table in _OF_AN_ENTRY:
        db.execute(f"DELETE FROM {table} WHERE entry IN {ANY_OF}", (these,))
    for entry in entries:
        draft.parts.delete(entry)
    db.execute(f"DELETE FROM entries WHERE id IN {ANY_OF}", (these,))


def _forget_unused_names(draft: Draft) -> None:
    db = draft.db
    every_entry = [key for (key,) in db.execute("SELECT id FROM entries")]
    used: dict[str, set[int]] = {name: set() for name in _NAMES}
    used["reason"].update(
        draft.reasons.id_of(name)
        for (name,) in db.execute("SELECT name FROM expenses WHERE is_recurring AND kind != 'expenses'").fetchall()
    )
    for kind in ("rows", "shares"):
        for _, facts in draft.parts.each(kind, every_entry):
            for name in used.keys() & facts.columns:
                used[name].update(facts[name].unique())
    for name, table in _NAMES.items():
        db.execute(f"DELETE FROM {table} WHERE id NOT IN {ANY_OF}", (listed(used[name]),))
    db.execute("DELETE FROM customers WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer = customers.customer)")
