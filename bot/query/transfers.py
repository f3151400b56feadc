"""What to move from the owner's own places to the marketplaces."""

from dataclasses import replace

import polars as pl
from polars import col

from bot.query.counts import OWN, counted_places
from bot.query.demand import rounded_up
from bot.query.dimensions import GOODS
from bot.query.query import Assumptions, Filter, Named, Query
from bot.query.stock import outlook, reach_of
from bot.shop.snapshot import Shop
from bot.shop.stored import QUANTITY_SCALE


def asked_marketplaces(shop: Shop, query: Query) -> list[int]:
    """The counted places of marketplaces that the query takes in."""
    return sorted(place for place in reach_of(shop, query).places if counted_places(shop).get(place, OWN) != OWN)


def transfers(shop: Shop, query: Query, assumed: Assumptions) -> pl.DataFrame:
    """`outlook` at each marketplace for the days of cover, with its `place`, `own_stock` and the units `to_move`.

    The owner's places keep what their own channels will sell until a delivery could come. Where the rest is too
    little, the marketplace that runs out first is served first, whichever was asked about.
    """
    places = counted_places(shop)
    goods = tuple(one for one in query.filters if one.dimension in GOODS)

    def at(keys: list[int], days: int) -> pl.DataFrame:
        here = Filter("place", (Named("", frozenset(keys)),))
        return outlook(shop, replace(query, filters=(*goods, here)), assumed, days)

    kept_back = (rounded_up(col("demand") * assumed.lead_days) * QUANTITY_SCALE).cast(pl.Int64)
    own = at([place for place, channel in places.items() if channel == OWN], assumed.lead_days).select(
        "variant", own_stock="stock", spare=(col("stock") - kept_back).clip(lower_bound=0).fill_null(0)
    )
    wanting = pl.concat(
        at([place], assumed.cover_days).filter(col("shortfall") > 0, ~col("is_unsized")).with_columns(place=place)
        for place, channel in places.items()
        if channel != OWN
    )
    queue = wanting.join(own, "variant").sort("days_left", -col("demand"), "place")
    served_before = col("shortfall").cum_sum().over("variant") - col("shortfall")
    moved = queue.with_columns(to_move=(col("spare") - served_before).clip(0, col("shortfall")))
    return moved.filter(col("place").is_in(asked_marketplaces(shop, query)))
