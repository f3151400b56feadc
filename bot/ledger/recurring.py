"""Expenses that recur each month until they are stopped."""

import json
import sqlite3
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby

from bot.ledger.given_facts import Recurring
from bot.shop.period import month_end
from bot.shop.word_forms import fold

_TOLD = "SELECT value FROM sayings WHERE kind = 'recurring' AND entry IN (SELECT id FROM live_entries) ORDER BY entry"


def save_recurring(db: sqlite3.Connection, entry: int, expense: Recurring) -> None:
    value = json.dumps(expense._asdict() | {"since": expense.since.isoformat()})
    db.execute("INSERT INTO sayings VALUES (?, 'recurring', ?, ?)", (entry, fold(expense.name), value))


def _spells(db: sqlite3.Connection) -> Iterator[tuple[Recurring, date]]:
    """Each with the day on which it ends. What is said later holds from its day on, whatever was said before."""

    def subject(expense: Recurring) -> tuple[str, str]:
        return fold(expense.name), fold(expense.channel)

    stored = (json.loads(value) for (value,) in db.execute(_TOLD))
    told = [Recurring(**fields | {"since": date.fromisoformat(fields["since"])}) for fields in stored]
    for _, group in groupby(sorted(told, key=subject), subject):
        end = date.max
        for expense in reversed(list(group)):
            if expense.amount is not None and expense.since < end:
                yield expense, end
            # A new sum takes the place of its whole month's payment. A stop leaves one that was due before it.
            end = min(end, expense.since if expense.amount is None else expense.since.replace(day=1))


def _due_days(expense: Recurring, end: date) -> Iterator[date]:
    day = expense.since
    while day < end:
        yield day
        last = month_end(month_end(day) + timedelta(1))
        day = last.replace(day=min(expense.since.day, last.day))


def payments(db: sqlite3.Connection, today: date) -> list[tuple[date, Recurring]]:
    """All that have fallen due."""
    tomorrow = today + timedelta(1)
    return [(day, expense) for expense, end in _spells(db) for day in _due_days(expense, min(end, tomorrow))]


def next_due(db: sqlite3.Connection, today: date) -> date | None:
    coming = (next((day for day in _due_days(expense, end) if day > today), None) for expense, end in _spells(db))
    return min(filter(None, coming), default=None)


def standing(db: sqlite3.Connection, today: date) -> list[Recurring]:
    """Those that will fall due again."""
    return [expense for expense, end in _spells(db) if any(day > today for day in _due_days(expense, end))]
