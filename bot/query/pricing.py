"""What sales leave, parted into what falls with the price and what stays, and what a change would make of that."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from decimal import Decimal
from typing import Literal

from polars import col

from bot.query.grouping import grouped
from bot.query.query import Assumptions, Filter, Query
from bot.shop.snapshot import Shop
from bot.shop.stored import DAY, QUANTITY_SCALE, SCALE, day_number, money

_ZERO = Decimal(0)
_MEASURES = (
    "sales", "refunds", "sold_units", "returned_units", "commission", "fees", "cost", "vat", "tax_on_sales",
    "shared_charges",
)  # fmt: skip
_NEW_COSTS = "SELECT variant, cost, max(since) FROM costs WHERE since < ? GROUP BY variant HAVING max(since) > ?"
_LAST_SALE = """SELECT CAST(round((amount + discount) * 1.0 / quantity) AS INTEGER) FROM lines
    WHERE variant IN (SELECT value FROM json_each(?)) AND kind = 0 AND quantity > 0 AND amount > 0
    ORDER BY at DESC LIMIT 1"""


@dataclass(frozen=True)
class Earnings:
    """Sums over the units sold and kept, not rounded."""

    units: Decimal = _ZERO
    revenue: Decimal = _ZERO
    commission: Decimal = _ZERO
    taxes: Decimal = _ZERO  # on income, and VAT
    cost: Decimal = _ZERO
    fees: Decimal = _ZERO  # the goods' own, besides the commission
    shared: Decimal = _ZERO  # their share of the charges that name no product

    def __add__(self, other: "Earnings") -> "Earnings":
        return Earnings(*map(sum, zip(astuple(self), astuple(other), strict=True)))  # type: ignore[arg-type]

    @property
    def falls(self) -> Decimal:
        return self.revenue - self.commission - self.taxes

    @property
    def stays(self) -> Decimal:
        return self.cost + self.fees

    @property
    def profit(self) -> Decimal:
        return self.falls - self.stays

    def price_that_leaves(self, profit: Decimal) -> Decimal | None:
        """Of one unit, for that profit from them all. None where commission and tax take the whole price."""
        return self.revenue / self.units * (self.stays + profit) / self.falls if self.falls > 0 else None

    def changed(
        self, of: Literal["price", "cost", "commission"], how: Literal["percent", "amount", "to"], size: Decimal
    ) -> "Earnings":
        """An amount is for one unit, or for a commission in points of revenue."""
        old = {"price": self.revenue, "cost": self.cost, "commission": self.commission}[of]
        step = size * (self.revenue / 100 if of == "commission" else self.units)
        new = {"percent": old * (1 + size / 100), "amount": old + step, "to": step}[how]
        if of == "cost":
            return replace(self, cost=new)
        if of == "commission":
            return replace(self, commission=new)
        scale = new / old if old else _ZERO
        return replace(self, revenue=new, commission=self.commission * scale, taxes=self.taxes * scale)


def last_price(shop: Shop, variants: Sequence[int]) -> Decimal | None:
    sale = shop.db.execute(_LAST_SALE, (json.dumps(variants),)).fetchone()
    return money(sale[0]) if sale else None


def of_goods_alone(query: Query) -> Query:
    """Without the charges that name no product, which do not grow with the units."""
    return (
        replace(query, filters=(*query.filters, Filter("product", (), keeps=False)))
        if query.takes_in_charges
        else query
    )


def earnings_by(dimension: str, shop: Shop, query: Query, assumed: Assumptions) -> dict[int, Earnings]:
    """At today's costs and rates of tax, since it is for a decision. Every cost must be known."""
    split = replace(of_goods_alone(query), by=(dimension,))
    found, dearer = {}, _dearer_today(shop, split, assumed)
    for row in grouped(shop, split, _MEASURES, assumed.on(assumed.now.date())).iter_rows(named=True):
        sums = {name: Decimal(row[name]) / SCALE for name in _MEASURES}
        earnings = Earnings(
            units=Decimal(row["sold_units"] - row["returned_units"]) / QUANTITY_SCALE,
            revenue=sums["sales"] - sums["refunds"],
            commission=sums["commission"],
            taxes=sums["vat"] + sums["tax_on_sales"],
            cost=sums["cost"] + dearer.get(row[dimension], _ZERO),
            fees=sums["fees"] - sums["commission"],
            shared=sums["shared_charges"],
        )
        if earnings != Earnings():
            found[row[dimension]] = earnings
    return found


def _dearer_today(shop: Shop, split: Query, assumed: Assumptions) -> dict[int, Decimal]:
    """For each row, how much more its units would cost at the costs that came in after the period began."""
    bounds = ((day_number(assumed.now.date()) + 1) * DAY, day_number(split.period.first) * DAY)
    costs = {variant: cost for variant, cost, _ in shop.db.execute(_NEW_COSTS, bounds)}
    if not costs:
        return {}
    by_variant, measures = replace(split, by=(*split.by, "variant")), ("cost", "sold_units", "returned_units")
    dearer: dict[int, Decimal] = defaultdict(Decimal)
    for row in grouped(shop, by_variant, measures, assumed).iter_rows(named=True):
        if row["variant"] in costs:
            units = Decimal(row["sold_units"] - row["returned_units"]) / QUANTITY_SCALE
            dearer[row[split.by[0]]] += (units * costs[row["variant"]] - row["cost"]) / SCALE
    return dearer


def commission_effect(shop: Shop, now: Query, before: Query, assumed: Assumptions) -> Decimal | None:
    """What the same goods on the same channels paid over their earlier rates. None if most sales have no such pair.

    The average rate also moves when more is sold where it is high, though no rate has changed.
    """
    keys, measures = ("channel", "product"), ("sales", "sales_commission")
    later, earlier = (grouped(shop, replace(side, by=keys), measures, assumed) for side in (now, before))
    pairs = later.join(earlier.filter(col("sales") > 0), keys, suffix=" before")
    if 2 * pairs["sales_commission"].sum() <= grouped(shop, now, measures, assumed)["sales_commission"].sum():
        return None
    at_the_old_rate = col("sales") * (col("sales_commission before") / col("sales before"))
    return Decimal(round(pairs.select((col("sales_commission") - at_the_old_rate).sum()).item())) / SCALE
