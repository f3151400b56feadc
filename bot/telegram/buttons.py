"""The buttons under an answer. Their data is `action:key:value`, where the key finds the answer in the bot's state."""

from dataclasses import asdict
from typing import Any

from aiogram.types import InlineKeyboardButton, InlineKeyboardMarkup

from bot.agent import AgentResult
from bot.telegram.state import State
from bot.words.answers import in_currency_of
from bot.words.answers.how import how_text
from bot.words.answers.sheet import csv_text
from bot.words.plan import Call, Plan
from bot.words.wording import Wording

PERIODS = ("yesterday", "week", "month", "last_month", "year")
_PERIODS_OF_SERIES = {
    "day": ("week", "month", "last_month"),
    "week": ("month", "quarter", "year"),
    "month": ("year", "all"),
}
_LABEL_LENGTH = 60


def _markup(rows: list[list[tuple[str, str]]]) -> InlineKeyboardMarkup | None:
    keyboard = [
        [InlineKeyboardButton(text=text[:_LABEL_LENGTH], callback_data=data) for text, data in row]
        for row in rows
        if row
    ]
    return InlineKeyboardMarkup(inline_keyboard=keyboard) if keyboard else None


def example_buttons(say: Wording) -> InlineKeyboardMarkup | None:
    return _markup(
        [[(question, f"example::{place}")] for place, question in enumerate(say("answers.examples").splitlines())]
    )


def buttons_for(result: AgentResult, state: State, say: Wording) -> InlineKeyboardMarkup | None:
    """The explanation and the file are made now, so that they match the answer even after the next import."""
    plan, reports = result.plan, result.reports
    if not plan.choices and (not reports or plan.view in ("attention", "digest")):
        return None
    say = in_currency_of(reports, say)
    how, csv = how_text(reports, plan.focus, say), csv_text(reports, say) if plan.view == "reports" else ""
    source = {"loaded": reports[0].source.as_of.isoformat(), "demo": reports[0].source.demo} if reports else {}
    key = state.keep_buttons({"question": result.question, "plan": asdict(plan), "how": how, "csv": csv, **source})
    names = list(plan.choices.values())
    choices = [
        [(name if names.count(name) == 1 else f"{code} {name}", f"choice:{key}:{place}")]
        for place, (code, name) in enumerate(plan.choices.items())
    ]
    periods = [(say(f"telegram.period.{period}"), f"period:{key}:{period}") for period in _other_periods(plan)]
    extras = [
        (say(f"telegram.button.{action}"), f"{action}:{key}:") for action, made in (("how", how), ("csv", csv)) if made
    ]
    return _markup(choices or [periods, extras])


def _other_periods(plan: Plan) -> list[str]:
    given = plan.calls[0].arguments if plan.calls else {}
    if "period" not in given or given.get("by") == "stock_days":
        return []
    offered = _PERIODS_OF_SERIES.get(given.get("group_by", ""), PERIODS)
    return [period for period in offered if period != given["period"]][:4]


def plan_of(record: dict[str, Any]) -> Plan:
    kept = record["plan"]
    return Plan(**kept | {"calls": tuple(Call(*call) for call in kept["calls"]), "focus": tuple(kept["focus"])})
