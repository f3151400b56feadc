"""Which of a question's names it keeps, and which it leaves out."""

from dataclasses import replace
from functools import lru_cache

from bot.ask import Ask, Name
from bot.shop.catalogue import Catalogue
from bot.shop.period import WEEKDAYS
from bot.shop.word_forms import words_of
from bot.understand.periods import weekdays_in
from bot.understand.sentence import MODELS, SUBJECT, TRAITS, Sentence, require
from bot.words.lexicon import Mark

EXCLUDING = ("except", "drop", "minus")
ADJECTIVE_ENDINGS = ("ая", "яя", "ый", "ий", "ые", "ие", "ых", "их", "ой", "ую", "юю")
_BETWEEN_NAMES = ("filler", "level", "every", "with", "hint")


def with_names(ask: Ask, sentence: Sentence) -> Ask:
    left_out = [name for mark in sentence.of(*EXCLUDING) for name in left_out_by(mark, sentence)]
    keep: list[Name] = []
    leave_out: list[Name] = []
    for mark, names in _names_by_mark(sentence).items():
        (leave_out if mark in left_out else keep).extend(names)
    require(not (sentence.of("rest") and keep) or leave_out)  # «про текстиль знаю, а что с остальным» keeps the others
    nouns = tuple(word for mark in sentence.of("product") for word in words_of(sentence.text_of(mark)))
    kept = _each_once(_with_their_nouns(tuple(dict.fromkeys(keep)), nouns, sentence.catalogue), sentence.catalogue)
    # In «только озон, без вб» the second name adds nothing.
    leave_out = [
        name for name in leave_out if name.dimension != "channel" or not any(one.dimension == "channel" for one in kept)
    ]
    return replace(ask, keep=kept, leave_out=tuple(dict.fromkeys(leave_out)))


def left_out_by(word: Mark, sentence: Sentence) -> list[Mark]:
    """«Без» takes the names after it. A verb takes those after it, or else the nearest before it in its clause."""
    names = _listed_from(sentence.after(word, (*_BETWEEN_NAMES, "pronouns")), sentence, forwards=True)
    if word.kind == "minus" and sentence.word_after(word) in ("на", "по", "в", "у", "on"):
        return []  # «один минус на озоне» is a loss
    if word.kind == "drop" or (word.kind == "minus" and not sentence.after(word).kind):
        clause = sentence.clause_of(word)
        clause = clause if clause.names or clause.of(*SUBJECT) or names else sentence  # «дачу, пожалуйста, не берите»
        behind = clause.before(word, (*_BETWEEN_NAMES, "word", "pronoun", "pronouns", "negation", "joiner", "now"))
        if not sentence.clause_of(word).names and sentence.clause_of(word).of("pronoun", "pronouns"):
            behind = next((name for name in reversed(sentence.names) if name.end <= word.start), behind)
        # In «свечи убери на озоне» the name after the verb has a preposition of its own.
        if behind in sentence.names and not (names and sentence.word_before(names[0]) not in ("на", "по", "в", "on")):
            names = _listed_from(behind, sentence, forwards=False)
    # «Без черных пальто» leaves out neither all coats nor all that is black, and no Ask says what it does.
    beside = [step(name, ()) for name in names for step in (sentence.before, sentence.after)]
    goods = {mark.kind for mark in (*names, *beside)} if {name.kind for name in names} & {*MODELS, *TRAITS} else set()
    return [] if goods & {*TRAITS} and goods & {*MODELS} else names


def is_several(name: Name, catalogue: Catalogue) -> bool:
    return len(catalogue.find(name.dimension, name.value, every=True)) > 1


def listed_dimension(names: tuple[Name, ...]) -> str | None:
    """The one of which several are named."""
    dimensions = [name.dimension for name in names]
    return next((dimension for dimension in dimensions if dimensions.count(dimension) > 1), None)


def group_of(dimension: str) -> str:
    """Names of one group take each other's place."""
    return {"category": "product", "variant": "product", "place": "channel"}.get(dimension, dimension)


def is_denied(name: Mark, sentence: Sentence) -> bool:
    """«Всё, что не плед»."""
    before = sentence.before(name, _BETWEEN_NAMES)
    return before.kind == "negation" and sentence.text_of(before) not in ("нет", "ничего", "no")


def stands_apart(name: Mark, sentence: Sentence) -> bool:
    """In an aside such as «…, свечи побоку», where the words around the name decide what becomes of it."""
    clause = sentence.clause_of(name)
    # Dictation leaves the comma out: «выручка за ноябрь свечи я бы выпилила».
    rest = clause.only(mark for mark in clause.marks if mark.start >= name.end)
    is_tacked_on = sentence.before(name, ()).kind == "period" and rest.of("word") and not rest.of(*SUBJECT)
    return bool(sentence.of(*SUBJECT)) and bool(is_tacked_on or not clause.of(*SUBJECT))


def _each_once(names: tuple[Name, ...], catalogue: Catalogue) -> tuple[Name, ...]:
    """«Красная» and «красных» are one colour."""
    first: dict[object, Name] = {}
    for name in names:
        keys = catalogue.find("variant" if name.dimension == "product" else name.dimension, name.value, every=True)
        first.setdefault((name.dimension, tuple(keys) or name.value), name)
    return tuple(first.values())


def _names_by_mark(sentence: Sentence) -> dict[Mark, list[Name]]:
    named = {
        mark: [Name(mark.kind, value) for value in (mark.value.split() if mark.kind == "weekday" else [mark.value])]
        for mark in sentence.names
    }
    return named | {mark: [Name("weekday", WEEKDAYS[day]) for day in days] for mark, days in weekdays_in(sentence)}


def _listed_from(mark: Mark, sentence: Sentence, *, forwards: bool) -> list[Mark]:
    """«Без пледов и ламп» leaves out both."""
    step, named = sentence.after if forwards else sentence.before, _names_by_mark(sentence)
    names: list[Mark] = []
    while mark in named:
        joiner = step(mark, ("level",))
        names.append(mark)
        mark = step(joiner, _BETWEEN_NAMES)
        is_alike = group_of(mark.kind) == group_of(names[0].kind)
        has_its_own_verb = sentence.text_of(joiner) == "," and (not is_alike or not forwards)
        if joiner.kind not in ("joiner", "or") or has_its_own_verb:
            break
    return names


@lru_cache(maxsize=1)  # it is asked again for each meaning that a question is tried in
def _with_their_nouns(names: tuple[Name, ...], nouns: tuple[str, ...], catalogue: Catalogue) -> tuple[Name, ...]:
    """In «какая кружка лучше, белая или синяя» the colours are the mug's, and the mug itself is no third thing."""
    products = [name for name in names if name.dimension == "product"]
    goods = {name: set(catalogue.find("product", name.value, every=True)) for name in products}
    if len(goods) < 2:
        return names
    narrowed = []
    for name in names:
        keys = goods.get(name, set())
        joined = [f"{word} {name.value}" for word in nouns if len(keys) > 1 and word not in name.value]
        singles = [text for text in joined if len(catalogue.find("product", text, every=True)) == 1]
        holds_the_others = sum(other < keys for other in goods.values()) >= 2
        if holds_the_others or (singles and len(goods) > 2 and name == products[0]):
            continue
        narrowed.append(Name("product", singles[0]) if singles and name.value.endswith(ADJECTIVE_ENDINGS) else name)
    return tuple(dict.fromkeys(narrowed))
