"""The buttons under an answer. Their data is `action:key:value`, where the key finds the answer in the bot's state."""

from typing import Any

from aiogram.types import InlineKeyboardButton, InlineKeyboardMarkup

from bot.agent import AgentResult
from bot.analyses import Report, source_in
from bot.analyses.statement import Statement
from bot.importing.outcome import Outcome
from bot.present import examples, in_currency_of
from bot.present.explanation import how_text
from bot.present.files import csv_text
from bot.query.metrics import METRICS, is_about_stock
from bot.telegram.kept_plans import as_json
from bot.telegram.pending import Upload
from bot.telegram.state import State
from bot.tools.arguments import listed
from bot.tools.plan import Plan
from bot.words.wording import Wording

PERIODS = ("yesterday", "week", "month", "last_month", "year")
_PERIODS_OF_SERIES = {
    "day": ("week", "month", "last_month"),
    "week": ("month", "quarter", "year"),
    "month": ("year", "all"),
}
_PERIODS_OF_A_STATEMENT = ("this_month", "last_month", "last_quarter", "this_year")
CURRENCIES = ("RUB", "BYN", "KZT", "UAH", "UZS", "KGS", "AMD", "GEL", "USD", "EUR", "GBP", "TRY")
_LABEL_LENGTH = 64
_ROW_LENGTH = 32  # about as many letters as a phone shows in a row of buttons
Rows = list[list[tuple[str, str]]]  # of each button, its label and its data


def _markup(rows: Rows) -> InlineKeyboardMarkup | None:
    keyboard = [
        [InlineKeyboardButton(text=text[:_LABEL_LENGTH], callback_data=data) for text, data in row]
        for row in rows
        if row
    ]
    return InlineKeyboardMarkup(inline_keyboard=keyboard) if keyboard else None


def _halved_if_long(row: list[tuple[str, str]]) -> Rows:
    if sum(len(label) for label, _ in row) <= _ROW_LENGTH:
        return [row]
    middle = (len(row) + 1) // 2
    return [row[:middle], row[middle:]]


def offers_in_full(result: AgentResult) -> list[str]:
    """The offers as lines of text, where a button would cut one short, and with it the period or the name."""
    if result.plan.choices or all(len(offer) <= _ROW_LENGTH for offer in result.offers):
        return []
    return [f"{place}. {offer}" for place, offer in enumerate(result.offers, 1)]


def example_buttons(say: Wording) -> InlineKeyboardMarkup | None:
    return _markup([[(question, f"example::{place}")] for place, question in enumerate(examples(say))])


def answer_buttons(upload: Upload, place: int, say: Wording) -> InlineKeyboardMarkup | None:
    """Under one of an import's questions."""
    rows = [
        [(offer.label, f"file:{upload.key}:{upload.round}.{place}.{number}")]
        for number, offer in enumerate(upload.questions[place].offers)
    ]
    if place == len(upload.questions) - 1:
        rows.append([(say("uploads.button.cancel"), f"file:{upload.key}:cancel")])
    return _markup(rows)


def receipt_buttons(outcome: Outcome, say: Wording) -> InlineKeyboardMarkup | None:
    undo = [(say("uploads.button.undo"), f"undo::{outcome.revision}")] if outcome.revision else []
    currency = [(say("uploads.button.currency"), "currency::")] if outcome.currency_was_assumed else []
    return _markup([undo + currency])


def currency_buttons() -> InlineKeyboardMarkup | None:
    buttons = [(code, f"currency::{code}") for code in CURRENCIES]
    return _markup([buttons[start : start + 4] for start in range(0, len(buttons), 4)])


def note_buttons(key: str, say: Wording) -> InlineKeyboardMarkup | None:
    return _markup([[(say(f"telegram.button.{reply}"), f"note:{key}:{reply}") for reply in ("yes", "no")]])


def saved_note_buttons(revision: str, say: Wording) -> InlineKeyboardMarkup | None:
    return _markup([[(say("telegram.button.undo_note"), f"undo::{revision}")]])


def record_of(result: AgentResult) -> dict[str, Any]:
    """What a button needs to ask the question again."""
    return {"question": result.question, "plan": as_json(result.plan)}


def buttons_for(result: AgentResult, state: State, say: Wording) -> InlineKeyboardMarkup | None:
    if choices := result.plan.choices:
        key, names = state.keep_buttons(record_of(result)), list(choices.values())
        labels = [name if names.count(name) == 1 else f"{code} {name}" for code, name in choices.items()]
        return _markup([[(label, f"choice:{key}:{place}")] for place, label in enumerate(labels)])
    if result.offers:
        key = state.keep_buttons({"offers": result.offers, "lessons": result.lessons})
        return _markup([[(offer, f"offer:{key}:{place}")] for place, offer in enumerate(result.offers)])
    if result.reports and result.plan.view == "reports":
        return _markup(_under_reports(result, state, say))
    return None


def _under_reports(result: AgentResult, state: State, say: Wording) -> Rows:
    """The explanation and the CSV file are made now, so that they match the answer even after the next import."""
    reports, source = result.reports, source_in(result.reports[0])
    say = in_currency_of(reports, say)
    extras = {"how": how_text(reports, say), "csv": csv_text(reports, say), "workbook": _days_of_workbook(reports[0])}
    key = state.keep_buttons(record_of(result) | extras | {"loaded": source.as_of.isoformat(), "demo": source.demo})
    periods = [(say(f"telegram.period.{period}"), f"period:{key}:{period}") for period in _other_periods(result.plan)]
    actions = [(say(f"telegram.button.{action}"), f"{action}:{key}:") for action, made in extras.items() if made]
    return [*_halved_if_long(periods), *_halved_if_long(actions)]


def _days_of_workbook(report: Report) -> str:
    """As dates, because «прошлый месяц» is another month next week."""
    if isinstance(report, Statement) and report.lines and not report.per_unit:
        return f"{report.table.period.first}..{report.table.period.last}"
    return ""


def _other_periods(plan: Plan) -> list[str]:
    given = plan.calls[0].arguments if plan.calls else {}
    metrics = [name for name in listed(given.get("metric") or given.get("by")) if name in METRICS]
    if "period" not in given or any(map(is_about_stock, metrics)) or given.get("analysis") == "pace":
        return []
    is_a_statement = given.get("analysis") == "statement"
    offered = _PERIODS_OF_A_STATEMENT if is_a_statement else _PERIODS_OF_SERIES.get(given.get("group_by", ""), PERIODS)
    return [period for period in offered if period != given["period"]][:4]
