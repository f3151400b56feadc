"""Parts a message that holds two questions: «сколько заказов вчера и какой товар лучший»."""

from dataclasses import replace

from bot.query.metrics import is_about_stock
from bot.understand.sentence import NAMES, Sentence
from bot.words.lexicon import Mark

_OPENERS = ("what", "how_many", "rank")
_OPENING_WORDS = ("какой", "какая", "какое", "где", "кто", "where", "who", "самый", "самая")
_LEADING_IN = ("еще", "заодно", "также", "а", "скажи", "покажи", "посмотри", "мне", "пожалуйста", "also", "the")
_ASKING = ("metric", "hint", "rank", "topic", "level")


def clauses_of(sentence: Sentence) -> list[Sentence]:
    """Each has the period and the names of the other, unless it has its own."""
    for joiner in sentence.marks:
        opener = sentence.after(joiner, ("joiner",))
        while sentence.text_of(opener) in _LEADING_IN:
            opener = sentence.after(opener, ())
        parts = joiner.kind == "joiner" or sentence.text_of(joiner) in ("?", ".", ";", "во - вторых", "во вторых")
        if not parts or not _opens_a_question(opener, sentence):
            continue
        first = [mark for mark in sentence.marks if mark.end <= joiner.start]
        second = [mark for mark in sentence.marks if mark.start >= opener.start]
        if all(any(mark.kind in _ASKING for mark in half) for half in (first, second)):
            return [_half(first, second, sentence), _half(second, first, sentence)]
    return [sentence]


def _opens_a_question(mark: Mark, sentence: Sentence) -> bool:
    if sentence.words[mark.start : mark.start + 1] == ["по"]:
        return False  # «по убыванию» orders the list that was just asked for
    before = sentence.before(mark, ("filler", "joiner"))
    if mark.kind == "metric" and is_about_stock(mark.value) and before.kind == "period":
        return True  # «налог за год и стоимость склада»
    if mark.kind == before.kind == "metric" and {mark.value, before.value} == {"stock", "revenue"}:
        return True
    if sentence.text_of(mark) == "отдельно" and sentence.after(mark).kind == "metric":
        return True
    is_a_ranked_thing = mark.kind == "level" and sentence.after(mark).kind == "rank"
    return is_a_ranked_thing or mark.kind in _OPENERS or sentence.text_of(mark) in _OPENING_WORDS


def _half(own: list[Mark], other: list[Mark], sentence: Sentence) -> Sentence:
    lacking = {"period", *NAMES} - {mark.kind for mark in own}
    if {mark.kind for mark in own if mark.kind in _ASKING} == {"rank"}:
        lacking |= {"level", "metric"}  # «лучший и худший месяц»
    if [mark.kind for mark in own if mark.kind not in ("filler", *NAMES)] == ["metric"]:
        lacking.add("split")  # «продажи и остатки по моделям»
    if any(mark.kind == "now" or (mark.kind == "metric" and is_about_stock(mark.value)) for mark in own):
        lacking.discard("period")
    if any(mark.kind in ("except", "drop", "minus") for mark in other):
        lacking -= {*NAMES}  # a name that one half leaves out is not what the other is about
    if own[0].start < other[0].start and any(mark.kind == "period" for mark in own):
        lacking -= {*NAMES}  # «сколько заказов вчера и сколько осталось свечей»
    marks = [*own, *(mark for mark in other if mark.kind in lacking)]
    return replace(sentence.only(marks), is_follow_up=False)
