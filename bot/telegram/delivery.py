"""Sending to the owner: whole, in order, and through Telegram's passing faults."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from aiogram import Bot
from aiogram.exceptions import TelegramBadRequest, TelegramEntityTooLarge, TelegramForbiddenError
from aiogram.types import BufferedInputFile, InlineKeyboardMarkup, MessageEntity

from bot.retrying import retrying
from bot.telegram.connection import WRONG_TOKEN, pause_after

log = logging.getLogger(__name__)
T = TypeVar("T")
MESSAGE_LENGTH, CAPTION_LENGTH = 4096, 1024
TYPING_AFTER, TYPING_EVERY = 0.3, 4.0
FILE_TRIES = 4
_FINAL = (TelegramBadRequest, TelegramForbiddenError, TelegramEntityTooLarge, *WRONG_TOKEN)


class Text(NamedTuple):
    words: str
    bold: range | None = None


class Chart(NamedTuple):
    png: bytes
    caption: Text  # the answer without what the picture shows


def _length(text: str) -> int:
    """In UTF-16 units, which is never less than Telegram's own count."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def _bold(text: str, run: range | None) -> list[MessageEntity] | None:
    """An entity and not markup, so that every name stays text."""
    if not run or run.stop > len(text):
        return None
    return [MessageEntity(type="bold", offset=_length(text[: run.start]), length=_length(text[run.start : run.stop]))]


def split(text: str, limit: int = MESSAGE_LENGTH) -> list[str]:
    parts = []
    while _length(text[: limit + 1]) > limit:
        end = limit
        while (excess := _length(text[:end]) - limit) > 0:
            end -= (excess + 1) // 2
        end = next((cut + 1 for mark in "\n " if (cut := text.rfind(mark, end // 2, end)) > 0), end)
        parts.append(text[:end])
        text = text[end:]
    return [part for part in (*parts, text) if part.strip()]


async def persisting(call: Callable[[], Awaitable[T]], tries: int | None = None) -> T:
    """Repeats through 429, 5xx and a lost network; for ever, unless `tries` is given."""

    def patience(error: Exception, failures: int) -> float | None:
        if isinstance(error, _FINAL) or failures == tries:
            return None
        return pause_after(error, failures)

    return await retrying(call, patience)


class Outbox:
    def __init__(self, bot: Bot, owner: int) -> None:
        self.bot, self.owner = bot, owner
        self._turn = asyncio.Lock()  # keeps a digest from landing between the parts of an answer

    async def send(
        self,
        text: str | Text,
        buttons: InlineKeyboardMarkup | None = None,
        chart: Chart | None = None,
        *,
        silently: bool = False,
    ) -> None:
        """With a chart, its caption is sent in place of `text`, unless the picture does not get through."""
        text = Text(text) if isinstance(text, str) else text
        async with self._turn:
            if chart and _length(chart.caption.words) <= CAPTION_LENGTH:
                words, bold = chart.caption
                if await self._photo(chart, caption=words, caption_entities=_bold(words, bold), reply_markup=buttons):
                    return
            elif chart and await self._photo(chart):
                text = chart.caption
            await self._in_parts(text, buttons, silently=silently)

    async def send_file(self, name: str, content: bytes) -> None:
        async with self._turn:
            await persisting(
                partial(self.bot.send_document, self.owner, BufferedInputFile(content, name)), 2 * FILE_TRIES
            )

    @asynccontextmanager
    async def typing(self) -> AsyncIterator[None]:
        """aiogram's own sender stops for good after one failed call."""

        async def keep_typing() -> None:
            await asyncio.sleep(TYPING_AFTER)
            while True:
                with suppress(Exception):
                    await self.bot.send_chat_action(self.owner, "typing", request_timeout=int(TYPING_EVERY))
                await asyncio.sleep(TYPING_EVERY)

        task = asyncio.create_task(keep_typing())
        try:
            yield
        finally:
            task.cancel()

    async def _in_parts(self, text: Text, buttons: InlineKeyboardMarkup | None, *, silently: bool) -> None:
        parts = split(text.words)
        for place, part in enumerate(parts, 1):
            send = partial(
                self.bot.send_message,
                self.owner,
                part,
                entities=_bold(part, text.bold) if place == 1 else None,
                reply_markup=buttons if place == len(parts) else None,
                disable_notification=silently or None,
            )
            await persisting(send)

    async def _photo(self, chart: Chart, **fields: Any) -> bool:
        picture = BufferedInputFile(chart.png, "chart.png")
        try:
            await persisting(partial(self.bot.send_photo, self.owner, picture, **fields), FILE_TRIES)
        except Exception:
            log.exception("the chart was not sent, so the answer goes without it")
            return False
        return True
