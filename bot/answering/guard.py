"""Whether the words of a model that called no tool may be shown. It has seen no data, so it may tell of none."""

import re
import textwrap
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import Literal

from bot.config import Language
from bot.query.dimensions import FILTERS
from bot.shop.catalogue import Catalogue
from bot.shop.word_forms import fold
from bot.understand.marking import mark_up
from bot.understand.sentence import NotUnderstood
from bot.words.lexicon import lexicon, tokenize
from bot.words.numerals import numeral_at

Objection = Literal["figure", "name", "deed", "language", "length"]
_ORDER_NUMBER = re.compile(r"(?:заказ\w*|order|#|no\.)\s*[#№]?\s*(\w*\d[\w-]*)")
_OF_THE_DATA = ("metric", "rank", "trend", "share", "percent", "currency")
_NEGATIONS = {"не", "not", "t", "cannot"}  # the "t" of "can't"
_NEGATION_REACH = 3  # words
_MOST_CHARACTERS, _LINE = 20_000, 100


def objection(text: str, question: str, catalogue: Catalogue, today: date, language: Language) -> Objection | None:
    if len(text) > _MOST_CHARACTERS:
        return "length"
    if not _is_in(language, text):
        return "language"
    if _claims_a_deed([token.text for token in tokenize(fold(text))]):
        return "deed"
    text = _without_its_order(fold(text), fold(question))
    if _has_a_number([token.text for token in tokenize(text)]):
        return "figure"
    try:
        marked = [mark_up(piece, catalogue, today) for piece in _pieces(text)]
    except NotUnderstood:
        return "length"
    if any(piece.of(*FILTERS) for piece in marked):
        return "name"
    return "figure" if any(piece.of(*_OF_THE_DATA) for piece in marked) else None


def _pieces(text: str) -> set[str]:
    """The grammar reads no more than a question's length. The pieces overlap, so each phrase is whole in one."""
    lines = textwrap.wrap(text, _LINE, break_long_words=False, break_on_hyphens=False)
    return set(map(" ".join, pairwise(lines))) or {text}


def _is_in(language: Language, text: str) -> bool:
    """A small model puts its own error messages in English."""
    cyrillic, latin = (len(re.findall(letters, fold(text))) for letters in ("[а-я]", "[a-z]"))
    return cyrillic > latin if language == "ru" else latin > cyrillic


def _without_its_order(text: str, question: str) -> str:
    """A refusal may repeat the number of the order that the owner named."""
    named = _ORDER_NUMBER.findall(question)
    return _ORDER_NUMBER.sub(lambda found: "" if found[1] in named else found[0], text)


def _has_a_number(words: Sequence[str]) -> bool:
    """«Один из них» and "which one" count nothing."""
    numerals = (numeral_at(words, place) for place in range(len(words)))
    is_spelled = any(found and found.kind != "ordinal" and found.value != "1" for found in numerals)
    return is_spelled or any(letter.isnumeric() for word in words for letter in word)


def _claims_a_deed(words: Sequence[str]) -> bool:
    before = (words[max(0, deed.start - _NEGATION_REACH) : deed.start] for deed in lexicon("claims").scan(words))
    return any(map(_NEGATIONS.isdisjoint, before))
