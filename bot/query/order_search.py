"""Finds orders by status, number or age."""

import json
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from bot.query.coverage import channels_of
from bot.query.query import Query
from bot.shop.errors import ToolError
from bot.shop.snapshot import Shop
from bot.shop.stored import (
    DAY,
    IN_PROGRESS,
    STATUS_CODES,
    STATUS_NAMES,
    Status,
    day_number,
    money,
    to_moment,
    wall_seconds,
)

Wanted = Literal[Status, "to_ship"]
_Stored = tuple[int, str, int, int, int]
_TOTALS = "SELECT count(*), sum(amount), sum(amount = 0) FROM orders"
_ROWS = "SELECT at, number, status, amount, channel FROM orders"


@dataclass(frozen=True, kw_only=True)
class OrderRow:
    number: str
    status: Status
    amount: Decimal | None
    placed: date
    age_days: int
    channel: str


@dataclass(frozen=True)
class StatusRow:
    status: Status
    count: int
    amount: Decimal
    unpriced: int = 0  # a marketplace's report gives no price for an order that was not bought out


class Search(NamedTuple):
    status: Wanted | None
    number: str | None
    older_than_days: int | None
    is_dated: bool
    limit: int | None


def find_orders(
    shop: Shop, scope: Query, search: Search, now: datetime, *, has_unnumbered: bool
) -> tuple[list[StatusRow], list[OrderRow]]:
    """The count and amount of each status, and the oldest orders."""
    start, end = day_number(scope.period.first) * DAY, (day_number(scope.period.last) + 1) * DAY - 1
    if search.older_than_days:
        end = min(end, wall_seconds(now) - search.older_than_days * DAY)
    # The index of statuses serves the plain case alone, so each further condition is added only where it is needed.
    condition = "status = :status AND at BETWEEN :start AND :end"
    if has_unnumbered:
        condition += " AND is_numbered"
    if scope.filters:
        condition += " AND channel IN (SELECT value FROM json_each(:channels))"
    # An order stays "paid" for ever in a file that tells of no shipping, so there it is not known to be waiting.
    if not search.number and (silent := [one.id for one in shop.about.channels if "shipping" not in one.runs]):
        condition += f" AND (:status != {STATUS_CODES['paid']} OR channel NOT IN ({', '.join(map(str, silent))}))"
    if search.number:
        condition = f"+{condition} AND number IN (SELECT value FROM json_each(:numbers))"
    given = {
        "start": start,
        "end": end,
        "limit": search.limit or -1,
        "numbers": search.number and _spellings(shop, search.number),
        "channels": json.dumps([channel.id for channel in channels_of(shop.about, scope)]),
    }
    totals, rows = [], []
    for name in statuses_of(search):
        values = given | {"status": STATUS_CODES[name]}
        count, amount, free = shop.db.execute(f"{_TOTALS} WHERE {condition}", values).fetchone()
        if count:
            totals.append(StatusRow(name, count, money(amount), free if name == "cancelled" else 0))
            rows += shop.db.execute(f"{_ROWS} WHERE {condition} ORDER BY at LIMIT :limit", values).fetchall()
    return totals, [_order(shop, row, now) for row in sorted(rows)[: search.limit]]


def statuses_of(search: Search) -> tuple[Status, ...]:
    wanted, number = search.status, search.number
    if wanted == "to_ship":
        return ("paid", "packing")
    if wanted:
        return (wanted,)
    return tuple(STATUS_CODES) if number else IN_PROGRESS


def _spellings(shop: Shop, number: str) -> str:
    bare = number.lstrip("#№ ")
    spellings = json.dumps([number, bare, f"#{bare}", bare.upper()])
    exists = "SELECT 1 FROM orders WHERE number IN (SELECT value FROM json_each(?)) AND +at NOT NULL"
    if not shop.db.execute(exists, (spellings,)).fetchone():
        raise ToolError("unknown", what="order", asked=number)
    return spellings


def _order(shop: Shop, row: _Stored, now: datetime) -> OrderRow:
    at, number, status, amount, channel = row
    return OrderRow(
        number=number,
        status=STATUS_NAMES[status],
        amount=money(amount) if amount or STATUS_NAMES[status] != "cancelled" else None,
        placed=to_moment(at).date(),
        age_days=max(0, (wall_seconds(now) - at) // DAY),
        channel=next(known.name for known in shop.about.channels if known.id == channel),
    )
