"""The lines around the figures: whom they are about, what the data lacks, and the footer."""

from collections.abc import Sequence
from decimal import Decimal

from bot.shop.period import Period
from bot.shop.reports import (
    BasketReport,
    InterestReport,
    OrdersReport,
    PriceReport,
    RankingReport,
    Report,
    SalesReport,
    Source,
)
from bot.words.wording import Wording, capitalised


def subject(report: Report, say: Wording) -> str:
    names = {kind: getattr(report, kind, None) for kind in ("product", "category", "channel")}
    names["channel"] = names["channel"] and say.channel(names["channel"])
    return ", ".join(say(f"answers.{kind}", name=name) for kind, name in names.items() if name)


def headed(report: Report, headline: str, say: Wording) -> str:
    return "\n".join(capitalised(line) for line in (subject(report, say), headline) if line)


def no_data(period: Period | None, source: Source, say: Wording) -> str:
    return say("answers.no_data", period=period, data=source.data) if source.data else say("answers.no_orders")


def gaps(period: Period | None, source: Source, say: Wording) -> list[str]:
    known = period and period.coverage(source.data) == "partial" and period.overlap(source.data)
    channels = source.partial_channels.items()
    return [
        say("answers.partial", known=known) if known else "",
        *(say("answers.partial_channel", name=say.channel(name), known=days) for name, days in channels),
    ]


def compared(period: Period, say: Wording) -> str:
    return say("answers.sales.until", period=period) if period.until else say.days(period)


def profit_notes(no_cost_percent: Decimal | None, say: Wording) -> list[str]:
    costs = say("answers.sales.uncosted", share=no_cost_percent) if no_cost_percent else say("answers.sales.all_costed")
    return [say("answers.sales.no_delivery"), costs]


def caveats(reports: Sequence[Report], mentions_profit: bool, say: Wording) -> list[str]:
    """What code adds to a model's answer, because the model cannot be relied on to say it."""
    lines: list[str] = []
    for report in reports:
        if isinstance(report, PriceReport | BasketReport):
            continue
        lines += [no_data(report.period, report.source, say)] if report.coverage == "none" else []
        lines += gaps(report.period, report.source, say)
        counts_profit = isinstance(report, SalesReport) and mentions_profit and report.profit is not None
        ranks_profit = isinstance(report, RankingReport) and report.by == "profit" and report.rows
        if isinstance(report, SalesReport | RankingReport) and (counts_profit or ranks_profit):
            lines += profit_notes(report.no_cost_percent, say)
    return list(dict.fromkeys(lines))


def footer(reports: Sequence[Report], zone: str, say: Wording) -> list[str]:
    """What was counted, for which dates, and how fresh the data is."""
    if not reports:
        return []
    source = reports[0].source
    kinds = dict.fromkeys(_counted(report, say) for report in reports)
    scopes = [(subject(report, say), getattr(report, "period", None)) for report in reports]
    details = dict.fromkeys(", ".join(filter(None, (who, say.short(days) if days else ""))) for who, days in scopes)
    counted = ", ".join(filter(None, ("; ".join(kinds), "; ".join(filter(None, details)))))
    from_catalogue = all(isinstance(report, PriceReport | BasketReport) for report in reports)
    if source.data is None or from_catalogue:
        fresh = say("answers.footer.loaded", moment=source.as_of)
    elif source.as_of.date() == source.data.last:
        fresh = say("answers.footer.as_of", moment=source.as_of)
    else:
        fresh = say("answers.footer.through", day=source.data.last)
    return [
        say("answers.footer.line", counted=capitalised(counted), fresh=fresh),
        say("answers.footer.zone", zone=source.timezone) if source.timezone != zone else "",
    ]


def _counted(report: Report, say: Wording) -> str:
    if isinstance(report, RankingReport):
        return say("answers.footer.ranking", by=say(f"answers.ranking.by.{report.by}"))
    kinds: dict[type, str] = {SalesReport: "sales", OrdersReport: "orders", InterestReport: "interest"}
    return say(f"answers.footer.{kinds.get(type(report), 'prices')}")
