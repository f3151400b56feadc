"""Numbers as Russian and English spreadsheets spell them."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal

from bot.files.choices import DecimalMark
from bot.files.refusals import BadCell

# Keeps any sum of ten million lines of ordinary size far inside 64 bits.
LARGEST = 10**10
# A sign that several currencies share stands for them all, until the owner or the shop says which.
_YEN, _KRONA, _RUPEE = "CNY/JPY", "SEK/NOK/DKK/ISK", "INR/PKR/LKR/NPR"
CURRENCY_SIGNS = {
    "₽": "RUB", "руб": "RUB", "р": "RUB", "rur": "RUB", "рубль": "RUB", "рублей": "RUB", "$": "USD", "us$": "USD",
    "€": "EUR", "£": "GBP", "₸": "KZT", "тг": "KZT", "тенге": "KZT", "₴": "UAH", "грн": "UAH", "₹": "INR", "r$": "BRL",
    "฿": "THB", "¥": _YEN, "￥": _YEN, "₩": "KRW", "₺": "TRY", "₪": "ILS", "₫": "VND", "₱": "PHP", "₦": "NGN",
    "₼": "AZN", "₾": "GEL", "֏": "AMD", "₮": "MNT", "₭": "LAK", "₲": "PYG", "₡": "CRC", "₵": "GHS", "৳": "BDT",
    "៛": "KHR", "₨": _RUPEE, "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD", "nz$": "NZD", "hk$": "HKD",
    "s$": "SGD", "mx$": "MXN", "nt$": "TWD", "zł": "PLN", "kč": "CZK",
}  # fmt: skip
CURRENCY_CODES = (
    *("rub", "kzt", "byn", "uah", "uzs", "kgs"),
    *("usd", "eur", "gbp", "inr", "cad", "aud", "brl", "cny", "idr"),
)
# These name a currency beside a figure, though in a header or a column of words they may be anything.
_BESIDE_A_FIGURE = {
    "rs": _RUPEE, "rp": "IDR", "rm": "MYR", "br": "BYN", "kr": _KRONA, "tl": "TRY", "lei": "RON", "лв": "BGN",
    "сом": "KGS", "сум": "UZS", "драм": "AMD", "лари": "GEL", "бел.руб": "BYN", "юаней": "CNY", "юань": "CNY",
    "евро": "EUR", "долл": "USD",
} | {
    code.lower(): code
    for code in """AED AMD ARS AZN BDT BGN CHF CLP COP CZK DKK EGP GEL HKD HUF ILS JPY KES KRW LKR MDL MXN MYR NGN NOK
    NZD PHP PKR PLN RON RSD SAR SEK SGD THB TJS TRY TWD VND ZAR""".split()  # noqa: SIM905
}  # fmt: skip
_CURRENCIES = CURRENCY_SIGNS | _BESIDE_A_FIGURE
BLANKS = ("nan", "n/a", "#n/a", "#н/д", "н/д", "б/н", "null", "none", "-", "–", "—")
_SIGN = "|".join(map(re.escape, sorted([*_CURRENCIES, *CURRENCY_CODES], key=len, reverse=True)))
_SPELLED = re.compile(
    rf"(?P<minus>[-+(]?)(?P<before>{_SIGN})?(?:(?<=[a-zа-я])\.)?(?P<inner>[-(]?)"
    r"(?P<digits>[0-9.,]+(?:e[-+]?[0-9]{1,2})?)"
    rf"(?P<trailing>-?)(?:(?P<after>{_SIGN})\.?|(?:шт|pcs|ед|уп|(?P<measure>кг|kg|л|м))\.?|(?P<percent>%))?(?P<closing>\)?)"
)
_TIDY = str.maketrans("−–", "--", " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\t")
_NOTHING = re.compile(rf"(?:{_SIGN})?[-—]{{0,2}}(?:{_SIGN})?|na")
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_BY_MARK: dict[DecimalMark, re.Pattern[str]] = {
    "dot": re.compile(r"(?:[0-9]*|[0-9]{1,3}(?:,[0-9]{3})+)(?:\.[0-9]*)?(?:e.+)?"),
    "comma": re.compile(r"(?:[0-9]*|[0-9]{1,3}(?:\.[0-9]{3})+)(?:,[0-9]*)?(?:e.+)?"),
}


def currency_code(text: str) -> str:
    return _CURRENCIES.get(text.casefold().rstrip("."), text.upper())


def currencies_meant(code: str) -> list[str]:
    return code.split("/") if code in (_YEN, _KRONA, _RUPEE) else [code]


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
    """The number, or None for an empty cell, and its unit: a currency code, `%`, a measure such as `кг`, or nothing."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return _bounded(Decimal(repr(cell)), cell), ""
    text = str(cell).casefold().strip().translate(_TIDY)
    if text in BLANKS or _NOTHING.fullmatch(text):
        return None, ""
    match = _SPELLED.fullmatch(text) if len(text) < 50 else None
    if not match or not re.match(r"[.,]?[0-9]", match["digits"]) or _parted(str(cell)):
        raise BadCell("number", value=cell)
    signs = match["minus"] + match["inner"] + match["trailing"]
    if ("(" in signs) != bool(match["closing"]):
        raise BadCell("number", value=cell)
    number = _unsigned(match["digits"], decimal_mark, cell)
    unit = match["percent"] or match["measure"] or currency_code(match["before"] or match["after"] or "")
    return _bounded(-number if signs.strip("+") else number, cell), unit


def _unsigned(digits: str, decimal_mark: Callable[[], DecimalMark | None], cell: object) -> Decimal:
    marks = _marks_that_fit(digits)
    if not marks:
        raise BadCell("number", value=cell)
    mark = decimal_mark() if len(marks) == 2 and _EITHER.fullmatch(digits) else marks[0]
    if mark is None:
        raise BadCell("decimal_mark", value=cell)
    return Decimal(digits.replace(",", "") if mark == "dot" else digits.replace(".", "").replace(",", "."))


def _parted(text: str) -> bool:
    """A space parts thousands only; «1 2» is two numbers."""
    return re.search(r"[0-9]\s+(?![0-9]{3}(?![0-9]))[0-9]", text) is not None


def _bounded(number: Decimal, cell: object) -> Decimal:
    if not number.is_finite() or abs(number) >= LARGEST:
        raise BadCell("too_large", value=cell)
    return number
