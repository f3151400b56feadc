"""An owner's watch in code's words."""

from decimal import Decimal

from bot.ask import Ask
from bot.present.phrases import figure, metric_text, paired, row_name, scope_text, title
from bot.query.metrics import METRICS, is_about_stock
from bot.query.query import Query, Threshold
from bot.query.table import Row, Table
from bot.watching.conditions import change_of
from bot.words.wording import Wording, has_text


def present_value(ask: Ask, table: Table, row: Row | None, say: Wording) -> str:
    """«Остаток («Плед») — 473 шт.»"""
    metric = ask.where[0].metric
    what = title(metric_text(metric, say), table, say)
    shown = figure(metric, (row.figures if row else table.total).get(metric), say)
    if ask.by_change and (change := change_of(table, row)) is not None:
        shown = say("alerts.own.changed", shown=shown, change=_change_text(metric, change, say))
    if row is None:
        return paired(what, shown)
    names = ", ".join(
        row_name(name, key, table.period, say) for name, key in zip(table.query.by, row.keys, strict=True)
    )
    return f"{names}: {paired(what, shown)}"


def bounds_text(ask: Ask, say: Wording) -> str:
    """«остаток меньше 500 шт.»"""
    return ", ".join(_bound_text(one, say, is_a_change=ask.by_change) for one in ask.where)


def condition_text(ask: Ask, query: Query | None, say: Wording) -> str:
    """The whole watch in code's words, by which the owner can tell whether it was understood."""
    names = ", ".join(name.value for name in (*ask.keep, *ask.leave_out))
    scope = scope_text(query.filters, say) if query else names and f"({names})"
    each = (
        say("alerts.own.each", by=", ".join(say(f"metrics.dimension.{name}.by") for name in (query or ask).by))
        if ask.by
        else ""
    )
    is_of_today = any(is_about_stock(one.metric) for one in ask.where) and not ask.period
    return " ".join(filter(None, (bounds_text(ask, say), "" if is_of_today else _when(ask, say), scope, each)))


def _bound_text(threshold: Threshold, say: Wording, *, is_a_change: bool) -> str:
    metric, sign, bound = threshold
    name, than = metric_text(metric, say), say(f"answers.rows.sign.{sign}")
    if not is_a_change and has_text(own := f"alerts.own.bound.{metric}.{sign}"):
        return say(own, bound=bound)
    if not is_a_change:
        return f"{name} {than} {figure(metric, bound, say)}"
    size = _change_text(metric, abs(bound), say).lstrip("+")
    if bound <= 0 and sign in ("<", "<="):
        return say("alerts.own.falls" if bound else "alerts.own.falls_at_all", name=name, size=size)
    if bound >= 0 and sign in (">", ">="):
        return say("alerts.own.rises" if bound else "alerts.own.rises_at_all", name=name, size=size)
    return say("alerts.own.change", name=name, than=than, size=_change_text(metric, bound, say))


def _change_text(metric: str, change: Decimal | int, say: Wording) -> str:
    shown = say("answers.unit.points", value=change) if METRICS[metric].unit == "percent" else say.percent(change)
    return f"+{shown}" if change > 0 else shown


def _when(ask: Ask, say: Wording) -> str:
    key = f"alerts.own.period.{ask.period or 'last_week'}"
    return say(key) if has_text(key) else say("alerts.own.period.named", period=ask.period)
