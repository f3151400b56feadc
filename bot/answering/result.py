"""What an answer is, and what of it is remembered."""

from collections import deque
from collections.abc import MutableSequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from bot.ask import Asks
from bot.notes.note import Note
from bot.present.chart_choice import Drawing
from bot.query.table import Provenance
from bot.reports.report import Report
from bot.tools.calls import ToolCall
from bot.understand import Before

HISTORY_PAIRS = 6
MOST_PERIODS = 4
Outcome = Literal["instant", "answered", "planned", "rendered", "gave_up", "unavailable"]
FAILED: tuple[Outcome, ...] = ("gave_up", "unavailable")


class Turn(NamedTuple):
    question: str
    answer: str
    reasoning: str = ""
    left: Before | None = None  # what the next question may lean on
    is_of_a_real_shop: bool = False


class Lesson(NamedTuple):
    """What taking an offer teaches: that this wording has that meaning."""

    wording: str
    meaning: str


@dataclass(frozen=True)
class Offer:
    """A whole question that is answered at once."""

    text: str  # empty for a choice that cannot be put as a whole question
    asks: Asks = ()  # with none, the grammar reads the text
    lesson: Lesson | None = None
    label: str = ""  # where it settles an ambiguous name, the name that it settles on


# A program may also keep plain (question, answer) pairs in it.
History = MutableSequence[Any]


def new_history() -> History:
    return deque(maxlen=HISTORY_PAIRS)


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    cost_usd: Decimal = Decimal(0)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"cost_usd": f"{self.cost_usd:f}"}


@dataclass(frozen=True)
class AgentResult:
    question: str
    text: str
    outcome: Outcome
    seconds: float
    tool_calls: list[ToolCall]
    usage: Usage
    failure: str = ""  # why the model or the snapshot failed, as a key in failures.toml
    catches: list[str] = field(default_factory=list)  # what the checks kept from the owner
    asks: Asks = ()  # those that were answered
    reports: list[Report] = field(default_factory=list)
    offered: list[Offer] = field(default_factory=list)
    note: Note | None = None  # proposed, and awaiting yes or no
    is_note_saved: bool | None = None  # where this answer settled one
    saved_entry: int | None = None  # the ledger's entry for it
    caption: str = ""  # the text without what its chart shows
    lead: str = ""  # the figure in the first line that answers the question
    models_words: str = ""  # the part of the text that code did not write
    has_table: bool = False  # it can be exported

    @property
    def offers(self) -> list[str]:
        return [offer.text for offer in self.offered if offer.text]

    @property
    def is_a_choice(self) -> bool:
        """Its text lists what an ambiguous name may mean, and each offer is one of those."""
        return any(offer.label for offer in self.offered)

    @property
    def source(self) -> Provenance | None:
        return next(filter(None, (report.provenance() for report in self.reports)), None)

    @property
    def drawing(self) -> Drawing | None:
        return next(filter(None, (report.drawing() for report in self.reports)), None)

    @property
    def has_chart(self) -> bool:
        return self.drawing is not None

    @property
    def has_workbook(self) -> bool:
        return any(report.has_a_workbook() for report in self.reports)

    @property
    def wants_a_file(self) -> bool:
        return self.has_table and any(ask.as_file for ask in self.asks)

    @property
    def other_periods(self) -> list[str]:
        if not (self.asks and self.reports):
            return []
        return [period for period in self.reports[0].other_periods() if period != self.asks[0].period][:MOST_PERIODS]

    def for_the_journal(self) -> dict[str, Any]:
        calls = [
            {"name": call.name, "arguments": call.arguments, "is_error": call.is_error} for call in self.tool_calls
        ]
        record = {"question": self.question[:300], "outcome": self.outcome, "failure": self.failure, "calls": calls}
        return {**record, "catches": self.catches, **self.usage.as_json(), "seconds": self.seconds}

    def as_json(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "text": self.text,
            "outcome": self.outcome,
            "seconds": self.seconds,
            "tool_calls": [
                {"name": call.name, "arguments": call.arguments, "is_error": call.is_error, "result": call.result}
                for call in self.tool_calls
            ],
            "offers": self.offers,
            "usage": self.usage.as_json(),
        }
