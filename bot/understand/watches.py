"""«Напиши, если выкуп упадёт ниже 40%»: a question with a threshold, to be asked again after each import."""

from dataclasses import replace
from decimal import Decimal

from bot.ask import Ask, Asks
from bot.notes.note import Note
from bot.query.metrics import METRICS, is_about_stock
from bot.query.query import Sign, Threshold
from bot.understand.meanings import Meaning, lead_of, meanings
from bot.understand.own_reports import as_figures, is_sound
from bot.understand.rewording import question_for
from bot.understand.scope import with_names
from bot.understand.sentence import MODELS, Sentence, require
from bot.understand.slots import Bound, slots_of, unit_after
from bot.understand.subject import RATES, with_subject
from bot.understand.thresholds import bounded_metric
from bot.understand.unknown_words import is_a_likely_condition
from bot.words.lexicon import Mark, lexicon
from bot.words.wording import Wording

RUNNING_OUT_DAYS = 14
USUAL_CHANGE = 20  # per cent, for «если продажи упадут»
RATE_CHANGE = 3  # per cent of the rate itself
_EVENTS = {
    "running_out": Threshold("stock_days", "<=", Decimal(RUNNING_OUT_DAYS)),
    "sold_out": Threshold("stock", "<=", Decimal(0)),
    "losses": Threshold("profit", "<", Decimal(0)),
}
_WORTH_A_WORD = ("fines", "refunds", "returned_units", "cancelled_orders", "other", "compensations")
_PERIODS = {"today": "yesterday", "yesterday": "yesterday", "month": "this_month", "this_month": "this_month"}


def asks_to_be_told(sentence: Sentence) -> bool:
    """In words that can mean nothing else, as «предупреждай» and unlike «напиши»."""
    return "alert" in {cue.value for cue in _requests(sentence)}


def watch_in(sentence: Sentence, previous: Asks = ()) -> Note:
    """Raises NotUnderstood unless the message asks to be told of something that a threshold can test."""
    cues = list(lexicon("watches").scan(sentence.words))
    requests = _requests(sentence)
    is_a_mishap = sentence.has("если", "if") and not {*sentence.values("metric")}.isdisjoint(_WORTH_A_WORD)
    has_an_event = sentence.of("sign") or {"event", "way", "coming", "left"} & {cue.kind for cue in cues}
    require(requests and (asks_to_be_told(sentence) or has_an_event or is_a_mishap))
    sentence = _without_the_talk_around(sentence, requests, cues)
    known = {place for cue in cues for place in range(cue.start, cue.end)}
    # What is told before the wish is no part of the condition, unless the wish comes last.
    start = requests[-1].start if any(cue.kind == "when" and cue.start > requests[-1].start for cue in cues) else 0
    if not start and any(sign.start < requests[0].start for sign in sentence.of("sign")):
        sentence = sentence.only(mark for mark in sentence.marks if mark.start < requests[0].end)
    is_named_later = any(name.start >= start for name in sentence.names)
    said = (mark for mark in sentence.marks if mark.start >= start or (mark in sentence.names and not is_named_later))
    condition = sentence.only(mark for mark in said if mark.kind == "sign" or mark.start not in known)
    require(asks_to_be_told(sentence) or not condition.of("what", "how_many"))
    require(not any(is_a_likely_condition(mark, sentence) for mark in condition.of("word")))
    require(not condition.of("negation", "rank", "condition") and len(condition.of("number")) <= 1)
    said_here = _watched(condition, cues)
    talked_of = _as_talked_of(said_here, condition, cues, previous)
    ask = _with_threshold(talked_of, condition, cues)
    require(is_sound(ask))
    after_the_wish = requests[0].end if requests[0].start == 0 else 0
    opening = next((cue.end for cue in cues if cue.kind == "when" and cue.start >= start), after_the_wish)
    words = (
        " ".join(sentence.written[opening : sentence.marks[-1].end])
        .replace(" %", "%")
        .replace(" - ", "-")
        .replace(" ,", ",")
    )
    if talked_of != said_here:
        say = Wording("en" if words.isascii() else "ru")
        words = f"{question_for((replace(talked_of, period=None),), sentence.catalogue, sentence.today, say)} — {words}"
    return Note("watch", name=words.strip(" ,.!"), watch=ask)


def _without_the_talk_around(sentence: Sentence, requests: list[Mark], cues: list[Mark]) -> Sentence:
    """In «вот что: если …, сразу пиши, не жди» the condition runs from «если» to the wish."""
    start = next((cue.start for cue in cues if cue.kind == "when"), 0)
    end = next((wish.end for wish in requests if wish.start > start), None)
    outside = [mark for mark in sentence.marks if end and not start <= mark.start < end]
    return sentence.without([mark for mark in outside if mark.kind in ("word", "what", "negation")])


def _requests(sentence: Sentence) -> list[Mark]:
    cues = list(lexicon("watches").scan(sentence.words))
    if any(cue.kind == "stop" for cue in cues):
        return []
    is_an_afterthought = sentence.of("sign") and cues and cues[-1].end == len(sentence.words)  # «выкуп ниже 60 — пиши»
    has_a_condition = is_an_afterthought or any(cue.kind == "when" for cue in cues)
    return [cue for cue in cues if cue.kind == "request" and (has_a_condition or cue.value == "alert")]


