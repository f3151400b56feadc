"""What needs the owner's attention, and the morning digest that ends with it."""

from collections.abc import Sequence

from bot.shop.reports import InterestReport, OrdersReport, RankingReport, Report, SalesReport
from bot.words.answers.framing import profit_notes
from bot.words.answers.orders import order_line, orders_total
from bot.words.answers.ranking import rank_line
from bot.words.answers.sales import sales_text
from bot.words.wording import Wording, paragraphs

RUNS_OUT_WITHIN_DAYS = 10
LISTED = 3


def attention_text(reports: Sequence[Report], say: Wording) -> str:
    sections, unchecked = [], []
    for report in reports:
        match report:
            case OrdersReport():
                sections.append(_stuck(report, say))
                unchecked += ["orders"] if report.coverage == "none" else []
            case RankingReport():
                sections.append(_running_out(report, say) if report.by == "stock_days" else _losses(report, say))
                lacking = report.lacks or report.coverage == "none"
                unchecked += ["stock" if report.by == "stock_days" else "cost"] if lacking else []
            case InterestReport():
                rows = [f"• {say('answers.attention.overlooked_row', **vars(row))}" for row in report.overlooked]
                sections.append([say("answers.attention.overlooked"), *rows] if rows else [])
                unchecked += ["views"] if report.bought_percent is None else []
    lacks = ", ".join(say(f"answers.attention.lacks.{what}") for what in unchecked)
    return paragraphs(
        say("answers.attention.headline" if any(sections) else "answers.attention.nothing"),
        *sections,
        say("answers.attention.unchecked", what=lacks) if lacks else "",
    )


def digest_text(reports: Sequence[Report], say: Wording) -> str:
    yesterday, month = (report for report in reports if isinstance(report, SalesReport))
    if yesterday.coverage == "none":
        data = yesterday.source.data
        stale = say("answers.digest.stale", last=data.last) if data else say("answers.no_orders")
        return paragraphs(say("answers.digest.headline"), stale)
    return paragraphs(
        say("answers.digest.headline"),
        *(sales_text(report, ["revenue"], say) for report in (yesterday, month) if report.coverage != "none"),
        attention_text(reports, say),
    )


def _stuck(report: OrdersReport, say: Wording) -> list[str]:
    if not report.count:
        return []
    title = say("answers.attention.stuck", days=report.older_than_days, total=orders_total(report, say))
    return [title, *(f"• {order_line(row, say)}" for row in report.orders[:LISTED])]


def _running_out(report: RankingReport, say: Wording) -> list[str]:
    short = sorted((row for row in report.rows if row.value <= RUNS_OUT_WITHIN_DAYS), key=lambda row: -row.revenue)
    rows = [f"• {rank_line(report, row, say)}" for row in short[:LISTED]]
    return [say("answers.attention.running_out"), *rows] if rows else []


def _losses(report: RankingReport, say: Wording) -> list[str]:
    # A product with more returns than sales shows a loss too, but it was not sold at one.
    rows = [f"• {rank_line(report, row, say)}" for row in report.rows if row.value < 0 < row.units]
    notes = " ".join(profit_notes(report.no_cost_percent, say))
    return [say("answers.attention.losses", period=report.period), *rows, notes] if rows else []
