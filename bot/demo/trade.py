"""The demo's orders, money, views and carts. Each day has its own seed, so the past stays the same."""

import math
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import accumulate
from random import Random

import polars as pl

from bot.demo.goods import GOODS, ROBE, ROBES, Good, Robe, goods_on, sold_out_on
from bot.demo.spending import CHANNELS, Channel, Line, day_of_charges, day_of_expenses
from bot.files.facts import EVENTS, LINES, Export, Field, shaped
from bot.ledger.given_facts import GivenFacts
from bot.ledger.saving import save_demo
from bot.shop.snapshot import Snapshot
from bot.shop.stored import (
    DAY,
    HOUR,
    QUANTITY_SCALE,
    REFUND,
    SALE,
    SCALE,
    STATUS_CODES,
    Status,
    day_number,
    wall_seconds,
)

DAYS, EVENT_DAYS = 500, 30
_KOPECK = SCALE // 100
_ORDERS_A_DAY, _ROBES_A_DAY = 15, 2.4
_FORGOTTEN_EVERY_DAYS = 3  # the first order of such a day is not sent, so that any date has some to show
_PLAN_OF_AN_AVERAGE_MONTH = 1_100_000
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
    lines = (line for day in days for line in _day_of_orders(day, wall_seconds(now)))
    charges = (line for day in days for line in day_of_charges(day, _BY_MONTH[day.month - 1]))
    events = (event for day in days[-EVENT_DAYS:] for event in _day_of_events(day, wall_seconds(now)))
    # An unpaid order at midnight counts in no sum, and gives today data at any hour.
    unpaid: Line = {"order": _number(now.date(), 0), "at": day_number(now.date()) * DAY, "channel": "Сайт"}
    unpaid |= {"sku": "A", "quantity": QUANTITY_SCALE, "amount": 120 * SCALE, "status": STATUS_CODES["new"]}
    told = GivenFacts(
        lines=_frame([*lines, *charges, unpaid], LINES),
        export=Export({"shipping"}, period=(day_number(days[0]), day_number(days[-1]))),
        expenses=[expense for day in days for expense in day_of_expenses(day)],
        events=_frame(list(events), EVENTS),
        goods=goods_on(now.date()),
        plans={now.date().replace(day=1): _plan(now.date())},
    )
    save_demo(snapshot, now, told)


def _frame(rows: list[Line], schema: dict[str, Field]) -> pl.DataFrame:
    used = {name: schema[name] for name in set().union(*rows)}
    columns = (
        pl.Series(name, [row.get(name, default) for row in rows], kind) for name, (kind, default) in used.items()
    )
    return shaped(pl.DataFrame(list(columns)), schema)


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
    times = _moments(rng, day, round(_traffic(day) * rng.uniform(0.75, 1.25)))
    for index, at in enumerate(times, 1):
        goods = dict.fromkeys(rng.choices(GOODS, demand, k=rng.choice((1, 1, 2, 2, 3))))
        yield from _order(rng, _number(day, index), at, list(goods), day, now)
    for index, at in enumerate(_moments(rng, day, round(_ROBES_A_DAY * rng.uniform(0.3, 1.7))), len(times) + 1):
        [robe] = rng.choices(ROBES, [robe.popularity for robe in ROBES])
        if robe.sku not in sold_out_on(day):
            yield from _order(rng, _number(day, index), at, [ROBE], day, now, robe)


def _moments(rng: Random, day: date, count: int) -> list[int]:
    hours = rng.choices(range(24), cum_weights=_BY_HOUR, k=count)
    return sorted(day_number(day) * DAY + hour * HOUR + rng.randrange(HOUR) for hour in hours)


def _order(
    rng: Random, number: str, at: int, goods: list[Good], day: date, now: int, robe: Robe | None = None
) -> Iterator[Line]:
    """Its lines up to `now`. What lies after is drawn all the same, so that the seed gives the same day later."""
    [channel] = rng.choices(CHANNELS, [channel.percent_of_orders for channel in CHANNELS])
    [region] = rng.choices(list(_REGIONS), list(_REGIONS.values()))
    is_black_friday = day.month == 11 and day.day >= 24
    percent_off = 20 if is_black_friday else rng.choice((0, 0, 0, 0, 5, 10))
    coupon = "" if channel.is_marketplace else _COUPONS.get(percent_off, "")
    fate, customer = rng.random(), 1 + at // DAY * 9 - int(rng.expovariate(1 / 900))
    is_forgotten = number.endswith("01") and day.toordinal() % _FORGOTTEN_EVERY_DAYS == 0
    status = _status(fate, (now - at) / DAY, channel, is_forgotten)
    for good in goods:
        quantity = 1 if robe else rng.choice((1, 1, 1, 2, 2, 4) if good.price < 700 else (1, 1, 1, 1, 2))
        gross = good.price * SCALE * quantity
        net = gross * (100 - percent_off) // 100
        commission, logistics = _in_kopecks(net, channel.commission), _in_kopecks(gross, channel.logistics)
        line = {"order": number, "channel": channel.name, **(robe.listing(channel.name) if robe else {"sku": good.sku})}
        comes_back, later = 100 * rng.random() < channel.percent_returned, rng.randint(4, 14) * DAY
        if at <= now:
            yield line | {
                "at": at,
                "kind": SALE,
                "status": STATUS_CODES[status],
                "quantity": quantity * QUANTITY_SCALE,
                "amount": net,
                "discount": gross - net,
                "fee": commission + logistics,
                "commission": commission,
                "logistics": logistics,
                "customer": customer,
                "region": region,
                "coupon": coupon,
            }
        if comes_back and status == "delivered" and at + later <= now:
            yield line | {"at": at + later, "kind": REFUND, "quantity": -QUANTITY_SCALE, "amount": -net // quantity}


def _in_kopecks(amount: int, percent: int) -> int:
    return amount * percent // 100 // _KOPECK * _KOPECK


def _status(fate: float, age_days: float, channel: Channel, is_forgotten: bool) -> Status:
    if is_forgotten and age_days < 10:
        return "packing"
    if 100 * fate < channel.percent_cancelled:
        return "new" if age_days < 2 else "cancelled"
    return next((status for until, status in _STAGES if age_days < until), "delivered")


def _day_of_events(day: date, now: int) -> Iterator[Line]:
    rng, start = Random(-day.toordinal()), day_number(day) * DAY
    passed, demand = min(1, (now - start) / DAY), sum(_demand(good, day) for good in GOODS)
    selling = {good: 2.5 * _traffic(day) * _demand(good, day) / demand for good in GOODS} | {ROBE: _ROBES_A_DAY}
    for good, a_day in selling.items():
        views, carts = good.views_per_sale * rng.uniform(0.7, 1.3), rng.uniform(2, 4)
        yield {"at": start, "sku": good.sku, "is_cart": False, "times": round(a_day * passed * views)}
        yield {"at": start, "sku": good.sku, "is_cart": True, "times": round(a_day * passed * carts)}
