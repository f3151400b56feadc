"""Dates as Russian and English spreadsheets spell them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from bot.files.choices import DateOrder
from bot.files.refusals import BadCell
from bot.shop.period import month_end
from bot.shop.stored import DAY, EPOCH, HOUR, day_number, wall_seconds
from bot.shop.word_forms import fold

YEARS = range(1990, 2100)
_SECOND = timedelta(seconds=1)
_EXCEL_EPOCH = datetime(1899, 12, 30)
_EXCEL_DAYS = (32_874, 73_050)
_CLOCK = re.compile(
    r"(?:[\s,t]+|\s+(?:в|at)\s+)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*([ap]m)?\s*(z|utc|gmt|msk|мск)?"
    r"\s*(?:([-+])(\d\d?):?(\d\d)?)?$"
)
_NUMERIC = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})([./-])(\d\d?)\2(\d\d?)")
_MONTHS = """янв|jan фев|feb мар|mar апр|apr ма[йяе]$|may июн|jun июл|jul авг|aug сен|sep окт|oct ноя|nov дек|dec"""
_MONTH_NAME = re.compile(
    r"(?:янв(?:ар)?|февр?(?:ал)?|март?|апр(?:ел)?|ма(?=[йяе])|ию[нл]|авг(?:уст)?|сент?(?:ябр)?|окт(?:ябр)?|ноя(?:бр?)?"
    r"|дек(?:абр)?)[ьйаяе]?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?"
)
_DAY_IN_A_TEXT = re.compile(r"(?<!\d)(?:\d\d?\.\d\d\.(?:\d{4}|\d\d)|\d{4}-\d\d-\d\d)(?!\d)")
_MONTH_IN_A_TEXT = re.compile(rf"\b(?:(?:{_MONTH_NAME.pattern})\W+\d{{4}}|\d{{4}}-\d\d|\d\d\.\d{{4}})\b")
_WEEKDAY = re.compile(r"mon|tue|wed|thu|fri|sat|sun|пон|вт|ср|чет|пят|суб|вос|пн|чт|пт|сб|вс")


def date_order_of(cells: Iterable[object]) -> DateOrder | None:
    """A day above 12 anywhere in the file settles the order of all its dates."""
    for cell in cells:
        if isinstance(cell, str) and (match := _NUMERIC.match(cell.strip())) and max(int(match[1]), int(match[3])) > 12:
            return "dmy" if int(match[1]) > 12 else "mdy"
    return None


def parse_moment(zone: tzinfo, date_order: Callable[[], DateOrder | None], cell: object) -> int | None:
    """Seconds on the shop's wall clock, or None for an empty cell."""
    return parse_zoned_moment(zone, date_order, cell)[0]


def parse_zoned_moment(
    zone: tzinfo, date_order: Callable[[], DateOrder | None], cell: object
) -> tuple[int | None, int | None]:
    """The same, and for a cell that names its zone, the seconds by which the shop's clock was ahead of UTC."""
    try:
        moment = datetime.fromisoformat(cell)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        if not str(cell).strip():
            return None, None
        try:
            moment = _spelled(cell, date_order)
        except (ValueError, OverflowError) as error:
            raise BadCell("date", value=cell) from error
    if moment.year not in YEARS:
        raise BadCell("date", value=cell)
    if not moment.tzinfo:
        return (moment - EPOCH) // _SECOND, None
    local = moment.astimezone(zone)
    return wall_seconds(local), (local.utcoffset() or timedelta()) // _SECOND


def _spelled(cell: object, date_order: Callable[[], DateOrder | None]) -> datetime:
    if isinstance(cell, date):
        return cell if isinstance(cell, datetime) else datetime.combine(cell, time())
    text = fold(str(cell)[:100]).removeprefix("'")
    if re.fullmatch(r"\d+(?:[.,]\d+)?", text):
        return _counted(float(text.replace(",", ".")))
    clock = _CLOCK.search(text)
    day = _day((text[: clock.start()] if clock else text).removesuffix(".").removesuffix("г").strip(), date_order)
    return datetime.combine(day, _time(clock) if clock else time())


