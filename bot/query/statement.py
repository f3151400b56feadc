"""The way from gross sales down to net profit, in lines that add up to the kopeck."""

from decimal import Decimal
from typing import NamedTuple

from bot.query.table import Comparison, Figures
from bot.shop.stored import FEE_KINDS, rounded

_ZERO = Decimal("0.00")
# Each subtotal, and what is taken off the one before to reach it.
STEPS = {
    "gross": (),
    "revenue": ("discounts", "refunds"),
    "payout": (*FEE_KINDS, "unsorted_fees"),
    "profit": ("cost",),
    "net_profit": ("expenses", "vat", "tax"),
}
LINES = tuple(name for subtotal, taken in STEPS.items() for name in (*taken, subtotal))


class StatementLine(NamedTuple):
    name: str  # a metric, `uncosted` for the sales that profit leaves out, or `rounding`
    amount: Decimal  # what is taken off is positive

    @property
    def is_subtotal(self) -> bool:
        return self.name in (*STEPS, "net_profit_at_most")


def lines_down_to(last: str, figures: Figures) -> tuple[StatementLine, ...]:
    """What is not known has no line, and a subtotal that is not known ends the way."""
    lines: list[StatementLine] = []
    reached: Decimal | None = None
    for subtotal, parts in STEPS.items():
        value = figures.get(subtotal)
        if value is not None:
            taken = [StatementLine(name, Decimal(amount)) for name in parts if (amount := figures.get(name))]
            if reached is not None:
                rest = reached - sum(line.amount for line in taken) - value
                name = "uncosted" if _leaves_out_sales(subtotal, figures, rest) else "rounding"
                lines += [*taken, StatementLine(name, rest)] if rest else taken
            lines.append(StatementLine(subtotal, reached := Decimal(value)))
        if subtotal == last:
            break
    return tuple(lines)


def _leaves_out_sales(subtotal: str, figures: Figures, rest: Decimal) -> bool:
    """Goods with no cost that were charged for and not sold are outside the profit, and inside the net profit."""
    is_large = abs(rest) > Decimal("0.05")
    return (is_large and subtotal in ("profit", "net_profit")) or (
        subtotal == "profit" and bool(figures.get("no_cost_percent"))
    )


def lines_down_to_at_most(figures: Figures) -> tuple[StatementLine, ...]:
    """While a cost is lacking: all the revenue, less all that is known."""
    lines, at_most = lines_down_to("payout", figures), Decimal(figures["net_profit_at_most"] or 0)
    known = ("cost", *STEPS["net_profit"])
    taken = [StatementLine(name, Decimal(amount)) for name in known if (amount := figures.get(name))]
    rest = lines[-1].amount - sum(line.amount for line in taken) - at_most
    return (
        *lines,
        *taken,
        *([StatementLine("rounding", rest)] if rest else []),
        StatementLine("net_profit_at_most", at_most),
    )


def revenue_causes(comparison: Comparison) -> dict[str, Decimal]:
    """More or fewer orders at the old average; refunds; and the rest, which is the change of the average order."""
    if not {"revenue", "refunds", "orders"} <= comparison.changes.keys():
        return {}
    now, before = comparison.now, comparison.before
    change = Decimal(now["revenue"] or _ZERO) - (before["revenue"] or _ZERO)
    refunds = Decimal(before["refunds"] or _ZERO) - (now["refunds"] or _ZERO)
    by_orders = change - refunds
    if now["orders"] and before["orders"]:
        earlier_sales = Decimal(before["revenue"] or _ZERO) + (before["refunds"] or _ZERO)
        by_orders = rounded(earlier_sales * (now["orders"] - before["orders"]) / before["orders"], 2)
    return {"orders": by_orders, "average_order": change - refunds - by_orders, "refunds": refunds}
