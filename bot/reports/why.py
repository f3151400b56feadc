"""Why a figure changed: the parts that sum to the change exactly, and the products and channels that moved most."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Self

from bot.ask import Ask
from bot.present.beside import figures_in_its_sum
from bot.present.caveats import closing_notes, warnings
from bot.present.phrases import (
    Passage,
    compared_days,
    compared_part,
    figure,
    metric_text,
    row_name,
    signed,
    size_of_change,
    title,
    trend_of,
)
from bot.present.totals import lead_name, left_out_line, not_compared, shared_days_line, total_passage
from bot.query.causes import causes_of, figures_behind, units_in_an_order
from bot.query.coverage import channels_of, last_whole_week
from bot.query.metrics import METRICS
from bot.query.query import Direction
from bot.query.table import Comparison, Row, Table
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.shop.stored import rounded
from bot.words.wording import Wording, capitalised, has_text

MOVERS = 3
# The more of these, the more of the figure. Every other part of a change is something taken off.
_ADDED = ("revenue", "orders", "average_order", "basket", "prices", "mix")


@dataclass(frozen=True)
class Why(TableReport, kind="why"):
    purpose = "causes of a change"
    takes = (*SCOPE, "metrics", "compare")

    parts: dict[str, Decimal]
    products: tuple[Row, ...] = ()
    channels: tuple[Row, ...] = ()

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = books.query(replace(ask, compare=ask.compare or "previous"), period="last_week")
        if not ask.period and (week := last_whole_week(channels_of(books.shop.about, query), books.assumed.now)):
            query = replace(query, period=week)
        lead = query.lead
        table = books.table(replace(query, beside_total=(*query.beside_total, *figures_behind(lead))))
        comparison = table.comparison
        if not comparison or lead not in comparison.changes:
            return cls(table, {})
        parts = causes_of(books.shop, table, comparison)
        if not METRICS[lead].adds_up:
            return cls(table, parts)
        change = comparison.changes[lead].amount
        end: Direction = "bottom" if change < 0 else "top"

        def movers(dimension: str) -> tuple[Row, ...]:
            ranking = replace(query, by=(dimension,), by_change=True, order=end, limit=MOVERS)
            rows = books.table(replace(ranking, beside_total=())).rows
            if len(rows) < 2:
                return ()  # the only channel explains nothing
            return tuple(row for row in rows if row.change and row.change.amount * change > 0)

        return cls(table, parts, movers("product"), movers("channel"))

    def text_of_figures(self, say: Wording) -> Passage:
        table, lead, comparison = self.table, self.table.query.lead, self.table.comparison
        if comparison is None or lead not in comparison.changes:
            passage = total_passage(table, say)
            passage.first.insert(0, not_compared(comparison, lead, say) if comparison else "")
            return passage
        change = comparison.changes[lead]
        trend, size = trend_of(change.amount), size_of_change(lead, change, say)
        what = title(lead_name(table, say, "asked"), table, say, compared_part(table))
        passage = Passage(say(f"answers.why.{trend}", title=what, change=size), size if change.amount else "")
        now, before = figure(lead, comparison.now[lead], say), figure(lead, comparison.before[lead], say)
        passage.first = [
            say("answers.why.against", now=now, before=before, period=compared_days(comparison.period, say)),
            left_out_line(comparison, say),
            *warnings(table, say),
            *shared_days_line(table, say),
        ]
        parts = sorted((part for part in self.parts.items() if part[1]), key=lambda part: -abs(part[1]))
        causes = [
            f"• {_cause(name, amount, comparison, lead, say)}: {signed(lead, amount, say)}" for name, amount in parts
        ]
        passage.more = [say("answers.why.parts"), *causes] if causes else _what_it_rests_on(comparison, lead, say)
        passage.more += [*_movers("product", self.products, table, say), *_movers("channel", self.channels, table, say)]
        passage.notes = closing_notes(table, say)
        return passage

    def analysis(self) -> dict[str, Any]:
        def movers(rows: tuple[Row, ...]) -> list[dict[str, Any]]:
            return [{"name": row.keys[0].name, "change": row.change} for row in rows]

        return {"parts": self.parts, "products": movers(self.products), "channels": movers(self.channels)}


def _movers(dimension: str, rows: Sequence[Row], table: Table, say: Wording) -> list[str]:
    """All of them moved the same way as the total."""
    changes = {row.keys[0]: row.change.amount for row in rows if row.change}
    if not changes:
        return []
    plural = capitalised(say(f"metrics.dimension.{dimension}.plural"))
    lines = [
        f"• {row_name(dimension, key, table.period, say)}: {signed(table.query.lead, amount, say)}"
        for key, amount in changes.items()
    ]
    return ["", say(f"answers.why.{trend_of(sum(changes.values()))}_most", plural=plural), *lines]


def _cause(name: str, amount: Decimal, comparison: Comparison, lead: str, say: Wording) -> str:
    if name == "rounding":
        return say("answers.statement.rounding")
    trend = trend_of(amount if name in _ADDED else -amount)
    if name == "mix":
        return say(f"answers.why.mix.{trend}")
    of = say(f"answers.why.of.{name}") if has_text(f"answers.why.of.{name}") else metric_text(name, say)
    cause = say(f"answers.why.{'share' if lead == 'margin' else 'cause'}.{trend}", of=of)
    if name == "basket":
        before, now = (say.number(rounded(units_in_an_order(one), 2)) for one in (comparison.before, comparison.now))
        return f"{cause} {say('answers.why.from_to', before=before, now=now)}"
    is_counted = name in ("orders", "average_order") and None not in (comparison.before[name], comparison.now[name])
    return f"{cause} {_from_to(name, comparison, say)}" if is_counted else cause


def _from_to(metric: str, comparison: Comparison, say: Wording) -> str:
    before, now = figure(metric, comparison.before[metric], say), figure(metric, comparison.now[metric], say)
    return say("answers.why.from_to", before=before, now=now)


def _what_it_rests_on(comparison: Comparison, lead: str, say: Wording) -> list[str]:
    """A ratio with no parts of its own moved because one of its sides did."""
    sides = [name for name in figures_in_its_sum(lead) if name != lead and name in comparison.changes]
    lines = [f"• {metric_text(name, say)}: {_from_to(name, comparison, say)}" for name in sides]
    return [say("answers.why.sides"), *lines] if lines and not METRICS[lead].adds_up else []
