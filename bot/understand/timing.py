"""Which days a question asks for, whether or not it names them."""

from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import cast

from bot.ask import Ask
from bot.query.metrics import METRICS, OF_STOCK_ALONE, is_about_stock
from bot.shop.period import ONE_DAY, Unit, calendar_unit
from bot.understand.meanings import UNSOLD, Meaning, lead_of, takes
from bot.understand.periods import When, days_in, days_of, when
from bot.understand.sentence import Sentence, require
from bot.understand.slots import Slots
from bot.words.lexicon import Mark

USUAL_PERIOD = "month"
# With no period these take the one that the talk is about. Any other kind chooses its own.
_FOLLOW_THE_TALK = ("figures", "versus", "abc", "unit_economics", "interest", "expenses", "charges", "full_profit")
_FOR_ROWS_OF = {"month": "year", "week": "quarter", "weekday": "quarter"}
_LAST_DAYS = {"week": 1, "month": 3, "quarter": 5, "year": 7}  # in which a unit may be closed before it ends
_OF_DELIVERY = (
    "постав", "достав", "ед", "ид", "вез", "срок", "привез", "ждать", "плеч", "произв", "шь", "дел", "прид", "приед",
    "lead", "deliver", "ship", "take", "arriv", "need",
)  # fmt: skip
_MOST_DAYS_IN_A_CHART = 92
_UP_TO = ("на", "до", "к", "конца", "середины", "for", "until", "till")
_OF_COVER = ("хват", "запас", "впер", "cover", "last")


