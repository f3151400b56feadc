"""The days that a note names. Unlike a question, a note may look ahead."""

import re
from datetime import date, timedelta

from bot.notes.message import Message
from bot.shop.period import Period, add_months, calendar_unit, month_end
from bot.words.lexicon import Mark, lexicon
from bot.words.period_phrases import find_periods
from bot.words.periods import PeriodError, resolve

MONTHS_AHEAD = 2


class UnclearDate(Exception):
    pass


def days_in(message: Message, *, is_expected: bool = False, is_past: bool = False) -> Period | None:
    """A date with no year is the coming one if that is near or the thing is expected, and else the latest."""
    said = message.of("period", "ahead")
    if not said:
        return None
    if len(said) > 1 or (is_past and said[0].kind == "ahead"):
        raise UnclearDate
    if said[0].kind == "ahead":
        return _ahead(said[0], message)
    words = message.words(said[0])
    horizon = message.today if is_past else _horizon(words, message.today, is_expected)
    found = next(find_periods(words, horizon), said[0])
    if re.fullmatch(r"\d{4}-\d\d", found.value):
        return calendar_unit("month", date.fromisoformat(f"{found.value}-01"))
    if found.value in ("month", "this_month"):
        return calendar_unit("month", message.today)
    try:
        # A date with its year may lie past any horizon.
        days = resolve(found.value, date.max if found.value[:1].isdecimal() else horizon)
    except PeriodError as error:
        raise UnclearDate from error
    is_a_start = any(mark.kind == "since" and not mark.start for mark in lexicon("periods").scan(words))
    if days.unit == "month":
        return calendar_unit("month", days.first)
    return Period(days.first, days.first) if is_a_start and not _is_a_range(words) else days


def _is_a_range(words: list[str]) -> bool:
    return any(mark.kind == "to" for mark in lexicon("periods").scan(words))


def _horizon(words: list[str], today: date, is_expected: bool) -> date:
    """Periods are read backwards from a day, so the latest one before the horizon is the one that is meant."""
    kinds = {mark.kind for mark in lexicon("periods").scan(words)}
    if kinds & {"this", "previous", "last", "before_last", "relative", "ago"}:
        return today
    if "month" in kinds or any("." in word for word in words):
        if not is_expected:
            return add_months(today, MONTHS_AHEAD)
        names_a_day = any(word[0].isdecimal() for word in words)
        return add_months(today, 12) - timedelta(1) if names_a_day else month_end(add_months(today, 11))
    if is_expected and "weekday" in kinds:
        return today + timedelta(7)
    return add_months(today, 1) - timedelta(1) if is_expected and "date_word" in kinds else today


def _ahead(mark: Mark, message: Message) -> Period:
    today = message.today
    if mark.value == "next_month":
        return calendar_unit("month", today, back=-1)
    days = {"tomorrow": 1, "after_tomorrow": 2, "next_year": (date(today.year + 1, 1, 1) - today).days}
    day = today + timedelta(days.get(mark.value) or wait_in(message))
    return Period(day, day)


def wait_in(message: Message) -> int:
    """The days of «3 недели», or of «месяц»."""
    units = message.of("unit")
    if len(units) != 1:
        raise UnclearDate
    count = next((mark.value for mark in message.of("number") if mark.end == units[0].start), "1")
    days = round(float(count) * int(units[0].value))
    if days > 3650:
        raise UnclearDate
    return days
