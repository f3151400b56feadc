"""Settles a sales table's money: unit or line, percent or money, tax inside or on top."""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from bot.files.meaning import arithmetic
from bot.files.meaning.arithmetic import Discount, Figures, agree, sizes, times
from bot.files.meaning.goods import MOST_ANSWERS
from bot.files.meaning.rivals import check_for_rivals
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.meaning.vocabulary import NO_FIGURES
from bot.files.reading.grid import MergedNumber
from bot.files.refusals import Answer, Question, Refused, Unsettled
from bot.files.tax_rates import is_tax_inside

PRICES = ("price", "net_price", "price_with_tax")
TOTALS = ("amount", "gross", "order_total", "total_with_tax")
_DISCOUNT_FIELDS = ("discount", "unit_discount", "discount_percent", "discount_share", "order_discount")
_EXTRAS = ("tax", "tax_rate", "shipping", "fee", "logistics")
MOST_CANDIDATES = 6


class _Formula(NamedTuple):
    """`base`, less the discount and with the extras, gives `result`."""

    base: SampleColumn
    base_field: str
    discount: Discount | None
    extras: tuple[SampleColumn, ...]
    result: SampleColumn


def find_money(sample: Sample) -> None:
    formula = next(_formulas(sample), None)
    if formula:
        _follow(sample, formula)
    else:
        _go_by_headers(sample)
        check_for_rivals(sample)
        _find_shipping(sample)
    _find_discount(sample, formula)
    _find_second_discount(sample)
    _find_tax(sample, formula)


def units_of(sample: Sample) -> Figures:
    quantity = sample.fields.get("quantity")
    return sizes(quantity) if quantity else [1.0] * len(sample.columns[0].cells)


def line_sums(sample: Sample) -> Figures:
    if total := sample.first_of("amount", "gross"):
        return sizes(total)
    return times(sizes(sample.first_of("net_price", "price") or sample.columns[0]), units_of(sample))


def unexplained_numbers(sample: Sample) -> list[SampleColumn]:
    """Columns of numbers whose header says nothing sure, or nothing at all."""
    columns = [*sample.with_role(*PRICES, *TOTALS, "quantity", sure=False), *sample.with_role("", sure=None)]
    columns = [column for column in columns if not column.guess.ideas & {*NO_FIGURES, "percent", "stock"}]
    return [column for column in columns if column.is_numeric and column.nonzero]


def ask_about(sample: Sample, topic: str, column: SampleColumn, *answers: Answer) -> Unsettled:
    details: dict[str, object] = {"column": column.title, "cells": column.examples()}
    return Unsettled(sample.grid.name, Question(topic, answers, details, weighs_answers=topic not in ("fee", "cost")))


def candidates_for(sample: Sample, field: str, roles: tuple[str, ...]) -> list[SampleColumn]:
    if not sample.wants(field):
        return [sample.fields[field]] if field in sample.fields else []
    return [column for column in sample.with_role(*roles) if column.is_numeric][:MOST_CANDIDATES]


def _formulas(sample: Sample) -> Iterator[_Formula]:
    """Those that the rows bear out, the most telling first."""
    units, unexplained = units_of(sample), unexplained_numbers(sample)[:MOST_CANDIDATES]
    prices, totals = candidates_for(sample, "price", PRICES), candidates_for(sample, "amount", TOTALS)
    if any(count not in (None, 1) for count in units):
        prices += [*unexplained, *sample.with_role("cost")] if sample.wants("price") and not prices else []
        totals += unexplained if sample.wants("amount") else []
    bases = [(column, "price", times(sizes(column), units)) for column in prices]
    bases += [
        (column, "gross", sizes(column))
        for column in totals
        if sample.wants("gross") and column not in sample.given.values()
    ]
    extras = [column for column in sample.with_role(*_EXTRAS, sure=None) if column.nonzero][:4]
    for discount in (*_discounts(sample), None):
        for base, field, gross in bases:
            net = arithmetic.only_where(arithmetic.less(gross, discount, units), discount.column) if discount else gross
            for figures, chosen in arithmetic.with_extras(net, extras):
                for result in totals:
                    is_telling = field == "price" or discount or chosen
                    if is_telling and result is not base and agree(figures, sizes(result), units):
                        yield _Formula(base, field, discount, chosen, result)


def _discounts(sample: Sample) -> list[Discount]:
    if given := [Discount(sample.given[f], f) for f in _DISCOUNT_FIELDS[:-1] if f in sample.given]:  # type: ignore[arg-type]
        return given
    columns = sample.with_role("discount", "discount_percent", "order_discount", sure=None)[:3]
    ways = [way for column in columns if column.nonzero for way in arithmetic.ways_to_read(column)]
    return [way for way in ways if sample.wants(way.field)]


