"""Finds goods with Russian names by their everyday English ones: "winter boots" are «Ботинки зимние»."""

import re
from functools import cache

from bot.shop.catalogue import Catalogue
from bot.shop.word_forms import forms
from bot.words.lexicon import vocabulary

_ENGLISH_WORDS = re.compile(r"\b[a-z]+(?:[ -][a-z]+)*\b")


def with_goods_in_russian(text: str, catalogue: Catalogue) -> str:
    """Only words that no name of the shop has, and only into those that one has."""
    return _ENGLISH_WORDS.sub(lambda found: _translated(re.split("([ -])", found[0]), catalogue), text)


def _translated(parts: list[str], catalogue: Catalogue) -> str:
    """`parts` are words, with what stands between them."""
    for place in range(0, len(parts), 2):
        word = parts[place]
        nouns = [noun for form in sorted(forms(word)) for noun in _glossary("nouns").get(form, ())]
        if not nouns or catalogue.has_word(word, False):
            continue
        nouns = [noun for noun in nouns if catalogue.has_word(noun, False)]
        adjectives = _glossary("adjectives").get(parts[place - 2], ()) if place else ()
        pairs = ((one, noun) for noun in nouns for one in adjectives if catalogue.find("product", f"{one} {noun}"))
        if pair := next(pairs, None):
            parts[place - 2 : place + 1] = pair[0], " ", pair[1]
        elif len(nouns) == 1 and not adjectives:  # "boots" may be two kinds of goods, and "silk" ones a third
            parts[place] = nouns[0]
    return "".join(parts)


@cache
def _glossary(kind: str) -> dict[str, list[str]]:
    entries = (entry.split() for entry in re.split("[;\n]", vocabulary("goods")[kind]) if entry.strip())
    return {english: russian for spellings, *russian in entries for english in spellings.split("|")}
