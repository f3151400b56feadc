"""The good sellers that are sold out, or will be before a delivery could come."""

from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

import polars as pl
from polars import col

from bot.query.demand import FEW_SALES
from bot.query.metrics import Value
from bot.query.query import Assumptions, Query
from bot.query.stock import days_left, held, incoming, outlook, pace, units
from bot.shop.catalogue import catalogue_of
from bot.shop.period import Period
from bot.shop.snapshot import Shop
from bot.shop.stored import day_number, to_date, whole_money

WINDOW_DAYS = 30
COUNT_TELLS_FOR_DAYS = 45
_SHARE_OF_GOOD_SELLERS = 0.9  # of revenue


class Shortage(NamedTuple):
    variant: int
    name: str
    stock: Value
    on_the_way: Value
    daily_demand: Decimal
    days_left: int
    revenue_a_day: Decimal
    at_stake: Decimal  # the revenue of the days with nothing to sell, were it ordered today
    counted: date


def shortages(shop: Shop, assumed: Assumptions, *, of_any_size: bool = False) -> list[Shortage] | None:
    """From the most money. None where counts or sales are too old to tell."""
    today = assumed.now.date()
    query = Query(Period(today - timedelta(WINDOW_DAYS - 1), today), ("stock_days",))
    counted = held(shop, query, today).filter(~col("is_unsized")).group_by("variant").agg(col("day").max())
    fresh = counted.filter(col("day") >= day_number(today) - COUNT_TELLS_FOR_DAYS)
    selling = outlook(shop, query, assumed).filter(col("demand") > 0)
    if fresh.is_empty() or selling.is_empty():
        return None
    revenue = col("demand") * col("price")
    is_among_the_best = revenue.cum_sum() - revenue < _SHARE_OF_GOOD_SELLERS * revenue.sum()
    good = selling.sort(-revenue, "variant")
    if not of_any_size:
        good = good.filter(is_among_the_best, col("pace") * WINDOW_DAYS >= FEW_SALES)
    # Goods on the way with no date are taken to come as soon as they are needed.
    first = incoming(shop, query, today).group_by("variant").agg(comes_in=(col("day") - day_number(today)).min())
    waits = (col("comes_in").clip(upper_bound=assumed.lead_days) - col("days_left")).clip(lower_bound=0).fill_null(0)
    after = assumed.lead_days - days_left(col("stock") + col("on_the_way"), col("demand"))
    empty_days = pl.max_horizontal(waits, after, (col("stock") + col("on_the_way") <= 0).cast(pl.Int64))
    short = good.join(fresh, "variant").join(first, "variant", "left").with_columns(revenue=revenue, days=empty_days)
    return [
        Shortage(
            variant=row["variant"],
            name=catalogue_of(shop).label(row["variant"]),
            stock=units(row["stock"]),
            on_the_way=units(row["on_the_way"]),
            daily_demand=pace(row["demand"]),
            days_left=row["days_left"],
            revenue_a_day=whole_money(row["revenue"]),
            at_stake=whole_money(row["revenue"] * row["days"]),
            counted=to_date(row["day"]),
        )
        for row in short.filter(col("days") > 0).sort(-col("revenue") * col("days"), "variant").iter_rows(named=True)
    ]
