"""An index of names that finds them in any case and number, by a nickname, or through one slip."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import and_
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bot.shop.word_forms import WORD, fold, fold_each, forms, in_cyrillic, in_latin, plain_forms, words_of

SHORTEST_MISTYPED = 5
_NO_ROWS = np.zeros(0, np.uint32)
_NICKNAMES: dict[str, tuple[tuple[str, ...], ...]] = {
    "channel": (
        ("ozon", "озон", "азон", "озончик", "oz"),
        ("wildberries", "wb", "вб", "вбшка", "вэбэ", "вэбэшка",
         "вайлдберриз", "вайлдберис", "валберис", "вайлдбериз", "вайлберис",
         "валдберис", "вайлд", "вайлды", "ягодки", "wildberies"),
        ("яндекс маркет", "yandex market", "яндекс", "yandex", "маркет", "ям"),
        ("shopify", "шопифай"),
        ("woocommerce", "woo", "вукоммерс"),
        ("site", "website", "сайт", "web site"),
        ("amazon", "амазон"),
        ("tilda", "тильда"),
    ),
    "region": (
        ("москва", "moscow", "мск", "столица", "москвичи"),
        ("санкт-петербург", "saint petersburg", "st petersburg", "petersburg", "спб", "spb", "питер", "петербург"),
        ("екатеринбург", "екб", "екат"),
        ("новосибирск", "нск", "новосиб"),
    ),
}  # fmt: skip


MARKETPLACES = ("Wildberries", "Ozon", "Яндекс Маркет")  # those whose reports of money and stock are read
_EVERY_MARKETPLACE = ("ozon", "wildberries", "yandex market", "amazon", "ebay", "etsy", "мегамаркет", "lamoda")
_ANY_MARKETPLACE = ("маркетплейс", "мп", "маркеты", "маркетос", "marketplace")
_SITE_BUILDERS = ("tilda", "shopify", "woocommerce")
_ANY_SITE = ("сайт", "site", "website")
_OWN_STORE = (
    "свой склад",
    "мой склад",
    "моем складе",
    "наш склад",
    "собственный склад",
    "own store",
    "my store",
    "own warehouse",
)


def is_a_marketplace(channel: str) -> bool:
    """Also under a cabinet's name, such as «Ozon Дом»."""
    return any(_ANY_MARKETPLACE[0] in spellings_of("channel", name) for name in (channel, *words_of(channel)[:1]))


def spellings_of(kind: str, name: str) -> Sequence[str]:
    folded = fold(name)
    if kind == "place":
        return spellings_of("channel", name) if name else _OWN_STORE
    if kind in ("size", "colour", "reason"):
        return (folded,)
    nicknames = next((group for group in _NICKNAMES.get(kind, ()) if folded.removeprefix("г. ") in group), ())
    if kind == "channel" and not {folded, *nicknames}.isdisjoint(_EVERY_MARKETPLACE):
        nicknames = (*nicknames, *_ANY_MARKETPLACE)
    if kind == "channel" and not {folded, *nicknames}.isdisjoint(_SITE_BUILDERS):
        nicknames = (*nicknames, *_ANY_SITE)
    # A coupon ZIMA10 is also said as «зима 10».
    words = " ".join(words_of(name))
    parted = "".join(f" {b}" if a.isalpha() and b.isdigit() else b for a, b in zip(f" {words}", words, strict=False))
    written = (folded, parted) if kind == "coupon" else (folded,)
    return (*nicknames, *(spell(text) for text in written for spell in (str, in_latin, in_cyrillic)))


class NameIndex:
    """Built by columns, and turned into sets a word at a time, so that 100,000 names take a moment."""

    def __init__(self, names: Iterable[tuple[int, str]]) -> None:
        """A key may have several spellings. A spelling's place among them all is its `row`."""
        keys, spellings = tuple(zip(*names, strict=True)) or ((), ())
        words = pl.Series("word", fold_each(spellings), pl.String).str.extract_all(WORD)
        self._keys, self._lengths = np.asarray(keys, np.int64), words.list.len().to_numpy()
        self._phrases = words.list.join(" ")
        self._known_phrases = set(self._phrases.to_list())
        by_word = words.to_frame().with_row_index("row").explode("word").drop_nulls().group_by("word").agg("row")
        self._rows_of_word = by_word["row"]
        self._by_word = {word: place for place, word in enumerate(by_word["word"].to_list())}
        self._by_letter: dict[str, list[str]] = defaultdict(list)
        for word in sorted(filter(str.isalpha, self._by_word)):
            self._by_letter[word[0]].append(word)
        self.rows = lru_cache(maxsize=2048)(self._rows)
        self.having = lru_cache(maxsize=256)(self._having)
        # A question of many names is tried in many readings, and each intersects the same large sets.
        self._having_all = lru_cache(maxsize=256)(self._intersection)
        self._as_short_as = lru_cache(maxsize=16)(lambda length: self._keys_at(self._lengths <= length))

    def spelled(self, words: Sequence[str]) -> set[int]:
        phrase = " ".join(words)
        return self._keys_at((self._phrases == phrase).to_numpy()) if words and phrase in self._known_phrases else set()

    def holding(self, words: Sequence[str], *, loosely: bool = True) -> set[int]:
        """The names that hold every word, in one of their spellings or between them."""
        return self._having_all(frozenset(words), loosely) if words else set()

    def matching(self, words: Sequence[str], *, loosely: bool = True) -> set[int]:
        """Of the names that hold every word, the ones with no other word, if there are any."""
        if exact := self.spelled(words):
            return exact
        if not (found := self.holding(words, loosely=loosely)):
            return found
        each = (rows[self._lengths[rows] <= len(words)] for rows in (self.rows(word, loosely) for word in words))
        return self._keys_at(reduce(np.intersect1d, each)) or found

    def whole(self, keys: set[int], length: int) -> set[int]:
        """Those with a spelling of no more than so many words."""
        return keys & self._as_short_as(length)

    def _keys_at(self, rows: NDArray[Any]) -> set[int]:
        return set(self._keys[rows].tolist())

    def _intersection(self, words: frozenset[str], loosely: bool) -> set[int]:
        return reduce(and_, sorted((self.having(word, loosely) for word in words), key=len))

    def _having(self, word: str, loosely: bool) -> set[int]:
        return self._keys_at(self.rows(word, loosely))

    def _rows(self, word: str, loosely: bool) -> NDArray[np.uint32]:
        known = []
        if not word.isalpha() or word[0] in self._by_letter:  # neither an ending nor a slip changes the first letter
            known = [form for form in forms(word) if form in self._by_word]
            if not known and loosely and word.isalpha():
                known = [form for form in plain_forms(word) if form in self._by_word] or self._one_slip_away(word)
        return np.concatenate([_NO_ROWS, *(self._rows_of_word[self._by_word[form]].to_numpy() for form in known)])

    def _one_slip_away(self, word: str) -> list[str]:
        if len(word) < SHORTEST_MISTYPED:
            return []
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        # A slip in the first letter usually makes another word: «рейка» is not «лейка».
        near = process.extract(word, self._by_letter.get(word[0], []), scorer=OSA.distance, score_cutoff=3, limit=200)
        spellings = [form for form in forms(word) if len(form) >= SHORTEST_MISTYPED]
        return [
            known for known, *_ in near if process.extractOne(known, spellings, scorer=OSA.distance, score_cutoff=1)
        ]