def _follow(sample: Sample, formula: _Formula) -> None:
    """A result with tax, shipping or fees in it is not the line's revenue, so then the base alone is read."""
    base, field, discount, extras, result = formula
    if discount:
        sample.fields[discount.field] = discount.column
    if field == "gross" and not discount:
        sample.take("amount", [base])
        return
    is_net_price = base.guess.role == "net_price" and not discount and base not in sample.given.values()
    sample.take("net_price" if is_net_price else field, [base])
    if is_net_price:
        sample.take("price", sample.with_role("price"))
    if extras:
        return
    discounted = [c for c in sample.with_role("amount") if "net" in c.guess.ideas and c is not result and c.is_numeric]
    if discount is None and not is_net_price:
        sample.take("net_price", sample.with_role("net_price"))
        if discounted or "net_price" in sample.fields or "gross" in result.guess.ideas:
            sample.take("amount", discounted)
            return
    sample.take("amount", [result])


def _go_by_headers(sample: Sample) -> None:
    """No column follows from the others. Where a price and a sum are both read, each row is checked as it comes."""
    for field in ("price", "net_price"):
        sample.take(field, _numbers_first(sample.with_role(field)))
    if not sample.first_of("price", "net_price"):
        sample.take(
            "price", sample.with_role("price_with_tax")[:1] if len(sample.with_role("price_with_tax")) == 1 else ()
        )
    price = sample.first_of("net_price", "price")
    totals = _numbers_first(sample.with_role("amount", "gross", "order_total"))
    if price and sample.wants("amount"):
        lines = line_sums(sample)
        of_orders = [
            c for c in totals if c.guess.role == "order_total" or arithmetic.is_of_whole_orders(sample, c, lines)
        ]
        sample.take("order_total", of_orders if "order" in sample.fields else ())
        totals = [column for column in totals if column not in of_orders]
    if totals and not sample.first_of("amount", "gross") and (price or "order_total" not in sample.given):
        sample.take("gross" if totals[0].guess.role == "gross" else "amount", totals)
    total = sample.first_of("amount", "gross")
    if price and total:
        _check_pair(sample, price, total)
    elif column := price or total:
        _check_alone(sample, column, is_total=price is None)
    elif "order_total" not in sample.fields or "order" not in sample.fields:
        raise _which_is_money(sample)


def _numbers_first(columns: list[SampleColumn]) -> list[SampleColumn]:
    return sorted((column for column in columns if column.distinct), key=lambda column: not column.is_numeric)


def _check_pair(sample: Sample, price: SampleColumn, total: SampleColumn) -> None:
    """A sum below price × quantity is a discount. One that equals the price, whatever the quantity, is not."""
    units = units_of(sample)
    several = [figure if count not in (None, 1) else None for figure, count in zip(sizes(price), units, strict=True)]
    if agree(several, sizes(total), units) and total not in sample.given.values():
        raise ask_about(sample, "disagree", total, price.ignored("trust_amount"), total.ignored("trust_price"))


def _check_alone(sample: Sample, column: SampleColumn, *, is_total: bool) -> None:
    if is_total and "order" not in sample.fields and any(isinstance(cell, MergedNumber) for cell in column.cells):
        raise Refused("merged_sums", file=sample.grid.name, column=column.title)
    if column in sample.given.values():
        return
    goods = sample.first_of("sku", "name")
    lines = [float(hash(word)) for word in goods.words] if goods else []
    if is_total and lines and column.title.lower() != "amount" and arithmetic.is_of_whole_orders(sample, column, lines):
        raise ask_about(sample, "repeated_total", column, column.read_as("order_total"), column.read_as("amount"))
    if arithmetic.grows_with_quantity(sample, column) is (not is_total):
        raise ask_about(sample, "unit_or_line", column, column.read_as("price"), column.read_as("amount"))