def _counted(number: float) -> datetime:
    """Excel's days since 1900, Unix seconds, or 20261113."""
    if _EXCEL_DAYS[0] <= number <= _EXCEL_DAYS[1]:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86400))
    if 10**9 <= number < 10**10:
        return datetime.fromtimestamp(number, UTC)
    return datetime.strptime(f"{number:08.0f}", "%Y%m%d")


def _day(text: str, date_order: Callable[[], DateOrder | None]) -> date:
    if match := _YEAR_FIRST.fullmatch(text):
        return date(int(match[1]), int(match[3]), int(match[4]))
    if match := _NUMERIC.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        # Dots are day-first wherever they are used; slashes and dashes go either way.
        order = date_order() or ("dmy" if match[2] == "." or first == second else None)
        if order is None:
            raise BadCell("date_order", value=text)
        return date(_year(match[4]), *((second, first) if order == "dmy" else (first, second)))
    words = re.findall(r"[^\W\d]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)|\bгода\b", "", text))
    (month,) = (month_named(word) for word in words if not _WEEKDAY.match(word))
    day, year = re.findall(r"\d+", text)
    return date(_year(day), month, int(year)) if len(day) == 4 else date(_year(year), month, int(day))


def month_named(word: str) -> int:
    """0 for a word that is no month."""
    return next((number for number, start in enumerate(_MONTHS.split(), 1) if re.match(start, word)), 0)


def first_of_month(cell: object) -> date | None:
    """For a cell that names a whole month: «ноябрь 2026», 2026-11 or 11.2026."""
    parts = re.findall(r"[^\W\d]{3,}|\d+", fold(str(cell)[:100]))
    if len(parts) != 2 or not isinstance(cell, str):
        return None
    year, name = parts if parts[0].isdigit() and len(parts[0]) == 4 else reversed(parts)
    month = int(name) if name.isdigit() else month_named(name)
    return date(int(year), month, 1) if year.isdigit() and int(year) in YEARS and 1 <= month <= 12 else None


def days_named(text: str) -> tuple[int, int] | None:
    """The first and last day of the period in a title or a cell: two dates, or a month with its year."""
    text = fold(text[:2000]).replace("_", " ")
    if days := [day_number(day) for spelled in _DAY_IN_A_TEXT.findall(text)[:2] if (day := parse_day(spelled))]:
        return (min(days), max(days)) if len(days) == 2 else None
    months = [first for spelled in _MONTH_IN_A_TEXT.findall(text) if (first := first_of_month(spelled))]
    named = [word for word in re.findall(r"[^\W\d]+", text) if is_a_month(word)]
    if len(months) != 1 or len(named) > 1 or re.search(r"(?<!\d)\d\d? [^\W\d]+ \d{4}", text):
        return None
    return day_number(months[0]), day_number(month_end(months[0]))


def parse_day(text: str) -> date | None:
    """For a day in a title or a header, where dots and slashes alike are taken day first."""
    with suppress(ValueError):
        return _day(text, lambda: "dmy")
    return None


def is_a_month(word: str) -> bool:
    """Stricter than `month_named`, which takes «маркет» for March."""
    return _MONTH_NAME.fullmatch(word) is not None


def parse_clock(cell: object) -> int | None:
    """Seconds since midnight, from a column that holds the time apart from the date."""
    if isinstance(cell, timedelta):
        return cell.seconds
    if isinstance(cell, float) and 0 <= cell < 1:
        return min(round(cell * DAY), DAY - 1)
    if not str(cell).strip():
        return None
    try:
        if not (match := _CLOCK.search(" " + fold(str(cell)[:100]))):
            raise ValueError
        clock = _time(match)
    except ValueError as error:
        raise BadCell("time", value=cell) from error
    return clock.hour * HOUR + clock.minute * 60 + clock.second


def _year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else (1900 if int(digits) >= 90 else 2000) + int(digits)


def _time(clock: re.Match[str]) -> time:
    hour, minute, second, half, zone_name, sign, zone_hours, zone_minutes = clock.groups()
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half and int(hour) <= 12 else int(hour)
    offset = timedelta(hours=3 if zone_name in ("msk", "мск") else 0)
    offset += timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0)) * (-1 if sign == "-" else 1)
    return time(hours, int(minute), int(second or 0), tzinfo=timezone(offset) if zone_name or sign else None)