def with_waits(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    """For a supplier's order, «21 день» is the delivery time or the cover, and not a period."""
    looks_ahead = lead_of(ask) == "reorder" or ask.kind in ("reorder", "transfer")
    waits: dict[str, int] = {}
    start = 0
    # «Плечо 30 дней, запас на 45» leaves the second unit out.
    bare = [mark for mark in slots.numbers if sentence.before(mark, ()).kind == "wait" and mark.value.isdecimal()]
    for mark in sorted([*slots.periods, *bare], key=lambda mark: mark.start) if looks_ahead else ():
        if days := int(mark.value) if mark in bare else days_in(mark, sentence):
            around = (*reversed(sentence.words[start : mark.start]), *sentence.words[mark.end : mark.end + 2])
            nearest = next((word for word in around if word.startswith((*_OF_DELIVERY, *_OF_COVER))), "")
            is_cover = sentence.word_before(mark) in ("на", "for") or nearest.startswith(_OF_COVER)
            option = "cover_days" if is_cover else "lead_days"
            require((is_cover or nearest) and option not in waits)
            waits[option], start = days, mark.end
            (slots.numbers if mark in bare else slots.periods).remove(mark)
    if looks_ahead or lead_of(ask) == "stock_days":
        slots.periods = [mark for mark in slots.periods if not _is_the_near_future(mark, sentence)]
    return ask.with_options(**waits)


def for_each_period(ask: Ask, meaning: Meaning, slots: Slots, sentence: Sentence, talked_of: str | None) -> list[Ask]:
    """`ask.period` is what a follow-up inherits, and `talked_of` the period of the turn before, whatever it was."""
    require(not sentence.of("month_end") or ask.kind == "pace" or lead_of(ask) == "stock_days")
    if ask.kind == "pace":
        first = calendar_unit("month", sentence.today).first
        named = [mark.value for mark in slots.periods]
        require(all(name in ("month", "today") or days_of(name, sentence.today).first == first for name in named))
        slots.periods = []
    if ask.kind == "changes":
        slots.periods = [mark for mark in slots.periods if mark.value != "week"]
    if ask.kind == "what_if":
        slots.periods = [mark for mark in slots.periods if not _dates_the_change(mark, sentence)]
    if not takes(ask, "period") or ask.kind in ("reorder", "todo"):
        slots.drop_today()
    if not takes(ask, "period"):
        return [replace(ask, period=None)]
    periods, compared = _named_periods(ask, meaning, slots, sentence, talked_of)
    if UNSOLD in ask.where:
        periods += [f"{int(bound.number)} days" for bound in slots.bounds if bound.unit == "days"]
        slots.bounds = [bound for bound in slots.bounds if bound.unit != "days"]
    elif is_about_stock(lead_of(ask)) or ask.kind == "reorder":
        # No past stock is known, and «меньше десяти за квартал» is not about stock at all.
        require(all(days_of(name, sentence.today).last == sentence.today for name in periods))
        require(lead_of(ask) not in OF_STOCK_ALONE or {*periods} <= {"today"})
        return [replace(ask, period=None)]
    if sentence.of("together") or "month" in ask.by or (len(periods) > 2 and ask.kind == "tax"):
        periods = _run_together(periods, sentence)
    # A period that the question before was compared with by name does not suit a new one.
    is_outdated = periods and ask.compare not in (None, "previous", "last_year")
    compare = compared or ("previous" if is_outdated else ask.compare)
    if compare == "previous" and (not ask.by or ask.by_change):
        compare = None  # these are set against the period before as it is
    unnamed = [_unnamed_period(ask, meaning, sentence, talked_of)]
    return [replace(ask, period=period, compare=compare) for period in periods or unnamed]


def with_a_fitting_step(ask: Ask, sentence: Sentence) -> Ask:
    """«Динамика за год» names no days."""
    steps = [sentence.text_of(mark) for mark in sentence.of("split") if mark.value == "day"]
    is_unsaid = steps and steps[0].startswith(("динамик", "график", "тренд", "как", "chart", "graph", "trend"))
    is_long = ask.by == ("day",) and ask.period and days_of(ask.period, sentence.today).days > _MOST_DAYS_IN_A_CHART
    return replace(ask, by=("month",)) if is_unsaid and is_long and not ask.order else ask


def _named_periods(ask: Ask, meaning: Meaning, slots: Slots, sentence: Sentence, talked_of: str | None) -> When:
    marks = [mark for mark in slots.periods if not _names_the_rows(mark, ask, sentence)]
    slots.periods = []
    if ask.kind == "statement" and sentence.has_stem("закр", "clos"):
        marks = [_as_closed(mark, sentence.today) if days_in(mark, sentence) else mark for mark in marks]
    if lead_of(ask) == "payout" or ask.kind == "payout_check":  # it is paid by calendar weeks
        is_last = sentence.has_stem("последн", "крайн")
        marks = [mark._replace(value="last_week") if mark.value == "week" and is_last else mark for mark in marks]
    compares = bool(meaning.ask.compare or ask.by_change or ask.kind in ("why", "fee_change"))
    return when(marks, sentence, ask.period, talked_of, compares=compares and takes(ask, "compare"))


def _as_closed(mark: Mark, today: date) -> Mark:
    """«Закрой месяц» is the last whole one, or this one in its last days."""
    if mark.value not in _LAST_DAYS:
        return mark
    days_left = (calendar_unit(cast(Unit, mark.value), today).last - today).days
    return mark._replace(value=f"{'this' if days_left < _LAST_DAYS[mark.value] else 'last'}_{mark.value}")


def _is_the_near_future(mark: Mark, sentence: Sentence) -> bool:
    """«Хватит до января?» and «что заказать на январь», in December. The answer says for how many days it counts."""
    if sentence.word_before(mark) not in _UP_TO or not mark.value:
        return False
    coming = (sentence.today.month, sentence.today.month % 12 + 1)
    return days_of(mark.value, sentence.today).first.month in coming and not mark.value.startswith("last")


def _dates_the_change(mark: Mark, sentence: Sentence) -> bool:
    """«Вчера написал, что с января поднимет цену» names no sales to count by."""
    if not mark.value:
        return False
    is_a_start = (
        sentence.words[mark.start] in ("с", "со", "from") and days_of(mark.value, sentence.today).last == sentence.today
    )
    return mark.value in ("today", "yesterday") or (is_a_start and not sentence.has("начала"))


def _names_the_rows(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«Рекорд за день» ranks days, and not today's one."""
    unit = "day" if sentence.text_of(mark) in ("день", "сутки") else mark.value
    return bool(ask.order) and unit in ask.by


def _run_together(periods: list[str], sentence: Sentence) -> list[str]:
    """«Сентябрь, октябрь и ноябрь вместе» is one run of days."""
    spans = sorted((days_of(name, sentence.today) for name in periods), key=lambda span: span.first)
    if len(spans) < 2 or any(earlier.last + ONE_DAY != later.first for earlier, later in pairwise(spans)):
        return periods
    return [f"{spans[0].first}..{spans[-1].last}"]


def _unnamed_period(ask: Ask, meaning: Meaning, sentence: Sentence, talked_of: str | None) -> str | None:
    if ask.kind not in _FOLLOW_THE_TALK:
        return ask.period or meaning.usual_period
    lead = lead_of(ask)
    if ask.kind == "figures" and not (ask.by or ask.per) and METRICS[lead].adds_up:
        asks_if_any = lead == "orders" and sentence.has("есть", "any", "новые")
        if asks_if_any or (sentence.of("now") and lead in ("revenue", "orders", "units")):
            return "today"
    is_a_grand_total = sentence.of("together") and sentence.of("how_many") and not (sentence.names or ask.period)
    if meaning.usual_period == "all" or is_a_grand_total or sentence.has_stem("рекорд", "record"):
        return "all"
    of_the_rows = next((_FOR_ROWS_OF[name] for name in ask.by if name in _FOR_ROWS_OF), None)
    if ask.period and not _is_a_single_row(ask, sentence.today):
        return ask.period
    is_one_day = talked_of and days_of(talked_of, sentence.today).days == 1  # too little for a new question
    has_its_own = is_one_day or of_the_rows or ask.where or lead == "discount_room"
    return (None if has_its_own else talked_of) or of_the_rows or USUAL_PERIOD


def _is_a_single_row(ask: Ask, today: date) -> bool:
    """«А по месяцам?» after a question about one month."""
    days = days_of(ask.period or "", today).days
    return any(days <= length for name, length in (("day", 1), ("week", 7), ("month", 31)) if name in ask.by)
