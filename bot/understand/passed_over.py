"""The last check of any reading: each mark that changes a question must have left its trace in the Asks.

Whatever chose the meaning, and however likely it is, a reading that passes over such a mark is only offered.
"""

import re
from collections.abc import Callable
from datetime import timedelta

from bot.ask import Ask, Asks
from bot.query.metrics import METRICS, is_about_stock
from bot.shop.period import add_months
from bot.understand.meanings import WITHOUT_FIGURES, lead_of, takes
from bot.understand.periods import days_of, lacks_a_year
from bot.understand.scope import is_denied, left_out_by, stands_apart
from bot.understand.sentence import NAMES, Sentence
from bot.understand.slots import is_an_article
from bot.words.lexicon import Mark

_SOON = timedelta(62)
_LOOK_AHEAD = (
    "pace", "what_if", "lowest_price", "break_even", "reorder", "transfer", "incoming", "todo", "orders", "price",
    "basket", "tax_due", "tax_choice", "vat_threshold",
)  # fmt: skip
_OF_ANY_SEASON = ("reorder", "transfer", "todo", "what_if")
_LEFT_AFTER_SOMETHING = ("net_profit", "profit", "payout", "discount_room", "full_profit", "unit_profit")
_PER_UNIT_AS_IT_IS = ("unit_economics", "what_if", "lowest_price", "price", "basket", "sold_out")
_GOODS = ("product", "variant", "size", "colour")
# What these kinds list unasked.
_ROWS_OF_ITS_OWN = dict.fromkeys(("stock", "reorder", "sold_out", "lost_sales", "transfer", "incoming"), _GOODS) | {
    "abc": ("product",),
    "charges": ("reason",),
    "expenses": ("category",),
    "interest": ("product",),
    "lowest_price": ("channel",),
    "pace": ("day",),
    "unit_economics": ("channel",),
    "what_if": ("channel",),
    "why": ("product", "channel"),
}
_NOT_PAST = re.compile(r".{3,}(?:[еи]т|[аяую]т|[её]м|им|ть|ти)(?:ся)?|.{3,}[аяи]ю")
_NOUNS_LIKE_VERBS = ("оборот", "отчет", "объем", "показать", "узнать", "знать", "посмотреть", "прибыль")
_PAST = re.compile(r".{2,}л[аио]?(?:с[ья])?|was|were|did|.{3,}ed")


def passed_over(asks: Asks, sentence: Sentence) -> list[Mark]:
    figures = [ask for ask in asks if ask.kind not in WITHOUT_FIGURES]
    return [
        mark
        for mark in (sentence.marks if figures else ())
        if mark.kind in _TRACES and not any(_TRACES[mark.kind](mark, ask, sentence) for ask in figures)
    ] + [mark for ask in figures[:1] for mark in _unanswered_openers(ask, sentence)]


