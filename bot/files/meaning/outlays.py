"""Settles a sales table's cost and fees."""

from math import log
from statistics import pstdev

from bot.files.meaning import arithmetic
from bot.files.meaning.arithmetic import agree, sizes, times
from bot.files.meaning.money import ask_about, line_sums, units_of
from bot.files.meaning.samples import Sample, SampleColumn

_FEE_FIELDS = ("fee", "fee_percent", "fee_share", "order_fee")


def find_outlays(sample: Sample) -> None:
    if not sample.first_of("cost", "line_cost") and sample.wants("cost"):
        _find_cost(sample)
    if not sample.first_of(*_FEE_FIELDS) and sample.wants("fee"):
        _find_fee(sample)
    if (fee := sample.first_of(*_FEE_FIELDS)) and "total" not in fee.guess.ideas:
        sample.take("second_fee", (column for column in sample.with_role("fee") if _is_another_fee(column, fee)))
    for kind in ("logistics", "storage", "fines", "ads"):
        sample.take(kind, (column for column in sample.with_role(kind) if column.is_numeric))


def _find_cost(sample: Sample) -> None:
    # "Total Cost" may be what the buyer paid.
    lines, units = line_sums(sample), units_of(sample)
    costs = [c for c in sample.with_role("cost", "line_cost") if c.title == "cost" or not agree(lines, sizes(c), units)]
    for column in costs[:1]:
        sample.take("line_cost" if _is_of_the_line(sample, column) else "cost", [column])


def _is_of_the_line(sample: Sample, cost: SampleColumn) -> bool:
    lines, units = line_sums(sample), units_of(sample)
    for profit in sample.with_role("profit"):
        for is_of_the_line, costs in ((False, times(sizes(cost), units)), (True, sizes(cost))):
            left = [None if a is None or b is None else abs(a - b) for a, b in zip(lines, costs, strict=True)]
            if any(count != 1 for count in units) and agree(left, sizes(profit), units):
                return is_of_the_line
    if (grows := arithmetic.grows_with_quantity(sample, cost)) is not None:
        return grows
    if cost.guess.role == "line_cost" or cost.guess.ideas & {"unit", "piece", "price"} or cost.title == "cost":
        return cost.guess.role == "line_cost"
    if "sum" in cost.guess.ideas:
        return True
    rows = zip(sizes(cost), units, lines, strict=True)
    if _seems_of_the_line([(figure / line, count) for figure, count, line in rows if figure and count and line]):
        raise ask_about(sample, "cost", cost, cost.read_as("cost"), cost.read_as("line_cost"))
    return False


def _seems_of_the_line(shares: list[tuple[float, float]]) -> bool:
    """From each cost's share of its line's sum, and the units: a unit's cost would make losses, or wild margins."""
    losses = [share * count > 1 >= share for share, count in shares if count > 1]
    if not losses:
        return False
    spread_if_line = pstdev(log(share) for share, _ in shares)
    spread_if_unit = pstdev(log(share * count) for share, count in shares)
    return 2 * sum(losses) >= len(losses) or (len(shares) > 2 and 2 * spread_if_line < spread_if_unit)


def _is_another_fee(column: SampleColumn, first: SampleColumn) -> bool:
    """«Эквайринг» beside «Комиссия». The same header with «руб.» is the first fee again."""
    is_money = column.is_numeric and not column.has_percent_signs and not column.is_fractions
    is_first_again = not column.guess.ideas & {"paid", "deal"} and column.title[:5].lower() == first.title[:5].lower()
    return is_money and "total" not in column.guess.ideas and not is_first_again and column.cells != first.cells


def _find_fee(sample: Sample) -> None:
    columns = sample.with_role("fee", "fee_percent")
    # «Комиссия Ozon», "PayPal fee"
    columns = columns or [
        column for column in sample.with_role("fee", "fee_percent", sure=False) if _names_a_taker(column)
    ]
    if not columns:
        return
    totals = [column for column in columns if "total" in column.guess.ideas]
    # A rate goes before money that is another fee, since only money can be the second one.
    rates = [c for c in columns if c.guess.role == "fee_percent" and c.nonzero and _is_another_fee(columns[0], c)]
    fee = [*totals, *(rate for rate in rates if not _follows_from(sample, columns[0], rate)), *columns][0]
    lines = [line for line in line_sums(sample) if line]
    if fee.is_fractions and (fee.guess.role == "fee_percent" or max(fee.nonzero) * 50 < min(lines, default=0)):
        if fee.guess.role == "fee_percent" and max(fee.nonzero) > 0.5:
            raise ask_about(sample, "fee", fee, fee.read_as("fee_percent"), fee.read_as("fee_share"))
        sample.take("fee_share" if "money" not in fee.guess.ideas else "fee", [fee])
    elif fee.guess.role == "fee_percent":
        sample.take("fee_percent", [fee])
    elif doubts := _doubts_about_money(sample, fee):
        raise ask_about(sample, "fee", fee, *map(fee.read_as, ("fee", *doubts)))
    else:
        sample.take("fee", [fee])


def _follows_from(sample: Sample, fee: SampleColumn, rate: SampleColumn) -> bool:
    shares = [figure and figure / (1 if rate.is_fractions else 100) for figure in sizes(rate)]
    return agree(times(line_sums(sample), shares), sizes(fee), units_of(sample))


def _names_a_taker(column: SampleColumn) -> bool:
    takers = ("ozon", "озон", "wb", "вб", "wildberries", "маркет", "банк", "amazon", "etsy", "ebay", "paypal", "stripe")
    return any(taker in column.title.casefold() for taker in takers)


def _doubts_about_money(sample: Sample, fee: SampleColumn) -> list[str]:
    if fee.title == "fee" or fee.has_percent_signs or not fee.nonzero:
        return []
    lines = line_sums(sample)
    charged = {line for line, figure in zip(lines, fee.numbers, strict=True) if figure}
    # Money would follow the line's sum; a rate stays the same.
    if (
        fee.guess.ideas <= {"fee", "marketplace"}
        and max(fee.nonzero) <= 35
        and len(charged) > 2 * len(set(fee.nonzero))
    ):
        return ["fee_percent"]
    return ["order_fee"] if arithmetic.is_of_whole_orders(sample, fee, lines) else []
