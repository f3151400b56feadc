"""Chooses a question's topic. Each topic names the kinds of word that it can account for, and declines the rest."""

from collections.abc import Callable

from bot.shop.catalogue import Names
from bot.words.grammar.context import Context
from bot.words.grammar.goods import basket, interest, stock
from bot.words.grammar.orders import order_number, orders
from bot.words.grammar.ranking import ranking
from bot.words.grammar.reading import Reading, require
from bot.words.grammar.sales import sales, why
from bot.words.grammar.subjects import SUBJECTS
from bot.words.plan import ATTENTION, Plan

Topic = Callable[[Context], Plan]
_TOPIC_OF_TOOL: dict[str, Topic] = {
    "get_sales": sales,
    "get_orders": orders,
    "rank_products": ranking,
    "get_product_interest": interest,
    "lookup_price": basket,
    "total": basket,
}


def plan_for(question: Reading, earlier: Plan) -> Plan:
    if chosen := _choice(question, earlier):
        return earlier.with_choice(chosen)
    if asks_for_a_change(question):
        return Plan(view="read_only")
    if question.holds_only("help") and question.of("help", "greeting", "thanks") and not question.of("how_many"):
        return Plan(view="hello" if question.of("help", "greeting") else "thanks")
    if question.of("attention"):
        require(question.holds_only("attention", "now"))
        return Plan(ATTENTION, view="attention")
    require(not _is_about_buyers(question))
    context = Context(question, earlier)
    # After an answer that the model gave without a tool, nothing is known of what «а …?» continues.
    require(earlier.calls or earlier.view != "reports" or not context.leans_back)
    return _topic(context)(context)


def _topic(context: Context) -> Topic:
    question, tool = context.question, context.earlier_call.name
    metrics = set(question.values("metric"))
    if question.of("why"):
        return why
    if question.of("status") or order_number(question):
        return orders
    if metrics & {"views", "carts", "interest"}:
        return interest
    if "price" in metrics or question.of("addition"):
        return basket
    if "stock" in metrics or "running_out" in question.values("rank"):
        return stock
    if question.of("group", "peak"):
        return sales
    is_first = question.of("ordinal") and question.of("level", "what")
    if question.of("rank", "breakdown", "limit") or is_first or _asks_which(question) or _reorders(context):
        return ranking
    has_goods = question.of("product") or tool in ("lookup_price", "total")
    if question.of("number") and has_goods and metrics <= {"units"}:
        return basket
    if not context.is_bare:
        return sales
    if tool:
        require(question.of("period", "number", "level", "whole_shop", "compare", "older", *SUBJECTS))
        if tool == "rank_products" and question.of("product"):
            return sales
        return why if context.earlier.view == "why" else _TOPIC_OF_TOOL[tool]
    if question.of("product") and question.of("how_many") and not question.of("period"):
        require(question.words[question.of("how_many")[0].end - 1] == "much" or "за" in question.words)
        return basket
    # «а за месяц?» with nothing before it continues something that the grammar has not seen.
    require(question.of("period") and not question.is_follow_up)
    return sales


def _is_about_buyers(question: Reading) -> bool:
    """Buyers may act in a question or be paid back in it, but no tool counts, ranks or filters them."""
    acts = question.of("hint", "metric") and (
        question.of("what", "level", "product", "category") or not question.of("rank")
    )
    heads = {mark.end for mark in question.of("how_many", "rank", "number")}
    return any(
        not acts
        or (question.word_before(mark) in ("по", "на", "per", "by") and not question.of("hint", "product"))
        or (mark.start in heads and not question.words[mark.start].endswith(("у", "ю", "ям", "ам")))
        for mark in question.of("buyers")
    )


def _asks_which(question: Reading) -> bool:
    """«Какие товары продали», «что купили вчера», «что выросло»."""
    if question.of("how_many") or question.of("product") or not question.of("what", "level"):
        return False
    is_named = question.of("category") and question.values("level") == ["category"]
    lists = "sold" in question.values("hint") or (question.of("trend") and not question.of("metric", "hint"))
    return not is_named and bool(lists or (question.of("level") and question.of("trend")))


def _reorders(context: Context) -> bool:
    """«А по прибыли?» after a ranking is the same ranking by another measure."""
    question, measures = context.question, context.question.of("metric", "hint")
    if not (measures and context.earlier_call.name == "rank_products") or question.of("how_many", "whole_shop"):
        return False
    opening = {question.word_before(measures[0]), question.words[measures[0].start]}
    return bool(opening & {"по", "в", "by", "in"}) and not question.subjects


def asks_for_a_change(question: Reading) -> bool:
    """A refusal holds no figure, so the details of the request need no accounting for."""
    marks = [mark for mark in question.marks if mark.kind not in ("greeting", "joiner", "now")]
    if not marks or marks[0].kind != "change_request" or marks[0].value == "object" or question.of("how_many"):
        return False
    objects = {"orders", "price", "refunds", "discounts", "stock", "product", "object"}
    named = any(mark.value in objects or mark.kind == "product" for mark in marks[1:])
    about_a_report = question.of("rank", "group", "compare") or {"revenue", "profit"} & set(question.values("metric"))
    return marks[0].value == "whole" or (named and not about_a_report)


def _choice(question: Reading, earlier: Plan) -> str | None:
    """The owner's pick among the names that were offered: by its place in the list, its code or its words."""
    if not earlier.choices or not question.holds_only("number", "ordinal", "unknown", "level", *SUBJECTS):
        return None
    keys, places = list(earlier.choices), question.of("number", "ordinal")
    named = question.of("unknown", *SUBJECTS)
    if len(places) == 1 and not named:
        return keys[int(places[0].value) - 1] if 1 <= int(places[0].value) <= len(keys) else None
    if len(named) == 1 and not places and named[0].value in keys:
        return named[0].value
    words = [word for mark in (*named, *places) for word in question.words[mark.start : mark.end] if word.isalnum()]
    found = Names(enumerate(earlier.choices.values())).matching(words)
    return keys[min(found)] if len(found) == 1 else None
