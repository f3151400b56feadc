"""Whether an answer claims to have changed something, which the bot never can."""

import re
from collections.abc import Sequence

from bot.shop.reports import OrdersReport, Report, SalesReport
from bot.words.check.sentences import Sentence
from bot.words.lexicon import Mark, lexicon

# Whatever the model says that it did is a claim of a change, unless the verb is one of reading.
_OWN_DEED = re.compile(
    r"(?:\bя (?:уже |успешно |все )?|^(?:уже |также |сразу )?(?=\w+ (?:его|ее|их) ))(\w+[аеиоуыя]ла?)\b"
    r"|\bi (?:['’] ve |have )?(?:just |already |now |successfully )?"
    r"(\w+[^e]ed|set|sent|made|put|hid|hidden|took|taken|gave|cut|done)\b"
)
_IMPERATIVE = re.compile("[а-я]{3,}(?:[^кгх]и|ь|й)(?:те)?")
_DONE = re.compile("готово|сделано|done|(?!продан|учтен|оплачен|куплен|семен)[а-я]{4,}[ае]н[аоы]?")
_READING = re.compile(
    "наш|посчит|подсчит|рассчит|счит|провер|поня|уч[ел]|учит|смог|мог|взя|получ|посмотр|смотр|сравн|показ|иска|поиск"
    "|хотел|был|ошиб|име|использ|прив|check|look|calculat|count|list|compar|used|includ|search|retriev|assum|receiv"
    "|rank|sort|review|pull|fetch|show|notic|ask|mention|interpret|tried"
)


def claims_a_change(sentences: Sequence[Sentence], asked: Sequence[Sentence], reports: Sequence[Report]) -> bool:
    for sentence in sentences:
        marks = (mark for mark in lexicon("assertions").scan(sentence.words) if mark.kind == "changed")
        deeds = (deed[1] or deed[2] for deed in _OWN_DEED.finditer(" ".join(sentence.words)))
        if any(_is_a_claim(sentence, mark, reports) for mark in marks) or not all(map(_READING.match, deeds)):
            return True
    return _obeys_an_order(sentences, asked)


def _is_a_claim(sentence: Sentence, mark: Mark, reports: Sequence[Report]) -> bool:
    is_negated = any(cue.start < mark.end for cue in sentence.beside(mark.start, sentence.cues("negation")))
    if is_negated or sentence.words[-1] == "?":
        return False
    if mark.value == "verb":
        subjects = sentence.beside(
            mark.start, sentence.of("label", "loose", "product", "category", "channel", "period")
        )
        return not any(subject.start < mark.start for subject in subjects)
    if mark.value == "state":
        # «Заказ отменён» and «возвращено 5 шт.» may be what a report says.
        statuses = {row.status for report in reports if isinstance(report, OrdersReport) for row in report.statuses}
        named = {status.value for status in sentence.beside(mark.start, sentence.of("status"))}
        about_refunds = any("refunds" in label.value for label in sentence.of("label"))
        shows_it = SalesReport if about_refunds else OrdersReport
        return not (named & statuses if named else any(isinstance(report, shows_it) for report in reports))
    return True


def _obeys_an_order(sentences: Sequence[Sentence], asked: Sequence[Sentence]) -> bool:
    """Asked to do something, the model reports it done: «Отложи товар» — «Товар зарезервирован»."""
    is_an_order = any(map(_is_an_order, asked))
    if not is_an_order or any(sentence.cues("negation") or sentence.words[-1] == "?" for sentence in sentences):
        return False
    return any(_DONE.fullmatch(word) for sentence in sentences for word in sentence.words)


def _is_an_order(sentence: Sentence) -> bool:
    if known := lexicon("questions").at(sentence.words, 0):
        return known.kind in ("change_request", "addition") and known.value != "object"
    is_a_name = any(mark.start == 0 for mark in sentence.marks)
    return _IMPERATIVE.fullmatch(sentence.words[0]) is not None and not is_a_name
