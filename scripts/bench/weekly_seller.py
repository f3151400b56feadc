"""A made-up Wildberries seller's year, as the files of each week, with or without planted events.

Ordinary weeks are not flat: demand has a season and wanders, the mix of goods moves the commission, a monthly
subscription and small fines come and go, and parcels cost what their warehouse charges.
"""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from math import exp, pi, sin
from random import Random
from typing import NamedTuple

WEEKS, QUIET_WEEKS, EVENT_WEEKS = 52, 8, 2
COUNT_EVERY = 26  # weeks, and when a shelf empties or is filled again
FIRST_MONDAY = date(2026, 1, 5)
# Each is planted once a year, at a size drawn from its range.
EVENTS = {
    "commission": (2, 6),  # points more, for good
    "logistics": (1.25, 1.6),  # times, for good
    "storage": (2, 4),  # times
    "fine": (0.02, 0.1),  # of a week's sales, for a new reason
    "deduction": (0.02, 0.1),  # of a week's sales, for a reason that is usual
    "returns": (0.4, 0.7),  # of what one of the three best sellers sells
    "buyout": (0.15, 0.25),  # less
    "revenue": (0.4, 0.6),  # less
    "loss": (0.45, 0.6),  # off the price of one of the three best sellers
    "stock": (0, 0),  # one of the three best sellers has none
    "missing": (0, 0),  # a week's report is never sent
}
_PRICE, _PAYOUT = "Цена розничная с учетом согласованной скидки", "К перечислению Продавцу за реализованный Товар"
_DELIVERY, _REASON = "Услуги по доставке товара покупателю", "Виды логистики, штрафов и доплат"
_HEADER = (
    "Srid", "Артикул поставщика", "Название", "Тип документа", "Обоснование для оплаты", "Дата заказа покупателем",
    "Дата продажи", "Кол-во", "Вайлдберриз реализовал Товар (Пр)", _PRICE, _PAYOUT, _DELIVERY, "Общая сумма штрафов",
    _REASON, "Хранение", "Удержания",
)  # fmt: skip
Cells = dict[str, object]


class Product(NamedTuple):
    code: str
    price: int
    cost: int
    weight: float
    commission: float
    delivery: float
    bought_out: float
    comes_back: float


class Event(NamedTuple):
    kind: str
    week: int
    size: float
    product: str


@dataclass(frozen=True)
class Week:
    number: int
    report: str | None
    stock: str | None

    @property
    def sent_on(self) -> date:
        return FIRST_MONDAY + timedelta(weeks=self.number + 1)


