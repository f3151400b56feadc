"""Where this month is heading at the pace of its whole days, and what a target needs a day."""

from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from typing import Annotated, ClassVar, Self

from pydantic import Field

from bot.ask import Ask
from bot.present.caveats import warnings
from bot.present.explanation import table_explained
from bot.present.phrases import Passage, counted_days, figure, title
from bot.present.totals import lead_name, total_passage
from bot.query.coverage import channels_of, known_days, whole_days
from bot.query.metrics import METRICS
from bot.query.query import Query
from bot.reports.books import Books
from bot.reports.report import Option, TableReport
from bot.reports.sense import adding_up
from bot.shop.errors import ToolError
from bot.shop.period import Period, calendar_unit
from bot.shop.snapshot import Shop
from bot.shop.stored import day_number, money, percent, rounded
from bot.words.wording import Wording


@dataclass(frozen=True)
class Pace(TableReport, kind="pace"):
    """Its table is of the month's whole days so far."""

    purpose = "this month's estimate"
    takes = ("keep", "leave_out", "metrics")
    options: ClassVar = {"target": Option(Annotated[Decimal, Field(gt=0, lt=10**12)], "for pace")}

    month: Period
    estimate: Decimal | None = None
    target: Decimal | None = None
    is_planned: bool = False  # the target is the owner's saved plan, and not one that the question named
    percent_of_target: Decimal | None = None
    days_left: int = 0
    needed_a_day: Decimal | None = None

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        shop, assumed, query = books.shop, books.assumed, adding_up(books.query(ask))
        target = Decimal(given) if (given := ask.option("target")) else None
        if "expenses" in METRICS[query.lead].inputs:
            raise ToolError("invalid_arguments", hint="rent is paid once a month and has no pace; ask about profit")
        month, lead = calendar_unit("month", assumed.now.date()), query.lead
        so_far, channels = Period(month.first, assumed.now.date()), channels_of(shop.about, query)
        days = whole_days(channels, so_far, assumed.now)
        query = replace(query, period=days or so_far, metrics=(lead,), compare=None, beside_total=())
        table = books.table(query)
        planned = _plan(shop, month) if lead == "revenue" and not query.filters else None
        paced = cls(table, month, target=target or planned, is_planned=target is None and planned is not None)
        if days is None or table.value is None:
            return paced
        # Each channel has its own whole days, so one whose report is late does not drag the pace down.
        a_day = Decimal(0)
        for channel in channels:
            own = whole_days([channel], so_far, assumed.now)
            if own and (count := sum(run.days for run in known_days(channel.runs.get("sales", ()), own))):
                alone = replace(query, period=own).in_channels([channel])
                a_day += Decimal(books.table(alone).value or 0) / count
        if query.takes_in_charges and not query.kept("channel"):
            a_day += (table.value - _of_channels(query, books)) / Decimal(days.days)
        places, days_left = METRICS[lead].places if METRICS[lead].unit == "money" else 0, month.days - days.days
        paced = replace(paced, estimate=rounded(a_day * month.days, places), days_left=days_left)
        if paced.target is None:
            return paced
        needed = rounded(max(Decimal(0), paced.target - table.value) / days_left, 2)
        return replace(paced, percent_of_target=percent(paced.estimate or 0, paced.target), needed_a_day=needed)

    def text(self, say: Wording) -> Passage:
        """A month that has only begun has no data, and that is no fault of the files."""
        return self.text_of_figures(say) if self.table.source.data else super().text(say)

    def text_of_figures(self, say: Wording) -> Passage:
        table, lead = self.table, self.table.query.lead
        if self.estimate is None:
            is_unknown = table.value is None and table.coverage != "none"
            return total_passage(table, say) if is_unknown else Passage(say("answers.pace.too_early"))
        what = title(lead_name(table, say, "asked"), table, say, replace(table.query, period=self.month))
        estimate = figure(lead, self.estimate, say)
        so_far = say("answers.pace.so_far", period=counted_days(table), value=figure(lead, table.value, say))
        if self.target is None or self.is_planned:
            passage = Passage(say("answers.pace.estimate", title=what, value=estimate), estimate, [so_far])
        else:
            passage = Passage(f"{what}: {_goal(self, say)}", figure(lead, self.needed_a_day or self.target, say))
            passage.first = [_days_left(self, say), so_far, say("answers.pace.heading_for", value=estimate)]
        if self.is_planned:
            plan = say("answers.pace.plan", share=self.percent_of_target, goal=_goal(self, say))
            passage.first += [plan, _days_left(self, say)]
        passage.first += warnings(table, say)
        return passage

    def explanation(self, say: Wording) -> list[str]:
        return table_explained(self.table, say, more_rules=[say("answers.how.pace")])


def _goal(report: Pace, say: Wording) -> str:
    lead = report.table.query.lead
    target, needed = figure(lead, report.target, say), figure(lead, report.needed_a_day, say)
    return say("answers.pace.needed" if report.needed_a_day else "answers.pace.reached", target=target, needed=needed)


def _days_left(report: Pace, say: Wording) -> str:
    """They begin where the data ends, which may be well before today."""
    first = report.month.last - timedelta(report.days_left - 1)
    return (
        say("answers.pace.days_left", days=report.days_left, day=say.date(first, "d MMMM"))
        if report.needed_a_day
        else ""
    )


def _of_channels(query: Query, books: Books) -> Decimal:
    """The rest of the total is charges that belong to no channel."""
    rows = books.table(replace(query, by=("channel",))).rows
    return sum((Decimal(row.figures[query.lead] or 0) for row in rows), Decimal(0))


def _plan(shop: Shop, month: Period) -> Decimal | None:
    row = shop.db.execute("SELECT revenue FROM plans WHERE month = ?", (day_number(month.first),)).fetchone()
    return money(row[0]) if row else None
