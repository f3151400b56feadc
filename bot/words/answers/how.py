"""«Как посчитано»: the arithmetic, the definitions, the dates and the age of the data."""

from collections.abc import Sequence
from datetime import datetime

from bot.shop.reports import SALES_METRICS, InterestReport, OrdersReport, RankingReport, Report, SalesReport
from bot.words.answers.framing import headed
from bot.words.wording import Wording, paragraphs


def how_text(reports: Sequence[Report], focus: Sequence[str], say: Wording) -> str:
    """Empty where there is nothing to explain, as for a price."""
    sums, rules, days = [], [], []
    for report in reports:
        match report:
            case SalesReport(coverage="full" | "partial"):
                title = headed(report, say("answers.how.headline", period=report.period), say)
                sums.append(f"{title}\n{say('answers.how.sum', **vars(report))}")
                rules += [*(metric for metric in focus if metric in SALES_METRICS and metric != "revenue"), "statuses"]
            case RankingReport(coverage="full" | "partial"):
                rules += [report.by, "statuses"]
            case OrdersReport():
                rules.append("open_orders")
            case InterestReport(coverage="full" | "partial"):
                rules.append("interest")
        if period := getattr(report, "period", None):
            days.append(say("answers.how.days", zone=report.source.timezone, period=period))
    if not rules:
        return ""
    return paragraphs(*sums, *(say(f"answers.how.{rule}") for rule in dict.fromkeys(rules)), list(dict.fromkeys(days)))


def age_text(loaded: datetime, now: datetime, say: Wording) -> str:
    minutes = max(1, int((now.replace(tzinfo=None) - loaded).total_seconds()) // 60)
    unit, size = ("minutes", 1) if minutes < 60 else ("hours", 60) if minutes < 48 * 60 else ("whole_days", 24 * 60)
    return say("answers.how.age", moment=loaded, age=say(f"answers.how.{unit}", count=minutes // size))
