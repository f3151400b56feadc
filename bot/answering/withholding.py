"""Keeps from the owner those of a model's reports that answer another question than the one that was asked."""

from dataclasses import replace

from bot.answering.dropped_words import WordsUsed, is_among, is_named_by
from bot.answering.open_question import OpenQuestion
from bot.ask import Ask, Name
from bot.shop.errors import ToolError
from bot.shop.word_forms import words_of
from bot.tools.calls import ToolCall
from bot.understand.marking import mark_up
from bot.understand.periods import weekdays_in
from bot.understand.sentence import SUBJECT, NotUnderstood, Sentence
from bot.words.lexicon import lexicon


def withhold_strays(asked: OpenQuestion) -> None:
    """Blocks. Afterwards `asked.dropped` has the words that the calls left out, if any."""
    if not asked.reports:
        return
    try:
        sentence = mark_up(asked.question, asked.catalogue, asked.now.date())
    except NotUnderstood:
        withhold_all(asked)  # too long to be read, so nothing shows that the calls hold all that it says
        return
    _withhold_made_up_filters(asked, sentence)
    if asked.reports and (dropped := WordsUsed(sentence, asked.made, asked.understood.candidates[:1]).first_dropped()):
        asked.dropped = sentence.text_of(dropped)
        asked.catches.append("condition")
        withhold_all(asked)


def withhold_all(asked: OpenQuestion) -> None:
    asked.made[:] = [_withheld(call) if call.report else call for call in asked.made]


def is_about_a_made_up_name(error: ToolError, question: str) -> bool:
    if error.code not in ("unknown", "ambiguous"):
        return False
    name, written = words_of(error.details["asked"]), {*words_of(question)}
    if not all(is_among(word, written) for word in name):
        return True
    # The "all" of "all my sales" was written, but not as a name.
    return error.code == "unknown" and all(lexicon("questions").at([word], 0) for word in name)


def _withheld(call: ToolCall) -> ToolCall:
    return replace(call, report=None, error=ToolError("withheld"))


def _withhold_made_up_filters(asked: OpenQuestion, sentence: Sentence) -> None:
    turns = " ".join(f"{turn.question} {turn.answer}" for turn in asked.history)
    known_words = {*words_of(f"{turns} {asked.question}")}
    # Where code made nothing of the question, the model is trusted with it until it errs.
    is_doubted = bool(sentence.of(*SUBJECT))
    for place, call in enumerate(asked.made):
        if call.is_error or call.ask is None:
            is_doubted = True  # a small model now tries any name that the error's text mentions
        elif is_doubted and (
            _has_a_groundless_filter(call.ask, sentence, asked)
            or any(_is_made_up(name, sentence, known_words) for name in (*call.ask.keep, *call.ask.leave_out))
        ):
            asked.made[place] = _withheld(call)
        else:
            known_words.update(words_of(str(call.result)))  # the best seller may well be asked about next


def _has_a_groundless_filter(ask: Ask, sentence: Sentence, asked: OpenQuestion) -> bool:
    """An exclusion or a weekday needs a word for it in this question, or a place in the answer before."""
    earlier = asked.before.asks
    may_leave_out = sentence.of("except", "drop", "minus") or any(one.leave_out for one in earlier)
    may_keep_days = any([*sentence.of("weekday"), *weekdays_in(sentence)]) or any(
        one.kept("weekday") for one in earlier
    )
    return bool((ask.leave_out and not may_leave_out) or (ask.kept("weekday") and not may_keep_days))


def _is_made_up(name: Name, sentence: Sentence, known_words: set[str]) -> bool:
    if name.dimension == "weekday" or any(is_named_by(mark, name, sentence) for mark in sentence.names):
        return False
    return not any(is_among(word, known_words) for word in words_of(name.value))
