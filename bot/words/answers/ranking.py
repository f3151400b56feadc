"""A ranking in words."""

from bot.shop.reports import RankingReport, RankRow
from bot.words.answers.framing import compared, gaps, headed, no_data, profit_notes
from bot.words.wording import Wording, paragraphs


def ranking_text(report: RankingReport, say: Wording) -> str:
    if report.coverage == "none":
        return no_data(report.period, report.source, say)
    if report.lacks == "previous":
        return say("answers.sales.incomparable", period=report.compared_with)
    if report.lacks:
        return say("answers.sales.no_cost" if report.lacks == "cost" else f"answers.ranking.lacks.{report.lacks}")
    rows = [f"{place}. {rank_line(report, row, say)}" for place, row in enumerate(report.rows, 1)]
    return paragraphs(
        [headed(report, ranking_title(report, say), say) + ":", *(rows or [say("answers.ranking.empty")])],
        [
            say("answers.ranking.against", period=compared(report.compared_with, say)) if report.compared_with else "",
            *(profit_notes(report.no_cost_percent, say) if report.by == "profit" else []),
            *gaps(report.period, report.source, say),
        ],
    )


def ranking_title(report: RankingReport, say: Wording) -> str:
    if report.by in ("refunds", "stock_days"):
        return say(f"answers.ranking.{report.by}.{report.direction}", period=report.period)
    who, by = say(f"answers.ranking.{report.direction}.{report.level}"), say(f"answers.ranking.by.{report.by}")
    return say("answers.ranking.headline", who=who, by=by, period=report.period)


def rank_name(report: RankingReport, row: RankRow, say: Wording) -> str:
    """The code is added where two rows share a name."""
    twins = sum(other.name == row.name for other in report.rows) > 1
    return f"{row.name} ({row.sku})" if twins else row.name or say("answers.no_category")


def rank_value(report: RankingReport, row: RankRow, say: Wording) -> str:
    match report.by:
        case "units":
            return say("answers.sales.pieces", count=row.value)
        case "stock_days":
            return say("answers.ranking.lasts" if (row.stock or 0) > 0 else "answers.ranking.sold_out", days=row.value)
    return say.signed(row.value) if report.by == "change" else say.figure(row.value)


def rank_line(report: RankingReport, row: RankRow, say: Wording) -> str:
    beside = {
        "revenue": say("answers.sales.pieces", count=row.units),
        "units": say.money(row.revenue),
        "stock_days": say("answers.ranking.left", count=row.stock) if (row.stock or 0) > 0 else "",
    }.get(report.by)
    return f"{rank_name(report, row, say)}: {rank_value(report, row, say)}" + (f" ({beside})" if beside else "")
