"""A report of advertising or storage by product tells where the charges went, and adds no money of its own."""

import polars as pl
from polars import col

from bot.shop.stored import FeeKind

_SHARED: tuple[FeeKind, ...] = ("ads", "storage")


def shared_out(lines: pl.DataFrame) -> pl.DataFrame:
    """Of one month. A line marked `shares_out` takes its sum from the charges that name no product, on its own day."""
    if not lines["shares_out"].sum():
        return lines
    money, reported = lines.filter(col("shares_out") == 0), lines.filter(col("shares_out") == 1)
    parts = [money]
    for kind in _SHARED:
        for (channel,), shares in reported.filter(col(kind) != 0).group_by("channel", maintain_order=True):
            charged = money.filter(col("channel") == channel, col(kind) != 0)
            # With no such charge in the month, the report by product is all that is known of that money.
            parts += [_as(kind, shares, col(kind))] if charged.is_empty() else _moved(kind, shares, charged)
    return pl.concat(parts, how="vertical_relaxed")


def _moved(kind: FeeKind, shares: pl.DataFrame, charged: pl.DataFrame) -> list[pl.DataFrame]:
    """Less what the money report gives to the same product itself, and in all no more than it gives to none."""
    tied = charged.group_by("product").agg(tied=col(kind).sum())
    untied = max(0, int(tied.filter(col("product") == 0)["tied"].sum()))
    of_product = col(kind).sum().over("product")
    wanted = (col(kind) * (1 - col("tied").fill_null(0) / of_product).clip(0, 1)).fill_nan(0)
    shares = shares.join(tied, "product", "left", maintain_order="left").with_columns(wanted=wanted)
    # Rounded as a running sum, so that the parts make the whole exactly.
    running = (col("wanted").cum_sum() * min(1, untied / (float(shares["wanted"].sum()) or 1))).round().cast(pl.Int64)
    moved = _as(kind, shares, running - running.shift(fill_value=0)).drop("tied", "wanted").with_columns(reason=0)
    return [moved, _as(kind, moved, -col(kind)).with_columns(product=0)]


def _as(kind: FeeKind, shares: pl.DataFrame, amount: pl.Expr) -> pl.DataFrame:
    return shares.with_columns(**dict.fromkeys(_SHARED, pl.lit(0)) | {kind: amount, "fee": amount})
