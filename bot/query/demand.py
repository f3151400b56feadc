"""How many units a day each variant would sell, were it in stock. docs/stock.md gives the rules and their reasons.

It knows nothing of the snapshot, so the benchmark replays the very code that answers. Days are counted over those
that have data: a missing week is no week without sales.
"""

from typing import Literal, NamedTuple, get_args

import polars as pl
from polars import col

Rule = Literal["new", "sold_out", "slow", "bulk", "season"]
RULES: tuple[Rule, ...] = get_args(Rule)
LONG_DAYS = 120  # the longer past
FEW_SALES = 8
SHORTEST_GAP = 5  # days; a long weekend is neither a launch nor an empty shelf
GAP_BY_CHANCE = 0.001
WEIGHT_OF_THE_PAST = 3  # in sales
ONE_SALE_DAYS = 30  # the least that a single sale is spread over
BULK_TIMES, BULK_SHARE = 5, 0.25  # a bulk line is so many times the others, and this much of all units
SEASON_SIGMAS, SEASON_RATIO, SEASON_AT_MOST = 3, 1.5, 6


class Days(NamedTuple):
    first: int
    last: int

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def hold(self, day: pl.Expr) -> pl.Expr:
        return day.is_between(self.first, self.last)


class History(NamedTuple):
    variants: pl.DataFrame  # variant, product, first_day (of its first sale ever; null where it is older than matters)
    lines: pl.DataFrame  # variant, day, units (below zero in a return)
    shelf: pl.DataFrame  # variant, day, seen: "empty" or "stocked" at the day's end, or goods "came" during it
    days: Days  # that the lines cover, from the start of the longer past


def daily_demand(history: History, window: Days) -> pl.DataFrame:
    """For each variant with a sale in the history: `rate`, `sales` and `days_out` in the window, and rules' flags."""
    past = Days(history.days.first, window.last)
    gaps = sold_out_gaps(history)
    on_sale = {"days": window, "long_days": past}
    sums = _sums(history.lines, window, past).join(history.variants, "variant")
    out = gaps.group_by("variant").agg(**{f"{name}_out": _overlap(days).sum() for name, days in on_sale.items()})
    known = (
        sums.join(out, "variant", "left")
        .with_columns(col("days_out", "long_days_out").fill_null(0), start=_start(history.days.first))
        .with_columns(
            (days.last + 1 - col("start").clip(lower_bound=days.first) - col(f"{name}_out")).alias(name)
            for name, days in on_sale.items()
        )
    )
    is_slow = col("sales") < FEW_SALES
    is_unsold = (col("sales") == 0) & (col("days_out") == 0)
    return known.with_columns(expected=_expected()).select(
        "variant",
        "product",
        "sales",
        "days_out",
        rate=pl.when(is_unsold).then(0).when(is_slow).then(_blended()).otherwise(col("units") / col("days")),
        new=col("start") > window.first,
        sold_out=col("days_out") > 0,
        slow=is_slow & ~is_unsold,
        bulk="bulk",
    )


def sold_out_gaps(history: History) -> pl.DataFrame:
    """variant, first, last: runs of days with no sale, where the shelf was seen empty or chance cannot explain them."""
    sold = history.lines.filter(col("units") > 0).select("variant", "day", seen=pl.lit("sold")).unique()
    end = sold.select("variant").unique().with_columns(day=history.days.last + 1, seen=pl.lit("end"))
    # Within one day goods come, then sell, and are counted last.
    order = pl.Enum(["came", "sold", "stocked", "empty", "end"])
    events = pl.concat([sold, history.shelf, end], how="vertical_relaxed").cast({"seen": order})
    is_sale = col("seen") == "sold"
    marks = (
        events.sort("variant", "day", "seen")
        .with_columns(was_empty=(col("seen").shift(-1) == "empty") & (col("variant").shift(-1) == col("variant")))
        .filter(col("seen") != "empty")
        .with_columns(
            first=col("day") + 1,
            last=pl.when(col("variant").shift(-1) == col("variant")).then(col("day").shift(-1) - 1),
            resumes=col("seen").shift(-1).is_in(["came", "sold"]) & is_sale,
        )
    )
    selling = sold.group_by("variant").agg(sale_days=pl.len(), span=col("day").max() - col("day").min() + 1)
    length = col("last") - col("first") + 1
    # How often it sells outside this gap, with a day of each kind added so that nothing is certain.
    chance = (col("sale_days") + 1) / (pl.max_horizontal(col("span") - length, "sale_days") + 2)
    is_unlikely = (length >= SHORTEST_GAP) & (col("sale_days") * (1 - chance) ** length < GAP_BY_CHANCE)
    is_gap = col("was_empty") | (col("resumes") & is_unlikely & (col("sale_days") >= FEW_SALES))
    return marks.filter(length > 0).join(selling, "variant").filter(is_gap).select("variant", "first", "last")


