"""The demo's orders, money, views and carts. Each day has its own seed, so the past stays the same."""

import math
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import accumulate, chain
from random import Random

from bot.demo.goods import GOODS, Good
from bot.demo.spending import CHANNELS, Channel, day_of_charges, day_of_expenses
from bot.files.rows import Event, Export, Fees, Line, Listing
from bot.ledger.builder import building
from bot.ledger.events import load_events
from bot.ledger.expenses import load_expenses
from bot.ledger.orders import load_orders
from bot.shop.snapshot import Snapshot
from bot.shop.stored import DAY, HOUR, REFUND, SALE, SCALE, STATUS_CODES, Status, day_number, wall_seconds

DAYS, EVENT_DAYS = 500, 30
_KOPECK = SCALE // 100
_ORDERS_A_DAY = 15
_FORGOTTEN_EVERY_DAYS = 3  # the first order of such a day is not sent, so that any date has some to show
_PLAN_OF_AN_AVERAGE_MONTH = 1_000_000
_BY_MONTH = (0.75, 0.85, 1.05, 1.05, 1.15, 0.95, 0.85, 0.9, 1.0, 1.05, 1.3, 1.6)
_BY_WEEKDAY = (1.1, 1.05, 1.0, 1.0, 0.9, 0.85, 1.15)
_BY_HOUR = tuple(accumulate((2, 1, 1, 1, 1, 1, 2, 4, 6, 8, 10, 11, 12, 11, 10, 9, 9, 10, 12, 14, 15, 13, 9, 5)))
_REGIONS = {
    "Москва": 34,
    "Санкт-Петербург": 17,
    "Казань": 9,
    "Екатеринбург": 9,
    "Новосибирск": 8,
    "Краснодар": 7,
    "Нижний Новгород": 6,
    "Самара": 5,
}
_COUPONS = {5: "WELCOME5", 10: "POLKA10", 20: "FRIDAY20"}
_STAGES: tuple[tuple[float, Status], ...] = ((0.2, "paid"), (1.0, "packing"), (2.8, "shipped"))


def write_demo(snapshot: Snapshot, now: datetime) -> None:
    days = [now.date() - timedelta(back) for back in reversed(range(DAYS))]
    listings = (Listing(g.sku, g.name, g.category, g.price * SCALE, g.cost * SCALE, None, g.stock) for g in GOODS)
    lines = (line for day in days for line in _day_of_orders(day, wall_seconds(now)))
    charges = (line for day in days for line in day_of_charges(day, _BY_MONTH[day.month - 1]))
    expenses = (expense for day in days for expense in day_of_expenses(day))
    events = (event for day in days[-EVENT_DAYS:] for event in _day_of_events(day, wall_seconds(now)))
    # An unpaid order at midnight counts in no sum, and gives today data at any hour.
    midnight = day_number(now.date()) * DAY
    unpaid = Line(
        _number(now.date(), 0), midnight, SALE, 1, 120 * SCALE, "A", status=STATUS_CODES["new"], channel="Сайт"
    )
    with building(snapshot, "demo", now) as builder:
        builder.products.list_all(listings)
        export = Export(period=(day_number(days[0]), day_number(days[-1])))
        load_orders(builder.shop, builder.products, chain(lines, charges, [unpaid]), "", "demo", builder.now, export)
        load_expenses(builder.shop, builder.products, expenses, "demo")
        builder.shop.execute(
            "INSERT INTO plans VALUES (?, ?)", (day_number(now.date().replace(day=1)), _plan(now.date()))
        )
        load_events(builder.analytics, events, "demo")


def _plan(day: date) -> int:
    """A round figure near what the month will bring."""
    return int(round(_PLAN_OF_AN_AVERAGE_MONTH * _BY_MONTH[day.month - 1], -5)) * SCALE


def _number(day: date, index: int) -> str:
    return f"{day_number(day) % 1000 + 100}{index:02}"


