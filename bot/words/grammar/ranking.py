"""Questions about the best and the worst products or categories."""

from bot.words.grammar.context import Context, calls
from bot.words.grammar.reading import Reading, require
from bot.words.plan import Plan

MAX_LIMIT = 20
_BOTTOM = {"bottom", "worst", "least", "seldom", "lowest", "unprofitable"}
_KINDS = (
    "metric", "hint", "period", "rank", "level", "breakdown", "limit", "number", "ordinal", "who", "trend", "layout",
    "now", "share",
)  # fmt: skip
_TOOL = "rank_products"


def ranking(context: Context) -> Plan:
    question, ranks = context.question, set(context.question.values("rank"))
    require(question.holds_only(*_KINDS, "category", "channel"))
    require(question.values("ordinal") in ([], ["1"]))
    # «Кто у нас лидер» is about goods, and «кто больше всех покупает» is about buyers.
    require(not question.of("who") or question.of("level") or ranks & {"top", "bottom"})
    continues = context.continues and context.earlier_call.name == _TOOL
    # «Максимальная выручка» and «лучший результат» are not about products unless something says so.
    about_goods = question.of("level", "breakdown", "limit") or ranks & {"top", "bottom"} or continues
    asks_what = question.of("what") and not ranks & {"highest", "lowest"}
    is_adjective = (
        not question.of("metric") and "sales" not in question.values("hint") and not ranks & {"highest", "lowest"}
    )
    require(about_goods or (asks_what and not _names_a_best_figure(question)) or (ranks and is_adjective))
    require(ranks != {"very"} or "sold" in question.values("hint"))
    by, level = _measure(context, ranks), _level(context)
    require(not question.of("share") or by in ("revenue", "units"))
    shared = {"by": by, "level": level, "limit": _limit(context, ranks)}
    subjects = context.filters(("category", "channel"))
    if level == "category":
        require(not question.of("category"))
        subjects = [{kind: value for kind, value in subject.items() if kind == "channel"} for subject in subjects]
    variants = [
        {"period": period, **shared, "direction": direction, **subject}
        for period in context.periods()
        for direction in _directions(context, ranks)
        for subject in subjects
    ]
    return Plan(calls(_TOOL, variants))


def _names_a_best_figure(question: Reading) -> bool:
    """«Лучшая выручка» asks for a day or a month, not for a product."""
    nouns = [mark for mark in question.marks if mark.kind == "metric" or mark.value == "sales"]
    return any(
        rank.value in ("best", "worst") and rank.end == noun.start for rank in question.of("rank") for noun in nouns
    )


def _measure(context: Context, ranks: set[str]) -> str:
    question, hints = context.question, context.question.values("hint")
    metrics = set(question.values("metric")) | ({"profit"} if ranks & {"profitable", "unprofitable"} else set())
    require(len(metrics) <= 1 and metrics <= {"revenue", "units", "profit", "refunds"})
    # A ranking by profit is in money; one by margin would order the products differently.
    require(not any(word.startswith(("марж", "рентаб", "margin")) for word in question.words))
    if question.of("trend"):
        require(metrics <= {"revenue"})
        return "change"
    if metrics:
        return metrics.pop()
    if "money" in hints or "earned" in hints:
        return "revenue"
    if ranks & {"often", "seldom"} or (ranks & {"most", "least"} and "sold" in hints):
        return "units"
    asked_before = [metric for metric in context.earlier.focus[:1] if metric in ("units", "profit", "refunds")]
    if hints or not context.continues:
        return "revenue"
    return str(context.kept("by", _TOOL) or (asked_before or ["revenue"])[0])


def _level(context: Context) -> str:
    question = context.question
    levels = {*question.values("level"), *question.values("breakdown")}
    if question.of("category"):
        return "product"
    require(len(levels) <= 1)
    return levels.pop() if levels else context.kept("level", _TOOL) or "product"


def _directions(context: Context, ranks: set[str]) -> list[str]:
    question = context.question
    if trend := question.one("trend"):
        require(not ranks & _BOTTOM)
        return ["top" if trend == "up" else "bottom"]
    if not ranks and not question.of("ordinal"):
        return [context.kept("direction", _TOOL) or "top"]
    ends = [next((m for m in question.of("rank") if (m.value in _BOTTOM) == low), None) for low in (False, True)]
    if ends[0] and ends[1] and question.are_listed(sorted(filter(None, ends), key=lambda mark: mark.start)):
        return ["top", "bottom"]
    require(not _turns_twice(ranks))
    return ["bottom" if ranks & _BOTTOM else "top"]


def _turns_twice(ranks: set[str]) -> bool:
    """«Наименее убыточный»."""
    return "unprofitable" in ranks and bool(ranks & {"least", "lowest"})


def asks_for_the_bottom(question: Reading) -> bool:
    """For a question that is understood only in part, so any doubt is a no."""
    ends = set(question.values("rank")) - {"very", "profitable"}
    # «Хуже всего с возвратами» means the most of them.
    is_plain = not question.of("trend") and "refunds" not in question.values("metric")
    return bool(ends) and ends <= _BOTTOM and is_plain and not _turns_twice(ends)


def _limit(context: Context, ranks: set[str]) -> int | None:
    question = context.question
    numbers = question.of("number", "limit")
    if not numbers:
        return context.kept("limit", _TOOL) if ranks or context.is_bare or not question.of("breakdown") else 10
    require(len(numbers) == 1 and 1 <= int(numbers[0].value) <= MAX_LIMIT)
    beside = [mark for mark in question.of("rank", "level") if abs(mark.start - numbers[0].start) <= 2]
    require(beside or numbers[0].kind == "limit" or context.is_bare)
    require(question.word_before(numbers[0]) not in ("за", "по", "на", "for", "at"))
    return int(numbers[0].value)
