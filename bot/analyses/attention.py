"""The calls of «где я теряю деньги»."""

from typing import Any

STUCK_AFTER_DAYS = 3
RUNS_OUT_WITHIN_DAYS = 10
# A product with more returns than sales shows a loss too, but it was not sold at one.
AT_A_LOSS = ["profit < 0", "units > 0"]
UNSOLD_STOCK = ["sold_units = 0", "stock > 0"]


def checks(period: str, scope: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """`scope` may name a channel. A parcel that is simply on its way is no loss, so only unsent ones are looked at."""
    lowest = {"period": period, "direction": "bottom", "limit": 3}
    return [
        ("get_sales", {"period": period, "metric": ["fees", "revenue", "refunds", "discounts"], **scope}),
        ("rank_products", {**lowest, "by": "profit", "where": AT_A_LOSS, **scope}),
        ("rank_products", {"period": period, "by": "stock_value", "where": UNSOLD_STOCK, "limit": 3}),
        ("rank_products", {**lowest, "by": "stock_days", "where": [f"stock_days <= {RUNS_OUT_WITHIN_DAYS}"]}),
        ("get_orders", {"status": "to_ship", "older_than_days": STUCK_AFTER_DAYS, **scope}),
        ("get_product_interest", {"period": period}),
    ]
