"""Whether a message goes on from the turn before, or starts afresh."""

import re

from bot.ask import Asks
from bot.understand.before import Before
from bot.understand.ellipses import ASKING_WHERE, COMPARATIVES
from bot.understand.own_reports import FEES, as_figures
from bot.understand.periods import days_of
from bot.understand.scope import EXCLUDING
from bot.understand.sentence import MODELS, SUBJECT, TRAITS, Sentence
from bot.understand.subject import is_a_label
from bot.words.lexicon import Mark

_VERB = re.compile(r".{2,}(?:[аиуя]ли|ло|лось|ит|ает)")
_AMENDING = ("оставь", "раскро", "разверн", "пересчит", "оттуда", "наоборот", "оговори", "отсортир")
_QUESTION_WORDS = ("как", "где", "кто", "когда", "какой", "какая", "какое", "how", "where", "who", "when")
_BOUGHT = ("купили", "брали", "взяли", "заказали", "продалось", "ушло")
_OF_SUPPLY = (
    "хват",
    "законч",
    "конч",
    "заказать",
    "заказывать",
    "дозаказ",
    "докуп",
    "уход",
    "закупк",
    "остал",
    "last",
    "left",
)
_TURNING_AWAY = ("ладно", "кстати", "другой", "другое", "магазин", "поставщику")
_LONGEST_FOLLOW_UP = 12  # words


def answered(before: Before) -> Asks:
    return tuple(ask for ask in before.asks if ask.kind != "saying")


def leans_back(sentence: Sentence, previous: Asks) -> bool:
    """Whether it goes on from these. A message starts afresh only if it names a subject and points at nothing."""
    is_about_it = sentence.has("это", "that") and (sentence.words[0] == "это" or not sentence.names)
    is_of_the_same_sum = {*sentence.values("metric")} <= {name for ask in previous for name in ask.metrics}
    topics = {*sentence.values("topic")}
    names_the_charge = "charges" in topics and sentence.of("metric")
    asks_why = is_of_the_same_sum and (
        names_the_charge or ({"why", "charges"} & topics and not sentence.of("period", "hint"))
    )
    is_of_a_trait = sentence.of("size", "colour") and not sentence.of(*MODELS, "period", "hint")
    amends = sentence.of("addition") or sentence.has_stem(*_AMENDING) or sentence.words[0] in ("только", "only")
    return bool(
        sentence.is_follow_up
        or (is_about_it and not (sentence.of("period") and sentence.of("metric", "hint", "topic")))
        or asks_why
        or is_of_a_trait
        or amends
        or _is_set_against(sentence)
        or _points_back(sentence)
        or _is_a_fragment(sentence)
        or _is_terse(sentence, previous)
        or _is_elliptic(sentence, previous)
        or _looks_closer(sentence, previous)
        or _only_compares(sentence)
    )


def points_at_the_answer(sentence: Sentence) -> bool:
    """«Сколько мы на этом потеряли»."""
    return any(mark.value in ("этого", "этом", "этим", "этому") for mark in sentence.of("word"))


def starts_afresh(sentence: Sentence) -> bool:
    has_its_days = any(mark.value != "today" or not sentence.of("now") for mark in sentence.of("period"))
    is_long = len([word for word in sentence.words if word.isalnum()]) > _LONGEST_FOLLOW_UP
    is_of_all = sentence.of("whole_shop", "every", "together", "greeting") or sentence.has_stem(*_TURNING_AWAY)
    return bool(has_its_days or is_long or is_of_all)


def _looks_closer(sentence: Sentence, previous: Asks) -> bool:
    """After some goods, «какой размер чаще берут», «где лучше идут» and «на сколько хватит» are about them."""
    if sentence.of(*MODELS, "brand") or starts_afresh(sentence):
        return False
    rows = {mark.value for mark in subject_marks(sentence) if mark.kind in ("level", "split")}
    asks_which = sentence.of("what", "level") or sentence.has("какой", "какая", "какое")
    if not sentence.of("metric", "hint", "topic", "word") and sentence.of("rank") and asks_which:
        # «На какие товары больше всего» does not say of what, where «лучшие товары» does.
        lacks_a_figure = any(sentence.text_of(mark).startswith(("больше", "меньше")) for mark in sentence.of("rank"))
        return lacks_a_figure or rows.isdisjoint(("product", "category", "customer"))
    if points_at_the_answer(sentence) and not sentence.names:
        return True
    was = as_figures(previous[0])
    if not rows and sentence.of("what") and sentence.has_stem(*_BOUGHT) and not sentence.of("rank"):
        return True  # «что именно купили»
    metrics = {*sentence.values("metric")}
    if was.kept("channel") and metrics and metrics <= {*FEES, "payout"} and not (rows or sentence.names):
        return True
    if not any(name.dimension in (*MODELS, "variant", "brand") for name in was.keep):
        return False
    if rows or sentence.has("где", "where"):
        is_of_the_same = metrics <= {*was.metrics} or not rows.isdisjoint((*TRAITS, "variant"))
        return is_of_the_same and rows.isdisjoint(MODELS) and "attention" not in sentence.values("topic")
    if not {*was.by}.isdisjoint(("size", "colour", "variant")) and sentence.has("какие", "каких", "which"):
        return True  # «какие заканчиваются», of the sizes that were just listed
    is_of_supply = sentence.has_stem(*_OF_SUPPLY) or "discount_room" in (
        *sentence.values("topic"),
        *sentence.values("metric"),
    )
    return is_of_supply and not sentence.of("what")


def _only_compares(sentence: Sentence) -> bool:
    """«В ноябре больше было?» and «кому больше» do not say what."""
    words = {*sentence.values("word")}
    return not sentence.of(*SUBJECT) and not words.isdisjoint(COMPARATIVES) and words <= {*COMPARATIVES, *ASKING_WHERE}


