"""Views and carts."""

from typing import Annotated

from bot.files.layout import Layout
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet, needed
from bot.files.refusals import BadCell
from bot.files.rows import Event

VIEWS = ("view", "views", "view_item", "просмотр", "просмотры")
CARTS = ("cart", "carts", "add_to_cart", "add to cart", "корзина", "в корзину", "добавление в корзину")


class Row:
    date: Annotated[int | None, Column("moment")]
    sku: Annotated[str, Column("code")]
    event: Annotated[str, Column("word")]
    count: Annotated[int | None, Column("whole")]


def _event(row: Row, sheet: Sheet) -> Event:
    at, sku = needed(row.date, "date"), needed(row.sku, "sku")
    if row.event not in VIEWS + CARTS:
        raise BadCell("event", "event", row.event)
    count = needed(row.count, "count") if "count" in sheet.places else 1
    if count < 0:
        raise BadCell("negative", "count", count)
    return Event(at, sku, row.event in CARTS, count)


EVENTS = Layout("events", "events", Row, lambda sheet: sheet.each(lambda row: _event(row, sheet)))
