"""Named things side by side, with the difference of the first two where they are alike enough to have one."""

from dataclasses import dataclass, replace
from typing import Any, Self

from bot.ask import Ask
from bot.present.caveats import channel_caveat, closing_notes, warnings
from bot.present.cells import Cells, column, metric_heading
from bot.present.phrases import Passage, detail, figure, is_bad, name_of, paired, size_of_change, title, with_details
from bot.present.totals import lead_name, total_passage
from bot.query.comparison import hold_the_same, know_the_same_costs
from bot.query.figures import change_between
from bot.query.metrics import METRICS
from bot.query.table import Change, Table
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.shop.errors import ToolError
from bot.words.wording import Wording

MAX_SIDES = 10


@dataclass(frozen=True)
class Versus(TableReport, kind="versus"):
    """Its table is of all the sides together."""

    purpose = "names side by side"
    takes = (*SCOPE, "metrics", "per")

    dimension: str
    sides: tuple[Table, ...]  # from the highest
    difference: Change | None

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = books.query(ask)
        parted = next((one for one in query.filters if one.keeps and 2 <= len(one.named) <= MAX_SIDES), None)
        if parted is None:
            raise ToolError("invalid_arguments", hint=f"versus needs 2 to {MAX_SIDES} names in one filter")
        query = replace(query, beside_total=())
        # A month has five of some weekdays and four of the others.
        if parted.dimension == "weekday" and (average := f"{query.lead}_per_day") in METRICS:
            query = replace(query, metrics=(average, *query.metrics))
        together = books.table(query)
        # "All" is the days of all the sides together, and not each side's own.
        days = replace(together.period, unit=None) if together.period.unit == "all" else together.period
        others = replace(query, period=days, filters=tuple(one for one in query.filters if one is not parted))
        sides = [books.table(others.within(parted.dimension, named)) for named in parted.named]
        sides.sort(key=lambda side: (side.value is None, -(side.value or 0)))
        are_alike = hold_the_same(books.shop.about, [side.query for side in sides])
        if METRICS[query.lead].rests_on_cost:
            are_alike &= know_the_same_costs([side.total for side in sides])
        difference = change_between(sides[1].value, sides[0].value, query.lead) if are_alike else None
        return cls(together, parted.dimension, tuple(sides), difference)

    def text_of_figures(self, say: Wording) -> Passage:
        table, lead = self.table, self.table.query.lead
        values = [side.value for side in self.sides]
        if all(value is None for value in values):
            return total_passage(table, say)
        passage = _verdict(self, say)
        passage.first += warnings(table, say, is_compared=self.difference is None)
        for side in self.sides:
            is_an_odd_channel = self.dimension == "channel" and self.difference is None
            others = channel_caveat(side.query.filters[-1].named[0].name, table, say) if is_an_odd_channel else []
            others += [detail(name, side.total[name], say) for name in side.query.metrics[1:]]
            passage.more.append(f"• {with_details(_side_text(self, side, say), others)}")
        is_a_sum = METRICS[lead].adds_up and None not in values and table.value == sum(filter(None, values))
        if is_a_sum:
            passage.more.append(say("answers.compare.together", value=figure(lead, table.value, say)))
        passage.notes = closing_notes(table, say)
        return passage

    def cells(self, say: Wording) -> Cells:
        metrics = self.table.query.metrics
        cells: Cells = [[column("name", say), *(metric_heading(name, self.table, say) for name in metrics)]]
        for side in self.sides:
            label = name_of(self.dimension, side.query.filters[-1].named[0], say)
            cells.append([label, *(side.total[name] for name in metrics)])
        return cells

    def analysis(self) -> dict[str, Any]:
        metrics = self.table.query.metrics
        sides = [
            {"name": side.query.filters[-1].named[0].name, **{name: side.total[name] for name in metrics}}
            for side in self.sides
        ]
        return {"sides": sides, "difference": self.difference}


def _side_text(report: Versus, side: Table, say: Wording) -> str:
    name = name_of(report.dimension, side.query.filters[-1].named[0], say)
    return paired(name, figure(side.query.lead, side.value, say))


def _verdict(report: Versus, say: Wording) -> Passage:
    table, first, lead = report.table, report.sides[0], report.table.query.lead
    shared = replace(table.query, filters=first.query.filters[:-1])
    what, best = title(lead_name(table, say, "asked"), table, say, shared), figure(lead, first.value, say)
    if report.difference is None:
        return Passage(f"{what}. {say('answers.compare.unlike')}")
    is_a_pair = len(report.sides) == 2
    if not report.difference.amount:
        return Passage(
            say("answers.compare.tie" if is_a_pair else "answers.compare.first_two", title=what, value=best), best
        )
    leader, gap = (
        name_of(report.dimension, first.query.filters[-1].named[0], say),
        size_of_change(lead, report.difference, say),
    )
    key = "answers.compare.highest" if is_bad(lead) else "answers.compare.leads"
    return Passage(say(key, title=what, leader=leader, change=gap), gap)
