"""A charge that names no product is shared among its channel's sales, by revenue. That is an estimate."""

from dataclasses import replace

import polars as pl
from polars import col

from bot.query.dimensions import DIMENSIONS
from bot.query.lines import from_lines, summed
from bot.query.query import Query
from bot.shop.snapshot import Shop

_OF_THE_SHARES = ("sales", "refunds", "untied_fees")
_revenue = col("sales") - col("refunds")


def shared_charges(shop: Shop, query: Query, days: pl.DataFrame) -> pl.DataFrame:
    """By the query's keys. `days` are the sums of its days and channels, before any other filter."""
    calendar_keys = [name for name in query.by if DIMENSIONS[name].by_day_and_channel]
    keys = list(dict.fromkeys([*calendar_keys, "channel"]))
    sells = _revenue > 0
    # The whole shop's charges, and those of a channel that sold nothing, fall on all that did sell.
    left_over = (col("untied_fees") * ~sells).sum() / (_revenue * sells).sum()
    rate = col("untied_fees") / _revenue + (left_over.over(calendar_keys) if calendar_keys else left_over)
    rates = summed(shop, days, keys, [col(_OF_THE_SHARES).sum()]).with_columns(rate=rate).filter(sells)
    sold = from_lines(shop, replace(query, by=tuple(dict.fromkeys([*query.by, "channel"]))), ["sales", "refunds"])
    shares = sold.join(rates.select(*keys, "rate"), keys)
    share = (_revenue * col("rate")).sum().round().cast(pl.Int64).alias("shared_charges")
    return shares.group_by(query.by).agg(share) if query.by else shares.select(share)
