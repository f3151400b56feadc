"""CSV split by polars, a few megabytes at a time.

Polars takes a stray quote or a bare carriage return in a way of its own, so it gets only well-formed text.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import polars as pl

from bot.files.reading.grid import MAX_LINE_LENGTH, MEGABYTE

_CHUNK_BYTES = 4 * MEGABYTE
_MOST_LINES_IN_A_ROW = 1000


class _IllFormed(Exception):
    pass


def frames_of(path: Path, encoding: str, delimiter: str, skipped: int, width: int) -> Iterator[pl.DataFrame | None]:
    """For `Grid.in_bulk`, where the encoding spells a quote and a line's end as ASCII does."""
    schema = {str(place): pl.String for place in range(width + 1)}
    with path.open("rb") as file, suppress(_IllFormed, UnicodeError, pl.exceptions.PolarsError):
        above = b"".join(_to_the_end_of_a_row(b"", file) for _ in range(skipped))
        _check(above.decode(encoding).encode(), delimiter)
        # An empty first line keeps a cell from being taken for a byte-order mark or a compressed file.
        while (data := _to_the_end_of_a_row(b"\n" + file.read(_CHUNK_BYTES), file)) != b"\n":
            data = data if encoding.startswith("utf_8") else data.decode(encoding).encode()
            _check(data, delimiter)
            cells = pl.read_csv(data, has_header=False, separator=delimiter, schema=schema, missing_columns="insert")
            yield cells[1:].rechunk()
        return
    yield None


def _to_the_end_of_a_row(start: bytes, file: BinaryIO) -> bytes:
    parts, quotes = [start], start.count(b'"') if b'"' in start else 0
    while line := file.readline(MAX_LINE_LENGTH):
        parts.append(line)
        quotes += line.count(b'"')
        if quotes % 2 == 0 and line.endswith(b"\n"):
            break
        if len(parts) > _MOST_LINES_IN_A_ROW or len(line) == MAX_LINE_LENGTH:
            raise _IllFormed
    return b"".join(parts)


def _check(data: bytes, delimiter: str) -> None:
    cell = rf'(?:"(?:[^"]|"")*"|[^"{delimiter}\r\n]*)'
    rows = rf"\A{cell}(?:(?:[{delimiter}]|\r?\n){cell})*\z"
    is_suspect = b'"' in data or b"\r" in data
    if b"\0" in data or (is_suspect and not pl.Series([data]).cast(pl.String).str.contains(rows).item()):
        raise _IllFormed
