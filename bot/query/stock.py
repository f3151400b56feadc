"""Today's stock of the goods that a query names, set against their demand. Quantities are in thousandths."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from decimal import Decimal

import polars as pl
from polars import col

from bot.query.caching import cached
from bot.query.columns import read_columns
from bot.query.counts import OWN, counted_places, is_on_the_way, numbers, own_store, purchases
from bot.query.demand import RULES, rounded_up
from bot.query.dimensions import GOODS
from bot.query.metrics import METRICS, OF_DEMAND, Value
from bot.query.query import Assumptions, Query
from bot.query.selling import Reach, demand_of
from bot.query.shelves import shelves
from bot.shop.catalogue import catalogue_of
from bot.shop.names import is_a_marketplace
from bot.shop.period import EVER
from bot.shop.snapshot import Shop, for_this_revision
from bot.shop.stored import DAY, QUANTITY_SCALE, day_number

_COSTS = "SELECT variant, cost, max(since) FROM costs WHERE since < ? GROUP BY variant"


def units(thousandths: float | Decimal | None) -> Value:
    return METRICS["stock"].shown(None if thousandths is None else round(thousandths), None)


def reach_of(shop: Shop, query: Query) -> Reach:
    """A marketplace that has a count sells from its own stock, and any other channel from the owner's places."""
    places, names = counted_places(shop), catalogue_of(shop).names["channel"]

    def admits(dimension: str, key: int) -> bool:
        return all(one.admits(key) for one in query.filters if one.dimension == dimension)

    source = {key: key if key in places.values() else OWN for key in names if admits("channel", key)}
    if query.is_stock_alone and query.kept("channel"):  # the owner's store is no answer to «остатки на озоне»
        source = {key: held for key, held in source.items() if held != OWN or not is_a_marketplace(names[key])}
    sources = {*source.values()} if query.kept("channel") else {OWN, *source.values()}
    reached = {place: held for place, held in places.items() if held in sources and admits("place", place)}
    served = (key for key, held in source.items() if held in reached.values() or not places)
    is_narrowed = any(one.dimension in ("channel", "place") for one in query.filters)
    return Reach(frozenset(reached) | ({0} if not is_narrowed else set()), frozenset(served))


def named_goods(shop: Shop, query: Query) -> pl.DataFrame:
    """The variants that a question's names leave, with their keys in every dimension of goods."""
    passing = [one.passes_goods for one in query.filters if one.dimension in GOODS]
    return catalogue_of(shop).variants.filter(~col("service"), *passing).select(col(GOODS).cast(pl.Int64))


def held(shop: Shop, query: Query, today: date) -> pl.DataFrame:
    """The rows of `shelves` that the query takes in, with their goods' keys."""
    here = shelves(shop, today).filter(col("place").is_in(list(reach_of(shop, query).places)))
    return here.join(named_goods(shop, query), "variant")


def incoming(shop: Shop, query: Query, today: date) -> pl.DataFrame:
    """The rows of `purchases` that are on their way to the query's places."""
    places, reach = counted_places(shop), reach_of(shop, query)
    coming = (
        purchases(shop)
        .filter(is_on_the_way(today))
        .with_columns(
            place=pl.when(col("place").is_in(list(places))).then("place").otherwise(own_store(shop)),
        )
    )
    return coming.filter(col("place").is_in(list(reach.places))).join(named_goods(shop, query), "variant")


def stock_of_variants(shop: Shop, today: date, variants: Iterable[int]) -> Value:
    rows = shelves(shop, today).filter(col("variant").is_in(list(variants)))
    return None if rows["is_unsized"].all() else units(rows["stock"].sum())


def stock_by_variant(shop: Shop, query: Query, today: date) -> pl.DataFrame:
    """Every named variant: its keys, `stock` (null with no count), `is_unsized`, `on_the_way` and unit `cost`."""
    stocks = held(shop, query, today).group_by("variant").agg(col("stock").sum(), col("is_unsized").all())
    coming = incoming(shop, query, today).group_by("variant").agg(on_the_way=col("quantity").sum())
    goods = named_goods(shop, query).join(stocks, "variant", "left").join(coming, "variant", "left")
    return goods.with_columns(
        col("is_unsized").fill_null(False), col("on_the_way").fill_null(0), cost=_unit_cost(shop, today)
    )


