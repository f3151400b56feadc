"""Whether a figure is given as a level or as a change, and with the right sign."""

from collections.abc import Sequence

from bot.words.check.claim import Claim
from bot.words.check.facts import Fact
from bot.words.lexicon import Mark

_SPENT = ("refunds", "discounts", "fees")  # may be written with a minus, as what is taken off
_PROFIT = ("прибыл", "profit")
_TAKE_THE_CHANGE = (
    "up", "down", "rose", "fell", "grew", "dropped", "increased", "decreased", "плюс", "прибавил", "прибавила",
    "прибавили", "потеряла",
)  # fmt: skip


def has_sign(claim: Claim, fact: Fact) -> bool:
    direction = _direction(claim)
    if fact.role == "cause":
        # «Выросли возвраты» lowers revenue, so only a written sign is held against a cause.
        return claim.figure.sign * fact.value >= 0 and (bool(claim.figure.sign) or not claim.follows("до", "to"))
    if fact.role == "change":
        if claim.follows("до", "to", "с", "со", "from", "→"):
            return False
        if not direction:
            return not fact.value or (fact.value > 0 and bool(claim.around(claim.sentence.cues("change"))))
        is_told_as_one = (
            claim.figure.sign
            or claim.figure.is_percent
            or claim.follows("на", "by", "разница", "difference")
            or _is_a_difference(claim)
            or _moves(claim, True)
        )
        return direction * fact.value > 0 and bool(is_told_as_one)
    signs = [mark for mark in claim.beside(claim.sentence.of("sign")) if claim.reaches(mark)]
    signs = [mark for mark in signs if not _names_a_profit(claim.sentence.words[mark.end : claim.figure.start])]
    is_negative = claim.figure.sign < 0 or any(mark.start <= claim.figure.end for mark in signs)
    is_negative = is_negative or (fact.value < 0 and claim.figure.sign <= 0 and speaks_of_a_loss(claim))
    agrees = is_negative == (fact.value < 0) or not fact.value or (is_negative and fact.metric in _SPENT)
    return agrees and not _is_a_difference(claim)


def _names_a_profit(words: Sequence[str]) -> bool:
    return any(word.startswith(_PROFIT) for word in words)


def speaks_of_a_loss(claim: Claim) -> bool:
    words = claim.sentence.words[: claim.figure.end + 2]
    profits = [place for place, word in enumerate(words[: claim.figure.start]) if word.startswith(_PROFIT)]
    since_a_profit = words[max(profits, default=0) :]
    return any(word.startswith(("убыт", "минус", "потер", "теря", "los", "unprofit")) for word in since_a_profit)


def _moves(claim: Claim, in_clause: bool) -> list[int]:
    marks = claim.up_to_a_colon(claim.sentence.of("trend", "comparative", "sign"))
    after = [mark for mark in claim.precedes(marks) if mark.kind == "comparative"]
    found = after or (
        [mark for mark in claim.beside(marks) if not _opens_an_aside(claim, mark)] if in_clause else claim.around(marks)
    )
    return [1 if mark.value == "up" else -1 for mark in found]


def _opens_an_aside(claim: Claim, mark: Mark) -> bool:
    """In «100 ₽ — на 5% больше» the word is the second figure's."""
    return "на" in claim.sentence.words[claim.figure.end : mark.start]


def _direction(claim: Claim) -> int:
    """«Да, на 5%» takes it from the question, and a sentence that goes on takes it from the one before."""
    if stated := claim.figure.sign or next(iter(_moves(claim, False)), 0):
        return stated
    confirms = any(sentence.cues("yes") for sentence in (claim.sentence, *claim.earlier[:1]))
    sources = claim.question if confirms else claim.earlier[:1] if claim.follows("на", "by") else ()
    said = [mark for sentence in sources for mark in sentence.of("trend", "comparative")]
    return 0 if not said else 1 if said[-1].value == "up" else -1


def _is_a_difference(claim: Claim) -> bool:
    """«Выросла на 100» gives the change, and «выросла до 100» the level."""
    sentence = claim.sentence
    moves = [mark for mark in claim.beside(sentence.of("trend", "comparative")) if claim.reaches(mark)]
    is_by = claim.follows("на", "by") and any(
        (mark.kind == "trend" and mark.start < claim.figure.start)
        or 0 <= mark.start - claim.figure.end <= 1
        or mark.end == claim.figure.start - 1
        for mark in moves
    )
    # «Выручка выросла на 5%, а прибыль — на 3%».
    is_by = is_by or (
        claim.follows("на", "by") and claim.figure.is_percent and bool(claim.before(sentence.of("trend")))
    )
    is_taken = claim.follows(*_TAKE_THE_CHANGE) and any(mark.end == claim.figure.start for mark in moves)
    beside = sentence.words[max(0, claim.figure.start - 1) : claim.figure.end + 1]
    is_a_cause = bool(claim.figure.currency) and any(word.startswith(("добавил", "отнял")) for word in beside)
    return claim.figure.sign > 0 or is_taken or is_by or is_a_cause