def _which_is_money(sample: Sample) -> Refused:
    columns = [
        *sample.with_role(*PRICES, *TOTALS),
        *unexplained_numbers(sample),
        *sample.with_role("cost", "line_cost"),
    ]
    if not columns:
        return Refused("no_money", file=sample.grid.name)
    answers = []
    is_one_each = all(count in (None, 1) for count in units_of(sample))
    for column in columns[: MOST_ANSWERS // 2]:
        for field in ("amount",) if is_one_each else ("price", "amount"):
            answers.append(Answer(f"column_as_{field}", column.read_as(field).options, column.title, column.examples()))
    return Unsettled(sample.grid.name, Question("money", answers, weighs_answers=True))


def _find_discount(sample: Sample, formula: _Formula | None) -> None:
    """For a discount that no formula took in."""
    columns = sample.with_role("discount", "discount_percent", "order_discount")
    columns = [column for column in columns if column.is_numeric or not column.distinct]
    if sample.first_of(*_DISCOUNT_FIELDS, "net_price") or not columns or not sample.wants("discount"):
        return
    column = next((column for column in columns if column.nonzero), columns[0])
    ways = arithmetic.ways_to_read(column)
    if formula and column.nonzero and "amount" in sample.fields and sample.fields["amount"] is formula.result:
        # Price × quantity is the sum, so the discount is either in the price already or still to be taken off.
        taken_off = [
            Answer(way.field, (*column.read_as(way.field).options, *formula.result.ignored().options)) for way in ways
        ]
        raise ask_about(sample, "discount", column, *taken_off, column.ignored("discount_is_in_price"))
    if not ways:
        return
    if column.guess.role == "discount_percent" or column.has_percent_signs:
        sample.take("discount" if column.guess.role != "discount_percent" else ways[0].field, [column])
    elif column.is_fractions and "money" not in column.guess.ideas and _is_tiny_beside_lines(sample, column, 0.1):
        sample.take("discount_share", [column])
    elif column.guess.role == "order_discount" and "order" in sample.fields:
        sample.take("order_discount", [column])
    elif doubts := _doubts_about_money(sample, column):
        raise ask_about(sample, "discount", column, *map(column.read_as, ("discount", *doubts)))
    else:
        sample.take("unit_discount" if column.guess.ideas & {"unit", "piece"} else "discount", [column])


def _find_second_discount(sample: Sample) -> None:
    """With no sum to hold it against, it may be one more discount or the first one said another way."""
    first = sample.fields.get("discount")
    if first is None or first.title == "discount" or sample.first_of("amount", "net_price"):
        return
    for column in sample.with_role("discount", sure=None):
        if column.nonzero and not column.has_percent_signs and sample.wants("second_discount"):
            raise ask_about(sample, "discount", column, column.read_as("second_discount"), column.ignored())


def _find_shipping(sample: Sample) -> None:
    """A bare total may hold the delivery, and with no price nothing shows whether it does."""
    total = sample.first_of("amount", "order_total")
    if not total or sample.first_of("price", "net_price", "gross"):
        return
    if total.guess.role != "order_total" and total.guess.ideas - {"sum", "money"} != {"total"}:
        return
    for column in sample.with_role("shipping"):
        if column.is_numeric and column.nonzero and sample.wants("shipping"):
            raise ask_about(sample, "shipping", column, column.read_as("shipping"), column.ignored("shipping_is_apart"))


def _doubts_about_money(sample: Sample, column: SampleColumn) -> list[str]:
    """What else than the line's own money a discount may be. The plain format's own name is taken at its word."""
    if column.title == "discount" or not column.nonzero:
        return []
    doubts = []
    if column.guess.ideas <= {"discount", "flag"} and max(column.nonzero) <= 100:
        are_round = len(set(column.nonzero)) > 2 and all(number % 5 == 0 for number in column.nonzero)
        if _is_tiny_beside_lines(sample, column, 0.03) or (are_round and max(column.nonzero) <= 50):
            doubts.append("discount_percent")
    if arithmetic.is_of_whole_orders(sample, column, line_sums(sample)):
        doubts.append("order_discount")
    return doubts


def _is_tiny_beside_lines(sample: Sample, column: SampleColumn, share: float) -> bool:
    shares = [figure / line for figure, line in zip(sizes(column), line_sums(sample), strict=True) if figure and line]
    return bool(shares) and median(shares) < share


def _find_tax(sample: Sample, formula: _Formula | None) -> None:
    """Tax is outside revenue, so it is read only where it is inside the line's sum and must come off."""
    taxes = [column for column in sample.with_role("tax") if column.nonzero and not column.has_percent_signs]
    if not taxes or (formula and taxes[0] in formula.extras):
        return
    tax = taxes[0]
    is_inside = "included" in tax.guess.ideas or is_tax_inside(line_sums(sample), tax.numbers)
    total = sample.fields.get("amount")
    if is_inside:
        sample.take("tax", [tax])
    elif is_inside is None and total and "total" in total.guess.ideas and not formula and sample.wants("tax"):
        raise ask_about(sample, "tax", tax, tax.read_as("tax"), tax.ignored("tax_is_on_top"))
