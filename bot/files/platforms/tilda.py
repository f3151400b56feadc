"""Tilda's list of leads: a row for each submitted form, with all of an order's items in one cell."""

from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.choices import SALE_ROW
from bot.files.facts import NO_STATUS
from bot.files.layout import Layout
from bot.files.lines import DELIVERED, NEW, PAID, lines_of, status_codes, times, too_large, unknown_status
from bot.files.order_totals import note_gaps, with_totals
from bot.files.reading.checks import Fault, Skip, filled
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet
from bot.files.refusals import Answer, Question, Unsettled
from bot.shop.stored import money

_ITEM = r"^(?P<name>.+?)(?: \((?P<sku>[^()]*)\))?(?: -)? ?[x×х] ?(?P<quantity>[\d.,]+) ?[≡=] ?(?P<figure>[^≡=]+?);?$"
_INBOX = ("входящие", "inbox", "incoming")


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


def _leads(sheet: Sheet) -> Iterator[pl.DataFrame]:
    if (items := sheet.whole(lambda rows: _items_of(sheet, rows))) is None:
        return
    items = items.with_columns(code=_statuses(sheet, items))
    is_unit_price = _is_unit_price(sheet, items)
    items = items.with_columns(amount=_amount(is_unit_price=is_unit_price))
    items = items.with_columns(listed=col("amount").sum().over("row"))
    gap = (col("total") - col("delivery").fill_null(0) - col("listed")).fill_null(0)
    note_gaps(sheet, items.filter(col("code") != NEW), "row", gap, "order_total_above", "order_total_below")
    lines = lines_of(items, "quantity", "amount", "listed", status=col("code"), off=(-gap).clip(0, col("listed")))
    yield with_totals(lines, "row", col("listed") - col("off"), col("off"))


def _items_of(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each item. `figure` is one unit's price in some shops' files, and the whole line's in others."""
    rows = rows.with_columns(code=status_codes(rows["status"], dict.fromkeys((*_INBOX, SALE_ROW), "")))
    rows = sheet.kept(rows, *filled("order", "date"), Skip(col("items").is_null(), "no_goods"), unknown_status())
    items = rows.with_columns(col("items").str.replace_all(r"(\d); ", "$1\n").str.split("\n")).explode("items")
    items = items.with_columns(col("items").str.replace_all(r"\s+", " ").str.strip_chars()).filter(col("items") != "")
    items = items.with_columns(col("items").str.extract_groups(_ITEM).struct.unnest())
    items = sheet.kept(items, Fault(col("name").is_null(), "item", "items", col("items")), by="row")
    items = sheet.with_parts_read(items, "items", "row", name="text", sku="text", quantity="quantity", figure="money")
    lacks_figures = col("quantity").is_null() | col("figure").is_null()
    return sheet.kept(items, Fault(lacks_figures, "empty", "items"), too_large(_amount(is_unit_price=True)), by="row")


def _statuses(sheet: Sheet, items: pl.DataFrame) -> pl.Expr:
    """Beside a paid lead, one that nobody has moved from the inbox is an abandoned cart.

    The owner's answer that such leads are sales is remembered, so it holds only for as long as none is marked as paid.
    """
    if items["code"].max() != NO_STATUS:
        sheet.export.facets.add("cancellations")
    if items["code"].is_between(PAID, DELIVERED).any():
        return col("code").replace(NO_STATUS, NEW)
    if (inbox := items.filter(col("status").is_in(_INBOX))).height:
        word = inbox["status"][0]
        answers = [Answer(f"leads_{meaning}", (f"--status={word}={meaning}",)) for meaning in (SALE_ROW, "new")]
        details: dict[str, object] = {"word": word, "rows": inbox["row"].n_unique()}
        raise Unsettled(sheet.grid.name, Question("unsorted_leads", answers, details, weighs_answers=True))
    if (items["status"] == SALE_ROW).any():
        return col("code").replace(NO_STATUS, PAID)
    if items["code"].min() == NO_STATUS:
        sheet.note("tilda_unsorted")
    return col("code")


def _amount(*, is_unit_price: bool) -> pl.Expr:
    return times(col("figure"), col("quantity")) if is_unit_price else col("figure")


def _is_unit_price(sheet: Sheet, items: pl.DataFrame) -> bool:
    """The order's total, though it holds delivery and a promo code too, is far nearer to one reading."""
    if sheet.places.keys() & {"price", "amount"}:
        return "price" in sheet.places
    if (several := items.filter(col("quantity") != 1)).is_empty():
        return False
    gaps = {way: (_amount(is_unit_price=way).sum().over("row") - col("total")).abs() for way in (True, False)}
    votes = [way for way in gaps if items.filter(col("total") != 0, 3 * gaps[way] < gaps[not way]).height]
    if len(votes) == 1:
        return votes[0]
    title = sheet.title_of("items")
    answers = [Answer(field, (f"--map={field}={title}",)) for field in ("price", "amount")]
    name, units, figure = several.select("name", "quantity", "figure").row(0)
    details: dict[str, object] = {"column": title, "cells": f"{name} x {units:g} ≡ {money(figure)}"}
    raise Unsettled(sheet.grid.name, Question("unit_or_line", answers, details, weighs_answers=True))


LEADS = Layout("tilda", "orders", Lead, _leads, needed=("order", "form", "date", "items"), channel="Tilda")
