"""Questions about orders in progress, and about one order."""

from bot.words.grammar.context import Context, calls
from bot.words.grammar.reading import NotUnderstood, Reading, require
from bot.words.lexicon import Mark
from bot.words.periods import PeriodError, resolve
from bot.words.plan import STUCK_AFTER_DAYS, Plan

_ONE_ORDER = ("заказ", "заказа", "заказу", "заказом", "заказе", "order")
_TOOL = "get_orders"


def order_number(question: Reading) -> Mark | None:
    """The digits right after «заказ» or «заказ №», which may look like a year."""
    for mark in question.of("number", "period"):
        before = [word for word in question.words[: mark.start] if word not in ("№", "#", "no", "номер", "number")]
        digits = question.words[mark.start]
        if mark.end == mark.start + 1 and digits.isdigit() and before and before[-1] in _ONE_ORDER:
            return mark._replace(value=digits)
    return None


def orders(context: Context) -> Plan:
    question = context.question
    require(set(question.values("metric")) <= {"orders"} and set(question.values("hint")) <= {"money", "sales"})
    require(set(question.values("change_request")) <= {"object"})
    kinds = ("metric", "hint", "status", "period", "now", "change_request")
    number = order_number(question) or (context.kept("number") and next(iter(question.of("number")), None))
    if number:
        # «Заказ 1042 отправлен?» is answered by its status, whatever that is.
        rest = [mark for mark in question.of("unknown", "number", "period") if mark.start != number.start]
        require(question.holds_only(*kinds, "number", "number_sign", "unknown"))
        require(all(mark.value in ("где", "where") for mark in rest))
        return Plan(calls(_TOOL, [{"number": number.value}]))
    require(question.holds_only(*kinds, "older"))
    require(question.of("metric") or not question.of("hint") or "money" in question.values("hint"))
    statuses = question.values("status") or [context.kept("status", _TOOL) or "progress"]
    exact = [status for status in statuses if status not in ("progress", "stuck")]
    require(len(exact) <= 1)
    given: dict[str, object] = {"status": exact[0] if exact else None}
    if question.of("older"):
        given["older_than_days"] = _age(question)
    elif exact == ["cancelled"]:
        periods = context.periods()
        require(len(periods) == 1)
        given["period"] = periods[0]
    else:
        # The snapshot knows when an order was placed, and not when it was paid or shipped.
        require(question.values("period") in ([], ["today"]) and not (exact and question.of("period")))
        given["older_than_days"] = STUCK_AFTER_DAYS if "stuck" in statuses else None
    return Plan(calls(_TOOL, [given]))


def _age(question: Reading) -> int:
    older, periods = question.of("older")[0], question.of("period")
    require(len(periods) == 1 and periods[0].start == older.end)
    try:
        period = resolve(periods[0].value, question.today)
    except PeriodError as error:
        raise NotUnderstood from error
    require(period.unit is None and period.last == question.today)
    return period.days
