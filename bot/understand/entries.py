"""Which file, note or watch the owner wants listed, removed or put back. Nothing changes without a button."""

from dataclasses import replace

from bot.ask import Ask
from bot.understand.sentence import NAMES, Sentence
from bot.understand.slots import Slots
from bot.words.lexicon import Mark, lexicon

_EXTENSIONS = ("csv", "xlsx", "xls", "zip", "txt", "json", "db", "ods", "tsv", "xml")
_NAMING = ("word", "number", "expense", "metric", "product", "category")


def asks_to_change_an_entry(sentence: Sentence) -> bool:
    """«Удали файл…», «верни отчёт…», «убери запись про аренду». A file's name may hold any words."""
    cues = _cues(sentence)
    actions, things = ([cue for cue in cues if cue.kind == kind] for kind in ("action", "what"))
    if not actions or sentence.before(actions[0], ()).kind == "negation" or sentence.of("if", "how_many"):
        return False
    is_an_expense = sentence.of("expense") and not sentence.of("metric", "hint")
    # «Убери свечи из отчёта» is an exclusion, and «убери расход на рекламу из прибыли» is no note.
    is_named = things and not sentence.has("из", "from") and not sentence.of("split", "rank")
    is_the_latest = {cue.kind for cue in cues} == {"action", "latest"} and len(sentence.words) <= 3
    return bool(is_an_expense or is_named or is_the_latest or _file_name(sentence))


def with_entry(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    cues = _cues(sentence)
    said = {cue.kind: cue.value for cue in reversed(cues) if cue.kind in ("action", "what", "latest")}
    slots.numbers, slots.bounds = [], []
    if name := _file_name(sentence):
        slots.periods = []
        return Ask("entries").with_options(action=said.get("action"), name=name)
    if sentence.of("expense") and "what" not in said:
        said["what"] = "note"
    known = {place for cue in cues for place in range(cue.start, cue.end)}
    naming = [mark for mark in sentence.of(*_NAMING) if mark.start not in known and "action" in said]
    channels = tuple(name for name in ask.keep + ask.leave_out if name.dimension == "channel")
    ask = replace(ask, keep=channels, leave_out=(), as_file=False)
    return ask.with_options(**said, name=" ".join(map(sentence.as_written, naming)) or None)


def wish_about_the_list(sentence: Sentence) -> Ask | None:
    """«Удали последний», said under the list, needs no word for a file."""
    if not any(cue.kind == "action" for cue in _cues(sentence)) or sentence.of("period", "negation", *NAMES):
        return None
    return with_entry(Ask("entries"), Slots([], []), sentence)


def _file_name(sentence: Sentence) -> str:
    """The words up to its extension, such as `orders nov` of «удали orders_nov.csv»."""
    words = sentence.written
    end = next((place for place, word in enumerate(words[:-1]) if word == "." and words[place + 1] in _EXTENSIONS), 0)
    cues = [cue for cue in _cues(sentence) if cue.kind in ("action", "what") and cue.end < end]
    start = cues[1].end if cues[1:] and cues[1].start == cues[0].end else cues[0].end if cues else end
    return " ".join(filter(str.isalnum, words[start:end]))


def with_watch_name(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    naming = [*sentence.names, *sentence.of("metric")] if ask.option("action") else []
    slots.numbers, slots.bounds, slots.periods = [], [], []
    return replace(ask, keep=(), leave_out=()).with_options(name=" ".join(map(sentence.as_written, naming)) or None)


def _cues(sentence: Sentence) -> list[Mark]:
    return list(lexicon("entries").scan(sentence.words))
