"""Facts that come from no file: a note's, or the demo's. `saving.save` makes an entry of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import polars as pl

from bot.files.facts import Expense, Export
from bot.shop.stored import ExpenseKind


class Recurring(NamedTuple):
    """Due on `since`, and on that day of each later month. A later one of the same name and channel ends it."""

    name: str
    since: date
    amount: int | None  # None stops it: nothing is due from `since` on
    kind: ExpenseKind = "expenses"
    channel: str = ""


@dataclass(frozen=True)
class GivenFacts:
    lines: pl.DataFrame | None = None  # of LINES. A note's are one sale for cash
    export: Export = field(default_factory=Export)
    expenses: Sequence[Expense] = ()
    shares: pl.DataFrame | None = None  # of SHARES
    events: pl.DataFrame | None = None  # of EVENTS
    goods: pl.DataFrame | None = None  # of GOODS
    plans: dict[date, int] = field(default_factory=dict)  # revenue, by the month's first day
    recurring: Sequence[Recurring] = ()
    stated: dict[str, str] = field(default_factory=dict)
