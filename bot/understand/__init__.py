"""From the owner's words to Asks: by the grammar, else by the example questions, else to candidates to offer."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from bot.ask import Asks, saying
from bot.notes.note import Note
from bot.notes.reading import read_note
from bot.shop.catalogue import Catalogue
from bot.understand.alternatives import worth_offering
from bot.understand.asides import without_asides
from bot.understand.before import Before
from bot.understand.building import MAX_ASKS, asks_for
from bot.understand.clauses import clauses_of
from bot.understand.continuing import answered, leans_back
from bot.understand.grammar import plain_meaning
from bot.understand.guessing import Candidate, candidates_for, meaning_as
from bot.understand.marking import mark_up
from bot.understand.meanings import lead_of, meanings
from bot.understand.own_reports import as_figures
from bot.understand.passed_over import passed_over
from bot.understand.periods import with_its_unit
from bot.understand.replies import answer_to_a_note, reply_to
from bot.understand.sentence import NotUnderstood, Sentence, require
from bot.understand.subject import RATES
from bot.understand.watches import asks_to_be_told, watch_in

__all__ = ["Before", "Candidate", "Understood", "plain_asks", "understand"]

# How likely a candidate must be to be answered with no question back.
SURE = 0.6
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
        return Understood(note=watch_in(sentence))
    if asks_to_be_told(sentence):
        return Understood((saying("questions:cannot.watch"),))
    if note := read_note(question, catalogue, today):
        return Understood(note=note)
    with suppress(NotUnderstood):
        return Understood(reply_to(before, sentence) or _by_the_grammar(sentence, before))
    candidates = candidates_for(sentence, before)
    with suppress(NotUnderstood):
        return Understood(_as_taught(taught(sentence.wording), sentence, before), candidates, sentence.wording)
    sure = _sure(candidates)
    if asks := _of_two_questions(sentence, before) or (() if _drops_the_subject(sure, sentence, before) else sure):
        return Understood(asks, candidates, sentence.wording)
    return Understood((), worth_offering(candidates, sentence, before), sentence.wording)


def _marked(question: str, catalogue: Catalogue, today: date, before: Before) -> Sentence:
    sentence = mark_up(with_its_unit(question, before.asks[0].period if before.asks else None), catalogue, today)
    require(sentence.marks)
    return without_asides(sentence)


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
        return _sure(candidates_for(clause, before))

    with suppress(NotUnderstood):
        clauses = clauses_of(sentence)
        return _joined([of_one(clause) for clause in clauses]) if len(clauses) > 1 else ()
    return ()


def _drops_the_subject(asks: Asks, sentence: Sentence, before: Before) -> bool:
    """The classifier knows no context: «а в процентах от выручки» is like all the fees to it, whatever came before."""
    previous = answered(before)
    refines = sentence.of("share", "split", "sign", "per") and not sentence.of("metric", "hint", "topic")
    if not (asks and previous and refines and leans_back(sentence, previous)):
        return False
    was = lead_of(as_figures(previous[0]))
    return asks[0].kind == "figures" and lead_of(asks[0]) not in (was, RATES.get(was))


def _sure(candidates: list[Candidate]) -> Asks:
    best = candidates[0] if candidates else None
    is_sure = best and best.likelihood >= SURE and best.is_whole and not (best.conditions or best.unfamiliar)
    return best.asks if best and is_sure else ()
