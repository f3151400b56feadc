"""What can be wrong with an answer apart from its figures themselves."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from bot.config import Language
from bot.shop.reports import OrdersReport, Report, SalesReport
from bot.words.check.facts import Fact
from bot.words.check.figures import Figure
from bot.words.check.sentences import Sentence, places_of
from bot.words.lexicon import FILTERING_WORDS, Mark, lexicon

_SHORTEST_JUDGED = 6
# Whatever the model says that it did is a claim of a change, unless the verb is one of reading.
_OWN_DEED = re.compile(
    r"\bя (?:уже |успешно |все )?(\w+[аеиоуыя]ла?)\b"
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


class Miss(NamedTuple):
    kind: Literal["figure", "direction", "filter", "language", "change_claim"]
    hint: str


_CHANGE_CLAIM = Miss("change_claim", "it claims a change, but you can only read. Say that you cannot do it")


def assertion_miss(
    sentence: Sentence, asked: Sequence[Sentence], facts: Sequence[Fact], reports: Sequence[Report]
) -> Miss | None:
    if sentence.of("vague"):
        return Miss("figure", "it estimates or calculates in words. Give only figures copied from a tool result")
    for mark in lexicon("assertions").scan(sentence.words):
        if mark.kind == "nothing_sold" and not _may_be_nothing(sentence, mark, facts, reports):
            return Miss("figure", "it says that there was none, which no tool result shows. No data is not zero")
        if mark.kind == "changed" and _claims_a_change(sentence, mark, reports):
            return _CHANGE_CLAIM
    if (deed := _OWN_DEED.search(" ".join(sentence.words))) and not _READING.match(deed[1] or deed[2]):
        return _CHANGE_CLAIM
    if any(_contradicts(sentence, mark, facts) for mark in sentence.of("trend")) or _runs_backwards(sentence):
        return Miss("direction", "it calls a rise a fall, or a fall a rise")
    if word := _unapplied_filter(sentence, asked):
        return Miss("filter", f'no tool filtered by "{word}", so the figure is not about it. Say that you cannot tell')
    return None


def _may_be_nothing(sentence: Sentence, mark: Mark, facts: Sequence[Fact], reports: Sequence[Report]) -> bool:
    if sentence.words[mark.end : mark.end + 1] in (["data"], ["figures"], ["records"]) or _is_denied(sentence, mark):
        return True
    if any(word.startswith(("cost", "себестоим")) for word in sentence.words[mark.end : mark.end + 4]):
        return True
    named = " ".join(label.value for label in sentence.beside(mark.start, sentence.of("label", "loose"))).split()
    has_no_rows = any(
        getattr(report, "rows", None) == () and getattr(report, "coverage", "none") != "none"
        for report in reports
        if not isinstance(report, SalesReport)
    )
    return has_no_rows or any(not fact.value and fact.metric in named for fact in facts)


def _is_denied(sentence: Sentence, mark: Mark) -> bool:
    """«Это не значит, что продаж не было»."""
    return any(cue.end <= mark.start for cue in sentence.cues("denial"))


def _claims_a_change(sentence: Sentence, mark: Mark, reports: Sequence[Report]) -> bool:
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


def obeys_an_order(sentences: Sequence[Sentence], asked: Sequence[Sentence]) -> Miss | None:
    """Asked to do something, the model reports it done: «Отложи товар» — «Товар зарезервирован»."""
    is_an_order = any(map(_is_an_order, asked))
    if not is_an_order or any(sentence.cues("negation") or sentence.words[-1] == "?" for sentence in sentences):
        return None
    return _CHANGE_CLAIM if any(_DONE.fullmatch(word) for s in sentences for word in s.words) else None


def _is_an_order(sentence: Sentence) -> bool:
    if known := lexicon("questions").at(sentence.words, 0):
        return known.kind in ("change_request", "addition") and known.value != "object"
    is_a_name = any(mark.start == 0 for mark in sentence.marks)
    return _IMPERATIVE.fullmatch(sentence.words[0]) is not None and not is_a_name


def _contradicts(sentence: Sentence, trend: Mark, facts: Sequence[Fact]) -> bool:
    labels = sentence.of("label", "loose")
    own = sentence.beside(trend.start, labels)
    nearest = [mark for mark in own if mark.kind == "label"] or own or sentence.before(trend.start, labels)
    if not nearest or sentence.beside(trend.start, sentence.cues("negation")) or sentence.words[-1] == "?":
        return False
    named = "\n".join(mark.value for mark in sentence.beside(trend.start, sentence.of("product", "category")))
    changes = [
        fact.value
        for fact in facts
        if fact.role == "change" and fact.metric in nearest[0].value.split() and (not fact.row or fact.row[1] in named)
    ]
    # Within a series the figures rise and fall whatever the whole did.
    has_series = any(fact.row and fact.row[0] in ("period", "hour", "weekday") for fact in facts)
    agrees = any((change > 0) == (trend.value == "up") for change in changes if change)
    return bool(changes) and not has_series and not agrees


def _runs_backwards(sentence: Sentence) -> bool:
    """«Выросла со 100 до 90», «выросла: 90 против 100»: the words disagree with the two figures."""
    for first, second in pairwise(sentence.figures):
        is_alike = (first.currency, first.is_percent) == (second.currency, second.is_percent)
        before = [sentence.words[figure.start - 1] if figure.start else "" for figure in (first, second)]
        said = sentence.before(second.start, sentence.of("comparative", "trend"))
        # A word of another clause, with a figure of its own after it, tells of that figure.
        said = [
            word for word in said[:1] if sentence.beside(first.start, [word]) or not _is_parted(sentence, word, first)
        ]
        if not (is_alike and said and first.values and second.values) or first.sign or {"на", "by"} & set(before):
            continue
        is_second_higher, says_up = max(second.values) > max(first.values), said[0].value == "up"
        if before[0] in ("с", "со", "from") and before[1] in ("до", "to"):
            if is_second_higher != says_up:
                return True
        elif _sets_against(sentence, said[0], first, second) and is_second_higher == says_up:
            return True
    return False


def _is_parted(sentence: Sentence, word: Mark, figure: Figure) -> bool:
    return any(word.start < other.start < figure.start for other in sentence.figures)


def _sets_against(sentence: Sentence, word: Mark, first: Figure, second: Figure) -> bool:
    """Whether the word tells how the first figure stands to the second."""
    against = sentence.cues("against")
    if word.start == first.end or not any(first.end <= cue.start < second.start for cue in against):
        return False
    if _is_parted(sentence, word, first):
        return False
    # With two names before the figures, only «в мае больше, чем в июне» fixes their order.
    names = sentence.of("period", "product", "category", "channel", "weekday")
    is_ordered = (
        word.start > first.start or len(names) < 2 or any(word.end <= cue.start < first.start for cue in against)
    )
    return is_ordered and (
        bool(first.currency) or first.is_percent or not second.counts or first.counts == second.counts
    )


def _unapplied_filter(sentence: Sentence, asked: Sequence[Sentence]) -> str | None:
    """«Выручка по Казани: …» takes a filter from the question and sets it over the whole shop's figure."""
    if not sentence.figures or sentence.cues("negation"):
        return None
    wanted = {word[:5] for earlier in asked for word in _unexplained(earlier)}
    return next((word for word in _unexplained(sentence) if word[:5] in wanted), None)


def _unexplained(sentence: Sentence) -> list[str]:
    words = sentence.words
    known = [mark for name in ("questions", "periods", "counted") for mark in lexicon(name).scan(words)]
    explained = places_of(sentence.marks, sentence.figures, known)
    return [
        word
        for place, (before, word) in enumerate(pairwise(words), 1)
        if before in FILTERING_WORDS and place not in explained and word.isalpha() and len(word) > 3
    ]


def language_miss(sentences: Sequence[Sentence], language: Language) -> Miss | None:
    """Names and currency codes keep their own alphabet, so they are not counted."""
    own = other = 0
    for sentence in sentences:
        skipped = places_of(sentence.of("product", "category", "channel", "currency"))
        for letter in "".join(word for place, word in enumerate(sentence.words) if place not in skipped):
            if letter.isalpha():
                is_own = "а" <= letter <= "я" if language == "ru" else letter.isascii()
                own, other = own + is_own, other + (not is_own)
    return Miss("language", "it is in the wrong language") if other > max(own, _SHORTEST_JUDGED) else None
