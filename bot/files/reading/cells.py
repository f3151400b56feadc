"""A reader for each kind of cell, with what one file has shown of its own spelling."""

import hashlib
import re
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, partial
from typing import Any
from unicodedata import normalize
from zoneinfo import ZoneInfo

from bot.files.choices import Choices, DecimalMark
from bot.files.reading.amounts import BLANKS, currencies_meant, currency_code, decimal_mark_of, parse_number
from bot.files.reading.dates import (
    date_order_of,
    days_named,
    first_of_month,
    parse_clock,
    parse_moment,
    parse_zoned_moment,
)
from bot.files.reading.reasons import without_documents
from bot.files.refusals import BadCell
from bot.files.statuses import taking_back
from bot.shop.stored import DAY, SCALE, day_number, rounded
from bot.shop.word_forms import fold

MAX_TEXT = 300
MAX_QUANTITY = 10**7
NUMERIC_KINDS = ("money", "whole", "quantity", "quantity_left", "money_or_percent", "percent", "share")
FLAGS = {True: ("yes", "y", "true", "1", "да", "истина", "+"), False: ("no", "n", "false", "0", "нет", "ложь", "-")}
_NONE_LEFT = re.compile(r"нет(?:у| в наличии)?|(?:за)?кончил[аои]?с[ья]|распродан[аоы]?|out of stock|sold out")
_MANGLED = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+")
_NARROW = str.maketrans("０１２３４５６７８９", "0123456789")
_OF_AN_ADDRESS = re.compile(r"\d|@|,.*,|\b(?:ул|улица|пр-?к?т|проспект|пер|переулок|кв|street|road|avenue|ave|apt)\b")


def without_full_stop(text: str) -> str:
    """Folded too. An ellipsis stays, since it marks a word that was torn from a remark."""
    return re.sub(r"(?<!\.)\.$", "", fold(text))


