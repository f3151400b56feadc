"""A message that shows how far a long import is. It is deleted at the end, and its failure stops nothing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiogram.exceptions import AiogramError

from bot.telegram.delivery import Outbox
from bot.telegram.import_process import OnProgress
from bot.words.wording import Wording

SHOWN_AFTER, EDITED_EVERY = 8.0, 3.0
_TIMEOUT_SECONDS = 5
_BAR = 10


class _Progress:
    def __init__(self, outbox: Outbox, say: Wording) -> None:
        self._bot, self._owner, self._say = outbox.bot, outbox.owner, say
        self._text, self._shown = say("chat.progress.begun"), ""
        self._message: int | None = None

    def note(self, done: float, total: int, file: str) -> None:
        share = min(1.0, done / max(1, total))
        bar = ("▰" * int(share * _BAR)).ljust(_BAR, "▱")
        files = total - 1  # the last step is the summing
        what = "summing" if not file else "file" if files == 1 else "one_of"
        line = self._say(f"chat.progress.{what}", file=file, number=min(files, int(done) + 1), total=files)
        self._text = f"{line}\n{bar} {int(share * 100)}%"

    async def keep_showing(self) -> None:
        await asyncio.sleep(SHOWN_AFTER)
        while True:
            with suppress(AiogramError):
                await self._show(self._text)
            await asyncio.sleep(EDITED_EVERY)

    async def delete(self) -> None:
        if self._message is not None:
            with suppress(AiogramError):
                await self._bot.delete_message(self._owner, self._message, request_timeout=_TIMEOUT_SECONDS)

    async def _show(self, text: str) -> None:
        if self._message is None:
            self._message = (await self._bot.send_message(self._owner, text, disable_notification=True)).message_id
        elif text != self._shown:
            await self._bot.edit_message_text(text, chat_id=self._owner, message_id=self._message)
        self._shown = text


@asynccontextmanager
async def showing_progress(outbox: Outbox, say: Wording) -> AsyncIterator[OnProgress]:
    progress = _Progress(outbox, say)
    task = asyncio.create_task(progress.keep_showing())
    try:
        yield progress.note
    finally:
        task.cancel()
    await progress.delete()
