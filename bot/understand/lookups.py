"""The details of questions about orders in hand, a basket's price, and a month's target."""

from dataclasses import replace
from decimal import Decimal

from bot.ask import Ask, Name
from bot.reports.orders import STUCK_AFTER_DAYS
from bot.understand.periods import days_in
from bot.understand.sentence import MODELS, Sentence, require
from bot.understand.slots import Slots
from bot.words.lexicon import Mark

_SMALLEST_TARGET = 100
Line = tuple[str, int]  # a product and its quantity


def with_order_details(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    if ask.option("status") == "shipped" and sentence.of(*MODELS) and not sentence.has_stem("заказ", "order"):
        return Ask("incoming", keep=ask.keep)  # «сколько пледов в пути»
    if ask.option("number") is not None:
        require(len(slots.numbers) == 1 and sentence.words[slots.numbers[0].start].isdecimal())
        return ask.with_options(number=slots.numbers.pop().value)
    slots.drop_today()  # «что отгрузить сегодня» is all that waits, whenever it was ordered
    ages = [int(bound.number) for bound in slots.bounds if bound.unit == "days" and bound.sign in (">", ">=")]
    slots.bounds = slots.bounds[len(ages) :]
    if (usual := ask.option("older_than_days")) is not None and not ages:
        ages = [days for mark in slots.periods if (days := days_in(mark, sentence))]
        slots.periods = slots.periods[len(ages) :]
        ages = ages or [int(usual or STUCK_AFTER_DAYS)]
    require(len(ages) <= 1 and len(slots.periods) <= 1)
    return ask.with_options(older_than_days=ages[0]) if ages else ask


def of_the_site(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    """Only the site's views are known, so to name it narrows nothing."""
    site = sentence.catalogue.find("channel", "сайт")
    others = (name for name in ask.keep if name.dimension != "channel" or sentence.catalogue.find(*name) != site)
    return replace(ask, keep=tuple(others))


def with_target(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    large = [mark for mark in slots.numbers if Decimal(mark.value) > _SMALLEST_TARGET]
    sums = {*(Decimal(mark.value) for mark in large), *(bound.number for bound in slots.bounds)}
    require(len(sums) <= 1)
    slots.numbers, slots.bounds = [mark for mark in slots.numbers if mark not in large], []
    return ask.with_options(target=sums.pop()) if sums else ask


def as_a_basket(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    """One product with no quantity is asked for its price. `ask` may hold the basket of the turn before."""
    named = sentence.values("product")
    quantities = [int(text) for text in (ask.option("quantities") or "").split(",") if text]
    inherited = [value for value in ask.kept("product") if value not in named]
    earlier = [*zip(inherited, [*quantities, *[1] * len(inherited)], strict=False)]
    if not named:
        require(len(earlier) == 1)
        lines = [(earlier[0][0], _quantity(sentence, sentence.of("number")))]
    elif sentence.of("addition"):
        require(earlier and (not quantities or len(earlier) == len(quantities)))
        lines = [*earlier, *_lines(sentence)]
    else:
        # «А ещё две лампы» and «а с лампой» may or may not build on the earlier basket.
        adds = not {"еще", "плюс", "с", "plus", "more", "another", "with", "also"}.isdisjoint(sentence.words[:4])
        require(not (adds and sentence.is_follow_up) and not earlier)
        lines = _lines(sentence)
    traits = [name.value for name in ask.keep if name.dimension in ("colour", "size")]
    require(len(lines) == 1 or not traits)
    others = (name for name in ask.keep if name.dimension not in ("product", "colour", "size"))
    keep = (*(Name("product", " ".join([product, *traits])) for product, _ in lines), *others)
    slots.numbers = []
    if len(lines) == 1 and not sentence.of("number"):
        return replace(ask, kind="price", keep=keep, options=())
    return replace(ask, kind="basket", keep=keep).with_options(quantities=",".join(str(count) for _, count in lines))


def _lines(sentence: Sentence) -> list[Line]:
    groups: list[list[Mark]] = [[]]
    for mark in sentence.of("product", "number", "joiner"):
        if mark.kind == "joiner" or sorted(earlier.kind for earlier in groups[-1]) == ["number", "product"]:
            groups.append([])
        if mark.kind != "joiner":
            groups[-1].append(mark)
    lines = []
    for group in filter(None, groups):
        kinds = [mark.kind for mark in group]
        require(kinds.count("product") == 1)
        require(kinds != ["product", "number"] or sentence.of("times") or "units" in sentence.values("metric"))
        numbers = [mark for mark in group if mark.kind == "number"]
        lines.append((group[kinds.index("product")].value, _quantity(sentence, numbers)))
    return lines


def _quantity(sentence: Sentence, numbers: list[Mark]) -> int:
    if not numbers:
        return 1
    before = sentence.word_before(numbers[0])
    # «По две» means "of each", and «по 300» is a price.
    require(len(numbers) == 1 and numbers[0].value.isdecimal() and before not in ("по", "at", ".", "/"))
    require(sentence.after(numbers[0], ()).kind not in ("currency", "percent"))
    is_a_minus = before == "-" and not any(mark.end == numbers[0].start - 1 for mark in sentence.of("product"))
    return int(numbers[0].value) * (-1 if is_a_minus or before in ("минус", "minus", "−") else 1)
