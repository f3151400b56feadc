"""A question's periods, numbers and thresholds, while they wait for their place in the Ask."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, cast

from bot.query.query import Sign
from bot.understand.periods import days_in, weekdays_in
from bot.understand.sentence import Sentence, require
from bot.words.lexicon import Mark


class Bound(NamedTuple):
    sign: Sign
    number: Decimal
    metric: str | None  # the one that stands before it
    unit: str  # `percent`, `currency`, `days`, a metric or none


@dataclass
class Slots:
    """Each step of building an Ask takes out what it uses. What is left would be passed over, so nothing may be."""

    periods: list[Mark]
    numbers: list[Mark]
    bounds: list[Bound] = field(default_factory=list)

    def drop_today(self) -> None:
        self.periods = [mark for mark in self.periods if mark.value != "today"]

    def require_used(self) -> None:
        require(not (self.periods or self.numbers or self.bounds))


def slots_of(sentence: Sentence) -> Slots:
    weekdays = [mark for mark, _ in weekdays_in(sentence)]
    slots = Slots([mark for mark in sentence.of("period") if mark not in weekdays], sentence.of("number", "limit"))
    for sign in sentence.of("sign"):
        _take_bound(sign, slots, sentence)
    # «С одной штуки» and «хоть один заказ» hold no number to use.
    slots.numbers = [mark for mark in slots.numbers if not is_an_article(mark, sentence)]
    return slots


def is_an_article(number: Mark, sentence: Sentence) -> bool:
    is_spelled = number.value == "1" and sentence.words[number.start].startswith(("од", "one"))
    return is_spelled and "rank" not in (sentence.before(number).kind, sentence.after(number).kind)


def unit_after(number: Mark, sentence: Sentence) -> str:
    after = sentence.after(number, ())
    if after.kind in ("percent", "share"):
        return "percent"
    if after.kind == "metric":
        return after.value
    return "currency" if after.kind == "currency" else ""


def _take_bound(sign: Mark, slots: Slots, sentence: Sentence) -> None:
    mark, way = sentence.after(sign, ("filler", "currency")), cast(Sign, sign.value)
    before = sentence.before(sign, ("filler", "word", "period", "hint", "what", "level"))
    metric = before.value if before.kind == "metric" else None
    if mark in slots.periods and (days := days_in(mark, sentence)):
        slots.periods.remove(mark)
        slots.bounds.append(Bound(way, Decimal(days), metric, "days"))
    elif mark in slots.numbers:
        require(sentence.after(mark, ()).kind != "level")  # «заказы от трёх товаров» bounds no metric
        slots.numbers.remove(mark)
        slots.bounds.append(Bound(way, Decimal(mark.value), metric, unit_after(mark, sentence)))
    else:
        require(sentence.text_of(sign) not in ("до", "от", "up to"))
