"""Adds up the columns that may hold money and that no field reads, so that the receipt can name them."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from bot.files.reading.amounts import parse_number
from bot.files.reading.grid import Cells
from bot.files.refusals import BadCell


class UnreadMoney:
    def __init__(self, places: Iterable[int]) -> None:
        self._sums = dict.fromkeys(places, Decimal())
        self._numbers: Counter[int] = Counter()
        self._others: Counter[int] = Counter()

    def add(self, rows: Iterable[Cells]) -> None:
        if not self._sums:
            return
        batch = list(rows)
        for place in list(self._sums):
            for cell, times in Counter(cells[place] for cells in batch if place < len(cells)).items():
                self._add_cell(place, cell, times)
            if self._others[place] > self._numbers[place]:
                del self._sums[place]

    def sums(self) -> dict[int, Decimal]:
        """By the column's place, for those that hold anything but zeros."""
        return {place: total for place, total in self._sums.items() if self._numbers[place]}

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
