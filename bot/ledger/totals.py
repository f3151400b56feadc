"""What a staged table comes to, for its receipt."""

import sqlite3
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from bot.ledger.staging import Staged
from bot.shop.stored import FEE_KINDS, STATUS_NAMES, Status

# A table that gives an order no status, or does not restate its sale, leaves the stored status.
_FATES = """
SELECT i.*, o.at NOT NULL AS is_stored, coalesce(
    iif(o.at NOT NULL AND NOT i.has_plain_sale AND (i.sold_at IS NULL OR o.status BETWEEN 2 AND 5), o.status, i.status),
    iif(o.at NOT NULL, o.status, 5)) AS fate
FROM incoming i LEFT JOIN orders o ON o.id = i.known
"""
_ORDERS = f"""
SELECT fate, count(*), sum(is_stored), count(*) - count(status),
    sum(amount) FILTER (WHERE is_simple), sum(discounts) FILTER (WHERE is_simple), sum(fees) FILTER (WHERE is_simple)
FROM ({_FATES}) WHERE sold_at NOT NULL GROUP BY fate
"""
_OTHER_LINES = f"""
SELECT i.fate, iif(s.status AND (s.entry OR s.kind = 0), s.status, i.fate) BETWEEN 2 AND 5, s.kind,
    sum(s.amount), sum(s.discount), sum(s.fee)
FROM ({_FATES}) i CROSS JOIN staged s USING (number, channel, part) WHERE NOT i.is_simple GROUP BY 1, 2, 3
"""
_KINDS = f"""
SELECT {", ".join(f"coalesce(sum(s.{kind}), 0)" for kind in FEE_KINDS)}
FROM ({_FATES}) i CROSS JOIN staged s USING (number, channel, part)
WHERE iif(s.status AND (s.entry OR s.kind = 0), s.status, i.fate) BETWEEN 2 AND 5
"""


class StatusTotal(NamedTuple):
    orders: int
    amount: int


@dataclass(frozen=True)
class Totals:
    statuses: dict[Status, StatusTotal]
    replaced: int
    without_status: int
    money: Counter[str]  # of what counts: sales, discounts, refunds, fees and each kind of fee; and `cancelled_lines`


def totals_of(db: sqlite3.Connection, staged: Staged) -> Totals:
    """Call it before the merge."""
    orders: Counter[int] = Counter()
    amounts: Counter[int] = Counter()
    money: Counter[str] = Counter()
    replaced = without_status = 0
    for fate, count, stored, blank, amount, discounts, fees in db.execute(_ORDERS).fetchall():
        orders[fate], amounts[fate] = count, amount or 0
        replaced, without_status = replaced + stored, without_status + blank
        if 2 <= fate <= 5:
            money.update(sales=amount or 0, discounts=discounts or 0, fees=fees or 0)
    for fate, counts, kind, amount, discounts, fees in db.execute(_OTHER_LINES).fetchall():
        if kind == 0 and counts == (2 <= fate <= 5):
            amounts[fate] += amount
        elif kind == 0:
            money["cancelled_lines"] += amount
        if counts:
            money.update(sales=amount * (kind == 0), refunds=-amount * (kind == 1), discounts=discounts, fees=fees)
    if staged.filled & set(FEE_KINDS) - {"commission"}:
        money.update(dict(zip(FEE_KINDS, db.execute(_KINDS).fetchone(), strict=True)))
    statuses = {STATUS_NAMES[fate]: StatusTotal(count, amounts[fate]) for fate, count in sorted(orders.items())}
    return Totals(statuses, replaced, without_status if "status" in staged.filled else 0, money)
