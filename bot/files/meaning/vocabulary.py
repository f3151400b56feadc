"""From a header in any spelling to the role that its words suggest: «Закупка, руб», QUANTITYORDERED, LineItemTotal."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.shop.word_forms import fold

# The ideas of a header over digits that are not to be added up.
NO_FIGURES = {"id", "code", "number", "barcode", "account", "phone", "contact", "date", "time", "day", "month", "other"}
_NEUTRAL = ""
_SHORTEST_MISSPELLING = 7
_HUMP = re.compile(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+|[%#₽$€£₸₴₹]")


class Guess(NamedTuple):
    role: str = ""
    rank: tuple[int, int] = (0, 0)  # the lower, the more usual a name for the role
    is_sure: bool = False  # whether every word of the header is known
    ideas: frozenset[str] = frozenset()


class _Vocabulary(NamedTuple):
    words: dict[str, str]
    stems: dict[str, str]
    roles: dict[str, tuple[list[list[set[str]]], set[str]]]


@cache
def _vocabulary() -> _Vocabulary:
    data = tomllib.loads((files("bot.files.meaning") / "headers.toml").read_text("utf-8"))
    spellings = {word: idea for idea, words in data["ideas"].items() for word in words.split()}
    words = dict.fromkeys(data["neutral"].split(), _NEUTRAL) | {w: i for w, i in spellings.items() if w[-1] != "*"}
    stems = {word[:-1]: idea for word, idea in spellings.items() if word[-1] == "*"}
    roles = {}
    for role, rule in data["roles"].items():
        patterns = [[set(either.split("|")) for either in pattern.split()] for pattern in rule["is"].split(";")]
        roles[role] = (patterns, set(rule.get("may", "").split()))
    return _Vocabulary(words, stems, roles)


@lru_cache(maxsize=5000)
def guess_role(title: str) -> Guess:
    ideas, is_sure = _ideas_in(re.sub(r" \[\d+\]$", "", title[:200]))
    for role, (patterns, optional) in _vocabulary().roles.items():
        for place, pattern in enumerate(patterns):
            others = ideas.difference(*pattern)
            if all(ideas & either for either in pattern) and others <= optional:
                return Guess(role, (place, len(others)), is_sure, ideas)
    return Guess(ideas=ideas, is_sure=is_sure)


def _ideas_in(title: str) -> tuple[frozenset[str], bool]:
    spelled = fold(_HUMP.sub(" ", title))
    unaccented = re.sub("(?<=[a-z])[\u0300-\u036f]", "", unicodedata.normalize("NFD", spelled))
    words = _WORD.findall(unicodedata.normalize("NFC", unaccented))
    ideas: set[str] = set()
    is_sure = True
    while words:
        if pair := _vocabulary().words.get("+".join(words[:2])) if len(words) > 1 else None:
            found, words = [pair], words[2:]
        else:
            found, words = _ideas_of(words[0]), words[1:]
        ideas.update(found)
        is_sure = is_sure and bool(found)
    return frozenset(ideas - {_NEUTRAL}), is_sure


def _ideas_of(word: str) -> list[str]:
    words, stems, _ = _vocabulary()
    if word in words:
        return [words[word]]
    if stem := next((word[:cut] for cut in range(len(word), 2, -1) if word[:cut] in stems), None):
        return [stems[stem]]
    if parts := _run_together(word[:40]):
        return [words[part] for part in parts]
    if len(word) >= _SHORTEST_MISSPELLING:
        spellings = words | {f"{stem}{word[-1]}": idea for stem, idea in stems.items()}
        if near := process.extractOne(word, list(spellings), scorer=OSA.distance, score_cutoff=1):
            return [spellings[near[0]]]
    return []


@lru_cache(maxsize=1000)
def _run_together(word: str) -> tuple[str, ...]:
    """The known words that `orderid` is made of, or nothing."""
    words = _vocabulary().words
    if word in words and (len(word) > 2 or word in ("id", "no")):
        return (word,)
    for cut in range(len(word) - 2, 2, -1):
        if word[:cut] in words and (rest := _run_together(word[cut:])):
            return (word[:cut], *rest)
    return ()
