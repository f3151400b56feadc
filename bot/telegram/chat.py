"""The one conversation with the owner: it asks the agent and delivers what comes back."""

import asyncio
import logging
import re
from collections.abc import Awaitable
from dataclasses import replace
from typing import Any

from bot.agent import (
    AgentResult,
    Dependencies,
    Offer,
    answer,
    answer_asks,
    chart,
    explanation,
    export,
    new_history,
    settle_note,
    take_offer,
)
from bot.answering.exporting import FileType
from bot.answering.query_thread import on_query_thread
from bot.ask import Ask, Asks
from bot.notes.note import Note
from bot.reports import run_ask
from bot.reports.entries import Entries
from bot.telegram.behind import BEHIND, Behind
from bot.telegram.buttons import further_asks, offers_in_full, one_to_a_row, under_reports
from bot.telegram.delivery import Chart, Outbox, Text
from bot.telegram.keyboard import Rows, markup
from bot.telegram.old_buttons import converted, is_old
from bot.telegram.state import Kept, State
from bot.telegram.state_file import FORMAT_VERSION
from bot.words.wording import paragraphs

log = logging.getLogger(__name__)


def with_bold_lead(preface: str, words: str, lead: str) -> Text:
    """The first line ends with its figure, and the same digits before that may be a date or a name."""
    whole, first_line = paragraphs(preface, words), words.partition("\n")[0]
    found = list(re.finditer(rf"(?<!\d)(?<!\d[.,]){re.escape(lead)}(?![\d%]|[.,]\d)", first_line))
    if not lead or not found:
        return Text(whole)
    start = len(whole) - len(words) + found[-1].start()
    return Text(whole, bold=range(start, start + len(lead)))


