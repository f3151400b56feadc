"""A whole question with no days of its own may still go on from the one before. Then both readings are offered."""

from dataclasses import replace

from bot.ask import Ask, Asks
from bot.query.dimensions import DIMENSIONS
from bot.query.metrics import is_about_stock
from bot.understand.continuing import leans_back, starts_afresh
from bot.understand.meanings import OF_THE_WHOLE_SHOP, lead_of
from bot.understand.own_reports import as_figures, is_sound
from bot.understand.periods import days_of
from bot.understand.scope import group_of
from bot.understand.sentence import MODELS, Sentence

_OF_ANY_SCOPE = ("figures", "sold_out", "lost_sales", "charges", "fee_change", "full_profit", "abc")
_OF_SALES = ("revenue", "orders", "units")
_OF_DEGREE = ("сам", "дорог", "дешев", "больш", "меньш", "выс", "выше", "низ", "ниже")


def as_going_on(asks: Asks, sentence: Sentence, previous: Asks) -> Asks:
    """Empty where it would be the same, or the message clearly starts afresh."""
    if not previous or len(asks) != 1 or leans_back(sentence, previous) or starts_afresh(sentence):
        return ()
    ask, was = asks[0], as_figures(previous[0])
    if ask.kind == "break_even" and was.kind == "what_if":
        return previous  # «сколько надо продать, чтобы отбить» is in that answer
    is_of_any_scope = as_figures(ask).kind in _OF_ANY_SCOPE and lead_of(as_figures(ask)) not in OF_THE_WHOLE_SHOP
    if not is_of_any_scope or sentence.of(*MODELS, "brand"):
        return ()
    other = _with_its_day(_with_its_metric(_with_its_names(ask, was, sentence), was, sentence), was, sentence)
    return (other,) if other != ask and is_sound(other) else ()


def _with_its_names(ask: Ask, was: Ask, sentence: Sentence) -> Ask:
    """«Какие товары лучше шли», after a question about Ozon."""
    is_of_stock = is_about_stock(lead_of(as_figures(ask))) or ask.kind in ("sold_out", "lost_sales")
    lists_goods = "product" in ask.by or (is_of_stock and bool(sentence.of("what")))
    if lists_goods and (was.kept("product") or is_of_stock != is_about_stock(lead_of(was))):
        return ask
    taken = {group_of(name) for name in (*(one.dimension for one in ask.keep), *ask.by)} - {"product"}
    names = [name for name in was.keep if group_of(name.dimension) not in taken and name.dimension not in ask.by]
    return replace(ask, keep=(*names, *ask.keep))


def _with_its_metric(ask: Ask, was: Ask, sentence: Sentence) -> Ask:
    """«Топ 3 модели», after a question about refunds."""
    names_none = not sentence.of("metric", "hint", "topic") and all(
        word.startswith(_OF_DEGREE) for word in sentence.values("word")
    )
    is_another = was.kind == "figures" and lead_of(was) not in _OF_SALES and not is_about_stock(lead_of(was))
    if not (names_none and is_another and ask.kind == "figures" and ask.by) or "profitable" in sentence.values("rank"):
        return ask
    lead = "returned_units" if lead_of(was) == "refunds" and ask.order else lead_of(was)
    where = tuple(one._replace(metric=lead) for one in ask.where)
    return replace(ask, metrics=(lead,), where=where, period=was.period)


def _with_its_day(ask: Ask, was: Ask, sentence: Sentence) -> Ask:
    """«Какая была прибыль», after a question about yesterday."""
    is_of_days = ask.kind == "figures" and ask.period == "month" and not (ask.where or ask.per or ask.by_change)
    is_a_series = any(DIMENSIONS[name].has_own_order for name in ask.by)
    was_one_day = was.period and days_of(was.period, sentence.today).days == 1
    return replace(ask, period=was.period) if was_one_day and is_of_days and not is_a_series else ask
