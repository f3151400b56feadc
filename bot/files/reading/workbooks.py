"""The sheets of an Excel or OpenDocument workbook."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from bot.files.reading.far_cells import drawn_together
from bot.files.reading.grid import MEGABYTE, Cells, Grid, MergedNumber, PassedOver, Rows
from bot.files.refusals import Refused

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

MAX_WORKBOOK_BYTES = 300 * MEGABYTE  # unpacked; a sheet is read into memory whole


def is_zipped_workbook(archive: zipfile.ZipFile) -> bool:
    names = archive.namelist()
    if "mimetype" in names:
        with archive.open("mimetype") as mimetype:
            return b"spreadsheet" in mimetype.read(100)
    return "xl/workbook.xml" in names or "xl/workbook.bin" in names


def zipped_sheets_of(archive: zipfile.ZipFile, path: Path, scratch: Path, name: str) -> list[Grid | PassedOver]:
    if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise Refused("too_big_unpacked", file=name, limit=MAX_WORKBOOK_BYTES // MEGABYTE)
    if redrawn := drawn_together(archive, name):
        path = Path(tempfile.mkdtemp(dir=scratch)) / "workbook"
        with zipfile.ZipFile(path, "w") as copy:
            for member in dict.fromkeys(archive.namelist()):
                copy.writestr(member, redrawn.get(member) or archive.read(member))
    return sheets_of(path, name)


def sheets_of(path: Path, name: str) -> list[Grid | PassedOver]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with _opened(path, name) as book:
        sheets = book.sheets_metadata
    forget_sheets()
    parts: list[Grid | PassedOver] = []
    for sheet in sheets:
        full_name = f"{name}, {sheet.name}" if len(sheets) > 1 else name
        if sheet.visible != SheetVisibleEnum.Visible:
            parts.append(PassedOver(full_name, "hidden"))
        elif sheet.typ == SheetTypeEnum.WorkSheet and (size := len(_cells(path, name, sheet.name))):
            parts.append(Grid(full_name, partial(_rows, path, name, sheet.name), size, sheet_title=sheet.name))
        else:
            parts.append(PassedOver(full_name, "empty"))
    return parts


def forget_sheets() -> None:
    _cells.cache_clear()


@contextmanager
def _opened(path: Path, name: str) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield book
    except CalamineError as error:
        raise Refused("damaged", file=name) from error


def _rows(path: Path, name: str, title: str) -> Rows:
    yield from _cells(path, name, title)


# A sheet is read several times over, and an archive of many workbooks must not be in memory all at once.
@lru_cache(maxsize=3)
def _cells(path: Path, name: str, title: str) -> list[Cells]:
    with _opened(path, name) as book:
        sheet = book.get_sheet_by_name(title)
        rows: list[Cells] = sheet.to_python(skip_empty_area=False)
        merged = sheet.merged_cell_ranges or ()
    # A cell merged downwards speaks for each of its rows.
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(cell != "" for cell in row):
                cell = rows[top][left]
                row[left] = MergedNumber(cell) if isinstance(cell, float) else cell
    return rows
