"""What a table or a note says of goods: frames of one schema, in the units of files/facts.py."""

from collections.abc import Iterable, Mapping
from typing import Literal

import polars as pl

from bot.files.facts import Field

# sold: a listing that orders name.           listed: a row of a product list, a cost sheet or a table of codes.
# transfer: on its way to a marketplace.      apart: it is not the goods of a row with another `group`.
Fact = Literal["sold", "listed", "count", "purchase", "transfer", "write_off", "sale", "apart"]
CODE_SEPARATOR = "\n"
# The owner's word on a cost that came with no date, in place of its `cost_from`.
CORRECTION = 0  # of the last cost that had no date either
FROM_ITS_DAY = -1  # its entry's

_TEXT, _NUMBER, _FLAG = Field(pl.String(), ""), Field(pl.Int64(), None), Field(pl.Boolean(), False)

GOODS = {
    "fact": Field(pl.String(), "listed"),
    "row": Field(pl.Int64(), 0),  # in its table; 0 in a note
    # The goods. A row with no code and no barcode stands for all that have its name or its model's.
    "channel": _TEXT,  # whose codes these are; empty for the owner's own
    "sku": _TEXT,
    "platform_id": _TEXT,
    "barcode": _TEXT,
    "codes": _TEXT,  # more codes or barcodes of the same variant
    "name": _TEXT,
    "size": _TEXT,
    "colour": _TEXT,
    "model": _TEXT,  # in the owner's word: all the rows that share it are one model
    "parent": _TEXT,  # the code of its model
    "group": _NUMBER,
    "brand": _TEXT,
    "category": _TEXT,
    "service": Field(pl.Boolean(), None),
    "price": _NUMBER,  # that it sells for
    "cost": _NUMBER,  # of one unit
    "currency": _TEXT,  # of the cost, where the table names one and no rate
    "cost_from": _NUMBER,  # a day
    # A count, a purchase or a write-off.
    "quantity": _NUMBER,
    "day": _NUMBER,  # a count with none is of its entry's day
    "place": _TEXT,  # a warehouse, or a marketplace's name
    "is_whole": _FLAG,  # its table holds all of that place's stock, or all of these goods that are on the way
    "report": _NUMBER,  # the same in all the rows of one platform's report of stock
    "is_of_every_cabinet": _FLAG,  # the owner said that its report replaces those that share no goods with it
    "is_expected": _FLAG,
    "supplier": _TEXT,
}


def goods_frame(rows: Iterable[Mapping[str, object]]) -> pl.DataFrame:
    """A field that a row lacks holds its default."""
    given = list(rows)
    return pl.DataFrame(
        [pl.Series(name, [row.get(name, default) for row in given], type_) for name, (type_, default) in GOODS.items()]
    )
