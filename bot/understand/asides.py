"""What the owner says around the question: «я тут в очереди стою, какая выручка за вчера, чтоб понимать»."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.query.metrics import is_about_stock
from bot.understand.scope import EXCLUDING, group_of
from bot.understand.sentence import NAMES, SUBJECT, Sentence
from bot.understand.unknown_words import SMALL, may_name_something
from bot.words.lexicon import Mark, lexicon

_SPEAKERS = ("я", "мне", "меня", "мы", "нам", "нас", "хочу", "i", "my", "we")
_INTENTIONS = ("понять", "понима", "знать", "решить", "прикинуть", "спланир", "заказать", "дозаказать", "закупить")
_CAUSES = ("а то ", "потому что", "так как", "because")
_EXCUSES = (*_CAUSES, "он ", "она ", "они ", "с ней", "с ним", "я их", "я его", "я ее", "понятно что")
_REMARKS = (*_CAUSES, "я ", "мне ", "хочу ", "чтобы ", "чтоб ", "i ")
_WANTING = ("нуж", "надо", "интерес", "хочу", "need", "want")
_AT_GOODS = ("pronoun", "pronouns")
_AT_A_PLACE = ("там", "туда", "оттуда", "there")
_AT_THE_STORY = ("это", "этого", "этом", "этим", "эту", "эти", "таких", "такие", "такое", "тогда", "that")
_NEED_A_SUBJECT = ("why", "charges", "pace", "price", "fee_change")
_PAST = re.compile(r".{2,}л[аио]?(?:с[ья])?")
_LONGEST_TURN = 5  # marks
_FEWEST_WITH_NO_SPEAKER = 3  # unknown words, for a story


class Request(NamedTuple):
    """A message without its story, but for the names and the days that only the story has."""

    sentence: Sentence
    story: Sentence
    is_whole: bool  # nothing in the story is likely to narrow it
    is_of_elsewhere: bool  # its «там» is a place in the story that the shop lacks


def without_asides(sentence: Sentence) -> Sentence:
    """Only what cannot be a part of the question."""
    sentence = _without_the_reason(sentence)
    story, asked = _parted(sentence)
    return sentence.without(_overruled(story, asked)) if story.marks else sentence


def request_in(sentence: Sentence) -> Request | None:
    story, asked = _parted(sentence)
    if not _has_a_subject(asked):
        story, asked = sentence.only([]), sentence
    remark = _closing_remark(asked)
    if not story.marks and not remark:
        return None
    asked = asked.without(remark)
    lent = story.of("period", "file", *NAMES)
    pointers = [mark for mark in asked.marks if _points_at(mark, story)]
    request = _alone(sentence.only([*lent, *asked.without(pointers).marks]))
    is_whole = _lends_clearly(story, asked, pointers) and not _may_narrow(story, asked, pointers)
    is_of_elsewhere = _is_of_elsewhere(story, asked)
    return Request(request, sentence.only([*story.marks, *remark]), is_whole and not is_of_elsewhere, is_of_elsewhere)


def _without_the_reason(sentence: Sentence) -> Sentence:
    """«…, чтобы правильно заказать» asks for no order, and «…, они же только под новый год идут» for no holiday."""
    for place, mark in enumerate(sentence.marks):
        question, reason = sentence.only(sentence.marks[:place]), sentence.only(sentence.marks[place:])
        words = sentence.words[mark.start :]
        is_a_purpose = words[0] in ("чтобы", "чтоб") and any(word.startswith(_INTENTIONS) for word in words)
        # What follows a name that is left out says why it is.
        excuses = bool(question.of(*EXCLUDING) and question.names) and " ".join(words).startswith(_EXCUSES)
        if is_a_purpose and question.of(*SUBJECT) and not reason.of("period", "number", *NAMES):
            return question
        # «Сколько вернули, потому что не подошло» gives the buyers' reason, and not the owner's.
        is_the_owners = words[0] == "а" or any(word in _SPEAKERS for word in words) or not question.of("how_many")
        is_a_cause = " ".join(words).startswith(_CAUSES) and bool(question.of(*SUBJECT)) and is_the_owners
        if not (excuses or is_a_cause) or reason.of("split", "file") or _openers(reason, "request"):
            continue
        kinds = {one.kind for one in reason.of("period", *NAMES)} - {one.kind for one in question.marks}
        tells_more = (kinds or reason.of("percent", "wait", *EXCLUDING)) and not excuses
        if not tells_more and (not reason.of("metric", "topic") or (is_a_cause and _has_a_subject(question))):
            return question
    return sentence


def _openers(sentence: Sentence, kind: str) -> list[Mark]:
    """Not the «сколько» of «не помню сколько», nor the «какой» of «какой-то»."""
    starts = {mark.start for mark in sentence.marks}
    found = (mark for mark in lexicon("speech").scan(sentence.words) if mark.start in starts)
    return [mark for mark in found if (mark.kind, mark.value) == ("opener", kind)]


def _parted(sentence: Sentence) -> tuple[Sentence, Sentence]:
    """The story, which may be empty, and what is asked after it."""
    for opener in [*_openers(sentence, "request"), *_openers(sentence, "question")]:
        story = sentence.only(mark for mark in sentence.marks if mark.start < _turn_before(opener, sentence))
        if _is_a_story(story, opener):
            return story, sentence.without(story.marks)
    return sentence.only([]), sentence


def _turn_before(opener: Mark, sentence: Sentence) -> int:
    """«…, а вот в Казани сколько продали» begins at its «а»."""
    for mark in reversed([one for one in sentence.marks if one.start < opener.start][-_LONGEST_TURN:]):
        if sentence.text_of(mark) == "а":
            return mark.start
        if mark.kind not in ("filler", "now", "period", "metric", *NAMES):
            break
    return opener.start


def _is_a_story(told: Sentence, opener: Mark) -> bool:
    words = [word for mark in told.marks for word in told.words[mark.start : mark.end]]
    has_a_speaker = any(word in _SPEAKERS for word in words) or "person" in told.values("filler")
    is_set_apart = len(words) >= _FEWEST_WITH_NO_SPEAKER and (
        opener.value == "request" or told.marks[-1].end < opener.start
    )
    if len(told.of("word", "negation")) < (1 if has_a_speaker or is_set_apart else _FEWEST_WITH_NO_SPEAKER):
        return False
    openers = [*_openers(told, "question"), *_openers(told, "request")]
    asks_too = any(mark.start >= one.end for one in openers for mark in told.of("metric", "hint", "topic"))
    is_joined = words[-1] in ("и", "еще", "and") or told.has("тоже", "заодно", "также")
    return not asks_too and not (told.of("metric") and is_joined and any(word.startswith(_WANTING) for word in words))


def _overruled(story: Sentence, asked: Sentence) -> list[Mark]:
    """The story's days and names, where the question has its own."""
    periods = asked.of("period") or [mark for mark in asked.of("now") if asked.word_before(mark) == "а"]
    is_timeless = any(map(is_about_stock, asked.values("metric"))) and not asked.of("hint")
    needs_another = asked.of("compare", "trend", "same_days") and len(periods) < 2
    is_a_wait = story.of("wait") or asked.of("wait") or "reorder" in asked.values("metric")
    days = [] if is_a_wait or needs_another or not periods else story.of("period")
    of_the_telling = [mark for mark in story.of("period") if mark.value in ("today", "yesterday")]
    has_other_days = len(of_the_telling) == 1 and story.of("period")[1:] and of_the_telling[0].start <= 2
    days += story.of("period") if is_timeless and asked.of("now") else []
    days += of_the_telling if is_timeless or (has_other_days and not needs_another) else []
    if not _has_a_subject(asked):
        return days
    # «По каждому каналу» is not about the two that the story names.
    listed = {*asked.values("split")} if asked.has_stem("кажд", "все", "each", "every", "all") else set()
    groups = {group_of(name) for name in (*listed, *(mark.kind for mark in asked.names))}
    is_about_both = story.of(*EXCLUDING) or asked.of("compare", "addition", "or", "rest", *_AT_GOODS)
    names = [] if is_about_both else [mark for mark in story.names if group_of(mark.kind) in groups]
    return [*days, *names, *(story.of("future", "now") if periods else [])]


