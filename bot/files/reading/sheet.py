"""A table whose columns are known: its rows as typed values, with every failure placed by row and column."""

from collections import Counter, namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import count, islice, repeat
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from bot.files.choices import Choices
from bot.files.reading.amounts import BLANKS
from bot.files.reading.cells import CellReaders
from bot.files.reading.columns import Column, Header, header_currency, header_key
from bot.files.reading.grid import MAX_ROWS, Cells, Grid, filled_texts, text_at
from bot.files.reading.totals import explains_header, may_be_totals_label, repeats_header
from bot.files.reading.unread_money import UnreadMoney
from bot.files.refusals import BadCell, NoData, Refused
from bot.files.rows import BATCH, Export

T = TypeVar("T")
Columns = dict[str, list[Any]]  # a batch of rows, by field
KEPT_EXAMPLES = 5
# Doubts about the whole file: skipping the rows that show them would drop good data.
_DOUBTS = ("date_order", "decimal_mark")
_UNKNOWN_WORDS = ("status", "kind", "operation")  # gathered to the end, so that all are asked about at once
_MOST_UNKNOWN_WORDS = 40
_REMEMBERED_CELLS = 20_000


class _Remembering:
    """A column repeats a few values, and reading a value is the costly part, so each is read once."""

    def __init__(self, read: Callable[[object], object]) -> None:
        self._read = read
        self._known: dict[object, object] = {}

    def column(self, cells: Sequence[object]) -> list[object]:
        known = self._known
        try:
            return list(map(known.__getitem__, cells))
        except KeyError:
            if len(known) > _REMEMBERED_CELLS:
                known.clear()
            new = set(cells).difference(known)
            known.update(zip(new, map(self._read, new), strict=True))
            return list(map(known.__getitem__, cells))


