"""The pieces that every view is made of: a metric's name, its figure, a row's name, and what was counted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal

from bot.query.dimensions import Key
from bot.query.metrics import METRICS, Value, base_of, is_about_stock
from bot.query.query import Filter, Named, Query
from bot.query.table import Change, Table
from bot.shop.period import Period, calendar_unit
from bot.shop.stored import FEE_KINDS, to_date
from bot.words.wording import Wording, capitalised, has_text, paragraphs

A_MONDAY = date(2024, 1, 1)
_SPENDING = ("fees", *FEE_KINDS, "expenses")
# Where a metric lacks one form of its name, the next will do.
_FORMS = {"title": ("title", "name"), "asked": ("asked", "name"), "name": ("name",), "by": ("by",)}


@dataclass
class Passage:
    """One report in words."""

    headline: str
    lead: str = ""  # the figure in the headline that answers the question
    first: list[str] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)  # what the chart shows too, if there is one
    in_brief: list[str] = field(default_factory=list)  # stands for `listed` beside the chart
    more: list[str] = field(default_factory=list)  # goes on from `listed`; an empty line parts its paragraphs
    notes: list[str] = field(default_factory=list)

    def text(self, *, beside_a_chart: bool = False) -> str:
        opening = dict.fromkeys([capitalised(self.headline), *self.first])
        body = [*(self.in_brief if beside_a_chart else self.listed), *self.more]
        notes = [note for note in dict.fromkeys(self.notes) if note not in opening]
        return paragraphs(list(opening), "\n".join(body).strip(), notes)


def metric_text(metric: str, say: Wording, form: str = "name") -> str:
    base, _, span = metric.partition("_per_")
    text = say(next(filter(has_text, (f"metrics.metric.{base}.{one}" for one in _FORMS[form]))))
    return say(f"answers.unit.per_{span}", name=text) if span else text


def figure(metric: str, value: Value, say: Wording) -> str:
    unit = METRICS[metric].unit
    if value is None:
        return say("answers.unknown")
    if unit == "money":
        return say.money(value)
    if unit == "percent":
        return say.percent(value)
    return say.number(value) if unit == "count" else say(f"answers.unit.{unit}", value=value)


def detail(metric: str, value: Value, say: Wording) -> str:
    """«маржа 12%», as it stands in brackets after a row."""
    return f"{metric_text(metric, say)}{':' if value is None else ''} {figure(metric, value, say)}"


def has_a_sign(shown: str) -> bool:
    return shown.startswith(("−", "+"))


def paired(name: str, shown: str) -> str:
    """A dash before a minus would be hard to read."""
    return f"{name}: {shown}" if has_a_sign(shown) else f"{name} — {shown}"


def with_details(text: str, details: Sequence[str]) -> str:
    return f"{text} ({', '.join(details)})" if details else text


def and_more(left_off: int, say: Wording) -> list[str]:
    return [say("answers.rows.more", count=left_off)] if left_off > 0 else []


def names_and_more(names: str, left_off: int, say: Wording) -> str:
    return say("answers.scope.and_more", names=names, count=left_off) if left_off > 0 else names


def signed(metric: str, amount: Decimal | int, say: Wording) -> str:
    return ("+" if amount > 0 else "") + _difference(metric, amount, say)


def size_of_change(metric: str, change: Change, say: Wording) -> str:
    """Without its sign, which the sentence carries."""
    amount = _difference(metric, max(change.amount, -change.amount), say)
    return amount if change.percent is None else f"{amount} ({say.percent(abs(change.percent))})"


def trend_of(amount: Decimal | int) -> str:
    if not amount:
        return "same"
    return "up" if amount > 0 else "down"


def _difference(metric: str, amount: Decimal | int, say: Wording) -> str:
    if METRICS[metric].unit == "percent":
        return say("answers.unit.points", value=amount)
    return figure(metric, amount, say)


def row_name(dimension: str, key: Key, period: Period, say: Wording) -> str:
    has_one_year = period.first.year == period.last.year
    match dimension:
        case "day":
            return say.date(to_date(key.id), "d MMMM, E" if has_one_year else "d MMMM y, E")
        case "week":
            week = calendar_unit("week", to_date(key.id))
            return say.run_of_days(week.overlap(period) or week, with_year=not has_one_year)
        case "month":
            return say.date(to_date(key.id), "LLLL y")
        case "weekday":
            return say.date(A_MONDAY + timedelta(key.id), "EEEE")
        case "channel":
            return say.channel(key.name)
        case "place":
            return say.place(key.name)
        case "category":
            return key.name or say("answers.scope.no_category")
    template = f"metrics.dimension.{dimension}.row"
    return say(template, name=key.name) if has_text(template) else key.name


def name_of(dimension: str, named: Named, say: Wording) -> str:
    if dimension == "weekday":
        return say("answers.scope.weekdays").split("|")[min(named.ids)]
    if dimension == "product" and len(named.ids) > 1:
        return say("answers.scope.family", name=named.name, count=len(named.ids))
    if dimension in ("product", "variant", "category", "reason"):
        return say("answers.scope.quoted", name=named.name)
    if dimension == "place" and not named.name:
        return say.place(named.name)
    if dimension in ("coupon", "size", "colour", "brand", "place"):
        return say(f"answers.scope.{dimension}", name=named.name)
    return say.channel(named.name) if dimension == "channel" else named.name


def scope_text(filters: Sequence[Filter], say: Wording) -> str:
    names = {one: [name_of(one.dimension, named, say) for named in one.named] for one in filters}
    parts = [" + ".join(names[one]) for one in filters if one.keeps]
    if left_out := [name for one in filters if not one.keeps for name in names[one]]:
        parts.append(say("answers.scope.without", names=", ".join(left_out)))
    return f"({'; '.join(parts)})" if parts else ""


def counted_days(table: Table) -> Period:
    """Where every channel has the same one run of the days that were asked for, that run is what was counted.

    Not so for a figure that takes in spending: rent or storage may fall on a day for which no sales are known.
    """
    takes_in_spending = any(
        facet in _SPENDING for name in table.query.asked for facet in table.assumed.facets_under(name)
    )
    known = {gap.known for gap in table.gaps if gap.facet == "sales"}
    if takes_in_spending or table.coverage != "partial" or table.period.unit == "all" or len(known) != 1:
        return table.period
    runs = known.pop()
    return runs[0] if len(runs) == 1 else table.period


def shown_days(table: Table, query: Query | None = None) -> Period | None:
    """None for stock, which is today's whatever the period. `query` is given for another part or period."""
    if all(map(is_about_stock, (table.query.lead, *(one.metric for one in table.query.thresholds)))):
        return None
    return query.period if query and query.period != table.period else counted_days(table)


def title(what: str, table: Table, say: Wording, query: Query | None = None) -> str:
    """«Выручка за ноябрь 2026 (Ozon)»."""
    days = shown_days(table, query)
    when = say("answers.scope.period", period=days) if days else ""
    return " ".join(filter(None, (what, when, scope_text((query or table.query).filters, say))))


def compared_part(table: Table) -> Query:
    """The days and channels that a change was worked out over, for a title to name."""
    comparison = table.comparison
    if comparison is None:
        return table.query
    query = replace(table.query, period=comparison.days or table.period)
    if not comparison.left_out:
        return query
    return query.without_filter("channel").within("channel", *(Named(one, frozenset()) for one in comparison.channels))


def compared_days(period: Period, say: Wording) -> str:
    return say("answers.scope.until", period=period) if period.until else say.days(period)


def is_bad(metric: str) -> bool:
    return has_text(f"metrics.metric.{base_of(metric)}.is_bad")