def _demand(good: Good, day: date) -> float:
    season = 0 if good.peak_month is None else math.cos((day.month - good.peak_month) * math.pi / 6)
    return good.popularity * (1 + 0.8 * season)


def _traffic(day: date) -> float:
    return _ORDERS_A_DAY * _BY_MONTH[day.month - 1] * _BY_WEEKDAY[day.weekday()]


def _day_of_orders(day: date, now: int) -> Iterator[Line]:
    rng, demand = Random(day.toordinal()), [_demand(good, day) for good in GOODS]
    hours = rng.choices(range(24), cum_weights=_BY_HOUR, k=round(_traffic(day) * rng.uniform(0.75, 1.25)))
    seconds = sorted(hour * HOUR + rng.randrange(HOUR) for hour in hours)
    for index, second in enumerate(seconds, 1):
        goods = dict.fromkeys(rng.choices(GOODS, demand, k=rng.choice((1, 1, 2, 2, 3))))
        lines = _order(rng, _number(day, index), day_number(day) * DAY + second, list(goods), day, now)
        yield from (line for line in lines if line.at <= now)


def _order(rng: Random, number: str, at: int, goods: list[Good], day: date, now: int) -> Iterator[Line]:
    [channel] = rng.choices(CHANNELS, [channel.percent_of_orders for channel in CHANNELS])
    [region] = rng.choices(list(_REGIONS), list(_REGIONS.values()))
    is_black_friday = day.month == 11 and day.day >= 24
    percent_off = 20 if is_black_friday else rng.choice((0, 0, 0, 0, 5, 10))
    coupon = "" if channel.is_marketplace else _COUPONS.get(percent_off, "")
    fate, customer = rng.random(), 1 + at // DAY * 9 - int(rng.expovariate(1 / 900))
    is_forgotten = number.endswith("01") and day.toordinal() % _FORGOTTEN_EVERY_DAYS == 0
    status = _status(fate, (now - at) / DAY, channel, is_forgotten)
    for good in goods:
        quantity = rng.choice((1, 1, 1, 2, 2, 4) if good.price < 700 else (1, 1, 1, 1, 2))
        gross = good.price * SCALE * quantity
        net = gross * (100 - percent_off) // 100
        fees = Fees(commission=_in_kopecks(net, channel.commission), logistics=_in_kopecks(gross, channel.logistics))
        yield Line(
            number,
            at,
            SALE,
            quantity,
            net,
            good.sku,
            status=STATUS_CODES[status],
            discount=gross - net,
            fee=sum(fees),
            fees=fees,
            customer=customer,
            channel=channel.name,
            region=region,
            coupon=coupon,
        )
        comes_back, later = 100 * rng.random() < channel.percent_returned, rng.randint(4, 14) * DAY
        if comes_back and status == "delivered":
            yield Line(number, at + later, REFUND, -1, -net // quantity, good.sku, channel=channel.name)


def _in_kopecks(amount: int, percent: int) -> int:
    return amount * percent // 100 // _KOPECK * _KOPECK


def _status(fate: float, age_days: float, channel: Channel, is_forgotten: bool) -> Status:
    if is_forgotten and age_days < 10:
        return "packing"
    if 100 * fate < channel.percent_cancelled:
        return "new" if age_days < 2 else "cancelled"
    return next((status for until, status in _STAGES if age_days < until), "delivered")


def _day_of_events(day: date, now: int) -> Iterator[Event]:
    rng, start = Random(-day.toordinal()), day_number(day) * DAY
    passed, demand = min(1, (now - start) / DAY), sum(_demand(good, day) for good in GOODS)
    for good in GOODS:
        sales = 2.5 * _traffic(day) * _demand(good, day) / demand * passed
        yield Event(start, good.sku, False, round(sales * good.views_per_sale * rng.uniform(0.7, 1.3)))
        yield Event(start, good.sku, True, round(sales * rng.uniform(2, 4)))
