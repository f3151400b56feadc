"""Tells purchases, and lists of goods or stock, from sales."""

import re

from bot.files.goods.columns import COSTS, GoodsColumns, as_kind
from bot.files.meaning.money import PRICES, TOTALS
from bot.files.meaning.titles import skipping
from bot.files.refusals import Answer
from bot.files.statuses import names_sales
from bot.shop.word_forms import fold

_OF_PURCHASES = re.compile(
    r"\b(?:закуп(?:к\w+|ок)|поступлени\w+|приходы?|поставк[аи]|поставщик\w*|в пути|suppliers?|procurement|incoming)\b"
)
AN_ORDER = re.compile(r"\b(?:заказ от|order of) \d")  # as Polka heads its order to a supplier
_OF_PRICES = re.compile(r"прайс|цены|price ?list")
_TO_A_BUYER = re.compile(r"доставк|deliver")


def holds_purchases(table: GoodsColumns) -> bool:
    """What the shop bought has the same columns as what it sold."""
    if table.sample.said_to_hold:
        return table.sample.said_to_hold == "purchases"
    if not table.has("quantity", "arrived", "packs", "to_order") or table.has("customer", "kind", "coupon", "fee"):
        return False
    # In a table of stock, «Заказать» is only a plan.
    if table.has("stock") and not (table.has("to_order") and _OF_PURCHASES.search(table.title)):
        return False
    sale_dates = [column for column in table.meant["date"] if column.guess.ideas & {"sale", "sold"}]
    if sale_dates or (table.has_takings and table.has(*TOTALS)):
        return False
    has_a_price = table.has(*PRICES, *TOTALS) or bool(table.unexplained())
    has_a_day = any(not _TO_A_BUYER.search(fold(column.title)) for column in table.free("expected", "came", "bought"))
    is_titled = bool(_OF_PURCHASES.search(table.title) and not _OF_PRICES.search(table.title))
    is_titled = is_titled and not names_sales(table.title)
    has_only_a_cost = table.is_dated and table.has(*COSTS) and not table.has("order") and not table.is_titled_stock
    if not has_a_price and (has_a_day or is_titled or has_only_a_cost):
        return True
    has_both = has_a_price and table.has("unit_cost", "cost", "line_cost")
    is_counted_as_bought = table.has("to_order") or (table.has("arrived") and not table.has("quantity"))
    signs = has_a_day + is_titled + is_counted_as_bought + (table.has("supplier") and not has_both)
    if signs > 1 or (has_a_day and not table.has("order", "date") and (table.has("bought") or not has_both)):
        return True
    is_an_order = not table.is_dated and not is_titled and AN_ORDER.search(table.title)
    if is_an_order or (has_a_day and not (has_both and table.has("date"))):
        sales = Answer("sheet_of_sales", (f"--sheet={table.sample.grid.key}=sales",))
        raise table.question("purchases_or_sales", as_kind(table.sample, "purchases"), sales, skipping(table.sample))
    return not table.is_dated and (is_titled or is_counted_as_bought)


def is_a_list(table: GoodsColumns) -> bool:
    if table.sample.said_to_hold:
        return True
    if table.has("order") or (table.is_dated and (table.has("quantity") or table.has_takings or _is_weighed(table))):
        return table.has("quantity") and not table.has("order", *PRICES, *TOTALS) and table.is_titled_stock
    if table.has("stock", "cost_from", "bought", "came") or table.spreads():
        return True
    if table.has(*TOTALS) and (table.is_dated or table.has("quantity")):
        return not table.is_dated and table.has(*COSTS)
    return not table.is_dated or (table.has("price", *COSTS) and not table.unexplained())


def _is_weighed(table: GoodsColumns) -> bool:
    return table.has("weight") and any("weight" in column.guess.ideas for column in table.meant["price"])
