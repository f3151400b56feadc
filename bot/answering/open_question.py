"""One question in progress: what was made of its words, the calls made for it, and the tokens spent."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from bot.answering.dependencies import Dependencies
from bot.answering.draft import DraftAnswer, footer
from bot.answering.query_thread import on_query_thread
from bot.answering.result import HISTORY_PAIRS, AgentResult, History, Turn, Usage
from bot.answering.text_calls import without_thoughts
from bot.ask import Asks, saying
from bot.failure import Failure
from bot.llm.prices import cost_usd
from bot.llm.protocol import Reply, Request, Tokens, encodable
from bot.llm.window import fitted
from bot.reports.report import Report
from bot.shop.catalogue import Catalogue, catalogue_of
from bot.tools import execute_ask, execute_tool
from bot.tools.calls import ToolCall
from bot.understand import Before, Candidate, Understood, understand
from bot.understand.offers import worded
from bot.words.wording import paragraphs

MAX_REPLY_LENGTH = 20_000
_ASIDES = ((saying("thanks"),), (saying("questions:refused"),))

_no_goods = cache(Catalogue)  # making one takes milliseconds


class GaveUp(Failure):
    """The model answered, but with nothing that may be shown."""


class OpenQuestion:
    def __init__(self, question: str, history: History, dependencies: Dependencies) -> None:
        self.question, self.dependencies, self.now = encodable(question).strip(), dependencies, dependencies.now()
        self.history = [Turn(*pair) for pair in history][-HISTORY_PAIRS:]
        self._untapped = dependencies.open_offers.untapped(history)
        self.snapshot, self.catalogue, self.is_demo = dependencies.own_snapshot, _no_goods(), False
        self.say, self.assumed = dependencies.say, dependencies.assumptions(self.now)
        self.understood = Understood()
        self.window: int | None = None
        self.trusts_the_model = False  # its calls are answered even where code has no such reading
        self.made: list[ToolCall] = []
        self.tokens = Tokens()
        self.catches: list[str] = []
        self.models_reading: Candidate | None = None  # one that was not answered, and is offered
        self.dropped = ""  # the words that the model's calls left out

    @property
    def reports(self) -> list[Report]:
        return [call.report for call in self.made if call.report]

    @property
    def before(self) -> Before:
        """What the turn before left, passing over asides. A pair that a program put in the history left nothing."""
        if self._untapped is not None:
            return Before(offered=self._untapped)
        left = (turn.left or Before() for turn in reversed(self.history))
        last, earlier, *_ = *(before for before in left if before.asks not in _ASIDES), Before(), Before()
        return replace(last, earlier=earlier.asks)

    def open_shop(self) -> None:
        self.snapshot = self.dependencies.guarded_snapshot()
        with self.snapshot.shop() as shop:
            self.catalogue, self.is_demo = catalogue_of(shop), shop.about.is_demo
            self.say = replace(self.say, currency=shop.about.currency)
        if self.is_demo:
            # An undone import brings the demo back, and with it a model that must not hear what was said before.
            self.history = [turn for turn in self.history if not turn.is_of_a_real_shop]

    async def understand(self) -> Understood:
        taught, today = self.dependencies.wordings.meaning_of, self.now.date()
        self.understood = await asyncio.to_thread(understand, self.question, self.catalogue, today, self.before, taught)
        return self.understood

    def worded(self, candidates: Iterable[Candidate], limit: int) -> dict[str, Candidate]:
        """The first few that can be put as a whole question, by that question. Blocks."""
        readings: dict[str, Candidate] = {}
        for candidate in candidates:
            if question := worded(candidate.asks, self.catalogue, self.now.date(), self.dependencies.say):
                readings.setdefault(question, candidate)
            if len(readings) == limit:
                break
        return readings

    async def run_asks(self, asks: Asks) -> list[ToolCall]:
        made = await on_query_thread(lambda: [execute_ask(ask, self.snapshot, self.assumed) for ask in asks])
        self.made += made
        return made

    async def run_calls(self, calls: Iterable[tuple[str, str | dict[str, Any]]]) -> list[ToolCall]:
        made = await on_query_thread(lambda: [execute_tool(*call, self.snapshot, self.assumed) for call in calls])
        self.made += made
        return made

    async def complete(self, request: Request, spare: range = range(0)) -> Reply:
        """`spare` are the messages that may go if the context window is short."""
        reply = await self.dependencies.model.complete(fitted(request, spare, self.window))
        self.tokens = Tokens(*map(sum, zip(self.tokens, reply.tokens, strict=True)))
        text = without_thoughts(reply.text)
        return replace(reply, text=text[:MAX_REPLY_LENGTH], is_cut_off=reply.is_cut_off or len(text) > MAX_REPLY_LENGTH)

    def result(self, draft: DraftAnswer, seconds: float) -> AgentResult:
        ending = "" if draft.offers else footer(draft.reports, str(self.now.tzinfo), self.is_demo, self.say)
        return AgentResult(
            question=self.question,
            text=paragraphs(draft.text, ending),
            outcome=draft.outcome,
            seconds=seconds,
            tool_calls=[call for call in self.made if not call.report or call.report.shows_figures],
            usage=Usage(*self.tokens, cost_usd(self.tokens, self.dependencies.settings, self.now)),
            failure=draft.failure,
            catches=self.catches,
            asks=draft.left.asks,
            reports=list(draft.reports),
            offered=list(draft.offers),
            note=draft.left.note,
            is_note_saved=draft.is_note_saved,
            saved_entry=draft.saved_entry,
            caption=draft.caption and paragraphs(draft.caption, ending),
            lead=draft.lead,
            models_words=draft.models_words,
            has_table=draft.has_table,
        )
