"""A fee's rate left its usual range. Each fee is set against what it is charged for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import sqrt

from bot.shop.stored import QUANTITY_SCALE, Facet, money, whole_money
from bot.watching.finding import Calm, Verdict
from bot.watching.scene import Scene, Sums, Week, in_percent
from bot.watching.usual import FEWEST_WEEKS, ORDINARY, UNUSUAL, Usual


@dataclass(frozen=True)
class Rate:
    fee: Facet
    measure: str
    base: Callable[[Sums], float]
    least_change: float  # of the usual rate
    noise: float = 0  # by how much of the rate one unit's fee differs from another's
    is_a_share: bool = False
    tells_a_fall: bool = False


def _sales(sums: Sums) -> float:
    return sums["sales"]


def _parcels(sums: Sums) -> float:
    """A parcel that is not bought out is carried too, so a worse buy-out is no dearer delivery."""
    return sums["sold_units"] / QUANTITY_SCALE + sums["cancelled_orders"]


RATES = (
    Rate("commission", "sales_commission", _sales, 0.02, noise=0.1, is_a_share=True, tells_a_fall=True),
    Rate("logistics", "logistics", _parcels, 0.1, noise=0.3),
    Rate("storage", "storage", lambda _: 1, 0.3),
    Rate("ads", "ads", _sales, 0.5, noise=1, is_a_share=True),
    Rate("fees", "fees", _sales, 0.05, noise=0.3, is_a_share=True),  # where the files tell no kinds apart
)


def fee_rates(scene: Scene) -> Iterator[Verdict]:
    for rate in RATES:
        for week in scene.weeks(rate.fee):
            has_kinds = any(sums["commission"] or sums["logistics"] for sums in (week.sums, *week.past))
            if not (rate.fee == "fees" and has_kinds):
                yield from _judged(week, rate)


def _judged(week: Week, rate: Rate) -> Iterator[Verdict]:
    past, base = [sums for sums in week.past if rate.base(sums) > 0], rate.base(week.sums)
    if len(past) < FEWEST_WEEKS or base <= 0:
        return
    rates, paid = [sums[rate.measure] / rate.base(sums) for sums in past], week.sums[rate.measure]
    level = Usual.of(rates).level
    usual = Usual.of(rates, level * rate.noise / sqrt(max(1, _parcels(week.sums))))
    now, matter = paid / base, week.matter("fees", rate.fee)
    deviations, extra = usual.deviations(now), paid - level * base
    # A share also grows when sales fall and the fee stays, which is the revenue's matter.
    is_dearer = extra > 0 and (rate.fee != "ads" or paid > (1 + rate.least_change) * max(one["ads"] for one in past))
    is_large = abs(extra) >= max(week.least_money, rate.least_change * level * base)
    if abs(deviations) >= UNUSUAL and is_large and (is_dearer or rate.tells_a_fall):
        shown = (in_percent(now), in_percent(level)) if rate.is_a_share else (money(round(now)), whole_money(level))
        why = week.ask("fee_change", metrics=(rate.fee,))
        wording = rate.fee if extra > 0 else f"{rate.fee}_fell"
        yield week.finding(matter, wording, abs(extra), why, now=shown[0], usual=shown[1], paid=money(paid))
    elif abs(deviations) < ORDINARY or abs(now - level) < rate.least_change * level / 2:
        yield Calm(matter, week.days)
