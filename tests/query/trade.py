"""A seeded shop as plain rows: three channels that cover the same days, every kind of fee, buyers and returns."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

import polars as pl

from bot.files import facts
from bot.ledger.admitting import NewEntry
from bot.ledger.arrivals import arrival_of
from bot.ledger.building import build
from bot.ledger.saving import changing
from bot.shop.stored import FACETS, FEE, QUANTITY_SCALE, SALE, SCALE, STATUS_CODES, wall_seconds
from tests.shops import NOW, as_csv


class Product(NamedTuple):
    name: str
    category: str
    price: Decimal
    cost: Decimal | None
    stock: Decimal | None
    is_service: bool = False
    size: str = ""
    colour: str = ""
    brand: str = ""

    @property
    def names(self):
        variant = ", ".join(filter(None, (self.name, self.colour, self.size)))
        labels = {"size": self.size, "colour": self.colour, "brand": self.brand}
        return {"product": self.name, "variant": variant, "category": self.category, **labels}


FIRST_DAY, TODAY = date(2025, 12, 1), NOW.date()
GOODS = {
    "MUG": Product("Кружка", "Посуда", Decimal("449.99"), Decimal("150.33"), Decimal(12)),
    "POT": Product("Чайник", "Посуда", Decimal(2000), Decimal(2100), Decimal(900)),
    "RUG": Product("Коврик", "Текстиль", Decimal(1000), None, Decimal(5)),
    "SILK": Product("Шёлк", "Текстиль", Decimal(1250), Decimal(610), Decimal("7.5")),
    "LAMP": Product("Лампа", "Декор", Decimal(3100), Decimal(1400), None),
    "VASE": Product("Ваза", "Декор", Decimal(900), Decimal(300), Decimal(7)),
    **{
        f"SHIRT{n}": Product("Рубашка", "Текстиль", Decimal(1900), Decimal(cost), Decimal(n), False, *labels, "Лён")
        for n, (cost, *labels) in enumerate([(700, "S", "белый"), (700, "M", "белый"), (750, "M", "синий")], 1)
    },
    "WRAP": Product("Упаковка", "Сервис", Decimal(90), Decimal(20), None, is_service=True),
}
UNSOLD = "VASE"
CHANNELS = ("Сайт", "Ozon", "Wildberries")
REGIONS = ("Москва", "Казань", "Омск")
COUPONS = ("ZIMA10", "DRUG15")
CHARGES = {"logistics": "Логистика", "storage": "Хранение", "fines": "Штраф", "ads": "Реклама", "other": "Удержания"}
COMPENSATION, UNNAMED = "Возмещение за утерю", "Услуга нового вида"
_NAMES = CHARGES | {"expenses": "Аренда"}


@dataclass(frozen=True)
class Line:
    """A sale, a return (whose quantity is negative), or with no order, a charge."""

    at: datetime
    channel: str
    sku: str = ""
    order: str = ""
    status: str = "delivered"
    quantity: Decimal = Decimal(0)
    discount: Decimal = Decimal(0)
    kind: str = "commission"  # of what it spends
    spent: Decimal = Decimal(0)
    customer: str = ""
    region: str = ""
    coupon: str = ""
    points: Decimal = Decimal(0)  # the part of the amount that the platform paid
    told_as: str = ""  # a platform's own words for a charge

    @property
    def reason(self):
        return self.told_as or ("" if self.order or self.kind == "expenses" else _NAMES[self.kind])

    @property
    def amount(self):
        return GOODS[self.sku].price * self.quantity - self.discount if self.order else 0


def _kopecks(rng, most):
    return Decimal(rng.randrange(1, most * 100)) / 100


def _order(rng, number, at, channel, status):
    whose = {
        "customer": f"c{rng.randrange(90)}" if rng.random() < 0.9 else "",
        "region": rng.choice((*REGIONS, "")),
        "coupon": rng.choice((*COUPONS, "", "")),
    }
    comes_back = status == "delivered" and not whose["coupon"] and rng.random() < 0.3
    for sku in rng.sample([sku for sku in GOODS if sku != UNSOLD], rng.randint(1, 3)):
        quantity = Decimal(rng.randint(1, 9)) / 4 if sku == "SILK" else Decimal(rng.randint(1, 3))
        discount = _kopecks(rng, 80) if whose["coupon"] else Decimal(0)
        sale = Line(at, channel, sku, number, status, quantity, discount, spent=_kopecks(rng, 60), **whose)
        yield sale
        back = at + timedelta(days=rng.randint(1, 20), seconds=rng.randrange(3600))
        if comes_back and back.date() < TODAY:
            yield replace(sale, at=back, quantity=-rng.choice((quantity, min(1, quantity))), spent=Decimal(0))


def _lines():
    rng, start, end = Random(1), datetime.combine(FIRST_DAY, time(1)), NOW.replace(tzinfo=None)
    placed = [(at, channel, "delivered") for at in (start, end - timedelta(hours=1)) for channel in CHANNELS]
    statuses = ("new", "paid", "packing", "shipped", "cancelled", *["delivered"] * 7)
    for _ in range(260):
        at = start + timedelta(seconds=rng.randrange(int((end - start).total_seconds())))
        placed.append((at, rng.choice(CHANNELS), rng.choice(statuses)))
    for number, (at, channel, status) in enumerate(sorted(placed), 1001):
        yield from _order(rng, str(number), at, channel, status)
    for month in (date(2025, 12, 1), date(2026, 1, 1), date(2026, 2, 1), date(2026, 3, 1)):
        spent = [(channel, kind, "") for channel in CHANNELS for kind in CHARGES]
        spent += [("Ozon", "ads", "MUG"), ("Ozon", "storage", UNSOLD), ("", "ads", ""), ("", "expenses", "")]
        day = datetime.combine(month.replace(day=rng.randint(1, 17)), time())
        yield from (Line(day, channel, sku, kind=kind, spent=_kopecks(rng, 3000)) for channel, kind, sku in spent)


def _of_a_money_report():
    """What no plain table can tell: points, compensations, and charges under names that are not known."""
    rng = Random(2)
    for number, step in enumerate(range(3, 100, 8), 9001):
        at = datetime.combine(FIRST_DAY + timedelta(step), time(12, 30))
        yield Line(at, "Ozon", "LAMP", str(number), quantity=Decimal(1), spent=Decimal(300), points=_kopecks(rng, 900))
        if number % 3:
            reason, sign = (COMPENSATION, -1) if number % 3 == 1 else (UNNAMED, 1)
            midnight, sku = datetime.combine(at, time()), rng.choice(("", "LAMP"))
            yield Line(midnight, "Ozon", sku, kind="other", spent=sign * _kopecks(rng, 700), told_as=reason)


_IN_TABLES, _REPORTED = tuple(_lines()), tuple(_of_a_money_report())
LINES = (*_IN_TABLES, *_REPORTED)


def _as_a_fact(line):
    money = {"amount": line.amount, "points": line.points, "fee": line.spent}
    money |= {kind: line.spent * (kind == line.kind) for kind in ("commission", "other")}
    return {
        "order": line.order,
        "at": wall_seconds(line.at),
        "kind": SALE if line.order else FEE,
        "status": STATUS_CODES[line.status],
        "sku": line.sku,
        "channel": line.channel,
        "quantity": int(line.quantity * QUANTITY_SCALE),
        "reason": line.told_as,
        "is_compensation": line.told_as == COMPENSATION,
        "is_unrecognised": line.told_as == UNNAMED,
        **{name: int(amount * SCALE) for name, amount in money.items()},
    }


def add_the_money_report(snapshot):
    lines = facts.shaped(pl.DataFrame(map(_as_a_fact, _REPORTED)), facts.LINES)
    export = facts.Export({*FACETS} - {"expenses"})
    with changing(snapshot, NOW) as draft:
        entry = NewEntry.begin(draft, "file", "report")
        entry.admit(arrival_of(draft, "", "orders", [lines], "Ozon", export))
        build(draft)


def files():
    goods = [(sku, *one[:5], "yes" if one.is_service else "", *one[6:]) for sku, one in GOODS.items()]
    orders = [
        (x.order, x.at, x.status, x.sku, x.quantity, GOODS[x.sku].price, x.discount, x.spent,
         x.customer, x.channel, x.region, x.coupon)
        for x in _IN_TABLES if x.order
    ]  # fmt: skip
    spent = [(x.at.date(), _NAMES[x.kind], x.spent, x.channel, x.sku) for x in _IN_TABLES if not x.order]
    return (
        "sku,model,category,price,cost,stock,service,size,colour,brand\n" + as_csv(goods),
        "order,date,status,sku,quantity,price,discount,fee,customer,channel,region,coupon\n" + as_csv(orders),
        "date,expense,amount,channel,sku\n" + as_csv(spent),
    )
