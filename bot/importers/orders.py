"""Merges one file's order lines into the snapshot, and sums up what the file held."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise

from bot.importers.products import NameTable, Products
from bot.importers.rows import Line, Refused
from bot.shop.period import Period
from bot.shop.units import SALE, STATUS_NAMES, Status, to_date

GAP_DAYS = 7
_STAGE = """
DROP TABLE IF EXISTS temp.staged;
DROP TABLE IF EXISTS temp.incoming;
CREATE TEMP TABLE staged (channel, number, at, status, kind, product, quantity, amount, discount, fee, cost, customer);
"""
_INCOMING = """
CREATE TEMP TABLE incoming AS
SELECT *, (SELECT id FROM orders o WHERE o.number = g.number AND o.channel = g.channel) AS known FROM (
    SELECT channel, number,
        min(at) FILTER (WHERE kind = 0) AS sold_at,
        sum(amount) FILTER (WHERE kind = 0) AS amount,
        coalesce(min(status) FILTER (WHERE status AND kind = 0), max(status) FILTER (WHERE status)) AS status,
        max(status) FILTER (WHERE status AND kind = 0) AS other_status,
        nullif(max(customer), 0) AS customer,
        sum(discount) AS discounts,
        sum(fee) AS fees,
        -sum(amount) FILTER (WHERE kind = 1) AS refunds,
        max(cost) >= 0 AS has_cost
    FROM staged GROUP BY number, channel
) g
"""
_BY_STATUS = """
SELECT coalesce(i.status, CASE WHEN sold_at IS NULL THEN (SELECT status FROM orders WHERE id = known) END, 5),
    count(sold_at), coalesce(sum(amount), 0), sum(discounts), coalesce(sum(refunds), 0), sum(fees), max(has_cost),
    count(*) FILTER (WHERE sold_at NOT NULL AND (SELECT at FROM orders WHERE id = known) NOT NULL)
FROM incoming i GROUP BY 1
"""


@dataclass(frozen=True)
class StatusTotals:
    status: Status
    orders: int
    sales: int
    discounts: int
    refunds: int
    fees: int
    has_cost: bool
    replaced: int


@dataclass(frozen=True)
class LoadedOrders:
    channels: list[str]
    span: Period
    gaps: list[Period]
    statuses: list[StatusTotals]


def load_orders(
    db: sqlite3.Connection, products: Products, lines: Iterator[Line], channel: str, name: str
) -> LoadedOrders:
    db.executescript(_STAGE)
    channels: dict[str, int] = {}
    db.execute("BEGIN")
    db.executemany(
        f"INSERT INTO staged VALUES ({', '.join('?' * 12)})", _staged(db, products, lines, channel, channels)
    )
    db.execute(_INCOMING)
    if clash := db.execute("SELECT number, status, other_status FROM incoming WHERE status != other_status").fetchone():
        raise Refused(
            "two_statuses", file=name, order=clash[0], first=STATUS_NAMES[clash[1]], second=STATUS_NAMES[clash[2]]
        )
    days = [
        day
        for (day,) in db.execute(
            "SELECT sold_at / 86400 FROM incoming WHERE sold_at NOT NULL UNION SELECT at / 86400 FROM staged WHERE kind > 0"
        )
    ]
    if not days:
        raise Refused("empty", file=name)
    totals = [StatusTotals(STATUS_NAMES[code], *sums) for code, *sums in db.execute(_BY_STATUS)]
    db.executemany("INSERT OR IGNORE INTO stale_days VALUES (?)", [(day,) for day in days])
    db.execute("INSERT OR IGNORE INTO stale_customers SELECT customer FROM incoming WHERE customer NOT NULL ORDER BY 1")
    db.execute("UPDATE about SET has_costs = has_costs OR ?", (any(row.has_cost for row in totals),))
    db.executescript((files("bot.importers") / "merge.sql").read_text("utf-8"))
    days.sort()
    return LoadedOrders(
        channels=list({key: name or channel for name, key in channels.items()}.values()),
        span=Period(to_date(days[0]), to_date(days[-1])),
        gaps=[Period(to_date(a + 1), to_date(b - 1)) for a, b in pairwise(days) if b - a > GAP_DAYS],
        statuses=totals,
    )


def _staged(
    db: sqlite3.Connection, products: Products, lines: Iterator[Line], default_channel: str, channels: dict[str, int]
) -> Iterator[tuple[object, ...]]:
    channel_table = NameTable(db, "channels")
    product_ids: dict[tuple[str, str, str, bool, bool], int] = {}
    for (
        order,
        at,
        kind,
        quantity,
        amount,
        sku,
        name,
        category,
        status,
        discount,
        fee,
        cost,
        customer,
        channel,
        service,
    ) in lines:
        described = (sku, name, category, kind == SALE and amount > 0, service)
        product = product_ids.get(described) or product_ids.setdefault(described, products.sold(*described))
        channel_id = channels.get(channel) or channels.setdefault(
            channel, channel_table.id_of(channel or default_channel)
        )
        yield channel_id, order, at, status, kind, product, quantity, amount, discount, fee, cost, customer