def outlook(shop: Shop, query: Query, assumed: Assumptions, days_ahead: int | None = None) -> pl.DataFrame:
    """`stock_by_variant` with `demand_of`, and from them `demand` in units a day, `days_left` and the `shortfall`."""
    today, ahead = assumed.now.date(), assumed.lead_days + assumed.cover_days if days_ahead is None else days_ahead
    selling = demand_of(shop, today, query.period, reach_of(shop, query), ahead)
    goods = stock_by_variant(shop, query, today).join(selling, "variant", "left")
    goods = goods.with_columns(
        col(RULES).fill_null(False),
        col("sales", "days_out").fill_null(0),
        demand=(col("pace") * col("factor")).fill_null(0),
    )
    # Variant by variant, since a surplus of mugs makes up for no lack of lamps, nor one of S for a lack of M.
    lacking = (rounded_up(col("demand") * ahead) * QUANTITY_SCALE).cast(pl.Int64) - col("stock") - col("on_the_way")
    # Sales of an untold size may be met by any.
    surplus = pl.when(~col("is_unsized")).then((-lacking).clip(lower_bound=0)).sum().over("product")
    if goods["is_unsized"].any():
        lacking -= surplus * col("is_unsized")
    return goods.with_columns(shortfall=lacking.clip(lower_bound=0), days_left=days_left(col("stock"), col("demand")))


def days_left(stock: pl.Expr, demand: pl.Expr) -> pl.Expr:
    days = stock.clip(lower_bound=0) / QUANTITY_SCALE / demand
    return pl.when(demand > 0).then((days + 1e-9).floor()).cast(pl.Int64)  # 10 / (10 / 30) is not 29 days


def value_at_cost(quantity: pl.Expr) -> pl.Expr:
    return (quantity.clip(lower_bound=0) / QUANTITY_SCALE * col("cost")).round().cast(pl.Int64)


def pace(demand: float) -> Decimal:
    return Decimal(f"{demand:.{1 if demand >= 1 else 2}f}")


def stock_of(shop: Shop, query: Query, inputs: Collection[str], assumed: Assumptions) -> pl.DataFrame:
    """`STOCK_MEASURES` by the query's keys."""
    today, needs_demand = assumed.now.date(), not set(inputs).isdisjoint(OF_DEMAND)
    if "place" in query.by:
        coming = incoming(shop, query, today).select(*GOODS, "place", on_the_way="quantity", is_unsized=False)
        goods = pl.concat([held(shop, query, today), coming], how="diagonal").with_columns(cost=_unit_cost(shop, today))
    else:
        goods = outlook(shop, query, assumed) if needs_demand else stock_by_variant(shop, query, today)
    is_counted = col("stock").is_not_null() & ~col("is_unsized")
    sums = {
        "stock": col("stock").sum(),
        "stock_value": value_at_cost(col("stock")).sum(),
        "stocked_products": _products(is_counted),
        "valued_variants": (is_counted & col("cost").is_not_null()).sum(),
        "unvalued_products": _products(is_counted & col("cost").is_null()),
        "on_the_way": col("on_the_way").sum(),
        "tells_purchases": pl.lit(not purchases(shop).is_empty()),
    }
    if needs_demand:
        counted_demand = (col("demand") * col("stock").is_not_null()).sum()
        sums |= {
            "demand": (col("demand").sum() * 100).round() * (QUANTITY_SCALE // 100),
            "days_left": days_left(col("stock").sum(), counted_demand).fill_null(-1),
            "shortfall": col("shortfall").sum(),
            "shortfall_cost": value_at_cost(col("shortfall")).sum(),
            "uncosted_shortfalls": ((col("shortfall") > 0) & col("cost").is_null()).sum(),
        }
    return _summed(
        goods, query.by, [value.cast(pl.Int64).alias(name) for name, value in sums.items() if name in inputs]
    )


def _summed(goods: pl.DataFrame, by: Sequence[str], sums: Sequence[pl.Expr]) -> pl.DataFrame:
    return goods.group_by(by).agg(sums) if by else goods.select(sums)


def _products(which: pl.Expr) -> pl.Expr:
    return col("product").filter(which).n_unique()


def _unit_cost(shop: Shop, today: date) -> pl.Expr:
    return pl.lit(_unit_costs(shop, today)).gather(col("variant"))


@cached
def _unit_costs(shop: Shop, today: date) -> pl.Series:
    """At the place of each variant's id."""
    listed = numbers(shop, ["variant", "cost", "since"], _COSTS, (day_number(today) + 1) * DAY)
    variants = catalogue_of(shop).variants.select(col("variant").cast(pl.Int64))
    costs = variants.join(listed, "variant", "left", maintain_order="left")
    if shop.about.has_costs and costs.filter(col("variant") != 0)["cost"].has_nulls():
        costs = costs.join(_costs_in_orders(shop), "variant", "left", maintain_order="left")
        return costs.select(pl.coalesce("cost", "latest")).to_series()
    return costs["cost"]


@for_this_revision
def _costs_in_orders(shop: Shop) -> pl.DataFrame:
    lines = read_columns(shop.db, "facts", EVER, ["product", "cost", "sold_units"])
    variant = pl.lit(catalogue_of(shop).listings["variant"]).gather(col("product")).cast(pl.Int64)
    latest = lines.filter(col("sold_units") > 0, col("cost") > 0).group_by(variant=variant).last()
    return latest.select("variant", latest=col("cost").cast(pl.Int64) * QUANTITY_SCALE // col("sold_units"))
