"""An import from its start to what the owner is told, for the terminal and the chat alike."""

import logging
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Literal

from bot.files.refusals import Refused, Unrelated, Unsettled, as_typed
from bot.importing.importing import Imported, Job, NothingNew, import_files
from bot.importing.receipt import changes, receipt
from bot.ledger.orders import LoadedOrders
from bot.shop.snapshot import Snapshot
from bot.words.wording import Wording, paragraphs

log = logging.getLogger(__name__)
_OTHER_READING = {
    "different": "add",
    "moved": "add",
    "log_replaced": "add",
    "kept_apart": "replace",
    "log_added": "replace",
}
_PASSING = ("busy", "disk")
_NO_TABLE = ("pdf", "picture", "document", "markup", "other_archive", "archive", "not_text", "needs_query")


@dataclass(frozen=True)
class Offer:
    label: str
    text: str  # the label, with sample cells and the total that this answer gives
    options: list[str]


@dataclass(frozen=True)
class Asked:
    text: str
    subject: str  # the word that it is about, where several words are asked about at once
    offers: list[Offer]


@dataclass(frozen=True)
class Outcome:
    status: Literal[
        "done", "asked", "refused", "unrelated", "nothing_new", "failed"
    ]  # the last is no fault of the file
    text: str = ""  # for where nobody can be asked, so it has each answer's options
    lead: str = ""
    questions: list[Asked] = field(default_factory=list)
    revision: str = ""
    currency_was_assumed: bool = False


class _WouldChange(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def outcome_of(job: Job, snapshot: Snapshot, now: datetime, say: Wording, *, asks_first: bool = False) -> Outcome:
    """With `asks_first`, a change to earlier data is a question and not only a warning on the receipt."""
    if asks_first and not job.choices.confirmed:
        job = replace(job, review=partial(_ask_about_changes, say))
    try:
        imported = import_files(job, snapshot, now)
    except NothingNew:
        return Outcome("nothing_new", say("uploads.nothing_new"))
    except _WouldChange as stop:
        return stop.outcome
    except Unrelated as unrelated:
        return replace(_stopped(unrelated.refusal, say), status="unrelated")
    except Refused as refusal:
        stopped = _stopped(refusal, say)
        return replace(stopped, status="unrelated") if refusal.reason in _NO_TABLE else stopped
    revision = snapshot.about().revision
    text = receipt(imported, snapshot, now.date(), say)
    return Outcome("done", text, revision=revision, currency_was_assumed=imported.currency_was_assumed)


def _stopped(refusal: Refused, say: Wording) -> Outcome:
    # The cause would quote a cell, which may hold a buyer's name.
    log.error("the import was refused", exc_info=(Refused, Refused(refusal.reason), refusal.__traceback__))
    columns = say("imports.refused.columns", **refusal.details) if "listing" in refusal.details else ""
    text = paragraphs(refusal.text(say), columns, say("imports.refused.unchanged"))
    if not isinstance(refusal, Unsettled):
        return Outcome("failed" if refusal.reason in _PASSING else "refused", text)
    questions = [
        Asked(
            question.text(say),
            str(question.details.get("word", "")),
            [Offer(answer.label(say), answer.text(say), list(answer.options)) for answer in question.answers],
        )
        for question in refusal.questions
    ]
    return Outcome("asked", text, refusal.lead(say), questions)


def _ask_about_changes(say: Wording, imported: Imported) -> None:
    lines = changes(imported, replace(say, currency=imported.currency or say.currency))
    if not lines:
        return
    answers = {"go_on": ["--confirmed"]}
    for table in imported.tables:
        doubts = table.loaded.doubts if isinstance(table.loaded, LoadedOrders) else {}
        for way in filter(None, map(_OTHER_READING.get, doubts)):
            answers[way] = [f"--overlap={way}", "--confirmed"]
    labels = {name: say(f"uploads.changes.{name}") for name in answers}
    offers = [Offer(labels[name], labels[name], options) for name, options in answers.items()]
    lead = say("uploads.changes.lead", file=imported.tables[0].sheet.grid.name)
    flags = [f"  • {offer.label}: {as_typed(offer.options)}" for offer in offers]
    text = paragraphs(lead, lines, flags, say("imports.refused.unchanged"))
    question = Asked(paragraphs(lines, say("uploads.changes.question")), "", offers)
    raise _WouldChange(Outcome("asked", text, lead, [question]))
