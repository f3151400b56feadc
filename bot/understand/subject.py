"""Puts what a question's marks say over the Ask of its meaning: the metrics, the rows, their order and a comparison."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from bot.ask import Ask, Per
from bot.query.metrics import METRICS, is_about_stock
from bot.query.query import Direction
from bot.understand.meanings import SOMETHING, Meaning, lead_of
from bot.understand.sentence import MODELS, TRAITS, Sentence, require
from bot.words.lexicon import Mark

RATES = {
    "refunds": "return_rate",
    "returned_units": "return_rate",
    "cancelled_orders": "cancel_rate",
    "fees": "fees_share",
    "commission": "commission_share",
    "logistics": "logistics_share",
    "storage": "storage_share",
    "fines": "fines_share",
    "ads": "ad_share",
    "discounts": "discounts_percent",
}
IN_UNITS = {
    "refunds": "returned_units",
    "returned_units": "returned_units",
    "stock": "stock",
    "stock_value": "stock",
    "reorder": "reorder",
}
COUNTED_IN_UNITS = frozenset(["size", "colour", "variant"])  # which size sells is a matter of pieces
_MORE_IS_WORSE = ("refunds", "returned_units", "return_rate", "cancelled_orders", "cancel_rate", "fines", "ad_share")
_NOT_IN_THE_GENITIVE = {
    "выручка", "выручку", "оборот", "прибыль", "маржа", "маржу", "заказы", "возвраты", "реклама", "рекламу",
    "логистика", "логистику", "комиссия", "комиссию", "хранение", "штрафы", "дрр", "выкуп", "средний чек",
}  # fmt: skip
_BLAMING = ("худш", "хуже", "анти", "аутсайд", "worst")


def with_subject(meaning: Meaning, marks: list[Mark], sentence: Sentence) -> Meaning:
    """`marks` are those that add to the meaning. Raises NotUnderstood where they contradict each other."""
    said, ask = sentence.only(marks), meaning.ask
    require(len(said.values("trend")) <= 1 and len(said.values("per")) <= 1)
    ask = replace(
        ask,
        metrics=_metrics(said.of("metric"), sentence) or ask.metrics,
        share_of=SOMETHING if said.of("share") else ask.share_of,
        per=cast(Per, said.values("per")[0]) if said.of("per") else ask.per,
    )
    for step in (_with_comparison, _with_rows, _with_order, _with_trend):
        ask = step(ask, said, sentence)
    if ask.kind in ("figures", "versus", "why", "abc", "pace"):
        ask = _with_implied_metric(ask, said, sentence, meaning.is_vague)
    return replace(meaning, ask=ask)


def is_a_label(mark: Mark, sentence: Sentence) -> bool:
    """«Категория Посуда» and «44 размер» name one, and ask for no list."""
    is_named_before = mark.value in TRAITS and sentence.before(mark, ()).kind == mark.value
    return is_named_before or sentence.after(mark, ()).kind == mark.value


def are_in_a_row(one: Mark, other: Mark, sentence: Sentence) -> bool:
    """«Выручка прибыль» is a list with its comma dropped, where «логистика заказов» is not."""
    is_next = one.end == other.start or other.end == one.start
    return is_next and {sentence.text_of(one), sentence.text_of(other)} <= _NOT_IN_THE_GENITIVE


def with_its_rate(ask: Ask) -> Ask:
    """The share of refunds is the return rate, and not one channel's part of all refunds."""
    if ask.share_of == SOMETHING and RATES.get(lead_of(ask)) in METRICS:
        return replace(ask, metrics=(RATES[lead_of(ask)],), share_of=None)
    return ask


def _metrics(marks: list[Mark], sentence: Sentence) -> tuple[str, ...]:
    """Several must be listed with «и» or a comma, or each have a threshold. Else one narrows the other."""
    names = {mark.value for mark in marks}
    if len(names) == 2 and "units" in names and (other := min(names - {"units"})) in IN_UNITS:
        return (IN_UNITS[other],)
    joiners = sentence.of("joiner")
    if len(names) == 2 and "revenue" in names and sentence.of("share") and not joiners:
        names = names - {"revenue"}  # «какую часть выручки съедает логистика»
        require(names <= RATES.keys())
        return tuple(names)
    bounded = [mark for mark in marks if sentence.after(mark).kind == "sign"]
    free = [mark for mark in marks if mark not in bounded] or bounded[:1]
    for first, second in pairwise(free):
        # Dictation drops the commas of «выручку, прибыль и заказы».
        last = free[-1] if first.end == second.start else second
        if are_in_a_row(first, second, sentence):
            continue
        require(first.value == second.value or any(first.end <= joiner.start < last.start for joiner in joiners))
    return tuple(dict.fromkeys(mark.value for mark in free))


