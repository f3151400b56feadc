"""A catalogue with awkward names, and short ways to write the calls that a question should become."""

from dataclasses import replace

from bot.shop.catalogue import Catalogue, Product
from bot.understand import NOTHING, plain_plan
from tests.shops import NOW

TODAY = NOW.date()  # Wednesday 18 March 2026
_GOODS = {
    "MUG-W": ("Кружка белая", 1), "MUG-B": ("Кружка синяя", 1), "POT": ("Чайник медный", 1),
    "RUG": ("Коврик в прихожую", 2), "PLAID": ("Плед шерстяной", 2), "VASE": ("Ваза", 3),
    "SHELF": ("Полка настенная", 3), "MAY": ("Май", 3), "DOLL": ("Кукла Марта", 3),
}  # fmt: skip
SHOP = Catalogue(
    [Product(n, sku, name, category) for n, (sku, (name, category)) in enumerate(_GOODS.items(), 1)],
    {
        "category": {1: "Посуда", 2: "Текстиль", 3: "Декор"},
        "channel": {1: "Сайт", 2: "Ozon", 3: "Wildberries"},
        "region": {1: "Москва", 2: "Казань"},
        "coupon": {1: "ZIMA10", 2: "DRUG15"},
    },
)


def plan_of(conversation):
    """By the grammar alone. ` > ` parts the turns, and the vase leads every ranking."""
    plan = NOTHING
    for question in conversation.split(" > "):
        plan = plain_plan(question, SHOP, TODAY, plan)
        if plan and plan.calls and plan.calls[0].name == "rank_products":
            plan = replace(plan, ranked=(("product", "VASE"), ("product", "POT")))
    return plan


def sales(period, metric=None, **more):
    return ("get_sales", {"period": period, **({"metric": metric.split()} if metric else {}), **more})


def ranking(period, by="revenue", level="product", direction="top", limit=5, **more):
    given = {"period": period, "by": by, "level": level, "direction": direction, "limit": limit}
    return ("rank_products", given | more)


def basket(**quantities):
    return ("total", {"lines": [{"sku": sku, "qty": qty} for sku, qty in quantities.items()]})
