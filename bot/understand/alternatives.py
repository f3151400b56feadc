"""What is worth offering when no candidate is sure: the likely ones, and what the known words alone would mean."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from bot.ask import Ask, Asks, Per, saying
from bot.query.metrics import METRICS
from bot.query.query import Direction
from bot.understand.before import Before
from bot.understand.building import asks_for
from bot.understand.continuing import answered, leans_back
from bot.understand.ellipses import ASKING_WHERE
from bot.understand.grammar import DOUBTFUL, has_a_subject, plain_meaning
from bot.understand.guessing import Candidate, candidates_for
from bot.understand.meanings import Meaning, lead_of, meanings
from bot.understand.own_reports import is_sound
from bot.understand.passed_over import is_ahead, passed_over
from bot.understand.rows import without_rows_for_names
from bot.understand.scope import EXCLUDING, is_denied, left_out_by, stands_apart
from bot.understand.sentence import NAMES, SUBJECT, NotUnderstood, Sentence, require
from bot.understand.subject import with_subject
from bot.words.lexicon import Mark

_WORTH_OFFERING = 0.01
_LIKELIER_THAN_THE_GRAMMAR = 0.3
_AVERAGES: tuple[Per, ...] = ("order", "unit", "day")
_LUMPED_IN = {"acquiring": ("commission",), "cost_of_returns": ("refunds", "logistics")}
_ROWS_ASKED_BY = {"где": "channel", "where": "channel", "когда": "day", "when": "day"}


def by_the_known_words(sentence: Sentence, before: Before) -> Asks:
    """What the grammar makes of a sentence that names its subject, were the unknown words mere talk."""
    with suppress(NotUnderstood):
        known = sentence.without(sentence.of("word"))
        require(known.of("metric", "topic", "hint"))
        return asks_for(plain_meaning(known), known, before)
    return ()


def worth_offering(
    candidates: list[Candidate], sentence: Sentence, before: Before, of_the_request: list[Asks]
) -> list[Candidate]:
    """The likeliest first, after the reason why none is the answer, if that is known."""
    if lumped := sentence.of("lumped"):
        return _instead_of(lumped[0], sentence, before)
    conditions = candidates[0].conditions if candidates else ()
    reasons = _reasons(candidates, sentence)
    if (answerable := _without_what_cannot_be_left_out(sentence)) != sentence:
        sentence, candidates = answerable, [one._replace(is_whole=False) for one in candidates_for(answerable, before)]
        reasons = [Candidate((saying("questions:cannot.leave_out"),), is_whole=False)]
    by_asks = {one.asks: one for one in candidates}
    # With no label, a tap on it teaches nothing.
    offered = (
        by_asks.get(asks, Candidate(asks, "", 0, conditions, is_whole=False))
        for asks in _in_order(candidates, sentence, before, of_the_request)
    )
    # Last January is no offer for the coming one.
    coming = {mark.value for mark in sentence.of("period") if _is_to_come(mark, sentence)}
    return [*reasons, *(one for one in offered if one.asks[0].period not in coming)]


def _instead_of(lumped: Mark, sentence: Sentence, before: Before) -> list[Candidate]:
    """The figures that hold what is asked for, though not apart."""
    scope = sentence.of("period", *NAMES)
    said = (sentence.only([*scope, lumped._replace(kind="metric", value=name)]) for name in _LUMPED_IN[lumped.value])
    offered = [(saying(f"questions:cannot.{lumped.value}"),), *(by_the_known_words(one, before) for one in said)]
    return [Candidate(asks, is_whole=False) for asks in offered if asks]


def _in_order(
    candidates: list[Candidate], sentence: Sentence, before: Before, of_the_request: list[Asks]
) -> list[Asks]:
    least = min([_WORTH_OFFERING, *(one.likelihood / 10 for one in candidates[:1])])
    likely = [one.asks for one in candidates if one.likelihood >= _LIKELIER_THAN_THE_GRAMMAR]
    unlikely = [one.asks for one in candidates if one.likelihood >= least]
    known, *simpler = list(_of_the_known_words(sentence, before)) or [()]
    leading = next((asks for asks in likely if asks[0].kind != "saying"), known)
    guessed = [*_after_the_offers(sentence, before), *_in_detail(known, sentence, before), *_turned(leading, sentence)]
    first = [*guessed, *_of_a_price(sentence, before), *likely[:1], *of_the_request, *likely, known]
    first += _near_the_last_answer(sentence, before)
    return [
        asks
        for asks in dict.fromkeys(
            [*first, *unlikely[:1], *_of_the_first_metric(sentence, before), *unlikely[:2], *simpler, *unlikely]
        )
        if asks
    ]


def _near_the_last_answer(sentence: Sentence, before: Before) -> Iterator[Asks]:
    """A message that names no figure most likely goes on with the last one, whatever its words are like."""
    previous = answered(before)
    if not previous or sentence.of("metric", "hint", "topic"):
        return
    going_on = next(_of_the_known_words(replace(sentence, is_follow_up=True), before), previous)
    ask = going_on[0]
    has_no_rows = len(going_on) == 1 and ask.kind == "figures" and not ask.by
    rows = [
        (one,)
        for name in ("product", "channel")
        if has_no_rows and not ask.kept(name) and is_sound(one := replace(ask, by=(name,)))
    ]
    if ask.keep and not sentence.names and (sentence.of("rest") or sentence.of(*EXCLUDING)):
        yield (replace(without_rows_for_names(ask), keep=ask.keep[:-1], leave_out=(*ask.leave_out, ask.keep[-1])),)
    if ask.keep and not sentence.names and sentence.of("together", "every"):
        yield (replace(without_rows_for_names(ask), keep=()),)
    asks_which = sentence.of("what", "rank") or sentence.has("кто", "какой", "какая", *ASKING_WHERE)
    yield from [*rows, going_on] if asks_which else [going_on]


def _of_the_first_metric(sentence: Sentence, before: Before) -> Iterator[Asks]:
    """In «прибыль до налогов» the second only narrows the first."""
    if others := sentence.of("metric")[1:]:
        yield from islice(_of_the_known_words(sentence.without(others), before), 1)


def _of_a_price(sentence: Sentence, before: Before) -> Iterator[Asks]:
    """A price list knows no channels, and sales do."""
    if sentence.values("topic") == ["price"] and sentence.of("channel") and sentence.of("product"):
        yield by_the_known_words(sentence.without(sentence.of("channel")), before)
        average = sentence.of("topic")[0]._replace(kind="metric", value="average_price")
        yield by_the_known_words(sentence.only([average, *sentence.names]), before)


def _reasons(candidates: list[Candidate], sentence: Sentence) -> list[Candidate]:
    """Where the likeliest figures pass over a debt or a word of the future."""
    figures = next((one.asks for one in candidates if one.asks[0].kind != "saying"), ())
    kinds = {mark.kind for mark in passed_over(figures, sentence)}
    text = "cannot.payment" if "debt" in kinds else "cannot.forecast" if kinds & {"future", "period"} else ""
    has_its_own = (
        candidates and candidates[0].asks[0].kind == "saying" and candidates[0].likelihood >= _LIKELIER_THAN_THE_GRAMMAR
    )
    return [Candidate((saying(text),), is_whole=False)] if text and not has_its_own else []


def _is_to_come(period: Mark, sentence: Sentence) -> bool:
    is_a_past_day = bool(re.fullmatch(r"\d{4}-\d\d-\d\d", period.value)) and sentence.word_before(period) != "за"
    return bool(sentence.of("future", "debt")) and (is_a_past_day or is_ahead(period, sentence))


def _of_the_known_words(sentence: Sentence, before: Before) -> Iterator[Asks]:
    """What the marks would mean, were all else talk: all of them together, and then with fewer and fewer."""
    known = sentence.without(sentence.of(*DOUBTFUL, "if", "refusal", "or"))
    if (spent := sentence.of("spending", "expense")) and not known.of("metric", "topic", "hint"):
        known = known.only([*known.marks, spent[0]._replace(kind="metric", value="expenses")])
    if not known.of(*SUBJECT, "period", "file", "number", *NAMES):
        return
    with suppress(NotUnderstood):
        yield asks_for(plain_meaning(known), known, before, loosely=True)
    for said in _with_fewer_marks(known):
        base = meanings()[said.values("topic")[-1]] if said.of("topic") else Meaning()
        with suppress(NotUnderstood):
            meaning = with_subject(base, said.of(*SUBJECT), said) if has_a_subject(base.ask) else base
            if (asks := asks_for(meaning, said, before, loosely=True))[0].kind != "saying":
                yield asks
                return


def _with_fewer_marks(known: Sentence) -> Iterator[Sentence]:
    """A story has figures, days and numbers of its own. The question usually comes last."""
    yield known
    said = known.without(
        known.of("number", "sign", "rank", "level", "trend", "share", "average", "pronoun", "pronouns")
    )
    yield said
    yield (said := said.without(said.of("topic", "metric")[:-1]))
    yield (said := said.without(said.of("period")[:-1]))
    yield said.without(said.of("period", "compare", "split"))


def _without_what_cannot_be_left_out(sentence: Sentence) -> Sentence:
    """«Выручка без самого большого заказа» is nearest to the whole revenue, and not to that order."""
    for word in sentence.of(*EXCLUDING):
        phrase = [mark for mark in sentence.clause_of(word).marks if mark.start >= word.start]
        phrase = phrase if sentence.after(word).kind else sentence.clause_of(word).marks
        phrase = phrase[:2] if [mark.kind for mark in phrase[1:3]] == ["metric", "period"] else phrase
        rest = sentence.without(phrase)
        names_a_thing = sentence.only(phrase).of("rank", "period", "metric", *NAMES)
        if (
            not left_out_by(word, sentence)
            and names_a_thing
            and rest.of("metric", "hint", "topic")
            and rest.of("period")
        ):
            return rest
    return sentence


def _after_the_offers(sentence: Sentence, before: Before) -> Iterator[Asks]:
    """«А за октябрь?» after offers that were not tapped is each of them again, for October."""
    for offered in () if answered(before) else before.offered:
        if offered and leans_back(sentence, offered):
            try:
                yield asks_for(plain_meaning(sentence), sentence, Before(offered))
            except NotUnderstood:
                yield from (candidate.asks for candidate in candidates_for(sentence, Before(offered))[:1])


def _in_detail(known: Asks, sentence: Sentence, before: Before) -> Iterator[Asks]:
    """«Подробнее» and «разбей» do not say by what."""
    for ask in (known or answered(before))[:1] if "breakdown" in sentence.values("filler") else ():
        rows = (name for name in ("channel", "product", "day") if not ask.kept(name) and not ask.by)
        yield from ((detailed,) for name in rows if is_sound(detailed := replace(ask, by=(name,))))


def _turned(asks: Asks, sentence: Sentence) -> Iterator[Asks]:
    """The reading as a word that it passes over would most likely change it."""
    for ask in asks if len(asks) == 1 else ():
        turned = [
            *_with_a_name_left_out(ask, sentence),
            *_with_rows_asked_for(ask, sentence),
            *_averaged(ask, sentence),
            *([replace(ask, keep=())] if ask.keep and sentence.of("whole_shop") else []),
        ]
        yield from ((one,) for one in turned if is_sound(one))


def _with_a_name_left_out(ask: Ask, sentence: Sentence) -> Iterator[Ask]:
    """«…, свечи к чёрту», «как будто свечей не было»."""

    def is_in_doubt(name: Mark) -> bool:
        clause = sentence.clause_of(name)
        is_an_aside = stands_apart(name, sentence) and (clause.of(*DOUBTFUL) or sentence.after(name).kind == "word")
        return (
            bool(is_an_aside) or is_denied(name, sentence) or clause.after(name, ("filler", "word")).kind == "negation"
        )

    is_of_the_rest = sentence.of("rest") and not ask.leave_out
    values = {name.value for name in sentence.names if is_in_doubt(name) or is_of_the_rest}
    if ask.kind != "sold_out" and (left_out := tuple(name for name in ask.keep if name.value in values)):
        keep = tuple(name for name in ask.keep if name not in left_out)
        yield replace(without_rows_for_names(ask), keep=keep, leave_out=ask.leave_out + left_out)


def _with_rows_asked_for(ask: Ask, sentence: Sentence) -> Iterator[Ask]:
    """«Где больше возвратов», «когда было больше всего заказов»."""
    rows = next((_ROWS_ASKED_BY[word] for word in sentence.words[:3] if word in _ROWS_ASKED_BY), None)
    if rows and ask.kind == "figures" and ask.by in ((), ("product",), ("order",)) and not ask.where:
        order: Direction = "bottom" if sentence.has_stem("меньш", "хуж", "ниж", "деш", "least", "less") else "top"
        metrics = tuple(name for name in sentence.values("metric")[:1] or ask.metrics if name != "revenue")
        metrics = ("returned_units",) if metrics == ("refunds",) else metrics
        yield replace(ask, metrics=metrics, by=(rows,), order=order)


def _averaged(ask: Ask, sentence: Sentence) -> Iterator[Ask]:
    """«Средняя логистика» does not say for what."""
    if sentence.of("average") and ask.kind == "figures" and not ask.per and f"{lead_of(ask)}_per_unit" in METRICS:
        yield from (replace(ask, per=per) for per in _AVERAGES)
