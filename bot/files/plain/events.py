"""Views and carts."""

from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.layout import Layout
from bot.files.reading.checks import Fault, filled, unsigned
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet

VIEWS = ("view", "views", "view_item", "просмотр", "просмотры")
CARTS = ("cart", "carts", "add_to_cart", "add to cart", "корзина", "в корзину", "добавление в корзину")


class Row:
    date: Annotated[int | None, Column("moment")]
    sku: Annotated[str, Column("code")]
    event: Annotated[str, Column("word")]
    count: Annotated[int | None, Column("whole")]


def _events(sheet: Sheet) -> Iterator[pl.DataFrame]:
    checks = [
        *filled("date", "sku"),
        Fault(~col("event").is_in(VIEWS + CARTS).fill_null(False), "event", "event", col("event")),
        *(filled("count") if "count" in sheet.places else ()),
        *unsigned("count"),
    ]
    for rows in sheet.batches():
        yield sheet.kept(rows, *checks).select(
            "sku", at="date", offset="date_offset", is_cart=col("event").is_in(CARTS), times="count"
        )


EVENTS = Layout("events", "events", Row, _events)
