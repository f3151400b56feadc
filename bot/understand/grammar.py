"""The meaning of a plainly worded question, from the marks of its words alone.

It gives up at the first word that it cannot account for, and the example questions take over.
"""

from bot.ask import Ask
from bot.query.metrics import METRICS
from bot.understand.entries import asks_to_change_an_entry
from bot.understand.meanings import Meaning, lead_of, meanings, takes
from bot.understand.periods import days_of
from bot.understand.sentence import MODELS, SUBJECT, TRAITS, Sentence, require
from bot.understand.slots import is_an_article
from bot.understand.subject import RATES, is_a_label, with_subject
from bot.understand.suppositions import is_a_plain_what_if
from bot.words.lexicon import Mark

# They change a question in ways that only its examples can account for.
DOUBTFUL = (
    "word", "negation", "future", "debt", "rest", "plan", "expense", "spending", "condition", "including", "lumped",
)  # fmt: skip
_AS_CONDITION = ("с", "со", "от", "из", "через", "with", "from", "via")


def plain_meaning(sentence: Sentence) -> Meaning:
    """Raises NotUnderstood unless every word is accounted for."""
    if asks_to_change_an_entry(sentence):
        return meanings()["entries"]
    if is_a_plain_what_if(sentence):
        return meanings()["what_if"]
    if _looks_to_this_months_end(sentence):
        return with_subject(meanings()["pace"], sentence.of("metric"), sentence)
    require(not sentence.of(*DOUBTFUL))
    if (
        not sentence.of(*SUBJECT, "period", "number", "whole_shop", "file", "same_days", "pronoun")
        and not sentence.names
    ):
        require(sentence.of("greeting"))
        return meanings()["hello"]
    topics = sentence.values("topic")
    require(len(topics) <= 1 or {*topics} == {"views", "carts"})
    base = meanings()[topics[-1]] if topics else Meaning()
    marks = [mark for mark in sentence.of(*SUBJECT) if f"{mark.kind}.{mark.value}" not in base.beside]
    if not has_a_subject(base.ask):
        require(all(mark.kind == "topic" or (mark.kind == "level" and is_a_label(mark, sentence)) for mark in marks))
        return base
    if _names_one_order(sentence):
        return meanings()["one_order"]
    if _asks_if_there_is_any(sentence):
        return meanings()["stock"]
    require(not any(is_a_condition(mark, sentence) for mark in sentence.of("metric", "level", "rank", "limit")))
    # «Выручка без продаж на озоне» asks for no dead stock.
    require(not base.ask.where or all(mark.value in base.ask.metrics for mark in marks if mark.kind == "metric"))
    meaning = with_subject(base, marks, sentence)
    _require_ties_used(meaning.ask, sentence)
    _require_a_clear_list(meaning.ask, sentence)
    _require_a_clear_metric(meaning.ask, sentence)
    return meaning


def has_a_subject(ask: Ask) -> bool:
    """Whether words may choose its metric or its rows."""
    return takes(ask, "metrics") or takes(ask, "by")


def is_a_condition(mark: Mark, sentence: Sentence) -> bool:
    """«Заказы со скидкой» and «прибыль без рекламы» name a second metric that the question is not about."""
    before = sentence.before(mark, ())
    if sentence.after(mark, ()) in sentence.names:
        return False
    if mark.kind == "metric" and sentence.after(mark).kind == "sign":
        return False
    is_subtracted = before.kind == "minus" and sentence.before(before, ()).kind in ("metric", "hint")
    if is_subtracted or before.kind in ("except", "drop", "including", "negation"):
        return True
    is_tied = sentence.word_before(mark) in _AS_CONDITION and sentence.before(before).kind != "what"
    return is_tied and mark.kind != "level" and mark.value != "revenue" and sentence.after(mark, ()).kind != "metric"


def _looks_to_this_months_end(sentence: Sentence) -> bool:
    """«Какая будет выручка в этом месяце» is the one forecast that Polka makes."""
    this_month = ("this_month", f"{sentence.today:%Y-%m}")
    is_this_month = [mark.value in this_month for mark in sentence.of("period")] or [bool(sentence.of("month_end"))]
    is_plain = sentence.of(*DOUBTFUL, *SUBJECT) == sentence.of("future", "metric") and not sentence.of("if")
    is_of_sales = {*sentence.values("metric")} <= {"revenue", "profit", "orders", "units"}
    return bool(sentence.of("future") and sentence.of("metric")) and all(is_this_month) and is_plain and is_of_sales