def seasons(lines: pl.DataFrame, past: Days, coming: Days) -> pl.DataFrame:
    """product, factor: for models whose `coming` days sold clearly more or less than their `past` ones, a year ago.

    `lines` are product, day and units, of models that were on sale by then.
    """
    daily = lines.filter(col("units") > 0).group_by("product", "day").agg(col("units").sum())
    as_variants = daily.rename({"product": "variant"})
    nothing = pl.DataFrame(schema={"variant": daily["product"].dtype, "day": pl.Int64, "seen": pl.String})
    gaps = sold_out_gaps(History(nothing, as_variants, nothing, Days(past.first, coming.last)))
    sides = {"past": past, "coming": coming}
    out = gaps.group_by(product="variant").agg(**{side: _overlap(days).sum() for side, days in sides.items()})
    sums = daily.group_by("product").agg(
        (col("units") ** power * days.hold(col("day"))).sum().alias(f"{side} {power}")
        for side, days in sides.items()
        for power in (1, 2)
    )
    length = {side: days.length - col(side).fill_null(0) for side, days in sides.items()}
    mean = {side: col(f"{side} 1") / length[side] for side in sides}
    scatter = pl.sum_horizontal(col(f"{side} 2") - col(f"{side} 1") * mean[side] for side in sides)
    # Sales never vary less than those of buyers who come one by one.
    variance = pl.max_horizontal(scatter, col("past 1") + col("coming 1")) / (length["past"] + length["coming"])
    error = (variance * (1 / length["past"] + 1 / length["coming"])).sqrt()
    ratio = mean["coming"] / mean["past"]
    is_clear = ((mean["coming"] - mean["past"]).abs() >= SEASON_SIGMAS * error) & (
        (ratio >= SEASON_RATIO) | (ratio <= 1 / SEASON_RATIO)
    )
    both_on_sale = (length["past"] >= SHORTEST_GAP) & (length["coming"] >= SHORTEST_GAP)
    factor = ratio.clip(1 / SEASON_AT_MOST, SEASON_AT_MOST)
    return sums.join(out, "product", "left").filter(both_on_sale & is_clear).select("product", factor=factor)


def rounded_up(units: pl.Expr) -> pl.Expr:
    """4 / 30 × 30 must not come to 5 by the error of a float."""
    return (units - 1e-9).ceil().clip(lower_bound=0)


def _sums(lines: pl.DataFrame, window: Days, past: Days) -> pl.DataFrame:
    units, is_sale, inside = col("units"), col("units") > 0, window.hold(col("day"))
    sums = (
        lines.filter(past.hold(col("day")))
        .group_by("variant")
        .agg(
            units=(units * inside).sum(),
            sales=(is_sale & inside).sum(),
            largest=(units * inside).max(),
            long_units=units.sum(),
            long_sales=is_sale.sum(),
        )
        .filter(col("long_sales") > 0)
    )
    usual = (col("long_units") - col("largest")) / (col("long_sales") - 1)
    is_bulk = (usual > 0) & (col("largest") > BULK_TIMES * usual) & (col("largest") > BULK_SHARE * col("units"))
    is_bulk &= col("long_sales") >= FEW_SALES
    excess = pl.when(is_bulk).then(col("largest") - BULK_TIMES * usual).otherwise(0)
    return sums.with_columns((col("units", "long_units") - excess).clip(lower_bound=0), bulk=is_bulk)


def _overlap(days: Days) -> pl.Expr:
    return (col("last").clip(upper_bound=days.last) - col("first").clip(lower_bound=days.first) + 1).clip(lower_bound=0)


def _start(first: int) -> pl.Expr:
    """The day from which a variant was on sale. One that seldom sells most likely came with its model."""
    own = pl.when(col("first_day") >= first + SHORTEST_GAP).then("first_day").otherwise(first)
    return pl.when(col("long_sales") < FEW_SALES).then(own.min().over("product")).otherwise(own)


def _expected() -> pl.Expr:
    """A variant's usual share of what its model sells, at the model's present pace where that is known."""
    usual = col("long_units") / pl.max_horizontal("long_days", ONE_SALE_DAYS / col("long_sales") ** 2)
    of_model, sales, variants = (value.over("product") for value in (usual.sum(), col("long_sales").sum(), pl.len()))
    share = (usual / of_model * sales + 1) / (sales + variants)
    # Only variants that sell tell the pace: a size that is sold out does not slow its model.
    tells = col("sales") >= FEW_SALES
    pace = pl.when(tells).then(col("units") / col("days")).sum().over("product") / (usual * tells).sum().over("product")
    return (share * of_model * pace.fill_nan(1)).fill_nan(0)


def _blended() -> pl.Expr:
    """The window's few sales, and as many days again as a few more would be expected to take."""
    borrowed = WEIGHT_OF_THE_PAST * col("long_units") / col("long_sales")
    days = pl.max_horizontal("days", (col("sales") > 0) * ONE_SALE_DAYS / col("long_sales") ** 2)
    return ((col("units") + borrowed) / (days + borrowed / col("expected"))).fill_nan(0)
