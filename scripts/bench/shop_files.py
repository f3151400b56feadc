"""Three years of orders over 5,000 products, about two and a half lines to an order."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random

NOW = datetime(2026, 12, 16, 15)
DAYS, PRODUCTS, CATEGORIES = 1095, 5000, 40
_KINDS = ("Кружка", "Плед", "Лампа", "Ваза", "Свеча", "Поднос", "Коврик", "Рамка")
_COLOURS = ("белый", "синий", "серый", "красный", "зелёный")


def name_of(product: int) -> str:
    return f"{_KINDS[product % 8]} {_COLOURS[product % 5]} {product}"


def _orders(numbers: range, start: datetime, step: timedelta, customers: int) -> Iterator[str]:
    rng, weights = Random(numbers.start), list(accumulate(1 / (20 + place) for place in range(PRODUCTS)))
    yield "order,date,status,sku,name,category,quantity,price,cost,customer\n"
    for number in numbers:
        at = (start + step * (number - numbers.start)).replace(microsecond=0)
        status = "cancelled" if rng.random() < 0.05 else "shipped" if NOW - at < timedelta(5) else "delivered"
        customer = rng.randrange(customers)
        for product in rng.choices(range(PRODUCTS), cum_weights=weights, k=rng.randint(1, 4)):
            price = 100 + product * 7919 % 8900
            goods = (
                f"S{product},{name_of(product)},Отдел {product % CATEGORIES},{rng.randint(1, 3)},{price},{price // 2}"
            )
            yield f"{number},{at},{status},{goods},{customer}\n"


def write_shop(folder: Path, orders: int) -> tuple[Path, Path, Path]:
    """The history up to a day ago, that last day's orders, and a month of views."""
    step, files = timedelta(DAYS) / orders, [folder / f"{name}-{orders}.csv" for name in ("orders", "day", "views")]
    views = (f"{NOW.date() - timedelta(back)},S{n},view,{1 + n % 50}\n" for back in range(30) for n in range(PRODUCTS))
    contents = (
        _orders(range(orders), NOW - timedelta(DAYS + 1), step, orders // 3),
        _orders(range(orders, orders + orders // DAYS), NOW - timedelta(1), step, orders // 3),
        ["date,sku,event,count\n", *views],
    )
    for path, lines in zip(files, contents, strict=True):
        with path.open("w", encoding="utf-8") as file:
            file.writelines(lines)
    return files[0], files[1], files[2]


def write_catalogue(folder: Path) -> Path:
    path = folder / "catalogue.csv"
    path.write_text("sku,price,stock\n" + "".join(f"S{n},{100 + n},{n % 90}\n" for n in range(PRODUCTS)))
    return path
