"""Turns a file into tables of raw cells: CSV, a workbook's sheets, the members of a ZIP, or a query's result."""

import csv
import errno
import re
import sqlite3
import tempfile
import time
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from bot.importers.rows import Refused
from bot.shop.snapshot import connect_read_only

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 1024 * MEGABYTE
MAX_WORKBOOK_BYTES = 300 * MEGABYTE  # unpacked; a sheet is read into memory whole
MAX_WORKBOOK_CELLS = 30_000_000
MAX_MEMBERS = 200
MAX_ROWS = 10_000_000
MAX_LINE_LENGTH = MEGABYTE
QUERY_SECONDS = 600
HEADER_WITHIN = 50
TEXT, WORKBOOKS = (".csv", ".tsv", ".txt"), (".xlsx", ".xlsm", ".xls")
_ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp1252"]

Cells = list[Any]
Rows = Generator[Cells, None, None]


@dataclass
class Table:
    name: str
    rows: Callable[[], Rows]  # may be read again from the start
    size: int = 0  # in rows, roughly, for the progress bar
    delimiter: str = ""
    is_one_of_several_sheets: bool = False


def tables_in(path: Path, query: str | None = None, name: str = "") -> Iterator[Table]:
    name = name or path.name
    if not path.is_file():
        raise Refused("no_file", file=name)
    with path.open("rb") as file:
        magic = file.read(16)
    if magic == b"SQLite format 3\0":
        if query is None:
            raise Refused("needs_query", file=name)
        yield Table(name, lambda: _query_rows(path, query, name))
    elif path.stat().st_size > MAX_FILE_BYTES:
        raise Refused("too_big", file=name, limit=MAX_FILE_BYTES // MEGABYTE)
    elif magic.startswith(b"PK\3\4"):
        try:
            yield from _zipped(path, name)
        except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, ValueError, OSError) as error:
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise Refused("damaged", file=name) from error
    elif magic.startswith(b"\xd0\xcf\x11\xe0"):
        yield from _sheets(path, name)
    else:
        yield _text_table(path, name)


def _zipped(path: Path, name: str) -> Iterator[Table]:
    with zipfile.ZipFile(path) as archive:
        is_workbook = "xl/workbook.xml" in archive.namelist()
        limit = MAX_WORKBOOK_BYTES if is_workbook else MAX_FILE_BYTES
        # zipfile never yields more than the size that a member declares.
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise Refused("too_big_unpacked", file=name, limit=limit // MEGABYTE)
        if is_workbook:
            _check_extent(archive, name)
            yield from _sheets(path, name)
            return
        members = [
            member
            for member in archive.infolist()
            if member.filename.lower().endswith(TEXT + WORKBOOKS) and "__MACOSX" not in member.filename
        ]
        if "/" in name or not 0 < len(members) <= MAX_MEMBERS or any(member.flag_bits & 1 for member in members):
            raise Refused("archive", file=name, limit=MAX_MEMBERS)
        for member in sorted(members, key=lambda member: member.filename):
            with tempfile.TemporaryDirectory() as folder:
                yield from tables_in(Path(archive.extract(member, folder)), name=f"{name}/{member.filename}")


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """One stray cell in a sheet's far corner makes the reader lay out every cell before it."""
    for member in archive.namelist():
        width = height = 0
        with archive.open(member) as sheet:
            while member.startswith("xl/worksheets/") and (chunk := sheet.read(4 * MEGABYTE)):
                cells = re.findall(rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*>', chunk) or [(b"", b"0")]
                widest = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters))
                width = max(width, sum((code - 64) * 26**power for power, code in enumerate(reversed(widest))))
                height = max(height, int(cells[-1][1]))
        if width * height > MAX_WORKBOOK_CELLS:
            raise Refused("too_many_cells", file=name, limit=MAX_WORKBOOK_CELLS)


def _sheets(path: Path, name: str) -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            several = len(book.sheet_names) > 1
            for title in book.sheet_names:
                if rows := book.get_sheet_by_name(title).to_python(skip_empty_area=False):
                    yield Table(f"{name}, {title}" if several else name, _replay(rows), len(rows), "", several)
    except CalamineError as error:
        raise Refused("damaged", file=name) from error


def _replay(rows: Sequence[Cells]) -> Callable[[], Rows]:
    return lambda: (list(row) for row in rows)


def _text_table(path: Path, name: str) -> Table:
    with path.open("rb") as file:
        sample = file.read(MEGABYTE)
        if rest := file.readline(MAX_LINE_LENGTH):
            # Ends on a whole character in UTF-8 and in UTF-16 alike.
            sample = (sample + rest)[: (len(sample) + len(rest)) // 2 * 2]
    readings = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    # Valid UTF-8 is no accident, though a few emoji score better as Windows-1251.
    best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if best is None or "\0" in (text := str(best)):
        raise Refused("not_text", file=name)
    encoding = "utf_8_sig" if best.encoding == "utf_8" else best.encoding
    lines = text.splitlines()
    delimiter = max(",;\t|", key=lambda mark: _regularity(lines[:HEADER_WITHIN], mark))
    size = len(lines) * path.stat().st_size // max(1, len(sample))
    if size > 2 * MAX_ROWS:
        raise Refused("too_many_rows", file=name, limit=MAX_ROWS)
    return Table(name, lambda: _text_rows(path, name, encoding, delimiter), size, delimiter)


def _regularity(lines: list[str], delimiter: str) -> tuple[int, int]:
    """The right delimiter gives most rows, the header among them, the same number of cells."""
    try:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
    except csv.Error:
        return 0, 0
    return max(((rows * min(width, 3), width) for width, rows in widths.items()), default=(0, 0))


def _text_rows(path: Path, name: str, encoding: str, delimiter: str) -> Rows:
    with path.open(encoding=encoding, newline="") as file:
        lines = iter(partial(file.readline, MAX_LINE_LENGTH), "")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield from reader
        except csv.Error as error:
            raise Refused("broken_csv", file=name, line=str(reader.line_num)) from error
        except UnicodeError as error:
            raise Refused("not_text", file=name) from error


def _query_rows(path: Path, query: str, name: str) -> Rows:
    reading = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
    deadline = time.monotonic() + QUERY_SECONDS
    try:
        with closing(connect_read_only(path)) as db:
            # A read-only connection would still let ATTACH and VACUUM INTO write other files.
            db.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in reading else sqlite3.SQLITE_DENY)
            db.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
            cursor = db.execute(query)
            yield [column[0] for column in cursor.description or ()]
            yield from (["" if cell is None else cell for cell in row] for row in cursor)
    except sqlite3.Error as error:
        raise Refused("query", file=name, error=str(error)) from error


def head(table: Table) -> list[Cells]:
    with closing(table.rows()) as rows:
        return list(islice(rows, HEADER_WITHIN))
