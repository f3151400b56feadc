"""The counts and purchases of the snapshot as frames, with quantities in thousandths."""

from collections.abc import Sequence
from datetime import date

import polars as pl
from polars import col

from bot.query.caching import cached
from bot.query.columns import read_columns
from bot.shop.catalogue import catalogue_of
from bot.shop.period import Period
from bot.shop.snapshot import Shop, for_this_revision
from bot.shop.stored import QUANTITY_SCALE, day_number

OWN = 0  # the channel of the owner's own places
SHELF = ["variant", "place"]
_QUANTITY = f"CAST(round(quantity * {QUANTITY_SCALE}) AS INTEGER)"
_COUNT = [*SHELF, "day", "counted"]


def numbers(shop: Shop, names: Sequence[str], sql: str, *values: int) -> pl.DataFrame:
    return pl.DataFrame(shop.db.execute(sql, values).fetchall(), dict.fromkeys(names, pl.Int64), orient="row")


@for_this_revision
def counted_places(shop: Shop) -> dict[int, int]:
    """The channel of each place that has a count."""
    return dict(shop.db.execute("SELECT id, channel FROM places WHERE id IN (SELECT DISTINCT place FROM counts)"))


def own_store(shop: Shop) -> int:
    """Where goods go when no place is named. 0 where the owner has counted no place of their own."""
    return min((place for place, channel in counted_places(shop).items() if channel == OWN), default=0)


@for_this_revision
def _latest_as_told(shop: Shop) -> pl.DataFrame:
    counts = numbers(shop, _COUNT, f"SELECT variant, place, max(day), {_QUANTITY} FROM counts GROUP BY variant, place")
    return counts.join(
        catalogue_of(shop).variants.select(col("variant", "product", "colour", "size").cast(pl.Int64)), "variant"
    )


@for_this_revision
def counted_as(shop: Shop) -> pl.Series:
    """At the place of each variant's id, the one whose stock it draws on.

    That is itself, unless its model, or its colour, has stock that was counted with no sizes told apart.
    """
    pools = _latest_as_told(shop).filter(col("size") == 0)
    pools = pools.join(_outdone(shop), "variant", "anti").group_by("product", "colour").agg(pool=col("variant").min())
    of_model = pools.filter(col("colour") == 0).select("product", of_model="pool")
    found = catalogue_of(shop).variants.cast(pl.Int64).join(pools, ["product", "colour"], "left", maintain_order="left")
    found = found.join(of_model, "product", "left", maintain_order="left")
    has_size, has_colour = col("size") != 0, col("colour") != 0
    drawn_on = pl.coalesce(pl.when(has_size | has_colour).then("of_model"), pl.when(has_size).then("pool"), "variant")
    return found.select(drawn_on).to_series()


def _outdone(shop: Shop) -> pl.DataFrame:
    """The variants with no size that have nothing left, where their sizes or colours are counted in their place."""
    counts, is_sized = _latest_as_told(shop), col("size") != 0
    has_finer = is_sized.any().over("product", "colour") | (
        (col("colour") == 0) & (is_sized | (col("colour") != 0)).any().over("product")
    )
    return counts.filter(~is_sized, has_finer, (col("counted") == 0).all().over("variant")).select("variant")


def as_counted(shop: Shop) -> pl.Expr:
    return pl.lit(counted_as(shop)).gather(col("variant")).alias("variant")


@for_this_revision
def latest_counts(shop: Shop) -> pl.DataFrame:
    """variant, place, channel, day and counted. A store of the owner's that others have replaced is left out."""
    told = _latest_as_told(shop).join(_outdone(shop), "variant", "anti")
    counts = told.group_by(as_counted(shop), "place").agg(col("day").max(), col("counted").sum())
    counts = counts.with_columns(channel=col("place").replace_strict(counted_places(shop), return_dtype=pl.Int64))
    is_own, is_empty = col("channel") == OWN, (col("counted") == 0).all().over("place")
    return (
        counts.with_columns(is_empty=is_empty)
        .filter(~(is_own & col("is_empty") & (is_own & ~col("is_empty")).any().over("variant")))
        .drop("is_empty")
    )


@cached
def counts_since(shop: Shop, day: int) -> pl.DataFrame:
    """variant, place, day and the `step` from the count before, beginning with the one that stood on that day."""
    before = f"SELECT variant, place, max(day), {_QUANTITY} FROM counts WHERE day < ? GROUP BY variant, place"
    since = f"SELECT variant, place, day, {_QUANTITY} FROM counts WHERE day >= ?"
    counts = numbers(shop, _COUNT, f"{before} UNION ALL {since}", day, day).sort(*SHELF, "day")
    follows = pl.all_horizontal(col(SHELF) == col(SHELF).shift())
    step = col("counted") - pl.when(follows).then(col("counted").shift()).otherwise(0)
    return counts.select(as_counted(shop), "place", "day", step=step)


@for_this_revision
def purchases(shop: Shop) -> pl.DataFrame:
    names = [*SHELF, "day", "quantity", "is_expected", "is_transfer"]
    bought = numbers(shop, names, f"SELECT variant, place, day, {_QUANTITY}, is_expected, is_transfer FROM purchases")
    return bought.with_columns(as_counted(shop), col("is_expected", "is_transfer") != 0)


def write_offs(shop: Shop, today: date) -> pl.DataFrame:
    sql = f"SELECT variant, place, day, {_QUANTITY} FROM write_offs WHERE day <= ?"
    return numbers(shop, [*SHELF, "day", "written_off"], sql, day_number(today)).with_columns(as_counted(shop))


def is_on_the_way(today: date) -> pl.Expr:
    return col("day").is_null() | (col("day") > day_number(today)) | col("is_transfer")


def lines_by_variant(shop: Shop, days: Period, measures: Sequence[str]) -> pl.DataFrame:
    """variant, day, channel and the measures, of the lines that have any of them."""
    lines = read_columns(shop.db, "facts", days, ["product", "day", "channel", *measures])
    of_listing = counted_as(shop).gather(catalogue_of(shop).listings["variant"])
    return lines.filter(col("product") != 0, pl.any_horizontal(col(measures) != 0)).select(
        col("day", "channel", *measures).cast(pl.Int64), variant=pl.lit(of_listing).gather(col("product"))
    )
