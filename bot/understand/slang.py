"""Mends names before they are looked for: clipped, spelled by ear, mistyped, or run into the word before."""

import re
from functools import lru_cache

from bot.shop.catalogue import Catalogue
from bot.shop.word_forms import stems, words_of
from bot.understand.spelling import is_an_everyday_word, is_in_the_lexicon, with_a_key_beside
from bot.understand.unknown_words import belongs_to_the_unanswerable
from bot.words.lexicon import lexicon

_LONGEST_SHORT_NAME = 5  # a slip in a longer one is found by the catalogue itself
_SHORTEST_CLIPPED = 5
_RUN_IN = ("без", "кроме", "за")
_BY_EAR = str.maketrans("оеэыя", "аиииа")


def with_names_mended(text: str, catalogue: Catalogue) -> str:
    return re.sub(r"\b[а-я]{2,}\b", lambda found: _mended(found[0], catalogue), text)


def _mended(word: str, catalogue: Catalogue) -> str:
    is_a_word = is_in_the_lexicon(word) or (is_an_everyday_word(word) and not belongs_to_the_unanswerable(word))
    if is_a_word or catalogue.has_word(word, False) or catalogue.is_colour(word):
        return word
    near = with_a_key_beside(word) if len(word) <= _LONGEST_SHORT_NAME else []
    if channel := next((one for one in near if catalogue.index("channel").matching([one], loosely=False)), None):
        return channel  # «на вю»
    for tie in _RUN_IN:
        rest = word.removeprefix(tie)
        if rest != word and len(rest) > 3 and (catalogue.has_word(rest, False) or lexicon("periods").at([rest], 0)):
            return f"{tie} {rest}"
    heard = {_as_heard(stem) for stem in stems(word) if len(stem) > 3}
    heard |= {_as_heard(re.sub("же?к$", "г", stem)) for stem in stems(word) if len(stem) > 5}  # «сапожки»
    clipped = tuple(stem for stem in stems(word) if len(stem) >= _SHORTEST_CLIPPED)
    meant = {
        name
        for name in _nouns_and_colours(catalogue).get(word[0], ())
        if name.startswith(clipped) or any(_as_heard(stem) in heard for stem in stems(name))
    }
    return meant.pop() if len(meant) == 1 else word


def _as_heard(stem: str) -> str:
    """Alike for «кроссовк» and «красовок», «тапочк» and «тапк», «чёрн» and «чорн»."""
    stem = re.sub("(?<=[жчшщ])е", "о", re.sub(r"(.)\1", r"\1", stem))
    return re.sub("(?:оч|еч)?[ое]?к$", "к", stem).translate(_BY_EAR)


@lru_cache(maxsize=1)
def _nouns_and_colours(catalogue: Catalogue) -> dict[str, set[str]]:
    """By their first letter. A Russian name begins with its noun."""
    openings = {name.partition(" ")[0] for kind in ("product", "colour") for name in catalogue.names[kind].values()}
    by_letter: dict[str, set[str]] = {}
    for word in (word for opening in openings for word in words_of(opening) if word.isalpha()):
        by_letter.setdefault(word[0], set()).add(word)
    return by_letter
