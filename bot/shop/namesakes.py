"""Listings that nothing links to some goods, though by their names they may be the same on another channel."""

import re
from collections.abc import Collection
from functools import cached_property, lru_cache

import polars as pl
from polars import col

from bot.shop.assortment import Assortment
from bot.shop.names import NameIndex
from bot.shop.word_forms import forms, words_of

_ADJECTIVE = re.compile("(?:[ыио]й|ая|яя|[оеыи]е)$")
_PREPOSITIONS = frozenset(["для", "с", "со", "под", "к", "на", "из", "от", "for", "with"])
_MOST_NAMES_READ, _MOST_LISTINGS_READ = 50, 2000


class Namesakes:
    def __init__(self, goods: Assortment, names: NameIndex) -> None:
        """`names` finds products by the words of their names."""
        self._goods, self._names = goods, names
        sold = goods.listed.filter(col("channel") != 0).select(col("variant").cast(pl.UInt32), "channel", "name")
        self._sold = sold.join(goods.variants, "variant")
        self._has_several_channels = self._sold["channel"].n_unique() > 1
        parted = [one.id for one in goods.products.values() if one.is_parted]
        self._lone = self._sold.filter(col("channel").n_unique().over("product") == 1, ~col("product").is_in(parted))
        self.with_strays = lru_cache(maxsize=64)(self._with_strays)

    def _with_strays(self, dimension: str, keys: tuple[int, ...], name: str) -> frozenset[int] | None:
        """A category's or a brand's variants, with those that are called by its name on a channel that tells none.

        None where there are no such. Else Wildberries' «Кардиганы» would be that one channel's cardigans.
        """
        if not self._has_several_channels:
            return None
        is_inside, words = col(dimension).is_in(keys), words_of(name)
        telling = self._sold.filter(is_inside)["channel"].unique()
        others = self._lone.filter(
            col("product").is_in(list(self._names.holding(words, loosely=False))),
            ~is_inside & ((col(dimension) == 0) | ~col("channel").is_in(telling.implode())),
        )
        spellings = {form for word in words for form in forms(word)}
        called = [text for text in others["name"].unique() if not spellings.isdisjoint(_head(text))]
        strays = others.filter(col("name").is_in(called))["product"]
        variants = self._goods.variants.filter(is_inside | col("product").is_in(strays.implode()))["variant"]
        return frozenset(variants.to_list()) if called else None

    def left_out(self, variants: pl.Series, channels: Collection[int]) -> dict[int, str]:
        """For each of these channels that lists none of the variants, a name under which it may sell them."""
        if not self._has_several_channels:
            return {}
        own = self._sold.filter(col("variant").is_in(variants.cast(pl.UInt32).implode()))
        missing = {*channels} - {*own["channel"].unique()}
        if not missing or own.is_empty():
            return {}
        nouns = {_noun(name) for name in own["name"].unique(maintain_order=True).head(_MOST_NAMES_READ)}
        products = set[int]().union(*(self._names.holding([noun], loosely=False) for noun in nouns if noun))
        colour = (col("colour") == 0) | col("colour").is_in(own["colour"].implode()) | (own["colour"].min() == 0)
        found = self._lone.filter(col("channel").is_in(list(missing)), col("product").is_in(list(products)), colour)
        first = (
            found.group_by("channel")
            .agg(col("product").sort_by(~col("size").is_in(own["size"].implode()), "product").first())
            .sort("channel")
        )
        return {channel: self._goods.products[product].name for channel, product in first.iter_rows()}

    def kept_apart(self, variants: pl.Series, channels: Collection[int]) -> dict[int, str]:
        """By channel, an example of these variants that look like one product and are counted as several."""
        if not self._has_several_channels or self._lone.is_empty():
            return {}
        asked = self._nouns.filter(
            col("variant").is_in(variants.cast(pl.UInt32).implode()), col("channel").is_in(list(channels))
        )
        shared = asked.filter(col("channel").n_unique().over("noun") > 1)
        first = shared.filter(col("noun") == col("noun").first()).unique("channel", keep="first").sort("channel")
        return dict(first.select("channel", "name").iter_rows())

    @cached_property
    def _nouns(self) -> pl.DataFrame:
        sample = self._lone.sort("variant").filter(pl.int_range(pl.len()).over("channel") < _MOST_LISTINGS_READ)
        nouns = pl.Series([_noun(name) for name in sample["name"]], dtype=pl.String)
        return sample.with_columns(noun=nouns).filter(col("noun") != "")


def _head(name: str) -> list[str]:
    """What «чехол для кардигана» is, without what it is for."""
    words = words_of(name)
    return list(words[: next((place for place, word in enumerate(words) if word in _PREPOSITIONS), len(words))])


def _noun(name: str) -> str:
    return next((word for word in _head(name) if word.isalpha() and not _ADJECTIVE.search(word)), "")
