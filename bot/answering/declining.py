"""An answer with no figures: why there are none, and the questions that could be answered instead."""

from bot.answering.draft import DraftAnswer
from bot.answering.failures import NO_MODEL, failure_text
from bot.answering.open_question import OpenQuestion
from bot.answering.result import FAILED, Lesson, Offer
from bot.ask import Asks
from bot.present import examples
from bot.reports.saying import key_of, text_in
from bot.understand import Before, Candidate, Understood
from bot.understand.offers import MAX_OFFERS
from bot.words.wording import Wording, paragraphs

# How likely it must be that no data answers the question, for the owner to be told that reason.
_LIKELY_REASON = 0.3


def with_offers(draft: DraftAnswer, asked: OpenQuestion) -> DraftAnswer:
    """Blocks."""
    say, tried = asked.say, draft.left.asks
    if draft.left.choices:
        return draft._replace(offers=_choices(draft.left, asked))
    if text_in(tried) == "hello":
        return draft._replace(offers=_examples(say))
    if not _leaves_the_question_open(draft):
        return draft
    readings = asked.worded(_other_readings(tried, asked), MAX_OFFERS)
    offers = [Offer(text, one.asks, _lesson(one, asked.understood)) for text, one in readings.items()]
    heading = say("answers.offer.meant" if offers and not _is_beyond_polka(tried) else "answers.offer.instead")
    return draft._replace(text=paragraphs(_explanation(draft, asked), heading), offers=offers or _examples(say))


def _choices(left: Before, asked: OpenQuestion) -> list[Offer]:
    names, offers = list(left.choices.values()), []
    for code, name in left.choices.items():
        asks = tuple(ask.with_choice(left.asked, code) for ask in left.asks)
        question = next(iter(asked.worded([Candidate(asks)], 1)), "")
        offers.append(Offer(question, asks, label=name if names.count(name) == 1 else f"{code} {name}"))
    return offers


def _is_beyond_polka(asks: Asks) -> bool:
    text = text_in(asks).rpartition(":")[2]
    return text.startswith("cannot") or text == "read_only"


def _leaves_the_question_open(draft: DraftAnswer) -> bool:
    if draft.reports:
        return _is_beyond_polka(draft.left.asks)
    if draft.left.note or draft.is_note_saved is not None:
        return False
    # If the snapshot failed a call, it would fail an offer too.
    return not (draft.outcome == "unavailable" and draft.left.asks)


def _explanation(draft: DraftAnswer, asked: OpenQuestion) -> str:
    settings = asked.dependencies.settings
    has_its_own_reason = draft.outcome not in FAILED or bool(draft.left.asks) or draft.failure == "too_long"
    if has_its_own_reason or not settings.instant_answers:
        return draft.text
    # Having no model is an ordinary state, and one that found no answer has told the owner nothing new.
    if draft.outcome == "gave_up" or draft.failure in NO_MODEL:
        return _doubt(asked)
    return paragraphs(_doubt(asked), failure_text(draft.failure, settings))


def _doubt(asked: OpenQuestion) -> str:
    best = next(iter(asked.understood.candidates), Candidate(()))
    if (text := text_in(best.asks)) not in ("", "hello", "thanks") and best.likelihood >= _LIKELY_REASON:
        return asked.say(key_of(text))
    if word := asked.dropped or next(iter(best.conditions), ""):
        return asked.say("answers.offer.condition", word=word)
    return asked.say("answers.offer.unsure")


def _other_readings(tried: Asks, asked: OpenQuestion) -> list[Candidate]:
    """The model's reading comes first. If it is one of code's too, taking it teaches what that one would."""
    models = [asked.models_reading] if asked.models_reading else []
    return [one for one in (*models, *asked.understood.candidates) if one.asks != tried]


def _examples(say: Wording) -> list[Offer]:
    return [Offer(question) for question in examples(say)[:MAX_OFFERS]]


def _lesson(offered: Candidate, understood: Understood) -> Lesson | None:
    """A tap teaches the wording only if the offer could be what it means: «на авито» must be declined anew."""
    was_unsure = not understood.asks and bool(understood.candidates)
    if not was_unsure or _is_beyond_polka(understood.candidates[0].asks):
        return None
    leaves_nothing_out = offered.is_whole and not offered.conditions
    return Lesson(understood.wording, offered.meaning) if offered.meaning and leaves_nothing_out else None
