"""An import from its start to what the owner is told, for the terminal and the chat alike."""

import logging
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Literal

from bot.files.choices import overlap_option
from bot.files.refusals import Refused, Unrelated, Unsettled, as_typed
from bot.importing.importing import Imported, InDoubt, Job, NothingNew, import_files
from bot.importing.linking import proposal_of
from bot.importing.receipt import month_change_lines, receipt, repeated_lines
from bot.ledger.weighing import Doubt
from bot.shop.snapshot import Snapshot
from bot.shop.stored import money
from bot.words.wording import Wording, has_text, paragraphs

log = logging.getLogger(__name__)
_PASSING = ("busy", "disk")
_NO_TABLE = ("pdf", "picture", "document", "markup", "other_archive", "archive", "not_text", "needs_query")


@dataclass(frozen=True)
class OfferedAnswer:
    label: str
    text: str  # the label, with sample cells and the total that this answer gives
    options: list[str]


@dataclass(frozen=True)
class Asked:
    text: str
    subject: str  # the word that it is about, where several words are asked about at once
    offers: list[OfferedAnswer]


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
    details: str = ""  # of each table, where the text sums several up
    entries: list[int] = field(default_factory=list)  # those that were made
    unread: list[str] = field(default_factory=list)  # sheets, and members of an archive, that were passed over
    culprit: str = ""  # the file or the table that a refusal names
    proposals: list[Asked] = field(default_factory=list)  # questions that the import did not have to wait for


class _WouldChange(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def outcome_of(job: Job, snapshot: Snapshot, now: datetime, say: Wording, *, asks_first: bool = False) -> Outcome:
    """With `asks_first`, a change to the revenue of closed days is a question, and not only shown on the receipt."""
    if asks_first and not job.choices.confirmed:
        job = replace(job, review=partial(_ask_about_changes, say))
    try:
        imported = import_files(job, snapshot, now)
    except NothingNew as nothing:
        text = paragraphs([*repeated_lines(nothing.imported, say), say("uploads.nothing_new")])
        return Outcome("nothing_new", text, unread=_unread(nothing.imported))
    except InDoubt as stop:
        return _in_doubt(stop, replace(say, currency=stop.currency or say.currency))
    except _WouldChange as stop:
        return stop.outcome
    except Unrelated as unrelated:
        return replace(_stopped(unrelated.refusal, say), status="unrelated")
    except Refused as refusal:
        stopped = _stopped(refusal, say)
        return replace(stopped, status="unrelated") if refusal.reason in _NO_TABLE else stopped
    text, details = receipt(imported, snapshot, now.date(), say)
    return Outcome(
        "done",
        text,
        revision=snapshot.about().revision,
        currency_was_assumed=imported.currency_was_assumed,
        details=details,
        entries=imported.entries,
        unread=_unread(imported),
        proposals=proposals(snapshot, now, say, imported.last_listing),
    )


def proposals(snapshot: Snapshot, now: datetime, say: Wording, after_listing: int = 0) -> list[Asked]:
    if (proposal := proposal_of(snapshot, now, after_listing)) is None:
        return []
    label = say("goods.links.confirm")
    return [Asked(proposal.text(say), "", [OfferedAnswer(label, label, [f"--link={proposal.id}"])])]


def _unread(imported: Imported) -> list[str]:
    return [part.name for part in imported.passed_over if part.why != "empty"]


def _stopped(refusal: Refused, say: Wording) -> Outcome:
    # The cause would quote a cell, which may hold a buyer's name.
    log.error("the import was refused", exc_info=(Refused, Refused(refusal.reason), refusal.__traceback__))
    columns = say("imports.refused.columns", **refusal.details) if "listing" in refusal.details else ""
    text = paragraphs(refusal.text(say), columns, say("imports.refused.unchanged"))
    if not isinstance(refusal, Unsettled):
        return Outcome(
            "failed" if refusal.reason in _PASSING else "refused", text, culprit=str(refusal.details.get("file", ""))
        )
    questions = [
        Asked(
            question.text(say),
            str(question.details.get("word", "")),
            [OfferedAnswer(answer.label(say), answer.text(say), list(answer.options)) for answer in question.answers],
        )
        for question in refusal.questions
    ]
    return Outcome("asked", text, refusal.lead(say), questions)


def _asking(lead: str, questions: list[Asked], say: Wording) -> Outcome:
    blocks = (
        [one.text, *(f"  • {offer.text}: {as_typed(offer.options)}" for offer in one.offers)] for one in questions
    )
    return Outcome("asked", paragraphs(lead, *blocks, say("imports.refused.unchanged")), lead, questions)


def _in_doubt(stop: InDoubt, say: Wording) -> Outcome:
    questions = [_question(doubt, say, is_one_of_several=stop.of_several) for doubt in stop.doubts]
    tables = ", ".join(doubt.table for doubt in stop.doubts[:3]) + ("…" if len(stop.doubts) > 3 else "")
    return _asking(say("ledger.ask.lead", file=tables), questions, say)


def _question(doubt: Doubt, say: Wording, *, is_one_of_several: bool) -> Asked:
    """Its totals are shown, so an answer is also the consent to what it does to a closed month."""
    table, topic = doubt.table if is_one_of_several else "", next(iter(doubt.topics))
    differing = [
        name for name in ("revenue", "fees", "expenses") if len({sums[name] for sums in doubt.totals.values()}) > 1
    ]
    offers = []
    for way, sums in doubt.totals.items():
        label = say(next(key for key in (f"ledger.answer.{topic}.{way}", f"ledger.answer.any.{way}") if has_text(key)))
        totals = ", ".join(f"{say(f'ledger.figure.{name}')} {say.money(money(sums[name]))}" for name in differing)
        offers.append(OfferedAnswer(label, f"{label} — {totals}", [overlap_option(table, way), "--confirmed"]))
    causes = [say(f"ledger.ask.{name}", count=count) for name, count in doubt.topics.items()]
    where = f" ({', '.join(map(say.channel, doubt.channels))})" if doubt.channels else ""
    return Asked(
        paragraphs([table and f"{table}:", *causes, say("ledger.ask.totals", span=doubt.span, where=where)]),
        table,
        offers,
    )


def _ask_about_changes(say: Wording, imported: Imported) -> None:
    if not any(change.is_restated for change in imported.changed_months):
        return
    lines = month_change_lines(imported.changed_months, replace(say, currency=imported.currency or say.currency))
    label = say("uploads.changes.go_on")
    question = Asked(
        paragraphs(lines, say("uploads.changes.question")), "", [OfferedAnswer(label, label, ["--confirmed"])]
    )
    raise _WouldChange(_asking(say("uploads.changes.lead", file=imported.tables[0].table.name), [question], say))
