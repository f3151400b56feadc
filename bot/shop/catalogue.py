"""Finding a product, a category, a channel, a region or a coupon by the owner's word for it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from bot.shop.errors import ToolError
from bot.shop.names import Names, spellings_of
from bot.shop.period import WEEKDAYS
from bot.shop.snapshot import Shop, for_this_revision
from bot.shop.word_forms import fold, words_of

MAX_CANDIDATES = 8
_LOOK_ALIKES = str.maketrans("авекмнорстх", "abekmhopctx")
_TABLES = {"category": "categories", "channel": "channels", "region": "regions", "coupon": "coupons"}


class Product(NamedTuple):
    id: int
    sku: str
    name: str
    category: int
    price: int | None
    stock: float | None
    service: bool


class Catalogue:
    def __init__(self, products: Iterable[Product] = (), names: Mapping[str, Mapping[int, str]] = {}) -> None:
        self.products = {product.id: product for product in products}
        self.names: dict[str, Mapping[int, str]] = {
            "product": {product.id: product.name for product in self.products.values() if product.sku},
            **{kind: names.get(kind, {}) for kind in _TABLES},
            **{kind: {} for kind in ("variant", "size", "colour", "brand", "reason", "place")},
            "weekday": dict(enumerate(WEEKDAYS)),
        }
        self._indexes: dict[str, Names] = {}
        self.has_word = lru_cache(maxsize=20_000)(self._has_word)
        self.find = lru_cache(maxsize=512)(self._find)

    @cached_property
    def by_code(self) -> dict[str, Product]:
        return {fold(product.sku): product for product in self.products.values() if product.sku}

    def index(self, kind: str) -> Names:
        if kind not in self._indexes:
            names = self.names[kind].items()
            self._indexes[kind] = Names((key, spelling) for key, name in names for spelling in spellings_of(kind, name))
        return self._indexes[kind]

    @cached_property
    def longest_code(self) -> int:
        return max(map(len, self.by_code), default=0)

    def _has_word(self, word: str, loosely: bool) -> bool:
        """Whether it is a word of any name."""
        return any(self.index(kind).having(word, loosely) for kind in ("product", *_TABLES))

    def coded(self, text: str) -> Product | None:
        code = fold(text)
        return self.by_code.get(code) or self.by_code.get(code.translate(_LOOK_ALIKES))

    def _find(self, kind: str, text: str, *, every: bool = False) -> Sequence[int]:
        """The best matches, or with `every`, all the names that hold the words."""
        words = words_of(text)
        if kind != "product":
            exact = [key for key, name in self.names[kind].items() if name == text]
            return exact or sorted(self.index(kind).matching(words))
        product = self.coded(text)
        # A name that stands in for a missing code must not hide other products of that name.
        if product and (product.sku != product.name or len(self.index(kind).spelled(words)) < 2):
            return [product.id]
        return sorted(self.index(kind).holding(words) if every else self.index(kind).matching(words))

    def require(self, kind: str, text: str, *, every: bool = False) -> Sequence[int]:
        """Raises ToolError unless there is exactly one match, or with `every`, at least one."""
        found = self.find(kind, text, every=every)
        if not found:
            known = [name for name in self.names[kind].values() if name][: 2 * MAX_CANDIDATES]
            raise ToolError("unknown", what=kind, asked=text, **({} if kind == "product" else {"known": known}))
        if len(found) > 1 and not every:
            candidates = [
                ({"sku": self.products[key].sku} if kind == "product" else {}) | {"name": self.names[kind][key]}
                for key in found[:MAX_CANDIDATES]
            ]
            raise ToolError("ambiguous", what=kind, asked=text, candidates=candidates, matches=len(found))
        return found

    def product(self, text: str) -> Product:
        return self.products[self.require("product", text)[0]]


@for_this_revision
def catalogue_of(shop: Shop) -> Catalogue:
    rows = shop.db.execute("SELECT id, sku, name, category, price, stock, service FROM products ORDER BY id")
    products = [Product._make(row) for row in rows]
    names = {kind: dict(shop.db.execute(f"SELECT id, name FROM {table}")) for kind, table in _TABLES.items()}
    return Catalogue(products, names)
