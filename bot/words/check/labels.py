"""Whether a figure stands under the name of its own metric, in its own unit."""

from bot.words.check.claim import Claim
from bot.words.check.direction import speaks_of_a_loss
from bot.words.check.facts import Fact, Unit
from bot.words.check.sentences import Sentence
from bot.words.lexicon import Mark

_MONEY = {"revenue", "profit", "average_order", "refunds", "discounts", "gross", "fees"}
_COUNTS = {"orders", "units", "new_customers"}
_METRICS_IN: dict[Unit, set[str]] = {
    "money": _MONEY | {"price", "line_amount", "total", "amount", "nothing"},
    "count": _COUNTS | {"returned_units", "status_count", "views", "carts", "stock", "stock_days", "qty", "nothing"},
    "percent": _MONEY | _COUNTS | {"margin", "no_cost", "cart_rate", "bought_rate", "nothing"},
}
_PRICES = ("total", "line_amount", "price")
_DOLLARS = ("CAD", "AUD", "NZD", "SGD", "HKD")
_LEADS_TO_A_LABEL = {"in", "of", "worth", "в", "виде", "net", "total", "от", "общей", "всей", "the", "all", "."}
_LEADS_TO_A_FIGURE = {"(", "of", "на", "в", "размере", "сумму", "in"}
_CHAINS_LABELS = (",", "и", "and", "or", "или", "на")
_SUPERLATIVES = ("сам", "лучш", "худш", "главн", "best", "worst", "old", "most", "top")


def has_unit(claim: Claim, fact: Fact, currency: str) -> bool:
    figure = claim.figure
    if figure.currency:
        return fact.unit == "money" and figure.currency in (currency, "USD" if currency in _DOLLARS else currency)
    if figure.is_percent or figure.counts:
        return fact.unit == ("percent" if figure.is_percent else "count")
    if fact.metric == "qty" and claim.precedes(claim.sentence.of("product"), within=1):
        return True
    # A bare number takes its unit from its label, so «выручка 120» is never 120 orders.
    named = {metric for mark in claim.beside(claim.sentence.of("label"))[:1] for metric in _metrics(mark)}
    return fact.unit != "percent" and (not named or bool(named & _METRICS_IN[fact.unit]) or fact.metric == "listed")


def has_metric(claim: Claim, fact: Fact) -> bool:
    figure, sentence = claim.figure, claim.sentence
    labels = sentence.of("label", "loose")
    counts_goods = bool(claim.precedes(sentence.of("product"), within=1))
    if fact.metric == "listed":
        is_top = any(0 <= figure.start - cue.end <= 1 for cue in sentence.cues("top"))
        is_ranked = "".join(sentence.words[figure.end : figure.end + 1]).startswith(_SUPERLATIVES)
        own = [mark for mark in claim.beside(labels) if ":" not in sentence.words[figure.end : mark.start]]
        is_traded = any(_metrics(mark) & {"units", "stock", "returned_units"} for mark in own)
        is_a_field = (
            claim.follows("из", "of") and not figure.has_unit and sentence.figures[0] == figure
        )  # «последняя из 5»
        return is_top or is_ranked or is_a_field or ((counts_goods or "listed" in figure.counts) and not is_traded)
    if fact.metric == "days":
        is_in_days = any("days" in other.counts for other in sentence.figures if other.start <= figure.start)
        return (
            is_in_days
            and ("days" in figure.counts or not figure.has_unit)
            and not any("stock_days" in mark.value for mark in claim.beside(labels))
        )
    if fact.metric == "qty" and (
        counts_goods or {"×", "x", "х"} & set(sentence.words[max(0, figure.start - 1) : figure.end + 1])
    ):
        return True
    if fact.metric == "no_cost":
        return any(word.startswith(("себестоим", "cost")) for word in sentence.words)
    if fact.role == "cause":
        causes = [mark for mark in labels if _metrics(mark) & {"orders", "average_order", "refunds"}]
        is_a_reason = figure.sign or any(s.cues("cause", "change") for s in (sentence, *claim.earlier, *claim.question))
        later = [mark for mark in causes if mark.start > figure.start and claim.reaches(mark)]
        is_explained = any(cue.start >= figure.end for cue in claim.beside(sentence.cues("cause")))
        named = claim.beside(causes) or (later[:1] if is_explained else claim.before(causes))
        return bool(is_a_reason) and any(fact.metric in _metrics(mark) for mark in named)
    strict = [] if fact.metric == "line_amount" and claim.follows("(", "=") else claim.around(sentence.of("label"))
    is_a_loss = fact.metric == "profit" and fact.value < 0 and fact.role == "level" and speaks_of_a_loss(claim)
    if not figure.counts and (
        (is_a_loss and not [m for m in claim.beside(strict) if m.start < figure.start and claim.reaches(m)])
        or (fact.metric in _PRICES and not strict)
    ):
        return True
    allowed = _counted(claim) if figure.counts else _labelled(claim, _METRICS_IN[fact.unit])
    return allowed is None or fact.metric in allowed


def _metrics(mark: Mark) -> set[str]:
    return set(mark.value.split())


def _counted(claim: Claim) -> set[str]:
    """The noun after a count, narrowed by its verb: «вернули 5 шт.» are not units sold."""
    possible = set(claim.figure.counts)
    own = [mark for mark in claim.beside(_labels(claim.sentence, possible, claim)) if claim.reaches(mark)]
    own = [mark for mark in own if not claim.figure.start <= mark.start < claim.figure.end]
    own.sort(key=lambda mark: mark.kind != "label" or mark.start > claim.figure.end)
    verb = next((mark for mark in own if mark.kind == "label" or "units" in mark.value), None)
    if verb:
        return possible & (_metrics(verb) | {"qty"})
    labels = [mark for mark in claim.sentence.of("label") if not claim.figure.start <= mark.start < claim.figure.end]
    above = [mark for earlier in claim.earlier[:1] for mark in earlier.of("label")]
    about_refunds = any("refunds" in _metrics(mark) for mark in claim.around(labels) or above)
    return possible if about_refunds else possible - {"returned_units"} or possible


def _labelled(claim: Claim, possible: set[str]) -> set[str] | None:
    """None where nothing says which metric is meant."""
    labels = _labels(claim.sentence, possible, claim)
    found = _after(claim, labels) or _nearest(claim, labels)
    for earlier in () if found else (*claim.earlier, *filter(None, [claim.heading]), *claim.question):
        marks = _labels(earlier, possible)
        if _is_parallel(claim, earlier, marks):
            continue
        if found := [mark for mark in marks if mark.kind == "label"] or ([] if earlier in claim.question else marks):
            break
    return {metric for mark in found for metric in _metrics(mark)} or None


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
        if _metrics(mark) & possible
        and (mark.start not in qualifying or mark.value == "no_cost" or (claim and _touches(claim, mark)))
    ]


def _qualifying(sentence: Sentence) -> set[int]:
    labels = {mark.start: mark for mark in sentence.of("label", "loose")}
    found = set()
    for cue in sentence.cues("net_of"):
        place = cue.end
        while place < len(sentence.words) and (place in labels or sentence.words[place] in _CHAINS_LABELS):
            if place in labels and _metrics(labels[place]) & {"profit", "revenue"} and place > cue.end:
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
    # A share or a change in brackets belongs to the figure before it.
    return own or earlier[:1] + claim.before(labels)[:1]


def _is_of_the_next(claim: Claim, mark: Mark) -> bool:
    later = [other for other in claim.sentence.figures if other.start > claim.figure.start]
    return bool(later) and mark.end >= later[0].start - 1
