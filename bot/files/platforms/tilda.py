"""Tilda's list of leads: a row for each submitted form, with all of an order's items in one cell."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Annotated, NamedTuple

from bot.files.layout import Layout
from bot.files.order_totals import with_totals
from bot.files.plain.order_row import times
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet, needed
from bot.files.refusals import Answer, BadCell, NoData, Question, Unsettled
from bot.files.rows import NO_STATUS, Line
from bot.files.statuses import status_code
from bot.shop.stored import SALE, money

_ITEM = re.compile(
    r"(?P<name>.+?)(?: \((?P<sku>[^()]*)\))?(?: -)? ?[x×х] ?(?P<units>[\d.,]+) ?[≡=] ?(?P<figure>[^≡=]+?);?"
)
_UNSORTED = ("", "входящие", "inbox", "incoming")


class Lead:
    order: Annotated[str, Column("code", "tranid")]
    form: Annotated[str, Column("text", "formid")]
    date: Annotated[int | None, Column("moment", "Дата; Date; created")]
    items: Annotated[str, Column("long_text", "Товары в заказе; Товары; Products; Order items")]
    total: Annotated[int | None, Column("money", "Сумма заказа; Order amount; Order total")]
    delivery: Annotated[int | None, Column("money", "Стоимость доставки; Delivery price")]
    status: Annotated[str, Column("status", "Stage")]
    coupon: Annotated[str, Column("label", "Промокод; Promocode")]
    customer: Annotated[int, Column("customer", "Email; Телефон; Phone")]
    # The owner's answer names the column of items as one of these two.
    price: Annotated[str, Column("long_text")]
    amount: Annotated[str, Column("long_text")]


class _Item(NamedTuple):
    sku: str
    name: str
    units: float
    figure: int  # one unit's price in some shops' files, and the whole line's in others


def _leads(sheet: Sheet) -> Iterator[Line]:
    orders = list(sheet.each(lambda row: _parsed(row, sheet)))
    is_unit_price = _is_unit_price(orders, sheet)
    if all(status == NO_STATUS for _, status, _ in orders):
        sheet.note("tilda_unsorted")
    else:
        sheet.export.facets.add("cancellations")
    return chain.from_iterable(_order_lines(*order, sheet, is_unit_price=is_unit_price) for order in orders)


def _parsed(row: Lead, sheet: Sheet) -> tuple[Lead, int, list[_Item]]:
    needed(row.order, "order")
    needed(row.date, "date")
    if not row.items.strip():
        raise NoData("no_goods")
    items, read = [], sheet.readers
    for text in filter(None, map(read.text, re.split(r"\n|(?<=\d); ", row.items))):
        if not (match := _ITEM.fullmatch(text)):
            raise BadCell("item", "items", text)
        units, figure = needed(read.quantity(match["units"]), "items"), needed(read.money(match["figure"]), "items")
        items.append(_Item(match["sku"] or "", match["name"], units, figure))
    return row, NO_STATUS if row.status in _UNSORTED else status_code(row.status), items


def _sum_of(items: list[_Item], *, is_unit_price: bool) -> list[int]:
    return [times(item.figure, item.units) if is_unit_price else item.figure for item in items]


def _is_unit_price(orders: list[tuple[Lead, int, list[_Item]]], sheet: Sheet) -> bool:
    """The order's total, though it holds delivery and a promo code too, is far nearer to one reading."""
    if sheet.places.keys() & {"price", "amount"}:
        return "price" in sheet.places
    telling = [(row.total, items) for row, _, items in orders if any(item.units != 1 for item in items)]
    votes = set()
    for total, items in telling:
        gaps = {way: abs(sum(_sum_of(items, is_unit_price=way)) - (total or 0)) for way in (True, False)}
        votes |= {way for way in gaps if total and 3 * gaps[way] < gaps[not way]}
    if len(votes) == 1 or not telling:
        return True in votes
    title = sheet.title_of("items")
    answers = [Answer(field, (f"--map={field}={title}",)) for field in ("price", "amount")]
    item = next(item for item in telling[0][1] if item.units != 1)
    details: dict[str, object] = {"column": title, "cells": f"{item.name} x {item.units} ≡ {money(item.figure)}"}
    raise Unsettled(sheet.grid.name, Question("unit_or_line", answers, details, weighs_answers=True))


def _order_lines(row: Lead, status: int, items: list[_Item], sheet: Sheet, *, is_unit_price: bool) -> list[Line]:
    lines = [
        Line(
            order=row.order,
            at=row.date or 0,
            kind=SALE,
            quantity=item.units,
            amount=amount,
            sku=item.sku,
            name=item.name,
            status=status,
            customer=row.customer,
            coupon=row.coupon,
        )
        for item, amount in zip(items, _sum_of(items, is_unit_price=is_unit_price), strict=True)
    ]
    listed = sum(line.amount for line in lines)
    gap = 0 if row.total is None else row.total - (row.delivery or 0) - listed
    if gap:
        sheet.note("order_total_above" if gap > 0 else "order_total_below", orders=1, amount=abs(gap))
    off = min(listed, max(0, -gap))
    return with_totals(lines, listed - off, off)


LEADS = Layout("tilda", "orders", Lead, _leads, needed=("order", "form", "date", "items"), channel="Tilda")
