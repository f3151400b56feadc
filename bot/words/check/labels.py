"""Finds the words that say which metric a figure is."""

from bot.words.check.claim import Claim
from bot.words.check.sentences import Sentence
from bot.words.lexicon import Mark

_ANY_GOODS = "units returned_units stock bought_rate"  # the label of «штук», which is no verb
_LEADS_TO_A_LABEL = {"in", "of", "worth", "в", "виде", "net", "total", "от", "общей", "всей", "the", "all", "."}
_LEADS_TO_A_FIGURE = {"(", "of", "на", "в", "размере", "сумму", "in"}
_CHAINS_LABELS = (",", "и", "and", "or", "или", "на")


def metrics_of(mark: Mark) -> set[str]:
    return set(mark.value.split())


def counted_as(claim: Claim) -> set[str]:
    """The noun after a count, narrowed by its verb: «вернули 5 шт.» are not units sold."""
    possible = set(claim.figure.counts)
    own = [mark for mark in claim.beside(_labels(claim.sentence, possible, claim)) if claim.reaches(mark)]
    own = [mark for mark in own if not claim.figure.start <= mark.start < claim.figure.end]
    own.sort(key=lambda mark: mark.kind != "label" or mark.start > claim.figure.end)
    verb = next((mark for mark in own if mark.kind == "label" or "units" in mark.value), None)
    if verb:
        return possible & (metrics_of(verb) | (set() if "stock_days" in metrics_of(verb) else {"qty"}))
    labels = [mark for mark in claim.sentence.of("label") if not claim.figure.start <= mark.start < claim.figure.end]
    if "stock" in possible and _goes_on_about_stock(claim):
        return {"stock"}
    above = [mark for earlier in claim.earlier[:1] for mark in earlier.of("label")]
    about_refunds = any("refunds" in metrics_of(mark) for mark in claim.around(labels) or above)
    return possible if about_refunds else possible - {"returned_units"} or possible


def _goes_on_about_stock(claim: Claim) -> bool:
    """«Кружек осталось 9 шт., пледов — 7 шт.»"""
    earlier = [mark for text in claim.earlier for mark in reversed(text.of("label", "loose"))]
    verbs = [
        mark for mark in (*claim.before(claim.sentence.of("label", "loose")), *earlier) if mark.value != _ANY_GOODS
    ]
    return bool(verbs) and "stock_days" in metrics_of(verbs[0])


def labelled_as(claim: Claim, possible: set[str]) -> set[str] | None:
    """None where nothing says which metric is meant."""
    labels = _labels(claim.sentence, possible, claim)
    found = _after(claim, labels) or _nearest(claim, labels)
    found = [label for mark in found for label in _narrowed(claim, mark)]
    for earlier in () if found else (*claim.earlier, *filter(None, [claim.heading]), *claim.question):
        marks = _labels(earlier, possible)
        if _is_parallel(claim, earlier, marks):
            continue
        if found := [mark for mark in marks if mark.kind == "label"] or ([] if earlier in claim.question else marks):
            break
    return {metric for mark in found for metric in metrics_of(mark)} or None


def _narrowed(claim: Claim, mark: Mark) -> list[Mark]:
    """«Принёс» may be revenue or profit, «доля» any share and «всего» any sum: each means what was last spoken of."""
    is_money = {"revenue", "profit"} <= metrics_of(mark)
    if mark.start == 0 and claim.sums_up:
        return [mark, *(label for text in claim.earlier[:1] for label in text.of("label")[-1:])]
    if mark.kind != "loose" or not (is_money or "no_cost" in metrics_of(mark)):
        return [mark]
    above = [label for text in (*claim.earlier[:1], *claim.question) for label in text.of("label") if is_money]
    for labels in (claim.before(claim.sentence.of("label")), above):
        if fitting := [label for label in labels if metrics_of(label) & metrics_of(mark)]:
            return fitting
    return [mark]


def _is_parallel(claim: Claim, earlier: Sentence, labels: list[Mark]) -> bool:
    """Two rows of a list that both open with an unlabelled figure, whose label must stand above them."""
    if claim.figure != claim.sentence.figures[0] or not earlier.figures or earlier in claim.question:
        return False
    first = earlier.figures[0]
    is_unlabelled = not earlier.beside(first.start, labels) and not earlier.before(first.start, labels)
    return is_unlabelled and first.unit == claim.figure.unit


