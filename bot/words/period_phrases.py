"""Finds periods in the owner's words and gives each its canonical name, such as `last_week` or `2026-11`.

Every word becomes a letter for its kind, and the rules are regular expressions over those letters, so that one rule
serves both languages.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import cast

from bot.shop.period import ONE_DAY, Unit, add_months, calendar_unit, month_end
from bot.words.lexicon import Mark, lexicon
from bot.words.numerals import numeral_at

DAYS_IN = {"day": 1, "week": 7, "month": 30, "quarter": 90, "year": 365}
_LETTERS = {
    "number": "n", "ordinal": "o", "year_number": "y", "date": "d", "year_month": "k", "month": "m", "weekday": "w",
    "unit": "u", "units": "v", "year": "Y", "relative": "r", "this": "t", "previous": "p", "last": "l",
    "before_last": "b", "recent": "e", "since": "s", "from": "f", "to": "-", "and": "&", "start": "S", "ago": "g",
    "glue": "_", "date_word": "c", "half": "h", "named": "x", "days": "X", "weekend": "W", "season": "Z",
    "quarter": "q", "english_month": "M", "half_year": "H", "black_friday": "B",
}  # fmt: skip
_BACK = {"this": 0, "previous": 1, "last": 1, "before_last": 2}
_YEAR = "(?:_?(?:yY?|[tplb]Y))"
_DATE = f"(?:d|[no]_?[mM]{_YEAR}?|M_?[no]{_YEAR}?|r|[no]c)"
_DAY = f"(?:{_DATE}|w_?[tplb]u|[tplb]u_?w|[tpl]?w)"
_MONTH = f"(?:k|[mM]{_YEAR}?)"

Marks = Sequence[Mark]


@dataclass(frozen=True)
class _Point:
    """As much of a day or a month as the words gave."""

    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None

    @property
    def is_month(self) -> bool:
        return self.day is None and self.weekday is None

    def nearest(self, origin: date, step: int) -> date:
        """Its first day, searched from `origin` back or forth."""
        if self.year and self.month:
            return date(self.year, self.month, 1 if self.day is None else self.day)
        for distance in range(8 * 366):
            day = origin + timedelta(step * distance)
            if self.weekday == day.weekday():
                return day
            if day.day == (1 if self.is_month else self.day) and self.month in (None, day.month):
                return day
        raise ValueError("no such date")


def _value(marks: Marks, *kinds: str) -> int | None:
    return next((int(mark.value) for mark in marks if mark.kind in kinds), None)


def _back(marks: Marks) -> int | None:
    return next((_BACK[mark.kind] for mark in marks if mark.kind in _BACK), None)


def _unit(marks: Marks) -> str:
    return next(mark.value for mark in marks if mark.kind in ("unit", "units", "year"))


def _year(marks: Marks, today: date) -> int | None:
    back = _back(marks)
    return _value(marks, "year_number") or (None if back is None else today.year - back)


def _exact(day: date) -> _Point:
    return _Point(day.day, day.month, day.year)


def _point(marks: Marks, today: date) -> _Point:
    first = marks[0]
    if first.kind in ("date", "year_month"):
        numbers = [int(part) for part in re.split("[-.]", first.value)]
        numbers = numbers[::-1] if "-" in first.value else numbers
        if first.kind == "year_month":
            return _Point(None, *numbers)
        return _Point(*numbers[:2], *(year if year > 99 else 2000 + year for year in numbers[2:]))
    if first.kind == "relative":
        return _exact(today - timedelta(int(first.value)))
    weekday, back = _value(marks, "weekday"), _back(marks)
    if weekday is None:
        return _Point(_value(marks, "number", "ordinal"), _value(marks, "month", "english_month"), _year(marks, today))
    if back is None:
        return _Point(weekday=weekday)
    if len(marks) > 2 and _unit(marks) != "week":
        raise ValueError("a weekday belongs to a week")
    if [mark.kind for mark in marks] == ["last", "weekday"]:
        return _exact(_Point(weekday=weekday).nearest(today - ONE_DAY, -1))
    return _exact(calendar_unit("week", today, back).first + timedelta(weekday))


def _span(first: date, last: date) -> str:
    return first.isoformat() if first == last else f"{first}..{last}"


def _single(marks: Marks, today: date) -> str:
    point = _point(marks, today)
    first = point.nearest(today, -1)
    if point.is_month:
        return first.isoformat()[:7]
    return {today: "today", today - ONE_DAY: "yesterday"}.get(first, first.isoformat())


def _month_of_last_year(marks: Marks, today: date) -> str:
    return f"{today.year - 1}-{int(marks[-1].value):02}"


def _half_year(marks: Marks, today: date) -> str:
    if marks[0].value not in ("1", "2"):
        raise ValueError("no such half")
    first = _Point(None, 1 if marks[0].value == "1" else 7, _year(marks, today)).nearest(today, -1)
    return _span(first, add_months(first, 6) - ONE_DAY)


def _dated_weekday(marks: Marks, today: date) -> str:
    day = _point([mark for mark in marks[1:] if mark.kind != "glue"], today).nearest(today, -1)
    if day.weekday() != int(marks[0].value):
        raise ValueError("that date is another weekday")
    return day.isoformat()


def _range(marks: Marks, today: date) -> str:
    marks = [mark for mark in marks if mark.kind not in ("since", "from", "glue")]
    middle = next(index for index, mark in enumerate(marks) if mark.kind in ("to", "and"))
    left, right = _point(marks[:middle], today), _point(marks[middle + 1 :], today)
    if left.day and not left.month:
        left = replace(left, month=right.month, year=right.year)
    if right.day and not right.month:
        right = replace(right, month=left.month, year=left.year)
    first = left.nearest(min(right.nearest(today, -1), today) if right.year else today, -1)
    last = right.nearest(first.replace(day=1) if right.is_month else first, 1)
    last = month_end(last) if right.is_month else last
    if last < first or (left.month and left.month == right.month and not right.year and last.year != first.year):
        raise ValueError("ends before it begins")
    return _span(first, last)


def _since(marks: Marks, today: date) -> str:
    first = _point([mark for mark in marks[1:] if mark.kind != "glue"], today).nearest(today, -1)
    return _span(first, max(first, today))


def _rolling(marks: Marks, today: date) -> str:
    count, unit = _value(marks, "number"), "day" if marks[-1].kind == "days" else _unit(marks)
    days = _value(marks, "days") or DAYS_IN[unit] * (1 if count is None else count)
    days = 365 * (days // 360) if unit == "month" and days % 360 == 0 else days
    if days < 1:
        raise ValueError("no days")
    named = {length: name for name, length in DAYS_IN.items()} | {1: "today"}
    return named.get(days) or _span(today - timedelta(days - 1), today)


def _calendar(marks: Marks, today: date) -> str:
    unit, back = _unit(marks), _back(marks) or 0
    if unit == "day":
        return _span(today - timedelta(back), today - timedelta(back))
    return _unit_name(cast(Unit, unit), today, back)


def _unit_name(unit: Unit, today: date, back: int) -> str:
    if back < 2:
        return f"{'last' if back else 'this'}_{unit}"
    period = calendar_unit(unit, today, back)
    year, month = period.first.year, period.first.month
    names = {"month": f"{year}-{month:02}", "quarter": f"{year}-Q{month // 3 + 1}", "year": str(year)}
    return names.get(unit) or _span(period.first, period.last)


def _ago(marks: Marks, today: date) -> str:
    unit, count = _unit(marks), _value(marks, "number") or 1
    if unit not in ("day", "week"):
        raise ValueError("a month ago may be a day or a month")
    return (today - timedelta(DAYS_IN[unit] * count)).isoformat()


def _quarter(marks: Marks, today: date) -> str:
    number = _value(marks, "quarter", "ordinal", "number") or 0
    if not 1 <= number <= 4 or (marks[0].kind != "quarter" and _unit(marks) != "quarter"):
        raise ValueError("no such quarter")
    return f"{_Point(None, 3 * number - 2, _year(marks, today)).nearest(today, -1).year}-Q{number}"


def _half_month(marks: Marks, today: date) -> str:
    first = _point([mark for mark in marks[2:] if mark.kind != "glue"], today).nearest(today, -1)
    halves = {"1": (first, first.replace(day=15)), "2": (first.replace(day=16), month_end(first))}
    if marks[0].value not in halves:
        raise ValueError("no such half")
    return _span(*halves[marks[0].value])


def _part_of_month(marks: Marks, today: date) -> str:
    """«Первые десять дней ноября», «вторая неделя ноября». Its weeks are runs of seven days, which the answer names."""
    start = next(place for place, mark in enumerate(marks) if mark.kind in ("month", "english_month", "year_month"))
    month, unit = _point(marks[start:], today).nearest(today, -1), _unit(marks)
    length = (_value(marks[:start], "number") or 1) * DAYS_IN[unit]
    first = month + timedelta(((_value(marks[:1], "ordinal") or 1) - 1) * length)
    if marks[0].kind != "ordinal":
        first = min(month_end(month), today) - timedelta(length - 1)
    last = first + timedelta(length - 1)
    if unit not in ("day", "week") or length < 1 or first < month or last > month_end(month):
        raise ValueError("not within the month")
    return _span(first, last)


def _months_of_a_year(marks: Marks, today: date) -> str:
    """«9 месяцев 2026 года» are its first nine, as the tax counts them."""
    count = _value(marks, "number") or 0
    if _unit(marks) != "month" or not 1 <= count <= 12:
        raise ValueError("not the months of a year")
    first = date(_year(marks[2:], today) or today.year, 1, 1)
    return _span(first, add_months(first, count) - ONE_DAY)


def _month_so_called(marks: Marks, today: date) -> str:
    """«За сентябрь месяц»."""
    if marks[1].value != "month":
        raise ValueError("another unit")
    return _single(marks, today)


def _season(marks: Marks, today: date) -> str:
    first = _Point(None, _value(marks, "season"), _value(marks, "year_number")).nearest(today, -1)
    if _back(marks) and first.year == today.year:
        first = add_months(first, -12)
    return _span(first, add_months(first, 3) - ONE_DAY)


def _weekend(marks: Marks, today: date) -> str:
    saturday = _Point(weekday=5).nearest(today - timedelta(2 if _back(marks) else 0), -1)
    return _span(saturday, saturday + ONE_DAY)


def _black_friday(marks: Marks, today: date) -> str:
    """The day after November's fourth Thursday."""
    year = _year(marks, today) or _Point(23, 11).nearest(today, -1).year
    return _Point(weekday=4).nearest(date(year, 11, 23), 1).isoformat()


