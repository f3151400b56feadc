"""Advertising or storage by product: a platform's report or a plain table. It shares out money, and adds none."""

from collections.abc import Iterator
from typing import Annotated, Literal

import polars as pl
from polars import col

from bot.files.layout import Layout
from bot.files.lines import LISTING
from bot.files.reading.checks import Skip, filled, named
from bot.files.reading.columns import Column
from bot.files.reading.dates import days_named
from bot.files.reading.sheet import Sheet
from bot.files.reading.totals import may_be_totals_labels
from bot.files.refusals import Refused

KINDS: tuple[Literal["ads", "storage"], ...] = ("ads", "storage")


class Row:
    """A platform's row names the headers of the fields that it has."""

    date: Annotated[int | None, Column("days")]
    until: Annotated[int | None, Column("days")]
    sku: Annotated[str, Column("code")]
    platform_id: Annotated[str, Column("code")]
    barcode: Annotated[str, Column("barcode")]
    name: Annotated[str, Column("text")]
    size: Annotated[str, Column("size")]
    colour: Annotated[str, Column("label")]
    ads: Annotated[int | None, Column("money")]
    storage: Annotated[int | None, Column("money")]
    channel: Annotated[str, Column("label")]
    currency: Annotated[str, Column("currency")]


def read_shares(sheet: Sheet) -> Iterator[pl.DataFrame]:
    is_dated = "date" in sheet.places
    stated = next(filter(None, map(days_named, (sheet.preamble(), sheet.grid.sheet_title, sheet.grid.name))), None)
    if not is_dated and stated is None:
        raise Refused("no_period", file=sheet.grid.name)
    first, last = (None, None) if is_dated or stated is None else stated
    kinds = [kind for kind in KINDS if kind in sheet.places]
    parts = []
    for batch in sheet.batches():
        rows = sheet.kept(
            batch.with_columns(sku=pl.coalesce("sku", "platform_id", "barcode")),
            Skip(may_be_totals_labels(pl.coalesce("sku", "name")), "totals"),
            named("sku" if sheet.places.keys() & {"sku", "platform_id"} else "name"),
            *(filled("date") if is_dated else ()),
        )
        days = {"first_day": pl.coalesce("date", first), "last_day": pl.coalesce("until_last", "date_last", last)}
        for kind in kinds:
            spent = rows.filter(col(kind).is_not_null()).with_columns(**days, kind=pl.lit(kind), amount=col(kind))
            parts.append(_added_up(spent.select(LISTING, "channel", *days, "kind", "amount")))
    if not parts or (shares := _added_up(pl.concat(parts))).is_empty():
        return
    sheet.export.period = shares.select(col("first_day").min(), col("last_day").max()).row(0)
    # A report may write all that it charged with a minus.
    yield shares.with_columns(col("amount") * pl.when(col("amount").sum().over("kind") < 0).then(-1).otherwise(1))


def _added_up(shares: pl.DataFrame) -> pl.DataFrame:
    """Over warehouses and campaigns."""
    return shares.group_by(pl.exclude("amount"), maintain_order=True).agg(col("amount").sum())


SHARES_TABLE = Layout("shares", "shares", Row, read_shares)
