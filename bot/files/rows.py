"""The plain rows that every importer yields, and what it knows of the export as a whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any, NamedTuple, cast

from bot.shop.stored import ExpenseKind, Facet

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


@dataclass
class Export:
    """A reader fills this in as it goes, so it is whole only once the lines have been read."""

    facets: set[Facet] = field(default_factory=set)  # those that it holds though every value may be zero
    # A ledger lists all of a platform's money for `period`. It adds to what is stored, and corrects none of it.
    is_ledger: bool = False
    period: tuple[int, int] | None = None  # the first and last day
    lead: int = 0  # the days before the period whose orders are all accounted for within it
    lag: int = 0  # the days at the period's end whose orders are mostly still to be accounted for
    settles: bool = False  # its sales replace those of a list of the same orders, which keeps the date and status
    names_its_channel: bool = False  # by a column or by being a platform's, and not by the owner's word
    has_unique_numbers: bool = False
    has_till_numbers: bool = False  # a receipt never spans two days
    former_numbers: list[str] = field(default_factory=list)  # under which format 1 stored some of its rows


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


class Expense(NamedTuple):
    at: int
    name: str
    kind: ExpenseKind
    amount: int
    channel: str = ""
    sku: str = ""


class Event(NamedTuple):
    at: int
    sku: str
    is_cart: bool
    times: int
