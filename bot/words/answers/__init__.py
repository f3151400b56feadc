"""Answers written by code: any reports as a short text for a phone."""

from collections.abc import Sequence
from dataclasses import replace

from bot.shop.errors import ToolError
from bot.shop.reports import (
    InterestReport,
    OrdersReport,
    PriceReport,
    RankingReport,
    Report,
    SalesReport,
)
from bot.words.answers.attention import attention_text, digest_text
from bot.words.answers.goods import basket_text, interest_text, price_text
from bot.words.answers.orders import orders_text
from bot.words.answers.ranking import ranking_text
from bot.words.answers.sales import sales_text
from bot.words.answers.why import why_text
from bot.words.plan import Plan, ToolCall
from bot.words.wording import Wording, paragraphs


def in_currency_of(reports: Sequence[Report], say: Wording) -> Wording:
    return replace(say, currency=reports[0].source.currency) if reports else say


def write_answer(plan: Plan, made: Sequence[ToolCall], say: Wording) -> str:
    """The answer without its footer."""
    if plan.view == "hello":
        return paragraphs(say("answers.hello"), examples(say))
    if plan.view in ("thanks", "read_only"):
        return say(f"answers.{plan.view}")
    reports = [call.report for call in made if call.report]
    say = in_currency_of(reports, say)
    errors = dict.fromkeys(error_text(call.error, say) for call in made if call.error)
    views = {"why": why_text, "attention": attention_text, "digest": digest_text}
    if plan.view in views and not errors:
        return views[plan.view](reports, say)
    return paragraphs(*dict.fromkeys(report_text(report, plan.focus, say) for report in reports), *errors)


def examples(say: Wording) -> list[str]:
    return [f"• {question}" for question in say("answers.examples").splitlines()]


def report_text(report: Report, focus: Sequence[str], say: Wording) -> str:
    match report:
        case SalesReport():
            return sales_text(report, focus, say)
        case RankingReport():
            return ranking_text(report, say)
        case OrdersReport():
            return orders_text(report, say)
        case InterestReport():
            return interest_text(report, focus, say)
        case PriceReport():
            return price_text(report, focus, say)
    return basket_text(report, say)


def error_text(error: ToolError, say: Wording) -> str:
    details = error.details
    if error.code == "ambiguous":
        found = details["candidates"]
        names = [f"{item['name']} ({item['sku']})" if "sku" in item else item["name"] for item in found]
        more = details["matches"] - len(found)
        lines = [say("answers.error.ambiguous", **details), *(f"{n}. {name}" for n, name in enumerate(names, 1))]
        return paragraphs([*lines, say("answers.error.more", count=more) if more else ""])
    if error.code == "unknown":
        known = say("answers.error.known", names=", ".join(details["known"])) if details.get("known") else ""
        return paragraphs([say(f"answers.error.unknown.{details['what']}", **details), known])
    if error.code == "unavailable":
        reason = details["reason"]
        return say("answers.error.no_price", **details) if reason == "no_price" else say(f"failures.{reason}")
    if error.code == "invalid_quantity":
        return say("answers.error.invalid_quantity")
    return say("answers.error.period" if details.get("what") == "period" else "answers.error.other")
