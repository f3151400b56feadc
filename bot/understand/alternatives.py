"""What is worth offering when no candidate is sure: the likely ones, and what the known words alone would mean."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bot.ask import Asks
from bot.understand.before import Before
from bot.understand.building import asks_for
from bot.understand.follow_ups import answered, leans_back
from bot.understand.grammar import DOUBTFUL, plain_meaning
from bot.understand.guessing import Candidate, candidates_for
from bot.understand.own_reports import is_sound
from bot.understand.passed_over import is_ahead
from bot.understand.scope import EXCLUDING, is_denied, left_out_by, stands_apart
from bot.understand.sentence import NAMES, SUBJECT, NotUnderstood, Sentence

_WORTH_OFFERING = 0.01
_LIKELIER_THAN_THE_GRAMMAR = 0.3
_ROWS_ASKED_BY = {"где": "channel", "where": "channel", "когда": "day", "when": "day"}


def worth_offering(candidates: list[Candidate], sentence: Sentence, before: Before) -> list[Candidate]:
    """The likeliest first. A tap on one that is not the classifier's teaches nothing."""
    conditions = candidates[0].conditions if candidates else ()
    if (answerable := _without_what_cannot_be_left_out(sentence)) != sentence:
        sentence, candidates = answerable, [one._replace(is_whole=False) for one in candidates_for(answerable, before)]
    least = min([_WORTH_OFFERING, *(one.likelihood / 10 for one in candidates[:1])])
    likely = [one for one in candidates if one.likelihood >= _LIKELIER_THAN_THE_GRAMMAR]
    unlikely = [one for one in candidates[len(likely) :] if one.likelihood >= least]
    known = _of_the_known_words(sentence, before)
    leading = next((one.asks for one in likely if one.asks[0].kind != "saying"), known)
    readings = [*_after_the_offers(sentence, before), *_turned(leading, sentence), *likely, known, *unlikely]
    by_asks = {one.asks: one for one in candidates}
    found = (
        one if isinstance(one, Candidate) else by_asks.get(one, Candidate(one, "", 0, is_whole=False))
        for one in readings
    )
    offered = [
        one._replace(conditions=one.conditions or conditions) if not one.is_whole else one for one in found if one.asks
    ]
    # Last January is no offer for the coming one.
    ahead = (
        {mark.value for mark in sentence.of("period") if is_ahead(mark, sentence)} if sentence.of("future") else set()
    )
    return list({one.asks: one for one in offered if one.asks[0].period not in ahead}.values())


def _of_the_known_words(sentence: Sentence, before: Before) -> Asks:
    """What the grammar would read, were the words that it does not know only talk."""
    known = sentence.without(sentence.of(*DOUBTFUL, "if"))
    if known.of("metric", "topic", "split", "hint", "period", *NAMES) or len(known.of(*SUBJECT)) > 1:
        with suppress(NotUnderstood):
            return asks_for(plain_meaning(known), known, before, loosely=True)
    return ()


def _without_what_cannot_be_left_out(sentence: Sentence) -> Sentence:
    """«Выручка без самого большого заказа» is nearest to the whole revenue, and not to that order."""
    for word in sentence.of(*EXCLUDING):
        phrase = [mark for mark in sentence.clause_of(word).marks if mark.start >= word.start]
        phrase = phrase if sentence.after(word).kind else sentence.clause_of(word).marks
        rest = sentence.without(phrase)
        names_a_thing = sentence.only(phrase).of("rank", "period", *NAMES)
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


def _turned(asks: Asks, sentence: Sentence) -> Iterator[Asks]:
    """With the name of an aside left out, «…, свечи к чёрту», or with the rows that «где» and «когда» ask for."""
    if len(asks) != 1:
        return
    ask = turned = asks[0]
    asides = (
        name for name in sentence.names if stands_apart(name, sentence) and sentence.clause_of(name).of(*DOUBTFUL)
    )
    values = {name.value for name in (*asides, *(name for name in sentence.names if is_denied(name, sentence)))}
    rows = next((_ROWS_ASKED_BY[word] for word in sentence.words[:3] if word in _ROWS_ASKED_BY), None)
    if left_out := tuple(name for name in ask.keep if name.value in values):
        keep = tuple(name for name in ask.keep if name not in left_out)
        by = () if ask.by == (left_out[0].dimension,) and not ask.order else ask.by
        turned = replace(ask, keep=keep, leave_out=ask.leave_out + left_out, by=by)
    elif rows and ask.kind == "figures" and ask.by in ((), ("product",), ("order",)) and not ask.where:
        order = "bottom" if sentence.has_stem("меньш", "хуж", "ниж", "деш", "least", "less") else "top"
        metrics = tuple(sentence.values("metric")[:1]) or ask.metrics
        turned = replace(ask, metrics=() if metrics == ("revenue",) else metrics, by=(rows,), order=order)  # type: ignore[arg-type]
    if turned != ask and is_sound(turned):
        yield (turned,)
