"""The days that a Wildberries report covers. It does not state them, so they are told from its rows."""

from collections import Counter
from statistics import mean

from bot.shop.stored import to_date

_STRAY = 10  # what is this many times lighter than the rest came late, and belongs to another report


def days_covered(weights: Counter[int]) -> tuple[int, int]:
    """A report runs from Monday to Sunday, but a week across a month's end may come as two."""
    weeks: Counter[int] = Counter()
    for day, weight in weights.items():
        weeks[day - to_date(day).weekday()] += weight
    mondays = [monday for monday, weight in weeks.items() if _STRAY * weight >= max(weeks.values())]
    return _held_of_week(min(mondays), weights)[0], _held_of_week(max(mondays), weights)[-1]


def _held_of_week(monday: int, weights: Counter[int]) -> list[int]:
    by_month: dict[int, list[int]] = {}
    for day in range(monday, monday + 7):
        by_month.setdefault(to_date(day).month, []).append(day)
    daily = {month: mean(weights[day] for day in days) for month, days in by_month.items()}
    return [day for month, days in by_month.items() if _STRAY * daily[month] >= max(daily.values()) for day in days]
