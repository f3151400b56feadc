"""A note inside a story: «запиши, пока не забыла, я отдала фотографу 12 тысяч за съёмку новых карточек»."""

from dataclasses import replace
from itertools import pairwise

from bot.files.expense_kinds import is_usual_expense
from bot.notes.message import Message
from bot.words.lexicon import Mark, lexicon

_DONE = ("spending", "bought", "write_off", "sold", "came", "ordered", "count", "cost", "lead_days")
_ADJECTIVE_ENDINGS = ("ая", "ый", "ий", "ые", "ие", "ых", "их", "ую", "ого")


def without_the_story(message: Message) -> Message | None:
    """None unless it asks nothing, and either asks to record something or says that something was done."""
    cues = list(lexicon("speech").scan([token.text for token in message.tokens]))
    is_told = any(cue.kind == "record" for cue in cues) or (message.of(*_DONE) and not message.of("asking"))
    if not is_told or any(cue.kind == "question" or (cue.kind == "opener" and cue.value != "none") for cue in cues):
        return None
    slips = _numbers_taken_back(message, [cue for cue in cues if cue.kind == "repair"])
    message = replace(message, marks=[mark for mark in message.marks if mark not in slips])
    if message.of("goods"):
        kept = [mark for mark in message.of("word") if _may_name_other_goods(mark, message)]
    else:
        kept = [] if message.of("plan", "lead_days", "cover_days", "tax", "vat") else _what_was_paid_for(message)
    talk = [
        mark for mark in message.of("word", "expense", "asking", "opening", "own_store", "place") if mark not in kept
    ]
    talk += [] if message.of("goods") else message.of("write_off", "came", "count")  # «чтобы не потерялось»
    if message.of("goods"):
        talk = [mark for mark in talk if mark.kind not in ("own_store", "place")]
        talk += message.of("spending") if message.of("write_off", "expected", "came") else []  # «оплатила, придут…»
    return replace(message, marks=[mark for mark in message.marks if mark not in talk])


def _numbers_taken_back(message: Message, repairs: list[Mark]) -> list[Mark]:
    """«Тридцать семь, нет, вру, тридцать шесть», and the stutter of «шесть, шесть тысяч»."""
    return [
        slip
        for slip, meant in pairwise(message.of("number"))
        if any(slip.end <= cue.start < meant.start <= cue.end + 1 for cue in repairs)
        or (meant.start <= slip.end + 1 and message.words(slip) == message.words(meant)[:-1])
    ]


def _may_name_other_goods(word: Mark, message: Message) -> bool:
    """«Пледов детских» are not the shop's «Плед»."""
    is_beside = any(word.start == one.end or word.end == one.start for one in message.of("goods"))
    return is_beside and word.value.endswith(_ADJECTIVE_ENDINGS)


def _what_was_paid_for(message: Message) -> list[Mark]:
    """A usual expense, or the words after «за», whichever is nearest to the sum."""
    numbers = message.of("number")
    names = [
        mark
        for mark in message.of("word", "expense")
        if mark.kind == "expense" or is_usual_expense(mark.value) or message.word_before(mark) in ("за", "for")
    ]
    names = names or [noun for verb in message.of("bought", "spending") if (noun := message.after(verb)).kind == "word"]
    if len(numbers) != 1 or not names or not (message.of("spending", "bought", "monthly")):
        return []
    name = [min(names, key=lambda mark: abs(mark.start - numbers[0].start))]
    if name[0].value.endswith(_ADJECTIVE_ENDINGS) or message.after(name[0]).kind == "own_store":
        name.append(message.after(name[0]))
    return name
