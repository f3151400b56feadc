"""Pairs new things with stored ones that are alike, each at most once."""

from collections.abc import Sequence

import polars as pl
from polars import col

NO_PAIRS = pl.DataFrame(schema={"key": pl.UInt32, "twin": pl.UInt32})


def paired(new: pl.DataFrame, stored: pl.DataFrame, *passes: Sequence[str]) -> pl.DataFrame:
    """Both have a `key`, which a stored thing may have several times. A pass names the columns that must be equal.

    Gives each paired new `key` with its `twin`. Of several that are alike, the first goes with the first.
    """
    pairs = NO_PAIRS
    for alike in passes:
        new, stored = unpaired(new, pairs, "key"), unpaired(stored, pairs, "twin")
        if new.is_empty() or stored.is_empty():
            break
        candidates = _counted(stored.select("key", *alike).unique(maintain_order=True), alike).rename({"key": "twin"})
        found = _counted(new, alike).join(candidates, [*alike, "nth"], maintain_order="left")
        pairs = pl.concat([pairs, found.select("key", "twin").unique("twin", keep="first", maintain_order=True)])
    return pairs


def unpaired(things: pl.DataFrame, pairs: pl.DataFrame, side: str) -> pl.DataFrame:
    return things if pairs.is_empty() else things.filter(~is_among(pairs[side]))


def is_among(keys: pl.Series) -> pl.Expr:
    return col("key").is_in(keys.implode())


def _counted(things: pl.DataFrame, alike: Sequence[str]) -> pl.DataFrame:
    place = pl.int_range(pl.len())
    in_groups = things.select("key", *alike, group=pl.struct(alike).hash()).sort("group", maintain_order=True)
    begins = pl.when(col("group").ne_missing(col("group").shift())).then(place).forward_fill()
    return in_groups.with_columns(nth=place - begins)
