"""A table whose layout is known: its rows as typed values, with every failure placed by row and column."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from operator import getitem, itemgetter
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from bot.importers.cells import CellReaders
from bot.importers.choices import Choices
from bot.importers.layout import Layout, header_currency, header_key
from bot.importers.rows import BadCell, Refused
from bot.importers.tables import MAX_ROWS, Cells, Table

T = TypeVar("T")
KEPT_EXAMPLES = 5
PROGRESS_EVERY = 20_000
_REMEMBERED_CELLS = 20_000
_TOTALS = re.compile(r"(?:общий |grand |sub)?(?:итого?|всего|totals?|sum|сумма)(?: по .*| за .*| for .*)?\W*", re.I)


class _Column(dict[object, object]):
    """Remembers what each cell was read as: a column repeats a few values, and reading one is the costly part."""

    def __init__(self, field: str, read: Callable[[object], object]) -> None:
        self.field, self.read = field, read

    def __missing__(self, cell: object) -> object:
        if len(self) > _REMEMBERED_CELLS:
            self.clear()
        try:
            value = self[cell] = self.read(cell)
        except BadCell as error:
            error.field = self.field
            raise
        return value


class Sheet:
    def __init__(
        self,
        table: Table,
        layout: Layout,
        header: tuple[int, Cells],
        choices: Choices,
        zone: ZoneInfo,
        salt: bytes,
    ) -> None:
        self.table, self.layout, self.choices = table, layout, choices
        self.header_row, self.header = header
        self.places = layout.match([header_key(cell) for cell in self.header], choices.columns)
        self.readers = CellReaders(self._cells_of, table.delimiter, choices, zone, salt)
        for field, place in self.places.items():
            if layout.columns[field].kind in ("money", "discount"):
                self.readers.currency(header_currency(self.header[place]))
        self.row_number = self.header_row
        self.skipped: Counter[str] = Counter()
        self.bad_rows: list[BadCell] = []
        self.notes: dict[str, dict[str, int]] = {}  # a platform's remarks for the receipt, with their figures
        self.on_progress: Callable[[float], None] = lambda share: None

    def each(self, convert: Callable[[Any], T]) -> Iterator[T]:
        """What `convert` makes of every row. It raises BadCell for one that makes no sense."""
        width, row_type, new = len(self.header), self.layout.row, tuple.__new__
        columns = [_Column(field, getattr(self.readers, column.kind)) for field, column in self.layout.columns.items()]
        pick = itemgetter(*(self.places.get(field, width) for field in self.layout.columns))
        with closing(self.table.rows()) as rows:
            for number, cells in enumerate(islice(rows, self.header_row, None), self.header_row + 1):
                self.row_number = number
                if not number % PROGRESS_EVERY:
                    self._advance()
                try:
                    if len(cells) != width:
                        self._fit(cells)
                    cells.append("")  # what a field without a column reads
                    made = convert(new(row_type, map(getitem, columns, pick(cells))))
                except BadCell as error:
                    self._pass_over(cells, error)
                else:
                    yield made

    def reject(self, error: BadCell, row_number: int) -> None:
        place = self.places.get(error.field)
        header = error.field if place is None else str(self.header[place]).strip()
        column = header if header_key(header) == header_key(error.field) else f"{header} ({error.field})"
        error.details |= {"file": self.table.name, "row": str(row_number), "column": column}
        # These two are doubts about the whole file: skipping the rows that show them would drop good data.
        if not self.choices.skip_bad_rows or error.reason in ("date_order", "decimal_mark"):
            raise error
        self.skipped["bad"] += 1
        self.bad_rows += [error.with_traceback(None)][: KEPT_EXAMPLES - len(self.bad_rows)]

    def note(self, remark: str, **figures: int) -> None:
        known = self.notes.setdefault(remark, {})
        known.update({name: known.get(name, 0) + figure for name, figure in figures.items()})

    def unused_columns(self) -> list[str]:
        used = set(self.places.values())
        return [name for place, cell in enumerate(self.header) if place not in used and (name := str(cell).strip())]

    def _advance(self) -> None:
        if self.row_number > MAX_ROWS:
            raise Refused("too_many_rows", file=self.table.name, limit=MAX_ROWS)
        self.on_progress(min(1, self.row_number / (self.table.size or MAX_ROWS)))

    def _fit(self, cells: Cells) -> None:
        width = len(self.header)
        if any(str(cell).strip() for cell in cells[width:]):
            raise BadCell("too_many_cells")
        cells[:] = cells[:width] + [""] * (width - len(cells))

    def _pass_over(self, cells: Cells, error: BadCell) -> None:
        """A row that failed may be no data at all: a blank, a total, a remark or the header again."""
        filled = [text for cell in cells if (text := str(cell).strip())]
        keys = (self.places.get(field) for field in ("order", "date", "sku", "name"))
        named = [
            text for place in keys if place is not None and place < len(cells) and (text := str(cells[place]).strip())
        ]
        if not filled:
            return
        if (any(is_totals_label(text) for text in filled[:2]) and len(named) <= 2 and not self._is_dated(cells)) or (
            not named and len(filled) > 1 and not any(re.search(r"[^\W\d]{4}", text) for text in filled)
        ):
            self.skipped["totals"] += 1
        elif (len(filled) == 1 and " " in filled[0] and self.layout.holds != "catalogue") or self._is_header(filled):
            self.skipped["remarks"] += 1
        else:
            self.reject(error, self.row_number)

    def _is_dated(self, cells: Cells) -> bool:
        place = self.places.get("date", len(cells))
        return place < len(cells) and str(cells[place]).strip()[:1].isdigit()

    def _is_header(self, filled: list[str]) -> bool:
        return [header_key(text) for text in filled] == [key for cell in self.header if (key := header_key(cell))]

    def _cells_of(self, *kinds: str) -> Iterator[object]:
        places = [place for field, place in self.places.items() if self.layout.columns[field].kind in kinds]
        with closing(self.table.rows()) as rows:
            for cells in islice(rows, self.header_row, MAX_ROWS):
                yield from (cells[place] for place in places if place < len(cells))


def is_totals_label(text: str) -> bool:
    return _TOTALS.fullmatch(text) is not None


def needed(value: T | None, field: str) -> T:
    if value is None or value == "":
        raise BadCell("empty", field)
    return value
