"""What a what-if supposes: «акция −25%», «поставщик поднимет на 10%», «если продавать по 2990»."""

from dataclasses import replace
from decimal import Decimal
from typing import Literal, cast

from bot.ask import Ask, Supposition
from bot.understand.sentence import SUBJECT, Sentence, require
from bot.understand.slots import Slots, is_an_article, unit_after
from bot.understand.subject import is_a_label
from bot.words.lexicon import Mark, lexicon

_DEEPEST_DISCOUNT = 90
_LARGEST_BARE_PERCENT = 30  # «поднять на 10» is per cent, and «на 100» is money
_OUTCOMES = ("profit", "margin", "unit_profit", "net_profit", "earned", "sold", "unit", "price", "product")
_CHANGED = ("cost", "unit_cost", "commission", "commission_share", "discounts", "discount_room")
_MINUSES = ("-", "−", "–", "—", "минус", "minus")
_RESULTING = ("до", "по", "за", "станет", "будет", "to", "at")


def is_a_plain_what_if(sentence: Sentence) -> bool:
    """It supposes a change, and has no word that neither the grammar nor the words of suppositions know."""
    cues = list(lexicon("suppositions").scan(sentence.words))
    kinds = {cue.kind for cue in cues}
    is_signed = any(sentence.word_before(number) in (*_MINUSES, "+", "плюс") for number in _numbers(sentence))
    is_supposed = sentence.of("if") or (is_signed and sentence.of("percent")) or kinds & {"promotion", "worth"}
    if not (
        _numbers(sentence)
        and is_supposed
        and (is_signed or kinds & {"of", "way", "promotion"} or sentence.has_stem("постав", "продава"))
    ):
        return False
    is_a_list = sentence.of("level") and sentence.of("what") and sentence.of("sign")
    if is_a_list or "change_request" in sentence.values("topic"):
        return False
    known = {place for cue in cues for place in range(cue.start, cue.end)}
    others = [mark for mark in sentence.marks if not known.issuperset(range(mark.start, mark.end))]
    if any(mark.kind in ("word", "negation", "except", "drop", "condition", "expense", "plan") for mark in others):
        return False
    return all(
        mark.value in (*_OUTCOMES, *_CHANGED)
        for mark in others
        if mark.kind in SUBJECT and not is_a_label(mark, sentence)
    )


def with_suppositions(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    """`ask` holds those of the turn before, which «а если −15» changes."""
    numbers = _numbers(sentence)
    require(all(mark.value in (*_OUTCOMES, *_CHANGED, "fees", "units") for mark in sentence.of("metric")))
    said = []
    for place, number in enumerate(numbers):
        start = numbers[place - 1].end if place else 0
        end = number.end if place + 1 < len(numbers) else len(sentence.words)
        cues = [cue for cue in lexicon("suppositions").scan(sentence.words) if start <= cue.start < end]
        # The nearest before it first, then those after it.
        cues.sort(key=lambda cue: (cue.start > number.start, abs(cue.start - number.start)))
        said.append(_supposition(number, cues, sentence, ask.suppose[-1] if ask.suppose else None))
    changed = [one.of for one in said]
    require(len({*changed}) == len(changed))
    amends = {*changed} <= {one.of for one in ask.suppose}
    adds = amends or sentence.has("еще", "заодно", "also", "too")
    slots.numbers, slots.bounds = [], []
    return replace(ask, suppose=(*(one for one in ask.suppose if adds and one.of not in changed), *said))


def _numbers(sentence: Sentence) -> list[Mark]:
    """Without the present value, as in «1500 вместо 1690» and «с 20 до 25»."""
    numbers = (mark for mark in sentence.of("number") if not is_an_article(mark, sentence))
    return [
        mark
        for mark in numbers
        if sentence.word_before(mark) not in ("вместо", "с", "со", "from", "of") or not sentence.of("number")[1:]
    ]


def _supposition(number: Mark, cues: list[Mark], sentence: Sentence, earlier: Supposition | None) -> Supposition:
    size, unit, before = Decimal(number.value), unit_after(number, sentence), sentence.word_before(number)
    unit = "" if unit in _OUTCOMES else unit
    require(
        size and unit in ("", "percent", "currency", "discounts") and not sentence.word_after(number).startswith("раз")
    )
    things = {cue.value for cue in cues if cue.kind == "of"}
    is_a_promotion = any(cue.kind == "promotion" for cue in cues)
    require(not {"cost", "commission"} <= things)
    # In «поставщик поднимет цену» the price is the supplier's.
    thing = min(things - {"price"}, default="price" if things or is_a_promotion or not earlier else earlier.of)
    of = cast(Literal["price", "cost", "commission"], thing)
    earlier = earlier if earlier and earlier.of == of else None
    way = _way(before, cues, is_a_promotion, earlier)
    is_resulting = before in _RESULTING or not way
    if of == "commission":
        return Supposition(of, "to", size) if is_resulting else Supposition(of, "amount", way * size)
    is_small = size <= (_DEEPEST_DISCOUNT if is_a_promotion else _LARGEST_BARE_PERCENT)
    is_as_before = earlier is not None and earlier.how == "percent" and size <= _DEEPEST_DISCOUNT
    if unit == "percent" or (unit != "currency" and way and (is_small or is_as_before)):
        require(way and way * size > -100 and (is_a_promotion or before != "до"))
        return Supposition(of, "percent", way * size)
    is_a_step = before in ("на", "by", "+", "плюс", *_MINUSES) or sentence.has_stem("скидк", "дороже", "дешевле")
    if is_resulting or not is_a_step:
        require(size > 0)
        return Supposition(of, "to", size)
    return Supposition(of, "amount", way * size)


def _way(before: str, cues: list[Mark], is_a_promotion: bool, earlier: Supposition | None) -> int:
    """−1 for down, 1 for up, and 0 where nothing tells."""
    if before in (*_MINUSES, "+", "плюс", "plus"):
        return -1 if before in _MINUSES else 1
    if ways := [cue.value for cue in cues if cue.kind == "way"]:
        return -1 if ways[0] == "down" else 1
    if is_a_promotion:
        return -1
    return 0 if earlier is None or earlier.how == "to" else -1 if earlier.size < 0 else 1
