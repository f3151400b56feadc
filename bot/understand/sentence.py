"""A message with a mark on every word, and the ways to look around in it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from bot.shop.catalogue import Catalogue
from bot.words.lexicon import Mark

PUNCTUATION = re.compile(r"[^\w%$€£<>=≥≤]|\.\.+")
MODELS = ("product", "category")
TRAITS = ("size", "colour", "brand")
NAMES = (*MODELS, *TRAITS, "channel", "place", "region", "coupon", "reason", "weekday")
# The marks that say what is asked. The rest are names, periods, numbers and the words that tie those together.
SUBJECT = ("metric", "level", "split", "rank", "hint", "share", "per", "average", "trend", "topic", "compare")
_CLAUSE_BREAKS = (",", ".", ";", "?", "!", "(", ")", "если", "только", "но", "а", "if", "but")


class NotUnderstood(Exception):
    pass


def require(condition: object) -> None:
    if not condition:
        raise NotUnderstood


@dataclass(frozen=True)
class Sentence:
    words: list[str]  # folded, with slips mended
    written: list[str]  # with the slips
    marks: list[Mark]  # every word is under one
    is_follow_up: bool
    today: date
    catalogue: Catalogue

    def of(self, *kinds: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind in kinds]

    def values(self, kind: str) -> list[str]:
        return list(dict.fromkeys(mark.value for mark in self.of(kind)))

    def has(self, *words: str) -> bool:
        return any(word in words for word in self.words)

    def has_stem(self, *beginnings: str) -> bool:
        return any(word.startswith(beginnings) for word in self.words)

    @property
    def names(self) -> list[Mark]:
        return self.of(*NAMES)

    @property
    def wording(self) -> str:
        """Without its names, dates and numbers."""
        slots = (*NAMES, "period", "number")
        said = (f"{{{mark.kind}}}" if mark.kind in slots else self.text_of(mark) for mark in self.marks)
        return " ".join(text for text in said if not PUNCTUATION.fullmatch(text))

    def word_before(self, mark: Mark) -> str:
        return self.words[mark.start - 1] if mark.start else ""

    def word_after(self, mark: Mark) -> str:
        return self.words[mark.end] if mark.end < len(self.words) else ""

    def before(self, mark: Mark, passing: Sequence[str] = ("filler",)) -> Mark:
        earlier = (other for other in reversed(self.marks) if other.end <= mark.start and other.kind not in passing)
        return next(earlier, Mark("", "", 0, 0))

    def after(self, mark: Mark, passing: Sequence[str] = ("filler",)) -> Mark:
        later = (other for other in self.marks if other.start >= mark.end and other.kind not in passing)
        return next(later, Mark("", "", len(self.words), len(self.words)))

    def clause_of(self, mark: Mark) -> "Sentence":
        """The marks from the comma, «если» or «но» before it up to the next."""
        breaks = [other.start for other in self.marks if self.words[other.start] in _CLAUSE_BREAKS]
        start = max((place for place in breaks if place <= mark.start), default=0)
        end = min((place for place in breaks if place >= mark.end), default=len(self.words))
        return self.only(other for other in self.marks if start <= other.start < end)

    def text_of(self, mark: Mark) -> str:
        return " ".join(self.words[mark.start : mark.end])

    def as_written(self, mark: Mark) -> str:
        return " ".join(self.written[mark.start : mark.end])

    def only(self, marks: Iterable[Mark]) -> "Sentence":
        return replace(self, marks=sorted(marks, key=lambda mark: mark.start))

    def without(self, marks: Sequence[Mark]) -> "Sentence":
        return self.only(mark for mark in self.marks if mark not in marks)
