"""A table whose layout is known: its rows as typed values, with every failure placed by row and column."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import count, islice, repeat
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from bot.importers.cells import CellReaders
from bot.importers.choices import Choices
from bot.importers.layout import Layout, header_currency, header_key
from bot.importers.rows import BadCell, Refused
from bot.importers.tables import MAX_ROWS, Cells, Table

T = TypeVar("T")
KEPT_EXAMPLES = 5
_BATCH = 200
_REMEMBERED_CELLS = 10_000
_TOTALS = re.compile(r"(?:общий |grand |sub)?(?:итого?|всего|totals?|sum|сумма)(?: по .*| за .*| for .*)?\W*", re.I)


class _Remembering:
    """A column repeats a few values, and reading a value is the costly part, so each is read once."""

    def __init__(self, read: Callable[[object], object]) -> None:
        self.read = read
        self._known: dict[object, object] = {}

    def column(self, cells: Sequence[object]) -> list[object]:
        known = self._known
        try:
            return list(map(known.__getitem__, cells))
        except KeyError:
            if len(known) > _REMEMBERED_CELLS:
                known.clear()
            new = set(cells).difference(known)
            known.update(zip(new, map(self.read, new), strict=True))
            return list(map(known.__getitem__, cells))


Readers = dict[str, _Remembering]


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
        readers = {
            field: _Remembering(getattr(self.readers, column.kind)) for field, column in self.layout.columns.items()
        }
        with closing(self.table.rows()) as rows:
            body, done = islice(rows, self.header_row, None), self.header_row
            while batch := list(islice(body, _BATCH)):
                for number, cells, row in zip(count(done + 1), batch, self._read_batch(batch, readers)):
                    self.row_number = number
                    try:
                        made = convert(row or self._read_row(cells, readers))
                    except BadCell as error:
                        self._pass_over(cells, error)
                    else:
                        yield made
                done += len(batch)
                self._advance()

    def _read_batch(self, batch: list[Cells], readers: Readers) -> Iterable[Any]:
        """Column by column, which is twice as fast. Any fault leaves the rows to be read one by one."""
        try:
            columns = list(zip(*batch, strict=True))
            if len(columns) == len(self.header):
                values = [
                    reader.column(columns[self.places[field]]) if field in self.places else repeat(reader.read(""))
                    for field, reader in readers.items()
                ]
                return map(tuple.__new__, repeat(self.layout.row), zip(*values, strict=False))
        except (BadCell, ValueError):
            pass
        return repeat(None)

    def _read_row(self, cells: Cells, readers: Readers) -> Any:
        if any(str(cell).strip() for cell in cells[len(self.header) :]):
            raise BadCell("too_many_cells")
        values = []
        for field, reader in readers.items():
            place = self.places.get(field, len(cells))
            try:
                values += reader.column([cells[place] if place < len(cells) else ""])
            except BadCell as error:
                error.field = field
                raise
        return self.layout.row(*values)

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

    def _pass_over(self, cells: Cells, error: BadCell) -> None:
        """A row that failed may be no data at all: a blank, a total, a remark or the header again."""
        filled = [text for cell in cells if (text := str(cell).strip())]
        if not filled:
            return
        order, date, *goods = (self._text_of(field, cells) for field in ("order", "date", "sku", "name"))
        is_labelled_total = any(map(is_totals_label, filled[:2])) and not date[:1].isdigit()
        is_bare_total = not any((order, date, *goods)) and not any(re.search(r"[^\W\d]{4}", text) for text in filled)
        is_remark = len(filled) == 1 and " " in filled[0] and self.layout.holds != "catalogue"
        if is_labelled_total or (is_bare_total and self.layout.holds != "catalogue"):
            self.skipped["totals"] += 1
        elif is_remark or self._is_header(filled):
            self.skipped["remarks"] += 1
        else:
            self.reject(error, self.row_number)

    def _text_of(self, field: str, cells: Cells) -> str:
        place = self.places.get(field, len(cells))
        return str(cells[place]).strip() if place < len(cells) else ""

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
