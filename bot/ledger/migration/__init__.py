"""Makes a shop's file of format 1 or 2 the first entry of a ledger.

It is built aside and renamed, so a kill leaves the old file. That file stays beside the new one as a backup.
"""

import filecmp
import shutil
import sqlite3
from datetime import datetime
from pathlib import Path

from polars import col

from bot.files.facts import EVENTS, Expense, Export, shaped
from bot.ledger.admitting import NewEntry
from bot.ledger.arrivals import Arrival, arrival_of
from bot.ledger.building import build
from bot.ledger.drafts import Draft, drafting
from bot.ledger.migration.old_goods import goods_of
from bot.ledger.migration.old_orders import OldOrders
from bot.ledger.sql import selected
from bot.ledger.swap import rename
from bot.shop.snapshot import FORMAT_VERSION, Snapshot, open_store, version_of
from bot.shop.stored import DAY


def migrate(snapshot: Snapshot, now: datetime) -> None:
    """Does nothing to a file of the present format. Hold the lock around this."""
    with open_store(snapshot.shop_path) as old:
        version = version_of(old)
        if version == FORMAT_VERSION:
            return
        kind = old.execute("SELECT kind FROM about").fetchone()[0]
    for path in filter(Path.exists, (snapshot.shop_path, snapshot.analytics_path)):
        _back_up(path, version)
    with drafting(snapshot, now, anew=kind) as draft, open_store(snapshot.shop_path) as old:
        entry = NewEntry.begin(draft, "migrated", snapshot.shop_path.name)
        _copy_about(old, entry, version)
        OldOrders(old, entry, version).copy()
        draft.parts.add(entry.id, "goods", goods_of(old))
        if version > 1:
            _copy_expenses(old, entry)
        _copy_events(snapshot, entry)
        _date_its_goods(draft, entry.id)
        build(draft)


def _back_up(path: Path, version: int) -> None:
    """A backup that is there already is of a home that was migrated before, and is never written over."""
    names = (f"{path.name}.format-{version}{f'.{copy}' if copy else ''}" for copy in range(1000))
    for backup in map(path.with_name, names):
        if not backup.exists():
            part = backup.with_name(f"{backup.name}.part")
            shutil.copy(path, part)
            rename(part, backup)
        if filecmp.cmp(path, backup, shallow=False):
            return


def _copy_about(old: sqlite3.Connection, entry: NewEntry, version: int) -> None:
    db = entry.draft.db
    currency, imported_at, salt = old.execute("SELECT currency, imported_at, salt FROM about").fetchone()
    is_assumed = version > 1 and old.execute("SELECT currency_is_assumed FROM about").fetchone()[0]
    db.execute("UPDATE about SET salt = ?, imported_at = ?, owners_currency = ?", (salt, imported_at, currency))
    db.execute("UPDATE entries SET received_at = ?, currency = ?", (imported_at, None if is_assumed else currency))
    for table in ("channels", "regions", "coupons") if version > 1 else ("channels",):
        db.executemany(f"INSERT INTO {table} (id, name) VALUES (?, ?)", old.execute(f"SELECT id, name FROM {table}"))
    db.executemany("INSERT INTO remembered VALUES (?, ?, ?)", old.execute("SELECT *, ? FROM remembered", (entry.id,)))
    if version > 1:
        plans = old.execute("SELECT ?, month, revenue FROM plans", (entry.id,))
        db.executemany("INSERT INTO sayings VALUES (?, 'plan', ?, ?)", plans)


def _copy_expenses(old: sqlite3.Connection, entry: NewEntry) -> None:
    query = f"""SELECT day * {DAY}, e.name, kind, amount, coalesce(c.name, ''), coalesce(p.sku, '') FROM expenses e
        LEFT JOIN channels c ON c.id = e.channel LEFT JOIN products p ON p.id = e.product"""
    db = entry.draft.db
    if arrival := arrival_of(entry.draft, "", "expenses", map(Expense._make, old.execute(query)), "", Export()):
        (claimed,) = db.execute("SELECT coalesce(max(rowid), 0) FROM claims").fetchone()
        entry.admit(arrival)
        db.execute("DELETE FROM claims WHERE rowid > ?", (claimed,))  # those of its files have been copied


def _copy_events(snapshot: Snapshot, entry: NewEntry) -> None:
    if not snapshot.analytics_path.exists():
        return
    with open_store(snapshot.analytics_path) as old:
        counts = selected(old, f"SELECT sku, day * {DAY} AS at, views, carts FROM events", texts=["sku"])
    events = counts.unpivot(["views", "carts"], index=["sku", "at"], value_name="times")
    if not events.is_empty():
        entry.admit(Arrival("", "events", shaped(events.with_columns(is_cart=col("variable") == "carts"), EVENTS)))


def _date_its_goods(draft: Draft, entry: int) -> None:
    """Its stock had no day, and stood whatever was sold."""
    draft.db.execute(
        f"UPDATE entries SET as_of = max(received_at / {DAY}, coalesce(last_day, 0)) WHERE id = ?", (entry,)
    )
