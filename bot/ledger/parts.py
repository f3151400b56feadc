"""An entry's facts on the disk, as Parquet.

Rows are kept in blocks by their order's id. Ids follow time, so a month is in few blocks, and a block has all that any
entry tells of its orders: it can be resolved alone.
"""

import io
import json
import sqlite3
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from polars import col

from bot.ledger.rows import bare_number, completed, day, joined, without_defaults
from bot.ledger.sql import ANY_OF, listed

PartKind = Literal["rows", "goods", "shares", "events"]
ORDERS_IN_A_BLOCK = 16_384
_SMALL = 2000  # rows. A year of weekly reports reads each of the earlier ones again and again
_ROWS = f"""SELECT id, entry, block, days, least_number, greatest_number FROM parts
WHERE kind = 'rows' AND entry IN {ANY_OF} ORDER BY id"""


class Part(NamedTuple):
    id: int
    entry: int
    block: int
    days: set[int]
    least_number: str
    greatest_number: str


class Parts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._small: dict[int, pl.DataFrame] = {}

    def last_order(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(last_order), 0) FROM parts").fetchone()[0])

    def add(self, entry: int, kind: PartKind, facts: pl.DataFrame) -> None:
        if not facts.is_empty():
            row = (entry, kind, _packed(facts))
            self._db.execute("INSERT INTO parts (entry, kind, block, days, packed) VALUES (?, ?, 0, '[]', ?)", row)

    def add_rows(self, entry: int, rows: pl.DataFrame) -> None:
        if rows.is_empty():
            return
        rows, blocks = without_defaults(rows), (rows["order_id"] // ORDERS_IN_A_BLOCK).to_numpy()
        for block in np.flatnonzero(np.bincount(blocks)).tolist():
            own = np.flatnonzero(blocks == block)
            part = rows[own[0] : own[-1] + 1]
            part = part[own - own[0]] if len(own) < len(part) else part.rechunk()
            bounds = completed(part).select(a=bare_number.min(), z=bare_number.max(), last=col("order_id").max())
            values = (entry, block, listed(days_of(completed(part))), *bounds.row(0), _packed(part))
            self._db.execute("INSERT INTO parts VALUES (NULL, ?, 'rows', ?, ?, ?, ?, ?, ?)", values)

    def delete(self, entry: int, kind: PartKind | None = None) -> None:
        self._db.execute("DELETE FROM parts WHERE entry = ? AND kind = coalesce(?, kind)", (entry, kind))
        self._small.clear()

    def of_rows(self, entries: Collection[int]) -> list[Part]:
        found = self._db.execute(_ROWS, (listed(entries),))
        return [Part(key, entry, block, set(json.loads(days)), *numbers) for key, entry, block, days, *numbers in found]

    def rows(self, parts: list[Part]) -> pl.DataFrame:
        return joined([self.read(part.id) for part in parts])

    def each(self, kind: PartKind, entries: Collection[int]) -> Iterator[tuple[int, pl.DataFrame]]:
        query = f"SELECT id, entry FROM parts WHERE kind = ? AND entry IN {ANY_OF} ORDER BY id"
        for key, entry in self._db.execute(query, (kind, listed(entries))).fetchall():
            yield entry, self.read(key)

    def has(self, kind: PartKind, entries: Collection[int]) -> bool:
        query = f"SELECT 1 FROM parts WHERE kind = ? AND entry IN {ANY_OF}"
        return self._db.execute(query, (kind, listed(entries))).fetchone() is not None

    def read(self, key: int) -> pl.DataFrame:
        if key in self._small:
            return self._small[key]
        frame = pl.read_parquet(self._db.execute("SELECT packed FROM parts WHERE id = ?", (key,)).fetchone()[0])
        if len(frame) <= _SMALL:
            self._small[key] = frame
        return frame


def by_block(parts: list[Part]) -> dict[int, list[Part]]:
    blocks: dict[int, list[Part]] = {}
    for part in parts:
        blocks.setdefault(part.block, []).append(part)
    return blocks


def days_of(rows: pl.DataFrame) -> list[int]:
    """Those that the rows fall on in any zone."""
    days = set(rows.select(day.unique()).to_series())
    return sorted({number + step for number in days for step in (-1, 0, 1)} if rows["is_instant"].any() else days)


def _packed(frame: pl.DataFrame) -> bytes:
    frame.write_parquet(file := io.BytesIO(), compression="zstd", compression_level=1, statistics=False)
    return file.getvalue()
