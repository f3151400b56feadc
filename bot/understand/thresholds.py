"""What a question's numbers say of its rows: a threshold, or how many to list."""

from dataclasses import replace
from decimal import Decimal

from bot.ask import Ask
from bot.query.metrics import METRICS, is_about_stock
from bot.query.query import Direction, Sign, Threshold
from bot.understand.meanings import lead_of, takes
from bot.understand.periods import days_of
from bot.understand.sentence import Sentence, require
from bot.understand.slots import Bound, Slots, unit_after

MAX_LISTED = 1000
_LONGEST_BARE_LIMIT = 20  # «крупные заказы, 10» asks for ten of them, and «крупные заказы, 5000» for those above it
_UNITS = {"percent": "percent", "currency": "money", "days": "days"}
_AS_PERCENT = {"profit": "margin", "refunds": "return_rate"}


def with_thresholds(ask: Ask, bare_number: Sign | None, slots: Slots, sentence: Sentence) -> Ask:
    if not takes(ask, "where"):
        return ask
    # «А 10?» after «меньше пяти» moves the threshold.
    inherited = ask.where[0].sign if len(ask.where) == 1 and ask.where[0].bound else None
    _take_bare_number(bare_number or inherited, slots, sentence, is_sure=bool(inherited))
    where = [_idle(one, slots, sentence) if one.metric == "idle_days" else one for one in ask.where]
    bounds = [bound for bound in slots.bounds if ask.by and (bound.unit != "days" or lead_of(ask) == "stock_days")]
    slots.bounds = [bound for bound in slots.bounds if bound not in bounds]
    said = [Threshold(bounded_metric(bound, ask), bound.sign, bound.number) for bound in bounds]
    where = [*(one for one in where if all(one.metric != new.metric for new in said)), *said]
    require(ask.by or not where)
    usual_order: Direction | None = ("bottom" if "<" in where[0].sign else "top") if where else None
    return replace(ask, where=tuple(dict.fromkeys(where)), order=ask.order or usual_order)


def with_limit(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    is_a_list = takes(ask, "limit") and (ask.by or not takes(ask, "order"))
    if not is_a_list or len(slots.numbers) != 1:
        return ask
    (number,) = slots.numbers
    if not number.value.isdecimal() or not 0 < int(number.value) <= MAX_LISTED:
        return ask
    is_a_top = number.kind == "limit" or sentence.before(number).kind == "rank"
    # «Пять заказов» may be a list's length, but «пять штук» and «пять процентов» only in «топ 5».
    require(is_a_top or unit_after(number, sentence) in ("", "orders"))
    require(is_a_top or not sentence.of("product") or sentence.of("rank", "level"))  # «есть 5 пледов?»
    slots.numbers.clear()
    return replace(ask, limit=int(number.value), order=ask.order or ("top" if takes(ask, "order") else None))


def bounded_metric(bound: Bound, ask: Ask) -> str:
    lead = lead_of(ask)
    metric = bound.unit if bound.unit in METRICS else bound.metric or lead
    if "order" in ask.by and metric in ("orders", "average_order", "revenue"):
        metric = "sales"
    if metric == "units" and is_about_stock(lead):
        metric = "stock"
    if bound.unit == "percent" and METRICS[metric].unit != "percent":
        metric = _AS_PERCENT.get(metric, lead)
    require(bound.unit not in _UNITS or METRICS[metric].unit == _UNITS[bound.unit])
    return metric


def _take_bare_number(sign: Sign | None, slots: Slots, sentence: Sentence, *, is_sure: bool) -> None:
    """In some meanings a number is a threshold even with no «больше» or «меньше» before it."""
    if not sign or slots.bounds or len(slots.numbers) != 1:
        return
    number = slots.numbers[0]
    if number.kind == "limit" or "rank" in (sentence.before(number).kind, sentence.after(number).kind):
        return
    value, unit = Decimal(number.value), unit_after(number, sentence)
    if is_sure or sign == "<" or value > _LONGEST_BARE_LIMIT or unit == "percent":
        slots.numbers.clear()
        slots.bounds.append(Bound("<=" if sign == "<" and value == 0 else sign, value, None, unit))  # «чего ноль»


def _idle(usual: Threshold, slots: Slots, sentence: Sentence) -> Threshold:
    """«Кто не покупал полгода» gives the days without a purchase, and no period."""
    spans = [days_of(mark.value, sentence.today) for mark in slots.periods]
    require(all(span.last == sentence.today for span in spans) and all(bound.unit == "days" for bound in slots.bounds))
    days = [*(span.days for span in spans), *(int(bound.number) for bound in slots.bounds)]
    require(len(days) <= 1)
    slots.periods, slots.bounds = [], []
    return usual._replace(bound=Decimal(days[0])) if days else usual
