"""Numbers as Russian and English spreadsheets spell them."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal

from bot.importers.choices import DecimalMark
from bot.importers.rows import BadCell

# Keeps any sum of ten million lines of ordinary size far inside 64 bits.
LARGEST = 10**10
CURRENCY_SIGNS = {
    "₽": "RUB", "руб": "RUB", "р": "RUB", "rur": "RUB", "рубль": "RUB", "рублей": "RUB", "$": "USD", "€": "EUR",
    "£": "GBP", "₸": "KZT", "₴": "UAH",
}  # fmt: skip
_SIGN = r"[₽$€£₸₴]|руб(?:лей|ль)?|р|rub|rur|usd|eur|gbp|kzt|byn|uah"
_SPELLED = re.compile(
    rf"(?P<minus>[-+(]?)(?P<before>{_SIGN})?(?P<inner>-?)(?P<digits>[0-9.,]+(?:e[-+]?[0-9]{{1,2}})?)"
    rf"(?P<trailing>-?)(?:(?P<after>{_SIGN})\.?|шт\.?|pcs|(?P<percent>%))?(?P<closing>\)?)"
)
_TIDY = str.maketrans("−–", "--", " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\t")
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_BY_MARK: dict[DecimalMark, re.Pattern[str]] = {
    "dot": re.compile(r"(?:[0-9]*|[0-9]{1,3}(?:,[0-9]{3})+)(?:\.[0-9]*)?(?:e.+)?"),
    "comma": re.compile(r"(?:[0-9]*|[0-9]{1,3}(?:\.[0-9]{3})+)(?:,[0-9]*)?(?:e.+)?"),
}


def currency_code(text: str) -> str:
    return CURRENCY_SIGNS.get(text.casefold().rstrip("."), text.upper())


def _marks_that_fit(digits: str) -> list[DecimalMark]:
    fitting = [mark for mark, shape in _BY_MARK.items() if shape.fullmatch(digits)]
    if len(fitting) == 2 and re.match("0[0-9]*[.,]", digits):
        return ["comma" if "," in digits else "dot"]
    return fitting


def decimal_mark_of(cells: Iterable[object]) -> DecimalMark | None:
    """The mark that a file's unambiguous numbers agree on."""
    found: set[DecimalMark] = set()
    for cell in cells:
        if isinstance(cell, str) and (match := _SPELLED.fullmatch(cell.casefold().translate(_TIDY))):
            found.update(marks if len(marks := _marks_that_fit(match["digits"])) == 1 else ())
    return found.pop() if len(found) == 1 else None


def parse_number(cell: object, decimal_mark: Callable[[], DecimalMark | None]) -> tuple[Decimal | None, str]:
    """The number, or None for an empty cell, and its unit: a currency code, `%` or nothing."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return _bounded(Decimal(repr(cell)), cell), ""
    text = str(cell).casefold().strip().translate(_TIDY)
    if text in ("", "-", "—"):
        return None, ""
    match = _SPELLED.fullmatch(text) if len(text) < 50 else None
    marks = _marks_that_fit(match["digits"]) if match and re.match(r"[.,]?[0-9]", match["digits"]) else []
    # A space parts thousands only; «1 2» is two numbers.
    if not match or not marks or (match["minus"] == "(") != bool(match["closing"]) or _parted(str(cell)):
        raise BadCell("number", value=cell)
    mark = decimal_mark() if len(marks) == 2 and _EITHER.fullmatch(match["digits"]) else marks[0]
    if mark is None:
        raise BadCell("decimal_mark", value=cell)
    digits = match["digits"].replace(",", "") if mark == "dot" else match["digits"].replace(".", "").replace(",", ".")
    is_negative = match["minus"] in ("-", "(") or match["inner"] or match["trailing"]
    unit = match["percent"] or currency_code(match["before"] or match["after"] or "")
    return _bounded(-Decimal(digits) if is_negative else Decimal(digits), cell), unit


def _parted(text: str) -> bool:
    return re.search(r"[0-9]\s+(?![0-9]{3}(?![0-9]))[0-9]", text) is not None


def _bounded(number: Decimal, cell: object) -> Decimal:
    if not number.is_finite() or abs(number) >= LARGEST:
        raise BadCell("too_large", value=cell)
    return number
