"""Finds the fields of a plain table of goods."""

import re

from bot.files.goods.asking import GoodsRefused
from bot.files.goods.columns import GoodsColumns, as_kind
from bot.files.goods.cost_columns import check_cost_is_of_one, find_cost, is_foreign
from bot.files.goods.kinds import AN_ORDER, holds_purchases, is_a_list
from bot.files.goods.plain import GOODS_TABLE, layout_with
from bot.files.goods.spreads import Spread
from bot.files.goods.titles import is_what_can_be_sold, names_a_channel
from bot.files.layout import Layout
from bot.files.meaning.goods import find_goods
from bot.files.meaning.money import PRICES, TOTALS, ask_about
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.meaning.titles import skipping
from bot.files.refusals import Answer, Refused

_ON_THE_WAY = re.compile(
    r"в пути|заказ\w* (?:поставщик|на фабрик)|incoming|purchase order|supplier.{1,3}order|order to"
)
_NAMES_GOODS = ("sku", "code", "barcode", "name", "bare_name", "model")
_OF_A_COUNT = {"date", "time", "day", "stock"}
_SHORTEST_OWN_NUMBER = 5  # a shorter one beside the article is the row's number in some program


def goods_layout(sample: Sample) -> Layout | None:
    """Fills `sample.fields`, or raises the question that stands in the way. None for a table of something else."""
    if sample.said_to_hold in ("sales", "returns", "expenses") or sample.choices.lacking:
        return None
    table = GoodsColumns(sample)
    if sample.given.keys() - GOODS_TABLE.columns.keys() or not table.has(*_NAMES_GOODS):
        return None
    if holds_purchases(table):
        return _as_purchases(table)
    return _as_a_list(table) if is_a_list(table) else None


def _as_purchases(table: GoodsColumns) -> Layout:
    sample = table.sample
    codes = _find_goods(table)
    table.take("quantity", "to_order", "arrived", "quantity")
    table.take("date", "bought", "date")
    for field in ("packs", "expected", "came", "supplier", "place", "status"):
        table.take(field)
    sizes = {} if sample.first_of("quantity", "packs") else table.spreads()
    if not sample.first_of("quantity", "packs") and not any(spread.size for spread in sizes.values()):
        raise GoodsRefused("no_quantity", file=sample.grid.name)
    if "packs" in sample.fields and not table.has("pack", "quantity"):
        sample.fields["quantity"] = sample.fields.pop("packs")
    sold_for = [column for column in table.free(*PRICES) if column.guess.ideas & {"sale", "retail"}]
    sample.take("price", sold_for)
    find_cost(table, *PRICES)
    if not sample.first_of("cost", "pack_cost"):
        table.take("batch_cost", "batch_cost", "line_cost", "amount", "total_with_tax")
    is_ordered = bool(_ON_THE_WAY.search(table.title) or AN_ORDER.search(table.title)) or table.has("to_order")
    return layout_with(sample.fields, codes, sizes, holds_purchases=True, is_on_the_way=is_ordered)


def _as_a_list(table: GoodsColumns) -> Layout:
    sample = table.sample
    codes = _find_goods(table)
    # Beside a rate, a price is the supplier's.
    has_a_rate = "rate" in sample.fields or sample.choices.rate
    find_cost(table, *(PRICES if has_a_rate else ()))
    prices = [c for c in table.free(*PRICES) if not has_a_rate or not is_foreign(c)]
    sample.take("price", [*prices, *(c for c in sample.free() if c.guess.ideas == {"retail"})])
    table.take("service")
    table.take("for_reference")
    check_cost_is_of_one(table)
    spreads = _find_stock(table)
    _find_day(table, has_counts=bool(spreads or "stock" in sample.fields))
    if not (spreads or sample.first_of("price", "cost", "pack_cost", "batch_cost", "stock", "on_the_way")):
        _require_more_than_a_code(table, codes)
    return layout_with(sample.fields, codes, spreads)


def _find_goods(table: GoodsColumns) -> list[SampleColumn]:
    """Returns the columns of further codes."""
    sample = table.sample
    for field in ("barcode", "model", "parent", "size", "colour", "brand", "category", "currency", "rate", "pack"):
        table.take(field)
    table.take("size", "height")
    table.meant["code"] += _numbers_under_a_channel(table)
    table.take("sku", "sku", "code")
    codes = [column for column in table.free("sku", "code", "barcode") if _is_another_code(column)]
    sample.fields |= {f"code {column.place}": column for column in codes}
    table.take("name", "name")
    if "name" not in sample.fields:
        if sample.first_of("sku", "barcode", "model"):
            table.take("name", "bare_name")
        else:
            find_goods(sample)
    if codes and sample.first_of("size", "colour") and not sample.first_of("name", "model"):
        sample.take("name", (column for column in table.free("") if column.is_text and column.place == 0))
    if not sample.first_of("sku", "name", "barcode", "model"):
        raise Refused("no_code", file=sample.grid.name)
    return codes