class Chat:
    def __init__(self, dependencies: Dependencies, outbox: Outbox, state: State) -> None:
        self.dependencies, self.outbox, self.say, self.state = dependencies, outbox, dependencies.say, state
        self.muted = Kept(state, "muted", set[str], set())
        self._history = new_history()
        self._latest_note = ""  # the key of its buttons
        self._thinking: asyncio.Task[None] | None = None  # a slow model's, whose question has got offers

    def reset(self) -> None:
        """A new history and not a cleared one: an answer in flight then ends up in the old."""
        self.stop_thinking()
        self._history = new_history()

    def stop_thinking(self) -> None:
        if self._thinking:
            self._thinking.cancel()
            self._thinking = None

    async def ask(self, question: str, preface: str = "") -> None:
        """Returns once the owner has an answer or offers. The model may work on, until a tap or the next question."""
        self.stop_thinking()
        offered: asyncio.Future[AgentResult] = asyncio.get_running_loop().create_future()
        work = asyncio.create_task(self._answer(question, preface, offered))
        either: list[asyncio.Future[Any]] = [work, offered]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            work.cancel()
            raise
        if work.done():
            work.result()
        else:
            work.add_done_callback(_log_failure)

    async def run(self, question: str, asks: Asks) -> None:
        await self._deliver(answer_asks(question, asks, self._history, self.dependencies))

    async def digest(self) -> None:
        digest = Ask("digest").with_options(muted=",".join(sorted(self.muted.value)) or None)
        await self._deliver(answer_asks("/digest", (digest,), [], self.dependencies))

    async def take(self, offer: Offer) -> None:
        self.stop_thinking()
        preface = "" if offer.label else f"❓ {offer.text}"
        await self._deliver(take_offer(offer, self._history, self.dependencies), preface)

    async def settle(self, note: Note, *, is_confirmed: bool) -> None:
        await self._deliver(settle_note(note, is_confirmed, self._history, self.dependencies))

    async def send_export(self, behind: Behind, file_type: FileType) -> None:
        """It is made from today's data, so the demo's must never stand in for the owner's, nor the reverse."""
        async with self.outbox.typing():
            is_demo = await asyncio.to_thread(lambda: self.dependencies.snapshot().is_demo())
            is_same_shop = is_demo == behind.demo
            content = await export(behind.asks, self.dependencies, file_type, behind.asked_at) if is_same_shop else None
        if content is None:
            await self.outbox.send(self.say("telegram.expired"))
        else:
            await self.outbox.send_file(behind.file_name(file_type), content)

    def keep(self, behind: Behind) -> str:
        record = BEHIND.dump_python(behind, mode="json", exclude_defaults=True)
        return self.state.keep_buttons(record | {"format": FORMAT_VERSION})

    async def behind(self, key: str) -> Behind:
        """An empty one for a button that has expired."""
        record = self.state.buttons(key)
        if record is None:
            return Behind()
        if is_old(record):
            return await asyncio.to_thread(converted, record, self.dependencies)
        return BEHIND.validate_python(record)

    async def _answer(self, question: str, preface: str, offered: "asyncio.Future[AgentResult]") -> None:
        work = asyncio.current_task()

        async def meanwhile(offers: AgentResult) -> None:
            if offers.offered:
                await self._show(offers, preface)
                self._thinking = work
                offered.set_result(offers)

        async with self.outbox.typing():
            result = await answer(question, self._history, self.dependencies, meanwhile=meanwhile)
            if self._thinking is work:
                self._thinking = None  # an answer that has begun to go out is sent whole
            if result.is_note_saved is not None:
                self.state.forget_buttons(self._latest_note)  # it is settled in words, and a tap must not do so again
            adds_nothing = offered.done() and not result.reports and {*result.offers} <= {*offered.result().offers}
            if not adds_nothing or result.models_words:
                await self._show(result, preface)

    async def _deliver(self, answering: Awaitable[AgentResult], preface: str = "") -> None:
        async with self.outbox.typing():
            await self._show(await answering, preface)

    async def _show(self, result: AgentResult, preface: str) -> None:
        result = await self._with_own_entries(result)
        picture, behind = await self._picture(result), self._behind(result)
        in_full = [] if result.is_a_choice else offers_in_full(result.offers)
        text = with_bold_lead(preface, "\n".join([result.text, *in_full]), result.lead)
        caption = with_bold_lead(preface, result.caption or result.text, result.lead)
        buttons = markup(self._buttons(result, behind))
        await self.outbox.send(text, buttons, Chart(picture, caption) if picture else None)
        if result.wants_a_file:
            await self.send_export(behind, "xlsx")

    async def _with_own_entries(self, result: AgentResult) -> AgentResult:
        """With everything removed the demo answers, and the owner's entries must still be there to put back."""
        dependencies, own = self.dependencies, self.dependencies.own_snapshot
        match result.reports:
            case [Entries(source=None, ask=ask)] if own.shop_path.exists():
                report = await on_query_thread(lambda: run_ask(ask, own, dependencies.assumptions(dependencies.now())))
                return replace(result, reports=[report], text=report.text(self.say).text(), has_table=False)
        return result

    async def _picture(self, result: AgentResult) -> bytes | None:
        try:
            return await chart(result, self.dependencies) if result.has_chart else None
        except Exception:
            log.exception("the chart could not be drawn")
            return None

    def _behind(self, result: AgentResult) -> Behind:
        source = result.source
        return Behind(
            question=result.question,
            asks=result.asks,
            asked_at=self.dependencies.now(),
            loaded=source.as_of if source else None,
            demo=bool(source and source.demo),
            how=explanation(result, self.dependencies),
            further=further_asks(result.reports),
            offers=tuple(result.offered),
            note=result.note,
        )

    def _buttons(self, result: AgentResult, behind: Behind) -> Rows:
        say = self.say
        if result.saved_entry is not None:
            return [[(say("telegram.button.undo_note"), f"remove::{result.saved_entry}")]]
        if result.note:
            self._latest_note = key = self.keep(behind)
            return [[(say(f"telegram.button.{reply}"), f"note:{key}:{reply}") for reply in ("yes", "no")]]
        if result.offered:
            return one_to_a_row("offer", self.keep(behind), [offer.label or offer.text for offer in result.offered])
        return under_reports(result, behind, self.keep(behind), self.muted.value, say) if result.reports else []


def _log_failure(work: "asyncio.Task[None]") -> None:
    if not work.cancelled() and (error := work.exception()):
        log.error("a slow model's answer was not delivered", exc_info=error)
