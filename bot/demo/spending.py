"""Where the demo shop sells, what each channel charges for it, and what the owner pays besides."""

from collections.abc import Iterator
from datetime import date
from random import Random
from typing import NamedTuple

from bot.files.rows import Expense, Fees, Line
from bot.shop.stored import DAY, FEE, SCALE, day_number

_MONDAY = 0
_FINED_WEEKS = 0.45


class Channel(NamedTuple):
    name: str
    percent_of_orders: int
    percent_cancelled: int
    percent_returned: int
    commission: int  # percent of a sale
    logistics: int
    weekly: Fees  # roubles in an average month's week, tied to no product
    is_marketplace: bool = True


CHANNELS = (
    Channel("Сайт", 45, 4, 2, commission=3, logistics=5, weekly=Fees(ads=9000), is_marketplace=False),
    Channel("Ozon", 30, 6, 4, commission=18, logistics=7, weekly=Fees(storage=900, ads=4500, other=400)),
    Channel("Wildberries", 25, 11, 7, commission=21, logistics=9, weekly=Fees(storage=1400, ads=5000, other=600)),
)
# The name, the day of the month, and roubles.
_EXPENSES = (("Аренда", 1, 45_000), ("Бухгалтерия", 5, 8000), ("Зарплата", 10, 55_000), ("Зарплата", 25, 40_000))


def day_of_charges(day: date, season: float) -> Iterator[Line]:
    """A week's charges are spread over its days, but for a fine, which comes on a Monday."""
    rng, start = Random(f"charges {day}"), day_number(day) * DAY
    for channel in CHANNELS:
        fees = Fees(*(round(roubles / 7 * season * rng.uniform(0.8, 1.2)) * SCALE for roubles in channel.weekly))
        if channel.is_marketplace and day.weekday() == _MONDAY and rng.random() < _FINED_WEEKS:
            fees = fees._replace(fines=rng.choice((500, 1000, 2500)) * SCALE)
        yield Line(f"{channel.name} {day}", start, FEE, 0, 0, channel=channel.name, fee=sum(fees), fees=fees)


def day_of_expenses(day: date) -> Iterator[Expense]:
    for name, day_of_month, roubles in _EXPENSES:
        if day.day == day_of_month:
            yield Expense(day_number(day) * DAY, name, "expenses", roubles * SCALE)
