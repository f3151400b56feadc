"""What a table's own figures prove about its money columns. Each test tolerates a few rows that do not fit."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from bot.files.meaning.samples import Sample, SampleColumn

Figures = Sequence[float | None]  # one for each sampled row
DiscountField = Literal["discount", "unit_discount", "discount_percent", "discount_share"]


class Discount(NamedTuple):
    column: SampleColumn
    field: DiscountField


def sizes(column: SampleColumn) -> list[float | None]:
    return [None if number is None else abs(number) for number in column.numbers]


def times(figures: Figures, factors: Figures) -> list[float | None]:
    return [None if a is None or b is None else a * b for a, b in zip(figures, factors, strict=True)]


def agree(left: Figures, right: Figures, units: Figures) -> bool:
    """To a cent for each unit, or to a whole where the right side is rounded to that."""
    compared = [(a, b, n or 1) for a, b, n in zip(left, right, units, strict=True) if a is not None and b is not None]
    slack = 0.51 if all(b.is_integer() and (b > 20 or not b) for _, b, _ in compared) else 0
    misses = sum(abs(a - b) > max(slack, 0.0101 * max(1, n)) for a, b, n in compared)
    return any(b for _, b, _ in compared) and 20 * misses <= len(compared)


def ways_to_read(column: SampleColumn) -> list[Discount]:
    """As a discount, the likeliest first."""
    percents: list[DiscountField] = ["discount_share"] if column.is_fractions else []
    if max(column.nonzero, default=0) <= 100:
        percents.append("discount_percent")
    money: list[DiscountField] = [] if column.has_percent_signs else ["discount", "unit_discount"]
    fields = percents if column.guess.role == "discount_percent" else [*money, *percents]
    return [Discount(column, field) for field in fields]


def less(gross: Figures, discount: Discount, units: Figures) -> list[float | None]:
    def off(whole: float, figure: float, count: float) -> float:
        factors = {"unit_discount": count, "discount_percent": whole / 100, "discount_share": whole}
        return figure * factors.get(discount.field, 1)

    rows = zip(gross, sizes(discount.column), units, strict=True)
    return [None if whole is None else whole - off(whole, figure or 0, count or 1) for whole, figure, count in rows]


def only_where(figures: Figures, column: SampleColumn) -> list[float | None]:
    """Rows with no discount fit every way of reading one, so they prove nothing."""
    return [figure if number else None for figure, number in zip(figures, column.numbers, strict=True)]


def with_extras(net: Figures, extras: Sequence[SampleColumn]) -> Iterator[tuple[Figures, tuple[SampleColumn, ...]]]:
    """The line's sum with each choice of tax and shipping on top, or fees taken off; with none of them first."""
    for count in range(min(3, len(extras)) + 1):
        for chosen in combinations(extras, count):
            figures = list(net)
            for column in chosen:
                figures = [
                    None if f is None else _with(f, column, n or 0) for f, n in zip(figures, sizes(column), strict=True)
                ]
            yield figures, chosen


def _with(figure: float, column: SampleColumn, number: float) -> float:
    # "Tax 5%" may hold either the rate, which has few values, or the money.
    if column.guess.role == "tax_rate" and column.has_few_values:
        return figure * (1 + number / (1 if column.is_fractions else 100))
    return figure + number if column.guess.role in ("tax", "tax_rate", "shipping") else figure - number


def grows_with_quantity(sample: Sample, column: SampleColumn) -> bool | None:
    """Whether one product's figure is in proportion to its quantity or stays the same. None where nothing shows."""
    if "quantity" not in sample.fields:
        return None
    figures, units = sizes(column), sizes(sample.fields["quantity"])
    grows = stays = compared = 0
    for rows in sample.rows_by("sku", "name"):
        pairs = [(figure, count) for row in rows if (figure := figures[row]) and (count := units[row])]
        for (figure, count), (next_figure, next_count) in pairwise(pairs):
            if count != next_count:
                compared += 1
                stays += figure == next_figure
                grows += abs(figure / count - next_figure / next_count) <= 0.011
    if 3 * max(grows, stays) < compared or grows == stays:
        return None
    return grows > stays


def is_of_whole_orders(sample: Sample, column: SampleColumn, lines: Figures) -> bool:
    """Whether the column repeats one figure on all of an order's lines, though the lines differ."""
    repeats = [
        len({column.numbers[row] for row in rows}) == 1
        for rows in sample.rows_by("order")
        if any(column.numbers[row] for row in rows) and len({lines[row] for row in rows}) > 1
    ]
    return bool(repeats) and all(repeats)
