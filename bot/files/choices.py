"""What the owner may say about a file. Typed options, a caption and the answer to a question are all read here."""

import re
from argparse import ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import Any, Literal, get_args

from bot.shop.stored import STATUS_CODES

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal["dot", "comma"]
Overlap = Literal["replace", "merge", "add", "keep"]

# What `--status` may say of a word besides the statuses themselves.
REFUND_ROW = "refund"  # the row is money returned, though its figures are positive
RETURNED_SALE = "returned"  # the row is a sale that came back whole
SALE_ROW, SKIPPED_ROW, FEE_ROW = "sale", "skip", "charge"
# What it may explain besides the words of a file.
NO_WORD, STOCK_BOUGHT, TAX_PAID = "(blank)", "(stock)", "(tax)"
MEANINGS = (*STATUS_CODES, REFUND_ROW, RETURNED_SALE, SALE_ROW, SKIPPED_ROW, FEE_ROW)
FIELDS = (
    *("order", "date", "time", "sku", "name", "category", "quantity"),
    *("price", "net_price", "gross", "amount", "order_total", "tax", "shipping", "currency"),
    *("discount", "unit_discount", "discount_percent", "discount_share", "order_discount", "second_discount"),
    *("cost", "line_cost", "fee", "fee_percent", "fee_share", "order_fee", "second_fee"),
    *("logistics", "storage", "fines", "ads"),
    *("kind", "status", "second_status", "remark", "cancelled", "returned", "returned_units", "refunded"),
    *("customer", "channel", "region", "coupon"),
    *("barcode", "size", "colour", "brand", "model", "parent"),
    *("pack", "packs", "pack_cost", "batch_cost", "rate"),
    *("place", "on_the_way", "expected", "came", "supplier"),
    *("cost_from", "stock", "service", "event", "count", "expense"),
)
_SHEET_KINDS = ("sales", "returns", "expenses", "purchases", "stock", "goods", "skip")
_LAYOUT_CHOICES = ("columns", "statuses", "ignored", "lacking", "date_order", "decimal")
# Options that take one value, which a later one displaces.
_VALUES = ("date_order", "decimal", "channel", "currency", "as_of", "costs", "missing", "unmatched", "rate")
_SWITCHES = ("skip_bad_rows", "confirmed")


@dataclass(frozen=True)
class Choices:
    columns: dict[str, str] = field(default_factory=dict)  # field: header; an empty header turns the field off
    statuses: dict[str, str] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)  # headers
    lacking: list[str] = field(default_factory=list)  # what the table is known to have no column for
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    sheets: dict[str, str] = field(default_factory=dict)
    overlaps: dict[str, Overlap] = field(default_factory=dict)  # by a table's name; under "" for any table
    as_of: date | None = None
    costs: Literal["today", "correction"] | None = None
    missing: Literal["zero", "keep"] | None = None
    unmatched: Literal["names", "keep"] | None = None
    rate: Decimal | None = None
    channel: str | None = None
    currency: str | None = None
    skip_bad_rows: bool = False
    confirmed: bool = False

    @property
    def overlap(self) -> Overlap | None:
        return self.overlaps.get("")

    def to_remember(self) -> dict[str, Any]:
        """Those that describe the layout, and so hold for the next file with this header."""
        return {name: value for name in _LAYOUT_CHOICES if (value := vars(self)[name])}

    def over(self, remembered: dict[str, Any]) -> "Choices":
        """What is said of a column now displaces whatever was said of it before."""
        named = {header.casefold() for header in (*self.columns.values(), *self.ignored) if header}
        columns = {f: header for f, header in remembered.get("columns", {}).items() if header.casefold() not in named}
        ignored = [header for header in remembered.get("ignored", []) if header.casefold() not in named]
        return replace(
            self,
            columns=columns | self.columns,
            statuses=remembered.get("statuses", {}) | self.statuses,
            ignored=ignored + self.ignored,
            lacking=sorted({*remembered.get("lacking", []), *self.lacking}),
            date_order=self.date_order or remembered.get("date_order"),
            decimal=self.decimal or remembered.get("decimal"),
        )

    def with_options(self, options: Sequence[str]) -> "Choices":
        """Raises ArgumentError for anything but the options of `add_options`."""
        parsed, strangers = options_parser().parse_known_args(options)
        if strangers:
            raise ArgumentError(None, strangers[0])
        said = choices_of(parsed)
        return replace(
            said.over(self.to_remember()),
            sheets=self.sheets | said.sheets,
            overlaps=self.overlaps | said.overlaps,
            **{name: vars(said)[name] or vars(self)[name] for name in (*_VALUES, *_SWITCHES)},
        )


def _one_of(known: Collection[str], word: str) -> str:
    if word.strip().lower() not in known:
        raise ArgumentTypeError(f"{word!r} is none of: {', '.join(known)}")
    return word.strip().lower()