_RULES: list[tuple[re.Pattern[str], Callable[[Marks, date], str]]] = [
    (re.compile(pattern), name)
    for pattern, name in (
        (f"[sf]_?(?:{_DAY}|{_MONTH}|[no])-_?(?:{_DAY}|{_MONTH})|[sf]?M[no]-[no]{_YEAR}?|[sf]_?[no]-_?[no]", _range),
        # Without «с» a dash may be only a dash: «лучший день в ноябре — суббота».
        (f"(?:{_DATE}|[no])-{_DATE}|{_MONTH}-{_MONTH}|w-w", _range),
        (f"f_?(?:{_DAY}|{_MONTH}|[no])&_?{_DAY}", _range),
        (f"s_?(?:{_DAY}|{_MONTH})|S{_MONTH}", _since),
        (f"w_?(?:d|[no]_?[mM]{_YEAR}?|M_?[no]{_YEAR}?)", _dated_weekday),
        (f"{_DAY}|{_MONTH}", _single),
        ("[pl][mM]|[pl]Y_?[mM]|Yg_?[mM]", _month_of_last_year),
        (f"oH{_YEAR}?", _half_year),
        (f"(?:q|[on]u){_YEAR}?", _quarter),
        ("[tplb][uY]|St?[uY]", _calendar),
        ("[el]?n[uvY]|e?[uYX]", _rolling),
        ("n?[uv]g", _ago),
        (f"oh_?{_MONTH}", _half_month),
        (f"[oel]n?[uv]_?{_MONTH}", _part_of_month),
        (f"n[uv]{_YEAR}", _months_of_a_year),
        (f"mu{_YEAR}?", _month_so_called),
        ("[tp]?Z(?:yY?)?", _season),
        ("[tple]?W", _weekend),
        (f"B{_YEAR}?", _black_friday),
        ("yY?", lambda marks, _: marks[0].value),
        ("x", lambda marks, _: marks[0].value),
    )
]


