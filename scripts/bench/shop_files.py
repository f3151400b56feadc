"""The files that are measured. The shop is three years of orders over 5,000 products, with 2.5 lines to an order."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random

import xlsxwriter

NOW = datetime(2026, 12, 16, 15)
DAYS, PRODUCTS, CATEGORIES = 1095, 5000, 40
_KINDS = ("Кружка", "Плед", "Лампа", "Ваза", "Свеча", "Поднос", "Коврик", "Рамка")
_COLOURS = ("белый", "синий", "серый", "красный", "зелёный")
_CHANNELS = ("Сайт", "Ozon", "Wildberries")
_REGIONS = ("Москва", "Москва", "Москва", "Казань", "Самара", "Омск", "Тверь", "Пермь")


def name_of(product: int) -> str:
    return f"{_KINDS[product % len(_KINDS)]} {_COLOURS[product % len(_COLOURS)]} {product}"


def _written(path: Path, lines: Iterable[str]) -> Path:
    """A file that an earlier run left in the folder is used again."""
    if not path.exists():
        draft = path.with_suffix(".part")
        with draft.open("w", encoding="utf-8") as file:
            file.writelines(lines)
        draft.rename(path)
    return path


def _orders(numbers: range, start: datetime, step: timedelta, customers: int) -> Iterator[str]:
    rng, weights = Random(numbers.start), list(accumulate(1 / (20 + place) for place in range(PRODUCTS)))
    yield "order,date,status,customer,channel,region,sku,name,category,quantity,price,cost\n"
    for number in numbers:
        at = (start + step * (number - numbers.start)).replace(microsecond=0)
        status = "shipped" if NOW - at < timedelta(5) else "delivered"
        if rng.random() < 0.05:
            status = "cancelled"
        order = f"{number},{at},{status},{rng.randrange(customers)},{rng.choice(_CHANNELS)},{rng.choice(_REGIONS)}"
        for product in rng.choices(range(PRODUCTS), cum_weights=weights, k=rng.randint(1, 4)):
            price = 100 + product * 7919 % 8900
            goods = f"S{product},{name_of(product)},Отдел {product % CATEGORIES}"
            yield f"{order},{goods},{rng.randint(1, 3)},{price},{price * (40 + product % 41) // 100}\n"


def history(folder: Path, orders: int) -> Path:
    """Up to a week ago."""
    step = timedelta(DAYS) / orders
    return _written(folder / "history.csv", _orders(range(orders), NOW - timedelta(DAYS + 7), step, orders // 3))


def last_week(folder: Path, orders: int) -> Path:
    numbers, step = range(orders, orders + 7 * orders // DAYS), timedelta(DAYS) / orders
    return _written(folder / "week.csv", _orders(numbers, NOW - timedelta(7), step, orders // 3))


def history_with_fees(folder: Path, orders: int) -> Path:
    def rows() -> Iterator[str]:
        with history(folder, orders).open(encoding="utf-8") as file:
            yield next(file).replace("\n", ",fee,logistics,ads\n")
            for number, row in enumerate(file):
                _, quantity, price, _ = row.rsplit(",", 3)
                yield f"{row[:-1]},{int(quantity) * int(price) * 0.17:.2f},{40 + number % 60},{number % 7 * 5}\n"

    return _written(folder / "history-with-fees.csv", rows())


def sales_log(folder: Path, rows: int) -> Path:
    """With no order numbers and no times, over thirty days, so that equal rows are common."""
    rng = Random(rows)
    sold = ((1 + number * 30 // rows, rng.randrange(200), rng.randint(1, 3)) for number in range(rows))
    lines = (f"2026-11-{day:02},S{product},{quantity},{100 + product}\n" for day, product, quantity in sold)
    return _written(folder / f"log-{rows}.csv", ["date,sku,quantity,price\n", *lines])


def views(folder: Path) -> Path:
    rows = (f"{NOW.date() - timedelta(back)},S{n},view,{1 + n % 50}\n" for back in range(30) for n in range(PRODUCTS))
    return _written(folder / "views.csv", ["date,sku,event,count\n", *rows])


def catalogue(folder: Path, products: int = PRODUCTS) -> Path:
    rows = (f"S{n},{name_of(n)},{100 + n},{n % 90}\n" for n in range(products))
    return _written(folder / "catalogue.csv", ["sku,name,price,stock\n", *rows])


def one_order(folder: Path, lines: int) -> Path:
    """Half of its lines are sales, and the other half return them."""
    days = {2: "2026-11-02 10:00", -1: "2026-11-09 10:00"}
    rows = (f"1,{day},S{n},{quantity},100,40\n" for quantity, day in days.items() for n in range(lines // 2))
    return _written(folder / f"order-{lines}.csv", ["order,date,sku,quantity,price,cost\n", *rows])


def small_workbook(folder: Path, *, with_far_cell: bool) -> Path:
    path = folder / ("far.xlsx" if with_far_cell else "near.xlsx")
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["order", "date", "sku", "quantity", "price"])
        for number in range(1, 21):
            sheet.write_row(number, 0, [number, f"2026-11-{number:02}", "S1", 1, 100])
        if with_far_cell:
            sheet.write("XFD1048576", " ")
    return path
