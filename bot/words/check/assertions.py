"""What can be wrong with an answer apart from its numbers."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.config import Language
from bot.shop.reports import OrdersReport, Report, SalesReport
from bot.words.check.facts import Fact
from bot.words.check.sentences import Sentence
from bot.words.lexicon import Mark, lexicon

_FILTERING = ("по", "в", "во", "из", "in", "for", "from")
_SHORTEST_JUDGED = 6


class Miss(NamedTuple):
    kind: Literal["figure", "direction", "filter", "language", "change_claim"]
    hint: str


def assertion_miss(
    sentence: Sentence, asked: Sequence[Sentence], facts: Sequence[Fact], reports: Sequence[Report]
) -> Miss | None:
    if sentence.of("vague"):
        return Miss("figure", "it estimates or calculates in words. Give only figures copied from a tool result")
    for mark in lexicon("assertions").scan(sentence.words):
        if mark.kind == "nothing_sold" and not _may_be_nothing(sentence, mark, facts, reports):
            return Miss("figure", "it says that there was none, which no tool result shows. No data is not zero")
        if mark.kind == "changed" and _claims_a_change(sentence, mark, reports):
            return Miss("change_claim", "it claims a change, but you can only read. Say that you cannot do it")
    if any(_contradicts(sentence, mark, facts) for mark in sentence.of("trend")):
        return Miss("direction", "it calls a rise a fall, or a fall a rise")
    if word := _unapplied_filter(sentence, asked):
        return Miss("filter", f'no tool filtered by "{word}", so the figure is not about it. Say that you cannot tell')
    return None


def _may_be_nothing(sentence: Sentence, mark: Mark, facts: Sequence[Fact], reports: Sequence[Report]) -> bool:
    after = sentence.words[mark.end : mark.end + 1]
    if after in (["data"], ["figures"], ["records"]) or any(word.startswith("данн") for word in sentence.words):
        return True
    named = {
        metric for label in sentence.beside(mark.start, sentence.of("label", "loose")) for metric in label.value.split()
    }
    is_empty = any(getattr(report, "rows", None) == () and not isinstance(report, SalesReport) for report in reports)
    has_data = any(getattr(report, "coverage", "none") != "none" for report in reports)
    return (is_empty and has_data) or any(not fact.value and fact.metric in named for fact in facts)


def _claims_a_change(sentence: Sentence, mark: Mark, reports: Sequence[Report]) -> bool:
    if any(cue.start < mark.end for cue in sentence.beside(mark.start, sentence.cues("negation"))):
        return False
    if mark.value == "cancel":
        orders = [report for report in reports if isinstance(report, OrdersReport)]
        return not any(row.status == "cancelled" for report in orders for row in report.statuses)
    if mark.value == "refund":
        about_refunds = any("refunds" in label.value for label in sentence.of("label"))
        return about_refunds and not any(isinstance(report, SalesReport) for report in reports)
    return not (
        reports
        and any(figure.currency for figure in sentence.figures)
        and sentence.words[mark.start] not in ("я", "i")
        and "price" not in str(sentence.of("label"))
    )


def _contradicts(sentence: Sentence, trend: Mark, facts: Sequence[Fact]) -> bool:
    labels = sentence.of("label", "loose")
    own = sentence.beside(trend.start, labels)
    nearest = [mark for mark in own if mark.kind == "label"] or own or sentence.before(trend.start, labels)
    if not nearest or sentence.beside(trend.start, sentence.cues("negation")) or sentence.words[-1] == "?":
        return False
    named = {
        name
        for mark in sentence.beside(trend.start, sentence.of("product", "category"))
        for name in mark.value.split("\n")
    }
    changes = [
        fact.value
        for fact in facts
        if fact.role == "change" and fact.metric in nearest[0].value.split() and (not fact.row or fact.row[1] in named)
    ]
    has_series = any(fact.row and fact.row[0] in ("period", "hour", "weekday") for fact in facts)
    return (
        bool(changes)
        and not has_series
        and not any((change > 0) == (trend.value == "up") for change in changes if change)
    )


def _unapplied_filter(sentence: Sentence, asked: Sequence[Sentence]) -> str | None:
    """«Выручка по Казани: …» takes a filter from the question and sets it over the whole shop's figure."""
    if not sentence.figures or sentence.cues("negation"):
        return None
    wanted = {word[:5] for earlier in asked for word in _unexplained(earlier)}
    return next((word for word in _unexplained(sentence) if word[:5] in wanted), None)


def _unexplained(sentence: Sentence) -> list[str]:
    explained = {place for mark in (*sentence.marks, *sentence.figures) for place in range(mark.start, mark.end)}
    known = lexicon("questions"), lexicon("periods"), lexicon("counted")
    return [
        word
        for place, word in enumerate(sentence.words)
        if place
        and sentence.words[place - 1] in _FILTERING
        and place not in explained
        and word.isalpha()
        and len(word) > 3
        and not any(
            names.at(sentence.words, start) and names.at(sentence.words, start).end > place
            for names in known
            for start in (place - 1, place)
        )  # type: ignore[union-attr]
    ]


def language_miss(sentences: Sequence[Sentence], language: Language) -> Miss | None:
    """Names and currency codes keep their own alphabet, so they are not counted."""
    own = other = 0
    for sentence in sentences:
        kept = sentence.of("product", "category", "channel", "currency")
        skipped = {place for mark in kept for place in range(mark.start, mark.end)}
        for letter in "".join(word for place, word in enumerate(sentence.words) if place not in skipped):
            if letter.isalpha():
                is_own = "а" <= letter <= "я" if language == "ru" else letter.isascii()
                own, other = own + is_own, other + (not is_own)
    return Miss("language", "it is in the wrong language") if other > max(own, _SHORTEST_JUDGED) else None
