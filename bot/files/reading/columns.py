"""How a row declares its columns, and how a header's cells are compared with them."""

import hashlib
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from bot.files.reading.amounts import CURRENCY_CODES, CURRENCY_SIGNS
from bot.files.reading.grid import Cells
from bot.shop.word_forms import fold

# Remembered choices are stored under these keys, so a change to this list would lose them.
_UNIT = re.compile(r"(?:, ?| ?\(| в | )(₽|руб|р|rur|рубль|рублей|\$|€|£|₸|₴|rub|usd|eur|gbp|шт)\.?\)?$")
_CURRENCY = re.compile(rf"(?:^|[ ,(_\[])({'|'.join(map(re.escape, [*CURRENCY_SIGNS, *CURRENCY_CODES]))})\.?[)\]]?$")
_SCALES = {
    r"\b(?:тыс|thousands)\b": Decimal(1000),
    r"\b(?:млн|millions)\b": Decimal(1_000_000),
    r"cents\b|(?<!руб )\bкоп(?:еек|ейках)?\b": Decimal("0.01"),  # «руб. коп.» heads roubles
}
_GRAMS, _FOR_A_KILO = re.compile(r"\b(?:г|гр|g)$"), re.compile(r"(?:цена|price).* (?:кг|kg)\b")


class Column:
    """`kind` names a method of CellReaders. Of the headers, parted by `;`, the earliest one present is taken.

    Failing those, one whose key matches `like`: a platform rewords a header more often than it drops it.
    """

    def __init__(self, kind: str, headers: str = "", like: str = "") -> None:
        self.kind, self.like = kind, like
        self.headers = header_keys(headers)
        self.title = headers.partition(";")[0].strip()  # its usual name, whichever a file has


@dataclass(frozen=True)
class Header:
    row_number: int  # of its last row
    titles: list[str]  # one for each column: never empty, and no two alike
    id: str  # what the owner's choices are remembered under

    def place_of(self, title: str) -> int | None:
        keys = [header_key(known) for known in self.titles]
        return keys.index(header_key(title)) if header_key(title) in keys else None

    def scale_at(self, place: int) -> Decimal:
        """What a column's figures are multiplied by: thousands, kopecks, or grams beside a price for a kilogram."""
        key = header_key(self.titles[place])
        if (
            _GRAMS.search(key)
            and not re.search(r"\d", key)
            and any(map(_FOR_A_KILO.match, map(header_key, self.titles)))
        ):
            return Decimal("0.001")
        return next((scale for words, scale in _SCALES.items() if re.search(words, key)), Decimal(1))


def header_of(cells: Cells, row_number: int) -> Header:
    titles: dict[str, str] = {}
    for place, cell in enumerate(cells, 1):
        title = " ".join(str(cell)[:200].split())
        if not header_key(title) or header_key(title) in titles:
            title = f"{title} [{place}]".strip()
        titles[header_key(title) if header_key(title) not in titles else f"[{place}]"] = title
    keys = "\n".join(filter(None, map(header_key, cells)))
    return Header(row_number, list(titles.values()), hashlib.sha256(keys.encode(errors="replace")).hexdigest())


@lru_cache(maxsize=5000, typed=True)
def header_key(cell: object) -> str:
    """A header without its letter case, punctuation and unit: «Цена, руб.» is «цена»."""
    return " ".join(re.findall(r"[^\W_]+|[%#]", _UNIT.sub("", fold(str(cell)[:200].replace("№", " номер ")))))


def header_keys(headers: str) -> list[str]:
    return [key for header in re.split("[;\n]", headers) if (key := header_key(header))]


def header_currency(title: str) -> str:
    match = _CURRENCY.search(fold(title))
    return match[1] if match else ""
