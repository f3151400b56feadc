"""The buttons under an answer. Each that asks again holds an Ask (see behind.py)."""

from collections.abc import Collection, Sequence

from bot.agent import AgentResult
from bot.ask import Ask
from bot.reports.changes import FindingsReport
from bot.reports.entries import Entries
from bot.reports.report import Report
from bot.reports.watches import Watches
from bot.telegram.behind import Behind
from bot.telegram.keyboard import ROW_LENGTH, Button, Rows, halved_if_long, in_rows_of
from bot.watching.finding import WATCHES, Finding
from bot.watching.own import OwnFinding
from bot.words.wording import Wording

CURRENCIES = ("RUB", "BYN", "KZT", "UAH", "UZS", "KGS", "AMD", "GEL", "USD", "EUR", "GBP", "TRY")


def offers_in_full(offers: Sequence[str]) -> list[str]:
    """The offers as lines of text, where a button would cut one short, and with it the period or the name."""
    if all(len(offer) <= ROW_LENGTH for offer in offers):
        return []
    return [f"{place}. {offer}" for place, offer in enumerate(offers, 1)]


def one_to_a_row(action: str, key: str, labels: Sequence[str]) -> Rows:
    return [[(label, f"{action}:{key}:{place}")] for place, label in enumerate(labels)]


def further_asks(reports: Sequence[Report]) -> tuple[Ask | None, ...]:
    match reports:
        case [FindingsReport() as report]:
            return tuple(finding.why for finding in report.shortlist().shown)
        case [Entries() as report]:
            return (report.next_page(),)
    return ()


def under_reports(result: AgentResult, behind: Behind, key: str, muted: Collection[str], say: Wording) -> Rows:
    made = {"how": behind.how, "csv": result.has_table, "workbook": result.has_workbook and not result.wants_a_file}
    periods = [(say(f"telegram.period.{name}"), f"period:{key}:{name}") for name in result.other_periods]
    actions = [(say(f"telegram.button.{action}"), f"{action}:{key}:") for action, is_made in made.items() if is_made]
    own: Rows = []
    match result.reports:
        case [FindingsReport() as report]:
            own = in_rows_of(3, [button for button in _why_buttons(report.shortlist().shown, key, say) if button])
        case [Entries() as report]:
            own = _under_entries(report, key, say)
        case [Watches() as report]:
            own = _under_watches(report, muted, say)
    return [*own, *halved_if_long(periods), *halved_if_long(actions)]


def under_alert(shown: Sequence[Finding], key: str, say: Wording) -> Rows:
    """A row for each item: why, and to hear no more of its kind."""
    rows, offered = [], set()
    for finding, why in zip(shown, _why_buttons(shown, key, say), strict=True):
        mute = _mute_button(finding.matter.watch, say)
        if isinstance(finding, OwnFinding):
            mute = say("alerts.button.stop"), f"remove::{finding.watch.entry}"
        rows.append([button for button in (why, mute) if button and button not in offered])
        offered.add(mute)
    return rows


def unmute_button(watch: str, say: Wording) -> Button:
    return say("alerts.button.unmute", what=say(f"alerts.watch.{watch}")), f"unmute::{watch}"


def _mute_button(watch: str, say: Wording) -> Button:
    return say("alerts.button.mute", what=say(f"alerts.watch.{watch}")), f"mute::{watch}"


def _why_buttons(shown: Sequence[Finding], key: str, say: Wording) -> list[Button | None]:
    return [
        (say("alerts.button.why", place=place + 1), f"further:{key}:{place}") if finding.why else None
        for place, finding in enumerate(shown)
    ]


def _under_entries(report: Entries, key: str, say: Wording) -> Rows:
    actions = {entry.id: "put_back" if entry.removed_at else "remove" for entry in report.listed}
    buttons = [(say(f"chat.button.{action}", number=str(n)), f"{action}::{n}") for n, action in actions.items()]
    return [*in_rows_of(2, buttons), [(say("chat.button.older"), f"further:{key}:0")] if report.older else []]


def _under_watches(report: Watches, muted: Collection[str], say: Wording) -> Rows:
    own = [(say("chat.button.remove", number=str(entry)), f"remove::{entry}") for entry in report.own]
    switches = [(unmute_button if watch in muted else _mute_button)(watch, say) for watch in WATCHES]
    return [*in_rows_of(2, own), *in_rows_of(2, switches)]
