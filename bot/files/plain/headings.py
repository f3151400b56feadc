"""A grouped report gives an order, a document or a day a row of its own, above its goods."""

from bot.files.reading.sheet import Sheet
from bot.files.refusals import BadCell, Refused
from bot.shop.stored import SCALE


class Heading:
    """Its sum is held against its goods, so that neither a sale nor a deeper heading is taken for the other."""

    def __init__(self, sheet: Sheet, total: int | None) -> None:
        self._sheet, self._row_number, self._total = sheet, sheet.row_number, abs(total or 0)
        self._goods: list[int] = []

    def add(self, amount: int) -> None:
        self._goods.append(abs(amount))

    def close(self) -> None:
        sheet, gap = self._sheet, self._total - sum(self._goods)
        if not self._total or abs(gap) <= SCALE:
            return
        if not self._goods:
            sheet.skipped["headings"] -= 1
            sheet.reject(BadCell("empty", "name" if "name" in sheet.places else "sku"), self._row_number)
        elif gap < 0:
            raise Refused("grouped", file=sheet.grid.name, row=str(self._row_number))
        else:
            sheet.note("order_total_above", orders=1, amount=gap)
