"""Why revenue changed: its three parts, and the products that moved it most."""

from collections.abc import Sequence

from bot.shop.reports import RankingReport, Report, SalesReport
from bot.words.answers.framing import compared, gaps, headed
from bot.words.answers.ranking import rank_line
from bot.words.answers.sales import sales_text, shown
from bot.words.wording import Wording, paragraphs


def why_text(reports: Sequence[Report], say: Wording) -> str:
    sales = next(report for report in reports if isinstance(report, SalesReport))
    if sales.causes is None:
        return sales_text(sales, ["revenue"], say)
    change, previous = sales.change["revenue"].amount, sales.previous
    trend = "up" if change > 0 else "down" if change < 0 else "same"
    headline = headed(sales, say(f"answers.why.{trend}", period=sales.period, change=abs(change)), say)
    against = say(
        "answers.why.against", now=sales.revenue, before=previous.revenue, period=compared(previous.period, say)
    )
    parts = [
        f"• {say(f'answers.why.{metric}')} ({shown(previous, metric, say)} → {shown(sales, metric, say)}): "
        + say.signed(amount)
        for metric, amount in sorted(vars(sales.causes).items(), key=lambda part: -abs(part[1]))
    ]
    rankings = [report for report in reports if isinstance(report, RankingReport)]
    rankings.sort(key=lambda report: (report.direction == "top") != (change > 0))
    return paragraphs(
        [f"{headline}:", against],
        [say("answers.why.parts"), *parts],
        *(_movers(report, say) for report in rankings),
        gaps(sales.period, sales.source, say),
    )


def _movers(report: RankingReport, say: Wording) -> list[str]:
    sign = 1 if report.direction == "top" else -1
    rows = [f"• {rank_line(report, row, say)}" for row in report.rows if row.value * sign > 0]
    return [say(f"answers.why.{report.direction}"), *rows] if rows else []
