"""What each variant has at each place: its latest count, moved by what happened since, in thousandths."""

from collections.abc import Callable, Hashable, Sequence
from datetime import date
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import polars as pl
from polars import col

from bot.query.columns import read_columns
from bot.shop.catalogue import catalogue_of
from bot.shop.period import Period
from bot.shop.snapshot import Shop, for_this_revision
from bot.shop.stored import QUANTITY_SCALE, day_number, to_date

P, T = ParamSpec("P"), TypeVar("T")
OWN = 0  # the channel of the owner's own places
MOVES = ("ordered", "came", "written_off", "presumed")  # `presumed` is the part of `came` that was only expected
_MOST_KEPT = 16
_QUANTITY = f"CAST(round(quantity * {QUANTITY_SCALE}) AS INTEGER)"
_SHELF = ["variant", "place"]


@for_this_revision
def _kept(shop: Shop) -> dict[Hashable, Any]:
    return {}


def kept(make: Callable[Concatenate[Shop, P], T]) -> Callable[Concatenate[Shop, P], T]:
    """Keeps what `make` returns for these arguments until the next import."""

    @wraps(make)
    def latest(shop: Shop, /, *args: P.args, **named: P.kwargs) -> T:
        made, key = _kept(shop), (make, args, *named.items())
        if (found := made.get(key)) is None:
            if len(made) >= _MOST_KEPT:
                made.clear()
            found = made[key] = make(shop, *args, **named)
        return found

    return latest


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
def latest_counts(shop: Shop) -> pl.DataFrame:
    sql = f"SELECT variant, place, max(day), {_QUANTITY} FROM counts GROUP BY variant, place"
    counts = numbers(shop, [*_SHELF, "day", "counted"], sql)
    return counts.with_columns(channel=col("place").replace_strict(counted_places(shop), return_dtype=pl.Int64))


def counts_since(shop: Shop, day: int) -> pl.DataFrame:
    """With the one before that day, which still stood on it."""
    columns = f"variant, place, day, {_QUANTITY}"
    before = f"SELECT variant, place, max(day), {_QUANTITY} FROM counts WHERE day < ? GROUP BY variant, place"
    return numbers(
        shop, [*_SHELF, "day", "counted"], f"SELECT {columns} FROM counts WHERE day >= ? UNION ALL {before}", day, day
    )


@for_this_revision
def purchases(shop: Shop) -> pl.DataFrame:
    names = [*_SHELF, "day", "quantity", "is_expected", "is_transfer"]
    bought = numbers(shop, names, f"SELECT variant, place, day, {_QUANTITY}, is_expected, is_transfer FROM purchases")
    return bought.with_columns(col("is_expected", "is_transfer") != 0)


def is_on_the_way(today: date) -> pl.Expr:
    return col("day").is_null() | (col("day") > day_number(today)) | col("is_transfer")


@for_this_revision
def counted_as(shop: Shop) -> pl.Series:
    """At the place of each variant's id, the one whose stock it draws on.

    That is itself, unless it has no count and its model, or its colour, was counted with no sizes told apart.
    """
    variants = catalogue_of(shop).variants.cast(pl.Int64)
    is_counted = col("variant").is_in(latest_counts(shop)["variant"].implode())
    pools = variants.filter(is_counted, col("size") == 0)

    def pool(of: pl.DataFrame, keys: list[str], name: str) -> pl.DataFrame:
        return of.group_by(keys).agg(col("variant").min().alias(name))

    found = variants.join(
        pool(pools, ["product", "colour"], "of_colour"), ["product", "colour"], "left", maintain_order="left"
    ).join(pool(pools.filter(col("colour") == 0), ["product"], "of_model"), "product", "left", maintain_order="left")
    is_finer = ~is_counted & ((col("size") != 0) | (col("colour") != 0))
    drawn_on = pl.coalesce(pl.when(is_finer).then(pl.coalesce("of_colour", "of_model")), "variant")
    return found.select(drawn_on).to_series()


def lines_by_variant(shop: Shop, days: Period, measures: Sequence[str]) -> pl.DataFrame:
    """variant, day, channel and the measures, of the lines that have any of them."""
    lines = read_columns(shop.db, "facts", days, ["product", "day", "channel", *measures])
    of_listing = counted_as(shop).gather(catalogue_of(shop).listings["variant"])
    return lines.filter(col("product") != 0, pl.any_horizontal(col(measures) != 0)).select(
        col("day", "channel", *measures).cast(pl.Int64), variant=pl.lit(of_listing).gather(col("product"))
    )


@kept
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
    later = moves.join(counts.select(*_SHELF, since="day"), _SHELF).filter(col("day") > col("since"))
    moved = counts.join(later.group_by(_SHELF).agg(col(MOVES).sum()), _SHELF, "left").fill_null(0)
    return _never_below_zero(
        moved.with_columns(stock=col("counted") - col("ordered") - col("written_off") + col("came"))
    )


def _told_moves(shop: Shop, today: date) -> pl.DataFrame:
    came = purchases(shop).filter(~is_on_the_way(today))
    sql = f"SELECT variant, place, day, {_QUANTITY} FROM write_offs WHERE day <= ?"
    moves = [
        came.select(*_SHELF, "day", came="quantity", presumed=col("quantity") * col("is_expected")),
        numbers(shop, [*_SHELF, "day", "written_off"], sql, day_number(today)),
    ]
    return pl.concat(moves, how="diagonal").with_columns(variant=pl.lit(counted_as(shop)).gather(col("variant")))


def _unsized(shop: Shop, counts: pl.DataFrame) -> pl.DataFrame:
    variants = catalogue_of(shop).variants.cast(pl.Int64)
    by_size = counts.join(variants.filter(col("size") != 0), "variant")
    places = by_size.group_by("product", "place", "channel").agg(col("day").max())
    blank = variants.filter(col("size") == 0, col("variant") != 0).join(counts, "variant", "anti")
    rows = blank.join(places, "product").select(*_SHELF, "day", "channel")
    return rows.with_columns(counted=pl.lit(0, pl.Int64), is_unsized=True)


def _uncounted_stores(shop: Shop, counts: pl.DataFrame, told: pl.DataFrame) -> pl.DataFrame:
    """Goods that came after a variant's last count lie in the owner's store, though only a marketplace was counted."""
    away = (
        counts.group_by("variant").agg(col("day").max(), has_own=(col("channel") == OWN).any()).filter(~col("has_own"))
    )
    came = told.filter(col("came") > 0).join(counts, _SHELF, "anti").group_by("variant").agg(last=col("day").max())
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
