"""Frames into SQLite and out of it."""

import json
import sqlite3
from collections.abc import Iterable

import polars as pl

_MOST_VALUES = 10_000  # to a statement
ANY_OF = "(SELECT value FROM json_each(?))"


def listed(values: Iterable[int]) -> str:
    """The parameter of ANY_OF."""
    return json.dumps(list(values))


def selected(db: sqlite3.Connection, query: str, *values: object, texts: Iterable[str] = ()) -> pl.DataFrame:
    """Its columns are whole numbers, but for those named in `texts`."""
    cursor, are_texts = db.execute(query, values), set(texts)
    schema = {name: pl.String() if name in are_texts else pl.Int64() for name, *_ in cursor.description}
    columns = list(zip(*cursor.fetchall(), strict=True))
    return pl.DataFrame(columns or None, schema, orient="col")


def insert(db: sqlite3.Connection, table: str, frame: pl.DataFrame, verb: str = "INSERT") -> None:
    """Binding is the costly part, so a statement takes many rows, and a column of one number is written into it."""
    if frame.is_empty():
        return
    fixed = {column.name: text for column in frame if (text := _the_only_value(column))}
    bound = [column for column in frame if column.name not in fixed]
    row = f"({', '.join(fixed.get(name, '?') for name in frame.columns)})"
    head, step = f"{verb} INTO {table} ({', '.join(frame.columns)}) VALUES ", min(200, _MOST_VALUES // frame.width)
    values: list[object] = [None] * (len(frame) * len(bound))
    for place, column in enumerate(bound):
        values[place :: len(bound)] = column.to_list()
    whole, rest = divmod(len(frame), step)
    size = step * len(bound)
    if whole:
        db.executemany(head + ",".join([row] * step), (values[n * size : (n + 1) * size] for n in range(whole)))
    if rest:
        db.execute(head + ",".join([row] * rest), values[whole * size :])


def _the_only_value(column: pl.Series) -> str | None:
    if column.null_count() == len(column):
        return "NULL"
    if column.dtype.is_integer() and not column.null_count() and column.min() == column.max():
        return str(column[0])
    return None
