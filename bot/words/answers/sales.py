"""A sales report in words."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal

from bot.shop.reports import SALES_METRICS, WEEKDAYS, SalesReport, SeriesRow
from bot.words.answers.framing import compared, gaps, headed, no_data, profit_notes
from bot.words.wording import Wording, capitalised, paragraphs

LISTED_ROWS = 31
SUMMARY = ("revenue", "orders", "average_order", "units", "refunds", "profit")
_A_MONDAY = date(2024, 1, 1)


def sales_text(report: SalesReport, focus: Sequence[str], say: Wording) -> str:
    if report.coverage == "none":
        return no_data(report.period, report.source, say)
    asked = [metric for metric in focus if metric in SALES_METRICS]
    lead = (asked or SUMMARY)[0]
    headline = say(
        "answers.sales.headline", metric=_name(lead, say), period=report.period, value=shown(report, lead, say)
    )
    others = _beside(report, lead, asked)
    return paragraphs(
        [headed(report, headline, say), _comparison(report, lead, say), *_shares(report, lead, say)],
        [f"{capitalised(_name(metric, say))}: {shown(report, metric, say)}" for metric in others],
        _series(report, series_metric(focus, report), say),
        [*_notes(report, [lead, *others], say), *gaps(report.period, report.source, say)],
    )


def shown(holder: object, metric: str, say: Wording) -> str:
    value: Decimal | int | None = getattr(holder, metric)
    if value is None:
        return say("answers.sales.unknown")
    return say("answers.sales.pieces", count=value) if metric == "units" else say.figure(value)


def series_metric(focus: Sequence[str], report: SalesReport) -> str:
    """The asked metric, if the rows have it."""
    asked = (metric for metric in focus if any(getattr(row, metric, None) is not None for row in report.rows))
    return next(asked, "revenue")


def row_label(report: SalesReport, row: SeriesRow, say: Wording, weekday: str = "EEEE") -> str:
    match report.group_by:
        case "day":
            return say.date(date.fromisoformat(row.key), "d MMM, E" if len(report.rows) < 300 else "d MMM y")
        case "week":
            first = max(date.fromisoformat(row.key), report.period.first)
            return say("answers.series.week_of", day=say.date(first, "d MMM" if len(report.rows) < 50 else "d MMM y"))
        case "month":
            return say.date(date.fromisoformat(f"{row.key}-01"), "LLLL y")
        case "weekday":
            return say.date(_A_MONDAY + timedelta(WEEKDAYS.index(row.key)), weekday)
    return say.channel(row.key) if report.group_by == "channel" else row.key


def _name(metric: str, say: Wording) -> str:
    return say(f"answers.metric.{metric}")


def _beside(report: SalesReport, lead: str, asked: Sequence[str]) -> list[str]:
    """The other asked metrics, then the few that put the first in context."""
    if report.rows:
        usual = []
    elif not asked:
        usual = list(SUMMARY)
    elif lead in ("revenue", "orders", "units", "average_order"):
        usual = ["revenue", "orders", "units" if report.product or report.category else "average_order"]
        usual += ["units", *(["refunds"] if report.refunds else [])] if lead == "revenue" else []
    else:
        usual = ["revenue"]
    known = [metric for metric in usual if getattr(report, metric) is not None]
    return [metric for metric in dict.fromkeys([*asked, *known]) if metric != lead]


def _comparison(report: SalesReport, metric: str, say: Wording) -> str:
    other = compared(report.previous.period, say)
    if not report.change:
        return "" if report.period.unit == "all" else say("answers.sales.incomparable", period=report.previous.period)
    if (delta := report.change.get(metric)) is None:
        return ""
    if not delta.amount:
        return say("answers.sales.same", period=other)
    change = say.percent(abs(delta.percent)) if delta.percent else say.figure(max(delta.amount, -delta.amount))
    key = "answers.sales.more" if delta.amount > 0 else "answers.sales.less"
    return say(key, change=change, period=other, before=shown(report.previous, metric, say))


def _shares(report: SalesReport, metric: str, say: Wording) -> list[str]:
    share = {"refunds": report.refunds_percent, "discounts": report.discounts_percent}.get(metric)
    returned = metric in ("refunds", "units") and report.returned_units
    return [
        say("answers.sales.share_of_sales", share=share) if share else "",
        say(f"answers.sales.{'net_of_' if metric == 'units' else ''}returned", count=returned) if returned else "",
        say("answers.sales.margin", share=report.margin_percent)
        if metric == "profit" and report.margin_percent
        else "",
    ]


def _notes(report: SalesReport, metrics: Sequence[str], say: Wording) -> list[str]:
    notes = []
    if "profit" in metrics:
        notes += [say("answers.sales.no_cost")] if report.profit is None else profit_notes(report.no_cost_percent, say)
    if "new_customers" in metrics and report.new_customers is None:
        notes.append(say("answers.sales.no_customers"))
    if report.group_by == "hour" and (report.orders or 0) > 1 and report.rows[0].orders == report.orders:
        notes.append(say("answers.sales.no_times"))
    if not (report.orders or report.product or report.category) and report.period.days > 1:
        notes.append(say("answers.sales.silence"))
    return notes


def _series(report: SalesReport, metric: str, say: Wording) -> list[str]:
    if not report.rows:
        return []

    def line(row: SeriesRow) -> str:
        share = say.percent(row.share_percent) if report.group_by == "channel" and row.share_percent else ""
        note = say("answers.series.unfinished") if row.unfinished else share if metric == "revenue" else ""
        return f"{row_label(report, row, say)}: {shown(row, metric, say)}" + (f" ({note})" if note else "")

    title = capitalised(f"{say(f'answers.column.{metric}')} {say(f'answers.series.{report.group_by}')}:")
    listed = [row for row in report.rows if report.group_by != "hour" or row.orders or row.revenue]
    whole = [row for row in listed if not row.unfinished and getattr(row, metric) is not None]
    whole.sort(key=lambda row: Decimal(getattr(row, metric)))
    extremes = [
        say(f"answers.series.{end}", key=row_label(report, row, say), value=shown(row, metric, say))
        for end, row in ((("best", whole[-1]), ("worst", whole[0])) if len(whole) > 3 else ())
    ]
    return [title, *extremes, *(map(line, listed) if len(listed) <= LISTED_ROWS else [say("answers.series.too_long")])]
