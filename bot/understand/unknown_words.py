"""Whether a word that the grammar does not know may change what is asked, judged by the examples that have it."""

import re
from itertools import groupby

from bot.ask import Ask
from bot.understand.bank import labels_by_stem, stem_of, times_seen
from bot.understand.meanings import meanings
from bot.understand.scope import ADJECTIVE_ENDINGS, stands_apart
from bot.understand.sentence import NAMES, Sentence
from bot.words.lexicon import Mark

# After one of these, a word is most likely a filter: «по Казани», «от женщин», "from Instagram".
FILTERING_WORDS = (
    "по", "в", "во", "из", "через", "от", "на", "с", "со", "без", "кроме", "для", "среди", "у", "при",
    "in", "for", "from", "via", "by", "on", "with", "without", "through", "among", "to", "of",
)  # fmt: skip
# In how many answerable meanings a word must stand to be mere talk.
TALK_AFTER_A_PREPOSITION, TALK = 8, 3
_NARROWING_WORDS = (
    "по",
    "из",
    "через",
    "от",
    "про",
    "насчет",
    "только",
    "кроме",
    "среди",
    "from",
    "via",
    "about",
    "only",
)
# After these come goods or a channel, which the shop may lack: «начали продавать самокаты».
_OF_TRADE = ("прода", "торг", "завез", "запуст", "добав", "новин", "вышл", "откры", "подключ", "sell", "launch", "add")
SMALL = (
    "word", "filler", "negation", "joiner", "with", "greeting", "thanks", "now", "every", "what", "yes", "or",
    "pronoun", "pronouns", "if", "future", "debt", "spending", "same", "rest",
)  # fmt: skip
_PERSONAL = frozenset(
    ["я", "мне", "меня", "мы", "нам", "ты", "вы", "вас", "ой", "господи", "извините", "i", "me", "we"]
)
_SHORTEST_REMARK, _SHORTEST_STORY, _OFTEN_SEEN = 3, 6, 4
_VERB_OR_ADVERB = re.compile(
    r".{3,}(?:ть|[аяиеыу]л[аио]?|[аеяуи](?:ем|ет|ют|ю|ешь)|ся|сь|[нкчс]о|[аи]й|[иьй]те|[её]е|[жчшщ]у|ly|ed|ing)"
)


def is_usual_in(label: str, word: str) -> bool:
    return label in labels_by_stem().get(stem_of(word), ())


def belongs_to_the_unanswerable(word: str) -> bool:
    """Most of the examples that have it are questions that no data answers."""
    seen = labels_by_stem().get(stem_of(word), {})
    return 2 * sum(count for label, count in seen.items() if meanings()[label].is_unanswerable) > sum(seen.values())


def _is_surely_unanswerable(word: str) -> bool:
    return times_seen(word) >= _OFTEN_SEEN and belongs_to_the_unanswerable(word)


def _is_talk(word: str) -> bool:
    """Questions of many meanings have it."""
    return _spread(word) >= TALK_AFTER_A_PREPOSITION


def is_mere_talk(mark: Mark, sentence: Sentence) -> bool:
    seen = labels_by_stem().get(stem_of(mark.value), {})
    is_everywhere = _is_talk(mark.value) and 4 * max(seen.values()) <= sum(seen.values())
    is_a_preposition = len(mark.value) <= 3 and sentence.after(mark, ()).kind in ("period", *NAMES)
    return is_everywhere and not is_a_preposition and sentence.word_before(mark) not in FILTERING_WORDS


def is_a_likely_condition(mark: Mark, sentence: Sentence) -> bool:
    """It stands where a filter would, or belongs mostly to questions that no data answers."""
    word = sentence.words[mark.start]
    if belongs_to_the_unanswerable(word):
        return True
    narrows = sentence.word_before(mark) in FILTERING_WORDS or _narrows_a_product(mark, sentence)
    return narrows and not _is_talk(word)


