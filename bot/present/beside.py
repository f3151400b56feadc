"""The figures that an answer works out besides the asked one: to show next to it, and for «Как посчитано»."""

from functools import cache

from bot.query.dimensions import DIMENSIONS
from bot.query.metrics import METRICS, base_of, is_about_stock
from bot.query.statement import LINES, STEPS
from bot.shop.stored import FEE_KINDS
from bot.words.wording import fields_under

# What an owner would ask next.
SHOWN_BESIDE = {
    "revenue": ("orders", "average_order", "units"),
    "orders": ("revenue", "average_order"),
    "units": ("revenue", "returned_units"),
    "average_order": ("orders", "revenue"),
    "average_price": ("sold_units",),
    "gross": ("discounts", "revenue"),
    "discounts": ("discounts_percent",),
    "refunds": ("returned_units", "return_rate"),
    "returned_units": ("refunds", "return_rate"),
    "return_rate": ("returned_units", "sold_units"),
    "cancelled_orders": ("cancel_rate",),
    "cancel_rate": ("cancelled_orders",),
    "fees": ("fees_share", *FEE_KINDS, "unsorted_fees"),
    "commission": ("commission_share", "fees"),
    "logistics": ("logistics_share",),
    "ads": ("ad_share",),
    "fees_share": ("fees", "revenue"),
    "commission_share": ("commission", "revenue"),
    "logistics_share": ("logistics", "revenue"),
    "ad_share": ("ads", "revenue"),
    "markup": ("revenue", "cost"),
    "payout": ("revenue", "fees"),
    "profit": ("margin", "revenue"),
    "margin": ("profit", "revenue"),
    "net_profit": ("profit", "expenses", "vat", "tax"),
    "full_profit": ("profit", "shared_charges"),
    "tax": ("income",),
    "paid": ("points", "revenue"),
    "commission_rate": ("commission", "sales"),
    **{f"{kind}_share": (kind, "revenue") for kind in ("storage", "fines", "other")},
    "discount_room": ("profit", "average_price"),
    "repeat_rate": ("customers", "repeat_customers"),
    "stock_value": ("stock",),
    "stock_days": ("stock",),
    "reorder": ("stock", "units"),
}
_FROM_REVENUE = ("gross", "discounts", "sales", "refunds", "paid", "average_order", "ad_share", "tax")


def is_a_long_list(by: tuple[str, ...]) -> bool:
    return any(not DIMENSIONS[name].has_own_order and name != "channel" for name in by)


@cache
def beside_total(lead: str, by: tuple[str, ...]) -> tuple[str, ...]:
    if is_a_long_list(by):
        return ()
    subtotal = subtotal_under(lead)
    way_down = LINES[: LINES.index(subtotal) + 1] if subtotal else ()
    return tuple(dict.fromkeys((*SHOWN_BESIDE.get(lead, ()), *way_down, *figures_in_its_sum(lead))))


def figures_in_its_sum(metric: str) -> list[str]:
    """Those that its arithmetic in metrics.toml names. An average has the sum that it divides, and the divisor."""
    base, _, each = metric.partition("_per_")
    if each:
        return [base, *{"unit": ["units"], "order": ["orders"]}.get(each, [])]
    return [name for name in dict.fromkeys(fields_under(f"metrics.metric.{metric}.sum")) if name in METRICS]


def beside_rows(lead: str, by: tuple[str, ...]) -> tuple[str, ...]:
    if is_about_stock(lead):
        return ("stock",)
    if by == ("weekday",) and lead == base_of(lead) and f"{lead}_per_day" in METRICS:
        return (f"{lead}_per_day",)
    return ()


def subtotal_under(metric: str) -> str | None:
    """The subtotal of the statement that the metric is, or is worked out from."""
    if metric in STEPS:
        return metric
    if METRICS[metric].rests_on_cost:
        return "profit"
    if metric == "fees":
        return "payout"
    return "revenue" if metric in _FROM_REVENUE else None
