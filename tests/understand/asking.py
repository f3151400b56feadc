"""Catalogues with awkward names, and a short way to write the Asks that a conversation should end in."""

from dataclasses import fields
from datetime import date
from itertools import product

from bot.ask import Name
from bot.shop.assortment import Listing, Product, Variant
from bot.shop.catalogue import Catalogue
from bot.understand import Before, Understood, plain_asks, understand
from bot.understand.offers import worded
from bot.words.wording import Wording

TODAY = date(2026, 3, 18)  # a Wednesday
_GOODS = {
    "MUG-W": ("Кружка белая", 1), "MUG-B": ("Кружка синяя", 1), "POT": ("Чайник медный", 1),
    "RUG": ("Коврик в прихожую", 2), "PLAID": ("Плед шерстяной", 2), "VASE": ("Ваза", 3),
    "SHELF": ("Полка настенная", 3), "MAY": ("Май", 3), "DOLL": ("Кукла Марта", 3),
}  # fmt: skip
_PRODUCTS = [Product(key, sku, *rest) for key, (sku, rest) in enumerate(_GOODS.items(), 1)]
_NAMES = {
    "category": {1: "Посуда", 2: "Текстиль", 3: "Декор", 4: "Куртки", 5: "Платья"},
    "channel": {1: "Сайт", 2: "Ozon", 3: "Wildberries"},
    "region": {1: "Москва", 2: "Казань"},
    "coupon": {1: "ZIMA10", 2: "DRUG15"},
    "place": {1: "", 2: "Ozon", 3: "Тула"},
    "reason": {1: "Услуги по утилизации товара", 2: "Нарушение правил упаковки"},
}
SHOP = Catalogue(_PRODUCTS, _NAMES)
_SIZED = [
    *product([10], ["S", "M", "XL"], ["черный", "белый"]),
    *product([11, 12], ["44", "46"], ["черный", "темно-синий"]),
]
_VARIANTS = [*(Variant(key, key) for key in range(1, 10)), *(Variant(key, *one) for key, one in enumerate(_SIZED, 10))]
BOUTIQUE = Catalogue(
    [
        *_PRODUCTS,
        Product(10, "JKT", "Куртка", 4, brand="Nord"),
        Product(11, "DR-1", "Платье миди", 5, brand="Nord"),
        Product(12, "DR-2", "Платье макси", 5),
    ],
    _NAMES,
    _VARIANTS,
    [Listing(one.id, one.id, sku=_PRODUCTS[one.id - 1].sku if one.id < 10 else f"V{one.id}") for one in _VARIANTS],
)


def short(asks):
    """`profit 2026-02 by=channel product:пледов -channel:Ozon`, with ` + ` between Asks."""
    return " + ".join(" ".join(_words(ask)) for ask in asks)


def _words(ask):
    yield from [ask.kind] if ask.kind != "figures" else []
    yield from [",".join(ask.metrics) or "revenue"] if ask.metrics or ask.kind == "figures" else []
    yield from [ask.period] if ask.period else []
    yield from (f"{dimension}:{value}" for dimension, value in ask.keep)
    yield from (f"-{dimension}:{value}" for dimension, value in ask.leave_out)
    yield from [f"by={','.join(ask.by)}"] if ask.by else []
    yield from ("".join(map(str, threshold)) for threshold in ask.where)
    yield from (":".join(map(str, supposition)) for supposition in ask.suppose)
    for part in fields(ask):
        value = getattr(ask, part.name)
        if part.name in ("compare", "order", "by_change", "limit", "per", "share_of", "as_file") and value:
            yield part.name if value is True else value if part.name == "order" else f"{part.name}={value}"
    yield from (f"{name}={value}" for name, value in ask.options)


def understood(conversation, shop=SHOP, today=TODAY, reader=understand):
    """Its last turn. ` > ` parts the turns, and the vase and the teapot lead every ranking of products."""
    before, found = Before(), Understood()
    for question in conversation.split(" > "):
        found = reader(question, shop, today, before)
        found = found if isinstance(found, Understood) else Understood(found)
        is_a_ranking = found.asks and found.asks[0].order and found.asks[0].by == ("product",)
        before = Before(
            found.asks,
            offered=() if found.asks else tuple(candidate.asks for candidate in found.candidates[:3]),
            ranked=(Name("product", "VASE"), Name("product", "POT")) if is_a_ranking else (),
            note=found.note if found.confirms is None else None,
            earlier=before.asks,
        )
    return found


def answered(conversation, shop=SHOP, today=TODAY):
    return short(understood(conversation, shop, today).asks)


def plainly(conversation, shop=SHOP, today=TODAY):
    """By the grammar alone."""
    return short(understood(conversation, shop, today, plain_asks).asks)


def offered(conversation, shop=SHOP, today=TODAY):
    candidates = understood(conversation, shop, today).candidates
    return [text for candidate in candidates if (text := worded(candidate.asks, shop, today, Wording("ru")))]