def _column(text: str) -> tuple[str, str]:
    name, equals, header = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} must read FIELD=COLUMN")
    return _one_of(FIELDS, name), header.strip()


def _meaning(known: Collection[str]) -> Callable[[str], tuple[str, str]]:
    def pair(text: str) -> tuple[str, str]:
        name, _, meaning = text.rpartition("=")
        if not name.strip():
            raise ArgumentTypeError(f"{text!r} must read NAME=VALUE")
        return name.strip().lower(), _one_of(known, meaning)

    return pair


def _currency(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", text):
        raise ArgumentTypeError(f"{text!r} is not a three-letter code such as RUB")
    return text.upper()


def _name(text: str) -> str:
    return " ".join(text.split())


def _overlap(text: str) -> tuple[str, str]:
    table, _, way = text.rpartition("=")
    return table.strip(), _one_of(get_args(Overlap), way)


def _day(text: str) -> date:
    year_first = "-".join(part.zfill(2) for part in reversed(text.split(".")))
    try:
        day = date.fromisoformat(year_first)
    except ValueError:
        day = date.min
    if not 1990 <= day.year <= 2100:
        raise ArgumentTypeError(f"{text!r} is not a day such as 2026-12-01 or 01.12.2026")
    return day


def _rate(text: str) -> Decimal:
    if not re.fullmatch("[0-9]{1,9}([.,][0-9]{1,9})?", text) or not (rate := Decimal(text.replace(",", "."))):
        raise ArgumentTypeError(f"{text!r} is not a rate such as 12.5")
    return rate


def add_options(parser: ArgumentParser) -> None:
    """None of them names a file, so they are safe to take from a caption."""

    def repeatable(name: str, **described: Any) -> None:
        parser.add_argument(name, action="append", default=[], **described)

    repeatable("--map", type=_column, metavar="FIELD=COLUMN", help="name a column")
    repeatable("--ignore", metavar="COLUMN", help="leave a column unread")
    repeatable("--without", choices=("quantity", "product"), help="the table has no such column")
    repeatable("--status", type=_meaning(MEANINGS), metavar="WORD=STATUS", help="explain a status or a kind of row")
    repeatable("--sheet", type=_meaning(_SHEET_KINDS), metavar="NAME=KIND", help="explain a sheet")
    parser.add_argument("--date-order", choices=("dmy", "mdy"), help="how to read 01/02/2026")
    parser.add_argument("--decimal", choices=("dot", "comma"), help="how to read 1,234")
    repeatable("--overlap", type=_overlap, metavar="[TABLE=]WAY", help="for stored days: replace, merge, add or keep")
    parser.add_argument("--as-of", type=_day, metavar="DAY", help="the day that the file is true for")
    parser.add_argument("--costs", choices=("today", "correction"), help="from when a new cost with no date holds")
    parser.add_argument("--missing", choices=("zero", "keep"), help="for goods that a count of stock leaves out")
    parser.add_argument("--unmatched", choices=("names", "keep"), help="for costs whose codes match nothing sold")
    parser.add_argument("--rate", type=_rate, help="what a unit of the costs' currency is in the shop's")
    parser.add_argument("--channel", type=_name, metavar="NAME", help="for rows that name none")
    parser.add_argument("--currency", type=_currency, metavar="CODE", help="for files that name none")
    parser.add_argument("--skip-bad-rows", action="store_true", help="leave out rows that cannot be read")
    parser.add_argument("--confirmed", action="store_true", help="change earlier data without asking, in the chat too")


def options_parser() -> ArgumentParser:
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    add_options(parser)
    return parser


def choices_of(options: Namespace) -> Choices:
    return Choices(
        columns=dict(options.map),
        statuses=dict(options.status),
        ignored=options.ignore,
        lacking=options.without,
        sheets=dict(options.sheet),
        overlaps=dict(options.overlap),
        **{name: vars(options)[name] for name in (*_VALUES, *_SWITCHES)},
    )


def options_of(choices: Choices) -> list[str]:
    """The reverse of `choices_of`."""
    pairs = {"map": choices.columns, "status": choices.statuses, "sheet": choices.sheets}
    lists = {"ignore": choices.ignored, "without": choices.lacking}
    return [
        *(f"--{name}={key}={value}" for name, said in pairs.items() for key, value in said.items()),
        *(f"--{name}={value}" for name, said in lists.items() for value in said),
        *(overlap_option(table, way) for table, way in choices.overlaps.items()),
        *(f"--{name.replace('_', '-')}={value}" for name in _VALUES if (value := vars(choices)[name])),
        *(f"--{name.replace('_', '-')}" for name in _SWITCHES if vars(choices)[name]),
    ]


def overlap_option(table: str, way: Overlap) -> str:
    return f"--overlap={table}={way}" if table else f"--overlap={way}"
