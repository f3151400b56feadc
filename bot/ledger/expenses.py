"""Merges one file's expenses into the snapshot."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from bot.files.refusals import Refused
from bot.files.rows import Expense
from bot.ledger.coverage import GAP_DAYS, Source, add_source, derive_coverage
from bot.ledger.products import NameTable, Products
from bot.shop.period import Period, month_end
from bot.shop.stored import DAY, ExpenseKind, Facet, day_number, to_date
from bot.shop.word_forms import fold


@dataclass(frozen=True)
class LoadedExpenses:
    span: Period
    totals: Counter[ExpenseKind]
    replaced: int
    also_reported: int  # rows of a kind of fee that the channel's own report gives for that day too


def load_expenses(db: sqlite3.Connection, products: Products, expenses: Iterable[Expense], name: str) -> LoadedExpenses:
    """A row replaces an earlier import's rows of the same day, name, channel and product."""
    channels = NameTable(db, "channels")
    rows = [
        (
            expense.at // DAY,
            expense.name,
            expense.kind,
            channels.id_of(expense.channel) if expense.channel else 0,
            products.named(expense.sku) if expense.sku else 0,
            expense.amount,
        )
        for expense in expenses
    ]
    if not rows:
        raise Refused("empty", file=name)
    incoming = {(day, fold(label), channel, product) for day, label, _, channel, product, _ in rows}
    replaced = [
        (key,)
        for key, day, label, channel, product in db.execute("SELECT rowid, day, name, channel, product FROM expenses")
        if (day, fold(label), channel, product) in incoming
    ]
    db.executemany("DELETE FROM expenses WHERE rowid = ?", replaced)
    db.executemany("INSERT INTO expenses VALUES (?, ?, ?, ?, ?, ?)", rows)
    also_reported = sum(_is_reported(db, channel, kind, day) for day, _, kind, channel, *_ in rows if channel)
    totals: Counter[ExpenseKind] = Counter()
    days_of: dict[int, set[int]] = defaultdict(set)
    kinds_of: dict[int, set[Facet]] = defaultdict(set)
    for day, _, kind, channel, _, amount in rows:
        totals[kind] += amount
        days_of[channel].add(day)
        kinds_of[channel] |= {kind, "fees"} if kind == "commission" else {kind}
    for channel, days in days_of.items():
        add_source(db, Source(channel, *_covered(sorted(days)), kinds_of[channel], is_whole=True))
        derive_coverage(db, channel)
    every_day = {day for day, *_ in rows}
    db.executemany("INSERT OR IGNORE INTO stale_days VALUES (?)", [(day,) for day in every_day])
    return LoadedExpenses(
        Period(to_date(min(every_day)), to_date(max(every_day))), totals, len(replaced), also_reported
    )


def _is_reported(db: sqlite3.Connection, channel: int, kind: ExpenseKind, day: int) -> bool:
    if kind == "expenses":
        return False
    charged = f"""SELECT 1 FROM lines l CROSS JOIN orders o ON o.id = l.order_id
        WHERE l.at BETWEEN ? * {DAY} AND ? * {DAY} - 1 AND l.{kind} AND o.channel = ? LIMIT 1"""
    return db.execute(charged, (day, day + 1, channel)).fetchone() is not None


def _covered(days: list[int]) -> tuple[int, int]:
    """Daily charges cover their own days. Rent paid once a month covers the whole of that month."""
    if len(days) > GAP_DAYS and all(later - earlier <= GAP_DAYS for earlier, later in pairwise(days)):
        return days[0], days[-1]
    return day_number(to_date(days[0]).replace(day=1)), day_number(month_end(to_date(days[-1])))
