"""What a table says, whatever its layout: frames of one declared schema, and what it claims as a whole.

Money is in units of 1 / SCALE and quantities in 1 / QUANTITY_SCALE. A text that a file lacks is empty, never null.
"""

from dataclasses import dataclass, field
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl
from polars import col

from bot.shop.stored import FEE_KINDS, SALE, ExpenseKind, Facet

NO_STATUS = 0
NO_CUSTOMER = 0


class Field(NamedTuple):
    type: pl.DataType
    default: object


_TEXT, _MONEY, _FLAG = Field(pl.String(), ""), Field(pl.Int64(), 0), Field(pl.Boolean(), False)
_WHOLE_OR_UNKNOWN = Field(pl.Int64(), None)

# Seconds since 1970. An instant counts them in UTC, and follows the shop's zone: see `on_wall_clock`.
# Any other moment is what a clock on the wall showed, and is the same in every zone.
_MOMENT = {"at": _WHOLE_OR_UNKNOWN, "is_instant": _FLAG}
_LISTING = {
    "sku": _TEXT,  # the seller's own code; where a row has none, the platform's id or the barcode stands here too
    "platform_id": _TEXT,  # Wildberries' nm_id, Ozon's SKU
    "barcode": _TEXT,
    "name": _TEXT,
    "size": _TEXT,  # Wildberries' «0» is no size
    "colour": _TEXT,
    "brand": _TEXT,
    "category": _TEXT,
}

LINES: dict[str, Field] = {
    "order": _TEXT,  # empty in a sales log, and on a charge that belongs to no order
    **_MOMENT,
    "kind": Field(pl.Int8(), SALE),  # SALE, REFUND or FEE
    # A money report's charges are `delivered`: they count whatever became of their order.
    "status": Field(pl.Int8(), NO_STATUS),
    **_LISTING,
    "quantity": Field(pl.Int64(), 0),  # negative in a refund, as its amount is
    "amount": _MONEY,  # revenue, after the discount
    "discount": _MONEY,
    "paid": _WHOLE_OR_UNKNOWN,  # by the buyer, where the file tells it apart from the amount
    "points": _MONEY,  # the part of the amount that the platform paid: Ozon's points, Маркет's subsidies
    "cost": _WHOLE_OR_UNKNOWN,  # of one unit
    "fee": _MONEY,  # the sum of the kinds below, and of what has no known kind; negative where it is given back
    **dict.fromkeys(map(str, FEE_KINDS), _MONEY),
    # A charge that has a reason is a FEE line of its own, of one kind. A sale's own fees have none.
    "reason": _TEXT,
    "is_compensation": _FLAG,  # for goods lost or damaged: a negative `other`, and income to the tax office
    "is_unrecognised": _FLAG,  # it stands in `other` because its reason is not known, and may be of any kind
    # What a money report's row is known again by, within its order. It holds no sum, so a corrected row keeps it.
    # Rows of one table may share it. Empty for an order's plain sale or refund.
    "identity": _TEXT,
    "customer": Field(pl.Int64(), NO_CUSTOMER),  # an opaque key
    "channel": _TEXT,  # empty for the table's own
    "region": _TEXT,
    "coupon": _TEXT,
}

# Advertising or storage by product. It shares out money that a money report has, and adds none.
SHARES = {
    "first_day": _WHOLE_OR_UNKNOWN,
    "last_day": _WHOLE_OR_UNKNOWN,
    "kind": _TEXT,  # `ads` or `storage`
    **_LISTING,
    "amount": _MONEY,
    "channel": _TEXT,
}

EVENTS = {**_MOMENT, "sku": _TEXT, "is_cart": _FLAG, "times": Field(pl.Int64(), 1)}


class Expense(NamedTuple):
    at: int  # on the wall clock
    name: str
    kind: ExpenseKind
    amount: int
    channel: str = ""
    sku: str = ""


@dataclass
class Export:
    """What a table claims as a whole. Its reader fills this in as it goes."""

    facets: set[Facet] = field(default_factory=set)  # those that it holds though every value may be zero
    is_money_report: bool = False  # it lists all of a platform's money for `period`
    period: tuple[int, int] | None = None  # the first and last day that it states, or can hold
    lead: int = 0  # the days before the period whose orders are all accounted for within it
    lag: int = 0  # the days at the period's end whose orders are mostly still to be accounted for
    settles: bool = False  # its sales replace those of a list of the same orders, which keeps the date and status
    has_unique_numbers: bool = False
    has_till_numbers: bool = False  # a receipt never spans two days


def shaped(frame: pl.DataFrame, schema: dict[str, Field]) -> pl.DataFrame:
    """With just the schema's columns. One that the frame lacks, and a null, hold the default."""
    return frame.with_columns(
        pl.coalesce([*([col(name).cast(type_)] if name in frame else []), pl.lit(default, type_)]).alias(name)
        for name, (type_, default) in schema.items()
    ).select(*schema)


def on_wall_clock(frame: pl.DataFrame, zone: ZoneInfo) -> pl.DataFrame:
    """Lines or events with `at` as the shop's clock showed it."""
    if not frame["is_instant"].any():
        return frame
    instant = (col("at") * 1000).cast(pl.Datetime("ms", "UTC"))
    shown = instant.dt.convert_time_zone(zone.key).dt.replace_time_zone(None).dt.epoch("s")
    return frame.with_columns(at=pl.when("is_instant").then(shown).otherwise("at"), is_instant=False)
