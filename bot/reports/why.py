"""Why a figure changed: the parts that sum to the change exactly, and the products and channels that moved most."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Self

from bot.ask import Ask
from bot.present.caveats import closing_notes, warnings
from bot.present.phrases import (
    Passage,
    compared_days,
    compared_part,
    figure,
    row_name,
    signed,
    size_of,
    title,
    trend_of,
)
from bot.present.totals import lead_name, left_out_line, not_compared, total_passage
from bot.query.coverage import channels_of, last_whole_week
from bot.query.metrics import METRICS
from bot.query.query import Direction
from bot.query.statement import LINES, STEPS, revenue_causes
from bot.query.table import Comparison, Row, Table
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.words.wording import Wording, capitalised

MOVERS = 3
_ZERO = Decimal("0.00")
# The more of these, the more of the figure. Every other part of a change is something taken off.
_ADDED = ("revenue", "orders", "average_order")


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
        beside = (
            *query.beside_total,
            "orders",
            "average_order",
            "revenue",
            "refunds",
            *(LINES if lead in STEPS else ()),
        )
        table = books.table(replace(query, beside_total=beside))
        comparison = table.comparison
        if not comparison or lead not in comparison.changes:
            return cls(table, {})
        parts = _parts(lead, comparison)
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
        trend, size = trend_of(change.amount), size_of(lead, change, say)
        what = title(lead_name(table, say, "asked"), table, say, compared_part(table))
        passage = Passage(say(f"answers.why.{trend}", title=what, change=size), size if change.amount else "")
        now, before = figure(lead, comparison.now[lead], say), figure(lead, comparison.before[lead], say)
        passage.first = [
            say("answers.why.against", now=now, before=before, period=compared_days(comparison.period, say)),
            left_out_line(comparison, say),
            *warnings(table, say),
        ]
        parts = sorted((part for part in self.parts.items() if part[1]), key=lambda part: -abs(part[1]))
        causes = [f"• {_cause(name, amount, comparison, say)}: {signed(lead, amount, say)}" for name, amount in parts]
        passage.more = [say("answers.why.parts"), *causes] if causes else []
        passage.more += [*_movers("product", self.products, table, say), *_movers("channel", self.channels, table, say)]
        passage.notes = closing_notes(table, say)
        return passage

    def analysis(self) -> dict[str, Any]:
        def movers(rows: tuple[Row, ...]) -> list[dict[str, Any]]:
            return [{"name": row.keys[0].name, "change": row.change} for row in rows]

        return {"parts": self.parts, "products": movers(self.products), "channels": movers(self.channels)}


def _parts(lead: str, comparison: Comparison) -> dict[str, Decimal]:
    if lead == "revenue":
        return revenue_causes(comparison)
    if lead not in STEPS or lead == "gross":
        return {}
    now, before = comparison.now, comparison.before

    def change(name: str) -> Decimal:
        return Decimal(now[name] or _ZERO) - (before[name] or _ZERO)

    taken = [name for name in LINES[LINES.index("revenue") : LINES.index(lead)] if name not in STEPS]
    parts = {"revenue": change("revenue")} | {name: -change(name) for name in taken}
    parts["uncosted" if now.get("no_cost_percent") else "rounding"] = change(lead) - sum(parts.values())
    return {name: amount for name, amount in parts.items() if amount}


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


def _cause(name: str, amount: Decimal, comparison: Comparison, say: Wording) -> str:
    if name == "rounding":
        return say("answers.statement.rounding")
    trend = trend_of(amount if name in _ADDED else -amount)
    cause = say(f"answers.why.cause.{trend}", of=say(f"answers.why.of.{name}"))
    if name not in ("orders", "average_order") or None in (comparison.before[name], comparison.now[name]):
        return cause
    before, now = figure(name, comparison.before[name], say), figure(name, comparison.now[name], say)
    return f"{cause} {say('answers.why.from_to', before=before, now=now)}"
