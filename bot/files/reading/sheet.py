"""A table whose columns are known, as frames of typed values. Every layout is read through it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from types import SimpleNamespace
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import polars as pl
from polars import col

from bot.files.ahead import mapped_ahead
from bot.files.choices import Choices
from bot.files.facts import Export
from bot.files.reading.bad_rows import BadRows
from bot.files.reading.batches import batches_of, cell_of
from bot.files.reading.cells import CellReaders
from bot.files.reading.checks import Check, Fault, Skip
from bot.files.reading.columns import Column, Header, header_currency
from bot.files.reading.grid import MAX_ROWS, Cells, Grid, filled_texts
from bot.files.reading.remarks import Remarks
from bot.files.reading.unread_money import UnreadMoney
from bot.files.reading.values import ColumnReader, Read, columns_of
from bot.files.refusals import BadCell, NoData

T = TypeVar("T")


@dataclass
class Sheet:
    grid: Grid
    header: Header
    columns: dict[str, Column]
    places: dict[str, int]
    choices: Choices
    zone: ZoneInfo
    salt: bytes
    holds_returns: bool = False
    shared: dict[str, Any] = field(default_factory=dict)  # what one sheet of a file leaves for the next
    unread: UnreadMoney = field(default_factory=lambda: UnreadMoney(()))
    on_progress: Callable[[float], None] = lambda share: None

    def __post_init__(self) -> None:
        self.export, self.remarks = Export(), Remarks()
        self.note = self.remarks.note
        may_skip = self.choices.skip_bad_rows
        self.bad_rows = BadRows(self.grid.name, self.header, self.places, self.remarks, may_skip=may_skip)
        self.readers = CellReaders(self._cells_of_kinds, self.grid.delimiter, self.choices, self.zone, self.salt)
        for name in self.places:
            if self.columns[name].kind.startswith("money"):
                self.readers.currency(header_currency(self.title_of(name)))

    def batches(self) -> Iterator[pl.DataFrame]:
        """The rows whose cells can be read, with a column for each field: null where it is empty or absent.

        Besides, `row` is the row's number, `cells` its text, and `caption` the last row above it of a single cell.
        """
        width, caption = len(self.header.titles), None
        cells = pl.col(*map(str, range(width + 1)))
        for batch, fields in self._read_batches():
            lone = pl.when(col("filled") == 1).then(pl.coalesce(cells)) if batch["filled"].min() == 1 else None
            above = pl.lit(caption, pl.String) if lone is None else pl.coalesce(lone.forward_fill(), pl.lit(caption))
            rows = batch.select("row", cells=pl.struct(cells), caption=above)
            caption = rows["caption"][-1]
            self.unread.add(rows["cells"])
            too_wide = Fault(pl.lit(batch[str(width)].is_not_null()), "too_many_cells")
            yield self._with_values(rows.with_columns(self._absent()), fields, too_wide)
            self.on_progress(min(1, batch["row"][-1] / (self.grid.size or MAX_ROWS)))

    def whole(self, checked: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame | None:
        """All the rows that pass, for a layout that needs them together. None if there are none."""
        parts = [rows.drop("cells", strict=False) for rows in map(checked, self.batches()) if rows.height]
        return pl.concat(parts) if parts else None

    def each(self, convert: Callable[[Any], T]) -> Iterator[T]:
        """What `convert` makes of every row, for a table of records. It raises BadCell or NoData for one to leave out.

        An empty text is not null there. `row_number` and `cells` are those of the row that is being converted.
        """
        for rows in self.batches():
            left_out = []
            for values in rows.with_columns(col(pl.String).fill_null("")).iter_rows(named=True):
                self.row_number, self.cells = values["row"], _cells_in(values["cells"])
                try:
                    made = convert(SimpleNamespace(**values))
                except NoData as no_data:
                    self.remarks.skipped[no_data.reason] += 1
                except BadCell as error:
                    self.bad_rows.add(error, self.row_number, self.cells)
                else:
                    yield made
                    continue
                left_out.append(self.row_number)
            self.unread.take_back(rows.filter(col("row").is_in(left_out))["cells"])

    def kept(self, rows: pl.DataFrame, *checks: Check, by: str = "") -> pl.DataFrame:
        """The rows that pass. Any other is settled by the first check that it fails, with all that share its `by`."""
        if rows.is_empty():
            return rows
        failures = rows.with_columns(**{f"fails {place}": check.when for place, check in enumerate(checks)})
        failing = [place for place in range(len(checks)) if failures[f"fails {place}"].any()]
        if not failing:
            return rows
        first = pl.coalesce(pl.when(f"fails {place}").then(place) for place in failing)
        marked = failures.with_columns(failed=first)
        failed = marked.filter(col("failed").is_not_null())
        self._settle(failed.unique(by, keep="first", maintain_order=True) if by else failed, checks)
        return rows.join(failed, by, "anti", maintain_order="left") if by else rows.filter(marked["failed"].is_null())

    def with_parts_read(self, rows: pl.DataFrame, field: str, by: str, **kinds: str) -> pl.DataFrame:
        """Reads columns of text that a layout has cut out of one field's cells."""
        fields = {name: ColumnReader(name, kind, self.readers).read(rows[name]) for name, kind in kinds.items()}
        return self._with_values(rows, fields, blamed=field, by=by)

    def title_of(self, field: str) -> str:
        return self.header.titles[self.places[field]]

    def preamble(self) -> str:
        """The text above the header."""
        rows = self.grid.first_rows(self.header.row_number - 1)
        return " ".join(text for cells in rows for text in filled_texts(cells))

    def cells_of(self, *fields: str) -> Iterator[object]:
        """Reads the table again from its start."""
        places = [self.places[field] for field in fields if field in self.places]
        with closing(self.grid.rows()) as rows:
            for cells in islice(rows, self.header.row_number, MAX_ROWS):
                yield from (cells[place] for place in places if place < len(cells))

    def _read_batches(self) -> Iterator[tuple[pl.DataFrame, dict[str, Read]]]:
        readers = {
            name: ColumnReader(name, self.columns[name].kind, self.readers, self.header.scale_at(place))
            for name, place in self.places.items()
        }

        def read(batch: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, Read]]:
            return batch, {name: readers[name].read(batch[str(place)]) for name, place in self.places.items()}

        batches = batches_of(self.grid, self.header.row_number, len(self.header.titles))
        return mapped_ahead(read, (batch for batch in batches if not batch.is_empty()))

    def _absent(self) -> Iterable[pl.Expr]:
        for name in self.columns.keys() - self.places.keys():
            yield from (
                pl.lit(None, type_).alias(one) for one, type_ in columns_of(name, self.columns[name].kind).items()
            )

    def _with_values(
        self, rows: pl.DataFrame, fields: dict[str, Read], *earlier: Fault, blamed: str = "", by: str = ""
    ) -> pl.DataFrame:
        faults, values, notes = list(earlier), [], dict[str, pl.Series]()
        for name, (cells, columns, fault) in fields.items():
            values += columns
            if fault.null_count() < len(fault):
                notes |= {f"{name} fault": fault, f"{name} text": cells}
                why = col(f"{name} fault")
                faults.append(Fault(why.is_not_null(), why, blamed or name, col(f"{name} text")))
        return self.kept(rows.with_columns(*values, **notes), *faults, by=by).drop(*notes)

    def _settle(self, failed: pl.DataFrame, checks: tuple[Check, ...]) -> None:
        if "cells" in failed:
            self.unread.take_back(failed["cells"])
        faults = []
        for (place,), rows in failed.group_by("failed", maintain_order=True):
            check = checks[place]
            if isinstance(check, Skip):
                self.remarks.skipped[check.why] += rows.height
                continue
            reason = pl.lit(check.reason) if isinstance(check.reason, str) else check.reason
            value = (pl.lit("") if check.value is None else check.value).cast(pl.String)
            cells = col("cells") if "cells" in rows else pl.lit(None)
            faults.append(rows.select("row", reason=reason, field=pl.lit(check.field), value=value, cells=cells))
        for row, reason, name, value, texts in pl.concat(faults).sort("row").iter_rows() if faults else ():
            error = BadCell(reason, name, cell_of(value))
            if texts is None:
                self.bad_rows.reject(error, row)
            else:
                self.bad_rows.add(error, row, _cells_in(texts))

    def _cells_of_kinds(self, *kinds: str) -> Iterator[object]:
        return self.cells_of(*(name for name in self.places if self.columns[name].kind in kinds))


def _cells_in(texts: dict[str, str | None]) -> Cells:
    return list(map(cell_of, texts.values()))