def _is_left_out(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """Polka can leave out only a name. «Без движения» and «за вычетом расходов» are a part of what is asked."""
    if left_out_by(mark, sentence):
        # «Может, убрать вазы, они прибыльные?» asks about the vases.
        is_asked_about = mark.kind == "drop" and any(
            sentence.text_of(one) in ("они", "он", "она", "they") and one.start > mark.start
            for one in sentence.of("pronoun", "pronouns")
        )
        return bool(ask.leave_out or ask.kept("channel")) and not is_asked_about
    if sentence.of("pronoun", "pronouns") and ask.leave_out:
        return True  # «убери первый»
    thing = sentence.after(mark, ("filler", "every", "pronoun"))
    if (
        thing.kind in ("rank", "period", "number", "limit", "level")
        or thing.value == "orders"
        or thing in sentence.names
    ):
        return False
    if sentence.clause_of(mark).of("rank") and mark.kind == "drop":
        return False  # «самый крупный заказ не считай»
    is_a_remainder = lead_of(ask) in _LEFT_AFTER_SOMETHING or is_about_stock(lead_of(ask))
    return bool(ask.where) or is_a_remainder or not takes(ask, "metrics")


def _is_no_doubt_of_a_name(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«…, свечи не в тему» and «если бы не свечи» turn a name round in words that Polka does not know."""
    names = sentence.clause_of(mark).names
    if any(is_denied(name, sentence) and name.value in ask.kept(name.kind) for name in names):
        return False
    is_about_a_lack = ask.kind == "sold_out" or bool(ask.where)
    return bool(ask.leave_out) or is_about_a_lack or not any(stands_apart(name, sentence) for name in names)


def _is_supposed(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«Если поднять цену» asks for more than today's profit."""
    clause = sentence.clause_of(mark)
    if ask.kind in _LOOK_AHEAD or not clause.of("word", "topic", "trend") or clause.of("drop", "except", "addition"):
        return True
    return not (clause.names or clause.of("metric", "topic", "number")) or sentence.has_stem(
        "счита", "слож", "брат", "взят", "смотр"
    )


def _is_looked_ahead_to(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """What will come or is owed «за ноябрь» is November's figure. With no such days it is one that Polka lacks."""
    if ask.kind in _LOOK_AHEAD or lead_of(ask) in ("stock_days", "reorder", "discount_room"):
        return True
    is_for_days = any(sentence.word_before(period) in ("за", "for") for period in sentence.of("period"))
    has_ended = is_for_days and all(_has_ended(period, sentence) for period in sentence.of("period"))
    is_next = sentence.words[mark.start].startswith(("след", "будущ", "завтра", "послезавтра", "next", "tomorrow"))
    is_owed = ask.kind == "tax" or (lead_of(ask) == "payout" and is_for_days)
    return not is_next and (is_owed or has_ended)


def _has_ended(period: Mark, sentence: Sentence) -> bool:
    return (
        bool(period.value)
        and days_of(period.value, sentence.today).last < sentence.today
        and not is_ahead(period, sentence)
    )


def is_ahead(period: Mark, sentence: Sentence) -> bool:
    """In December «январь» is nearer ahead than behind."""
    if not period.value or not lacks_a_year(period, sentence) or sentence.has_stem("прошл", "last"):
        return False
    again = add_months(days_of(period.value, sentence.today).first, 12)
    return sentence.today < again <= sentence.today + _SOON


def _is_in_the_past(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«Придёт в январе», «платить в апреле» and «напомни 25 января» are not about days gone by."""
    if not ask.period or not mark.value or not lacks_a_year(mark, sentence):
        return True
    verbs = [sentence.words[one.start] for one in sentence.of("word", "hint", "metric", "filler", "future")]
    if any(_PAST.fullmatch(word) for word in verbs if not word.startswith(("прибыл", "чис"))):
        return True
    if not is_ahead(mark, sentence):
        is_due = sentence.word_before(mark) in ("в", "к", "до") and sentence.has_stem("платить", "заплатить", "отдать")
        return not (is_due and _has_ended(mark, sentence))
    is_planned = sentence.has_stem("напомн", "remind") or sentence.word_before(mark) in ("на", "к", "до", "by")
    is_to_come = any(_NOT_PAST.fullmatch(word) for word in verbs if word not in _NOUNS_LIKE_VERBS)
    return not (is_planned or is_to_come or sentence.of("word"))


def _is_a_filler(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«Разбей» asks for rows, and «…, а пледы отдельно» for more than the blankets."""
    if mark.value == "breakdown":
        return bool(ask.by) or ask.kind != "figures"
    names = sentence.clause_of(mark).names if sentence.text_of(mark) == "отдельно" else []
    return len(names) != 1 or not stands_apart(names[0], sentence)


def _is_split(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    if mark.value in (*ask.by, ask.per, *_ROWS_OF_ITS_OWN.get(ask.kind, ())) or ask.kept(mark.value):
        return True
    if mark.value == "day":
        return bool(ask.by)  # «график» is a chart of any rows
    return mark.value in _GOODS and "variant" in ask.by


def _is_an_average(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    lead = lead_of(ask)
    if ask.per == mark.value or ask.kind in ("pace", "break_even") or is_about_stock(lead):
        return True
    if mark.value in ("day", "week"):
        return mark.value in ask.by or "weekday" in ask.by
    return (
        ask.kind in _PER_UNIT_AS_IT_IS or (takes(ask, "metrics") and METRICS[lead].per is not None) or "order" in ask.by
    )


def _is_no_guess_at_demand(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """A what-if says how much more must sell, and not how much more will."""
    is_foretold = mark.value == "sales" and bool(sentence.clause_of(mark).of("future"))
    return ask.kind != "what_if" or not is_foretold or sentence.has_stem("надо", "нужн", "должн", "need", "must")


def _is_of_own_expenses(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«А на упаковку?» is not the advertising again, and the rent is no target for revenue."""
    counts_them = ask.kind in ("expenses", "statement", "break_even", "todo") or lead_of(ask) in (
        "expenses",
        "net_profit",
    )
    return counts_them or (ask.kind != "pace" and bool(sentence.of("metric", "topic")))


def _is_of_spending(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«Расходы по месяцам» are not the figure of the question before."""
    is_a_noun = sentence.text_of(mark).startswith(("расход", "трат", "expense"))
    is_of_one_sum = ask.kind == "figures" and lead_of(ask) not in ("expenses", "net_profit", "fees", "profit", "cost")
    return not (is_a_noun and is_of_one_sum) or bool(sentence.of("metric")) or not sentence.of("split", "period")


def _is_of_one(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«На одного клиента» and «один заказ» are not answered by the sum of all."""
    is_a_sum = ask.kind == "figures" and METRICS[lead_of(ask)].adds_up and not (ask.per or ask.by)
    counted = sentence.after(mark, ("word",)).kind in ("metric", "level", "product", "category")
    asks_if_any = sentence.word_before(mark) in ("хоть", "бы", "ни", "least")
    return not (is_an_article(mark, sentence) and is_a_sum and counted) or asks_if_any


def _is_in_units(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«В штуках» and «в большем количестве» are not answered in money."""
    names_the_measure = mark.end > mark.start + 1 or sentence.word_before(mark) in ("в", "по", "in", "by")
    if mark.value != "units" or not names_the_measure or not takes(ask, "metrics"):
        return True
    return any(METRICS[name].unit != "money" for name in ask.metrics)


def _is_a_share(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«Комиссия в процентах» is not its sum. Each row of a list has its share as it is."""
    if ask.kind != "figures" or ask.share_of or ask.by or ask.compare or sentence.of("trend", "compare"):
        return True
    return any(METRICS[name].unit == "percent" for name in ask.metrics)


def _is_of_the_present(mark: Mark, ask: Ask, sentence: Sentence) -> bool:
    """«В ноябре было отлично, а сейчас какая выручка» is not about November."""
    is_a_turn = mark.start > 1 and sentence.word_before(mark) == "а" and ask.period
    return not is_a_turn or days_of(ask.period or "", sentence.today).last >= sentence.today


_TRACES: dict[str, Callable[[Mark, Ask, Sentence], bool]] = {
    "except": _is_left_out,
    "drop": _is_left_out,
    "negation": _is_no_doubt_of_a_name,
    "refusal": lambda *_: False,
    "if": _is_supposed,
    "future": _is_looked_ahead_to,
    "debt": _is_looked_ahead_to,
    "period": _is_in_the_past,
    "split": _is_split,
    "per": _is_an_average,
    "share": _is_a_share,
    "now": _is_of_the_present,
    "lumped": lambda *_: False,
    "filler": _is_a_filler,
    "pronoun": lambda mark, ask, _: not mark.value or bool(ask.keep or ask.leave_out),
    "wait": lambda _, ask, __: ask.kind in ("reorder", "transfer") or is_about_stock(lead_of(ask)),
    "whole_shop": lambda mark, ask, sentence: not (ask.kept("channel") and "вместе" in sentence.text_of(mark)),
    "hint": _is_no_guess_at_demand,
    "number": _is_of_one,
    "metric": _is_in_units,
    "condition": lambda _, ask, __: ask.kind in _OF_ANY_SEASON or is_about_stock(lead_of(ask)),
    "expense": _is_of_own_expenses,
    "spending": _is_of_spending,
}


def _unanswered_openers(ask: Ask, sentence: Sentence) -> list[Mark]:
    """«Когда выплата», «где дороже» and «какие артикулы дороже хранить» are not answered by one sum."""
    lead = lead_of(ask)
    is_of_goods_unasked = ask.by == ("product",) and not ask.where and not sentence.of("level", "split", *NAMES)
    if ask.kind != "figures" or (ask.by and not is_of_goods_unasked) or sentence.of("or") or is_about_stock(lead):
        return []
    opener = next((mark for mark in sentence.marks if mark.kind != "filler"), sentence.marks[0])
    marks = [opener] if sentence.text_of(opener) in ("когда", "when", "где", "where") else []
    if ask.by:
        return [] if sentence.is_follow_up else marks
    marks += [mark for mark in sentence.of("level") if sentence.word_before(mark) in ("какие", "каких", "which")]
    return marks + (sentence.of("average") if METRICS[lead].adds_up and not ask.per else [])
