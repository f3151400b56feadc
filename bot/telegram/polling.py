"""Long polling that loses nothing: an update is on disk before Telegram hears that it came."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from aiogram import Bot

from bot.config import Settings, SettingsError
from bot.telegram.access import owners_part
from bot.telegram.connection import POLL_SECONDS, WRONG_TOKEN, GetRawUpdates, RawUpdate, pause_after, trouble
from bot.telegram.state import State
from bot.words.wording import Wording

log = logging.getLogger(__name__)
QUIET_FAILURES = 3  # a network that comes back within these is not worth a line on the screen


class Poller:
    """Messages wait in one line, so answers keep their order and /reset follows the answer before it.

    Button presses have a line of their own: they need no model, and Telegram expects them answered in seconds.
    """

    def __init__(self, bot: Bot, state: State, settings: Settings, tell: Callable[[str], None]) -> None:
        self._bot, self._state, self._settings, self._tell = bot, state, settings, tell
        self.messages: asyncio.Queue[RawUpdate] = asyncio.Queue()
        self.presses: asyncio.Queue[RawUpdate] = asyncio.Queue()
        for update in state.unfinished():
            self._enqueue(update)

    async def poll(self) -> None:
        offset: int | None = None
        failures, told, has_polled = 0, "", False
        while True:
            try:
                updates = await self._bot(GetRawUpdates(offset=offset), request_timeout=POLL_SECONDS + 15)
            except WRONG_TOKEN as error:
                raise SettingsError("TELEGRAM_BOT_TOKEN") from error
            except Exception as error:
                # Not the error's text: for a reply that cannot be decoded it holds the whole batch.
                log.warning("polling failed: %s", type(error).__name__)
                key, failures = trouble(error, self._settings), failures + 1
                if key != told and (failures >= QUIET_FAILURES or key.endswith(("webhook", "second_poller"))):
                    self._tell(Wording(self._settings.bot_language)(told := key))
                await asyncio.sleep(pause_after(error, failures - 1))
                continue
            if has_polled:
                self._state.forget_finished()
            failures, has_polled = 0, True
            for update in updates:
                if (own := owners_part(update, self._settings.owner_telegram_id or 0)) and self._state.admit(own):
                    self._enqueue(own)
            # No offset is kept once it is confirmed: after an idle week the ids start anew, perhaps lower.
            offset = max((update["update_id"] + 1 for update in updates), default=None)

    async def work_through(
        self, line: "asyncio.Queue[RawUpdate]", handle: Callable[[RawUpdate], Awaitable[None]]
    ) -> None:
        while True:
            update = await line.get()
            await handle(update)
            self._state.finish(update)

    def _enqueue(self, update: RawUpdate) -> None:
        (self.presses if "callback_query" in update else self.messages).put_nowait(update)