def _names_one_order(sentence: Sentence) -> bool:
    metrics = sentence.of("metric")
    if [mark.value for mark in metrics] != ["orders"] or sentence.of("period", "rank", "topic"):
        return False
    number = sentence.after(metrics[0], ("filler", "number_sign"))
    return number.kind == "number" and not is_an_article(number, sentence)


def _asks_if_there_is_any(sentence: Sentence) -> bool:
    """«Чёрное 44 есть?», «какие размеры есть», and «сколько на моём складе»."""
    if sentence.of("period", "metric", "hint", "topic", "rank", "share", "compare", "number", "split"):
        return False
    is_of_goods = sentence.of("size", "colour") or (sentence.of(*MODELS) and not sentence.of("how_many"))
    return bool(sentence.of("place") or (is_of_goods and sentence.has("есть", "have"))) and all(
        is_a_label(mark, sentence) for mark in sentence.of("level")
    )


def _require_ties_used(ask: Ask, sentence: Sentence) -> None:
    """The small words that mean something only beside another."""
    require(not sentence.of("or") or sentence.names[1:] or len(sentence.of("period")) > 1)
    require(not sentence.of("addition", "minus") or sentence.names or (sentence.of("addition") and ask.metrics))
    require(not sentence.of("wait") or lead_of(ask) == "reorder" or ask.kind == "transfer" or not ask.metrics)
    require(not sentence.of("average") or ask.per or lead_of(ask) in ("average_order", "average_price"))


def _require_a_clear_list(ask: Ask, sentence: Sentence) -> None:
    levels = [mark for mark in sentence.of("level") if not is_a_label(mark, sentence)]
    # «Прибыль на одного клиента» is an average, and no list of one.
    require(all(sentence.before(mark, ()).value != "1" for mark in levels) or sentence.of("rank"))
    if levels and not sentence.of("topic"):
        # «Топ товаров» asks for a list of them, and «сколько вернули товаров» does not.
        is_listed = sentence.of("rank", "what", "sign", "limit", "trend", "number", "split") or sentence.is_follow_up
        require(ask.by and is_listed and (not sentence.of("how_many") or sentence.of("sign")))
        # «Какие размеры есть» asks for stock, which no mark names.
        require(
            sentence.of("metric", "hint", "rank", "trend") or {*ask.by}.isdisjoint(TRAITS) or not sentence.of("what")
        )
    # «Что было в понедельник» is a summary, and «что продали» a list.
    require(ask.by or not (sentence.of("what") and "sold" in sentence.values("hint")))


def _require_a_clear_metric(ask: Ask, sentence: Sentence) -> None:
    hints, is_named, lead = sentence.values("hint"), bool(sentence.of("metric")), lead_of(ask)
    require(not (sentence.of("trend") and sentence.names and sentence.has("чего", "че", "чо")))  # «озон чего просел»
    # «Заработал» may be revenue or profit, and «сколько пледов» names no metric at all.
    require(is_named or "earned" not in hints)
    is_split = {*sentence.values("split")} - {*TRAITS}
    may_be_stock = (sentence.of("how_many") and not sentence.of("pronouns")) or sentence.has("есть")
    require(is_named or hints or sentence.of("period", "topic", "rank", "share", "per") or is_split or not may_be_stock)
    require(METRICS[lead].unit == "money" or {"earned", "money"}.isdisjoint(hints))
    # «Процент прибыли» may be a margin.
    is_a_percent = any(sentence.text_of(mark).startswith(("проц", "perc")) for mark in sentence.of("share"))
    require(not (is_a_percent or sentence.of("percent")) or lead not in ("profit", *RATES) or sentence.of("sign"))
    # «Товары, которых меньше пяти» are in stock, and «которых продано меньше пяти» are not.
    if sentence.of("sign") and {*ask.by} & {"product", "variant", *TRAITS} and lead in ("revenue", "units"):
        require(hints or sentence.of("period") or "revenue" in sentence.values("metric"))
    # «Сколько было пледов на первое декабря» asks for a past stock.
    require(is_named or hints or not any(sentence.word_before(mark) == "на" for mark in _days(sentence)))


def _days(sentence: Sentence) -> list[Mark]:
    return [mark for mark in sentence.of("period") if mark.value and days_of(mark.value, sentence.today).days == 1]
