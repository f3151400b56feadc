"""Cells as files: CSV that opens right in the Excel of the owner's language, and a workbook."""

import csv
import io
import re
from collections.abc import Container, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from bot.present.caveats import closing_notes, warnings
from bot.present.cells import Cells
from bot.present.phrases import title
from bot.query.table import Table
from bot.words.wording import Wording, capitalised

_FORMULA = re.compile(r'(^|[,;])(?=[" ]*[-+=@])')
_NOT_IN_A_SHEETS_NAME = re.compile(r"[][:*?/\\']")
_SHEET_NAME_LENGTH = 27  # Excel takes 31, and a namesake gets a number
_NARROWEST, _WIDEST = 14, 44


class Worksheet(NamedTuple):
    name: str
    heading: str
    cells: Cells  # the header first
    remarks: Sequence[str] = ()  # under the table: what its figures leave out
    bold_rows: Container[int] = ()  # places in `cells`


def sheet_heading(name: str, table: Table, say: Wording) -> str:
    demo = f" · {say('answers.footer.demo')}" if table.source.demo else ""
    return capitalised(f"{title(name, table, say)}, {table.source.currency}{demo}")


def table_remarks(table: Table, say: Wording) -> list[str]:
    return [*warnings(table, say), *closing_notes(table, say)]


def csv_text(grids: Sequence[Cells], say: Wording) -> str:
    """Encode it with a byte-order mark, or Excel misreads Cyrillic."""
    rows = [row for cells in grids if cells for row in ([], *cells)][1:]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=";" if say.language == "ru" else ",")
    writer.writerows([_csv_cell(value, say) for value in row] for row in rows)
    return file.getvalue()


def _csv_cell(value: object, say: Wording) -> object:
    if isinstance(value, Decimal):
        return f"{value:f}".replace(".", "," if say.language == "ru" else ".")
    if isinstance(value, date) and say.language == "ru":
        return say.short(value)
    if not isinstance(value, str):
        return value
    # An Excel with the other list separator splits the name there, so what follows one is guarded too.
    return _FORMULA.sub(r"\1'", " ".join(value.split()))


def workbook(sheets: Sequence[Worksheet], say: Wording) -> bytes:
    from xlsxwriter import Workbook

    file, taken = io.BytesIO(), set[str]()
    with Workbook(file, {"in_memory": True}) as book:
        for place, sheet in enumerate(sheets, 1):
            name = _NOT_IN_A_SHEETS_NAME.sub(" ", sheet.name)[:_SHEET_NAME_LENGTH]
            name = f"{name} {place}" if name.lower() in taken else name
            taken.add(name.lower())
            _add_sheet(book, sheet._replace(name=name), say)
    return file.getvalue()


def _add_sheet(book: Any, given: Worksheet, say: Wording) -> None:
    """Figures and days are written as such and all else as strings, so that no name can become a formula or a link."""
    sheet, (header, *rows) = book.add_worksheet(given.name), given.cells
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.freeze_panes(2, 1)
    sheet.write_string(0, 0, given.heading, book.add_format({"bold": True, "font_size": 13}))
    of_header = book.add_format({"bold": True, "text_wrap": True, "bottom": 1, "valign": "top", "align": "center"})
    for column, text in enumerate(header):
        longest = max((len(str(row[column])) for row in rows if column < len(row)), default=0)
        sheet.set_column(column, column, min(_WIDEST, max(_NARROWEST, longest + 2)))
        sheet.write_string(1, column, str(text), of_header)
    patterns = {Decimal: "#,##0.00", date: "dd.mm.yyyy" if say.language == "ru" else "yyyy-mm-dd", object: "General"}
    styles = {
        (kind, is_bold): book.add_format({"bold": is_bold, "num_format": pattern})
        for kind, pattern in patterns.items()
        for is_bold in (False, True)
    }
    for place, values in enumerate(rows, 1):
        for column, value in enumerate(values):
            style = styles[next(kind for kind in patterns if isinstance(value, kind)), place in given.bold_rows]
            if isinstance(value, Decimal | int | float):
                sheet.write_number(place + 1, column, float(value), style)
            elif isinstance(value, date):
                sheet.write_datetime(place + 1, column, value, style)
            elif value is not None:
                sheet.write_string(place + 1, column, str(value), style)
    for place, remark in enumerate(given.remarks, len(rows) + 3):
        sheet.write_string(place, 0, remark)
