"""What the readers of goods share."""

import re
from datetime import date

from bot.files.reading.dates import is_a_month, month_named, parse_day
from bot.files.reading.sheet import Sheet
from bot.shop.period import month_end
from bot.shop.stored import QUANTITY_SCALE, day_number
from bot.shop.word_forms import fold

Facts = list[dict[str, object]]  # rows of GOODS
A_DAY = re.compile(r"(?<!\d)(?:\d\d?\.\d\d\.(?:\d{4}|\d\d)|\d{4}-\d\d-\d\d)(?!\d)")
_YEAR_FIRST = re.compile(
    r"(?<!\d)(?<!\d\d[-._]\d\d[-._])(20[2-9]\d)(?:([-._])(\d\d?)\2(\d\d?)|(\d\d)(\d\d)(?:\d{4}|\d{6})?)(?!\d)"
)
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-_])(\d\d)\2(20[2-9]\d)(?!\d)")
_A_DAY_OF_A_MONTH = re.compile(r"(?<![\d.])(?:\d\d\.\d\d(?![\d.])|\d\d? [^\W\d]{3,}(?: \d{4})?)")
_A_FORMATTED_NUMBER = re.compile(r"\d{6,}\.0|\d{1,3}(?:[ ,]\d{3}){2,}|\d{1,3}(?:\.\d{3}){4}")
_WITH_NO_YEAR = re.compile(r"(?<![\d.])(\d\d?)\.(0[1-9]|1[0-2])(?![\d.])|(?:(\d\d?) )?([^\W\d]{3,})(?: (\d{4}))?")


def thousandths(units: float) -> int:
    return round(units * QUANTITY_SCALE)


def as_typed(code: str) -> str:
    """A long number as it was before a spreadsheet gave it a fraction or parted its thousands."""
    return re.sub(r"\.0$|\D", "", code) if _A_FORMATTED_NUMBER.fullmatch(code) else code


def barcodes_in(sheet: Sheet, cell: str) -> list[str]:
    """A size may have several. One that Excel has shortened is lost."""
    if not sheet.readers.barcode(cell):
        return []
    parts = re.split(r"[,;] *|(?<=\d{8}) (?=\d{8})", as_typed(cell))
    return list(filter(None, map(sheet.readers.barcode, parts)))


def day_in_titles(sheet: Sheet) -> int | None:
    """«Остатки на 05.12.2026», over the column or the table, or as the name of the sheet or the file."""
    column = sheet.title_of("stock") if "stock" in sheet.places else ""
    if sheet.choices.as_of:
        return None
    names = (sheet.grid.sheet_title, *reversed(sheet.grid.file_name.split("/")))
    return day_in(column) or day_in(sheet.preamble()) or next(filter(None, map(day_in_a_name, names)), None)


def day_in_a_name(name: str) -> int | None:
    """Programs write 2026_12_5, 05-12-2026 or 20261205, and people «05.12» or «5 декабря»."""
    name = re.sub(r"\.[a-z]{3,4}$", "", fold(name))
    name = _YEAR_FIRST.sub(lambda day: f" {day[1]}-{day[3] or day[5]:0>2}-{day[4] or day[6]:0>2} ", name)
    name = _YEAR_LAST.sub(r" \1.\3.\4 ", name).replace("_", " ")
    told = (day_over_a_column(words) for words in _A_DAY_OF_A_MONTH.findall(name))
    return day_in(name) or max(filter(None, told), default=None)


def day_in(title: str) -> int | None:
    days = map(parse_day, A_DAY.findall(title[:2000].replace("_", " ")))
    return max((day_number(day) for day in days if day), default=None)


def day_over_a_column(title: str) -> int | None:
    """Also «01.12», «5 декабря» or «ноябрь», which are the latest such day. A month's stock is that at its end."""
    today = date.today()
    for day, number, its_day, word, year in () if day_in(title) else _WITH_NO_YEAR.findall(fold(title)):
        if month := int(number or 0) or (month_named(word) if is_a_month(word) else None):
            first = date(int(year) or 1 if year else today.year - (month > today.month), month, 1)
            last = month_end(first)
            return day_number(first) + min(int(day or its_day or last.day), last.day) - 1
    return day_in(title)
