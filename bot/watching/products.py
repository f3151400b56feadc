"""A product comes back far more often than it did, or began to sell at a loss."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

import polars as pl
from polars import col

from bot.ask import Name
from bot.query.dimensions import Key, key_of
from bot.query.grouping import grouped
from bot.query.metrics import METRICS
from bot.query.query import Named
from bot.shop.stored import QUANTITY_SCALE, day_number, money, rounded
from bot.watching.finding import Finding, Verdict
from bot.watching.scene import Scene, Week
from bot.watching.usual import chance_of_so_many

FEWEST_RETURNS = 4
TIMES_THE_USUAL = 2
BY_CHANCE = 0.005  # in a week, for all of a channel's products together
WEIGHT_OF_THE_CHANNEL = 20  # units: a product that has sold few is taken to come back like the rest
FEWEST_SALES_AT_A_LOSS = 12
MOST_RETURNS_AT_A_LOSS = 0.25  # with more, the loss is the returns' matter
_MEASURES = ("sales", "refunds", "sold_units", "returned_units", "profit", "uncosted_lines", "cost", "sales_commission")


def returns_and_losses(scene: Scene) -> Iterator[Verdict]:
    """Together, since reading a channel's weeks by product is most of what a look costs."""
    for week in scene.weeks():
        if week.before:
            products = _now_and_before(week)
            yield from _returns_judged(week, products)
            yield from _losses_judged(week, products) if scene.shop.about.has_costs else ()


def _returns_judged(week: Week, products: pl.DataFrame) -> Iterator[Verdict]:
    sold, returned = (sum(sums[name] for sums in week.past) for name in ("sold_units", "returned_units"))
    weight = WEIGHT_OF_THE_CHANNEL * QUANTITY_SCALE
    of_channel = (returned + QUANTITY_SCALE) / (sold + weight)
    rate = (col("returned_units before") + weight * of_channel) / (col("sold_units before") + weight)
    # What comes back this week was sold in it, or in the weeks just before.
    could_return = pl.max_horizontal("sold_units", "sold_lately", col("sold_units before") / len(week.before))
    products = products.with_columns(expected=rate * could_return)
    extra = col("refunds") * (1 - col("expected") / col("returned_units"))
    suspects = products.with_columns(extra=extra).filter(
        col("returned_units") >= FEWEST_RETURNS * QUANTITY_SCALE,
        col("returned_units") >= TIMES_THE_USUAL * col("expected"),
        col("extra") >= week.least_money,
        col("expected") > 0,
    )
    tested = max(1, len(products.filter(col("returned_units") > 0)))
    for row in suspects.iter_rows(named=True):
        count = _separate_returns(week, row)
        expected = count * row["expected"] / row["returned_units"]
        # The usual rate is itself a count of a few returns.
        doubt = 1 + 1 / (1 + row["returned_units before"] / QUANTITY_SCALE) ** 0.5 / 2
        if count >= FEWEST_RETURNS and chance_of_so_many(count, expected * doubt) < BY_CHANCE / tested:
            yield _returns_found(week, row)
    ordinary = products.filter(col("sold_units") > 0, col("returned_units") <= 1.5 * col("expected") + QUANTITY_SCALE)
    yield from week.scene.calm("returns", _subjects(week, ordinary["product"]), week.days)


def _separate_returns(week: Week, row: dict[str, Any]) -> int:
    """A wholesaler who sends back a hundred is one return, and no sign of a fault."""
    query = week.query().within("product", Named("", frozenset([row["product"]])))
    orders = grouped(week.scene.shop, replace(query, by=("order",)), ["returned_units"], week.scene.assumed)
    numbered = orders.filter(col("returned_units") > 0)["returned_units"]
    return len(numbered) + int(row["returned_units"] - numbered.sum()) // QUANTITY_SCALE


def _returns_found(week: Week, row: dict[str, Any]) -> Finding:
    key, units = _key(week, row["product"]), METRICS["sold_units"]
    why = week.ask("figures", _name(key), with_past=True, metrics=("returned_units", "return_rate"), by=("week",))
    return week.finding(
        week.matter("returns", _name(key).value),
        "returns",
        row["extra"],
        why,
        name=key.name,
        returned=units.shown(row["returned_units"], None),
        sold=units.shown(row["sold_units"], None),
        refunds=money(row["refunds"]),
        usual=rounded(Decimal(row["returned_units before"]) / QUANTITY_SCALE / len(week.before), 1),
    )


def _losses_judged(week: Week, products: pl.DataFrame) -> Iterator[Verdict]:
    products = products.filter(col("sold_units") > 0, col("uncosted_lines") == 0)
    usual_profit = col("profit before") / col("sold_units before") * col("sold_units")
    # One return, or a parcel that was not bought out, can sink a week of few sales. A price or a cost is no chance.
    is_priced_so = _left_of_a_price("") < _left_of_a_price(" before") / 2
    sells_enough = col("sold_units") >= FEWEST_SALES_AT_A_LOSS * QUANTITY_SCALE
    sinking = products.with_columns(lost=usual_profit - col("profit")).filter(
        col("profit") < 0,
        col("profit before") > 0,
        col("uncosted_lines before") == 0,
        col("sold_units") > col("returned_units"),
        is_priced_so | (sells_enough & (col("returned_units") <= MOST_RETURNS_AT_A_LOSS * col("sold_units"))),
        col("lost") >= week.least_money,
    )
    for row in sinking.iter_rows(named=True):
        key = _key(week, row["product"])
        yield week.finding(
            week.matter("loss", _name(key).value),
            "loss",
            row["lost"],
            week.ask("unit_economics", _name(key)),
            name=key.name,
            loss=money(-row["profit"]),
            sold=METRICS["sold_units"].shown(row["sold_units"], None),
        )
    earning = products.filter(col("profit") > pl.max_horizontal(usual_profit.fill_nan(0) / 2, 0))
    yield from week.scene.calm("loss", _subjects(week, earning["product"]), week.days)


def _left_of_a_price(when: str) -> pl.Expr:
    """Of one unit, after its commission and its cost."""
    sales, commission, sold = (col(name + when) for name in ("sales", "sales_commission", "sold_units"))
    return (sales - commission) / sold - col(f"cost{when}") / (sold - col(f"returned_units{when}"))


def _now_and_before(week: Week) -> pl.DataFrame:
    """A row for each product: its measures in the week, and as `… before` in the usual weeks together."""
    is_recent = col("week") >= day_number(week.before[-2].first)
    return (
        week.by_week_and("product", _MEASURES, week.before)
        .group_by("product")
        .agg(
            (col(_MEASURES) * col("is_now")).sum(),
            (col(_MEASURES) * ~col("is_now")).sum().name.suffix(" before"),
            sold_lately=(col("sold_units") * (is_recent & ~col("is_now"))).max(),
        )
    )


def _key(week: Week, product: int) -> Key:
    return key_of(week.scene.shop, "product", product)


def _name(key: Key) -> Name:
    return Name("product", key.code or key.name)


def _subjects(week: Week, products: Iterable[int]) -> Iterator[str]:
    return (week.subject(_name(_key(week, product)).value) for product in products)