def _watched(condition: Sentence, cues: list[Mark]) -> Ask:
    """The metric, the names and the rows."""
    topics = [topic for topic in condition.values("topic") if topic not in _EVENTS]
    require({*topics} <= {"cancelled"})
    marks = condition.of("metric", "level", "split", "share", "hint")
    ask = with_subject(meanings()[topics[0]] if topics else Meaning(), marks, condition).ask
    is_left = "left" in {cue.kind for cue in cues} or (condition.of(*MODELS) and not condition.of("hint"))
    if is_left and ask.metrics in ((), ("units",)) and "sold" not in condition.values("hint"):
        ask = replace(ask, metrics=("stock",))
    levels = [mark.value for mark in condition.of("level") if condition.after(mark, ()).kind != mark.value]
    ask = with_names(replace(ask, share_of=None, by=ask.by or tuple(levels[:1])), condition)
    if is_about_stock(lead_of(ask)) or not ask.metrics:
        ask = replace(ask, by=("variant",)) if ask.by in (("size",), ("colour",)) else ask  # of one model, not of all
    is_of_each = "any" in {cue.kind for cue in cues} or (is_about_stock(lead_of(ask)) and not ask.keep)
    if is_of_each and not ask.by:
        ask = replace(ask, by=("product",))
    if ask.by == ("order",) and condition.text_of(condition.of("metric")[0]) not in ("заказ", "order"):
        ask = replace(ask, by=(), metrics=("orders",))  # «заказов меньше десяти»
    named = [*condition.values("period"), *({"day": "today"}.get(per, per) for per in condition.values("per"))]
    require(len(named) <= 1 or is_about_stock(lead_of(ask)))
    return replace(ask, period=_PERIODS.get(named[0]) if named and not is_about_stock(lead_of(ask)) else None)


def _as_talked_of(ask: Ask, condition: Sentence, cues: list[Mark], previous: Asks) -> Ask:
    """«Предупреди, если упадёт ниже 70» watches the figure that was just shown."""
    was = as_figures(previous[0]) if previous else Ask("")
    is_unsaid = not (condition.of("metric", "hint", "topic", "level") or condition.names)
    if was.kind != "figures" or not is_unsaid or "any" in {cue.kind for cue in cues}:
        return ask
    rows = (ask.by or was.by) if not was.keep and {*was.by} <= {"product", "channel"} else ()
    return replace(ask, metrics=ask.metrics or was.metrics[:1], keep=was.keep, leave_out=was.leave_out, by=rows)


def _with_threshold(ask: Ask, condition: Sentence, cues: list[Mark]) -> Ask:
    slots = slots_of(condition)
    events = [cue.value for cue in cues if cue.kind == "event"]
    ways = [cue.value for cue in cues if cue.kind == "way"]
    sign: Sign = "<" if ways[:1] == ["down"] else ">"
    if slots.bounds:
        (bound, *others) = slots.bounds
        require(not others)
        if bound.unit == "days":
            ask = replace(ask, metrics=("stock_days",), period=None)
        elif bound.unit == "percent" and RATES.get(lead_of(ask)) in METRICS:
            ask, bound = replace(ask, metrics=(RATES[lead_of(ask)],)), bound._replace(metric=None)
        rises_to = bound.sign == "<=" and ways[:1] == ["up"]  # «дойдёт до миллиона»
        return _testing(ask, bound._replace(sign=">=") if rises_to else bound)
    if "nothing" in events:
        return replace(ask, metrics=("orders",), where=(Threshold("orders", "<=", Decimal(0)),))
    if events:
        require(not slots.numbers)
        event = _EVENTS[events[0]]
        by = ask.by or (("product",) if not ask.keep or event.metric != "profit" else ())
        return replace(ask, metrics=(event.metric,), by=by, where=(event,))
    if slots.numbers and condition.word_before(slots.numbers[0]) not in ("на", "by"):
        number = slots.numbers[0]
        require(ways or is_about_stock(lead_of(ask)))
        way: Sign = ">=" if ways[:1] == ["up"] else "<="
        return _testing(ask, Bound(way, Decimal(number.value), None, unit_after(number, condition)))
    if ways:
        require(ask.metrics and not is_about_stock(lead_of(ask)))
        require(all(unit_after(number, condition) == "percent" for number in slots.numbers))
        size = Decimal(slots.numbers[0].value if slots.numbers else USUAL_CHANGE)
        if lead_of(ask) == "commission":  # its sum follows the sales, and it is the rate that is feared
            ask, size = replace(ask, metrics=("commission_rate",)), size if slots.numbers else Decimal(RATE_CHANGE)
        change = Threshold(lead_of(ask), sign, -size if sign == "<" else size)
        return replace(ask, compare="previous", by_change=True, where=(change,))
    if lead_of(ask) == "stock":  # «следи за остатками»
        return replace(ask, metrics=("stock_days",), by=("product",), where=(_EVENTS["running_out"],))
    require(lead_of(ask) in _WORTH_A_WORD)
    return replace(ask, where=(Threshold(lead_of(ask), ">", Decimal(0)),))


def _testing(ask: Ask, bound: Bound) -> Ask:
    require(ask.metrics or bound.unit)
    metric = bounded_metric(bound, ask)
    return replace(ask, metrics=(metric,), where=(Threshold(metric, bound.sign, bound.number),))
