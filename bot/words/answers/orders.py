"""A list of orders in words."""

from bot.shop.reports import OrderRow, OrdersReport
from bot.words.answers.framing import gaps, no_data
from bot.words.wording import Wording, capitalised, paragraphs

LISTED = 5


def orders_text(report: OrdersReport, say: Wording) -> str:
    if report.coverage == "none":
        return no_data(report.period, report.source, say)
    if report.number:
        several = len(report.orders) > 1
        lines = [
            order_line(row, say, "one") + (f" ({say.channel(row.channel)})" if several else "") for row in report.orders
        ]
        return paragraphs(lines) or capitalised(say("answers.orders.none"))
    status = report.status and say("answers.orders.with_status", status=say(f"answers.status.{report.status}"))
    conditions = [
        status or say("answers.orders.in_progress"),
        say("answers.orders.older", days=report.older_than_days) if report.older_than_days else "",
        say("answers.orders.placed", period=report.period) if report.period else "",
    ]
    total = orders_total(report, say) if report.count else say("answers.orders.none")
    statuses = [
        f"• {say(f'answers.status.{row.status}')}: {say('answers.orders.total', count=row.count, amount=row.amount)}"
        for row in report.statuses
        if not report.status
    ]
    oldest = [f"• {order_line(row, say)}" for row in report.orders[:LISTED]]
    return paragraphs(
        [capitalised(f"{', '.join(filter(None, conditions))}: {total}"), *statuses],
        [say("answers.orders.oldest"), *oldest] if oldest else [],
        gaps(report.period, report.source, say),
    )


def orders_total(report: OrdersReport, say: Wording) -> str:
    return say("answers.orders.total", count=report.count, amount=report.amount)


def order_line(row: OrderRow, say: Wording, form: str = "row") -> str:
    placed = say.date(row.placed, "d MMMM" if row.age_days < 300 else "d MMMM y")
    status = say(f"answers.status.{row.status}")
    return say(f"answers.orders.{form}", number=row.number, placed=placed, amount=row.amount, status=status)