def _is_set_against(sentence: Sentence) -> bool:
    """«Что выросло к октябрю» names only what the earlier period is compared with."""
    periods = sentence.of("period")
    is_a_rival = (
        "than" in sentence.values("compare") and not sentence.of("metric") and {*sentence.values("hint")} <= {"money"}
    )
    return len(periods) == 1 and (
        is_a_rival or (sentence.word_before(periods[0]) == "к" and bool(sentence.of("trend", "compare")))
    )


def _is_a_fragment(sentence: Sentence) -> bool:
    """It names no figure: «по месяцам», «в процентах», «у меня не сходится, проверьте», «убери оттуда свечи»."""
    subject = subject_marks(sentence)
    if any(mark.kind in ("metric", "hint", "topic") for mark in subject) or sentence.of("expense", "spending"):
        return False
    asks_anew = sentence.of("what", "how_many") or sentence.has(*_QUESTION_WORDS)
    if (asks_anew and sentence.of("hint")) or (sentence.of("compare") and sentence.of("period")[1:]):
        return False  # «что дала чёрная пятница», «сравни ноябрь и октябрь»
    if {mark.value for mark in subject if mark.kind == "level"} == {"channel"} and not sentence.of("period"):
        return True  # «где больше всего, на какой площадке»
    if subject and not sentence.of("word") and all(mark.kind == "split" for mark in subject) and not sentence.names:
        return True  # «по месяцам за год»
    names_its_rows = any(mark.kind == "level" for mark in subject) and sentence.of("rank")
    return (
        is_bare(sentence) or bool(sentence.of(*EXCLUDING)) or not (asks_anew or names_its_rows or sentence.of("period"))
    )


def is_bare(sentence: Sentence) -> bool:
    """Whether it names no subject of its own, as «за месяц» or «по пледам» do."""
    return not sentence.of("word") and all(mark.kind == "compare" for mark in subject_marks(sentence))


def lacks_its_subject(sentence: Sentence, before: Before) -> bool:
    """«А в Казани?» or «его прибыль» after a question that got no figures, whose conditions may still hold."""
    if answered(before) or (sentence.of("period") and sentence.of("metric", "topic")):
        return False
    if _points_back(sentence) and not sentence.of("period", "level", "what") and not sentence.names:
        return True
    if before.offered and sentence.of("if") and not sentence.names:
        return True
    was_left_open = before.offered or any("cannot." in (ask.option("text") or "") for ask in before.asks)
    is_a_fragment = _is_a_fragment(sentence) and not sentence.of("how_many")
    return bool(was_left_open and (sentence.is_follow_up or is_a_fragment or _is_terse(sentence, ())))


def subject_marks(sentence: Sentence) -> list[Mark]:
    marks = (mark for mark in sentence.of(*SUBJECT) if mark.value != "brought")
    return [mark for mark in marks if mark.kind != "level" or not is_a_label(mark, sentence)]


def _points_back(sentence: Sentence) -> bool:
    return bool(sentence.of("same_days") or (sentence.of("pronoun", "pronouns", "same") and not sentence.of(*MODELS)))


def _is_terse(sentence: Sentence, previous: Asks) -> bool:
    """«Прибыль?», «худшие?» or «по категориям» can only lean on what came before."""
    subject = subject_marks(sentence)
    is_one_thing = len({mark[:2] for mark in subject}) == 1 or (
        subject and all(mark.kind == "split" for mark in subject)
    )
    is_long = len([word for word in sentence.words if word.isalnum()]) > 2
    is_a_sentence = (is_long and sentence.of("word", "file")) or sentence.has("были", "был", "была", "есть")
    if not is_one_thing or is_a_sentence or sentence.of("period", "topic") or sentence.names:
        return False
    if sentence.of("what"):
        return subject[0].kind == "level" and not sentence.of("word")  # «какие товары?»
    was_about_goods = any(name.dimension in (*MODELS, "variant") for ask in previous for name in ask.keep)
    is_a_unit = subject[0].value in ("units", "money") and not sentence.of("word", "together")  # «сколько штук»
    return not sentence.of("how_many") or is_a_unit or (was_about_goods and subject[0].value in ("stock", "reorder"))


def _is_elliptic(sentence: Sentence, previous: Asks) -> bool:
    """«Что там берут?» or «сколько вернули?», with no names or days of its own, after a question that had names."""
    if sentence.names or sentence.of("period", "whole_shop", "together"):
        return False
    said = [word for word in sentence.words if word.isalnum()]
    is_only_a_verb = len(said) <= 3 and any(map(_VERB.fullmatch, said)) and not sentence.of("what")
    is_of_sales = {*sentence.values("topic")} <= {"cancelled"}
    if not any(ask.keep or ask.where for ask in previous):
        was_one_day = previous[0].period and days_of(previous[0].period, sentence.today).days == 1
        is_only_a_count = (
            len(said) <= 3 and sentence.of("how_many") and {*sentence.values("metric")} & {"orders", "refunds"}
        )
        return bool(was_one_day and (is_only_a_verb or is_only_a_count) and is_of_sales)
    if sentence.has("скидку") and not sentence.of("level", "every"):
        return True
    if sentence.of("if"):  # «если поднять цену» is the same product's, and «если поднять цены» the shop's
        return not (sentence.of("every") or sentence.has("цены", "prices") or sentence.has_stem("комисс", "commission"))
    is_there = "там" in said[1:] and not {"у", "с", "по"} & {*said[said.index("там") :]}
    return (is_only_a_verb or is_there) and is_of_sales
