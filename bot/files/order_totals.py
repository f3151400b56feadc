"""For exports that give a discount or a refund only for the whole order."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, TypeVar

from bot.files.reading.sheet import Sheet
from bot.files.refusals import BadCell
from bot.files.rows import Line
from bot.shop.stored import REFUND

Row = TypeVar("Row")


def by_order(sheet: Sheet, check: Callable[[Any], Row], lines_of: Callable[[list[Row]], list[Line]]) -> Iterator[Line]:
    """Gathers each order's rows, wherever they stand. A row without a number continues the order above it."""
    orders: dict[str, tuple[int, list[Row]]] = {}
    number, skipped = "", 0

    def gather(row: Any) -> None:
        nonlocal number, skipped
        number = row.order or number
        checked = check(row)
        if not row.order and sheet.skipped["bad"] != skipped:
            number = ""  # the row that was skipped may have begun another order
        skipped = sheet.skipped["bad"]
        if not number:
            raise BadCell("empty", "order")
        orders.setdefault(number, (sheet.row_number, []))[1].append(checked)

    for _ in sheet.each(gather):
        pass
    for row_number, rows in orders.values():
        sheet.row_number = row_number
        try:
            yield from lines_of(rows)
        except BadCell as error:
            sheet.reject(error, row_number)


def spread(total: int, weights: Sequence[int]) -> list[int]:
    """Shares in proportion to the weights that add up to the total exactly."""
    weights = weights if any(weights) else [1] * len(weights)
    whole = sum(weights)
    return [after - before for before, after in pairwise([0, *(total * part // whole for part in accumulate(weights))])]


def with_totals(lines: Sequence[Line], net: int, discount: int) -> list[Line]:
    """The lines come to `net`, and `discount` is added to their own."""
    weights = [line.amount for line in lines]
    shares = zip(lines, spread(net, weights), spread(discount, weights), strict=True)
    return [line._replace(amount=amount, discount=line.discount + off) for line, amount, off in shares]


def refund_lines(
    sheet: Sheet, sales: Sequence[Line], refunded: int, at: int | None = None, already: int = 0
) -> list[Line]:
    """An order's refund, spread over its lines. Units come back only with the last of the money."""
    sold = sum(line.amount for line in sales)
    # The rest is shipping and tax, which never were revenue.
    refunded = min(abs(refunded), sold - already)
    if refunded <= 0:
        return []
    if at is None:
        sheet.note("undated_refunds", amount=refunded)
    return [
        line._replace(
            kind=REFUND,
            at=at or line.at,
            quantity=-line.quantity if already + refunded == sold else 0,
            amount=-share,
            discount=0,
            fee=0,
            fees=None,
        )
        for line, share in zip(sales, spread(refunded, [line.amount for line in sales]), strict=True)
    ]
