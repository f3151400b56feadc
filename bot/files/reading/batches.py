"""A table's body in batches: frames with a column of text for each place, whatever the cells were in their file."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice

import polars as pl

from bot.files.reading.grid import MAX_ROWS, Cells, Grid, filled_texts
from bot.files.refusals import Refused

_CELLS_IN_A_BATCH = 500_000
# Ends the text of a workbook's own number, so that 1.234 is never taken for thousands. No text file holds it.
_NUMBER_MARK = "\0"


def batches_of(grid: Grid, skipped_rows: int, width: int) -> Iterator[pl.DataFrame]:
    """Columns are named by their places, and one more holds whatever stands beyond them. An empty cell is null.

    `row` is the row's number, and `filled` how many of its cells hold something. An empty row is left out.
    """
    done = skipped_rows
    for cells in _frames(grid, skipped_rows, width):
        if done + cells.height > MAX_ROWS:
            raise Refused("too_many_rows", file=grid.name, limit=MAX_ROWS)
        padded = [column.name for column in cells if (column < "!").any()]  # a cell is empty, or opens with a space
        batch = cells.with_columns(pl.col(padded).str.strip_chars().replace("", None)).with_columns(
            filled=pl.sum_horizontal(pl.all().is_not_null()), row=pl.int_range(done + 1, done + 1 + pl.len())
        )
        done += cells.height
        yield batch if batch["filled"].min() else batch.filter(pl.col("filled") > 0)


def cell_of(text: str | None) -> str | float:
    """The cell that a batch's text stands for."""
    return float(text[:-1]) if text and text.endswith(_NUMBER_MARK) else (text or "").strip()


def _frames(grid: Grid, done: int, width: int) -> Iterator[pl.DataFrame]:
    if grid.in_bulk:
        for cells in grid.in_bulk(done, width):
            if cells is None:
                break
            done += cells.height
            yield cells
        else:
            return
    with closing(grid.rows()) as rows:
        body = islice(rows, done, None)
        while batch := list(islice(body, _CELLS_IN_A_BATCH // width + 1)):
            columns = zip(*(_fitted(cells, width) for cells in batch), strict=True)
            yield pl.DataFrame([_texts(str(place), column) for place, column in enumerate(columns)])


def _fitted(cells: Cells, width: int) -> Cells:
    if len(cells) == width:
        return [*cells, ""]
    return [*cells[:width], *[""] * (width - len(cells)), " ".join(filled_texts(cells[width:]))]


def _texts(name: str, cells: tuple[object, ...]) -> pl.Series:
    texts = {cell: _text_of(cell) or None for cell in set(cells)}
    return pl.Series(name, list(map(texts.__getitem__, cells)), pl.String)


def _text_of(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).replace(_NUMBER_MARK, "")
    return f"{cell:.0f}" if cell and cell.is_integer() else f"{float(cell)!r}{_NUMBER_MARK}"
