"""Words that add nothing beside the right mark: «ушло» in «сколько ушло на рекламу»."""

from bot.understand.own_reports import FEES
from bot.understand.sentence import MODELS, TRAITS, Sentence
from bot.words.lexicon import Mark

_SPENDING = {*FEES, "expenses", "discounts"}
_TAKINGS = {"revenue", "profit", "net_profit", "orders", "payout"}
_GOING = ("ушло", "ушли", "уходит", "уходят", "взяли", "берут")  # said of money as well as of goods


def with_echoes_settled(sentence: Sentence) -> Sentence:
    return sentence.only(
        _settled(mark, sentence) if mark.kind in ("echo", "spending") else mark for mark in sentence.marks
    )


def _settled(verb: Mark, sentence: Sentence) -> Mark:
    metrics, word = {*sentence.values("metric")}, sentence.text_of(verb)
    spent = metrics - {"revenue"} if sentence.of("share", "percent") else metrics
    is_of_spending = bool(spent) and spent <= _SPENDING
    if verb.kind == "spending":
        return verb._replace(kind="filler") if is_of_spending and "expenses" not in metrics else verb
    repeats = {
        "spent": is_of_spending or "charges" in sentence.values("topic"),
        "bought": is_of_spending and word in _GOING,
        "share": bool(sentence.of("share", "percent")),
        "got": bool(metrics) and metrics <= _TAKINGS,
        "net": bool(metrics) and metrics <= {"revenue", "profit", "units"},
        "lies": "stock" in metrics or bool(sentence.of("place")),
    }
    if repeats[verb.value]:
        return verb._replace(kind="filler")
    is_in_money = "money" in sentence.values("hint") or (sentence.of("how_many") and sentence.of("period"))
    is_of_goods = sentence.of(*MODELS) or metrics or (is_in_money and word not in _GOING)
    is_of_traits = sentence.of("level") and {*sentence.values("level")} <= {*TRAITS} and not sentence.of("negation")
    asks_for_a_list = sentence.of("rank", "or", "topic") or (sentence.of("what", "level") and not is_of_traits)
    if verb.value == "bought" and is_of_goods and metrics <= {"units"} and not asks_for_a_list:
        return verb._replace(kind="hint", value="sold")
    return verb._replace(kind="word", value=word)
