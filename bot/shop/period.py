"""Runs of whole days, and what each is compared with."""

from calendar import monthrange
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Literal

Unit = Literal["week", "month", "quarter", "year"]
Coverage = Literal["full", "partial", "none"]
Compare = Literal["previous", "last_year"]
MONTHS_IN: dict[Unit, int] = {"month": 1, "quarter": 3, "year": 12}
ONE_DAY = timedelta(days=1)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    # A calendar unit is compared with the unit before it; "all" stands for whatever days the data has.
    unit: Unit | Literal["all"] | None = field(default=None, compare=False)
    until: time | None = None  # where the last day is cut short to match an unfinished one

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def as_dates(self) -> str:
        """As an Ask names these very days, whenever it is run."""
        return f"{self.first}..{self.last}"

    def overlap(self, other: "Period | None") -> "Period | None":
        if other is None or other.last < self.first or other.first > self.last:
            return None
        until = self.until if self.last <= other.last else None
        return Period(max(self.first, other.first), min(self.last, other.last), until=until)

    def coverage(self, data: "Period | None") -> Coverage:
        known = self.overlap(data)
        return "none" if known is None else "full" if known.days == self.days else "partial"

    def settled(self, data: "Period | None") -> "Period":
        """Gives "all" its dates."""
        if self.unit != "all":
            return self
        known = self.overlap(data) or Period(self.last, self.last)
        return Period(known.first, known.last, "all")


EVER = Period(date(1970, 1, 1), date(2149, 1, 1))  # the days that fit in 16 bits


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def calendar_unit(unit: Unit, day: date, back: int = 0) -> Period:
    """The whole unit that holds the day, or the one `back` units before it."""
    if unit == "week":
        first = day - timedelta(days=day.weekday() + 7 * back)
        return Period(first, first + timedelta(days=6), unit)
    size = MONTHS_IN[unit]
    first = add_months(day.replace(day=1), -((day.month - 1) % size) - size * back)
    return Period(first, add_months(first, size) - ONE_DAY, unit)


def compared_period(period: Period, compare: Compare, known_until: datetime) -> Period:
    """The period to compare with, cut to the same part where this one has not ended by `known_until`."""
    last = max(period.first, min(period.last, known_until.date()))
    until = known_until.time() if last == known_until.date() and known_until.time() != time.max else None
    months = 12 if compare == "last_year" else MONTHS_IN.get(period.unit, 0)  # type: ignore[arg-type]
    if not months:
        is_weekend = period.days == 2 and WEEKDAYS[period.first.weekday()] == "saturday"
        back = timedelta(days=7 if period.unit == "week" or period.days == 1 or is_weekend else period.days)
        return Period(period.first - back, last - back, until=until)
    first, other_last = add_months(period.first, -months), add_months(last, -months)
    if until is None and last == month_end(last) and period.days > 1:
        other_last = month_end(other_last)
    # 31 March has no twin in February, so February is taken whole.
    return Period(first, other_last, until=until if other_last.day == last.day else None)


def same_part(other: Period, part: Period) -> Period:
    """As much of `other`, from its start, as `part` holds of an unfinished period."""
    last = other.first + timedelta(part.days - 1)
    return other if last > other.last else Period(other.first, last, other.unit, part.until)