def _with_comparison(ask: Ask, said: Sentence, sentence: Sentence) -> Ask:
    if "last_year" in said.values("compare"):
        return replace(ask, compare="last_year", kind="figures" if ask.kind == "versus" else ask.kind)
    return replace(ask, compare=ask.compare or "previous") if said.of("compare") and ask.kind != "versus" else ask


def _with_rows(ask: Ask, said: Sentence, sentence: Sentence) -> Ask:
    """What the words name replaces what the meaning assumes."""
    splits = said.values("split")
    levels = [mark.value for mark in said.of("level") if not is_a_label(mark, sentence)]
    has_other_rows = levels or splits or not {*ask.by} <= {"order", "product"}
    if ask.metrics[:1] == ("orders",) and not has_other_rows and _is_about_single_orders(sentence):
        return replace(ask, metrics=("sales",), by=("order",))
    asks_for_rows = ask.by or ask.metrics or said.of("rank", "trend") or sentence.of("sign", "limit")
    is_all_it_says = sentence.of("what") and len(sentence.without(sentence.of("filler")).marks) == 2  # «какие товары?»
    if not (asks_for_rows or sentence.is_follow_up or is_all_it_says):
        levels = [level for level in levels if level in (*TRAITS, "variant")]
    if not splits and not levels:
        return ask
    spoken = {mark.value for mark in sentence.of("split", "level")}
    # «Лучшие товары по месяцам» still ranks products, where «лучшие по размерам» ranks sizes.
    stays_a_ranking = ask.order and not levels and {*splits}.isdisjoint((*TRAITS, "variant"))
    by = list(dict.fromkeys([*(name for name in ask.by if name in spoken or stays_a_ranking), *levels, *splits]))
    if "day" in by and not {"week", "month", "weekday", "hour"}.isdisjoint(by):
        by.remove("day")  # «график по месяцам» asks for a chart, and not for days as well
    if {"size", "colour"} <= {*by} and ("product" in by or not sentence.of("product")):
        by = ["variant", *(name for name in by if name not in ("product", "size", "colour", "variant"))]
    elif "product" in levels and len({*levels}) > 1:
        by.remove("product")  # «категории товаров»
    require(len(by) <= 2 and len({*levels} - {"product", "size", "colour"}) <= 1)
    return replace(ask, by=tuple(by))


def _is_about_single_orders(sentence: Sentence) -> bool:
    if not sentence.of("metric"):
        return False
    order = sentence.of("metric")[0]
    is_ranked = sentence.before(order, ("number",)).kind == "rank" or (sentence.of("rank") and not sentence.of("what"))
    is_a_noun = (
        sentence.text_of(order) in ("заказ", "заказы", "order", "orders") or sentence.before(order, ()).kind == "number"
    )
    asks_which = sentence.word_before(order) == "какие" and sentence.of("period") and not sentence.of("rank")
    counts_them = sentence.text_of(order) == "заказов" and not sentence.of("how_many", "currency", "rank")
    has_a_bound = sentence.of("sign") and not (counts_them and sentence.has("больше", "меньше") and _is_small(sentence))
    return bool(has_a_bound or ((is_ranked or asks_which) and is_a_noun))


def _is_small(sentence: Sentence) -> bool:
    """«Заказов больше 40?» is about their number, and «заказов больше 5000» about their sums."""
    return all(len(mark.value) <= 2 for mark in sentence.of("number"))


def _with_order(ask: Ask, said: Sentence, sentence: Sentence) -> Ask:
    ranks, lead = said.of("rank"), lead_of(ask)
    orders: set[Direction] = {"bottom" if mark.value == "bottom" else "top" for mark in ranks}
    require(len(orders) <= 1)
    # «Самые крупные покупки» are not the most orders.
    require(lead != "orders" or not any("крупн" in sentence.text_of(mark) for mark in sentence.of("rank")))
    is_listed_by_name = ask.kind == "charges" or (lead == "expenses" and not ask.by)  # the largest first, as it is
    if not orders or ask.where or is_listed_by_name:
        return ask
    blames = any(word in sentence.text_of(mark) for mark in ranks for word in _BLAMING)
    ask = replace(ask, order="top" if blames and lead in _MORE_IS_WORSE else orders.pop())
    if ask.by or is_about_stock(lead) or lead == "discount_room":
        return ask
    # «Самая большая выручка» does not say among what, where «топ по выручке» is among products.
    is_of_the_metric = any(sentence.before(mark, ()).kind == "rank" for mark in sentence.of("metric"))
    require(sentence.of("what", "limit", "number", "or") or not is_of_the_metric)
    # «Было лучше?» and «какой у нас рейтинг» ask for no list of products.
    is_no_superlative = all(sentence.text_of(mark) in ("лучше", "хуже", "рейтинг") for mark in ranks)
    require(not is_no_superlative or sentence.of("what", "or", "number") or sentence.names[1:] or sentence.has("по"))
    which = [mark.kind for mark in sentence.of("channel") if _is_asked_which(mark, sentence)]
    return replace(ask, by=(*which, "product")[:1])


