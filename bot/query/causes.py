"""What a change is made of, in parts that add up to it exactly."""

from decimal import Decimal

from bot.query.comparison import sides_as_compared
from bot.query.engine import run
from bot.query.query import Query
from bot.query.statement import LINES, STEPS, revenue_causes
from bot.query.table import Comparison, Figures, Table
from bot.shop.snapshot import Shop
from bot.shop.stored import rounded

_ZERO = Decimal("0.00")
_TAKEN_FOR_PROFIT = tuple(name for name in LINES[LINES.index("revenue") : LINES.index("profit")] if name not in STEPS)


def figures_behind(lead: str) -> tuple[str, ...]:
    """Those that `causes_of` needs in the table's total."""
    of_revenue = ("orders", "average_order", "revenue", "refunds", "average_price", "sold_units")
    return (*of_revenue, *LINES) if lead in (*STEPS, "margin") else of_revenue


def causes_of(shop: Shop, table: Table, comparison: Comparison) -> dict[str, Decimal]:
    """Empty for a metric that has no parts."""
    lead = table.query.lead
    if lead == "revenue":
        return revenue_causes(comparison)
    if lead in ("average_order", "average_price"):
        parts = _of_an_average(shop, table, comparison)
    elif lead == "margin":
        parts = _of_the_margin(comparison)
    else:
        parts = _of_a_subtotal(lead, comparison) if lead in STEPS and lead != "gross" else {}
    return {name: amount for name, amount in parts.items() if amount}


def _known(figures: Figures, name: str) -> Decimal:
    return Decimal(figures.get(name) or _ZERO)


def _of_a_subtotal(lead: str, comparison: Comparison) -> dict[str, Decimal]:
    def change(name: str) -> Decimal:
        return _known(comparison.now, name) - _known(comparison.before, name)

    taken = [name for name in LINES[LINES.index("revenue") : LINES.index(lead)] if name not in STEPS]
    parts = {"revenue": change("revenue")} | {name: -change(name) for name in taken}
    rest = "uncosted" if comparison.now.get("no_cost_percent") else "rounding"
    return parts | {rest: change(lead) - sum(parts.values())}


def _of_the_margin(comparison: Comparison) -> dict[str, Decimal]:
    """How each line's share of revenue moved, in points."""

    def share(figures: Figures, name: str) -> Decimal:
        return 100 * _known(figures, name) / _known(figures, "revenue")

    now, before = comparison.now, comparison.before
    parts = {name: rounded(share(before, name) - share(now, name), 1) for name in _TAKEN_FOR_PROFIT}
    return parts | {"rounding": Decimal(comparison.changes["margin"].amount) - sum(parts.values())}


def _of_an_average(shop: Shop, table: Table, comparison: Comparison) -> dict[str, Decimal]:
    """The units in an order at the old price; the same products' prices; and the rest, which is what was chosen."""
    lead, now, before = table.query.lead, comparison.now, comparison.before
    if not (now["average_price"] and before["average_price"]):
        return {}
    parts, units = {}, Decimal(1)
    if lead == "average_order":
        units = units_in_an_order(now)
        parts["basket"] = rounded((units - units_in_an_order(before)) * _known(before, "average_price"), 2)
    parts["prices"] = rounded(units * _change_of_prices(shop, table, comparison), 2)
    return parts | {"mix": Decimal(comparison.changes[lead].amount) - sum(parts.values())}


def units_in_an_order(figures: Figures) -> Decimal:
    """From the two averages, since sales with no order number have units and make no order."""
    return _known(figures, "average_order") / _known(figures, "average_price")


def _change_of_prices(shop: Shop, table: Table, comparison: Comparison) -> Decimal:
    """For one unit. A channel has its own prices, so a product is set against itself on the same channel."""
    query = Query(table.period, ("sold_units", "sales"), table.query.filters, by=("product", "channel"))
    now, before = (
        {row.keys: row.figures for row in run(shop, side, table.assumed).rows}
        for side in sides_as_compared(shop.about, query, comparison)
    )
    dearer_by = _ZERO
    for keys, sold in now.items():
        if earlier_units := _known(before.get(keys, {}), "sold_units"):
            earlier_price = _known(before[keys], "sales") / earlier_units
            dearer_by += _known(sold, "sales") - earlier_price * _known(sold, "sold_units")
    return dearer_by / _known(comparison.now, "sold_units")