def _numbers_under_a_channel(table: GoodsColumns) -> list[SampleColumn]:
    """Under a bare «Ozon» they may be codes, prices or stock. Beside other channels' codes they are codes."""
    if not any(names_a_channel(column.title) for column in table.meant["code"]):
        return []
    bare = (column for column in table.free("") if names_a_channel(column.title) and not column.guess.ideas)
    return [c for c in bare if c.is_whole and len(c.distinct) == len(c.nonzero) and min(c.nonzero, default=0) > 999]


def _find_stock(table: GoodsColumns) -> dict[SampleColumn, Spread]:
    sample = table.sample
    if "batch_cost" in sample.fields:
        table.take("quantity")
    spreads = table.spreads() if sample.wants("stock") else {}
    if spreads and not (table.is_titled_stock or table.has("stock") or all(s.is_sure for s in spreads.values())):
        if not sample.first_of("price", "cost") or all(spread.size for spread in spreads.values()):
            answers = [
                as_kind(sample, "stock"),
                *([as_kind(sample, "purchases")] if any(s.size for s in spreads.values()) else []),
            ]
            columns = ", ".join(column.title for column in list(spreads)[:6])
            raise table.question("grid", *answers, skipping(sample), columns=columns)
        spreads = {}
    if not spreads:
        sample.take("stock", sorted(table.free("stock"), key=_as_a_count))
        counts = [column for column in table.free("quantity") if not column.guess.ideas & {"sold", "sale"}]
        if table.is_titled_stock or table.has("place"):
            sample.take("stock", counts)
        elif counts and sample.wants("stock"):
            bought = [as_kind(sample, "purchases")] if table.has("supplier") else []
            answers = [counts[0].read_as("stock"), *bought, counts[0].ignored()]
            raise ask_about(sample, "undated_quantity", counts[0], *answers)
    if spreads or "stock" in sample.fields:
        sample.take("place", (column for column in table.free("place", "channel") if column not in spreads))
    table.take("on_the_way")
    if "on_the_way" in sample.fields:
        table.take("expected", "expected", "came")
    return spreads


def _find_day(table: GoodsColumns, *, has_counts: bool) -> None:
    sample = table.sample
    table.take("cost_from", "cost_from", "bought", "came")
    dates = [column for column in table.free("date") if column.is_dates]
    if has_counts:
        sample.take(
            "date",
            (
                c
                for c in (*dates, *table.free("stock", ""))
                if c.is_dates and c.guess.ideas <= _OF_A_COUNT and "date" in c.guess.ideas
            ),
        )
    elif dates and "cost_from" not in sample.fields:
        if "price" not in sample.fields and sample.first_of("cost", "pack_cost"):
            sample.take("cost_from", dates)
            return
        dated_costs = [dates[0].read_as("cost_from")] if "cost" in sample.fields else []
        sales = [Answer("sales_of_one_each", ("--without=quantity",))] if "price" in sample.fields else []
        raise ask_about(sample, "dated_list", dates[0], *sales, *dated_costs, dates[0].ignored("price_list"))


def _require_more_than_a_code(table: GoodsColumns, codes: list[SampleColumn]) -> None:
    sample = table.sample
    sums = [column for column in table.free(*TOTALS) if not column.guess.ideas & {"revenue", "sale", "total"}]
    if figures := [*sums, *table.unexplained()]:
        fields = map(figures[0].read_as, ("cost", "price", "stock"))
        raise ask_about(sample, "listed_figure", figures[0], *fields, figures[0].ignored())
    told = {"sku", "barcode", "name", "model", "parent", "category", "service", "size", "colour", "brand"}
    has_a_code = sample.first_of("sku", "barcode") or {"name", "model"} <= sample.fields.keys()
    if not has_a_code or len(told & sample.fields.keys()) + len(codes) < 2 or table.has(*TOTALS):
        raise Refused("no_date", file=sample.grid.name)


def _as_a_count(column: SampleColumn) -> tuple[bool, bool]:
    """The likeliest first. One of only ones and zeros may be a flag."""
    return max(column.nonzero, default=0) <= 1, not is_what_can_be_sold(column.title)


def _is_another_code(column: SampleColumn) -> bool:
    is_short = column.is_whole and max(column.nonzero, default=0) < 10 ** (_SHORTEST_OWN_NUMBER - 1)
    return not is_short or names_a_channel(column.title) or "sku" in column.guess.ideas
