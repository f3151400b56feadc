"""Tells a basket's three kinds of sum apart: a price, a line's amount and the total."""

from bot.words.check.claim import Claim

PRICES = {"price", "line_amount", "total"}
_BEFORE_A_PRICE = ("по", "at", "×", "x", "х", "*", "@")


def sums_meant(claim: Claim, *, has_lines: bool) -> set[str]:
    """`has_lines` is for a basket of several products, where the total belongs to none of them."""
    sentence, figure = claim.sentence, claim.figure
    labels = [mark for mark in claim.beside(sentence.of("label")) if claim.reaches(mark)]
    if claim.follows(*_BEFORE_A_PRICE) or any(mark.value == "price" for mark in claim.precedes(labels)):
        return {"price"}
    if not has_lines:
        return {"total"} if claim.sums_up else PRICES
    goods = claim.up_to_a_colon(sentence.of("product"))
    sums = [other for other in sentence.figures if other.currency] or [figure]
    if not claim.around(goods):
        is_of_one = (labels or claim.follows("=") or figure != sums[0]) and not claim.sums_up
        return PRICES if is_of_one else {"total"}
    several = len({mark.value for mark in (*claim.before(goods), *claim.beside(goods))}) > 1
    if several and figure == sums[0] and not claim.counterpart("product"):
        return {"total"}  # «кружки и свечи: 100 ₽»
    if claim.follows("("):
        return {"line_amount"}
    may_be_total = (several and figure == sums[-1]) or (claim.sums_up and figure == sums[0])
    may_be_price = bool(labels) or len(sums) == len(sentence.figures)
    return {"line_amount", *(["total"] * may_be_total), *(["price"] * may_be_price)}
