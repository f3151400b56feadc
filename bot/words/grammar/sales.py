"""Questions about the metrics of a period, and about why revenue changed."""

from contextlib import suppress
from datetime import datetime, time

from bot.shop.period import compared_period
from bot.shop.reports import SALES_METRICS
from bot.words.grammar.context import Context, calls
from bot.words.grammar.reading import Reading, require
from bot.words.grammar.subjects import SUBJECTS
from bot.words.lexicon import Mark
from bot.words.periods import PeriodError, resolve
from bot.words.plan import Plan

_IN_SERIES = {"revenue", "orders", "units", "profit"}
_LONG_ENOUGH = {"week": "quarter", "month": "year"}
_KINDS = ("metric", "hint", "period", "level", "compare", "trend", "now", *SUBJECTS)
_REPORT_WORDS = ("что", "стат", "отче", "свод", "итог", "дела")
MOVERS = 3


def sales(context: Context) -> Plan:
    question = context.question
    ranks_rows = ["rank"] if question.of("peak", "group") else []
    require(question.holds_only(*_KINDS, "group", "peak", "layout", "share", *ranks_rows))
    # «Сколько товаров в заказе» asks for an average that no report has.
    require(not ("orders" in question.values("metric") and question.of("level")) or question.subjects)
    focus = _asked_metrics(question, bool(context.filters()[0])) or (context.earlier.focus if context.continues else ())
    focus = tuple(metric for metric in focus if metric in SALES_METRICS)
    group_by = _grouping(question) or (context.kept("group_by") if not focus or focus[0] in _IN_SERIES else None)
    require(not group_by or (_IN_SERIES.issuperset(focus) and not (group_by == "hour" and "profit" in focus)))
    require(not question.of("layout") or group_by or len(question.subjects) > 1)
    require(not question.of("share") or {"refunds", "discounts", "profit"} & set(focus) or group_by == "channel")
    require("category" not in question.values("level") or question.of("category"))
    periods = _without_the_compared(context.periods(_LONG_ENOUGH.get(group_by or "", "month")), question)
    compare = "last_year" if "last_year" in question.values("compare") else context.kept("compare")
    shared = {"group_by": group_by, "compare": compare}
    variants = [{"period": period, **subject, **shared} for period in periods for subject in context.filters()]
    return Plan(calls("get_sales", variants), focus)


def why(context: Context) -> Plan:
    question = context.question
    require(question.holds_only(*_KINDS, "why") and not question.of("level"))
    require(set(question.values("metric")) <= {"revenue"})
    about_revenue = context.earlier_call.name == "get_sales" and context.earlier.focus in ((), ("revenue",))
    require(question.of("metric", "hint") or about_revenue)
    periods, subjects = context.periods("week"), context.filters()
    if about_revenue and not question.of("metric", "hint", *SUBJECTS):
        subjects = [{kind: value for kind, value in context.earlier_call.arguments.items() if kind in SUBJECTS}]
    require(len(periods) == len(subjects) == 1 and "last_year" not in question.values("compare"))
    given = {"period": periods[0], **subjects[0]}
    made = calls("get_sales", [given])
    if "product" not in given:
        ends = [{**given, "by": "change", "direction": end, "limit": MOVERS} for end in ("bottom", "top")]
        made += calls("rank_products", ends)
    return Plan(made, ("revenue",), "why")


def _asked_metrics(question: Reading, has_subject: bool) -> tuple[str, ...]:
    marks = list({mark.value: mark for mark in question.of("metric")}.values())
    hints, named = question.values("hint"), tuple(mark.value for mark in marks)
    if set(named) == {"units", "refunds"} and not question.are_listed(marks):
        marks, named = [mark for mark in marks if mark.value == "refunds"], ("refunds",)
    # «Заказы со скидкой» narrows one metric by another, which no tool does.
    require(question.are_listed(sorted(marks, key=lambda mark: mark.start)))
    require(not {"discounts", "refunds", "fees", "new_customers"} & set(named) or not _narrows_sales(question, marks))
    if named:
        return (*named, "revenue") if named == ("orders",) and "money" in hints else named
    if "earned" in hints:
        return ("revenue", "profit")
    counts_goods = question.of("how_many") and (has_subject or question.of("level")) and "money" not in hints
    in_money = any(question.words[mark.end - 1] == "much" for mark in question.of("how_many"))
    if "sold" in hints and counts_goods and not in_money:
        return ("units",)
    return ("revenue",) if hints else ()


def _narrows_sales(question: Reading, marks: list[Mark]) -> bool:
    """«Продали со скидкой» and «заработали на новых клиентах», unlike «что по скидкам» or «продажи и возвраты»."""
    hints = question.values("hint")
    selling = [mark for mark in question.of("hint") if mark.value in ("sales", "sold")]
    selling = [mark for mark in selling if not question.words[mark.start].startswith(_REPORT_WORDS)]
    qualifies = any(question.word_before(mark) in ("с", "со", "по", "with", "at", "on", "to") for mark in marks)
    if selling and (qualifies or not question.are_listed(sorted([selling[0], marks[0]], key=lambda mark: mark.start))):
        return True
    is_their_money = "money" in hints and any(mark.value == "new_customers" for mark in marks)
    return "earned" in hints or is_their_money or bool(qualifies and question.of("level") and not question.subjects)


def _grouping(question: Reading) -> str | None:
    groups = [*question.values("peak"), *question.values("group")]
    # «график по неделям»: a chart is by day only where nothing else is said.
    groups = [group for group in dict.fromkeys(groups) if group != "day"] or groups[:1]
    require(len(groups) <= 1 and not (question.of("rank") and question.of("level")))
    return groups[0] if groups else None


def _without_the_compared(periods: list[str], question: Reading) -> list[str]:
    """«Этот месяц по сравнению с прошлым месяцем» is one report, which cuts the second to the same part."""
    if len(periods) == 2 and question.of("compare", "trend"):
        with suppress(PeriodError):
            first, second = (resolve(period, question.today) for period in periods)
            other = compared_period(first, "previous", datetime.combine(question.today, time.max))
            if other.first == second.first and (other.last == second.last or first.unit == second.unit is not None):
                return periods[:1]
    return periods
