"""Finds the cost of one unit, and never takes that of a pack, a batch or a summary for it."""

import re

from bot.files.goods.asking import GoodsAnswer, GoodsRefused
from bot.files.goods.columns import GoodsColumns
from bot.files.goods.titles import currency_of
from bot.files.meaning.money import TOTALS
from bot.files.meaning.samples import SampleColumn
from bot.files.refusals import Unsettled
from bot.shop.stored import DEFAULT_CURRENCY
from bot.shop.word_forms import fold

_OF_A_BATCH = re.compile(r"парти|batch")


def find_cost(table: GoodsColumns, *or_else: str) -> None:
    """One that is in the shop's money already wins over its source in another currency."""
    sample = table.sample
    columns = table.free("unit_cost", "cost")
    if not (table.has("quantity", "arrived", "to_order", "packs", "stock") or table.has_takings or table.spreads()):
        # With no quantity, «Себестоимость итого» is the sum of one unit's costs.
        columns = [c for c in table.free("batch_cost", "line_cost") if not _OF_A_BATCH.search(fold(c.title))] + columns
    columns = columns or ([] if table.has("pack_cost") else table.free(*or_else))
    columns.sort(key=lambda c: (not c.distinct, is_foreign(c), "себест" not in fold(c.title)))
    sample.take("cost", columns)
    if "cost" not in sample.fields:
        table.take("pack_cost")
    cost, pack = sample.first_of("cost", "pack_cost"), sample.fields.get("pack")
    if not cost or cost in sample.given.values():
        return
    if not currency_of(cost.title) and any(is_foreign(c) for c in sample.free()):
        sample.fields.pop("rate", None)
    if "pack_cost" in sample.fields and not pack:
        raise _about_cost(table, cost, "cost")
    is_unsaid = cost not in table.meant["unit_cost"] and "cost" in sample.fields and not table.has("pack_cost")
    if pack and is_unsaid and any(number != 1 for number in pack.nonzero):
        raise _about_cost(table, cost, "cost", "pack_cost")


def check_cost_is_of_one(table: GoodsColumns) -> None:
    """Beside takings, a cost is the sum for all that was sold."""
    sample = table.sample
    cost, price = sample.fields.get("cost"), sample.fields.get("price")
    if not cost:
        _find_cost_of_a_batch(table)
    elif cost in sample.given.values() or cost in table.meant["unit_cost"] or "price" in cost.guess.ideas:
        return
    elif table.has_takings and not price and table.has(*TOTALS):
        if not table.has("stock"):
            raise GoodsRefused("summary", file=sample.grid.name, column=cost.title)
        del sample.fields["cost"]
    elif _may_be_a_sum(table, cost, price):
        raise _about_cost(table, cost, "cost", *(["batch_cost"] if table.has("quantity", "stock") else []))


def _find_cost_of_a_batch(table: GoodsColumns) -> None:
    sums = table.free("batch_cost", "line_cost")
    if not sums or table.sample.first_of("batch_cost", "pack_cost"):
        return
    if table.has_takings and not table.has("stock"):
        raise GoodsRefused("summary", file=table.sample.grid.name, column=sums[0].title)
    if table.has("quantity") and not table.has_takings:
        table.take("batch_cost", "batch_cost", "line_cost")
    elif table.has("stock") and not table.has_takings:
        raise _about_cost(table, sums[0], "cost", "batch_cost")


def _may_be_a_sum(table: GoodsColumns, cost: SampleColumn, price: SampleColumn | None) -> bool:
    if price:
        return (table.has_takings or table.has("quantity", "stock")) and _is_mostly_above(cost, price)
    counts, sums = table.meant["quantity"], table.free(*TOTALS)
    if not (counts and sums):
        return table.has_takings
    rows = zip(cost.numbers, counts[0].numbers, sums[0].numbers, strict=True)
    return table.has_takings or any(abs((each or 0) * (units or 0) - (whole or 0)) > 1 for each, units, whole in rows)


def _about_cost(table: GoodsColumns, column: SampleColumn, *fields: str) -> Unsettled:
    answers = [GoodsAnswer(field, (f"--map={field}={column.title}",)) for field in fields]
    return table.question("cost_of_what", *answers, column.ignored(), column=column.title, cells=column.examples())


def is_foreign(column: SampleColumn) -> bool:
    return currency_of(column.title) not in ("", DEFAULT_CURRENCY)


def _is_mostly_above(one: SampleColumn, other: SampleColumn) -> bool:
    pairs = [(a, b) for a, b in zip(one.numbers, other.numbers, strict=True) if a and b]
    return 2 * sum(a > b for a, b in pairs) > len(pairs)