def _has_a_subject(asked: Sentence) -> bool:
    topics = [topic for topic in asked.values("topic") if topic not in _NEED_A_SUBJECT]
    is_of_sales = {"sold", "sales", "earned"} & {*asked.values("hint")} or (asked.of("rank") and asked.of("level"))
    is_a_whole = asked.of("share", "percent") and not asked.names  # «сколько процентов выручки уходит»
    metrics = [name for name in asked.values("metric") if not (is_a_whole and name == "revenue")]
    return bool(metrics or topics or is_of_sales)


def _closing_remark(asked: Sentence) -> list[Mark]:
    """«…за квартал, я партнёру перешлю». Straight after a figure's name, such words may narrow it."""
    for place, mark in enumerate(asked.marks):
        head, tail = asked.only(asked.marks[:place]), asked.only(asked.marks[place:])
        is_complete = place and (head.marks[-1].kind in ("period", "file", "split") or asked.word_before(mark) in ",.")
        if is_complete and " ".join(asked.words[mark.start :]).startswith(_REMARKS) and _has_a_subject(head):
            is_small = tail.of("word") and tail.of(*SMALL) == tail.marks
            return tail.marks if is_small and not any(may_name_something(one, asked) for one in tail.of("word")) else []
    return []


def _points_at(mark: Mark, story: Sentence) -> bool:
    if mark.kind == "same_days" or story.text_of(mark) == "тогда":
        return bool(story.of("period"))
    if mark.kind in _AT_GOODS:
        return bool(story.names)
    return story.text_of(mark) in _AT_A_PLACE and bool(story.of("channel", "place", "region"))


