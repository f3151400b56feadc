"""A head is a row with a date of its own. What it says of its order holds for the rows that continue it.

A grouped report gives an order, a document or a day a head with no goods, a heading, above its goods.
"""

import re
from collections.abc import Iterable, Iterator

import polars as pl
from polars import col

from bot.files.choices import SALE_ROW
from bot.files.order_totals import breaks_above
from bot.files.plain.order_row import HAS_CHARGES
from bot.files.reading.checks import Fault, Skip
from bot.files.reading.sheet import Sheet
from bot.files.reading.values import mapped
from bot.files.refusals import BadCell, Refused
from bot.files.statuses import DOCUMENT, row_kind
from bot.shop.stored import DAY, SCALE

_OF_THE_ORDER = ("kind", "status", "second_status", "customer", "channel", "region", "coupon")


def with_documents_read(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    """«Реализация 123 от 12.11.2026» gives a row its kind, number and date. Adds `is_document` and `is_product`."""
    shares_a_column = sheet.places.get("kind", -1) == sheet.places.get("name")
    is_product = col("sku").is_not_null() | col("name").is_not_null()
    own_kind = pl.lit(None, pl.String) if shares_a_column else col("kind")
    found = pl.coalesce(
        pl.when(col(field).str.contains(" от ", literal=True)).then(field) for field in ("kind", "order")
    )
    texts = rows.select(found).to_series()
    kinds = mapped(texts, lambda text: (match := DOCUMENT.fullmatch(text)) and match[1].casefold(), pl.String)
    if kinds.null_count() == len(kinds):
        return rows.with_columns(kind=own_kind, is_document=False, is_product=is_product)
    numbers = mapped(texts, lambda text: (match := DOCUMENT.fullmatch(text)) and _number_of(match), pl.String)
    dates = mapped(texts, lambda text: (match := DOCUMENT.fullmatch(text)) and sheet.readers.moment(match[3]), pl.Int64)
    is_document = pl.lit(kinds.is_not_null())
    return rows.with_columns(
        kind=pl.coalesce(pl.lit(kinds), own_kind),
        order=col("order").fill_null(numbers),
        date=col("date").fill_null(dates),
        is_document=is_document,
        is_product=is_product & ~(is_document & shares_a_column),
    )


def _number_of(document: re.Match[str]) -> str:
    """Each kind of document is numbered apart."""
    kind, number = document[1].casefold(), document[2].upper()
    return number if row_kind(kind) == SALE_ROW else f"{kind} {number}"


def cut_at_heads(sheet: Sheet, batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The same rows, in batches of which none continues the one before."""
    stands_alone = col("date").is_not_null() & (col("order").is_not_null() | ("order" not in sheet.places))
    waiting: list[pl.DataFrame] = []
    for rows in batches:
        cut = rows.select(stands_alone.arg_true().last()).item()
        if cut is not None and waiting:
            yield pl.concat([*waiting, rows[:cut]], rechunk=True)
            waiting, rows = [], rows[cut:]
        waiting.append(rows)
    if waiting:
        yield pl.concat(waiting, rechunk=True)


def under_heads(sheet: Sheet, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of goods, each with its order's number, date and `head`; and the headings that give a sum."""
    is_head, is_numbered = col("date").is_not_null(), col("order").is_not_null()
    has_numbers, has_goods = "order" in sheet.places, bool(sheet.places.keys() & {"sku", "name"})

    def above(field: pl.Expr, source: pl.Expr = is_head) -> pl.Expr:
        return field.gather(pl.when(source).then(pl.int_range(pl.len())).forward_fill())

    opens_an_order = is_head & (is_numbered | (not has_numbers))
    rows = rows.with_columns(number=above(col("order"), opens_an_order), day=col("date") // DAY)
    continues = col("is_product") & (~is_numbered | col("order").eq_missing(col("number")))
    rows = rows.with_columns(breaks=(~is_head & ~continues).cum_sum() + breaks_above(sheet))
    is_in_reach = col("breaks") == above(col("breaks"), opens_an_order)
    has_no_figures = col("is_document") | (col("price").is_null() & ~HAS_CHARGES)
    moment = pl.coalesce(col("day") * DAY + col("time"), "date")
    rows = rows.with_columns(
        *(col(field).fill_null(above(col(field))) for field in _OF_THE_ORDER if field in (*sheet.places, "kind")),
        is_placed=(is_in_reach & (above(col("day")) == above(col("day"), opens_an_order))).fill_null(False),
        is_heading=is_head & ~col("is_product") & has_no_figures & has_goods,
        is_head=is_head,
        lacks_a_number=is_head & ~is_numbered & has_numbers,
        head=above(col("row")),
        head_total=above(col("order_total")),
        date=above(moment),
        date_offset=above(pl.when(col("time").is_null()).then("date_offset")),
        order="number",
    )
    headings = rows.filter("is_heading", "is_placed", col("amount") != 0).select("head", total=col("amount").abs())
    rows = sheet.kept(
        rows.with_columns(
            is_undated=~col("is_head") & col("order").is_null() & ~above(col("is_heading"), col("is_head"))
        ),
        Fault(~col("is_placed") & ~col("is_head"), "empty", "date"),
        Fault(~col("is_placed"), "empty", "order"),
        Skip(col("is_heading"), "headings"),
    )
    return rows, headings


def note_borrowings(sheet: Sheet, rows: pl.DataFrame) -> None:
    for remark, mark in (("dates_from_above", "is_undated"), ("numbers_from_above", "lacks_a_number")):
        if count := int(rows[mark].sum()):
            sheet.note(remark, rows=count)


def check_headings(sheet: Sheet, headings: pl.DataFrame, rows: pl.DataFrame) -> None:
    """A heading's sum is held against its goods, so that neither a sale nor a deeper heading is taken for the other."""
    if headings.is_empty():
        return
    goods = rows.group_by("head").agg(listed=col("net").sum())
    for row, total, listed in headings.join(goods, "head", "left", maintain_order="left").iter_rows():
        if abs(total - (listed or 0)) <= SCALE:
            continue
        if listed is None:
            sheet.remarks.skipped["headings"] -= 1
            sheet.bad_rows.reject(BadCell("empty", "name" if "name" in sheet.places else "sku"), row)
        elif listed > total:
            raise Refused("grouped", file=sheet.grid.name, row=str(row))
        else:
            sheet.note("order_total_above", orders=1, amount=total - listed)
