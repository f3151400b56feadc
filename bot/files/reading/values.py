"""From a column of text to typed values. A column repeats itself, so each distinct cell is read once."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import polars as pl
from polars import col

from bot.files.reading.batches import cell_of
from bot.files.reading.cells import CellReaders
from bot.files.reading.dates import YEARS
from bot.files.refusals import BadCell
from bot.shop.stored import DAY, SCALE, day_number

_WHOLE, _FRACTION, _TEXT, _FLAG = pl.Int64(), pl.Float64(), pl.String(), pl.Boolean()
# What a kind of cell gives: a column under its field's name, and perhaps others with a suffix. Any other gives text.
_COLUMNS: dict[str, dict[str, pl.DataType]] = {
    **{kind: {"": _WHOLE} for kind in ("money", "whole", "clock", "customer", "day_or_month")},
    **{kind: {"": _FRACTION} for kind in ("quantity", "quantity_left", "percent", "share")},
    "flag": {"": _FLAG},
    "moment": {"": _WHOLE, "_offset": _WHOLE},
    "days": {"": _WHOLE, "_last": _WHOLE},
    "money_or_percent": {"": _WHOLE, "_as_percent": _FRACTION},
    "flag_or_moment": {"": _FLAG, "_at": _WHOLE},
}
_KEPT_CELLS = 30_000
# Codes, sums and moments hardly repeat, so their plainest spellings are read by polars.
_PLAIN_SUM = r"^-?[0-9]{1,9}(?:[.,][0-9]{1,2})?$"  # a third digit might make thousands of it
_PLAIN_CODE = r"^[A-Za-z#_./-]{0,50}[0-9][0-9A-Za-z_./-]{0,100}$"
_ISO_DAY, _DOTTED_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}", r"[0-9]{2}\.[0-9]{2}\.[0-9]{4}"
_MINUTES, _SECONDS = "[0-9]{2}:[0-9]{2}", "[0-9]{2}:[0-9]{2}:[0-5][0-9]"
_EARLIEST, _TOO_LATE = (day_number(date(year, 1, 1)) * DAY for year in (YEARS.start, YEARS.stop))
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


class Read(NamedTuple):
    cells: pl.Series
    values: list[pl.Series]  # the field's columns. An empty cell gives nulls
    faults: pl.Series  # why a cell cannot be read


class ColumnReader:
    def __init__(self, field: str, kind: str, readers: CellReaders, scale: Decimal = Decimal(1)) -> None:
        self._kind, self._readers, self._field = kind, readers, field
        self._read = readers.zoned_moment if kind == "moment" else getattr(readers, kind)
        if kind.startswith(("money", "quantity")) and scale != 1:
            self._read = partial(self._read, scale=scale)
        self._is_unscaled_money = kind.startswith("money") and scale == 1
        self._columns = columns_of(field, kind)
        self._known = pl.DataFrame(schema={"cell": _TEXT, "is_known": _FLAG, **self._columns, "fault": _TEXT})

    def read(self, cells: pl.Series) -> Read:
        plain = self._plainly(cells)
        if plain is None:
            read = self._by_distinct_cells(cells)
        else:
            others = pl.select(pl.when(plain.is_null()).then(cells)).to_series()
            read = self._by_distinct_cells(others).with_columns(col(self._field).fill_null(plain))
        *values, faults = read.get_columns()
        return Read(cells, values, faults)

    def _by_distinct_cells(self, cells: pl.Series) -> pl.DataFrame:
        if self._known.height > _KEPT_CELLS:
            self._known = self._known.clear()
        if cells.null_count() == len(cells):
            return self._known.clear(len(cells)).drop("cell", "is_known")
        column = cells.to_frame("cell")
        values = column.join(self._known, "cell", "left", maintain_order="left")
        if values["is_known"].null_count() > cells.null_count():
            new = cells.filter(values["is_known"].is_null()).drop_nulls().unique()
            self._known = pl.concat([self._known, self._values_of(new)], rechunk=True)
            values = column.join(self._known, "cell", "left", maintain_order="left")
        return values.drop("cell", "is_known")

    def _values_of(self, cells: pl.Series) -> pl.DataFrame:
        nothing = None if len(self._columns) == 1 else (None, None)
        values: list[Any] = [nothing] * len(cells)
        faults: list[str | None] = [None] * len(cells)
        for place, cell in enumerate(map(cell_of, cells.to_list())):
            try:
                values[place] = nothing if cell == "" else self._read(cell)
            except BadCell as error:
                faults[place] = error.reason
        parts = [values] if nothing is None else zip(*values, strict=True)
        columns = dict(zip(self._columns, parts, strict=True))
        read = pl.DataFrame(
            {"cell": cells, "is_known": True, **columns, "fault": faults}, self._known.schema, strict=False
        )
        return read.with_columns(col(pl.String).replace("", None))

    def _plainly(self, cells: pl.Series) -> pl.Series | None:
        """Null for a cell that is spelled otherwise."""
        if self._kind == "code":
            return pl.select(pl.when(cells.str.contains(_PLAIN_CODE)).then(cells)).to_series()
        if self._is_unscaled_money:
            figures = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
            stored = (pl.when(cells.str.contains(_PLAIN_SUM)).then(figures) * SCALE).round().cast(pl.Int64)
            return pl.select(stored).to_series()
        first = cells.drop_nulls().first() if self._kind == "moment" else None
        shape = next((shape for shape in _PLAIN_MOMENTS if re.match(shape, str(first))), None)
        if not shape or (_DOTTED_DAY in shape and self._readers.date_order() == "mdy"):
            return None
        moments = cells.str.to_datetime(_PLAIN_MOMENTS[shape], strict=False, cache=False).dt.epoch("s")
        return pl.select(
            pl.when(cells.str.contains(shape), moments.is_between(_EARLIEST, _TOO_LATE, "left")).then(moments)
        ).to_series()
