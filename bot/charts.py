"""A series or a ranking as a picture that reads on a phone. Loaded on first use, as matplotlib is slow to import."""

import io
import textwrap
import threading
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from babel.numbers import format_compact_decimal
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from bot.shop.reports import RankingReport, Report, SalesReport, SeriesRow
from bot.words.answers import in_currency_of
from bot.words.answers.framing import compared, subject
from bot.words.answers.ranking import rank_name, rank_value, ranking_title
from bot.words.answers.sales import row_label, series_metric, shown
from bot.words.plan import Plan
from bot.words.wording import Wording, capitalised

BLUE, PALE, GREY, RED, INK = "#2b6cb0", "#bcd4ee", "#8a919c", "#c8453c", "#1f2933"
WIDTH, DPI = 5.4, 200
MAX_BARS, MAX_RANKED = 62, 12
_TITLE_WIDTH = 42
# Without `parse_math` off, a name with two dollar signs would be typeset as a formula.
_STYLE = {"font.size": 11.5, "text.parse_math": False, "text.color": INK, "axes.edgecolor": GREY, "hatch.color": BLUE}
_drawing = threading.Lock()  # matplotlib's settings are global


def chart_png(reports: Sequence[Report], plan: Plan, say: Wording) -> bytes | None:
    """The first series or ranking among the reports; None where there is nothing to draw."""
    say = in_currency_of(reports, say)
    drawable = (report for report in reports if isinstance(report, SalesReport | RankingReport) and report.rows)
    report = next(drawable, None) if plan.view == "reports" else None
    if report is None:
        return None
    with _drawing, rc_context(_STYLE):  # type: ignore[arg-type]
        figure = _series(report, plan.focus, say) if isinstance(report, SalesReport) else _ranking(report, say)
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=DPI)
        figure.clear()
    return picture.getvalue()


def _figure(report: Report, title: str, height: float, say: Wording) -> tuple[Figure, Axes]:
    parts = [title, textwrap.shorten(subject(report, say), 2 * _TITLE_WIDTH - 10, placeholder="…")]
    parts[0] += f" ({say('telegram.chart.demo')})" if report.source.demo else ""
    lines = [line for part in parts for line in textwrap.wrap(capitalised(part), _TITLE_WIDTH)]
    figure = Figure(figsize=(WIDTH, height + 0.25 * len(lines)), layout=ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.08))
    figure.suptitle("\n".join(lines), x=0.02, ha="left", fontsize=13, fontweight="bold")
    return figure, figure.add_subplot()


def _series(report: SalesReport, focus: Sequence[str], say: Wording) -> Figure:
    metric, rows = series_metric(focus, report), report.rows
    what = f"{say(f'answers.column.{metric}')} {say(f'answers.series.{report.group_by}')}"
    figure, axes = _figure(report, f"{what}, {say.days(report.period)}", 3.9, say)
    values = [_height(getattr(row, metric)) for row in rows]
    earlier = [_height(row.previous_revenue) for row in rows]
    has_earlier = metric == "revenue" and any(row.previous_revenue is not None for row in rows)
    side_by_side = has_earlier and len(rows) <= 14
    width, shift = (0.4, 0.2) if side_by_side else (0.75, 0)
    if len(rows) <= MAX_BARS:
        colours = [
            PALE if row.unfinished else RED if value < 0 else BLUE for row, value in zip(rows, values, strict=True)
        ]
        hatches = ["////" if row.unfinished else "" for row in rows]
        bars = axes.bar([place + shift for place in range(len(rows))], values, width, color=colours, hatch=hatches)
        if len(rows) <= 3:
            axes.bar_label(bars, [shown(row, metric, say) for row in rows], padding=3, fontsize=10)
    else:
        whole = [float("nan") if row.unfinished else value for row, value in zip(rows, values, strict=True)]
        axes.plot(whole, color=BLUE, linewidth=1.2, zorder=3)
        partial = [(place, values[place]) for place, row in enumerate(rows) if row.unfinished]
        axes.scatter(
            [place for place, _ in partial], [value for _, value in partial], color=PALE, edgecolor=BLUE, zorder=4
        )
    if side_by_side:
        axes.bar([place - shift for place in range(len(rows))], earlier, width, color=GREY, alpha=0.55)
    elif has_earlier:
        axes.plot(earlier, color=GREY, linewidth=1.6 if len(rows) <= MAX_BARS else 0.8)
    _dress(axes, report, is_money=metric in ("revenue", "profit"), say=say)
    legend = [Patch(color=GREY, alpha=0.55, label=compared(report.previous.period, say))] if has_earlier else []
    if any(row.unfinished for row in rows):
        legend.append(Patch(facecolor=PALE, hatch="////", label=say("answers.series.unfinished")))
    if legend:
        figure.legend(handles=legend, loc="outside lower left", frameon=False, fontsize=10)
    return figure


def _height(value: Decimal | int | None) -> float:
    """No data leaves a gap, and not a bar of zero."""
    return float("nan") if value is None else float(value)


def _dress(axes: Axes, report: SalesReport, *, is_money: bool, say: Wording) -> None:
    def tick(value: float, _: int) -> str:
        short = format_compact_decimal(value, locale=say.language, fraction_digits=2).replace("-", "−")
        return say.money(Decimal(0)).replace("0", short) if is_money else say.number(round(value))

    rows = report.rows
    step = 1 if (len(rows) <= 7 and report.group_by != "month") or len(rows) <= 5 else -(-len(rows) // 5)
    step = 4 if report.group_by == "hour" else step
    axes.set_xticks(range(0, len(rows), step), [_tick(report, row, say) for row in rows[::step]], fontsize=10)
    axes.set_xlim(-0.7, len(rows) - 0.3)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.yaxis.set_major_formatter(FuncFormatter(tick))
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.margins(y=0.1)
    axes.grid(axis="y", color="#e4e7eb")
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "left", "bottom"]].set_visible(False)
    axes.tick_params(axis="y", length=0, labelsize=10)


def _tick(report: SalesReport, row: SeriesRow, say: Wording) -> str:
    if report.group_by in ("day", "week"):
        day = max(date.fromisoformat(row.key), report.period.first)
        second = "y" if report.period.days > 300 else "E" if report.group_by == "day" else ""
        return f"{say.date(day, 'd MMM').rstrip('.')}\n{say.date(day, second) if second else ''}".strip()
    if report.group_by == "month":
        return say.date(date.fromisoformat(f"{row.key}-01"), "LLL\ny")
    return row_label(report, row, say, weekday="E")[:12]


def _ranking(report: RankingReport, say: Wording) -> Figure:
    rows = report.rows[:MAX_RANKED]
    figure, axes = _figure(report, ranking_title(report, say), 0.4 + 0.6 * max(len(rows), 2), say)
    values = [float(row.value) for row in rows]
    axes.barh(range(len(rows)), values, 0.36, color=[RED if value < 0 else BLUE for value in values])
    # Names and figures stand above the bars, where a long name takes nothing from the bar's room.
    across = axes.get_yaxis_transform()
    for place, row in enumerate(rows):
        value, name = rank_value(report, row, say), rank_name(report, row, say)
        room = 42 - len(value) - sum(letter.isupper() for letter in name[:40]) // 5
        axes.text(0, place - 0.25, name if len(name) <= room else name[: room - 1].rstrip() + "…", transform=across)
        axes.text(1, place - 0.25, value, transform=across, ha="right", fontweight="bold")
    axes.set_ylim(max(len(rows), 2) - 0.6, -0.7)
    axes.set_xlim(min(0, *values), max(0, *values) if any(values) else 1)
    axes.set_axis_off()
    return figure