class Seller:
    def __init__(self, seed: int, orders_a_day: int, *, is_eventful: bool) -> None:
        self._rng = rng = Random(f"{seed} {orders_a_day}")
        self._orders_a_day, self._number = orders_a_day, 0
        self._later: dict[date, list[Cells]] = defaultdict(list)
        self.products = [self._product(rank) for rank in range(1, 6 + orders_a_day // 2)]
        self._sales_a_week = 7 * orders_a_day * 0.7 * self._mean_price()
        kinds, step = rng.sample(list(EVENTS), len(EVENTS)), (WEEKS - QUIET_WEEKS) // len(EVENTS)
        planted = [
            Event(kind, QUIET_WEEKS + step * place, rng.uniform(*EVENTS[kind]), rng.choice(self.products[:3]).code)
            for place, kind in enumerate(kinds)
        ]
        self.events = planted if is_eventful else []

    def costs(self) -> str:
        return _csv([("Артикул", "Себестоимость"), *((one.code, one.cost) for one in self.products)])

    def weeks(self) -> Iterator[Week]:
        rng, mood, phase = self._rng, 0.0, self._rng.uniform(0, 2 * pi)
        for week in range(WEEKS):
            mood = 0.5 * mood + rng.gauss(0, 0.07)
            level = (1 + 0.25 * sin(phase + 2 * pi * week / WEEKS)) * exp(mood) * (1 - self._size("revenue", week))
            rows = [row for day in range(7) for row in self._day(week, day, level)]
            is_sent = not any(event.kind == "missing" and event.week == week for event in self.events)
            report = _csv([_HEADER, *([row.get(name, "") for name in _HEADER] for row in rows)])
            is_counted = week % COUNT_EVERY == 0 or self._during("stock", week) or not is_sent
            stock = self._stock(week)
            yield Week(week, report if is_sent else None, stock if is_counted else None)

    def _product(self, rank: int) -> Product:
        rng = self._rng
        price = round(exp(rng.gauss(7.6, 0.4)))
        return Product(
            code=f"ART-{rank:03}",
            price=price,
            cost=round(price * rng.uniform(0.35, 0.45)),
            weight=1 / rank,
            commission=rng.choice((0.19, 0.225, 0.245)),
            delivery=rng.uniform(55, 110),
            bought_out=rng.uniform(0.6, 0.8),
            comes_back=rng.uniform(0.02, 0.1),
        )

    def _mean_price(self) -> float:
        return sum(one.price * one.weight for one in self.products) / sum(one.weight for one in self.products)

    def _size(self, kind: str, week: int, product: Product | None = None, lasts: int = EVENT_WEEKS) -> float:
        return sum(event.size for event in self._during(kind, week, product, lasts))

    def _during(self, kind: str, week: int, product: Product | None = None, lasts: int = EVENT_WEEKS) -> list[Event]:
        running = (event for event in self.events if event.kind == kind and 0 <= week - event.week < lasts)
        return [event for event in running if product is None or event.product == product.code]

    def _day(self, week: int, weekday: int, level: float) -> Iterator[Cells]:
        rng, day = self._rng, FIRST_MONDAY + timedelta(7 * week + weekday)
        expected = self._orders_a_day * level
        count = max(0, round(rng.gauss(expected, expected**0.5)))
        for product in rng.choices(self.products, [one.weight for one in self.products], k=count):
            # The count that shows the empty shelf is made at the end of the week before its days without sales.
            if not self._during("stock", week - 1, product, lasts=1):
                yield from self._order(week, day, product)
        yield from self._later.pop(day, [])
        yield from (row | {"Дата продажи": day, "Дата заказа покупателем": day} for row in self._charges(week, weekday))

    def _order(self, week: int, day: date, product: Product) -> Iterator[Cells]:
        rng, self._number = self._rng, self._number + 1
        order: Cells = {
            "Srid": f"s{self._number}",
            "Артикул поставщика": product.code,
            "Название": f"Товар {product.code}",
        }
        order |= {"Дата заказа покупателем": day, "Дата продажи": day}
        delivery = product.delivery * rng.choice((0.8, 1, 1, 1.3)) * (self._size("logistics", week, lasts=WEEKS) or 1)
        carried = order | {"Обоснование для оплаты": "Логистика", _DELIVERY: round(delivery, 2)}
        if rng.random() > product.bought_out - self._size("buyout", week):
            yield carried | {_REASON: "К клиенту при отмене"}
            yield carried | {_REASON: "От клиента при отмене", _DELIVERY: 50}
            return
        price = round(product.price * rng.choice((0.9, 1, 1)) * (1 - self._size("loss", week, product)))
        rate = product.commission + self._size("commission", week, lasts=WEEKS) / 100
        sale = order | {"Кол-во": 1, _PRICE: price, "Вайлдберриз реализовал Товар (Пр)": round(0.8 * price)}
        sale |= {_PAYOUT: round(price * (1 - rate), 2)}
        yield sale | {"Тип документа": "Продажа", "Обоснование для оплаты": "Продажа"}
        yield carried | {_REASON: "К клиенту при продаже"}
        faulty = self._size("returns", week, product)
        if rng.random() < (faulty or product.comes_back):
            back = day + timedelta(rng.randint(1, 3 if faulty else 12))
            returned = {"Тип документа": "Возврат", "Обоснование для оплаты": "Возврат", "Дата продажи": back}
            self._later[back].append(sale | returned)

    def _charges(self, week: int, weekday: int) -> Iterator[Cells]:
        rng, sales = self._rng, self._sales_a_week

        def deduction(reason: str, amount: float) -> Cells:
            return {"Обоснование для оплаты": "Удержание", _REASON: reason, "Удержания": round(amount)}

        def fine(reason: str, amount: float) -> Cells:
            return {"Обоснование для оплаты": "Штраф", _REASON: reason, "Общая сумма штрафов": round(amount)}

        storage = 0.015 * sales / 7 * (1 + 0.15 * sin(week / 3)) * rng.uniform(0.9, 1.1)
        yield {"Обоснование для оплаты": "Хранение", "Хранение": round(storage * (self._size("storage", week) or 1), 2)}
        if weekday != 2:
            return
        yield deduction("Оказание услуг «WB Продвижение»", 0.06 * sales * rng.uniform(0.7, 1.3))
        if week % 4 == 1:
            yield deduction("Предоставление услуг по подписке «Джем»", 0.01 * sales)
        if rng.random() < 0.3:
            yield fine("Платное хранение возвратов на ПВЗ", 0.001 * sales * rng.uniform(0.2, 1.5))
        disposal = 0.002 * rng.uniform(0.3, 1.5) * (week % 3 == 0) + self._size("deduction", week, lasts=1)
        if disposal:
            yield deduction("Оказание услуг по утилизации товара", disposal * sales)
        if share := self._size("fine", week, lasts=1):
            yield fine("Занижение габаритов упаковки", share * sales)

    def _stock(self, week: int) -> str:
        of_a_weight = self._orders_a_day / sum(one.weight for one in self.products)
        counts = (
            0
            if self._during("stock", week, one, 1)
            else round(one.weight * of_a_weight * self._rng.uniform(70, 110)) + 8
            for one in self.products
        )
        return _csv([("Артикул", "Остаток"), *zip((one.code for one in self.products), counts, strict=True)])


def _csv(rows: "list[tuple[object, ...] | list[object]]") -> str:
    file = io.StringIO()
    csv.writer(file, delimiter=";").writerows(rows)
    return file.getvalue()