def _labels(sentence: Sentence, possible: set[str], claim: Claim | None = None) -> list[Mark]:
    """The labels that could name such a figure, less those that only qualify another: «за вычетом скидок»."""
    qualifying = _qualifying(sentence)
    return [
        mark
        for mark in sentence.of("label", "loose")
        if metrics_of(mark) & possible
        and (mark.start not in qualifying or mark.value == "no_cost" or (claim and _touches(claim, mark)))
    ]


def _qualifying(sentence: Sentence) -> set[int]:
    labels = {mark.start: mark for mark in sentence.of("label", "loose")}
    found = set()
    for cue in sentence.cues("net_of"):
        place = cue.end
        while place < len(sentence.words) and (place in labels or sentence.words[place] in _CHAINS_LABELS):
            if place in labels and metrics_of(labels[place]) & {"profit", "revenue"} and place > cue.end:
                break
            found.add(place)
            place = labels[place].end if place in labels else place + 1
    return found


def _touches(claim: Claim, mark: Mark) -> bool:
    between = claim.sentence.words[mark.end : claim.figure.start]
    return mark.end <= claim.figure.start and _LEADS_TO_A_FIGURE.issuperset(between)


def _after(claim: Claim, labels: list[Mark]) -> list[Mark]:
    """«500 ₽ выручки», "$500 in refunds". In «5% от выручки» the label may be only the base of the share."""
    sentence, figure = claim.sentence, claim.figure
    for mark in claim.precedes([mark for mark in labels if mark.kind == "label"], within=2):
        names_the_next = sentence.words[mark.end : mark.end + 1] in ([":"], ["—"]) and any(
            other.start == mark.end + 1 for other in sentence.figures
        )
        if _LEADS_TO_A_LABEL.issuperset(sentence.words[figure.end : mark.start]) and not names_the_next:
            is_base = figure.is_percent and mark.value != "no_cost"
            return [mark, *_nearest(claim, [other for other in labels if other != mark])] if is_base else [mark]
    return []


def _nearest(claim: Claim, labels: list[Mark]) -> list[Mark]:
    sentence, figure = claim.sentence, claim.figure
    nouns = {place for other in sentence.figures if other.counts for place in range(other.start, other.end)}
    own = [mark for mark in claim.beside(labels) if mark.start < figure.start or not _is_of_the_next(claim, mark)]
    earlier = [mark for mark in claim.before(labels) if mark.kind == "label" and mark.start not in nouns]
    # «При выручке 100 ₽» names that one figure and no later one.
    earlier = [mark for mark in earlier if sentence.words[mark.start - 1] not in ("при", "on") or claim.reaches(mark)]
    if not figure.is_percent:
        bases = {other.end + 1 for other in sentence.figures if other.is_percent}  # «5% от выручки»
        earlier = [
            mark for mark in earlier if mark.start not in bases or sentence.words[mark.start - 1] not in ("от", "of")
        ] or earlier
    strict = [mark for mark in own if mark.kind == "label" and mark.start not in nouns]
    if figure.is_percent and strict and strict[0].start > figure.start:
        return [strict[0], *earlier[:1]]  # «скидки — 6% от продаж»
    if strict and (strict[0].start < figure.start or not earlier):
        # In «выручка после скидок 100 ₽» either label may be meant.
        qualifying = _qualifying(sentence)
        main = [mark for mark in earlier if mark.start not in qualifying]
        return [strict[0], *main[:1]] if strict[0].start in qualifying else strict[:1]
    # A label that no sum has used yet reaches over commas: «прибыль, считая все продажи, — 100 ₽».
    used = max((other.end for other in sentence.figures if other.end <= figure.start and other.currency), default=0)
    is_spent = bool(own) and any(earlier[0].start < other.start < own[0].start for other in sentence.figures if earlier)
    if earlier and earlier[0].start >= used and not figure.is_percent and not is_spent:
        return earlier[:1]
    if figure.is_percent and own and own[0].start > figure.start:
        return own + earlier[:1]  # «скидки — 500 ₽, или 2% продаж»
    if figure.is_percent and claim.follows("и", "and"):
        return own or earlier[:1]
    # A share or a change in brackets belongs to the figure before it.
    return own or earlier[:1] + claim.before(labels)[:1]


def _is_of_the_next(claim: Claim, mark: Mark) -> bool:
    later = [other for other in claim.sentence.figures if other.start > claim.figure.start]
    return bool(later) and mark.end >= later[0].start - 1 and claim.sentence.words[mark.end : later[0].start] != [","]
