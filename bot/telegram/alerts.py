"""Speaks first: looks whenever the shop has changed, whoever changed it, and sends what is news.

The record moves only after the message is delivered. So after a kill the same look is made again, and loses nothing.
"""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

from bot.answering.query_thread import on_query_thread
from bot.ask import Ask
from bot.importing.following import stamp_of
from bot.reports.books import open_books
from bot.telegram import buttons
from bot.telegram.behind import Behind
from bot.telegram.chat import Chat
from bot.telegram.keyboard import markup
from bot.telegram.state import Kept
from bot.watching.finding import WATCHES, Finding
from bot.watching.listing import Shortlist
from bot.watching.look import look
from bot.watching.record import Record
from bot.watching.scene import Scene
from bot.words.wording import Wording, paragraphs

log = logging.getLogger(__name__)
FIRST_LOOK_AFTER = 2.0  # so that files sent while the bot was down are in the line by then
LOOK_EVERY = 0.5
AFTER_A_FAILURE = 600.0


class Alerts:
    def __init__(self, chat: Chat, turn: asyncio.Lock) -> None:
        """`turn` is that of the imports, so that an alert follows its receipt."""
        self._chat, self._turn = chat, turn
        self._record = Kept(chat.state, "alerts", Record, Record())
        self._found_at_first_start = "" if self._record.value.revision else self._stamp()

    async def run(self) -> None:
        seen, failed_at, clock = "", None, asyncio.get_running_loop().time
        await asyncio.sleep(FIRST_LOOK_AFTER)
        while True:
            stamp = self._stamp()
            is_due = stamp != seen or (failed_at is not None and clock() - failed_at >= AFTER_A_FAILURE)
            # Files that still wait in the line may fill the very gap that would be reported.
            if stamp and is_due and not self._chat.state.waiting_documents():
                seen, failed_at = stamp, None
                try:
                    await self.look(if_changed=True)
                except Exception:
                    log.exception("the shop could not be looked over")
                    failed_at = clock()
            await asyncio.sleep(LOOK_EVERY)

    async def look(self, *, if_changed: bool = False) -> None:
        async with self._turn:
            if found := await on_query_thread(lambda: self._news(if_changed=if_changed)):
                news, record, say = found
                if wanted := [finding for finding in news if finding.matter.watch not in self._chat.muted.value]:
                    await self._send(Shortlist.of(wanted), say)
                self._record.set(record)

    async def switch(self, watch: str, *, is_muted: bool) -> None:
        chat, say = self._chat, self._chat.say
        if watch not in WATCHES:
            await chat.outbox.send(say("telegram.expired"))
            return
        chat.muted.set(chat.muted.value | {watch} if is_muted else chat.muted.value - {watch})
        text = say("alerts.muted" if is_muted else "alerts.unmuted", what=say(f"alerts.watch.{watch}"))
        await chat.outbox.send(text, markup([[buttons.unmute_button(watch, say)]]) if is_muted else None)

    def _stamp(self) -> str:
        with suppress(OSError):
            return stamp_of(self._chat.dependencies.own_snapshot.shop_path)
        return ""

    def _news(self, *, if_changed: bool) -> tuple[list[Finding], Record, Wording] | None:
        dependencies, record = self._chat.dependencies, self._record.value
        if not self._stamp():
            return None
        with open_books(dependencies.snapshot(), dependencies.assumptions(dependencies.now())) as books:
            about = books.shop.about
            if about.is_demo or (if_changed and about.revision == record.revision):
                return None
            scene = Scene(books.shop, books.assumed, record.said, record.seen_until)
            verdicts = look(scene, books.query)
            if if_changed and self._stamp() == self._found_at_first_start:
                # How things stood before the bot is no event. That waits for the next import or digest.
                verdicts = [verdict for verdict in verdicts if verdict.days or verdict.matter.watch == "own"]
            return *record.after(scene, verdicts), replace(self._chat.say, currency=about.currency)

    async def _send(self, news: Shortlist, say: Wording) -> None:
        further = (*(finding.why for finding in news.shown), Ask("changes"))
        key = self._chat.keep(Behind(question="🔔", further=further))
        everything = [(say("alerts.button.all"), f"further:{key}:{len(news.shown)}")] if news.left_off else []
        text = paragraphs(say("alerts.headline"), "\n".join(news.lines(say)).strip())
        await self._chat.outbox.send(text, markup([*buttons.under_alert(news.shown, key, say), everything]))
