"""Where the demo shop sells, what each channel charges for it, and what the owner pays besides."""

from collections.abc import Iterator, Mapping
from datetime import date
from random import Random
from typing import NamedTuple

from bot.files.facts import Expense
from bot.shop.stored import DAY, FEE, SCALE, STATUS_CODES, FeeKind, day_number

Line = dict[str, object]  # some of the fields of `LINES`
_MONDAY = 0
_FINED_WEEKS = 0.45


class Channel(NamedTuple):
    name: str
    percent_of_orders: int
    percent_cancelled: int
    percent_returned: int
    commission: int  # percent of a sale
    logistics: int
    weekly: Mapping[FeeKind, tuple[int, str]]  # roubles in an average month's week, tied to no product, and the reason
    is_marketplace: bool = True


_OF_THE_SITE: Mapping[FeeKind, tuple[int, str]] = {"ads": (9000, "Контекстная реклама")}
_OF_OZON: Mapping[FeeKind, tuple[int, str]] = {
    "storage": (900, "Размещение на складе"),
    "ads": (4500, "Оплата за клик"),
    "other": (400, "Упаковка товара"),
}
_OF_WILDBERRIES: Mapping[FeeKind, tuple[int, str]] = {
    "storage": (1400, "Хранение"),
    "ads": (5000, "WB Продвижение"),
    "other": (600, "Платная приёмка"),
}
CHANNELS = (
    Channel("Сайт", 45, 4, 2, commission=3, logistics=5, weekly=_OF_THE_SITE, is_marketplace=False),
    Channel("Ozon", 30, 6, 4, commission=18, logistics=7, weekly=_OF_OZON),
    Channel("Wildberries", 25, 11, 7, commission=21, logistics=9, weekly=_OF_WILDBERRIES),
)
_FINES = {500: "Нарушение срока отгрузки", 1000: "Занижение габаритов упаковки", 2500: "Подмена товара"}
# The name, the day of the month, and roubles.
_EXPENSES = (("Аренда", 1, 45_000), ("Бухгалтерия", 5, 8000), ("Зарплата", 10, 55_000), ("Зарплата", 25, 40_000))


def day_of_charges(day: date, season: float) -> Iterator[Line]:
    """A week's charges are spread over its days, but for a fine, which comes on a Monday."""
    rng, start = Random(f"charges {day}"), day_number(day) * DAY
    for channel in CHANNELS:
        charges = {
            kind: (round(roubles / 7 * season * rng.uniform(0.8, 1.2)), reason)
            for kind, (roubles, reason) in channel.weekly.items()
        }
        if channel.is_marketplace and day.weekday() == _MONDAY and rng.random() < _FINED_WEEKS:
            charges["fines"] = rng.choice(list(_FINES.items()))
        for kind, (roubles, reason) in charges.items():
            yield {
                "at": start,
                "kind": FEE,
                "status": STATUS_CODES["delivered"],
                "channel": channel.name,
                "fee": roubles * SCALE,
                kind: roubles * SCALE,
                "reason": reason,
                "identity": f"{reason} {day}",
            }


def day_of_expenses(day: date) -> Iterator[Expense]:
    for name, day_of_month, roubles in _EXPENSES:
        if day.day == day_of_month:
            yield Expense(day_number(day) * DAY, name, "expenses", roubles * SCALE)
