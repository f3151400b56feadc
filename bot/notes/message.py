"""A message with a mark on every word, for reading it as a note."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import takewhile

from bot.shop.catalogue import Catalogue
from bot.shop.errors import ToolError
from bot.words.lexicon import Mark, Token, lexicon, tokenize
from bot.words.numerals import numeral_at
from bot.words.period_phrases import find_periods
from bot.words.sums import tidied

LONGEST_NAME = 10  # in tokens
NOWHERE = Mark("", "", 0, 0)
_HIDDEN = "|"


@dataclass(frozen=True)
class Message:
    text: str
    tokens: list[Token]
    marks: list[Mark]
    today: date
    catalogue: Catalogue

    def of(self, *kinds: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind in kinds]

    def holds_only(self, *kinds: str) -> bool:
        return all(
            mark.kind in (*kinds, "filler", "joiner") or (mark.kind == "opening" and not mark.start)
            for mark in self.marks
        )

    def words(self, mark: Mark) -> list[str]:
        return [token.text for token in self.tokens[mark.start : mark.end]]

    def text_of(self, mark: Mark) -> str:
        return self.text[self.tokens[mark.start].start : self.tokens[mark.end - 1].end]

    def word_before(self, mark: Mark) -> str:
        return self.tokens[mark.start - 1].text if mark.start else ""

    def after(self, mark: Mark) -> Mark:
        return next((other for other in self.marks if other.start == mark.end), NOWHERE)

    def numbers(self) -> list[Decimal]:
        return [Decimal(mark.value) for mark in self.of("number")]


def marked(question: str, catalogue: Catalogue, today: date) -> Message:
    text = tidied(question)
    tokens = tokenize(text)
    words = [token.text for token in tokens]
    plain = Message(text, tokens, list(_plain_marks(words, today)), today, catalogue)
    return replace(plain, marks=list(_with_names(plain)))


def _plain_marks(words: Sequence[str], today: date) -> Iterator[Mark]:
    cues = {mark.start: mark for mark in lexicon("notes").scan(words)}
    periods = {mark.start: mark for mark in find_periods(_as_dates(words, list(cues.values()), today), today)}
    start = 0
    while start < len(words):
        known = filter(None, (periods.get(start), cues.get(start), _number_at(words, start)))
        plain = Mark("word" if words[start].isalnum() else "filler", words[start], start, start + 1)
        mark = max(known, key=lambda found: found.end, default=plain)
        yield mark
        start = mark.end


def _as_dates(words: Sequence[str], cues: list[Mark], today: date) -> list[str]:
    """Hides what only looks like a period: «каждый месяц», «через 10 дней», a price of 2000."""
    is_a_wait = any(cue.kind in ("lead_days", "cover_days") or cue.value == "in" for cue in cues)
    hidden = {place for cue in cues if cue.kind in ("monthly", "ahead") for place in range(cue.start, cue.end)}
    sums = {cue.start - 1 for cue in cues if cue.kind in ("currency", "units", "percent")}
    years = range(today.year - 5, today.year + 2)
    for place, word in enumerate(words):
        if word.isdecimal() and (place in sums or (int(word[:9]) > 31 and int(word[:9]) not in years)):
            hidden.add(place)
    return [_HIDDEN if is_a_wait or place in hidden else word for place, word in enumerate(words)]


def _number_at(words: Sequence[str], start: int) -> Mark | None:
    if re.fullmatch(r"\d{1,12}p\d\d?", words[start]):
        return Mark("number", words[start].replace("p", "."), start, start + 1)
    return numeral_at(words, start)


def _with_names(message: Message) -> Iterator[Mark]:
    place = 0
    while place < len(message.marks):
        mark = _name_at(message, place) or message.marks[place]
        yield mark
        place += sum(other.end <= mark.end for other in message.marks[place:])


def _name_at(message: Message, place: int) -> Mark | None:
    first, catalogue = message.marks[place], message.catalogue
    said = message.text_of(first)
    if _is_a_size(message, place):
        return first._replace(kind="attribute", value=said if first.kind == "word" else first.value)
    if first.kind == "ordinal" and catalogue.find("size", first.value):
        return first._replace(kind="attribute")  # «тапочки тридцать девятый»
    channels = catalogue.find("channel", said) if first.kind == "word" else ()
    for last in reversed(_within_a_name(message, place)):
        if last is first and len(channels) == 1:
            return first._replace(kind="channel", value=catalogue.names["channel"][channels[0]])
        run = Mark("goods", "", first.start, last.end)
        if _names_goods(message.text_of(run), first, last, catalogue):
            return run._replace(value=message.text_of(run))
    if first.kind == "word" and (catalogue.is_size(said) or catalogue.is_colour(said)):
        return first._replace(kind="attribute", value=said)
    if first.kind == "word" and len(places := catalogue.find("place", said)) == 1:
        return first._replace(kind="place", value=catalogue.names["place"][places[0]])
    return None


def _is_a_size(message: Message, place: int) -> bool:
    """«44 размера», or «размер 44»."""
    before, mark, label = (
        message.marks[at] if 0 <= at < len(message.marks) else NOWHERE for at in range(place - 1, place + 2)
    )
    if mark.kind not in ("number", "ordinal", "word"):
        return False
    if label.kind == "size" and mark.kind != "word":
        return True
    is_taken = place > 1 and message.marks[place - 2].kind in ("number", "ordinal")
    return before.kind == "size" and not is_taken


def _within_a_name(message: Message, place: int) -> list[Mark]:
    """The marks from here on that may end a name. A number with a unit or a currency is a figure of the note."""

    def may_belong(mark: Mark) -> bool:
        is_a_figure = mark.kind == "number" and message.after(mark).kind in ("units", "currency", "each")
        return mark.kind not in ("period", "size") and not is_a_figure

    return list(takewhile(may_belong, message.marks[place : place + LONGEST_NAME]))


def _names_goods(said: str, first: Mark, last: Mark, catalogue: Catalogue) -> bool:
    is_a_short_number = said.isdecimal() and len(said) < 6
    if not is_a_short_number and first.kind != "filler" and catalogue.coded(said):
        return True
    # «Топ» is a word of questions, and a piece of clothing.
    if first.kind not in ("word", "asking", "expense") or last.kind not in ("word", "number", "asking", "expense"):
        return False
    if catalogue.is_size(said):  # alone, it would find the one model that comes in it
        return False
    if first.kind != "word" and not catalogue.has_word(said.split()[0], False):
        return False
    # A search of the goods is slow, and most words of a long message are in no name.
    words = (word for word in said.split() if word.isalpha() and not word.startswith(("цвет", "colo")))
    if not all(
        catalogue.has_word(word, True) or catalogue.is_colour(word) or catalogue.is_size(word) for word in words
    ):
        return False
    with suppress(ToolError):
        return bool(catalogue.goods_named(said))
    return False
