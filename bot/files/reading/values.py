"""From a column of text to typed values. A column repeats itself, so each distinct cell is read once."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

import polars as pl
from polars import col

from bot.files.reading.batches import cell_of
from bot.files.reading.cells import CellReaders
from bot.files.reading.dates import YEARS
from bot.files.refusals import BadCell

_WHOLE, _FRACTION, _TEXT, _FLAG = pl.Int64(), pl.Float64(), pl.String(), pl.Boolean()
# What a kind of cell gives: a column under its field's name, and perhaps others with a suffix. Any other gives text.
_COLUMNS: dict[str, dict[str, pl.DataType]] = {
    **{kind: {"": _WHOLE} for kind in ("money", "whole", "clock", "customer", "day_or_month")},
    **{kind: {"": _FRACTION} for kind in ("quantity", "percent", "share")},
    "flag": {"": _FLAG},
    "moment": {"": _WHOLE, "_offset": _WHOLE},
    "days": {"": _WHOLE, "_last": _WHOLE},
    "money_or_percent": {"": _WHOLE, "_as_percent": _FRACTION},
    "flag_or_moment": {"": _FLAG, "_at": _WHOLE},
}
_KEPT_CELLS = 50_000
# Codes and moments hardly repeat, so their plainest spellings are read by polars.
_PLAIN_CODE = r"^[A-Za-z#_./-]{0,50}[0-9][0-9A-Za-z_./-]{0,100}$"
_ISO_DAY, _DOTTED_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}", r"[0-9]{2}\.[0-9]{2}\.[0-9]{4}"
_MINUTES, _SECONDS = "[0-9]{2}:[0-9]{2}", "[0-9]{2}:[0-9]{2}:[0-5][0-9]"
_PLAIN_MOMENTS = {
    f"^{day}{mark}{clock}$": f"{day_format}{mark}{clock_format}"
    for day, day_format, marks in ((_ISO_DAY, "%Y-%m-%d", " T"), (_DOTTED_DAY, "%d.%m.%Y", " "))
    for mark in marks
    for clock, clock_format in ((_MINUTES, "%H:%M"), (_SECONDS, "%H:%M:%S"))
}


def columns_of(field: str, kind: str) -> dict[str, pl.DataType]:
    return {field + suffix: type_ for suffix, type_ in _COLUMNS.get(kind, {"": _TEXT}).items()}


def mapped(words: pl.Series, read: Callable[[str], Any], type_: pl.DataType | type[pl.DataType]) -> pl.Series:
    """What a function makes of each word. It gets an empty word for a null, and its BadCell gives a null."""

    def value_of(word: str) -> Any:
        with suppress(BadCell):
            return read(word)
        return None

    if words.null_count() == len(words):
        return pl.repeat(value_of(""), len(words), dtype=type_, eager=True)
    words = words.fill_null("")
    distinct = words.unique()
    return words.replace_strict(distinct, pl.Series(list(map(value_of, distinct)), dtype=type_), return_dtype=type_)


class ColumnReader:
    def __init__(self, field: str, kind: str, readers: CellReaders, scale: Decimal = Decimal(1)) -> None:
        self._kind, self._readers, self._field = kind, readers, field
        self._read = readers.zoned_moment if kind == "moment" else getattr(readers, kind)
        if kind.startswith(("money", "quantity")) and scale != 1:
            self._read = partial(self._read, scale=scale)
        self._schema = {"cell": _TEXT, **columns_of(field, kind), "fault": _TEXT}
        self._known = pl.DataFrame(schema=self._schema)

    def read(self, cells: pl.Series) -> pl.DataFrame:
        """The field's columns, and `fault`: why a cell cannot be read. An empty cell gives nulls."""
        column = cells.to_frame("cell")
        if self._known.height > _KEPT_CELLS:
            self._known = self._known.clear()
        if (new := column.drop_nulls().unique().join(self._known, "cell", "anti")).height:
            plain = self._plainly(new["cell"])
            others = new if plain is None else new.join(plain, "cell", "anti")
            read = pl.DataFrame(list(map(self._values, others["cell"])), self._schema, orient="row")
            self._known = pl.concat([self._known, read, *([] if plain is None else [plain])], how="diagonal")
        return column.join(self._known, "cell", "left", maintain_order="left").drop("cell")

    def _values(self, text: str) -> tuple[object, ...]:
        try:
            value = self._read(cell_of(text))
        except BadCell as error:
            return (text, *[None] * (len(self._schema) - 2), error.reason)
        if isinstance(value, tuple):
            return (text, *value, None)
        return text, float(value) if isinstance(value, Decimal) else None if value == "" else value, None

    def _plainly(self, cells: pl.Series) -> pl.DataFrame | None:
        if self._kind == "code":
            return cells.to_frame().filter(col("cell").str.contains(_PLAIN_CODE)).with_columns(**{self._field: "cell"})
        shape = next((shape for shape in _PLAIN_MOMENTS if re.match(shape, cells[0])), None)
        if self._kind != "moment" or not shape or (_DOTTED_DAY in shape and self._readers.date_order() == "mdy"):
            return None
        moment = col("cell").str.to_datetime(_PLAIN_MOMENTS[shape], strict=False, cache=False)
        plain = cells.to_frame().filter(col("cell").str.contains(shape)).with_columns(moment=moment)
        plain = plain.filter(col("moment").dt.year().is_between(YEARS[0], YEARS[-1]))
        return plain.select("cell", col("moment").dt.epoch("s").alias(self._field))
