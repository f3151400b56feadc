"""Which metrics a figure may be, by the words around it."""

from collections.abc import Sequence

from bot.words.check.facts import Unit
from bot.words.check.figures import Figure
from bot.words.check.sentences import Sentence
from bot.words.lexicon import Mark

_MONEY = {"revenue", "profit", "average_order", "refunds", "discounts", "gross", "fees"}
_ONLY_MONEY = {"price", "line_amount", "total", "amount"}
_COUNTS = {"orders", "units", "new_customers"}
_ONLY_COUNTS = {"returned_units", "status_count", "views", "carts", "stock", "stock_days", "qty", "listed", "days"}
METRICS_IN: dict[Unit, set[str]] = {
    "money": _MONEY | _ONLY_MONEY | {"nothing"},
    "count": _COUNTS | _ONLY_COUNTS | {"nothing"},
    "percent": _MONEY | _COUNTS | {"margin", "no_cost", "cart_rate", "bought_rate", "nothing"},
}
_GLUE = {"in", "of", "worth", "на", "в", "виде", "чистой", "net", "total", "от", "общей", "всей", "the", "all", "."}
_CHAIN = {",", "и", "and", "or", "или"}


def allowed_metrics(figure: Figure, unit: Unit, sentence: Sentence, context: Sequence[Sentence]) -> set[str] | None:
    """None where nothing says. `context` holds the sentences before this one, the nearest first, then the question."""
    possible = METRICS_IN[unit]
    if figure.counts:
        possible = set(figure.counts)
        own = sentence.beside(figure.start, _labels(sentence, figure, possible))
        # «Вернули 5 шт.» are not units sold, and «осталось 5 шт.» is stock.
        refined = next(
            (_metrics(mark) & possible for mark in own if mark.kind == "label" or "units" in mark.value), None
        )
        return (
            (refined | possible & {"qty", "listed", "days"}) if refined else possible - {"returned_units"} or possible
        )
    labels = _labels(sentence, figure, possible)
    if found := _following(figure, sentence, labels) or _nearest(figure, sentence, labels):
        return {metric for mark in found for metric in _metrics(mark)}
    for earlier in context:
        if marks := _labels(earlier, None, possible):
            strict = [mark for mark in marks if mark.kind == "label"]
            return {metric for mark in strict or marks for metric in _metrics(mark)}
    return None


def _metrics(mark: Mark) -> set[str]:
    return set(mark.value.split())


def _labels(sentence: Sentence, figure: Figure | None, possible: set[str]) -> list[Mark]:
    """The labels that could name such a figure, less those that only qualify another: «за вычетом скидок»."""
    marks = [mark for mark in sentence.of("label", "loose") if _metrics(mark) & possible]
    qualifying = _qualifying(sentence)
    return [
        mark
        for mark in marks
        if mark.start not in qualifying or (figure and _touches(mark, figure, sentence)) or "no_cost" in mark.value
    ]


def _qualifying(sentence: Sentence) -> set[int]:
    labels = {mark.start: mark for mark in sentence.of("label", "loose")}
    found = set()
    for cue in sentence.cues("net_of"):
        place = cue.end
        while place in labels or sentence.words[place : place + 1] in ([word] for word in (*_CHAIN, "на")):
            if (
                sentence.words[place] == ","
                and place + 1 in labels
                and labels[place + 1].value.split()[0] in ("revenue", "profit")
            ):
                break
            found.add(place)
            place = labels[place].end if place in labels else place + 1
    return found


def _touches(mark: Mark, figure: Figure, sentence: Sentence) -> bool:
    between = (
        sentence.words[mark.end : figure.start] if mark.end <= figure.start else sentence.words[figure.end : mark.start]
    )
    return set(between) <= {"(", "of", "на", "в", "размере", "сумму", "in"}


def _following(figure: Figure, sentence: Sentence, labels: list[Mark]) -> list[Mark]:
    """«500 ₽ выручки», "$500 in refunds"; but in «5% от выручки» the label is the base of the share."""
    for mark in labels:
        between = sentence.words[figure.end : mark.start]
        if mark.start >= figure.end and len(between) <= 2 and _GLUE.issuperset(between) and mark.kind == "label":
            names_the_next = sentence.words[mark.end : mark.end + 1] in ([":"], ["—"]) and any(
                other.start == mark.end + 1 for other in sentence.figures
            )
            if not names_the_next:
                is_base = figure.is_percent and "no_cost" not in mark.value
                return [mark, *_nearest(figure, sentence, [m for m in labels if m != mark])] if is_base else [mark]
    return []


def _nearest(figure: Figure, sentence: Sentence, labels: list[Mark]) -> list[Mark]:
    counted = {place for other in sentence.figures if other.counts for place in range(other.start, other.end)}
    own = sentence.beside(figure.start, labels)
    earlier = sentence.before(figure.start, labels)
    later_figure = min(
        (other.start for other in sentence.figures if other.start > figure.start), default=len(sentence.words)
    )
    own = [
        mark
        for mark in own
        if mark.start < figure.start or later_figure == len(sentence.words) or mark.start < later_figure - 2
    ]
    strict = [mark for mark in own if mark.kind == "label" and mark.start not in counted]
    strict = [mark for mark in strict if mark.start < figure.start or not earlier or figure.is_percent]
    if strict:
        # In «выручка после скидок 100 ₽» either label may be meant.
        qualifies = strict[0].start in _qualifying(sentence)
        return (
            [strict[0], *[mark for mark in earlier if mark.start not in _qualifying(sentence)][:1]]
            if qualifies
            else strict[:1]
        )
    # A label that no figure has used yet reaches over commas: «прибыль, если считать все продажи, — 100 ₽».
    last_figure = max(
        (other.end for other in sentence.figures if other.end <= figure.start and other.currency), default=0
    )
    waiting = [
        mark for mark in earlier if mark.kind == "label" and mark.start >= last_figure and mark.start not in counted
    ]
    if waiting and not figure.is_percent:
        return waiting[:1]
    # A share in brackets belongs to the figure before it, whichever label that had.
    return own or [mark for mark in earlier if mark.kind == "label"][:1] + earlier[:1]
