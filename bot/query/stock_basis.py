"""What a figure of stock rests on and leaves out, so that an answer can say it."""

from datetime import date, timedelta

import polars as pl
from polars import col

from bot.query.caching import cached
from bot.query.counts import OWN, counted_as, counted_places, lines_by_variant
from bot.query.demand import RULES
from bot.query.query import Assumptions, Query
from bot.query.selling import demand_of
from bot.query.shelves import MOVES
from bot.query.stock import days_left, held, named_goods, outlook, reach_of, units
from bot.query.table import SomeVariants, StockBasis
from bot.shop.catalogue import catalogue_of
from bot.shop.names import is_a_marketplace
from bot.shop.period import Period
from bot.shop.snapshot import Channel, Shop
from bot.shop.stored import to_date

OLD_AFTER = timedelta(14)
_NAMED = 3
_IDLE_DAYS = 180
_HAS_KIN = pl.len().over("product") > 1


def basis_of(shop: Shop, query: Query, assumed: Assumptions) -> StockBasis:
    today, catalogue, reach = assumed.now.date(), catalogue_of(shop), reach_of(shop, query)
    rows, goods = held(shop, query, today), named_goods(shop, query)
    spans = rows.filter(~col("is_unsized")).group_by("place").agg(first=col("day").min(), last=col("day").max())
    # A count of nothing that nothing has moved stays true, however old it is.
    oldest = rows.filter(pl.any_horizontal(col("counted", *MOVES) != 0))["day"].to_numpy()
    sold = _sold_lately(shop, today, reach.channels).join(goods, "variant", "semi", maintain_order="left")
    moves = rows.select(col(*MOVES, "oversold").sum(), unsized=(col("ordered") * col("is_unsized")).sum())
    active = [one for one in shop.about.channels if today - one.span.last < 3 * OLD_AFTER]
    pools = counted_as(shop).gather(goods["variant"])
    return StockBasis(
        counted={
            catalogue.names["place"].get(place, ""): Period(to_date(first), to_date(last))
            for place, first, last in spans.sort("place").iter_rows()
        },
        old_count=to_date(int(oldest.min()))
        if len(oldest) and to_date(int(oldest.min())) < today - OLD_AFTER
        else None,
        moves={name: units(value) for name, value in moves.row(0, named=True).items() if value},
        orders_until={
            one.name: one.last_day
            for one in active
            if one.id in reach.channels and len(oldest) and one.last_day < today - timedelta(1)
            if to_date(int(oldest.min())) < today - timedelta(1)
        },
        uncounted_channels=_uncounted_channels(shop, query, active),
        is_shared=bool(query.kept("channel")) and any(counted_places(shop).get(key) == OWN for key in reach.places),
        is_by_model=not pools.is_in(goods["variant"].implode()).all(),
        uncounted=some(shop, sold.join(rows, "variant", "anti", maintain_order="left")),
        sizes=_hidden_sizes(shop, query, assumed),
        rules={} if query.is_stock_alone else _rules(shop, query, assumed, rows),
    )


def sizes_unlike_their_model(shop: Shop, query: Query, assumed: Assumptions, *ways: str) -> dict[str, SomeVariants]:
    """A model's figure hides its sizes that are `out`, `short` of the next delivery, or `idle`."""
    goods = outlook(shop, query, assumed).filter(col("stock").is_not_null(), ~col("is_unsized"))
    stock, days = col("stock"), col("days_left")
    of_the_model = days_left(stock.sum(), col("demand").sum()).over("product")
    tests = {
        "out": (stock <= 0) & (col("demand") > 0) & (stock.sum().over("product") > 0),
        "short": (stock > 0) & (days < assumed.lead_days) & (days < of_the_model),
        "idle": (stock > 0) & (days.is_null() | (days > _IDLE_DAYS)) & of_the_model.is_not_null() & _HAS_KIN,
    }
    orders = {"out": -col("demand"), "short": days, "idle": -stock}
    found = {way: some(shop, goods.filter(tests[way]).sort(orders[way], "variant")) for way in ways}
    return {way: sizes for way, sizes in found.items() if sizes.in_all}


def rules_of(shop: Shop, selling: pl.DataFrame) -> dict[str, SomeVariants]:
    """Few sales need no telling where the variant is new or was sold out."""
    told = selling.with_columns(slow=col("slow") & ~col("new") & ~col("sold_out"))
    told = told.sort(-col("pace") * col("price"), "variant")
    return {rule: some(shop, told.filter(rule)) for rule in RULES if told[rule].any()}


def some(shop: Shop, goods: pl.DataFrame) -> SomeVariants:
    return SomeVariants(tuple(map(catalogue_of(shop).label, goods["variant"].head(_NAMED))), len(goods))


@cached
def _sold_lately(shop: Shop, today: date, channels: frozenset[int]) -> pl.DataFrame:
    lines = lines_by_variant(shop, Period(today - 2 * OLD_AFTER, today), ["sales"])
    sums = lines.filter(col("channel").is_in(list(channels))).group_by("variant").agg(col("sales").sum())
    return sums.sort(-col("sales"), "variant")


def _rules(shop: Shop, query: Query, assumed: Assumptions, rows: pl.DataFrame) -> dict[str, SomeVariants]:
    ahead = assumed.lead_days + assumed.cover_days
    selling = demand_of(shop, assumed.now.date(), query.period, reach_of(shop, query), ahead)
    return rules_of(shop, selling.join(rows, "variant", "semi"))


def _hidden_sizes(shop: Shop, query: Query, assumed: Assumptions) -> dict[str, SomeVariants]:
    if "variant" in query.by or query.is_stock_alone or not catalogue_of(shop).has_variants:
        return {}
    if "stock_days" in query.asked:
        return sizes_unlike_their_model(shop, query, assumed, "out", "short")
    seeks_the_unsold = any(one.metric == "sold_units" for one in query.thresholds)
    return sizes_unlike_their_model(shop, query, assumed, "idle") if seeks_the_unsold else {}


def _uncounted_channels(shop: Shop, query: Query, active: list[Channel]) -> tuple[str, ...]:
    """Where a marketplace is counted apart, so the owner's table is not the whole shop's, those that have no count."""
    sources = {*counted_places(shop).values()}
    if sources <= {OWN} or query.kept("channel") or query.kept("place"):
        return ()
    asked = [one for one in active if all(by.admits(one.id) for by in query.filters if by.dimension == "channel")]
    return tuple(
        one.name for one in asked if one.id not in sources and (is_a_marketplace(one.name) or OWN not in sources)
    )