def _lends_clearly(story: Sentence, asked: Sentence, pointers: list[Mark]) -> bool:
    """A name may be told only to be set aside, and a day only to say when something else happened."""
    kinds = [group_of(mark.kind) for mark in story.names]
    is_pointed_at = pointers and len({*kinds}) == len({(mark.kind, mark.value) for mark in story.names})
    is_of_the_past = any(_PAST.fullmatch(asked.words[mark.start]) for mark in asked.marks)
    periods = story.of("period")
    return bool(not kinds or is_pointed_at) and (not periods or (len(periods) == 1 and is_of_the_past))


def _may_narrow(story: Sentence, asked: Sentence, pointers: list[Mark]) -> bool:
    points_elsewhere = any(
        mark.kind in _AT_GOODS or asked.text_of(mark) in _AT_THE_STORY for mark in asked.without(pointers).marks
    )
    if points_elsewhere or story.of(*EXCLUDING, "if", "percent", "currency", "wait", "split", "sign"):
        return True
    if story.of("refusal") and story.names:
        return True
    return any(may_name_something(mark, story) for mark in story.of("word"))


def _is_of_elsewhere(story: Sentence, asked: Sentence) -> bool:
    is_there = any(asked.text_of(mark) in _AT_A_PLACE and asked.word_after(mark) != "у" for mark in asked.marks)
    if not is_there or story.names or asked.names:
        return False
    return any(may_name_something(mark, story, is_pointed_at=True) for mark in story.of("word"))


def _alone(request: Sentence) -> Sentence:
    """Some rules look at the words themselves, and must not find the story's."""
    kept = {place for mark in request.marks for place in range(mark.start - (mark.kind == "period"), mark.end)}
    words = [word if place in kept else "|" for place, word in enumerate(request.words)]
    return replace(request, words=words, is_follow_up=False)
