"""What the name of a place says: a marketplace's warehouse, or the owner's own store."""

import re
from functools import lru_cache

from bot.shop.names import MARKETPLACES, spellings_of
from bot.shop.word_forms import forms, words_of

_OF_ANY = set(spellings_of("channel", "Ozon")) & set(spellings_of("channel", "Wildberries"))
_NAMED_BY = {
    form: channel
    for channel in MARKETPLACES
    for spelling in set(spellings_of("channel", channel)) - _OF_ANY
    for form in forms(spelling)
} | {"ym": "Яндекс Маркет"}
_SHIPPED_BY_THE_SELLER = {"fbs", "фбс", "rfbs", "dbs"}
_THE_OWN_STORE = re.compile(
    r"(?:(?:на|у|в|at|in) )?(?:(?:мо|сво|наш|собственн|основн|главн)\w{0,3}|my|our|own|main)? ?"
    r"(?:складе?|дома?|меня|нас|себя|warehouse|store|stock|home)?"
)


@lru_cache(maxsize=1000)
def marketplace_in(text: str) -> str:
    """The one marketplace that a title or a cell names, or nothing."""
    named = {_NAMED_BY[word] for word in words_of(text) if word in _NAMED_BY}
    return named.pop() if len(named) == 1 else ""


@lru_cache(maxsize=1000)
def place_named(text: str) -> str:
    """A marketplace's name, nothing for «мой склад», or else the text itself."""
    words = words_of(text)
    if _THE_OWN_STORE.fullmatch(" ".join(words)):
        return ""
    return text if _SHIPPED_BY_THE_SELLER.intersection(words) else marketplace_in(text) or text
