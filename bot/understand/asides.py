"""What the owner says around the question: «я тут в очереди стою, какая выручка за вчера, чтоб понимать»."""

from bot.understand.sentence import NAMES, SUBJECT, Sentence
from bot.understand.unknown_words import belongs_to_the_unanswerable
from bot.words.lexicon import Mark

_OPENERS = (
    "сколько", "скок", "какая", "какой", "какие", "какое", "какова", "покажи", "скажи", "подскажи", "посмотри", "глянь",
    "назови", "дай", "посчитай", "напомни", "how", "what", "which", "show", "tell",
)  # fmt: skip
_SMALL = ("word", "filler", "negation", "joiner", "with", "greeting", "thanks", "now", "every", "what", "future", "yes")
_SPEAKERS = ("я", "мне", "меня", "мы", "нам", "нас", "i", "my", "we")
# With these the preamble may bring in goods or a channel that the shop lacks: «начали продавать самокаты, …».
_OF_TRADE = ("прода", "торг", "завез", "запуст", "добав", "новин", "вышл", "откры", "подключ", "sell", "launch", "add")
_NARROWING = ("по", "из", "через", "от", "про", "насчет", "только", "from", "via", "about", "only")
_INTENTIONS = ("понять", "понима", "знать", "решить", "прикинуть", "спланир", "заказать", "дозаказать", "закупить")
_POINTING_BACK = ("там", "оттуда", "это", "этого", "этом", "таких", "такие", "there", "that")


def without_asides(sentence: Sentence) -> Sentence:
    return _without_the_purpose(_without_the_preamble(sentence))


def _without_the_purpose(sentence: Sentence) -> Sentence:
    """«Какие цвета берут, чтобы правильно заказать» asks about colours, and for no order."""
    for place, mark in enumerate(sentence.marks):
        if sentence.text_of(mark) in ("чтобы", "чтоб"):
            question, purpose = sentence.only(sentence.marks[:place]), sentence.only(sentence.marks[place:])
            is_an_intention = any(word.startswith(_INTENTIONS) for word in sentence.words[mark.start :])
            if is_an_intention and question.of(*SUBJECT) and not purpose.of("period", "number", *NAMES):
                return question
    return sentence


def _without_the_preamble(sentence: Sentence) -> Sentence:
    """Only where it tells a story of the owner's own, and the question after it is whole."""
    for place, opener in enumerate(sentence.marks):
        if sentence.words[opener.start].startswith(_OPENERS) and sentence.only(sentence.marks[:place]).of("word"):
            story, question = sentence.marks[:place], sentence.only(sentence.marks[place:])
            return question if _is_a_story(story, sentence) and _is_whole(question) else sentence
    return sentence


def _is_a_story(marks: list[Mark], sentence: Sentence) -> bool:
    words = sentence.words[: marks[-1].end]
    has_a_speaker = any(word in _SPEAKERS for word in words) or any(mark.value == "person" for mark in marks)
    may_narrow = any(word in _NARROWING or word.startswith(_OF_TRADE) for word in words)
    is_foreign = any(mark.kind == "word" and belongs_to_the_unanswerable(mark.value) for mark in marks)
    return has_a_speaker and not (may_narrow or is_foreign) and all(mark.kind in _SMALL for mark in marks)


def _is_whole(question: Sentence) -> bool:
    points_back = question.of("pronoun", "pronouns") or any(
        question.text_of(m) in _POINTING_BACK for m in question.marks
    )
    return bool(question.of("metric", "topic") or (question.of("hint") and question.of("period"))) and not points_back
