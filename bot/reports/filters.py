"""How the names in an Ask become a Query's filters."""

from bot.ask import Ask, Name
from bot.query.dimensions import FILTERS
from bot.query.query import Filter, Named
from bot.shop.assortment import ATTRIBUTES
from bot.shop.catalogue import Catalogue
from bot.shop.errors import ToolError
from bot.shop.goods_search import shared_words

# Two of these under one word are two different things, where «кружки» are all the mugs and «маркетплейсы» all those.
_NAMED_SINGLY = ("category", "coupon", "weekday")
_MOST_SPELLED_OUT = 4


def filters_of(ask: Ask, catalogue: Catalogue) -> tuple[Filter, ...]:
    """Raises ToolError for a name that is unknown or ambiguous."""
    if unknown := {name.dimension for name in ask.keep + ask.leave_out} - {*FILTERS}:
        raise ToolError("invalid_arguments", hint=f"there is no filter {', '.join(sorted(unknown))}")
    filters: list[Filter] = []
    for keeps, names in ((True, ask.keep), (False, ask.leave_out)):
        for dimension in FILTERS:
            said = (name for name in names if name.dimension == dimension)
            if dimension in ATTRIBUTES:
                found = [_attribute(name, filters if keeps else [], catalogue) for name in said]
            else:
                found = [_named(name, catalogue, is_kept=keeps) for name in said]
            if found:
                filters.append(Filter(dimension, tuple(dict.fromkeys(found)), keeps))
    return tuple(filters)


def _named(name: Name, catalogue: Catalogue, *, is_kept: bool) -> Named:
    dimension, text = name
    if dimension == "product":
        goods = catalogue.goods_named(text)
        return Named(goods.name, goods.products, goods.code, None if goods.is_whole else goods.variants)
    ids = catalogue.require(dimension, text, every=not is_kept or dimension not in _NAMED_SINGLY)
    first = catalogue.names[dimension][ids[0]]
    variants = (
        catalogue.namesakes.with_strays(dimension, tuple(ids), first) if dimension in ("category", "brand") else None
    )
    is_short = len(ids) <= _MOST_SPELLED_OUT
    shown = " + ".join(catalogue.names[dimension][key] for key in ids) if is_short else shared_words(first, text)
    return Named(shown, frozenset(ids), variants=variants)


def _attribute(name: Name, filters: list[Filter], catalogue: Catalogue) -> Named:
    """Among the sizes or colours of the goods that are named beside it."""
    named = [one.passes_goods for one in filters if one.dimension in ("product", "variant", "category")]
    variants = catalogue.variants.filter(True, *named)["variant"]
    ids = catalogue.require_among(*name, variants)
    return Named(" + ".join(catalogue.names[name.dimension][key] for key in ids), frozenset(ids))
