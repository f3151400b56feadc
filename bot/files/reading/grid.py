"""A table of raw cells, wherever it came from, and the limits on its size."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl

MEGABYTE = 1 << 20
MAX_ROWS = 10_000_000
MAX_LINE_LENGTH = MEGABYTE
HEADER_WITHIN = 50
LATE_HEADER_WITHIN = 1000  # one that stands lower is sought only to say so
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

Cells = list[Any]
Rows = Generator[Cells, None, None]


class MergedNumber(float):
    """The copy of a number from the cell above, which its own is merged with."""


@dataclass(frozen=True)
class Grid:
    name: str
    rows: Callable[[], Rows]  # may be read again from the start
    size: int = 0  # in rows, roughly, for the progress bar
    delimiter: str = ""
    sheet_title: str = ""
    # Given the rows to skip and the header's width, the rest as frames of text, with a column to spare.
    # None ends them early, and leaves the remaining rows to `rows`.
    in_bulk: Callable[[int, int], Iterator["pl.DataFrame | None"]] | None = None

    @property
    def is_one_of_several(self) -> bool:
        return self.name.endswith(f", {self.sheet_title}")

    @property
    def file_name(self) -> str:
        return self.name.removesuffix(f", {self.sheet_title}")

    @property
    def key(self) -> str:
        """What `--sheet` knows it by."""
        return (self.sheet_title if self.is_one_of_several else self.name).strip().lower()

    def first_rows(self, count: int) -> list[Cells]:
        with closing(self.rows()) as rows:
            return list(islice(rows, count))


@dataclass(frozen=True)
class PassedOver:
    """A part of a workbook or an archive that is not imported. `why` is its key on the receipt."""

    name: str
    why: str


def text_at(cells: Cells, place: int | None) -> str:
    return str(cells[place]).strip() if place is not None and place < len(cells) else ""


def filled_texts(cells: Cells) -> list[str]:
    return [text for cell in cells if (text := str(cell).strip())]
