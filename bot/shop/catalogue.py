"""Finding goods, a size, a colour, a category, a channel, a place and the like by the owner's word for it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import polars as pl

from bot.shop.assortment import ATTRIBUTES, Assortment, Listing, Product, Variant
from bot.shop.attributes import colour_of, size_key, size_of
from bot.shop.codes import Codes
from bot.shop.errors import ToolError
from bot.shop.goods_search import Goods, GoodsSearch
from bot.shop.names import NameIndex, spellings_of
from bot.shop.namesakes import Namesakes
from bot.shop.period import WEEKDAYS
from bot.shop.snapshot import Shop, for_this_revision
from bot.shop.word_forms import fold, words_of

MAX_CANDIDATES = 8
_TABLES = {
    "category": "categories",
    "channel": "channels",
    "region": "regions",
    "coupon": "coupons",
    "place": "places",
    "reason": "reasons",
}
_IN_QUESTIONS = ("product", "category", "channel", "region", "coupon", "brand", "place", *ATTRIBUTES)
_SPOKEN_SIZES = {
    size: rf"{sound}(?:к[аиуе]|кой|о?к|очк[аиуе])?"
    for size, sound in {"S": "эс", "M": "эм", "L": "эль?", "XS": "икс ?эс", "XL": "икс ?[эе]ль?"}.items()
}
_SIZE_LETTERS = str.maketrans("слхм", "slxm")


class Catalogue(Assortment):
    def __init__(
        self,
        products: Iterable[Product] = (),
        names: Mapping[str, Mapping[int, str]] = {},
        variants: Sequence[Variant] = (),
        listings: Sequence[Listing] = (),
    ) -> None:
        super().__init__(products, variants, listings)
        self.names: dict[str, Mapping[int, str]] = {
            "product": {product.id: product.name for product in self.products.values() if product.sku},
            "variant": self.labels,
            **self.attributes,
            **{kind: names.get(kind, {}) for kind in _TABLES},
            "weekday": dict(enumerate(WEEKDAYS)),
        }
        self._indexes: dict[str, NameIndex] = {}
        self.has_word = lru_cache(maxsize=20_000)(self._has_word)
        self.is_colour = lru_cache(maxsize=512)(self._is_colour)
        self.is_size = lru_cache(maxsize=512)(self._is_size)
        self.find = lru_cache(maxsize=512)(self._find)
        self.goods_named = lru_cache(maxsize=64)(self._goods_named)

    @cached_property
    def codes(self) -> Codes:
        return Codes(self)

    @cached_property
    def search(self) -> GoodsSearch:
        return GoodsSearch(self, self._among)

    @cached_property
    def coloured(self) -> frozenset[int]:
        """The models that come in some colour."""
        return frozenset(self.variants.filter(self.variants["colour"] != 0)["product"])

    @cached_property
    def namesakes(self) -> Namesakes:
        return Namesakes(self, self.search.names)

    def index(self, kind: str) -> NameIndex:
        if kind == "product":
            return self.search.names
        if kind not in self._indexes:
            names = self.names[kind].items()
            self._indexes[kind] = NameIndex(
                (key, spelling) for key, name in names for spelling in spellings_of(kind, name)
            )
        return self._indexes[kind]

    @property
    def longest_code(self) -> int:
        return self.codes.longest

    def _has_word(self, word: str, loosely: bool) -> bool:
        """Whether it is a word of any name."""
        return any(len(self.index(kind).rows(word, loosely)) for kind in _IN_QUESTIONS)

    def _is_colour(self, word: str) -> bool:
        """Whether it names a colour at all, be it one that the shop lacks."""
        return bool(colour_of(word) or self.index("colour").matching(words_of(word), loosely=False))

    def _is_size(self, word: str) -> bool:
        return bool(size_of(_size_said(word)) or self.index("size").spelled(words_of(word)))

    def is_code(self, text: str) -> bool:
        """A name that stands in for a missing code is none."""
        return bool(self.codes.variants(text))

    def coded(self, text: str) -> Product | None:
        """The model of a code or a barcode on any channel."""
        variants = self.codes.variants(text)
        return self.products[self.variants["product"][variants[0]]] if variants else self.codes.named(text)

    def _goods_named(self, text: str) -> Goods:
        """All the variants that a code or some words stand for. Raises ToolError where there are none."""
        if variants := self.codes.variants(text):
            return self.search.described(variants, text, is_coded=True)
        product = self.codes.named(text)
        return self.search.by_words(text, product if product and product.sku == text else None)

    def _find(self, kind: str, text: str, *, every: bool = False) -> Sequence[int]:
        """The best matches, or with `every`, all the names that hold the words."""
        if kind in ("product", "variant"):
            return self._find_goods(kind, text, every)
        exact = [key for key, name in self.names[kind].items() if name == text]
        usual = colour_of(text) if kind == "colour" else _size_said(text) if kind == "size" else None
        same = [key for key, name in self.names[kind].items() if name == usual]
        match = self.index(kind).holding if every and kind == "reason" else self.index(kind).matching
        return exact or same or sorted(match(words_of(text)) or match(words_of(usual or "")))

    def _find_goods(self, kind: str, text: str, every: bool) -> Sequence[int]:
        try:
            goods = self.goods_named(text)
        except ToolError:
            return []
        if kind == "variant":
            return sorted([key for key in goods.variants if self.labels[key] == text] or goods.variants)
        best = set() if every or self.is_code(text) else self.index(kind).matching(words_of(text))
        return sorted(goods.products & best or goods.products)

    def require(self, kind: str, text: str, *, every: bool = False) -> Sequence[int]:
        """Raises ToolError unless there is exactly one match, or with `every`, at least one."""
        if kind in ("product", "variant"):
            self.goods_named(text)
        found = self.find(kind, text, every=every)
        if not found:
            known = [name for name in self.names[kind].values() if name][: 2 * MAX_CANDIDATES]
            raise ToolError("unknown", what=kind, asked=text, known=known)
        if len(found) > 1 and not every:
            raise self.ambiguous(kind, text, found)
        return found

    def require_among(self, kind: str, text: str, variants: pl.Series) -> Sequence[int]:
        """The sizes or colours of these variants that the text names. The error lists those that they have."""
        held = set(self.variants[kind].gather(variants).unique()) - {0}
        if found := self._among(kind, text, held):
            return found
        raise self.search.lacking(kind, text, variants.to_numpy())

    def _among(self, kind: str, text: str, held: Collection[int]) -> Sequence[int]:
        """«Синий» is the dark blue too, but only for goods that come in no plain blue."""
        best = [key for key in self.find(kind, text) if key in held]
        return best or sorted(key for key in self.index(kind).holding(words_of(text)) if key in held)

    def product(self, text: str) -> Product:
        return self.products[self.require("product", text)[0]]

    def offered(self, text: str) -> Goods:
        """The one model that the words name best, or the part of it that they name. Raises ToolError."""
        product = self.product(text)
        named = self.goods_named(text).variants.intersection(self.variants_with("product", [product.id]))
        return self.search.described(sorted(named), text)

    def code_of(self, goods: Goods) -> str:
        return goods.code or str(self.codes_of(pl.Series([min(goods.variants)]))["sku"][0])

    def variant(self, text: str, size: str = "", colour: str = "") -> Variant:
        """Raises ToolError unless the words leave exactly one."""
        variants = set(self.require("variant", text, every=True))
        for kind, word in (("colour", colour), ("size", size)):
            if word:
                variants &= set(self.variants_with(kind, self.require_among(kind, word, pl.Series(list(variants)))))
        best = variants.intersection(self.variants_with("product", self.find("product", text))) or variants
        if len(best) > 1:
            raise self.ambiguous("variant", text, sorted(best))
        return self.variant_of(min(best))

    def ambiguous(self, kind: str, text: str, found: Sequence[int]) -> ToolError:
        candidates = [
            ({"sku": self.products[key].sku} if kind == "product" else {}) | {"name": self.names[kind][key]}
            for key in found[:MAX_CANDIDATES]
        ]
        return ToolError("ambiguous", what=kind, asked=text, candidates=candidates, matches=len(found))


def _size_said(text: str) -> str:
    """Also as it is spoken: «эмка», «хл», «44-го»."""
    word = re.sub(r"(?<=\d)-?(?:[оы]?й|о?го|о?м)$", "", fold(text))
    spoken = next((size for size, sound in _SPOKEN_SIZES.items() if re.fullmatch(sound, word)), None)
    return spoken or size_of(word.translate(_SIZE_LETTERS)) or size_key(word)


@for_this_revision
def catalogue_of(shop: Shop) -> Catalogue:
    def rows(table: str, columns: Sequence[str]) -> list[Any]:
        return shop.db.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY id").fetchall()

    names = {kind: dict(rows(table, ("id", "name"))) for kind, table in _TABLES.items()}
    products = map(Product._make, rows("products", Product._fields))
    return Catalogue(products, names, rows("variants", Variant._fields), rows("listings", Listing._fields))