def _mark_at(words: Sequence[str], start: int) -> Mark:
    word = words[start]
    for kind, shape in (
        ("year_number", "(?:19|20)[0-9]{2}г?"),
        ("year_month", r"[0-9]{4}-[0-9]{2}|[0-9]{1,2}\.[0-9]{4}"),
        ("date", r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}\.[0-9]{1,2}(?:\.[0-9]+)?"),
    ):
        if word[0].isdigit() and re.fullmatch(shape, word):
            return Mark(kind, word.removesuffix("г"), start, start + 1)
    mark = lexicon("periods").at(words, start) or numeral_at(words, start) or Mark("", "", start, start + 1)
    # «в ноябре 25 заказов» is not the 25th: only English puts the day after the month.
    return mark._replace(kind="english_month") if mark.kind == "month" and word.isascii() else mark


def find_periods(words: Sequence[str], today: date) -> Iterator[Mark]:
    """Marks of kind `period`. One whose value is empty names days that do not exist, such as 31 November."""
    marks: list[Mark] = []
    while (position := marks[-1].end if marks else 0) < len(words):
        marks.append(_mark_at(words, position))
    letters = "".join(_LETTERS.get(mark.kind, " ") for mark in marks)
    # "The 5th of May" is a date, and «5 в мае» is a count.
    letters = re.sub("n_(?=[mM])", lambda found: "n_" if words[marks[found.end() - 1].start] == "of" else "n ", letters)
    letters = re.sub("n(?=m)", lambda found: " " if _is_a_top(words, marks[found.start()]) else "n", letters)
    position = 0
    while position < len(marks):
        found = _longest(marks, letters, position, words, today) if letters[position] not in " _" else None
        if found:
            yield Mark("period", found[1], marks[position].start, marks[found[0] - 1].end)
        position = found[0] if found else position + 1


def _is_a_top(words: Sequence[str], number: Mark) -> bool:
    """«Топ-3 ноября» is not the 3rd of November."""
    before = list(words[max(0, number.start - 2) : number.start])
    return before == ["топ", "-"] or (before[-1:] == ["топ"] and number.value in ("3", "5", "10"))


def _longest(marks: Marks, letters: str, start: int, words: Sequence[str], today: date) -> tuple[int, str] | None:
    # «с октябрём» is "with October", and «с октября» is "since October".
    if letters[start : start + 2] in ("sm", "sw") and words[marks[start + 1].start].endswith(
        ("ем", "ом", "ой", "ей", "им")
    ):
        return None
    matches = [(match.end(), name) for rule, name in _RULES if (match := rule.match(letters, start))]
    longest = max((end for end, _ in matches), default=0)
    for name in (name for end, name in matches if end == longest):
        try:
            return longest, name(marks[start:longest], today)
        except (ValueError, OverflowError):
            continue
    return (longest, "") if matches else None
