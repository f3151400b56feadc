"""What a question about goods misses or splits, because the listings of several channels are not linked."""

from bot.query.coverage import channels_of
from bot.query.metrics import OF_STOCK_ALONE, is_about_stock
from bot.query.query import Query
from bot.query.stock import named_goods
from bot.query.table import Unlinked
from bot.shop.catalogue import catalogue_of
from bot.shop.snapshot import Shop


def unlinked(shop: Shop, query: Query) -> Unlinked | None:
    names_goods = any(query.kept(name) for name in ("product", "variant", "brand"))
    of_demand = any(is_about_stock(name) and name not in OF_STOCK_ALONE for name in query.asked)
    goes_by_goods = of_demand or not {"product", "variant"}.isdisjoint(query.by)
    if len(shop.about.channels) < 2 or not (names_goods or goes_by_goods):
        return None
    catalogue, channels = catalogue_of(shop), [channel.id for channel in channels_of(shop.about, query)]
    variants = named_goods(shop, query)["variant"]
    left_out = catalogue.namesakes.left_out(variants, channels) if names_goods else {}
    found = left_out or (catalogue.namesakes.kept_apart(variants, channels) if goes_by_goods else {})
    names = {catalogue.names["channel"][channel]: name for channel, name in found.items()}
    return Unlinked(names, is_left_out=bool(left_out)) if names else None
