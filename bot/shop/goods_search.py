"""Which variants some words stand for: every one that they fit, by its name on any channel, its colour or its size."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col

from bot.shop.assortment import ATTRIBUTES, Assortment, Product
from bot.shop.attributes import colour_of, size_of
from bot.shop.errors import ToolError
from bot.shop.names import NameIndex
from bot.shop.word_forms import forms, words_of

MAX_KNOWN = 30
_LABELS = forms("размер") | forms("цвет") | {"size", "colour", "color"}
_PREPOSITION = "с"  # inside a name it is no size S
Marked = NDArray[np.bool_]  # a mark at the place of each variant's id


class Goods(NamedTuple):
    name: str
    products: frozenset[int]
    variants: frozenset[int]
    is_whole: bool  # it holds every variant of its products
    code: str | None  # of a single whole product


class GoodsSearch:
    def __init__(self, goods: Assortment, find: Callable[[str, str, Collection[int]], Sequence[int]]) -> None:
        """`find` gives those of some colours, sizes or brands that a word names."""
        self._goods, self._find = goods, find
        self._column = {name: goods.variants[name].to_numpy() for name in ("product", "brand", *ATTRIBUTES)}
        self._variants_of_each = np.bincount(self._column["product"])
        self._filled = {name for name, column in self._column.items() if column.any()}
        spelled = (words_of(name) for kind in ATTRIBUTES for name in goods.attributes[kind].values())
        self._compounds = {"-".join(words) for words in spelled if len(words) == 2}
        own = [(one.id, 0, 0, one.name) for one in goods.products.values() if one.sku]
        schema = {"product": pl.Int64, "variant": pl.Int64, "channel": pl.Int64, "name": pl.String}
        product = pl.lit(goods.variants["product"]).gather(col("variant")).cast(pl.Int64).alias("product")
        self._listed = goods.listed.select(product, "variant", "channel", "name").unique(maintain_order=True)
        named = self._listed.filter(col("name") != "").with_columns(on_channel=pl.len().over("product", "channel"))
        # A model's own name has no variant.
        self._spellings = pl.concat([pl.DataFrame(own, schema, orient="row"), named], how="diagonal")
        self.names = NameIndex(
            zip(self._spellings["product"].to_list(), self._spellings["name"].to_list(), strict=True)
        )
        # A long message is searched for a name at every word, and in every length.
        self._attribute_in = lru_cache(maxsize=512)(self._attribute_named_by)
        self._named = lru_cache(maxsize=128)(self._named_by)

    def by_words(self, text: str, meant: Product | None = None) -> Goods:
        """`meant` is a model whose exact name this is. What is sold beside it under a longer name is another."""
        words = [word for word in self._words(text) if word not in _LABELS or len(self.names.rows(word, False))]
        kinds = {word: self._attribute_in(word) for word in words}
        marked = self._column["product"] != 0 if words else self._column["product"] < 0
        for word in sorted(words, key=lambda word: bool(kinds[word])):
            if word in _LABELS and any(kinds.values()):
                continue
            if not marked.any():
                break
            kind = kinds[word]
            trait, narrowed = kind or "brand", marked & self._named(word, kind)
            held = {*_distinct(self._column[trait][marked])} if trait in self._filled else set()
            if meanings := held and self._find(trait, word, held):
                narrowed |= marked & np.isin(self._column[trait], meanings)
            if kind and held and not narrowed.any():
                raise self.lacking(kind, word, np.flatnonzero(marked))
            marked = narrowed
        if meant:
            marked = (marked & ~self._beside(meant)) | (self._column["product"] == meant.id)
        if not marked.any():
            raise ToolError("unknown", what="product", asked=text)
        return self.described(np.flatnonzero(marked).tolist(), text)

    def described(self, variants: Sequence[int], text: str, *, is_coded: bool = False) -> Goods:
        keys = np.flatnonzero(np.bincount(self._column["product"][variants]))
        is_whole = self._variants_of_each[keys].sum() == len(variants)
        first = self._goods.products[int(keys[0])]
        if len(keys) > 1:
            name = text if is_coded else shared_words(first.name, text)
        elif is_whole:
            name = first.name
        else:
            name = self._goods.label(variants[0]) if len(variants) == 1 else self._part_of(first, variants, text)
        code = first.sku if is_whole and len(keys) == 1 else None
        return Goods(name, frozenset(keys.tolist()), frozenset(variants), bool(is_whole), code)

    def lacking(self, kind: str, text: str, variants: NDArray[Any]) -> ToolError:
        """It lists the sizes or colours that the variants have, and names their model if that is one."""
        held, products = _distinct(self._column[kind][variants]), _distinct(self._column["product"][variants])
        known = [self._goods.attributes[kind][key] for key in held[:MAX_KNOWN]]
        of = {"of": self._goods.products[products[0]].name} if len(products) == 1 else {}
        return ToolError("unknown", what=kind, asked=text, known=known, **of)

    def _words(self, text: str) -> list[str]:
        """«Тёмно-синий» and «44-46» are one word each, where the shop has such a colour or size."""
        words: list[str] = []
        for word in words_of(text):
            pair = f"{words[-1]}-{word}" if words else ""
            if (colour_of(pair) or pair) in self._compounds:
                words[-1] = pair
            else:
                words.append(word)
        return words

    def _attribute_named_by(self, word: str) -> str | None:
        for kind, usual in (("colour", colour_of), ("size", size_of)):
            known = self._goods.attributes[kind]
            if known and word != _PREPOSITION and (usual(word) or self._find(kind, word, known)):
                return kind
        return None

    def _named_by(self, word: str, attribute: str | None) -> Marked:
        """One channel's word for a model («вязаный») holds for all of it. A colour or a size never does."""
        rows = reduce(np.intersect1d, (self.names.rows(part, attribute is None) for part in word.split("-")))
        hits = self._spellings[pl.Series(rows).unique()]
        whole = [hits.filter(col("variant") == 0)["product"]]
        if attribute is None:
            by_channel = hits.group_by("product", "channel").agg(everywhere=pl.len() >= col("on_channel").max())
            whole.append(by_channel.group_by("product").agg(col("everywhere").all()).filter("everywhere")["product"])
        marked = np.isin(self._column["product"], pl.concat(whole).to_numpy())
        named, kind = hits["variant"].to_numpy(), attribute or "brand"
        # A black shirt «с белым принтом» is not white.
        marked[named[self._column[kind][named] == 0] if attribute else named] = True
        return marked

    def _beside(self, product: Product) -> Marked:
        channels = self._listed.filter(col("product") == product.id, col("channel") != 0)["channel"]
        others = self._listed.filter(col("channel").is_in(channels.to_list()))["product"]
        return np.isin(self._column["product"], others.to_numpy())

    def _part_of(self, product: Product, variants: Sequence[int], text: str) -> str:
        """«Кардиган, бежевый», where that is just what the variants are."""
        alike, words = self._column["product"] == product.id, [product.name]
        for kind in ATTRIBUTES:
            keys = np.unique(self._column[kind][variants])
            if len(keys) == 1 and keys[0]:
                alike &= self._column[kind] == keys[0]
                words.append(self._goods.attributes[kind][int(keys[0])])
        return ", ".join(words) if alike.sum() == len(variants) else f"{product.name} ({text})"


def _distinct(keys: NDArray[Any]) -> list[int]:
    """In order, and without 0. Ids are small, so counting them is quicker than sorting."""
    return [key for key in np.flatnonzero(np.bincount(keys)).tolist() if key]


def shared_words(name: str, text: str) -> str:
    """Several models go by the asked words as the catalogue spells them: «кружек» is «Кружка»."""
    asked = [forms(word) for word in words_of(text)]
    shared = [word.strip(",;") for word in name.split() if any(not one.isdisjoint(words_of(word)) for one in asked)]
    spelled = words_of(" ".join(shared))
    return " ".join(shared) if all(not one.isdisjoint(spelled) for one in asked) else text
