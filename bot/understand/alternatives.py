"""What is worth offering beside the classifier's candidates, when none of them is sure."""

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
from bot.understand.scope import stands_apart
from bot.understand.sentence import NAMES, SUBJECT, NotUnderstood, Sentence


def other_readings(candidates: list[Candidate], sentence: Sentence, before: Before) -> list[Candidate]:
    """The candidates with these among them, the likeliest first. A tap on one of these teaches nothing."""
    first = [*_after_the_offers(sentence, before), *_with_the_name_left_out(candidates[:1], sentence)]
    best, others = candidates[:1], candidates[1:]
    conditions = best[0].conditions if best else ()
    found: dict[Asks, Candidate] = {}
    for one in (*first, *best, *_of_the_known_words(sentence, before), *others):
        candidate = one if isinstance(one, Candidate) else Candidate(one, "", 0, conditions, is_whole=False)
        found.setdefault(candidate.asks, candidate)
    return list(found.values())


def _after_the_offers(sentence: Sentence, before: Before) -> Iterator[Asks]:
    """«А за октябрь?» after offers that were not tapped is each of them again, for October."""
    for offered in () if answered(before) else before.offered:
        if offered and leans_back(sentence, offered):
            try:
                yield asks_for(plain_meaning(sentence), sentence, Before(offered))
            except NotUnderstood:
                yield from (candidate.asks for candidate in candidates_for(sentence, Before(offered))[:1])


def _with_the_name_left_out(candidates: list[Candidate], sentence: Sentence) -> Iterator[Asks]:
    """An aside of a name and unknown words, «…, свечи побоку», more often leaves it out than keeps it alone."""
    apart = [name for name in sentence.names if stands_apart(name, sentence) and sentence.clause_of(name).of(*DOUBTFUL)]
    values = {name.value for name in apart}
    for ask in (candidate.asks[0] for candidate in candidates):
        if left_out := tuple(name for name in ask.keep if name.value in values):
            keep = tuple(name for name in ask.keep if name not in left_out)
            turned = replace(ask, keep=keep, leave_out=ask.leave_out + left_out)
            turned = replace(turned, by=()) if ask.by == (left_out[0].dimension,) and not ask.order else turned
            yield from [(turned,)] if is_sound(turned) else []


def _of_the_known_words(sentence: Sentence, before: Before) -> Iterator[Asks]:
    """What the grammar would read, were the words that it does not know only talk."""
    known = sentence.without(sentence.of(*DOUBTFUL, "if"))
    if known.of(*SUBJECT) and (known.of("metric", "topic", "split") or known.of(*NAMES)):
        with suppress(NotUnderstood):
            yield asks_for(plain_meaning(known), known, before, loosely=True)
