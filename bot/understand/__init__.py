"""From the owner's words to Asks: by the grammar, else by the example questions, else to candidates to offer."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from bot.ask import Asks, saying
from bot.notes.note import Note
from bot.notes.reading import read_note
from bot.shop.catalogue import Catalogue
from bot.understand.alternatives import by_the_known_words, worth_offering
from bot.understand.asides import Request, request_in, without_asides
from bot.understand.before import Before
from bot.understand.building import MAX_ASKS, asks_for
from bot.understand.clauses import clauses_of
from bot.understand.continuing import answered, is_bare, leans_back
from bot.understand.ellipses import ASKING_WHERE, COMPARATIVES, in_the_light_of, spelled_out
from bot.understand.grammar import plain_meaning
from bot.understand.guessing import Candidate, candidates_for, meaning_as
from bot.understand.marking import mark_up
from bot.understand.meanings import lead_of, meanings
from bot.understand.own_reports import as_figures
from bot.understand.passed_over import passed_over
from bot.understand.replies import answer_to_a_note, reply_to
from bot.understand.second_readings import as_going_on
from bot.understand.sentence import NAMES, NotUnderstood, Sentence, require
from bot.understand.subject import RATES
from bot.understand.unknown_words import is_mere_talk
from bot.understand.watches import asks_to_be_told, watch_in

__all__ = ["Before", "Candidate", "Understood", "plain_asks", "understand"]

# How likely a candidate must be to be answered with no question back.
SURE = 0.6
# A long message dilutes its question, so less is enough where its known words alone mean the same.
SURE_IF_AGREED, _LONG = 0.15, 10
_A_RIVAL = 0.2
_NOTHING = Before()


@dataclass(frozen=True)
class Understood:
    asks: Asks = ()  # where the reading is sure
    candidates: list[Candidate] = field(default_factory=list)  # the likeliest first
    wording: str = ""  # the question without its names, dates and numbers
    note: Note | None = None  # the message tells something, or answers whether to save it
    confirms: bool | None = None  # that answer


def plain_asks(question: str, catalogue: Catalogue, today: date, before: Before = _NOTHING) -> Asks:
    """What the grammar alone makes of a question. Empty where it gives up."""
    with suppress(NotUnderstood):
        sentence = _marked(question, catalogue, today, before)
        return reply_to(before, sentence) or _by_the_grammar(sentence, before)
    return ()


def understand(
    question: str,
    catalogue: Catalogue,
    today: date,
    before: Before = _NOTHING,
    taught: Callable[[str], str | None] = lambda wording: None,
) -> Understood:
    """`taught` gives the label that the owner once chose for a wording."""
    try:
        sentence = _marked(question, catalogue, today, before)
    except NotUnderstood:
        return Understood()
    if before.note and (confirms := answer_to_a_note(sentence)) is not None:
        return Understood(note=before.note, confirms=confirms)
    with suppress(NotUnderstood):
        return Understood(note=watch_in(sentence, answered(before)))
    if asks_to_be_told(sentence):
        return Understood((saying("questions:cannot.watch"),))
    if note := read_note(question, catalogue, today):
        return Understood(note=note)
    with suppress(NotUnderstood):
        if asks := reply_to(before, sentence):
            return Understood(asks)
    found = _read(sentence, before, taught)
    if going_on := as_going_on(found.asks, sentence, answered(before)):
        return Understood((), [Candidate(going_on, is_whole=False), Candidate(found.asks, is_whole=False)])
    return found


def _marked(question: str, catalogue: Catalogue, today: date, before: Before) -> Sentence:
    previous = next(iter(answered(before)), None)
    sentence = mark_up(spelled_out(question, previous, today) if previous else question, catalogue, today)
    require(sentence.marks)
    return without_asides(in_the_light_of(previous, sentence) if previous else sentence)


def _read(sentence: Sentence, before: Before, taught: Callable[[str], str | None]) -> Understood:
    with suppress(NotUnderstood):
        return Understood(_by_the_grammar(sentence, before))
    candidates = candidates_for(sentence, before)
    with suppress(NotUnderstood):
        return Understood(_as_taught(taught(sentence.wording), sentence, before), candidates, sentence.wording)
    request = request_in(sentence)
    alone = _read(request.sentence, before, lambda _: None) if request else Understood()
    if request and alone.asks and request.is_whole and not _tells_otherwise(request, candidates, alone.asks):
        return Understood(alone.asks, [Candidate(alone.asks), *candidates], sentence.wording)
    asks = _of_two_questions(sentence, before) or _sure(candidates, sentence, before)
    asks = asks or _as_a_bare_follow_up(candidates, sentence, before)
    if asks and not (request and (request.is_of_elsewhere or (request.is_whole and alone.asks))):
        return Understood(asks, candidates, sentence.wording)
    of_the_request = [alone.asks] if alone.asks else [one.asks for one in alone.candidates[:2]]
    return Understood((), worth_offering(candidates, sentence, before, of_the_request), sentence.wording)


def _as_a_bare_follow_up(candidates: list[Candidate], sentence: Sentence, before: Before) -> Asks:
    """«А за декабрь пока»: other days, names or a file, in words that are like no meaning's and common to many."""
    words = sentence.of("word")
    known = sentence.without(words)
    has_a_rival = any(one.likelihood >= _A_RIVAL for one in candidates[:1])
    if (
        has_a_rival
        or sentence.of("how_many")
        or not answered(before)
        or not (is_bare(known) and known.of("period", "file", *NAMES))
    ):
        return ()
    with suppress(NotUnderstood):
        require(leans_back(sentence, answered(before)) and all(is_mere_talk(mark, sentence) for mark in words))
        return _plainly(known, before)
    return ()


