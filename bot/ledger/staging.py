"""Puts a table's lines in `staged`, and a row for each of its orders in `incoming`."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import Any

from bot.files.rows import UNKNOWN, Fees, Line, LineColumns, in_columns
from bot.ledger.products import NameTable, Products
from bot.shop.stored import DAY, FEE_KINDS, HOUR

_ZEROS = ("part", "kind", "status", "discount", "fee", "customer", "region", "coupon", "entry", *FEE_KINDS)
# `part` tells apart the orders of one number: a sales log's rows, or receipts whose numbering began again.
_STAGED = f"""
DROP TABLE IF EXISTS temp.staged;
CREATE TEMP TABLE staged (
    number, channel, position, at, product, quantity, amount, cost DEFAULT {UNKNOWN}, paid,
    {", ".join(f"{name} DEFAULT 0" for name in _ZEROS)},
    PRIMARY KEY (number, channel, part, position)
) WITHOUT ROWID;
"""
_INCOMING = """
CREATE TEMP TABLE incoming AS
SELECT number, channel, part, min(at) AS sold_at, max(at) AS last_sold_at, sum(amount) AS amount,
    nullif({min_status}, 0) AS status, nullif({customer}, 0) AS customer, {region} AS region, {coupon} AS coupon,
    {discount} AS discounts, {fee} AS fees, TRUE AS has_plain_sale,
    {kind} = 0 AND {entry} = 0 AND {min_status} = {status} AS is_simple,
    CAST(NULL AS INTEGER) AS known, part AS series
FROM staged GROUP BY number, channel, part
"""
# Most orders are sale lines of one status. The rest are worth the slower look.
_NOT_SIMPLE = """
UPDATE incoming SET (sold_at, last_sold_at, amount, has_plain_sale, status) = (
    SELECT coalesce(min(at) FILTER (WHERE kind = 0 AND NOT entry), min(at) FILTER (WHERE kind = 0)),
        max(at) FILTER (WHERE kind = 0 AND NOT entry),
        sum(amount) FILTER (WHERE kind = 0),
        max(kind = 0 AND NOT entry),
        coalesce(
            min(status) FILTER (WHERE kind = 0 AND status BETWEEN 2 AND 5),
            min(status) FILTER (WHERE kind = 0 AND status),
            max(status) FILTER (WHERE status))
    FROM staged s WHERE (s.number, s.channel, s.part) = (incoming.number, incoming.channel, incoming.part))
WHERE NOT is_simple
"""


@dataclass
class Staged:
    rows: int = 0
    filled: set[str] = field(default_factory=set)  # the columns that are anywhere other than their default
    channels: dict[int, str] = field(default_factory=dict)
    first_at: int = 0
    last_at: int = 0
    times_of_day: set[int] = field(default_factory=set)  # a few of them

    @property
    def has_times(self) -> bool:
        """Midnight in another zone gives every row the same whole hour."""
        is_constant = len(self.times_of_day) == 1 and self.rows > 20 and min(self.times_of_day) % HOUR == 0
        return any(self.times_of_day) and not is_constant

    @property
    def span(self) -> tuple[int, int]:
        """The moments that the table speaks for. With no times of day, that is its days whole."""
        return (
            (self.first_at, self.last_at)
            if self.has_times
            else (self.first_at // DAY * DAY, self.last_at // DAY * DAY + DAY - 1)
        )


def stage(
    db: sqlite3.Connection, products: Products, lines: Iterable[Line | LineColumns], default_channel: str
) -> Staged:
    db.executescript(_STAGED)
    db.execute("BEGIN")
    staged = Staged()
    for columns in _batches(db, products, in_columns(lines), default_channel, staged):
        # Many rows to a statement, and only the columns that hold something: binding is the costly part.
        row = f"({','.join('?' * len(columns))})"
        rows = ",".join([row] * len(columns["at"]))
        values = list(chain.from_iterable(zip(*columns.values(), strict=True)))
        db.execute(f"INSERT INTO staged ({', '.join(columns)}) VALUES {rows}", values)
        _note(staged, columns)
    return staged


def _batches(
    db: sqlite3.Connection, products: Products, batches: Iterator[LineColumns], default_channel: str, staged: Staged
) -> Iterator[dict[str, Sequence[Any]]]:
    channels, product_of = NameTable(db, "channels"), cache(products.sold)
    ids_of = {"region": cache(NameTable(db, "regions").id_of), "coupon": cache(NameTable(db, "coupons").id_of)}

    @cache
    def channel_of(name: str) -> int:
        key = channels.id_of(name or default_channel)
        staged.channels.setdefault(key, name or default_channel)
        return key

    for given in batches:
        positions = range(staged.rows, staged.rows + len(given["at"]))
        are_paid = [amount > 0 for amount in given["amount"]]
        columns = {name: given[name] for name in ("at", "quantity", "amount")} | {
            "number": given["order"],
            "channel": list(map(channel_of, given["channel"])),
            "position": positions,
            "product": list(map(product_of, given["sku"], given["name"], given["category"], are_paid)),
        }
        columns |= {name: given[name] for name in ("kind", "status", "discount", "fee", "customer") if any(given[name])}
        for name, id_of in ids_of.items():
            if any(given[name]):
                columns[name] = [id_of(text) if text else 0 for text in given[name]]
        yield columns | _rare_columns(given, positions)


def _rare_columns(given: LineColumns, positions: range) -> dict[str, Sequence[Any]]:
    columns: dict[str, Sequence[Any]] = {}
    if max(given["cost"]) != UNKNOWN:
        columns["cost"] = given["cost"]
    if given["paid"].count(None) < len(positions):
        columns["paid"] = given["paid"]
    if not all(given["order"]):
        columns["part"] = [
            0 if number else position for number, position in zip(given["order"], positions, strict=True)
        ]
    if any(given["entry"]):
        columns["entry"] = [zlib.crc32(entry.encode(errors="replace")) + 1 if entry else 0 for entry in given["entry"]]
    if any(given["fee"]) or any(given["fees"]):
        fees = [kinds or Fees(commission=fee) for fee, kinds in zip(given["fee"], given["fees"], strict=True)]
        columns |= {
            kind: values for kind, values in zip(FEE_KINDS, zip(*fees, strict=True), strict=True) if any(values)
        }
    return columns


def _note(staged: Staged, columns: dict[str, Sequence[Any]]) -> None:
    moments = columns["at"]
    staged.first_at = min(staged.first_at, *moments) if staged.rows else min(moments)
    staged.last_at = max(staged.last_at, *moments)
    staged.rows += len(moments)
    staged.filled.update(columns)
    if len(staged.times_of_day) < 2:
        staged.times_of_day.update(at % DAY for at in moments)


def group_orders(db: sqlite3.Connection, staged: Staged) -> None:
    sums = {name: f"max({name})" for name in ("status", "customer", "region", "coupon", "kind", "entry")}
    sums |= {"discount": "sum(discount)", "fee": "sum(fee)"}
    used = {name: aggregate if name in staged.filled else "0" for name, aggregate in sums.items()}
    db.execute("DROP TABLE IF EXISTS temp.incoming")
    db.execute(_INCOMING.format(**used, min_status="min(status)" if "status" in staged.filled else "0"))
    db.execute(_NOT_SIMPLE)
