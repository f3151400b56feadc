"""Every metric, declared once. Its words are in `words/texts/metrics.toml`, under the same name.

A metric is an expression over a group's measures (see measures.py, stock.py, tax.py and shared_charges.py), the
`has_…` flags of what the data holds for that group, its number of `days`, and the `Assumptions`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Literal

import polars as pl
from polars import col

from bot.shop.stored import FEE_FACETS, FEE_KINDS, QUANTITY_SCALE, SCALE, Facet, rounded

Unit = Literal["money", "quantity", "count", "percent", "days"]
Value = Decimal | int | None  # None is "not known", never zero
OF_DEMAND = ("demand", "days_left", "shortfall", "shortfall_cost", "uncosted_shortfalls")
STOCK_MEASURES = (
    "stock", "stock_value", "stocked_products", "valued_variants", "unvalued_products", "on_the_way", "tells_purchases",
    *OF_DEMAND,
)  # fmt: skip
TAX_MEASURES = ("vat", "tax", "tax_on_sales", "unknown_taxes")
_STORED_IN_ONE: dict[Unit, int] = {"money": SCALE, "quantity": QUANTITY_SCALE, "count": 1, "percent": 1, "days": 1}


@dataclass(frozen=True, eq=False)
class Metric:
    unit: Unit
    value: pl.Expr
    known: pl.Expr
    per: pl.Expr | None = None  # the denominator of a ratio, which is unknown unless that is above zero
    times: int = 1
    rests_on: tuple[Facet, ...] = ()  # what two sides must hold alike to be compared
    rests_on_cost: bool = False
    adds_up: bool = False
    never_rounds_to_zero: bool = False
    may_be_negative: bool = False  # then zero is a rank like any other, and not "none of it"
    doubts_zero_of: Literal["refunds", "discounts"] | None = None  # many exports leave these out without a sign

    @cached_property
    def inputs(self) -> frozenset[str]:
        parts = (self.value, self.known) if self.per is None else (self.value, self.known, self.per)
        return frozenset(name for part in parts for name in part.meta.root_names())

    @property
    def places(self) -> int:
        if self.unit == "money":
            return 2
        if self.per is not None:
            return 1
        return 3 if self.unit == "quantity" else 0

    def shown(self, value: int | None, per: int | None) -> Value:
        if value is None:
            return None
        exact = rounded(Decimal(value * self.times) / (_STORED_IN_ONE[self.unit] * (per or 1)), self.places)
        if self.never_rounds_to_zero and value:
            return max(exact, Decimal(1).scaleb(-self.places))
        if self.unit == "money" or self.per is not None:
            return exact
        return int(exact) if exact == exact.to_integral() else exact.normalize()

    def approximate(self, value: pl.Expr, per: pl.Expr) -> pl.Expr:
        """In the unit shown, as a float to sort and sift by."""
        return value.cast(pl.Float64) * self.times / (per.cast(pl.Float64) * _STORED_IN_ONE[self.unit])


def _has(facet: Facet) -> pl.Expr:
    return col(f"has_{facet}")


def _sum(unit: Unit, value: pl.Expr, *needs: Facet) -> Metric:
    return Metric(unit, value, pl.all_horizontal(map(_has, ("sales", *needs))), rests_on=needs, adds_up=True)


def _rate(part: pl.Expr, whole: pl.Expr, *needs: Facet) -> Metric:
    return replace(_sum("percent", part, *needs), per=whole, times=100, adds_up=False)


def _is_known(spending: Facet) -> pl.Expr:
    """Money under a name that is not known may be of any kind, so no kind is zero while there is some."""
    is_surely_none = _has(spending) & (col("unnamed_fees") == 0) if spending in FEE_KINDS else _has(spending)
    return is_surely_none | (col(spending) != 0)


def _spent(facet: Facet) -> Metric:
    return Metric("money", col(facet), _is_known(facet), rests_on=(facet,), adds_up=True)


def _of_revenue(spent: Metric) -> Metric:
    return replace(spent, unit="percent", known=_has("sales") & spent.known, per=_revenue, times=100, adds_up=False)


_revenue = col("sales") - col("refunds")
_units = col("sold_units") - col("returned_units")
# With no line at all the profit is a true zero, but only in a shop that keeps costs.
_has_profit = _has("sales") & ((col("lines") > col("uncosted_lines")) | (col("keeps_costs") & (col("lines") == 0)))
_has_every_cost = _has_profit & (col("uncosted_lines") == 0)
lacks_a_cost = (col("uncosted_lines") > 0) | (col("uncosted_write_offs") > 0)

SOLD_FOR = col("paid") + col("points")
INCOME = SOLD_FOR + col("compensations") - col("vat")
BEFORE_TAX = _revenue - col("fees") - col("cost") - col("expenses") - col("vat")  # an unknown cost counts as none
_has_tax_base = col("unknown_taxes") == 0
_falls_with_price = _revenue - col("commission") - col("vat") - col("tax_on_sales")
_stays = col("cost") + col("fees") - col("commission")

_profit = Metric(
    "money", col("profit"), _has_profit, rests_on=FEE_FACETS, rests_on_cost=True, adds_up=True, may_be_negative=True
)
_margin = replace(_profit, unit="percent", known=_has_every_cost, per=_revenue, times=100, adds_up=False)
_at_most = replace(
    _profit, value=BEFORE_TAX - col("tax") * _has_tax_base, known=_has("sales"), rests_on=(*FEE_FACETS, "expenses")
)
_fees = replace(_spent("fees"), rests_on=FEE_FACETS)
_refunds = replace(_sum("money", col("refunds")), doubts_zero_of="refunds")
_discounts = replace(_sum("money", col("discounts")), doubts_zero_of="discounts")
_has_stock = col("stocked_products") > 0
_reorder = Metric("quantity", col("shortfall"), _has_stock & _has("sales"), adds_up=True)

DECLARED: dict[str, Metric] = {
    "revenue": replace(_sum("money", _revenue), may_be_negative=True),
    "gross": _sum("money", col("sales") + col("discounts")),
    "discounts": _discounts,
    "sales": _sum("money", col("sales")),
    "refunds": _refunds,
    "paid": _sum("money", col("paid")),
    "points": _sum("money", col("points")),
    "orders": _sum("count", col("orders"), "numbers"),
    "units": replace(_sum("quantity", _units), may_be_negative=True),
    "sold_units": _sum("quantity", col("sold_units")),
    "returned_units": replace(_refunds, unit="quantity", value=col("returned_units")),
    "average_order": replace(
        _sum("money", col("sales") - col("unnumbered_sales"), "numbers"), per=col("orders"), adds_up=False
    ),
    "average_price": Metric("money", col("sales"), _has("sales"), per=col("sold_units"), times=QUANTITY_SCALE),
    "return_rate": replace(_rate(col("returned_units"), col("sold_units")), doubts_zero_of="refunds"),
    "refunds_percent": replace(_rate(col("refunds"), col("sales")), doubts_zero_of="refunds"),
    "discounts_percent": replace(_rate(col("discounts"), col("sales") + col("discounts")), doubts_zero_of="discounts"),
    "cancelled_orders": _sum("count", col("cancelled_orders"), "cancellations"),
    "cancel_rate": _rate(col("cancelled_orders"), col("placed_orders"), "cancellations"),
    "buyout_rate": _rate(col("kept_orders"), col("delivered_orders") + col("cancelled_orders"), "cancellations"),
    "fees": _fees,
    **{kind: _spent(kind) for kind in FEE_KINDS},
    "unsorted_fees": _sum("money", col("fees") - pl.sum_horizontal(FEE_KINDS)),
    "unnamed_fees": replace(_spent("other"), value=col("unnamed_fees"), known=_is_known("fees"), rests_on=()),
    "compensations": replace(
        _spent("other"),
        value=col("compensations"),
        known=(_has("other") & (col("unnamed_fees") >= 0)) | (col("compensations") != 0),
    ),
    "fees_share": _of_revenue(_fees),
    "commission_share": _of_revenue(_spent("commission")),
    "commission_rate": replace(_of_revenue(_spent("commission")), value=col("sales_commission"), per=col("sales")),
    "logistics_share": _of_revenue(_spent("logistics")),
    "storage_share": _of_revenue(_spent("storage")),
    "fines_share": _of_revenue(_spent("fines")),
    "other_share": _of_revenue(_spent("other")),
    "ad_share": _of_revenue(_spent("ads")),
    "payout": replace(
        _sum("money", _revenue - col("fees")), known=_has("sales") & _is_known("fees"), rests_on=FEE_FACETS
    ),
    "cost": replace(_profit, value=col("cost"), rests_on=(), may_be_negative=False),
    "profit": _profit,
    "margin": _margin,
    "markup": replace(_margin, value=_revenue - col("cost"), per=col("cost"), rests_on=()),
    "unit_profit": replace(_margin, unit="money", per=_units, times=QUANTITY_SCALE),
    "unit_cost": Metric("money", col("cost"), _has_every_cost, per=_units, times=QUANTITY_SCALE, rests_on_cost=True),
    "discount_room": replace(_margin, value=_falls_with_price - _stays, per=_falls_with_price),
    "shared_charges": _sum("money", col("shared_charges")),
    "full_profit": replace(_profit, value=col("profit") - col("shared_charges"), known=_has_every_cost),
    "no_cost_percent": replace(_rate(col("uncosted_sales"), col("sales")), never_rounds_to_zero=True),
    "expenses": _spent("expenses"),
    "vat": Metric("money", col("vat"), _has("sales") & col("pays_vat"), may_be_negative=True),
    "income": Metric("money", INCOME, _has("sales"), adds_up=True, may_be_negative=True),
    "tax": Metric("money", col("tax"), col("knows_tax") & _has("sales") & _has_tax_base, may_be_negative=True),
    "tax_at_most": Metric("money", col("tax"), col("knows_tax") & _has("sales"), may_be_negative=True),
    "net_profit": replace(
        _at_most, known=_has_profit & ~lacks_a_cost & _has_tax_base & (col("knows_tax") | _is_known("expenses"))
    ),
    "net_profit_at_most": _at_most,
    "customers": replace(_sum("count", col("customers"), "customers"), adds_up=False),
    "new_customers": _sum("count", col("new_customers"), "customers"),
    "repeat_customers": replace(_sum("count", col("repeat_customers"), "customers"), adds_up=False),
    "repeat_rate": _rate(col("repeat_customers"), col("customers"), "customers"),
    "idle_days": Metric("days", col("last_day") - col("last_sale_day"), col("last_sale_day") > 0),
    "stock": Metric("quantity", col("stock"), _has_stock, adds_up=True, may_be_negative=True),
    "stock_value": Metric("money", col("stock_value"), col("valued_variants") > 0, adds_up=True),
    "unvalued_products": Metric("count", col("unvalued_products"), _has_stock),
    "on_the_way": Metric("quantity", col("on_the_way"), col("tells_purchases") > 0, adds_up=True),
    "daily_demand": Metric("quantity", col("demand"), _has("sales")),
    "stock_days": Metric("days", col("days_left"), _has_stock & (col("days_left") >= 0), may_be_negative=True),
    "reorder": _reorder,
    "reorder_cost": Metric(
        "money", col("shortfall_cost"), _reorder.known & (col("uncosted_shortfalls") == 0), adds_up=True
    ),
}

DAYS_IN_AVERAGE = {"day": 1, "week": 7}


def _averages(metric: Metric) -> Iterator[tuple[str, Metric]]:
    each = replace(metric, adds_up=False)
    for span, days in DAYS_IN_AVERAGE.items():
        yield span, replace(each, per=col("days"), times=days)
    if metric.rests_on_cost:  # over all the units or orders, a sum that leaves some of them out would be too low
        each = replace(each, known=each.known & _has_every_cost)
    if metric.unit == "money":
        yield "unit", replace(each, per=_units, times=QUANTITY_SCALE)
    if metric.unit != "count":
        yield "order", replace(each, per=col("orders"), known=each.known & (col("unnumbered_sales") == 0))


METRICS = DECLARED | {
    f"{name}_per_{span}": average
    for name, metric in DECLARED.items()
    if (metric.adds_up or name in ("tax", "vat")) and metric.inputs.isdisjoint(STOCK_MEASURES)
    for span, average in _averages(metric)
}
OF_STOCK_ALONE = ("stock", "stock_value", "unvalued_products", "on_the_way")  # the period does not matter to these
OF_A_KIND_OF_FEE = {name for name, metric in METRICS.items() for kind in FEE_KINDS if metric.rests_on == (kind,)}
# Only a charge has a reason, and no sale does.
OF_CHARGES = {"fees", *FEE_KINDS, "unnamed_fees", "compensations"}


def base_of(name: str) -> str:
    """`orders_per_day` is an average of `orders`."""
    return name.partition("_per_")[0]


def is_by_the_day(name: str) -> bool:
    return name.partition("_per_")[2] in DAYS_IN_AVERAGE


def is_about_stock(name: str) -> bool:
    return not METRICS[name].inputs.isdisjoint(STOCK_MEASURES)
