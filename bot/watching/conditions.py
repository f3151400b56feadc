"""The condition of an owner's watch: the days over which it is tested, and whether it holds."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

from bot.ask import Ask
from bot.query.coverage import STILL_AWAITED, channels_of, coverage_of, still_selling, whole_days
from bot.query.metrics import METRICS, Value, is_about_stock
from bot.query.query import SIGNS, Direction, Query, Threshold
from bot.query.table import Change, Figures, Row, Table
from bot.shop.catalogue import catalogue_of
from bot.shop.period import EVER, Period, calendar_unit
from bot.shop.snapshot import Channel
from bot.watching.scene import Scene
from bot.words.periods import PeriodError, resolve

QueryOf = Callable[[Ask], Query]
LOOKS_BACK_DAYS = 400


def watched_query(ask: Ask, scene: Scene, query_of: QueryOf) -> Query | None:
    """Over the latest days that can settle the condition, or None while there are none. Raises ToolError."""
    metrics = tuple(dict.fromkeys(one.metric for one in ask.where))
    compare = ask.compare or ("previous" if ask.by_change else None)
    by_change = ask.by_change and bool(ask.by)
    is_of_stock = any(map(is_about_stock, metrics))
    # A model with plenty of XS has still run out of M.
    by = ("variant",) if is_of_stock and ask.by == ("product",) and catalogue_of(scene.shop).has_variants else ask.by
    query = query_of(Ask("figures", metrics, "month", compare, ask.keep, ask.leave_out, by, by_change=by_change))
    if is_of_stock and not ask.period:
        return query
    days = _days(ask, channels_of(scene.shop.about, query), scene)
    return replace(query, period=days) if days else None


def _days(ask: Ask, channels: list[Channel], scene: Scene) -> Period | None:
    """A week that lacks a channel, or a month that has only begun, is below any bound."""
    today, name = scene.assumed.now.date(), ask.period or "last_week"
    active = still_selling(channels, scene.assumed.now, STILL_AWAITED)
    newest = max((channel.span.last for channel in active), default=today)
    ends = (whole_days([channel], Period(EVER.first, today), scene.assumed.now) for channel in active)
    until = min((days.last for days in ends if days), default=date.min)
    for back in range(LOOKS_BACK_DAYS):
        try:
            days = resolve(name, today - timedelta(back))
        except PeriodError:
            return None
        is_running = _is_running(days, today)
        if is_running and _only_grows(ask) and days.first <= newest:
            return days
        if not is_running and days.last <= until:
            return days if _only_grows(ask) or all(_covers(channel, days) for channel in active) else None
        if name[0].isdigit():
            return None  # named by its dates, and not over yet
    return None


def _is_running(days: Period, today: date) -> bool:
    """Today, or a calendar unit that has not ended, be it on its last day."""
    if days.unit is None or days.unit == "all":
        return days.first == today
    return days != calendar_unit(days.unit, days.first) or days.last == today


def _only_grows(ask: Ask) -> bool:
    """Whether a part of the days can already show that the condition holds."""
    are_sums = all(METRICS[one.metric].adds_up and not METRICS[one.metric].rests_on_cost for one in ask.where)
    return are_sums and not ask.by_change and all(one.sign in (">", ">=") for one in ask.where)


def _covers(channel: Channel, days: Period) -> bool:
    since_it_began = Period(max(days.first, channel.span.first), days.last)
    return since_it_began.days <= 0 or coverage_of(channel.runs.get("sales", ()), since_it_began) == "full"


def rows_query(ask: Ask, query: Query, thresholds: tuple[Threshold, ...]) -> Query:
    worst_first: Direction = "bottom" if ask.where[0].sign in ("<", "<=") else "top"
    return replace(query, thresholds=thresholds, order=worst_first, beside_rows=query.metrics)


def condition_holds(ask: Ask, table: Table, row: Row | None = None) -> bool | None:
    """None where the data cannot tell."""
    figures: Figures = row.figures if row else table.total
    values = [change_of(table, row) if ask.by_change else figures.get(one.metric) for one in ask.where]
    lacks_costs = figures.get("no_cost_percent") and any(METRICS[one.metric].rests_on_cost for one in ask.where)
    if lacks_costs or None in values:
        return None
    return all(SIGNS[one.sign](value, one.bound) for one, value in zip(ask.where, values, strict=True))


def change_of(table: Table, row: Row | None) -> Value:
    """In per cent, or in points for what is itself a percentage."""
    of_total = table.comparison.changes.get(table.query.lead) if table.comparison else None
    change: Change | None = row.change if row else of_total
    return change and (change.amount if METRICS[table.query.lead].unit == "percent" else change.percent)
