"""A channel's revenue or buy-out left its usual range."""

from collections.abc import Iterator
from dataclasses import replace
from math import sqrt
from statistics import median

from bot.shop.stored import QUANTITY_SCALE, money, percent, whole_money
from bot.watching.finding import Calm, Verdict
from bot.watching.scene import Scene, Sums, Week, in_percent
from bot.watching.usual import FEWEST_WEEKS, ORDINARY, UNUSUAL, Usual, has_fallen

FALL, RISE = 0.75, 1.5  # of the usual revenue
ORDERS_VARY_BY = 1.15  # the spread of a sum of orders, against that of their count
LEAST_BUYOUT_FALL = 0.05
FINISHED = 0.85  # of a week's orders. Cancellations come before deliveries, so an unfinished week always looks bad


def revenues(scene: Scene) -> Iterator[Verdict]:
    for week in scene.weeks():
        past = [_revenue(sums) for sums in week.past]
        if past and (level := median(past)) > 0:
            yield from _revenue_judged(week, past, level)


def _revenue_judged(week: Week, past: list[int], level: float) -> Iterator[Verdict]:
    def scaled(revenue: float) -> float:
        """On this scale chance is the same at any size, and an empty week is no infinity."""
        return 2 * sqrt(max(0, revenue) / level)

    now, count = _revenue(week.sums), median(map(_purchases, week.past))
    before, chance = [scaled(revenue) for revenue in past], ORDERS_VARY_BY / sqrt(max(1, count))
    deviations, matter = Usual.of(before, chance).deviations(scaled(now)), week.matter("revenue")
    is_down = now <= FALL * level and has_fallen(scaled(now), before, chance)
    is_up = deviations >= UNUSUAL and now >= RISE * level and now > max(past)
    if (is_down or is_up) and abs(now - level) >= 10 * week.least_money:
        wording, why = "revenue_fell" if is_down else "revenue_rose", week.ask("why")
        # A rise that was told must not hide the fall after it.
        matter = matter if is_down else week.matter("revenue", "up")
        yield week.finding(matter, wording, abs(now - level), why, now=money(now), usual=whole_money(level))
    if deviations > -ORDINARY and not is_down:
        yield Calm(week.matter("revenue"), week.days)
    if deviations < ORDINARY:
        yield Calm(week.matter("revenue", "up"), week.days)


def buyouts(scene: Scene) -> Iterator[Verdict]:
    for latest in scene.weeks("cancellations"):
        if week := _latest_finished(latest):
            yield from _buyout_judged(week)


def _latest_finished(week: Week) -> Week | None:
    for _ in range(3):
        if _is_finished(week.sums):
            return week
        if week.earlier:
            week = replace(week, days=week.earlier[-1], earlier=week.earlier[:-1])
    return None


def _buyout_judged(week: Week) -> Iterator[Verdict]:
    past = [sums for sums in week.past if _is_finished(sums)]
    if len(past) < FEWEST_WEEKS:
        return
    count, kept = _finished(week.sums), week.sums["kept_orders"]
    level = sum(sums["kept_orders"] for sums in past) / sum(map(_finished, past))
    # Half an order either way keeps a shop with no cancellation from being certain of it.
    chance = sqrt((level * count + 0.5) * ((1 - level) * count + 0.5) / count**3)
    rates = [sums["kept_orders"] / _finished(sums) for sums in past]
    fall, matter = level - kept / count, week.matter("buyout")
    average_order = sum(sums["sales"] for sums in past) / max(1, sum(sums["orders"] for sums in past))
    lost = fall * count * average_order
    if fall >= LEAST_BUYOUT_FALL and lost >= week.least_money and has_fallen(kept / count, rates, chance):
        why = week.ask("figures", metrics=("buyout_rate",), by=("product",), order="bottom", limit=10)
        yield week.finding(matter, "buyout", lost, why, now=percent(kept, count), usual=in_percent(level))
    elif fall < ORDINARY * Usual.of(rates, chance).spread:
        yield Calm(matter, week.days)


def _revenue(sums: Sums) -> int:
    return sums["sales"] - sums["refunds"]


def _purchases(sums: Sums) -> float:
    return sums["orders"] or sums["sold_units"] / QUANTITY_SCALE


def _finished(sums: Sums) -> int:
    return sums["delivered_orders"] + sums["cancelled_orders"]


def _is_finished(sums: Sums) -> bool:
    return _finished(sums) >= FINISHED * sums["placed_orders"] > 0
