"""A message that asks nothing new: yes or no, one of the offers or names, more of a cut list, thanks or a refusal."""

from dataclasses import replace

from bot.ask import Ask, Asks, saying
from bot.query.dimensions import DIMENSIONS
from bot.shop.names import NameIndex
from bot.understand.before import Before
from bot.understand.entries import wish_about_the_list, with_watch_name
from bot.understand.meanings import takes
from bot.understand.sentence import NAMES, SUBJECT, Sentence
from bot.understand.slots import Slots

LONG_LIST = 50
_LONGEST_REFUSAL = 12  # words; a longer message has something else to say
_AGREEING = {"давай", "ок", "окей", "ok"}  # fillers in a question, and a yes on their own
_NO = {"нет", "не", "неа", "отмена", "отмени", "no", "nope", "cancel"}
_POLITE = {"пожалуйста", "спасибо", "все", "так", "надо", "нужно", "please", "thanks", "it", "вариант", "the", "one"}
_MORE = {"еще", "дальше", "остальные", "все", "всех", "весь", "полный", "целиком", "more", "all", "rest", "full"}
_ASKING_FOR = {
    "а",
    "и",
    "покажи",
    "давай",
    "дай",
    "список",
    "пожалуйста",
    "show",
    "me",
    "the",
    "them",
    "list",
    "please",
}
_ORDINALS = {"перв": 1, "first": 1, "втор": 2, "second": 2, "трет": 3, "third": 3}
_ASKING = ("а", "?", "где", "как", "когда", "какой", "какая", "кто", "еще", "теперь", "how", "where", "when", "now")


def answer_to_a_note(sentence: Sentence) -> bool | None:
    words = _plain_words(sentence)
    yes = {*_AGREEING, *map(sentence.text_of, sentence.of("yes"))}
    if words and words[0] in _NO and {*words} <= _NO | yes | {"записывай", "сохраняй"}:
        return False
    return True if words and {*words} <= yes and not sentence.has("?") else None


def reply_to(before: Before, sentence: Sentence) -> Asks:
    """Empty where the message is no such reply."""
    if before.choices and (code := _chosen_name(before.choices, sentence)):
        return tuple(ask.with_choice(before.asked, code) for ask in before.asks)
    if (place := _place(sentence)) and place <= len(before.offered):
        return before.offered[place - 1]
    if len(before.offered) == 1 and answer_to_a_note(sentence):
        return before.offered[0]
    if [ask.kind for ask in before.asks] == ["entries"] and (wish := wish_about_the_list(sentence)):
        return (wish,)
    if [ask.kind for ask in before.asks] == ["watches"] and wish_about_the_list(sentence.without(sentence.names)):
        return (with_watch_name(Ask("watches").with_options(action="remove"), Slots([], []), sentence),)
    if _is_only_thanks(sentence):
        return (saying("thanks"),)
    if _is_a_refusal(sentence):
        return (saying("questions:refused"),)
    return _at_length(before.asks, sentence)


def _plain_words(sentence: Sentence) -> list[str]:
    return [word for word in sentence.words if word.isalnum() and word not in _POLITE]


def _place(sentence: Sentence) -> int | None:
    words = [word for word in _plain_words(sentence) if word not in ("да", "давай")]
    if len(words) != 1 or sentence.of("period"):
        return None
    spelled = (
        place for stem, place in _ORDINALS.items() if words[0].startswith(stem) and sentence.of("word", "pronoun")
    )
    return int(words[0][:9]) if words[0].isdecimal() else next(spelled, None)


def _chosen_name(choices: dict[str, str], sentence: Sentence) -> str | None:
    codes = list(choices)
    if (place := _place(sentence)) and place <= len(codes):
        return codes[place - 1]
    spellings = [(place, text) for place, code in enumerate(codes) for text in (choices[code], code)]
    found = NameIndex(spellings).matching(_plain_words(sentence))
    return codes[min(found)] if len(found) == 1 else None


def _is_only_thanks(sentence: Sentence) -> bool:
    """Praise has the grammar's words in it, and asks for nothing: «спасибо, выручил», «спасибо, лучший бот»."""
    if not sentence.of("thanks") or sentence.has(*_ASKING):
        return False
    thanks = sentence.of("thanks")[0]
    if sentence.word_after(thanks) in ("за", "for") and not sentence.of("period", "joiner", "how_many", "what"):
        return True  # «спасибо за топ товаров»
    asking = sentence.of(*SUBJECT, "period", "how_many", "file", "what", *NAMES)
    praise = ("выручил", "лучш", "сам", "топ", "что", "best", "top")
    return all(sentence.words[mark.start].startswith(praise) for mark in asking) and len(sentence.of("word")) <= 4


def _is_a_refusal(sentence: Sentence) -> bool:
    """Of all that the message names. «Не надо следить…» is a wish about a watch."""
    if (words := _plain_words(sentence)) and {*words} <= {*_NO, "стоп", "stop", "то"} - {"отмени"}:
        return True
    refusals = sentence.of("refusal")
    is_whole = refusals and not sentence.without(sentence.clause_of(refusals[0]).marks).of(*SUBJECT, "what", "how_many")
    is_whole = is_whole and (sentence.of(*SUBJECT) or not sentence.of("word"))  # «не пиши ночью» asks for something
    is_whole = is_whole and not sentence.of("drop") and len(sentence.words) <= _LONGEST_REFUSAL
    is_whole = is_whole and sentence.words[0] != "больше"
    return bool(is_whole) and not sentence.has_stem("след", "уведомл", "предупре", "оповещ", "alert", "notif", "watch")


def _at_length(asks: Asks, sentence: Sentence) -> Asks:
    """«Покажи все» after a list that was cut."""
    words = {word for word in sentence.written if word.isalnum()} - _ASKING_FOR
    if not words or not words <= _MORE or len(asks) != 1 or not takes(asks[0], "limit"):
        return ()
    (ask,) = asks
    is_a_list = ask.by or not takes(ask, "order")
    is_a_whole_series = ask.by and DIMENSIONS[ask.by[0]].has_own_order and not ask.order
    if not is_a_list or is_a_whole_series or ask.share_of or (ask.limit or 0) >= LONG_LIST:
        return ()
    return (replace(ask, limit=LONG_LIST, as_file=False),)
