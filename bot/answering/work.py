"""One question in progress: the calls made for it, the tokens spent, and what the checks caught."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

from bot.answering.dependencies import Dependencies
from bot.answering.result import Outcome, Turn
from bot.answering.worker import on_worker
from bot.llm.protocol import Reply, Request, Tokens
from bot.llm.window import fitted
from bot.shop.catalogue import Catalogue
from bot.shop.reports import Report
from bot.shop.snapshot import Snapshot
from bot.tools import execute_tool
from bot.words.grammar.reading import NotUnderstood, Reading, read
from bot.words.plan import Call, Plan, ToolCall
from bot.words.text_calls import without_thoughts

MAX_REPLY_LENGTH = 20_000


class GaveUp(Exception):
    """The model answered, but with nothing that may be shown. `reason` is a key in failures.toml."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Draft(NamedTuple):
    """An answer before its footer."""

    outcome: Outcome
    text: str
    plan: Plan = Plan()
    notes: Sequence[str] = ()
    reasoning: str = ""
    failure: str = ""


@dataclass
class Work:
    question: str
    history: list[Turn]
    dependencies: Dependencies
    now: datetime
    snapshot: Snapshot
    catalogue: Catalogue = field(default_factory=lambda: Catalogue((), {}, {}))
    is_demo: bool = False
    window: int | None = None
    made: list[ToolCall] = field(default_factory=list)
    tokens: Tokens = field(default_factory=Tokens)
    catches: list[str] = field(default_factory=list)

    @property
    def reports(self) -> list[Report]:
        return [call.report for call in self.made if call.report]

    async def run(self, calls: Iterable[tuple[str, str | dict[str, Any]]]) -> list[ToolCall]:
        made = await on_worker(lambda: [execute_tool(*call, self.snapshot, self.now) for call in calls])
        self.made += made
        return made

    async def ask(self, request: Request, spare: range) -> Reply:
        """`spare` are the messages that may go if the context window is short."""
        reply = await self.dependencies.model.complete(fitted(request, spare, self.window))
        self.tokens = Tokens(*map(sum, zip(self.tokens, reply.tokens, strict=True)))
        text = without_thoughts(reply.text)
        return replace(reply, text=text[:MAX_REPLY_LENGTH], is_cut_off=reply.is_cut_off or len(text) > MAX_REPLY_LENGTH)

    def reading(self) -> Reading | None:
        """What the grammar makes of the question's words, though it could not account for them all."""
        with suppress(NotUnderstood):
            return read(self.question, self.catalogue, self.now.date())
        return None

    def plan(self, made: Sequence[ToolCall] = ()) -> Plan:
        """The model's calls as a plan, for code to word and for a follow-up to build on."""
        kept = list(made) or [call for call in self.made if call.report] or self.made[-1:]
        reading = self.reading()
        calls = tuple(
            Call(call.name, {key: v for key, v in call.arguments.items() if v not in (None, "")}) for call in kept
        )
        return Plan(calls, tuple(reading.values("metric")) if reading else ()).after(kept)
