"""The plain rows that every importer yields, and what it knows of the export as a whole."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple, cast

import polars as pl

from bot.files.facts import EVENTS, LINES, shaped
from bot.files.facts import Expense as Expense
from bot.files.facts import Export as Export
from bot.shop.stored import FEE_KINDS, QUANTITY_SCALE

# SQLite binds None several times slower than a number, which shows on millions of rows.
UNKNOWN = -1
NO_STATUS = 0
NO_CUSTOMER = 0
BATCH = 1000  # rows; all their values must fit one SQL statement


class Fees(NamedTuple):
    commission: int = 0
    logistics: int = 0
    storage: int = 0
    fines: int = 0
    ads: int = 0
    other: int = 0


class Line(NamedTuple):
    """A line of an order, in the snapshot's units."""

    order: str  # empty in a sales log
    at: int
    kind: int
    quantity: float
    amount: int
    sku: str = ""
    name: str = ""
    category: str = ""
    status: int = NO_STATUS
    discount: int = 0
    fee: int = 0
    cost: int = UNKNOWN
    customer: int = NO_CUSTOMER
    channel: str = ""
    region: str = ""
    coupon: str = ""
    paid: int | None = None
    fees: Fees | None = None  # the kinds that `fee` is made of; without them it is all commission
    entry: str = ""  # what a money report's row is known again by, where its order has others that must stay


# Many lines at once: a column for each field of Line. One that is left out holds its default.
LineColumns = dict[str, Sequence[Any]]


def in_columns(lines: Iterable[Line | LineColumns]) -> Iterator[LineColumns]:
    """In batches, each with every column."""
    for kind, run in groupby(lines, type):
        if kind is Line:
            while batch := list(islice(run, BATCH)):
                yield dict(zip(Line._fields, zip(*batch, strict=True), strict=True))
        else:
            for columns in cast(Iterator[LineColumns], run):
                defaults = {"order": "", **Line._field_defaults}
                yield {
                    name: [value] * len(columns["at"]) for name, value in defaults.items() if name not in columns
                } | columns


class Listing(NamedTuple):
    """A catalogue row. An empty field leaves what is stored alone."""

    sku: str  # empty where the name alone tells the product
    name: str = ""
    category: str = ""
    price: int | None = None
    cost: int | None = None
    cost_from: int | None = None
    stock: float | None = None
    service: bool | None = None


class Event(NamedTuple):
    at: int
    sku: str
    is_cart: bool
    times: int


def as_frames(holds: str, rows: Iterator[Any]) -> Iterator[Any]:
    if holds == "orders":
        yield from map(_frame_of, in_columns(rows))
    elif holds == "events":
        yield shaped(pl.DataFrame(list(rows), Event._fields, orient="row"), EVENTS)
    else:
        yield from rows


def _frame_of(given: LineColumns) -> pl.DataFrame:
    columns = {name: list(given[name]) for name in given if name in LINES}
    fees = [kinds or Fees(commission=fee) for fee, kinds in zip(given["fee"], given["fees"], strict=True)]
    columns |= dict(zip(FEE_KINDS, map(list, zip(*fees, strict=True)), strict=True))
    columns["quantity"] = [round(units * QUANTITY_SCALE) for units in given["quantity"]]
    columns["cost"] = [None if cost == UNKNOWN else cost for cost in given["cost"]]
    return shaped(pl.DataFrame(columns | {"identity": list(given["entry"])}), LINES)