class Sheet:
    def __init__(
        self,
        grid: Grid,
        header: Header,
        columns: dict[str, Column],
        places: dict[str, int],
        choices: Choices,
        zone: ZoneInfo,
        salt: bytes,
    ) -> None:
        self.grid, self.header, self.places, self.choices = grid, header, places, choices
        self._columns = columns
        self.readers = CellReaders(self._cells_of_kinds, grid.delimiter, choices, zone, salt)
        self._column_readers = {field: _Remembering(self._reader_of(field)) for field in places}
        self.row_of: Callable[[Iterable[object]], Any] = partial(tuple.__new__, self._row_class())
        for field, place in places.items():
            if columns[field].kind.startswith("money"):
                self.readers.currency(header_currency(header.titles[place]))
        self.export = Export()
        self.holds_returns = False
        self.shared: dict[str, Any] = {}  # what one sheet of a file leaves for the next
        self.row_number = header.row_number
        self.cells: Cells = []  # of the row that is being converted
        self.caption = ""  # the last one above that row
        self.unread = UnreadMoney(())
        self.skipped: Counter[str] = Counter()
        self.unknown_words: Counter[tuple[str, str]] = Counter()
        self.bad_rows: list[BadCell] = []
        self.notes: dict[str, dict[str, int]] = {}  # remarks for the receipt, with their figures
        self.on_progress: Callable[[float], None] = lambda share: None

    def each(self, convert: Callable[[Any], T], at_once: Callable[[Columns], T | None] | None = None) -> Iterator[T]:
        """What `convert` makes of every row. It raises BadCell for one that makes no sense, or NoData.

        `at_once` is first offered each batch of rows whole, and declines it by returning None.
        """
        with closing(self.grid.rows()) as rows:
            body = islice(rows, self.header.row_number, None)
            done = self.header.row_number
            while batch := list(islice(body, BATCH)):
                columns = self._read_columns(batch)
                if columns and at_once and (made := at_once(columns)):
                    self.unread.add(batch)
                    yield made
                else:
                    yield from self._one_by_one(convert, batch, columns, done)
                done += len(batch)
                self._advance(done)

    def _one_by_one(self, convert: Callable[[Any], T], batch: list[Cells], columns: Columns, done: int) -> Iterator[T]:
        rows = map(self.row_of, zip(*columns.values(), strict=True)) if columns else repeat(None)
        taken = []
        for number, cells, row in zip(count(done + 1), batch, rows):
            self.row_number, self.cells = number, cells
            try:
                made = convert(row or self._read_row(cells))
            except (BadCell, NoData) as error:
                self._pass_over(error)
            else:
                taken.append(cells)
                yield made
        self.unread.add(taken)

    def title_of(self, field: str) -> str:
        return self.header.titles[self.places[field]]

    def cells_of(self, *fields: str) -> Iterator[object]:
        """Reads the whole table again."""
        places = [self.places[field] for field in fields if field in self.places]
        with closing(self.grid.rows()) as rows:
            for cells in islice(rows, self.header.row_number, MAX_ROWS):
                yield from (cells[place] for place in places if place < len(cells))

    def note(self, remark: str, **figures: int) -> None:
        known = self.notes.setdefault(remark, {})
        for name, figure in figures.items():
            known[name] = known.get(name, 0) + figure

    def reject(self, error: BadCell, row_number: int) -> None:
        title = self.title_of(error.field) if error.field in self.places else error.field
        column = title if header_key(title) == header_key(error.field) else f"{title} ({error.field})"
        error.details |= {"file": self.grid.name, "row": str(row_number), "column": column}
        if error.reason in _UNKNOWN_WORDS:
            self.unknown_words[error.reason, error.value] += 1
            if len(self.unknown_words) > _MOST_UNKNOWN_WORDS:
                raise error
            return
        if not self.choices.skip_bad_rows or error.reason in _DOUBTS:
            raise error
        self.skipped["bad"] += 1
        if len(self.bad_rows) < KEPT_EXAMPLES:
            self.bad_rows.append(error.with_traceback(None))

    def _reader_of(self, field: str) -> Callable[[object], object]:
        kind, scale = self._columns[field].kind, self.header.scale_at(self.places[field])
        read: Callable[..., object] = getattr(self.readers, kind)
        return partial(read, scale=scale) if kind.startswith(("money", "quantity")) and scale != 1 else read

    def _row_class(self) -> type[tuple[Any, ...]]:
        """A tuple of the fields that the table has. The others are constants of the class, and cost nothing."""
        absent = {
            field: getattr(self.readers, column.kind)("")
            for field, column in self._columns.items()
            if field not in self.places
        }
        present = namedtuple("present", self.places)  # type: ignore[misc]
        return type("Row", (present,), {"__slots__": (), **absent})

    def _read_columns(self, batch: list[Cells]) -> Columns:
        """Twice as fast as by rows. Any fault gives nothing, and leaves the rows to be read one by one."""
        with suppress(BadCell, ValueError):
            cells = list(zip(*batch, strict=True))
            if len(cells) == len(self.header.titles):
                return {field: read.column(cells[self.places[field]]) for field, read in self._column_readers.items()}
        return {}

    def _read_row(self, cells: Cells) -> Any:
        if filled_texts(cells[len(self.header.titles) :]):
            raise BadCell("too_many_cells")
        values = []
        for field, reader in self._column_readers.items():
            place = self.places[field]
            try:
                values += reader.column([cells[place] if place < len(cells) else ""])
            except BadCell as error:
                error.field = field
                raise
        return self.row_of(values)

    def _advance(self, done: int) -> None:
        if done > MAX_ROWS:
            raise Refused("too_many_rows", file=self.grid.name, limit=MAX_ROWS)
        self.on_progress(min(1, done / (self.grid.size or MAX_ROWS)))

    def _pass_over(self, error: BadCell | NoData) -> None:
        texts = filled_texts(self.cells)
        if all(text.casefold() in (*BLANKS, "na") for text in texts):
            return
        if len(texts) == 1:
            self.caption = texts[0]
        if isinstance(error, NoData):
            self.skipped[error.reason] += 1
        elif why := self._why_no_data(texts):
            self.skipped[why] += 1
        else:
            self.reject(error, self.row_number)

    def _why_no_data(self, texts: list[str]) -> str | None:
        """A row that failed may be no data at all: a total, a remark or the header again."""
        read = {field: text for field, place in self.places.items() if (text := text_at(self.cells, place))}
        is_first = self.row_number == self.header.row_number + 1
        is_header = repeats_header(texts, self.header.titles)
        if is_header and any(self._has_moved(field, title) for field, title in read.items()):
            raise Refused("other_header", file=self.grid.name, row=str(self.row_number))
        if is_header or not read:
            return "remarks"
        if "date" not in self.places:
            return "totals" if may_be_totals_label(texts[0]) else None
        is_dated = read.get("date", "")[:1].isdigit() and not may_be_totals_label(read["date"])
        if any(map(may_be_totals_label, texts[:3])) and not (is_dated and read.keys() & {"sku", "name"}):
            return "totals"
        is_caption = len(texts) == 1 and (" " in texts[0] or not any(map(str.isdigit, texts[0])))
        if is_caption or (is_first and explains_header(texts)):
            return "remarks"
        has_only_numbers = not any(sum(map(str.isalpha, text)) > 3 for text in texts)
        return "totals" if has_only_numbers and not read.keys() & {"order", "date", "sku", "name"} else None

    def _has_moved(self, field: str, title: str) -> bool:
        """Whether a repeated header has another column's title over this field."""
        return self.header.place_of(title) is not None and header_key(title) not in header_key(self.title_of(field))

    def _cells_of_kinds(self, *kinds: str) -> Iterator[object]:
        return self.cells_of(*(field for field in self.places if self._columns[field].kind in kinds))


def needed(value: T | None, field: str) -> T:
    if value is None or value == "":
        raise BadCell("empty", field)
    return value
