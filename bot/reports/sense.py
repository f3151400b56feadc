"""Refuses the combinations that mean nothing, with a hint by which a model can correct its call."""

from bot.ask import Ask
from bot.query.dimensions import GOODS, NEVER_PAIRED
from bot.query.metrics import METRICS, is_about_stock
from bot.query.query import Filter, Query
from bot.shop.catalogue import Catalogue
from bot.shop.errors import ToolError


def checked(query: Query, catalogue: Catalogue) -> Query:
    # A channel stands for the places that it sells from, and several may share one: so it is no breakdown of stock.
    dimensions = {*query.by} | ({one.dimension for one in query.filters} - {"channel"})
    product, category = query.kept("product"), query.kept("category")
    mistake = ""
    if any(map(is_about_stock, query.asked)) and not dimensions <= {*GOODS, "place"}:
        mistake = "stock belongs to goods and places only"
    elif (query.thresholds or query.by_change) and not query.by:
        mistake = "where and by_change need group_by"
    elif query.by_change and not NEVER_PAIRED.isdisjoint(query.by):
        mistake = "by_change: weeks, months and orders of two periods are not paired"
    elif query.share_of and not METRICS[query.lead].adds_up:
        mistake = f"share_of: {query.lead} has no shares"
    elif query.share_of in GOODS and query.share_of in query.by and METRICS[query.lead].unit == "count":
        mistake = f"share_of: {query.lead} of several products do not add up"
    elif query.share_of and query.share_of not in query.dimensions:
        mistake = "share_of must name a filter or a breakdown of this call"
    elif (
        product
        and category
        and _is_plain(category)
        and all(catalogue.products[key].category not in category.ids for key in product.ids)
    ):
        mistake = "the product is not in that category; leave `category` out"
    if mistake:
        raise ToolError("invalid_arguments", hint=mistake)
    return query


def _is_plain(goods: Filter) -> bool:
    return all(named.variants is None for named in goods.named)


def adding_up(query: Query) -> Query:
    if not METRICS[query.lead].adds_up or is_about_stock(query.lead):
        raise ToolError(
            "invalid_arguments", hint=f"this analysis needs a metric that adds up, and {query.lead} does not"
        )
    return query


def one_product(ask: Ask) -> str:
    if len(named := ask.kept("product")) != 1:
        raise ToolError("invalid_arguments", hint=f"{ask.kind} is about one product")
    return named[0]
