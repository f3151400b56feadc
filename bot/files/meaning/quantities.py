"""Finds a sales table's column of quantities: by its header, by arithmetic, or by asking."""

from statistics import median

from bot.files.meaning.arithmetic import agree, sizes, times
from bot.files.meaning.goods import MOST_ANSWERS
from bot.files.meaning.money import MOST_CANDIDATES, PRICES, TOTALS, candidates_for, unexplained_numbers
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.refusals import Answer, Question, Unsettled

Columns = list[SampleColumn]


def find_quantity(sample: Sample) -> None:
    sample.take("quantity", sorted(sample.with_role("quantity"), key=lambda column: not column.is_numeric))
    if not sample.wants("quantity") or "quantity" in sample.choices.lacking:
        return
    prices, totals = candidates_for(sample, "price", PRICES), candidates_for(sample, "amount", TOTALS)
    whole_totals = [column for column in totals if column.is_whole and prices]  # "Amount" may be a quantity too
    possible = [*sample.with_role("weight"), *unexplained_numbers(sample), *whole_totals]
    counts = [column for column in possible if column.nonzero and _may_count(column)]

    sample.take(
        "quantity", (column for column in possible[: 2 * MOST_CANDIDATES] if _multiplies(column, prices, totals))
    )
    if any("weight" in price.guess.ideas for price in prices):
        sample.take("quantity", sample.with_role("weight"))
    if len(counts) <= 1:
        sample.take("quantity", (column for column in possible if column.guess.role == "quantity"))
    if "quantity" not in sample.fields and (counts or not _has_a_row_for_each_unit(sample, prices, totals)):
        answers = [column.offered_as("quantity") for column in counts[:MOST_ANSWERS]]
        one_each = Answer("no_quantity", ("--without=quantity",))
        raise Unsettled(sample.grid.name, Question("quantity", [*answers, one_each], weighs_answers=True))


def _multiplies(column: SampleColumn, prices: Columns, totals: Columns) -> bool:
    """Whether it turns one of the prices into one of the totals."""
    units = sizes(column)
    sums = [sizes(total) for total in totals if total is not column]
    return any(agree(times(sizes(price), units), total, units) for price in prices for total in sums)


def _may_count(column: SampleColumn) -> bool:
    if column.guess.role == "quantity":
        return True
    return (column.is_whole or column.guess.role == "weight") and median(column.nonzero) < 1000


def _has_a_row_for_each_unit(sample: Sample, prices: Columns, totals: Columns) -> bool:
    """A price beside a total tells of a quantity. A price with no order may be a price list's."""
    if not sample.first_of("sku", "name"):
        return False
    return not prices if totals else "order" in sample.fields
