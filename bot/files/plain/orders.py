"""A plain sales table: a row for each line, with or without the orders' numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from bot.files.choices import FEE_ROW, REFUND_ROW, RETURNED_SALE, SALE_ROW, SKIPPED_ROW
from bot.files.layout import Layout
from bot.files.order_totals import refund_lines, spread, with_totals
from bot.files.plain.at_once import ORDINARY_FIELDS, lines_at_once
from bot.files.plain.headings import Heading
from bot.files.plain.order_row import (
    MONEY_FIELDS,
    Row,
    fees_of,
    has_money,
    is_negative,
    net_and_discount,
    times,
    unit_cost,
)
from bot.files.reading.grid import text_at
from bot.files.reading.sheet import Columns, Sheet, needed
from bot.files.reading.totals import is_totals_label, may_be_totals_label
from bot.files.refusals import BadCell, NoData
from bot.files.rows import NO_STATUS, Fees, Line, LineColumns
from bot.files.statuses import DOCUMENT, is_about_a_return, names_returns, row_kind, status_code
from bot.shop.stored import DAY, FEE, FEE_KINDS, REFUND, SALE, SCALE, STATUS_CODES, Facet

_FEE_FIELDS: dict[str, Facet] = {
    **dict.fromkeys(("fee", "fee_percent", "fee_share", "order_fee", "second_fee"), "commission"),
    **{kind: kind for kind in FEE_KINDS},
}
_TILL = re.compile("чек|receipt|ticket", re.I)
_DISCOUNT = re.compile("скидка|промокод|discount|coupon", re.I)
_NEW, _SHIPPED, _CANCELLED = STATUS_CODES["new"], STATUS_CODES["shipped"], STATUS_CODES["cancelled"]
_OrderKey = tuple[str, str, int]


class _Head(NamedTuple):
    """What a row says of its whole order. A row that leaves it out continues the row above."""

    order: str
    at: int
    kind: str
    row: Row


class _Reader:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._above: _Head | None = None
        self._heading: Heading | None = None
        self._has_goods = bool(sheet.places.keys() & {"sku", "name"})
        self._has_line_money = bool(sheet.places.keys() & MONEY_FIELDS)
        self._fee_sign = _fee_sign(sheet)
        self._order_figures: dict[_OrderKey, Row] = {}

    def lines(self) -> Iterator[Line | LineColumns]:
        sheet = self._sheet
        if "order" in sheet.places and sheet.places.keys() & {"order_total", "order_discount", "order_fee"}:
            yield from self._with_order_figures(chain.from_iterable(sheet.each(self._lines_of)))
        else:
            for lines in sheet.each(self._lines_of, self._at_once):
                yield from lines
        self._close_heading()
        _describe_export(sheet)

    def _at_once(self, columns: Columns) -> Sequence[Line | LineColumns] | None:
        is_ordinary = columns.keys() <= ORDINARY_FIELDS and self._has_line_money and self._fee_sign > 0
        if not is_ordinary or self._is_among_returns() or self._heading or not (lines := lines_at_once(columns)):
            return None
        last = self._sheet.row_of(column[-1] for column in columns.values())
        self._above = _Head(last.order, last.date, "", last)
        return [lines]

    def _is_among_returns(self) -> bool:
        caption = self._sheet.caption.casefold()
        return names_returns(caption) or (self._sheet.holds_returns and caption not in ("продажи", "sales"))

    def _lines_of(self, row: Row) -> tuple[Line, ...]:
        if _is_a_total(row, self._sheet):
            raise NoData("totals")
        head = self._head_of(row)
        words = (row.status or head.row.status, row.second_status or head.row.second_status, row.remark)
        meanings = {self._kind_of(head.kind), *words}
        if SKIPPED_ROW in meanings:
            raise NoData("other_operations")
        is_refund = is_negative(row) or REFUND_ROW in meanings
        is_refund = is_refund or (self._is_among_returns() and SALE_ROW not in meanings)
        status = _status(words, is_refund=is_refund)
        if row.cancelled or "cancelled" in meanings:
            status = _CANCELLED
        if is_refund and status == _CANCELLED and not is_negative(row):
            raise NoData("declined_returns")
        line = self._line(row, head, status, is_refund=is_refund)
        if self._heading:
            self._heading.add(line.amount)
        if row.order_total is not None or row.order_discount or row.order_fee:
            self._order_figures.setdefault(_key_of(line), row)
        came_back = RETURNED_SALE in meanings
        return (line, *self._refund_of(line, row, came_back=came_back)) if line.kind == SALE else (line,)

    def _head_of(self, row: Row) -> _Head:
        order, at, kind = row.order, row.date, row.kind
        is_product = bool(row.sku or row.name)
        shares_a_column = self._sheet.places.get("kind", -1) == self._sheet.places.get("name")
        if document := DOCUMENT.fullmatch(kind) or DOCUMENT.fullmatch(order):
            kind, number = document[1].casefold(), document[2].upper()
            # Each kind of document is numbered apart.
            order = order or (number if row_kind(kind) == SALE_ROW else f"{kind} {number}")
            at = at or self._sheet.readers.moment(document[3])
            is_product = is_product and not shares_a_column
        elif shares_a_column:
            kind = ""
        above = self._above
        if above and is_product and at is None and order in ("", above.order):
            if not above.order and not self._heading:
                self._sheet.note("dates_from_above", rows=1)
            return above._replace(kind=kind or above.kind)
        self._close_heading()
        self._above = None
        at = needed(at, "date")
        if "order" in self._sheet.places:
            order = order or self._order_from(above, at)
        self._above = _Head(order, at if row.time is None else at - at % DAY + row.time, kind, row)
        if self._has_goods and not is_product and (document or (row.price is None and not _has_charges(row))):
            self._heading = Heading(self._sheet, row.amount)
            raise NoData("headings")
        return self._above

    def _order_from(self, above: _Head | None, at: int) -> str:
        """A row that was skipped may have begun another order."""
        if not above or above.at // DAY != at // DAY or self._sheet.skipped["bad"]:
            raise BadCell("empty", "order")
        self._sheet.note("numbers_from_above", rows=1)
        return above.order

    def _close_heading(self) -> None:
        heading, self._heading = self._heading, None
        if heading:
            heading.close()

    def _kind_of(self, word: str) -> str:
        kind = row_kind(self._sheet.readers.status(word)) if word else ""
        if kind is None:
            raise BadCell("kind", "kind", word)
        return kind

    def _line(self, row: Row, head: _Head, status: int, *, is_refund: bool) -> Line:
        places = self._sheet.places
        units = abs(needed(row.quantity, "quantity")) if "quantity" in places else 1
        is_unpriced = status in (_NEW, _CANCELLED) and not has_money(row)
        net, discount = (0, 0) if is_unpriced else self._net_and_discount(row, head, units, is_refund=is_refund)
        kind = REFUND if is_refund else SALE if units or net else FEE
        if kind != FEE and self._has_goods:
            needed(row.sku or row.name, "sku" if "sku" in places else "name")
        if is_refund and (row.quantity or 0) > 0 and _DISCOUNT.match(row.name):
            units = 0  # no goods come back with a discount that has a line of its own
        sign = -1 if is_refund else 1
        fees = fees_of(row, sign * net, self._fee_sign)
        if kind == SALE and min(fees) < 0:
            raise BadCell("negative", "fee")
        return Line(
            order=head.order,
            at=head.at,
            kind=kind,
            quantity=sign * units,
            amount=sign * net,
            sku=row.sku,
            name=row.name,
            category=row.category,
            status=status,
            discount=0 if is_refund else discount,
            fee=sum(fees),
            fees=fees,
            cost=unit_cost(row, units),
            customer=row.customer or head.row.customer,
            channel=row.channel or head.row.channel,
            region=row.region or head.row.region,
            coupon=row.coupon or head.row.coupon,
        )

    def _net_and_discount(self, row: Row, head: _Head, units: float, *, is_refund: bool) -> tuple[int, int]:
        if has_money(row):
            return net_and_discount(row, units)
        if self._has_line_money:
            raise BadCell("empty", next(field for field in MONEY_FIELDS if field in self._sheet.places))
        total = needed(head.row.order_total, "order_total")
        if is_refund or total < 0:
            raise BadCell("negative", "order_total")
        return times(SCALE, units), 0  # only the line's weight, until its order's total is spread

    def _refund_of(self, sale: Line, row: Row, *, came_back: bool) -> list[Line]:
        """For a sale whose own row says that some or all of it came back."""
        if not (came_back or row.returned or row.returned_units or row.refunded):
            return []
        units = min(abs(row.returned_units or 0), sale.quantity)
        share = units / sale.quantity if units else 1
        if not self._has_line_money:
            raise BadCell("empty", "price")
        at = None if isinstance(row.returned, bool) else row.returned
        refunds = refund_lines(self._sheet, [sale], row.refunded or times(sale.amount, share), at)
        return [line._replace(quantity=-units) for line in refunds] if units else refunds

    def _with_order_figures(self, lines: Iterator[Line]) -> Iterator[Line]:
        """Spreads over an order's lines what is given once for the whole of it."""
        orders: dict[_OrderKey, list[Line]] = defaultdict(list)
        for line in lines:
            if line.kind == SALE:
                orders[_key_of(line)].append(line)
            else:
                yield line
        for sales in orders.values():
            yield from self._spread(sales)

    def _spread(self, sales: list[Line]) -> list[Line]:
        if (row := self._order_figures.get(_key_of(sales[0]))) is None:
            return sales
        total = row.order_total
        if not self._has_line_money:
            self._sheet.note("spread_by_units")
            total = max(0, (total or 0) - abs(row.shipping or 0))
            sales = with_totals(sales, total + abs(row.order_discount or 0), 0)
        listed = sum(line.amount for line in sales)
        off = abs(row.order_discount or 0)
        if total is not None and (gap := abs(total) - listed + off):
            self._sheet.note("order_total_above" if gap > 0 else "order_total_below", orders=1, amount=abs(gap))
            off -= min(0, gap)
        off = min(off, listed)
        sales = with_totals(sales, listed - off, off)
        shares = spread(abs(row.order_fee or 0), [line.amount for line in sales])
        return [_with_commission(line, share) for line, share in zip(sales, shares, strict=True)]


