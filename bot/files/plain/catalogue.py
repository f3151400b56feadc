"""A catalogue, a cost sheet or a list of stock."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated

from bot.files.layout import Layout
from bot.files.reading.columns import Column
from bot.files.reading.grid import filled_texts
from bot.files.reading.sheet import Sheet
from bot.files.reading.totals import is_totals_label, repeats_header
from bot.files.refusals import BadCell, NoData
from bot.files.rows import Listing
from bot.shop.stored import SCALE
from bot.shop.word_forms import fold


class Row:
    sku: Annotated[str, Column("code")]
    name: Annotated[str, Column("text")]
    category: Annotated[str, Column("label")]
    price: Annotated[int | None, Column("money")]
    cost: Annotated[int | None, Column("money")]
    cost_from: Annotated[int | None, Column("moment")]
    stock: Annotated[float | None, Column("quantity")]
    service: Annotated[bool | None, Column("flag")]
    currency: Annotated[str, Column("currency")]


def _listings(sheet: Sheet) -> Iterator[Listing]:
    said: dict[tuple[object, ...], object] = {}

    def listing(row: Row) -> Listing:
        key, texts = row.sku or row.name, filled_texts(sheet.cells)
        if is_totals_label(key):
            raise NoData("totals")
        if len(texts) == 1 or repeats_header(texts, sheet.header.titles):
            raise NoData("remarks")
        if not key:
            raise BadCell("empty", "sku" if "sku" in sheet.places else "name")
        for field, value in (("price", row.price), ("cost", row.cost), ("stock", row.stock)):
            if value is not None and value < 0 and field != "stock":
                raise BadCell("negative", field, Decimal(value) / SCALE)
            about = (fold(key), field, row.cost_from if field == "cost" else None)
            if value is not None and said.setdefault(about, value) != value:
                raise BadCell("listed_twice", field, key)
        return Listing(
            sku=row.sku,
            name=row.name,
            category=row.category,
            price=row.price,
            cost=row.cost,
            cost_from=row.cost_from,
            stock=row.stock,
            service=row.service,
        )

    return sheet.each(listing)


CATALOGUE = Layout("catalogue", "catalogue", Row, _listings)
