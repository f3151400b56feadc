"""CSV and its kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from bot.files.reading.bulk_text import frames_of
from bot.files.reading.grid import LATE_HEADER_WITHIN, MAX_LINE_LENGTH, MAX_ROWS, MEGABYTE, Cells, Grid, Rows
from bot.files.refusals import Refused

_ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp1252"]


def text_grid(path: Path, name: str) -> Grid:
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
    delimiter = max(",;\t|", key=lambda mark: _regularity(lines[:LATE_HEADER_WITHIN], mark))
    size = len(lines) * path.stat().st_size // max(1, len(sample))
    if size > 2 * MAX_ROWS:
        raise Refused("too_many_rows", file=name, limit=MAX_ROWS)
    in_bulk = None if encoding == "utf_16" else partial(frames_of, path, encoding, delimiter)
    return Grid(name, lambda: _rows(path, name, encoding, delimiter), size, delimiter, in_bulk=in_bulk)


def _regularity(lines: list[str], delimiter: str) -> tuple[int, int]:
    """The right delimiter gives most rows, the header among them, the same number of cells."""
    try:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
    except csv.Error:
        return 0, 0
    return max(((rows * min(width, 3), width) for width, rows in widths.items()), default=(0, 0))


def _rows(path: Path, name: str, encoding: str, delimiter: str) -> Rows:
    try:
        with path.open(encoding=encoding, newline="") as file:
            given = 0
            with suppress(csv.Error):
                for row in _reader(iter(partial(file.readline, MAX_LINE_LENGTH), ""), delimiter):
                    yield row
                    given += 1
                return
            file.seek(0)
            lines = iter(partial(file.readline, MAX_LINE_LENGTH), "")
            yield from islice(_rows_with_stray_quotes(lines, name, delimiter), given, None)
    except UnicodeError as error:
        raise Refused("not_text", file=name) from error


def _reader(lines: Iterator[str], delimiter: str) -> Iterator[Cells]:
    # A lenient reader would join all the rows between two stray quotes into one cell.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _rows_with_stray_quotes(lines: Iterator[str], name: str, delimiter: str) -> Rows:
    """A cell may open with a quotation that nobody escaped: "Алёнка" шоколад. Such a row must stand on one line."""
    cell = re.compile(rf'[{delimiter}](?: *"((?:[^"]|"")*+)" *(?=[{delimiter}]|$)|([^{delimiter}]*))')
    record: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    reader, line_number = _reader(recorded(), delimiter), 1
    while True:
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(record) > 1 or "expected after" not in str(error):
                raise Refused("broken_csv", file=name, line=str(line_number)) from error
            found = cell.findall(delimiter + record[0].rstrip("\r\n"))
            yield [quoted.replace('""', '"') or bare for quoted, bare in found]
        line_number += len(record)
        record.clear()