def _key_of(line: Line) -> _OrderKey:
    return line.order, line.channel, line.at // DAY


def _with_commission(line: Line, commission: int) -> Line:
    fees = line.fees or Fees()
    return line._replace(fee=line.fee + commission, fees=fees._replace(commission=fees.commission + commission))


def _has_charges(row: Row) -> bool:
    return any((row.fee, row.logistics, row.storage, row.fines, row.ads))


def _is_a_total(row: Row, sheet: Sheet) -> bool:
    if is_totals_label(row.sku or row.name) or may_be_totals_label(row.order):
        return True
    has_no_price = "price" in sheet.places and row.price is None
    is_undated = not text_at(sheet.cells, sheet.places.get("date"))
    return (has_no_price or is_undated) and row.price is None and may_be_totals_label(row.sku or row.name)


def _status(words: tuple[str, ...], *, is_refund: bool) -> int:
    """Of several statuses, the one that keeps the row out of revenue wins, but shipped goods may be paid on receipt."""
    codes = []
    for word in words:
        says_nothing = word in (RETURNED_SALE, REFUND_ROW, FEE_ROW) or (is_refund and is_about_a_return(word))
        if not says_nothing:
            codes.append(status_code(word))
    furthest = max(codes, default=NO_STATUS)
    return _NEW if _NEW in codes and furthest < _SHIPPED else furthest


def _fee_sign(sheet: Sheet) -> int:
    """−1 for a table that writes its fees with a minus."""
    fields = [field for field in ("fee", "second_fee", "logistics", "storage", "fines", "ads") if field in sheet.places]
    balance = 0
    for cell in islice(sheet.cells_of(*fields), 1000) if fields else ():
        with suppress(BadCell):
            fee = sheet.readers.money(cell) or 0
            balance += (fee > 0) - (fee < 0)
    return -1 if balance < 0 else 1


def _describe_export(sheet: Sheet) -> None:
    """A column counts as held if it is filled anywhere, even with zeros."""
    export = sheet.export
    for field, facet in _FEE_FIELDS.items():
        if field in sheet.places and any(str(cell).strip() for cell in sheet.cells_of(field)):
            export.facets |= {facet, "fees"} if facet == "commission" else {facet}
    if "cancelled" in sheet.places or any(str(cell).strip() for cell in sheet.cells_of("status")):
        export.facets.add("cancellations")
    export.has_till_numbers = "order" in sheet.places and _TILL.search(sheet.title_of("order")) is not None


ORDERS = Layout("orders", "orders", Row, lambda sheet: _Reader(sheet).lines())