class CellReaders:
    """Its methods are the kinds that a layout's columns name."""

    def __init__(
        self,
        cells_of: Callable[..., Iterable[Any]],
        delimiter: str,
        choices: Choices,
        zone: ZoneInfo,
        salt: bytes,
    ) -> None:
        self.currencies: set[str] = set()
        self._statuses = {without_full_stop(word): name for word, name in choices.statuses.items()}
        self._hash = hashlib.blake2b(key=salt, digest_size=7)
        # Where commas part the cells, a dot is the decimal mark. The file is searched only if a value is in doubt.
        self._usual_mark: DecimalMark | None = "dot" if delimiter == "," else None
        self._decimal_mark = cache(lambda: decimal_mark_of(cells_of(*NUMERIC_KINDS)) or choices.decimal)
        self.date_order = cache(lambda: date_order_of(cells_of("moment", "day_or_month", "days")) or choices.date_order)
        self.moment = partial(parse_moment, zone, self.date_order)
        self.zoned_moment = partial(parse_zoned_moment, zone, self.date_order)
        self.clock = parse_clock

    def day_or_month(self, cell: object) -> int | None:
        month = first_of_month(cell)
        return day_number(month) * DAY if month else self.moment(cell)

    def days(self, cell: object) -> tuple[int, int]:
        """The first and the last of a day, a month or a period."""
        if days := days_named(str(cell)):
            return days
        day = (self.moment(cell) or 0) // DAY
        return day, day

    def text(self, cell: object) -> str:
        whole = isinstance(cell, float) and cell.is_integer()
        return normalize("NFC", " ".join((f"{cell:.0f}" if whole else str(cell)).split())[:MAX_TEXT])

    def long_text(self, cell: object) -> str:
        return str(cell)

    def label(self, cell: object) -> str:
        """A name that may be left out, however the export spells its absence."""
        text = self.text(cell)
        return "" if text.casefold() in BLANKS else text

    def region(self, cell: object) -> str:
        return "" if _OF_AN_ADDRESS.search(self.word(cell)) else self.label(cell)

    def word(self, cell: object) -> str:
        return fold(self.text(cell))

    def code(self, cell: object) -> str:
        if _MANGLED.fullmatch(text := self.label(cell).translate(_NARROW)):
            raise BadCell("mangled", value=text)
        # Excel's ="00123" keeps the leading zeros.
        return text[2:-1] if text.startswith('="') and text.endswith('"') else text

    def barcode(self, cell: object) -> str:
        """One that Excel has shortened is lost, and the row is still known by its other codes."""
        text = self.label(cell).removeprefix("'")
        return "" if _MANGLED.fullmatch(text) or not text.strip("0") else self.code(text)

    def size(self, cell: object) -> str:
        return "" if (text := self.label(cell)) == "0" else text

    def reason(self, cell: object) -> str:
        return without_documents(self.label(cell))

    def status(self, cell: object) -> str:
        word = without_full_stop(self.text(cell))
        return self._statuses.get(word, word)

    def remark(self, cell: object) -> str:
        """One word at most, since the rest may name the buyer."""
        return self.status(taking_back(self.word(cell)))

    def flag(self, cell: object) -> bool | None:
        word = self.word(cell)
        answer = next((answer for answer, words in FLAGS.items() if word in words), None)
        if word and answer is None:
            raise BadCell("flag", value=cell)
        return answer

    def flag_or_moment(self, cell: object) -> tuple[bool | None, int | None]:
        """For a column such as "Returned": yes or no, the word itself, or the date on which it happened."""
        word = self.word(cell)
        if word.startswith(("not ", "не ", "no ")) or not self.label(cell):
            return False, None
        if word.startswith(("return", "refund", "cancel", "возвра", "отмен")):
            return True, None
        is_flag = word in (*FLAGS[True], *FLAGS[False]) or word.isalpha()
        return (self.flag(cell), None) if is_flag else (True, self.moment(cell))

    def whole(self, cell: object) -> int | None:
        number, unit = self._number(cell)
        if number is not None and (unit or number != number.to_integral() or abs(number) > MAX_QUANTITY):
            raise BadCell("whole", value=cell)
        return None if number is None else int(number)

    def quantity(self, cell: object, scale: Decimal = Decimal(1)) -> float | None:
        number, unit = self._number(cell)
        if number is None:
            return None
        number *= scale
        if unit == "%" or unit.isupper() or abs(number) > MAX_QUANTITY:
            raise BadCell("quantity", value=cell)
        return float(rounded(number, 3))

    def quantity_left(self, cell: object, scale: Decimal = Decimal(1)) -> float | None:
        return 0.0 if _NONE_LEFT.fullmatch(fold(str(cell))) else self.quantity(cell, scale)

    def money(self, cell: object, scale: Decimal = Decimal(1)) -> int | None:
        number, unit = self._number(cell)
        if unit and not unit.isupper():
            raise BadCell("number", value=cell)
        self.currency(unit)
        return None if number is None else int((number * scale * SCALE).to_integral(ROUND_HALF_UP))

    def percent(self, cell: object) -> float | None:
        number, unit = self._number(cell)
        if number is not None and (unit not in ("", "%") or abs(number) > 100):
            raise BadCell("percent", value=cell)
        return None if number is None else float(abs(number))

    def share(self, cell: object) -> float | None:
        """As a percentage. A workbook keeps a cell shown as 10% as 0.1."""
        number = self.percent(cell)
        if number is None or str(cell).rstrip().endswith("%"):
            return number
        if number > 1:
            raise BadCell("share", value=cell)
        return number * 100

    def money_or_percent(self, cell: object, scale: Decimal = Decimal(1)) -> tuple[int | None, float | None]:
        if str(cell).rstrip().endswith("%"):
            return None, self.percent(cell)
        return self.money(cell, scale), None

    def currency(self, cell: object) -> str:
        if code := currency_code(self.text(cell)):
            if not re.fullmatch("[A-Z]{3}", currencies_meant(code)[0]):
                raise BadCell("currency", value=cell)
            self.currencies.add(code)
        return code

    def customer(self, cell: object) -> int | None:
        """An opaque key: the name, phone or e-mail itself goes no further than here."""
        if not (text := cell if isinstance(cell, str) and cell.isdigit() else self.word(cell).removesuffix(".0")):
            return None
        keyed = self._hash.copy()
        keyed.update(text.encode(errors="replace"))
        return int.from_bytes(keyed.digest()) + 1

    def _number(self, cell: object) -> tuple[Decimal | None, str]:
        return parse_number(cell, lambda: self._decimal_mark() or (self._usual_mark if "." in str(cell) else None))
