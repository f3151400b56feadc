"""A large seller's weekly report, under the 57 headers of Wildberries' 2024 layout."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from random import Random

import xlsxwriter

from scripts.bench.shop_files import name_of

OPERATION, UNITS = "Обоснование для оплаты", "Кол-во"
PRICE, PAYOUT = "Цена розничная с учетом согласованной скидки", "К перечислению Продавцу за реализованный Товар"
DELIVERY, _PURPOSE = "Услуги по доставке товара покупателю", "Виды логистики, штрафов и доплат"
_SOLD_FOR = "Вайлдберриз реализовал Товар (Пр)"
_TEXTS = f"""Предмет;Бренд;Артикул поставщика;Название;Размер;Баркод;Тип документа;{OPERATION};Дата заказа покупателем
Дата продажи;{_PURPOSE};Стикер МП;Наименование банка-эквайера;Наименование офиса доставки;ИНН партнера;Партнер;Склад
Страна;Тип коробов;Номер таможенной декларации;Код маркировки;Srid;Организатор перевозки"""
_NUMBERS = f"""№;Номер поставки;Код номенклатуры;{UNITS};Цена розничная;{_SOLD_FOR};Промокод %;{PRICE};{PAYOUT}
Согласованный продуктовый дисконт, %;Итоговая согласованная скидка, %;Размер снижения кВВ из-за рейтинга, %
Размер снижения кВВ из-за акции, %;Скидка постоянного Покупателя (СПП), %;Размер кВВ, %;Размер  кВВ без НДС, % Базовый
Итоговый кВВ без НДС, %;Вознаграждение с продаж до вычета услуг поверенного, без НДС;Возмещение издержек по эквайрингу
Возмещение за выдачу и возврат товаров на ПВЗ;Вознаграждение Вайлдберриз (ВВ), без НДС;НДС с Вознаграждения Вайлдберриз
Количество доставок;Количество возврата;{DELIVERY};Общая сумма штрафов;Доплаты;Номер офиса;ШК;Rid;Хранение;Удержания
Возмещение издержек по перевозке/по складским операциям с товаром;Платная приемка"""
_EMPTY_ROW: dict[str, object] = {
    title: nothing
    for titles, nothing in ((_TEXTS, ""), (_NUMBERS, 0))
    for title in titles.replace("\n", ";").split(";")
}
_MONDAY = date(2026, 12, 7)


def weekly_report(folder: Path, rows: int) -> Path:
    path = folder / f"wildberries-{rows}.xlsx"
    if not path.exists():
        with xlsxwriter.Workbook(path.with_suffix(".part")) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, list(_EMPTY_ROW))
            for number, row in enumerate(islice(_operations(Random(rows)), rows), 1):
                sheet.write_row(number, 0, list((_EMPTY_ROW | row | {"№": number}).values()))
        path.with_suffix(".part").rename(path)
    return path


def _operations(rng: Random) -> Iterator[dict[str, object]]:
    """Four orders in ten are not bought out, and one sale in twenty comes back."""
    while True:
        order, price = _order(rng), 500 + rng.randrange(90) * 50
        delivery = order | {OPERATION: "Логистика", DELIVERY: 50 + rng.randrange(4000) / 100, "Количество доставок": 1}
        if rng.random() < 0.4:
            yield from (delivery | {_PURPOSE: f"{way} при отмене"} for way in ("К клиенту", "От клиента"))
            continue
        money = {
            UNITS: 1,
            "Цена розничная": price,
            PRICE: price,
            _SOLD_FOR: price * 0.8,
            PAYOUT: round(price * 0.755, 2),
        }
        for kind in ("Продажа", "Возврат") if rng.random() < 0.05 else ("Продажа",):
            yield order | money | {OPERATION: kind, "Тип документа": kind, "Размер кВВ, %": 24.5}
        yield delivery | {_PURPOSE: "К клиенту при продаже"}


def _order(rng: Random) -> dict[str, object]:
    product, size, day = rng.randrange(600), rng.randrange(5), _MONDAY + timedelta(rng.randrange(7))
    return {
        "Srid": f"{rng.getrandbits(64)}.0.0",
        "ШК": rng.getrandbits(34),
        "Дата заказа покупателем": str(day - timedelta(rng.randrange(2, 8))),
        "Дата продажи": str(day),
        "Предмет": f"Отдел {product % 20}",
        "Код номенклатуры": 180_000_000 + product,
        "Бренд": "Полка",
        "Артикул поставщика": f"S{product}",
        "Название": name_of(product),
        "Размер": str(42 + 2 * size),
        "Баркод": str(2_040_000_000_000 + 10 * product + size),
        "Номер офиса": rng.randrange(30_000),
        "Наименование офиса доставки": f"Пункт выдачи {rng.randrange(30_000)}",
        "Склад": rng.choice(("Коледино", "Казань", "Тула")),
        "Страна": "Россия",
        "Тип коробов": "Микс",
    }