def is_unfamiliar(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """A noun may narrow any question. A verb may narrow a count, «сколько клиентов пожаловались», or undo a name."""
    word = sentence.words[mark.start]
    name = sentence.before(mark, SMALL)
    near = [*sentence.clause_of(mark).names, *([name] if name in sentence.names else [])]
    if any(stands_apart(name, sentence) for name in near):
        return not _is_talk(word)
    if word.startswith("по") and word.endswith("но"):
        return _spread(word) < TALK  # «подекадно» and its like ask for a breakdown
    is_a_count = ask.metrics in (("orders",), ("customers",)) and not ask.by
    is_near_a_name = any(name.start - 2 <= mark.start <= name.end + 2 for name in sentence.names)
    may_undo_a_name = is_near_a_name and not _spread(word)
    return (is_a_count or may_undo_a_name or not _VERB_OR_ADVERB.fullmatch(word)) and _spread(word) < TALK


def told_in_passing(sentence: Sentence) -> list[Mark]:
    """The marks of a story that is told around the question: «…а то я уже не помню, сколько там было».

    A condition is short and stands by what it narrows. So a long run of words with no figure, name or day in it is
    talk, but for a noun at its very edge and a word that looks like a filter wherever it stands.
    """
    talk: list[Mark] = []
    for is_small, marks in groupby(sentence.marks, lambda mark: mark.kind in SMALL or mark.kind == "sign"):
        run = list(marks)
        words = [word for word in sentence.words[run[0].start : run[-1].end] if word.isalnum()]
        is_personal = not _PERSONAL.isdisjoint(words) and len(words) >= _SHORTEST_REMARK
        name = sentence.before(run[0], ())
        tells_of_a_name = name in sentence.names and stands_apart(name, sentence)  # «…, вазы мне тут только мешают»
        if is_small and not tells_of_a_name and (is_personal or len(words) >= _SHORTEST_STORY):
            talk += [mark for mark in run if not _may_narrow(mark, run, sentence)]
    return talk


def may_name_something(mark: Mark, sentence: Sentence, *, is_pointed_at: bool = False) -> bool:
    """A word of a story may be goods or a channel that the shop lacks: «начали торговать самокатами»."""
    word, before = sentence.words[mark.start], sentence.word_before(mark)
    if _is_talk(word):
        return False
    if _is_surely_unanswerable(word):
        return True
    is_an_object = any(one.startswith(_OF_TRADE) for one in sentence.words[max(0, mark.start - 2) : mark.start])
    is_governed = before in (FILTERING_WORDS if is_pointed_at else _NARROWING_WORDS)
    return (is_an_object or is_governed) and not _VERB_OR_ADVERB.fullmatch(word)


def _may_narrow(mark: Mark, run: list[Mark], sentence: Sentence) -> bool:
    word, before = sentence.words[mark.start], sentence.word_before(mark)
    if mark.kind != "word" or _is_talk(word):
        return False
    if before in (*_NARROWING_WORDS, "the") or _is_surely_unanswerable(word):
        return True
    opening = sentence.words[run[0].start : mark.start]
    follows_the_question = run[0].start > 0 and all(one in (*FILTERING_WORDS, "the", "my", "our") for one in opening)
    leads_into_it = mark == run[-1] and mark.end < len(sentence.words)
    is_an_object = before.startswith(_OF_TRADE)
    return (follows_the_question or leads_into_it or is_an_object) and not _VERB_OR_ADVERB.fullmatch(word)


def lone_talk(sentence: Sentence) -> list[str]:
    """One word that questions of many meanings have, such as «раз» or «а раньше», says nothing by itself."""
    said = sentence.words[1:] if sentence.is_follow_up else sentence.words
    words = [word for word in said if word.isalnum()]
    least = TALK if sentence.is_follow_up else TALK_AFTER_A_PREPOSITION
    return words if len(words) == 1 and sentence.of("word") and _spread(words[0]) >= least else []


def _spread(word: str) -> int:
    return sum(not meanings()[label].is_unanswerable for label in labels_by_stem().get(stem_of(word), ()))


def _narrows_a_product(mark: Mark, sentence: Sentence) -> bool:
    """«Красные кружки» are not all the mugs, where the catalogue has no red one."""
    noun = sentence.after(mark, ())
    is_an_adjective = mark.kind == "word" and sentence.words[mark.start].endswith(ADJECTIVE_ENDINGS)
    return is_an_adjective and "product" in (noun.kind, noun.value)
