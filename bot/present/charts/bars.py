"""Charts of level bars: a ranking, and the statement's waterfall."""

import textwrap
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bot.present.chart_choice import MAX_RANKED, Waterfall
from bot.present.charts.canvas import BLUE, FAINT, GREEN, MUTED, PALE, RED, new_chart, scope_line, shortened
from bot.present.lists import breakdown_name
from bot.present.phrases import compared_days, compared_part
from bot.present.rows import row_details, row_figure, row_label
from bot.present.statement import name_in, telling_lines
from bot.query.statement import StatementLine
from bot.query.table import Row, Table
from bot.shop.stored import percent
from bot.words.wording import Wording, capitalised

_LETTERS_IN_A_ROW, _LETTERS_IN_A_LINE = 44, 20
_REMARK_LETTER = 0.02  # of the chart's width


def ranking(table: Table, say: Wording) -> Figure:
    """A name and its figure stand above the bar, and take none of its room."""
    rows = table.rows[:MAX_RANKED]
    chart, axes = new_chart(*_ranking_words(table, len(rows), say), 0.2 + 0.58 * len(rows))
    across, lengths = axes.get_yaxis_transform(), [_length(table, row) for row in rows]
    remarks = [_remark(table, row, say) for row in rows]
    for place, (row, length, remark) in enumerate(zip(rows, lengths, remarks, strict=True)):
        axes.barh(place, length, 0.3, color=RED if length < 0 else PALE if row.is_unfinished else BLUE)
        shown = row_figure(table, row, say)
        name = shortened(row_label(table, row, say), _LETTERS_IN_A_ROW - len(shown) - 2)
        axes.text(0, place - 0.25, name, transform=across)
        axes.text(1, place - 0.25, shown, transform=across, ha="right", fontweight="bold")
        axes.text(1, place + 0.02, remark, transform=across, ha="right", va="center", fontsize=9.5, color=MUTED)
    _fit(axes, lengths, kept_free=min(0.5, _REMARK_LETTER * max(map(len, remarks))))
    axes.set_ylim(len(rows) - 0.65, -0.65)
    return chart


def _ranking_words(table: Table, count: int, say: Wording) -> tuple[str, str]:
    query, name = table.query, breakdown_name(table, say)
    cut = say("answers.chart.cut", count=count, total=table.matched) if count < table.matched else ""
    if not (query.by_change and table.comparison):
        return name, scope_line(table, [cut], say)
    against = say("answers.chart.against", period=compared_days(table.comparison.period, say))
    return say("answers.chart.change", name=name), scope_line(table, [against, cut], say, compared_part(table))


def _length(table: Table, row: Row) -> float:
    value = row.change.amount if table.query.by_change and row.change else row.figures[table.query.lead]
    return float(value or 0)


def _remark(table: Table, row: Row, say: Wording) -> str:
    """A bar has room for one: its share, its stock, its earlier figure, or that it is unfinished."""
    if row.is_unfinished:
        return say("answers.rows.unfinished")
    return next(iter(row_details(table, row, say)), "")


def _fit(axes: Axes, ends: Sequence[float], kept_free: float = 0) -> None:
    low, high = min(0, *ends), max(0, *ends)
    axes.set_xlim(low, low + ((high - low) / (1 - kept_free) or 1))
    axes.set_axis_off()


def waterfall(drawing: Waterfall, say: Wording) -> Figure:
    """The text beside it has the sums, so the picture gives each line as a share of revenue."""
    table = drawing.table
    lines = [line for line in telling_lines(drawing.lines) if line.name != "rounding"]
    revenue = next((line.amount for line in lines if line.name == "revenue"), Decimal(0))
    scope = scope_line(table, [say("answers.chart.of_revenue")] if revenue > 0 else [], say)
    chart, axes = new_chart(drawing.name(say), scope, 0.2 + 0.33 * len(lines))
    across, spans = axes.get_yaxis_transform(), _spans(lines)
    for place, (line, (start, end)) in enumerate(zip(lines, spans, strict=True)):
        axes.barh(place, end - start, 0.62, start, color=_colour(line))
        axes.axhline(place + 0.5, color=FAINT, linewidth=0.6)
        weight, amount = ("bold", line.amount) if line.is_subtotal else ("normal", -line.amount)
        name = capitalised(name_in(table, line, say))
        shown = say.percent(percent(amount, revenue) or 0) if revenue > 0 else say.money(amount)
        words: dict[str, Any] = {"transform": across, "va": "center", "fontweight": weight, "fontsize": 10.5}
        axes.text(-0.03, place, textwrap.fill(name, _LETTERS_IN_A_LINE), ha="right", linespacing=0.9, **words)
        axes.text(1.03, place, shown, **words)
    _fit(axes, [end for span in spans for end in span])
    axes.set_ylim(len(lines) - 0.5, -0.5)
    return chart


def _spans(lines: Sequence[StatementLine]) -> list[tuple[float, float]]:
    """A subtotal stands on zero, and what is taken off hangs from where the line before it ended."""
    spans, reached = [], 0.0
    for line in lines:
        span = (0.0, float(line.amount)) if line.is_subtotal else (reached, reached - float(line.amount))
        spans.append(span)
        reached = span[1]
    return spans


def _colour(line: StatementLine) -> str:
    if line.is_subtotal:
        return BLUE if line.amount >= 0 else RED
    return RED if line.amount > 0 else GREEN
