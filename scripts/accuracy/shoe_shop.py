"""A made-up shop in which every model has sizes, so that questions are not scored on the demo's goods alone."""

from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from random import Random

from bot.files.choices import Choices
from bot.importing.importing import Job, import_files
from bot.shop.snapshot import Snapshot

DAYS = 440
_ADULT, _CHILD, _LETTERS = ("37", "38", "39", "40", "41"), ("28", "30", "32"), ("S", "M", "L")
# Name, category, brand, price, colours, sizes.
_MODELS = (
    ("Кроссовки беговые", "Обувь", "Стриж", 5900, ("белый", "чёрный"), _ADULT),
    ("Ботинки зимние", "Обувь", "Тайга", 8900, ("чёрный", "коричневый"), _ADULT),
    ("Лоферы замшевые", "Обувь", "Тайга", 6400, ("бежевый", "синий"), _ADULT),
    ("Тапочки домашние", "Обувь", "Уют", 1200, ("серый", "розовый"), _ADULT),
    ("Сапоги резиновые", "Детское", "Уют", 1900, ("жёлтый", "зелёный"), _CHILD),
    ("Шапка вязаная", "Аксессуары", "Тайга", 1500, ("серый", "красный"), _LETTERS),
    ("Перчатки кожаные", "Аксессуары", "Стриж", 2700, ("чёрный",), _LETTERS),
)
_COMMISSIONS = {"Сайт": 0.03, "Ozon": 0.2, "Wildberries": 0.24}
_VARIANTS = [
    (f"SH{number}-{shade + 1}-{size}", name, category, brand, price, colour, size)
    for number, (name, category, brand, price, colours, sizes) in enumerate(_MODELS, 1)
    for (shade, colour), size in product(enumerate(colours), sizes)
]


def load_shoe_shop(snapshot: Snapshot, folder: Path, now: datetime) -> None:
    chance = Random(1)
    tables = {"orders": _orders(chance, now), "goods": _goods(chance), "expenses": _expenses(now)}
    for name, rows in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(rows), "utf-8")
    import_files(Job([folder / f"{name}.csv" for name in tables], Choices()), snapshot, now)


def _orders(chance: Random, now: datetime) -> list[str]:
    rows = ["order;date;status;channel;region;customer;sku;name;colour;size;quantity;price;fee;logistics"]
    for number in range(DAYS * 12):
        at = now - timedelta(days=chance.uniform(0, DAYS))
        sku, name, _, _, price, colour, size = chance.choice(_VARIANTS)
        channel, region = chance.choice([*_COMMISSIONS]), chance.choice(("Москва", "Санкт-Петербург", "Казань"))
        status = "cancelled" if chance.random() < 0.1 else "delivered"
        what = f"{channel};{region};b{chance.randrange(3000)};{sku};{name};{colour};{size}"
        fee = round(price * _COMMISSIONS[channel])
        rows.append(f"{number};{at:%Y-%m-%d %H:%M};{status};{what};1;{price};{fee};150")
        if status == "delivered" and chance.random() < 0.08 and (back := at + timedelta(days=6)) < now:
            rows.append(f"{number};{back:%Y-%m-%d %H:%M};;{what};-1;{price};;")
    return rows


def _goods(chance: Random) -> list[str]:
    return ["sku;model;category;brand;colour;size;price;cost;stock"] + [
        f"{sku};{name};{category};{brand};{colour};{size};{price};{price * 2 // 5};{max(0, chance.randint(-4, 25))}"
        for sku, name, category, brand, price, colour, size in _VARIANTS
    ]


def _expenses(now: datetime) -> list[str]:
    days = [now - timedelta(days=back) for back in range(0, DAYS, 30)]
    spent = ("Аренда;60000;", "Реклама;45000;Wildberries", "Хранение;9000;Ozon", "Штраф за габариты;2000;Wildberries")
    return ["date;expense;amount;channel", *(f"{day:%Y-%m-%d};{what}" for day in days for what in spent)]
