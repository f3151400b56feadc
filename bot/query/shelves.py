"""What each variant has at each place: its latest count, moved by what happened since, in thousandths."""

from datetime import date

import polars as pl
from polars import col

from bot.query.caching import cached
from bot.query.counts import (
    OWN,
    SHELF,
    is_on_the_way,
    latest_counts,
    lines_by_variant,
    own_store,
    purchases,
    write_offs,
)
from bot.shop.catalogue import catalogue_of
from bot.shop.period import Period
from bot.shop.snapshot import Shop
from bot.shop.stored import to_date

MOVES = ("ordered", "came", "written_off", "presumed")  # `presumed` is the part of `came` that was only expected


@cached
def shelves(shop: Shop, today: date) -> pl.DataFrame:
    """variant, place, channel, day (of the count), counted, `MOVES`, stock, oversold and is_unsized.

    An unsized row holds the orders of a model that is counted by size, where a file does not tell which size sold.
    It is below zero, so that the model's stock is right.
    """
    counts = latest_counts(shop).with_columns(is_unsized=False)
    if counts.is_empty():
        return counts.with_columns(pl.lit(0, pl.Int64).alias(name) for name in (*MOVES, "stock", "oversold"))
    since = to_date(counts.select(col("day").min()).item() + 1)
    orders = lines_by_variant(shop, Period(min(since, today), today), ["ordered_units"])
    orders = orders.group_by("variant", "channel", "day").agg(ordered=col("ordered_units").sum())
    told = _told_moves(shop, today)
    counts = pl.concat([counts, _unsized(shop, counts), _uncounted_stores(shop, counts, told)], how="diagonal")
    moves = pl.concat([_placed(orders, counts, "channel"), _placed(told, counts, "place")], how="diagonal")
    later = moves.join(counts.select(*SHELF, since="day"), SHELF).filter(col("day") > col("since"))
    moved = counts.join(later.group_by(SHELF).agg(col(MOVES).sum()), SHELF, "left").fill_null(0)
    return _never_below_zero(
        moved.with_columns(stock=col("counted") - col("ordered") - col("written_off") + col("came"))
    )


def _told_moves(shop: Shop, today: date) -> pl.DataFrame:
    came = purchases(shop).filter(~is_on_the_way(today))
    arrivals = came.select(*SHELF, "day", came="quantity", presumed=col("quantity") * col("is_expected"))
    return pl.concat([arrivals, write_offs(shop, today)], how="diagonal")


def _unsized(shop: Shop, counts: pl.DataFrame) -> pl.DataFrame:
    variants = catalogue_of(shop).variants.cast(pl.Int64)
    by_size = counts.join(variants.filter(col("size") != 0), "variant")
    places = by_size.group_by("product", "place", "channel").agg(col("day").max(), colours=col("colour").unique())
    blank = variants.filter(col("size") == 0, col("variant") != 0).join(counts, "variant", "anti")
    pairs = blank.join(places, "product").filter((col("colour") == 0) | col("colour").is_in("colours"))
    rows = pairs.select(*SHELF, "day", "channel")
    return rows.with_columns(counted=pl.lit(0, pl.Int64), is_unsized=True)


def _uncounted_stores(shop: Shop, counts: pl.DataFrame, told: pl.DataFrame) -> pl.DataFrame:
    """Goods that came after a variant's last count lie in the owner's store, though only a marketplace was counted."""
    away = (
        counts.group_by("variant").agg(col("day").max(), has_own=(col("channel") == OWN).any()).filter(~col("has_own"))
    )
    came = told.filter(col("came") > 0).join(counts, SHELF, "anti").group_by("variant").agg(last=col("day").max())
    rows = away.join(came, "variant").filter(col("last") > col("day")).select("variant", "day")
    return rows.with_columns(
        *(
            pl.lit(value, pl.Int64).alias(name)
            for name, value in {"place": own_store(shop), "channel": OWN, "counted": 0}.items()
        ),
        is_unsized=False,
    )


def _placed(moves: pl.DataFrame, counts: pl.DataFrame, key: str) -> pl.DataFrame:
    """At their own place or marketplace, if the variant is counted there, and else at the main own one."""
    ranked = counts.sort("day", "counted", -col("place"))
    named = ranked.group_by("variant", key).agg(named=col("place").last())
    own = ranked.filter(col("channel") == OWN).group_by("variant").agg(own=col("place").last())
    homes = [col("named"), col("own")]
    if key == "place":  # what is written off with no place named was somewhere
        own = own.join(ranked.group_by("variant").agg(any=col("place").last()), "variant", "right")
        homes.append(pl.when(col("written_off") > 0).then("any"))
    found = moves.join(named, ["variant", key], "left").join(own, "variant", "left")
    return found.select("variant", "day", *(name for name in MOVES if name in moves), place=pl.coalesce(homes))


def _never_below_zero(moved: pl.DataFrame) -> pl.DataFrame:
    """What a place sold beyond its count came from the owner's own places. What they lack too is `oversold`."""
    floor = pl.when("is_unsized").then("stock").otherwise(col("counted").clip(upper_bound=0))
    short = moved.with_columns(short=(floor - col("stock")).clip(lower_bound=0))
    # A place that was counted after the short one may have given those units before its count.
    gives = (col("channel") == OWN) & (col("day") <= pl.when(col("short") > 0).then("day").max().over("variant"))
    spare = short.sort("variant", -col("stock"), "place").with_columns(
        spare=pl.when(gives).then(col("stock").clip(lower_bound=0)).otherwise(0),
        owed=col("short").sum().over("variant"),
    )
    given = (col("owed") - (col("spare").cum_sum().over("variant") - col("spare"))).clip(0, col("spare"))
    unmet = (col("owed") - col("spare").sum().over("variant")).clip(0, col("short"))
    return spare.with_columns(stock=col("stock") + col("short") - given, oversold=unmet).drop("short", "spare", "owed")
