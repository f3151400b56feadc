"""Adds up the columns that may hold money and that no field reads, so that the receipt can name them."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

import polars as pl

from bot.files.reading.amounts import parse_number
from bot.files.reading.batches import cell_of
from bot.files.refusals import BadCell


class UnreadMoney:
    def __init__(self, places: Iterable[int]) -> None:
        self._sums = dict.fromkeys(places, Decimal())
        self._numbers: Counter[int] = Counter()
        self._others: Counter[int] = Counter()

    def add(self, cells: pl.Series) -> None:
        """A column that has turned out to hold text is not read any further."""
        self._sums = {place: total for place, total in self._sums.items() if self._holds_numbers(place)}
        self._count(cells, 1, self._sums)

    def take_back(self, cells: pl.Series) -> None:
        """For rows that were left out, such as totals."""
        self._count(cells, -1, self._sums)

    def take_over(self, place: int, cells: pl.Series) -> None:
        """For rows where a layout has read that column after all."""
        self._count(cells, -1, [place])

    def sums(self) -> dict[int, Decimal]:
        """By the column's place, for those that hold anything but zeros."""
        return {p: total for p, total in self._sums.items() if self._numbers[p] and self._holds_numbers(p)}

    def _holds_numbers(self, place: int) -> bool:
        return self._others[place] <= self._numbers[place]

    def _count(self, cells: pl.Series, sign: int, places: Iterable[int]) -> None:
        for place in places:
            for text, times in cells.struct.field(str(place)).drop_nulls().value_counts().iter_rows():
                self._add_cell(place, cell_of(text), sign * times)

    def _add_cell(self, place: int, cell: object, times: int) -> None:
        try:
            number, unit = parse_number(cell, lambda: "dot")
        except BadCell:
            number, unit = None, "text"
        if unit and not unit.isupper():
            self._others[place] += times
        elif number:
            self._numbers[place] += times
            self._sums[place] += number * times