def _tells_otherwise(request: Request, candidates: list[Candidate], asks: Asks) -> bool:
    """«Хочу убрать то, что плохо идёт, покажи десять товаров»: the story may turn the question round."""
    if not candidates or candidates[0].likelihood < SURE or request.story.of("metric", "topic", "rank"):
        return False
    whole, alone = (
        replace(one[0], period=None, keep=(), metrics=one[0].metrics[:1]) for one in (candidates[0].asks, asks)
    )
    return whole != alone


def _by_the_grammar(sentence: Sentence, before: Before) -> Asks:
    if len(clauses := clauses_of(sentence)) > 1:
        with suppress(NotUnderstood):
            return _joined([_plainly(clause, before) for clause in clauses])
    return _plainly(sentence, before)


def _plainly(sentence: Sentence, before: Before) -> Asks:
    asks = asks_for(plain_meaning(sentence), sentence, before)
    require(not passed_over(asks, sentence))
    return asks


def _as_taught(label: str | None, sentence: Sentence, before: Before) -> Asks:
    require(label in meanings())
    asks = asks_for(meaning_as(label or "", sentence), sentence, before)
    require(not passed_over(asks, sentence))
    return asks


def _joined(parts: list[Asks]) -> Asks:
    asks = tuple(dict.fromkeys(ask for part in parts for ask in part))
    require(all(parts) and len(asks) <= MAX_ASKS and all(ask.kind not in ("saying", "freshness") for ask in asks))
    return asks


def _of_two_questions(sentence: Sentence, before: Before) -> Asks:
    def of_one(clause: Sentence) -> Asks:
        with suppress(NotUnderstood):
            return _plainly(clause, before)
        return _sure(candidates_for(clause, before), clause, before)

    with suppress(NotUnderstood):
        clauses = clauses_of(sentence)
        return _joined([of_one(clause) for clause in clauses]) if len(clauses) > 1 else ()
    return ()


def _drops_the_subject(asks: Asks, sentence: Sentence, before: Before) -> bool:
    """The classifier knows no context: «а в процентах от выручки» is like all the fees to it, whatever came before."""
    previous = answered(before)
    if not previous or sentence.of("metric", "hint", "topic") or not leans_back(sentence, previous):
        return False
    refines = sentence.of("share", "split", "sign", "per") or {*sentence.values("word")} <= {
        *COMPARATIVES,
        *ASKING_WHERE,
    }
    was = lead_of(as_figures(previous[0]))
    return bool(refines) and asks[0].kind == "figures" and lead_of(asks[0]) not in (was, RATES.get(was))


def _sure(candidates: list[Candidate], sentence: Sentence, before: Before) -> Asks:
    best = candidates[0] if candidates else None
    if not best or not best.is_whole or best.conditions or best.unfamiliar:
        return ()
    is_diluted = len(sentence.words) >= _LONG and SURE_IF_AGREED <= best.likelihood < SURE
    is_agreed = is_diluted and best.asks == by_the_known_words(sentence, before)
    is_likely = best.likelihood >= SURE or is_agreed
    return best.asks if is_likely and not _drops_the_subject(best.asks, sentence, before) else ()
