"""The forms that one Russian or English noun or adjective may take.

A stemmer gives «кружка» and «кружек» different stems. Instead, a word yields every stem that it could have, and two
words match when one of those stems with some ending spells the other.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_RUSSIAN_ENDINGS = """а я о е ы и у ю ь й ой ей ом ем ам ям ах ях ов ев ами ями ью ья ье ьи ьев ьям ьях ьями
ия ие ии ию ий ием иям иях иями ый ая яя ое ее ые ую юю ого его ому ему ым им ых их ыми ими"""
ENDINGS = frozenset(["", *_RUSSIAN_ENDINGS.split(), "s", "es"])
_DERIVED = (
    ("ик", ""), ("чик", ""), ("к", ""), ("ек", ""), ("очк", ""), ("очек", ""), ("ечк", "к"), ("ечек", "к"),
    ("ичк", "ик"), ("ичек", "ик"), ("ск", ""), ("овск", ""), ("н", ""),
)  # fmt: skip
_LETTERS = "абвгдезиклмнопрстуфжхцчшюяйыэщ"
_SOUNDS = "a b v g d e z i k l m n o p r s t u f zh kh ts ch sh yu ya y y e sch"
_TO_LATIN = str.maketrans(dict(zip(_LETTERS, _SOUNDS.split(), strict=True)) | {"ь": "", "ъ": ""})
_FROM_LATIN = dict(reversed(list(zip(_SOUNDS.split(), _LETTERS, strict=True))))
_LATIN_SOUND = re.compile("|".join(sorted(_FROM_LATIN, key=len, reverse=True)))
WORD = r"[^\W_]+"
_WORD = re.compile(WORD)


def fold(text: str) -> str:
    """The spelling under which codes, names and headers are matched."""
    return " ".join(unicodedata.normalize("NFKC", text.replace("№", "#")).casefold().replace("ё", "е").split())


def fold_each(texts: Sequence[str]) -> list[str]:
    """`fold` of each, in a fraction of the time."""
    folded = fold("\0".join(texts)).replace(" \0", "\0").replace("\0 ", "\0").split("\0")
    return folded if len(folded) == len(texts) else [fold(text) for text in texts]


def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(text)))


def stems(word: str) -> set[str]:
    shortest = 2 if word[-1:] in "йяю" else 3
    return {word} | {word[:cut] for cut in range(max(shortest, len(word) - 4), len(word)) if word[cut:] in ENDINGS}


@lru_cache(maxsize=64)  # each kind of name is asked about the same few words in turn
def forms(word: str) -> set[str]:
    if len(word) < 3 or not word.isalpha():
        return {word}
    if word.isascii():
        singulars = stems(word) | {re.sub("ies$", "y", word), re.sub("ves$", "f", word)}
        return {form for stem in singulars for form in (stem, f"{stem}s", f"{stem}es", re.sub("y$", "ies", stem))}
    found = stems(word)
    # The vowel that comes and goes: кружка, кружек; лейка, леек; носок, носки; коньки, конёк.
    shortened = {re.sub("(?<=[аеиоуыэюя])е(?=[кц]$)", "й", stem) for stem in found}
    shortened |= {re.sub("(?<=..)[ое](?=[кцнлр]$)", mark, stem) for stem in found for mark in ("", "ь")}
    shortened |= {re.sub("(?<=м)ян$", "ен", stem) for stem in found}  # семян, семена
    lengthened = {
        re.sub("(?<=[^аеиоуыэюяйь])ь?(?=[кцнлр]$)|й(?=[кц]$)", vowel, stem, count=1) for stem in found for vowel in "ое"
    }
    inflected = {stem + ending for stem in found | shortened for ending in ENDINGS}
    return inflected | lengthened | {f"{stem}ь" for stem in lengthened}


@lru_cache(maxsize=64)
def plain_forms(word: str) -> set[str]:
    """The forms of the noun behind a diminutive or an adjective: «пледик», «свечка», «казанский»."""
    bases = {stem.removesuffix(tail) + end for stem in stems(word) for tail, end in _DERIVED if stem.endswith(tail)}
    return {form for base in bases if len(base) >= 4 for form in forms(base)}


def in_latin(folded: str) -> str:
    return folded.translate(_TO_LATIN)


def in_cyrillic(folded: str) -> str:
    return _LATIN_SOUND.sub(lambda sound: _FROM_LATIN[sound[0]], folded)
