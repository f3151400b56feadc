"""The measures that every figure is made of, and how lines add up to them.

Each measure adds up over days and channels: an order has one moment and one channel, so it is never counted twice.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Sums(NamedTuple):
    sales: int = 0  # after discounts
    discounts: int = 0
    refunds: int = 0
    fees: int = 0
    profit: int = 0
    units: int = 0
    returned_units: int = 0
    uncosted_sales: int = 0
    costed_lines: int = 0
    uncosted_lines: int = 0
    orders: int = 0
    new_customers: int = 0

    @property
    def revenue(self) -> int:
        return self.sales - self.refunds

    def known_profit(self, shop_has_costs: bool) -> int | None:
        """With no line at all the profit is a true zero, but only in a shop that keeps costs."""
        return self.profit if self.costed_lines or (shop_has_costs and not self.uncosted_lines) else None


# The columns of a packed matrix that follow its key, which is the hour or the product's id.
HOUR_MEASURES = ("sales", "refunds", "units", "orders")
PRODUCT_MEASURES = ("sales", "refunds", "units", "profit", "uncosted_sales", "costed_lines", "uncosted_lines")


def add_up(parts: Iterable[Sums]) -> Sums:
    return Sums(*map(sum, zip(*parts, strict=True)))
