"""The supplier's order replayed on a real shop's sales, beside the plain rule: the last 30 days' mean.

The file is Online Retail (Chen, 2015, UCI, CC BY 4.0) as CSV. At each origin some products are made to have been sold
out: their sales of those days are hidden, and the shelf is seen empty only where it still is, as an owner's one count
would show. Both rules then stock up for the next 30 days, against what really sold in them.
"""

import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from polars import col

from bot.query.demand import LONG_DAYS, Days, History, daily_demand, rounded_up
from scripts.bench.goals import Row

WINDOW = HORIZON = 30
SHARE_SOLD_OUT, DAYS_SOLD_OUT = 0.2, (7, 23)
EVERY_DAYS, POINTS_AHEAD = 7, 15
NO_FILE = Row("the backtest of the supplier's order", "not run: it needs --retail FILE")


class Fill(NamedTuple):
    """Percent of the units demanded that the stock would have met."""

    ours: float
    plain: float


def measured(path: Path) -> Iterator[Row]:
    lines = read_sales(path)
    _, held_out = origins(lines)
    sold_out, whole, untouched = fills(lines, held_out)
    for what, fill, ahead in (
        ("demand filled for products that had been sold out", sold_out, POINTS_AHEAD),
        ("demand filled over the whole shop, at equal stock", whole, 0),
        ("the same with no stock-outs simulated", untouched, None),
    ):
        gain = fill.ours - fill.plain
        row = Row(
            f"{what}, {len(held_out)} origins", f"{fill.ours:.1f}%, {gain:+.1f}", f"30-day mean: {fill.plain:.1f}%"
        )
        yield row if ahead is None else row._replace(goal=f"over +{ahead} points", is_met=gain > ahead)


def read_sales(path: Path) -> pl.DataFrame:
    """Sale lines of goods. Postage and fees have codes that begin with no number."""
    text = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    rows = pl.read_csv(text, schema_overrides={"InvoiceNo": pl.String, "StockCode": pl.String})
    return rows.filter(col("StockCode").str.contains(r"^\d"), col("UnitPrice") > 0, col("Quantity") > 0).select(
        variant=col("StockCode").str.to_uppercase().rank("dense").cast(pl.Int64),
        product=col("StockCode").str.head(5).cast(pl.Int64),  # a letter after the number tells the colour
        day=col("InvoiceDate").str.head(10).str.to_date().cast(pl.Int64),
        units=col("Quantity").cast(pl.Float64),
    )


def origins(lines: pl.DataFrame) -> tuple[Sequence[int], Sequence[int]]:
    """The earlier ones, on which the method's constants were chosen, and the later ones, whose futures are apart."""
    days = lines["day"].to_numpy()
    every = range(days.min() + 2 * WINDOW, days.max() - HORIZON + 1, EVERY_DAYS)
    middle = every[len(every) // 2]
    return [day for day in every if day + HORIZON <= middle], [day for day in every if day >= middle]


def fills(lines: pl.DataFrame, days: Sequence[int]) -> tuple[Fill, Fill, Fill]:
    orders = pl.concat(_orders(lines, day, SHARE_SOLD_OUT) for day in days)
    untouched = pl.concat(_orders(lines, day, 0) for day in days)
    return _fill(orders.filter("was_out")), _fill(_at_equal_stock(orders)), _fill(_at_equal_stock(untouched))


def _stock_outs(lines: pl.DataFrame, origin: int, share: float) -> pl.DataFrame:
    """Among the products that sold in the month before the window. Half are still out, and half have come back."""
    before = Days(origin - 2 * WINDOW + 1, origin - WINDOW)
    selling = lines.filter(before.hold(col("day")))["variant"].unique().sort().to_numpy()
    rng = np.random.default_rng(origin)
    chosen = rng.choice(selling, round(share * len(selling)), replace=False)
    length = rng.integers(*DAYS_SOLD_OUT, len(chosen), endpoint=True)
    last = origin - rng.integers(1, WINDOW - length, endpoint=True) * (rng.random(len(chosen)) < 0.5)
    return pl.DataFrame({"variant": chosen, "first": last - length + 1, "last": last})


def _orders(lines: pl.DataFrame, origin: int, share: float) -> pl.DataFrame:
    outs = _stock_outs(lines, origin, share)
    is_hidden = col("day").is_between(col("first"), col("last")).fill_null(False)
    seen = lines.filter(col("day") <= origin).join(outs, "variant", "left").filter(~is_hidden)
    window = Days(origin - WINDOW + 1, origin)
    days = Days(max(origin - LONG_DAYS + 1, lines["day"].to_numpy().min()), origin)
    history = History(
        variants=seen.group_by("variant", "product").agg(first_day=col("day").min()),
        lines=seen.filter(days.hold(col("day"))).select("variant", "day", "units"),
        shelf=outs.filter(col("last") == origin).select("variant", day="last", seen=pl.lit("empty")),
        days=days,
    )
    ours = daily_demand(history, window).select("variant", ours=col("rate") * HORIZON)
    plain = _units(seen, window, "plain")
    demanded = _units(lines, Days(origin + 1, origin + HORIZON), "demanded")
    orders = history.variants.select("variant", origin=origin, was_out=col("variant").is_in(outs["variant"].to_list()))
    for part in (ours, plain, demanded):
        orders = orders.join(part, "variant", "left")
    return orders.fill_null(0).with_columns(rounded_up(col("ours", "plain")))


def _units(lines: pl.DataFrame, days: Days, name: str) -> pl.DataFrame:
    return lines.filter(days.hold(col("day"))).group_by("variant").agg(col("units").sum().alias(name))


def _at_equal_stock(orders: pl.DataFrame) -> pl.DataFrame:
    """Ordering more always fills more, so ours is scaled to the plain rule's total."""
    return orders.with_columns(col("ours") * (col("plain").sum() / col("ours").sum()).over("origin"))


def _fill(orders: pl.DataFrame) -> Fill:
    met = (pl.min_horizontal(rule, "demanded").sum() * 100 / col("demanded").sum() for rule in Fill._fields)
    return Fill(*orders.select(met).row(0))
