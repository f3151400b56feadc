"""Which file, note or watch the owner wants listed, removed or put back. Nothing changes without a button."""

from dataclasses import replace

from bot.ask import Ask
from bot.understand.sentence import Sentence
from bot.understand.slots import Slots
from bot.words.lexicon import Mark, lexicon

_NAMING = ("word", "number", "expense", "metric", "product", "category")


def asks_to_change_an_entry(sentence: Sentence) -> bool:
    """«Удали файл…», «верни отчёт…», «убери запись про аренду». A file's name may hold any words."""
    cues = _cues(sentence)
    actions, things = ([cue for cue in cues if cue.kind == kind] for kind in ("action", "what"))
    if not actions or (
        sentence.of("negation", "if", "what", "how_many") and not sentence.has_stem("ошиб", "тот", "ту")
    ):
        return False
    is_of_an_expense = sentence.of("expense") and not sentence.of("metric", "hint", "topic")
    # «Убери свечи из отчёта» is an exclusion.
    return bool(is_of_an_expense) or any(sentence.word_before(thing) not in ("из", "from", "в") for thing in things)


def with_entry(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    cues = _cues(sentence)
    said = {cue.kind: cue.value for cue in reversed(cues) if cue.kind in ("action", "what", "latest")}
    if sentence.of("expense") and "what" not in said:
        said["what"] = "note"
    known = {place for cue in cues for place in range(cue.start, cue.end)}
    naming = [mark for mark in sentence.of(*_NAMING) if mark.start not in known and "action" in said]
    slots.numbers, slots.bounds = [], []
    ask = replace(ask, keep=tuple(name for name in ask.keep + ask.leave_out if name.dimension == "channel"))
    ask = replace(ask, leave_out=(), as_file=False)
    return ask.with_options(**said, name=" ".join(map(sentence.as_written, naming)) or None)


def with_watch_name(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    naming = [*sentence.names, *sentence.of("metric")] if ask.option("action") else []
    slots.numbers, slots.bounds, slots.periods = [], [], []
    return replace(ask, keep=(), leave_out=()).with_options(name=" ".join(map(sentence.as_written, naming)) or None)


def _cues(sentence: Sentence) -> list[Mark]:
    return list(lexicon("entries").scan(sentence.words))
