"""A table's first rows, column by column, and what their cells look like."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from decimal import Decimal
from functools import cached_property, partial
from pathlib import PurePath

from bot.files.choices import Choices, DecimalMark
from bot.files.meaning.vocabulary import Guess, guess_role
from bot.files.reading.amounts import decimal_mark_of, parse_number
from bot.files.reading.columns import Header, header_key
from bot.files.reading.dates import parse_clock, parse_moment
from bot.files.reading.grid import Grid, filled_texts
from bot.files.reading.totals import explains_header, is_totals_label, repeats_header
from bot.files.refusals import Answer, BadCell
from bot.files.statuses import DOCUMENT
from bot.shop.word_forms import fold

SAMPLED_ROWS = 3000
_DAY_OR_DOCUMENT = re.compile(rf"\d+[-./]\d+[-./]\d+|{DOCUMENT.pattern}")  # may head the rows below it
_LOOKED_AT = 50  # different cells of a column


@dataclass(eq=False)
class SampleColumn:
    place: int
    title: str
    cells: list[object]
    guess: Guess
    given_mark: DecimalMark | None
    scale: Decimal

    @cached_property
    def words(self) -> list[str]:
        folded = {cell: fold(str(cell)) for cell in set(self.cells)}
        return [folded[cell] for cell in self.cells]

    @cached_property
    def distinct(self) -> list[object]:
        return [cell for cell in dict.fromkeys(self.cells) if str(cell).strip()]

    @cached_property
    def numbers(self) -> list[float | None]:
        """None for an empty cell, and for one that is no number."""
        mark = decimal_mark_of(self.distinct) or self.given_mark or "dot"
        known: dict[object, float] = {}
        for cell in self.distinct:
            with suppress(BadCell):
                if (number := parse_number(cell, lambda: mark)[0]) is not None:
                    known[cell] = float(number * self.scale)
        return [known.get(cell) for cell in self.cells]

    @cached_property
    def nonzero(self) -> list[float]:
        return [abs(number) for number in self.numbers if number]

    @cached_property
    def is_numeric(self) -> bool:
        return self.looks(lambda cell: parse_number(cell, lambda: "dot"))

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and all(number.is_integer() for number in self.nonzero)

    @cached_property
    def is_dates(self) -> bool:
        # A day above 12 in second place would fail one order, and one in first place the other.
        day_first, month_first = partial(parse_moment, UTC, lambda: "dmy"), partial(parse_moment, UTC, lambda: "mdy")
        return self.looks(day_first) or self.looks(month_first)

    @cached_property
    def is_clock(self) -> bool:
        return not self.is_dates and self.looks(parse_clock)

    @cached_property
    def is_text(self) -> bool:
        return bool(self.distinct) and not (self.is_numeric or self.is_dates or self.is_clock)

    @cached_property
    def has_few_values(self) -> bool:
        return len(set(self.nonzero)) <= 5 and max(self.nonzero, default=0) < 30

    @cached_property
    def has_percent_signs(self) -> bool:
        return any(str(cell).rstrip().endswith("%") for cell in self.distinct)

    @cached_property
    def is_fractions(self) -> bool:
        return bool(self.nonzero) and max(self.nonzero) <= 1 and min(self.nonzero) < 1 and not self.has_percent_signs

    def looks(self, read: Callable[[object], object]) -> bool:
        """Whether `read` takes most of the cells."""
        cells, taken = self.distinct[:_LOOKED_AT], 0
        for cell in cells:
            with suppress(BadCell):
                taken += read(cell) is not False
        return 3 * taken >= 2 * len(cells) > 0

    def looks_like(self, pattern: str) -> bool:
        return self.looks(lambda cell: re.fullmatch(pattern, str(cell).strip()[:200]) is not None)

    def examples(self) -> str:
        shown = (str(cell).removesuffix(".0").removesuffix(" 00:00:00") for cell in self.distinct[:3])
        return " | ".join(" ".join(text.split())[:30] for text in shown)

    def offered_as(self, field: str) -> Answer:
        """One of several columns that may be the field."""
        return Answer("column", (f"--map={field}={self.title}",), self.title, self.examples())

    def read_as(self, field: str) -> Answer:
        """One of several fields that the column may be."""
        return Answer(field, (f"--map={field}={self.title}",))

    def ignored(self, meaning: str = "ignore") -> Answer:
        return Answer(meaning, (f"--ignore={self.title}",), self.title)


class Sample:
    """The columns that are still to be explained, and the fields that they have been given so far."""

    def __init__(self, grid: Grid, header: Header, choices: Choices, lenders: Sequence[str] = ()) -> None:
        self.grid, self.header, self.choices, self.lenders = grid, header, choices, lenders
        rows = grid.first_rows(header.row_number + SAMPLED_ROWS)
        self.preamble = [text for cells in rows[: header.row_number - 1] for text in filled_texts(cells)]
        self._rows = [cells for cells in rows[header.row_number :] if self._is_data(filled_texts(cells))]
        if len(self._rows) > 1 and explains_header(filled_texts(self._rows[0])):
            del self._rows[0]
        self.columns = [
            SampleColumn(
                place, title, self._cells_at(place), guess_role(title), choices.decimal, header.scale_at(place)
            )
            for place, title in enumerate(header.titles)
        ]
        self.given = {
            field: self.columns[place]
            for field, title in choices.columns.items()
            if title and (place := header.place_of(title)) is not None
        }
        self.fields = dict(self.given)
        ignored = set(map(header_key, choices.ignored))
        self._open = [column for column in self.columns if header_key(column.title) not in ignored]

    @property
    def is_empty(self) -> bool:
        return not self._rows

    @property
    def file_title(self) -> str:
        return PurePath(self.grid.file_name).stem

    @property
    def said_to_hold(self) -> str | None:
        return self.choices.sheets.get(self.grid.key)

    def free(self) -> list[SampleColumn]:
        return [column for column in self._open if column not in self.fields.values()]

    def with_role(self, *roles: str, sure: bool | None = True) -> list[SampleColumn]:
        """The free columns of these roles, the likeliest first. `sure=None` also takes those with an unknown word."""
        found = [c for c in self.free() if c.guess.role in roles and sure in (None, c.guess.is_sure)]
        return sorted(
            found, key=lambda c: (not c.distinct, not c.guess.is_sure, roles.index(c.guess.role), c.guess.rank)
        )

    def wants(self, field: str) -> bool:
        return field not in self.fields and self.choices.columns.get(field) != ""

    def take(self, field: str, columns: Iterable[SampleColumn | None]) -> None:
        """Gives the field the first of the columns, unless it has one or is turned off."""
        if self.wants(field) and (column := next(filter(None, columns), None)):
            self.fields[field] = column

    def first_of(self, *fields: str) -> SampleColumn | None:
        return next((self.fields[field] for field in fields if field in self.fields), None)

    def rows_by(self, *fields: str) -> list[list[int]]:
        """The rows that share a value of the first of these fields, for each value that has several."""
        groups: dict[Hashable, list[int]] = defaultdict(list)
        column = self.first_of(*fields)
        for row, word in enumerate(column.words if column else ()):
            groups[word].append(row)
        return [rows for word, rows in groups.items() if word and len(rows) > 1]

    def _cells_at(self, place: int) -> list[object]:
        return [cells[place] if place < len(cells) else "" for cells in self._rows]

    def _is_data(self, texts: list[str]) -> bool:
        if len(texts) < 2:
            return any(_DAY_OR_DOCUMENT.fullmatch(text) for text in texts)
        return not any(map(is_totals_label, texts[:4])) and not repeats_header(texts[:4], self.header.titles)
