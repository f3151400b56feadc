"""Splits text into tokens and finds tagged phrases in them. The phrases are data, under `vocabulary/`.

A tag's phrases are parted by `;` or a new line. In a phrase, `a|b` is either word, `word?` is optional, `stem~` takes
any noun or adjective ending and `stem*` takes any tail.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from bot.shop.word_forms import ENDINGS
from bot.words.wording import texts

_LONGEST_WORD = 40
_TOKEN = re.compile(
    r"\d{4}-\d\d(?:-\d\d)?(?!\d)|\d\d?\.\d\d?\.\d\d(?:\d\d)?(?!\d)|\d\d?\.(?:\d{4}|\d\d)(?!\d)|[^\W_]+|\.\.+|\S"
)


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Mark(NamedTuple):
    """A meaning, and the tokens from `start` up to `end` that carry it."""

    kind: str
    value: str
    start: int
    end: int


def tokenize(folded: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in _TOKEN.finditer(folded)]


@dataclass
class _Node:
    tag: tuple[str, str] | None = None
    after: dict[str, "_Node"] = field(default_factory=dict)


class Lexicon:
    def __init__(self, kinds: dict[str, Any]) -> None:
        self.phrases = kinds
        self._root = _Node()
        self._vocabulary: set[str] = set()
        for kind, values in kinds.items():
            for value, phrases in (values if isinstance(values, dict) else {"": values}).items():
                for phrase in re.split("[;\n]", phrases):
                    self._add(phrase.split(), (kind, value))

    def _add(self, words: list[str], tag: tuple[str, str]) -> None:
        choices = [[*word[:-1].split("|"), ""] if word[1:].endswith("?") else word.split("|") for word in words]
        self._vocabulary.update(*choices)
        for spelling in product(*choices):
            node = self._root
            for word in filter(None, spelling):
                node = node.after.setdefault(word, _Node())
            if node is not self._root and node.tag is None:
                node.tag = tag

    def at(self, words: Sequence[str], start: int) -> Mark | None:
        """The longest phrase that begins here; among equals, the most exactly spelled."""
        found, nodes = None, [self._root]
        for end in range(start, len(words)):
            keys = _keys(words[end])
            nodes = [node.after[key] for node in nodes for key in keys if key in node.after]
            if not nodes:
                break
            if tag := next((node.tag for node in nodes if node.tag), None):
                found = Mark(*tag, start, end + 1)
        return found

    def scan(self, words: Sequence[str]) -> Iterator[Mark]:
        position = 0
        while position < len(words):
            mark = self.at(words, position)
            position = mark.end if mark else position + 1
            if mark:
                yield mark

    def knows(self, word: str) -> bool:
        """Whether the word is a part of any phrase."""
        return not self._vocabulary.isdisjoint(_keys(word))

    def words(self) -> list[str]:
        """The one-word phrases."""
        return [word for word, node in self._root.after.items() if node.tag]


@lru_cache(maxsize=20_000)
def _keys(word: str) -> list[str]:
    cuts = range(min(len(word), _LONGEST_WORD), 1, -1)
    inflected = [f"{word[:cut]}~" for cut in cuts[:5] if word[cut:] in ENDINGS]
    return [word, *inflected, *(f"{word[:cut]}*" for cut in cuts)]


def vocabulary(name: str) -> dict[str, Any]:
    return tomllib.loads((files("bot.words") / "vocabulary" / f"{name}.toml").read_text("utf-8"))


@cache
def lexicon(name: str) -> Lexicon:
    if name != "questions":
        return Lexicon(vocabulary(name))
    declared = texts("metrics")
    return Lexicon(
        {
            "metric": {metric: entry["words"] for metric, entry in declared["metric"].items()},
            "split": {dimension: entry["split"] for dimension, entry in declared["dimension"].items()},
            **vocabulary(name),
            "topic": {label: meaning.get("words", "") for label, meaning in vocabulary("meanings").items()},
            "level": {dimension: entry["words"] for dimension, entry in declared["dimension"].items()},
        }
    )
