"""The example questions under `examples/`. To teach Polka a wording, add a line and run `make classifier`.

A line `[label]` names a meaning of meanings.toml, and each line after it is an example of it. Code reads names, dates
and numbers, so an example has {product}, {size}, {channel}, {region}, {coupon}, {reason}, {period} or {number} in
their place.
"""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

_WORD = re.compile(r"(?<![{\w])[^\W\d_]+")
_VERB_ENDING = r"(?:[аяиеыуо]?(?:ть|л[аио]?|[её]м|[её]шь|[её]те?|ют|ю)|и[тм]|ишь|ите|[яау]т)(?:ся|сь)?"
_NOUN_ENDING = r"[аяиеыуоьйю]|[аяоеиы][йемхяю]|[оеё]в|ую|[аяиы]ми|[ое]го|[ое]му|ью"
_ENDING = re.compile(rf"(?<=...)(?:{_VERB_ENDING}|{_NOUN_ENDING}|ing|ed|e?s|e)$")


class Example(NamedTuple):
    label: str
    text: str


@cache
def examples() -> list[Example]:
    found, label = [], ""
    for file in sorted((files("bot.understand") / "examples").iterdir(), key=lambda file: file.name):
        for line in map(str.strip, file.read_text("utf-8").splitlines()):
            if line.startswith("["):
                label = line.strip("[]")
            elif line and not line.startswith("# "):
                found.append(Example(label, line))
    return found


@cache
def _words_by_label() -> dict[str, Counter[str]]:
    texts: dict[str, list[str]] = defaultdict(list)
    for label, text in examples():
        texts[label].append(text)
    return {label: Counter(_WORD.findall(" ".join(lines).lower().replace("ё", "е"))) for label, lines in texts.items()}


@cache
def word_counts() -> Counter[str]:
    counts: Counter[str] = Counter()
    for words in _words_by_label().values():
        counts.update(words)
    return counts


@cache
def labels_by_stem() -> dict[str, dict[str, int]]:
    """How many times the examples of each label have a stem."""
    found: dict[str, dict[str, int]] = {}
    for label, words in _words_by_label().items():
        for word, count in words.items():
            of_stem = found.setdefault(stem_of(word), {})
            of_stem[label] = of_stem.get(label, 0) + count
    return found


def times_seen(word: str) -> int:
    """In all the examples, in any form."""
    return sum(labels_by_stem().get(stem_of(word), {}).values())


@lru_cache(maxsize=20_000)
def stem_of(word: str) -> str:
    return _ENDING.sub("", word, count=1)
