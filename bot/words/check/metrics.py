"""Whether a figure stands under the name of its own metric, in its own unit."""

from bot.words.check.claim import Claim
from bot.words.check.direction import speaks_of_a_loss
from bot.words.check.facts import Fact, Unit
from bot.words.check.labels import counted_as, labelled_as, metrics_of
from bot.words.check.prices import PRICES, sums_meant

_MONEY = {"revenue", "profit", "average_order", "refunds", "discounts", "gross", "fees"}
_COUNTS = {"orders", "units", "new_customers"}
_METRICS_IN: dict[Unit, set[str]] = {
    "money": _MONEY | {"price", "line_amount", "total", "amount", "nothing"},
    "count": _COUNTS | {"returned_units", "status_count", "views", "carts", "stock", "stock_days", "qty", "nothing"},
    "percent": _MONEY | _COUNTS | {"margin", "no_cost", "cart_rate", "bought_rate", "nothing"},
}
_DOLLARS = ("CAD", "AUD", "NZD", "SGD", "HKD")
_SUPERLATIVES = ("сам", "лучш", "худш", "главн", "best", "worst", "old", "most", "top")


def has_unit(claim: Claim, fact: Fact, currency: str) -> bool:
    figure = claim.figure
    if figure.currency:
        return fact.unit == "money" and figure.currency in (currency, "USD" if currency in _DOLLARS else currency)
    if figure.is_percent or figure.counts:
        return fact.unit == ("percent" if figure.is_percent else "count")
    if fact.metric == "qty" and _is_a_quantity(claim):
        return True
    # A bare number takes its unit from its label, so «выручка 120» is never 120 orders.
    named = {metric for mark in claim.beside(claim.sentence.of("label"))[:1] for metric in metrics_of(mark)}
    return fact.unit != "percent" and (not named or bool(named & _METRICS_IN[fact.unit]) or fact.metric == "listed")


def _is_a_quantity(claim: Claim) -> bool:
    """«2 кружки», «2 × 490», "2 at 490"."""
    figure, words = claim.figure, claim.sentence.words
    is_a_factor = not {"×", "x", "х"}.isdisjoint(words[max(0, figure.start - 1) : figure.end + 1])
    is_priced = words[figure.end : figure.end + 1] in (["at"], ["@"], ["по"]) and not figure.has_unit
    return is_a_factor or is_priced or bool(claim.precedes(claim.sentence.of("product"), within=1))


def has_metric(claim: Claim, fact: Fact) -> bool:
    figure, sentence = claim.figure, claim.sentence
    labels = sentence.of("label", "loose")
    counts_goods = bool(claim.precedes(sentence.of("product"), within=1))
    if fact.metric == "listed":
        is_top = any(0 <= figure.start - cue.end <= 1 for cue in sentence.cues("top"))
        is_ranked = "".join(sentence.words[figure.end : figure.end + 1]).startswith(_SUPERLATIVES)
        is_ranked = is_ranked or (claim.follows("oldest", "best", "worst") and not figure.has_unit)
        own = claim.beside(claim.up_to_a_colon(labels))
        is_traded = any(metrics_of(mark) & {"units", "stock", "returned_units"} for mark in own)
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
    if fact.metric == "qty" and _is_a_quantity(claim):
        return True
    if fact.metric == "no_cost":
        return any(word.startswith(("себестоим", "cost")) for word in sentence.words)
    if fact.role == "cause":
        causes = [mark for mark in labels if metrics_of(mark) & {"orders", "average_order", "refunds"}]
        is_a_reason = figure.sign or any(s.cues("cause", "change") for s in (sentence, *claim.earlier, *claim.question))
        later = [mark for mark in causes if mark.start > figure.start and claim.reaches(mark)]
        is_explained = any(cue.start >= figure.end for cue in claim.beside(sentence.cues("cause")))
        named = claim.beside(causes) or (later[:1] if is_explained else claim.before(causes))
        return bool(is_a_reason) and any(fact.metric in metrics_of(mark) for mark in named)
    if fact.metric in PRICES and fact.metric not in sums_meant(
        claim, has_lines=len(fact.subjects) > 1 or bool(fact.row)
    ):
        return False
    strict = [] if fact.metric == "line_amount" and claim.follows("(", "=") else claim.around(sentence.of("label"))
    strict = [mark for mark in strict if mark.value != "price" or claim.beside([mark])]  # "490 each, 980"
    is_a_loss = fact.metric == "profit" and fact.value < 0 and fact.role == "level" and speaks_of_a_loss(claim)
    if not figure.counts and (
        (is_a_loss and not [m for m in claim.beside(strict) if m.start < figure.start and claim.reaches(m)])
        or (fact.metric in PRICES and not strict)
    ):
        return True
    if figure.is_percent and fact.metric == "profit" and any(mark.value.startswith("margin") for mark in strict[:1]):
        return False
    allowed = counted_as(claim) if figure.counts else labelled_as(claim, _METRICS_IN[fact.unit])
    return allowed is None or fact.metric in allowed
