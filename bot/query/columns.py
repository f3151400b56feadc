"""Columns of whole numbers as SQLite keeps them: one blob for each month, in the narrowest type that holds it.

A query reads only the columns and months that it needs, straight from the file, so nothing large stays in memory.
A column of zeros is not stored at all.
"""

import sqlite3
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bot.shop.period import Period
from bot.shop.stored import day_number

Part = Literal["facts", "days", "goods"]
_TYPES = ("<u1", "<u2", "<i4", "<i8")
_LONGEST_MONTH = 31
_STORED = "SELECT month, rowid, type FROM columns WHERE part = ? AND name = ? AND month BETWEEN ? AND ? ORDER BY month"


def write_month(db: sqlite3.Connection, month: date, parts: Mapping[Part, pl.DataFrame]) -> None:
    """Replaces the month's columns. Each frame is in the order of its column `day`."""
    db.execute("DELETE FROM columns WHERE month = ?", (day_number(month),))
    for part, frame in parts.items():
        _write_columns(db, part, month, frame)


def _write_columns(db: sqlite3.Connection, part: Part, month: date, frame: pl.DataFrame) -> None:
    for column in frame:
        values = column.to_numpy()
        if values.any():
            low, high = int(values.min()), int(values.max())
            narrowest = next(kind for kind in _TYPES if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max)
            row = (part, column.name, day_number(month), narrowest, values.astype(narrowest).tobytes())
            db.execute("INSERT INTO columns VALUES (?, ?, ?, ?, ?)", row)


def read_columns(db: sqlite3.Connection, part: Part, period: Period, names: Iterable[str]) -> pl.DataFrame:
    """The rows of the period's whole days. Cast a column before adding it up: its type is as narrow as can be."""
    first, last = day_number(period.first), day_number(period.last)

    def stored(name: str) -> dict[int, tuple[int, str]]:
        found = db.execute(_STORED, (part, name, day_number(period.first.replace(day=1)), last))
        return {month: (row, kind) for month, row, kind in found}

    spans = {}
    for month, place in stored("day").items():
        if first <= month and month + _LONGEST_MONTH <= last:
            spans[month] = range(_length(db, *place))
        else:
            days = _values(db, *place)
            spans[month] = range(bisect_left(days, first, key=int), bisect_right(days, last, key=int))

    def column(name: str) -> NDArray[Any]:
        places = stored(name)
        kinds = [places[month][1] if month in places else _TYPES[0] for month in spans]
        # Filled a month at a time, since fresh memory costs more than the reading does.
        whole, start = np.zeros(sum(map(len, spans.values())), max(kinds, key=_TYPES.index, default="<i4")), 0
        for month, span in spans.items():
            if month in places:
                whole[start : start + len(span)] = _values(db, *places[month], span)
            start += len(span)
        return whole

    return pl.DataFrame({name: column(name) for name in names})


def _length(db: sqlite3.Connection, row: int, kind: str) -> int:
    with db.blobopen("columns", "packed", row, readonly=True) as blob:
        return len(blob) // np.dtype(kind).itemsize


def _values(db: sqlite3.Connection, row: int, kind: str, span: range | None = None) -> NDArray[Any]:
    size = np.dtype(kind).itemsize
    with db.blobopen("columns", "packed", row, readonly=True) as blob:
        blob.seek(span.start * size if span else 0)
        return np.frombuffer(blob.read(-1 if span is None else len(span) * size), kind)
