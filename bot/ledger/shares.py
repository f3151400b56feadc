"""A report of advertising or storage by product tells where the charges went, and adds no money to a money report's.

A share has `first_day`, `last_day`, `kind`, `channel` (0 where the file names none), `product` and `amount`.
"""

from datetime import date

import polars as pl
from polars import col

from bot.shop.period import month_end
from bot.shop.stored import DAY, FEE, day_number


def shared_out(month: date, shares: pl.DataFrame, lines: pl.DataFrame) -> list[pl.DataFrame]:
    """The lines that move the month's charges from no product to the products of the shares, on the shares' days."""
    moves = []
    for (kind,), of_kind in _by_day(month, shares).group_by("kind", maintain_order=True):
        for (channel,), own in _with_channels(kind, of_kind, lines).group_by("channel", maintain_order=True):
            held = lines.filter(col("channel") == channel)
            if held[kind].abs().sum():
                moved = _within(own, held.group_by("product").agg(charged=col(kind).sum()))
                moves += [_as_charges(kind, moved), _as_charges(kind, moved.with_columns(-col("amount"), product=0))]
            elif not channel or held.filter(col("product") == 0, col("fee") != 0).is_empty():
                moves.append(_as_charges(kind, own))  # with no money report, nothing else tells of this money
    return moves


def day_by_day(shares: pl.DataFrame) -> pl.DataFrame:
    """With a row for each `day`. A sum for several days is spread evenly over them."""
    span, gone = col("last_day") - col("first_day") + 1, col("day") - col("first_day")
    return (
        shares.with_columns(day=pl.int_ranges("first_day", col("last_day") + 1))
        .explode("day")
        .with_columns(amount=col("amount") * (gone + 1) // span - col("amount") * gone // span)
    )


def _by_day(month: date, shares: pl.DataFrame) -> pl.DataFrame:
    first, last = day_number(month), day_number(month_end(month))
    shares = shares.cast(dict.fromkeys(("first_day", "last_day", "channel", "product"), pl.Int64))
    touching = shares.filter(col("first_day") <= last, col("last_day") >= first, col("product") != 0)
    return day_by_day(touching).filter(col("day").is_between(first, last))


def _with_channels(kind: str, shares: pl.DataFrame, lines: pl.DataFrame) -> pl.DataFrame:
    """One that names none goes where the most of such money names no product: first among those that sell its own."""
    untied = lines.filter(col("product") == 0).group_by("channel").agg(untied=col(kind).sum())
    untied = untied.filter(col("untied") > 0).sort("untied", "channel")
    if untied.is_empty() or shares["channel"].min():
        return shares
    sold = lines.select("product", "channel").unique().join(untied, "channel").sort("untied", "channel")
    likeliest = sold.group_by("product").agg(likeliest=col("channel").last())
    found = col("likeliest").fill_null(untied["channel"][-1])
    return shares.join(likeliest, "product", "left", maintain_order="left").with_columns(
        channel=pl.when(col("channel") == 0).then(found).otherwise("channel")
    )


def _within(shares: pl.DataFrame, charged: pl.DataFrame) -> pl.DataFrame:
    """Less what the money report gives to the same product itself, and in all no more than it gives to none."""
    untied = max(0, int(charged.filter(col("product") == 0)["charged"].sum()))
    untold = (1 - col("charged").fill_null(0) / col("amount").sum().over("product")).clip(0, 1).fill_nan(0)
    shares = shares.join(charged, "product", "left", maintain_order="left").with_columns(col("amount") * untold)
    scale = min(1, untied / (float(shares["amount"].sum()) or 1))
    # Rounded as a running sum, so that the parts make the whole exactly.
    running = (col("amount").cum_sum() * scale).round().cast(pl.Int64)
    return shares.with_columns(running - running.shift(fill_value=0))


def _as_charges(kind: str, shares: pl.DataFrame) -> pl.DataFrame:
    return shares.select("channel", "product", col("amount").alias(kind), fee="amount", at=col("day") * DAY, kind=FEE)
