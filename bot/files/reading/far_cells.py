"""One stray cell in a sheet's far corner makes the reader lay out every cell before it.

So in a sheet that is mostly emptiness, long runs of empty rows and columns are shortened before it is read.
"""

import re
import zipfile
from collections.abc import Iterable
from functools import cache
from string import ascii_uppercase, digits

import polars as pl

from bot.files.reading.grid import MEGABYTE
from bot.files.refusals import Refused

MAX_WORKBOOK_CELLS = 30_000_000
_LONGEST_GAP = 20
_SMALL_SHEET = 200_000  # cells
_ROOM_FOR_A_CELL = 30  # a sheet that spans more than this for each filled cell is mostly emptiness
_FILLED_CELL = r'\sr="[A-Z]{1,3}[0-9]{1,7}"[^>/]*>'  # a row's place has no letters, and an empty cell ends in />
_PLACE = re.compile(rb'((?: r="| ref="|:)(?=[A-Z]{0,3}[0-9]{1,7}["\:]))([A-Z]*)([0-9]+)')
_PLACED_TAG = re.compile(rb"<(?:\w+:)?(?:c|row|mergeCell) [^>]*>")
_REPEATED_EMPTINESS = re.compile(
    rb'(<table:table-cell [^>]*number-columns-repeated=")[0-9]{3,}("[^>]*/>)'
    rb'|(<table:table-row [^>]*number-rows-repeated=")[0-9]{3,}'
    rb'("[^>]*>\s*(?:<table:table-cell[^>]*/>\s*)*</table:table-row>)'
)


def drawn_together(archive: zipfile.ZipFile, name: str) -> dict[str, bytes]:
    """New contents for those of the workbook's members that need them."""
    if "content.xml" in archive.namelist():
        return {"content.xml": _REPEATED_EMPTINESS.sub(rb"\g<1>\g<3>99\g<2>\g<4>", archive.read("content.xml"))}
    redrawn = {}
    for member in archive.namelist():
        if member.startswith("xl/worksheets/") and member.endswith(".xml"):
            columns, rows, count = _filled(archive, member)
            span = max(columns, default=0) * max(rows, default=0)
            is_wide = max(columns, default=0) > _ROOM_FOR_A_CELL * len(columns)  # each column's meaning is sought
            if is_wide or span > max(_SMALL_SHEET, _ROOM_FOR_A_CELL * count):
                new_columns, new_rows = _closer(columns), _closer(rows)
                span = max(new_columns.values()) * max(new_rows.values())
                redrawn[member] = _moved(archive.read(member), new_columns, new_rows)
            if span > min(MAX_WORKBOOK_CELLS, max(10 * _SMALL_SHEET, 10 * _ROOM_FOR_A_CELL * count)):
                raise Refused("too_many_cells", file=name)
    return redrawn


def _filled(archive: zipfile.ZipFile, member: str) -> tuple[set[int], set[int], int]:
    """The numbers of the columns and rows that hold something, and how many cells do."""
    letters: set[str] = set()
    rows: set[int] = set()
    count, rest = 0, b""
    with archive.open(member) as sheet:
        while chunk := sheet.read(4 * MEGABYTE):
            whole_tags, end, rest = (rest + chunk).rpartition(b">")
            text = pl.Series([(whole_tags + end).decode(errors="replace")])
            places = text.str.extract_all(_FILLED_CELL)[0].str.splitn('"', 3).struct[1]
            letters.update(places.str.strip_chars_end(digits).unique())
            rows.update(places.str.strip_chars_start(ascii_uppercase).cast(pl.Int32).unique())
            count += len(places)
    return {_column_number(column.encode()) for column in letters}, rows, count


def _closer(numbers: Iterable[int]) -> dict[int, int]:
    moved, old, new = {}, 0, 0
    for number in sorted(numbers):
        old, new = number, new + min(number - old, _LONGEST_GAP)
        moved[number] = new
    return moved


def _moved(sheet: bytes, columns: dict[int, int], rows: dict[int, int]) -> bytes:
    """A place that holds nothing keeps its name: the reader passes over it wherever it is."""

    def place(match: re.Match[bytes]) -> bytes:
        column, row = _column_number(match[2]), int(match[3])
        return b"%s%s%d" % (match[1], _column_letters(columns.get(column, column)), rows.get(row, row))

    return _PLACED_TAG.sub(lambda tag: _PLACE.sub(place, tag[0]), sheet)


@cache
def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters)))


def _column_letters(number: int) -> bytes:
    return _column_letters((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""
