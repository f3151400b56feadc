"""What the owner says around the question: «я тут в очереди стою, какая выручка за вчера, чтоб понимать»."""

from bot.understand.scope import EXCLUDING
from bot.understand.sentence import NAMES, SUBJECT, Sentence
from bot.understand.unknown_words import NARROWING_WORDS, OF_TRADE, belongs_to_the_unanswerable
from bot.words.lexicon import Mark

_OPENERS = (
    "сколько", "скок", "какая", "какой", "какие", "какое", "какова", "покажи", "скажи", "подскажи", "посмотри", "глянь",
    "назови", "дай", "посчитай", "напомни", "how", "what", "which", "show", "tell",
)  # fmt: skip
_SMALL = ("word", "filler", "negation", "joiner", "with", "greeting", "thanks", "now", "every", "what", "future", "yes")
_SPEAKERS = ("я", "мне", "меня", "мы", "нам", "нас", "i", "my", "we")
_INTENTIONS = ("понять", "понима", "знать", "решить", "прикинуть", "спланир", "заказать", "дозаказать", "закупить")
_CAUSES = ("а то ", "потому что", "так как", "because")
_EXCUSES = (*_CAUSES, "он ", "она ", "они ", "с ней", "с ним", "я их", "я его", "я ее", "понятно что")
_REQUESTS = ("покажи", "скажи", "подскажи", "посмотри", "посчитай", "дай", "сравни", "проверь", "show", "tell")
_POINTING_BACK = ("там", "оттуда", "это", "этого", "этом", "таких", "такие", "there", "that")


def without_asides(sentence: Sentence) -> Sentence:
    return _without_the_reason(_without_the_preamble(sentence))


def _without_the_reason(sentence: Sentence) -> Sentence:
    """«…, чтобы правильно заказать» asks for no order, and «…, они же только под новый год идут» for no holiday."""
    for place, mark in enumerate(sentence.marks):
        question, reason = sentence.only(sentence.marks[:place]), sentence.only(sentence.marks[place:])
        words = sentence.words[mark.start :]
        is_a_purpose = words[0] in ("чтобы", "чтоб") and any(word.startswith(_INTENTIONS) for word in words)
        # What follows a name that is left out says why it is.
        excuses = bool(question.of(*EXCLUDING) and question.names) and " ".join(words).startswith(_EXCUSES)
        if is_a_purpose and question.of(*SUBJECT) and not reason.of("period", "number", *NAMES):
            return question
        is_a_cause = " ".join(words).startswith(_CAUSES) and bool(question.of(*SUBJECT))
        asks_more = reason.of("metric", "topic", "split", "file") or any(word in _REQUESTS for word in words)
        if (excuses or (is_a_cause and not reason.of("period", "number", *NAMES))) and not asks_more:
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
    may_narrow = any(word in NARROWING_WORDS or word.startswith(OF_TRADE) for word in words)
    is_foreign = any(mark.kind == "word" and belongs_to_the_unanswerable(mark.value) for mark in marks)
    return has_a_speaker and not (may_narrow or is_foreign) and all(mark.kind in _SMALL for mark in marks)


def _is_whole(question: Sentence) -> bool:
    points_back = question.of("pronoun", "pronouns") or any(
        question.text_of(m) in _POINTING_BACK for m in question.marks
    )
    return bool(question.of("metric", "topic") or (question.of("hint") and question.of("period"))) and not points_back