def _is_asked_which(name: Mark, sentence: Sentence) -> bool:
    """«Какой маркетплейс лучший» ranks the channels that the name stands for."""
    is_pointed_at = sentence.word_before(name).startswith(("как", "which", "лучш", "худш"))
    return is_pointed_at and len(sentence.catalogue.find(name.kind, name.value)) > 1


def _with_trend(ask: Ask, said: Sentence, sentence: Sentence) -> Ask:
    """«Что упало» is a list, and «выручка упала?» a comparison."""
    if not said.of("trend") or ask.kind != "figures":
        return ask
    if ask.by or (sentence.of("what") and not ask.metrics):
        order = cast(Direction, said.values("trend")[0])
        return replace(ask, by=ask.by or ("product",), by_change=True, order=order)
    return replace(ask, compare=ask.compare or "previous")


def _with_implied_metric(ask: Ask, said: Sentence, sentence: Sentence, is_vague: bool) -> Ask:
    is_a_mean_fee = lead_of(ask) in ("fees", "commission") and bool(sentence.of("average")) and not ask.per
    ask = with_its_rate(replace(ask, share_of=SOMETHING) if is_a_mean_fee else ask)
    if ask.metrics == ("units",) and "money" in sentence.values("hint") and sentence.has("и", "and"):
        return replace(ask, metrics=("revenue", "units"))  # «в рублях и в штуках»
    implied = _implied_metric(ask, said, sentence)
    is_of_sales = {*said.values("hint")} - {"brought"} and not (ask.metrics or is_vague)
    if is_of_sales and not implied:
        implied = "revenue" if COUNTED_IN_UNITS.isdisjoint(ask.by) or _is_in_money(sentence) else "units"
    return replace(ask, metrics=(implied,)) if implied else ask


def _is_in_money(sentence: Sentence) -> bool:
    return "money" in sentence.values("hint") or sentence.has_stem("сумм", "рубл")


def _implied_metric(ask: Ask, said: Sentence, sentence: Sentence) -> str | None:
    ranks, hints, lead = said.values("rank"), said.values("hint"), lead_of(ask)
    is_in_money = _is_in_money(sentence)
    if ask.metrics in (("stock",), ("reorder",)) and is_in_money:
        return "stock_value" if lead == "stock" else None
    if ask.metrics == ("refunds",) and (ranks or _counts_returns(sentence)) and not is_in_money:
        return "returned_units"
    if "profitable" in ranks or ("earned" in hints and lead == "revenue" and not sentence.of("metric")):
        require(lead in ("profit", "revenue"))
        return "profit"
    if ask.per and lead == "revenue" and sentence.of("how_many") and sentence.of("product"):
        return None if is_in_money or sentence.of("metric") or {"brought", "earned"} & {*hints} else "units"
    if ask.metrics:
        return None
    if "often" in ranks or (ask.by and "often" in sentence.values("rank")):
        return "units" if {*ask.by} & {"product", *COUNTED_IN_UNITS} else "orders"
    return "units" if _counts_goods(sentence) and not is_in_money else None


def _counts_returns(sentence: Sentence) -> bool:
    """«Сколько вернули ботинок», but not «сколько возвратов по ботинкам»."""
    is_an_object = any(sentence.word_before(mark) not in ("по", "за", "у", "на") for mark in sentence.of(*MODELS))
    return bool(sentence.of("how_many")) and (is_an_object or sentence.has("many"))


def _counts_goods(sentence: Sentence) -> bool:
    """«Сколько всего кружек» and «сколько продали кружек», but not «сколько принесли кружки»."""
    hints, goods = {*sentence.values("hint")}, (*MODELS, "size", "colour")
    counted = [sentence.after(mark, ("together", "every", "hint")) for mark in sentence.of("how_many")]
    is_named_next = any(mark.kind in goods for mark in counted)
    return hints <= {"sold"} and bool(is_named_next or (hints and counted and sentence.of(*goods)))
