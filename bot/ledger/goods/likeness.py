"""How alike the names and codes of goods are. Nothing is joined by this until the owner has confirmed it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from bot.shop.attributes import COLOUR_NAMES, colour_of, size_key, size_of
from bot.shop.word_forms import in_latin, stems, words_of

T = TypeVar("T")
_MOST_CANDIDATES = 200  # beyond that, a name is too common to tell anything
_COMMON_COLOURS = list(COLOUR_NAMES)[:14]
_SAYS_WHAT_IT_IS_FOR = ("для", "под", "к", "for")
_WHO_WEARS_IT = re.compile("мальчик|девоч|девуш|дет(?:ей|ск)|малыш|новорожд|подрост|женщин|мужчин|беременн")


class Stems(NamedTuple):
    all: frozenset[str]
    head: frozenset[str]  # those that say what the thing is: «чехол» in «Чехол для пальто»


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    return min(stems(word), key=len) if word.isalpha() else word


def stems_of(name: str, idle: Collection[str] = ()) -> Stems:
    words = [word for word in words_of(name) if word not in idle] or list(words_of(name))
    ends = (
        place
        for place, (word, following) in enumerate(pairwise(words))
        if place and word in _SAYS_WHAT_IT_IS_FOR and not _WHO_WEARS_IT.match(following)
    )
    end = next(ends, len(words))
    found = [_stem(word) for word in words]
    return Stems(frozenset(found), frozenset(found[:end]))


def is_within(short: Stems, long: Stems) -> bool:
    return short.all <= long.all and short.head <= long.head


class ShorterNames(Generic[T]):
    """Finds the things whose names a longer name holds. Each is filed under its rarest word alone."""

    def __init__(self, named: Iterable[tuple[T, Stems]]) -> None:
        pairs = [(thing, name) for thing, name in named if name.all]
        counts = Counter(stem for _, name in pairs for stem in name.all)
        self._filed: dict[str, list[tuple[T, Stems]]] = defaultdict(list)
        for thing, name in pairs:
            self._filed[min(name.all, key=lambda stem: (counts[stem], stem))].append((thing, name))

    def within(self, long: Stems) -> list[tuple[T, Stems]]:
        filed = (self._filed.get(stem, ()) for stem in sorted(long.all))
        return [pair for pairs in filed if len(pairs) <= _MOST_CANDIDATES for pair in pairs if is_within(pair[1], long)]

    def fullest(self, names: Iterable[str]) -> list[T]:
        """Those with the most words, among all that any of the names holds."""
        found = dict(pair for name in set(names) for pair in self.within(stems_of(name)))
        most = max((len(name.all) for name in found.values()), default=0)
        return [thing for thing, name in found.items() if len(name.all) == most]


def parts_of_code(code: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", code.casefold())


def size_in_code(code: str) -> str:
    """What the tail of PJ-01-104 would be, if it is a size."""
    tail = re.search(r"(?<=[-_/. ])[^\W_]+$", code)
    return size_of(tail[0]) if tail else ""


def colour_in_code(code: str, colours: Collection[str]) -> str:
    """KARD-BEG is the beige one among these. The first part of a code stands for the model."""
    for part in reversed(parts_of_code(code)[1:]):
        fitting = [colour for colour in colours if _shortens(part, colour)]
        exact = [colour for colour in fitting if colour_of(part) == colour_of(colour) != ""]
        if len(exact or fitting) == 1:
            return (exact or fitting)[0]
    return ""


def has_a_colour(code: str) -> bool:
    return any(map(_is_a_colour, parts_of_code(code)[1:]))


@lru_cache(maxsize=20_000)
def _is_a_colour(part: str) -> bool:
    return len(part) > 2 and any(_shortens(part, colour) for colour in _COMMON_COLOURS)


@lru_cache(maxsize=20_000)
def _shortens(part: str, colour: str) -> bool:
    """BLK, GRY, «чер», CHERN: the colour's first letter, and some of the rest in order."""
    if len(part) < 2 or not part.isalpha() or size_key(part).isupper():
        return False
    names = COLOUR_NAMES.get(colour_of(colour), [colour])
    letters = re.compile(".*".join(map(re.escape, part)))
    return any(letters.match(spelt) for name in names for spelt in (name, in_latin(name)))


def stem_of_code(code: str, size: str, colour: str) -> str:
    """What UB-PLS-BLK and ubpls_blk_m share. Empty where too little is left to tell anything."""
    first, *rest = parts_of_code(code) or [""]
    kept = [
        part
        for part in rest
        if size_key(part) != size and not (_shortens(part, colour) if colour else _is_a_colour(part))
    ]
    stem = "".join([first, *kept])
    return stem if len(stem) >= 3 else ""
