"""Gives a sheet of order lines what it lacks from the file's other sheets: a price, a date, a mark of return."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice

from bot.files.meaning.money import PRICES, TOTALS
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.meaning.titles import holds_returns
from bot.files.reading.columns import header_of
from bot.files.reading.grid import Cells, Rows, text_at
from bot.shop.word_forms import fold

_OF_AN_ORDER = ("date", "time", "status", "customer", "region", "coupon", "channel", "order_discount")
_RETURNED = "Returned"
Key = tuple[str, ...]


def with_lookups(samples: list[Sample]) -> list[Sample]:
    """The samples, widened where they can be, without those that have nothing more to give."""
    widened, spent = [], []
    for sample in samples:
        if (
            sample.with_role("quantity")
            and sample.with_role("sku", "name")
            and sample.with_role("order", "date", "return_date")
        ):
            others = [other for other in samples if other is not sample]
            for other in others:
                if wider := _from_orders(sample, other):
                    sample = wider
                    spent.append(other)
                else:
                    sample = _from_products(sample, other) or sample
        widened.append(sample)
    return [new for new, old in zip(widened, samples, strict=True) if old not in spent]


def _from_orders(lines: Sample, other: Sample) -> Sample | None:
    """`other` has a row for each order, or for each returned one, and no products."""
    keys = _keys(lines, other, "order")
    if not keys or other.with_role("sku", "name", "bare_name", "quantity") or holds_returns(lines):
        return None
    if holds_returns(other):
        if other.with_role(*TOTALS, "refunded"):
            return None
        marks = other.with_role("returned", "return_date", "date")[:1]
        return _widened(lines, other, keys, marks, [_RETURNED])
    wanted = [found[0] for role in _OF_AN_ORDER if (found := other.with_role(role)) and not lines.with_role(role)]
    return _widened(lines, other, keys, wanted, [column.title for column in wanted]) if wanted else None


def _from_products(lines: Sample, other: Sample) -> Sample | None:
    """`other` is a price list, or the sales that the rows of a sheet of returns take back."""
    keys = _keys(lines, other, "sku") or _keys(lines, other, "name")
    if not keys or lines.with_role(*PRICES, *TOTALS, "refunded") or not (prices := other.with_role(*PRICES)[:1]):
        return None
    if other.with_role("quantity") and other.with_role("date"):
        of_order = _keys(lines, other, "order")
        if not of_order or not holds_returns(lines) or other.with_role("discount", "discount_percent"):
            return None
        keys += of_order
    wanted = prices + ([] if lines.with_role("name") else other.with_role("name")[:1])
    return _widened(lines, other, keys, wanted, [column.title for column in wanted])


def _keys(lines: Sample, other: Sample, role: str) -> list[tuple[SampleColumn, SampleColumn]]:
    """The pair of columns that name the same things. A sheet of products may call its code just "ID"."""
    for own in lines.with_role(role):
        for theirs in other.with_role(role, "bare_number" if role != "name" else "bare_name"):
            is_fit = theirs.guess.role == role or other.with_role("date" if role == "order" else "price")
            if is_fit and set(map(_key_of, own.distinct)) & set(map(_key_of, theirs.distinct)):
                return [(own, theirs)]
    return []


def _key_of(cell: object) -> str:
    return fold(str(cell)).removesuffix(".0")


def _widened(
    lines: Sample,
    other: Sample,
    keys: Sequence[tuple[SampleColumn, SampleColumn]],
    wanted: Sequence[SampleColumn],
    titles: list[str],
) -> Sample:
    found: dict[Key, Cells] = {}
    with closing(other.grid.rows()) as rows:
        for cells in islice(rows, other.header.row_number, None):
            key = tuple(_key_of(text_at(cells, theirs.place)) for _, theirs in keys)
            values = [cells[column.place] if column.place < len(cells) else "" for column in wanted] or ["yes"]
            # A key with two values has none, and the rows that need it are then named as lacking it.
            found[key] = values if found.setdefault(key, values) == values or titles == [_RETURNED] else []
    places = [own.place for own, _ in keys]
    grid = replace(lines.grid, rows=partial(_rows, lines, places, found, len(titles)), in_bulk=None)
    header = header_of([*lines.header.titles, *titles], lines.header.row_number)
    return Sample(grid, replace(header, id=lines.header.id), lines.choices, [*lines.lenders, other.grid.name])


def _rows(lines: Sample, places: list[int], found: dict[Key, Cells], count: int) -> Rows:
    width = len(lines.header.titles)
    with closing(lines.grid.rows()) as rows:
        for cells in rows:
            key = tuple(_key_of(text_at(cells, place)) for place in places)
            values = found.get(key) if all(key) else None
            yield [*cells[:width], *[""] * (width - len(cells)), *(values or [""] * count), *cells[width:]]
