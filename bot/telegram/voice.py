"""Voice questions, recognised on this machine. Needs the `voice` extra."""

import asyncio
import logging
from importlib.util import find_spec
from typing import Any, BinaryIO

from aiogram.types import Voice

from bot.config import Settings
from bot.telegram.chat import Chat
from bot.telegram.delivery import FILE_TRIES, persisting
from bot.words.wording import Wording

log = logging.getLogger(__name__)
MAX_SECONDS = 60


class Transcriber:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._model: Any = None

    @staticmethod
    def is_installed() -> bool:
        return find_spec("faster_whisper") is not None

    def transcribe(self, audio: BinaryIO) -> str:
        """Blocks; the first call downloads the model, unless WHISPER_MODEL is a folder."""
        from faster_whisper import WhisperModel

        settings = self._settings
        folder = settings.polka_home / settings.whisper_model
        name = str(folder) if folder.is_dir() else settings.whisper_model
        self._model = self._model or WhisperModel(name, device="cpu", compute_type="int8")
        # Without the silence filter Whisper makes up words for an empty recording.
        segments, _ = self._model.transcribe(
            audio,
            language=settings.bot_language,
            vad_filter=True,
            temperature=0,  # else unclear speech is decoded six times over, which took 55 s
            initial_prompt=Wording(settings.bot_language)("telegram.voice.vocabulary"),
        )
        return " ".join(segment.text.strip() for segment in segments)


class Ears:
    def __init__(self, chat: Chat, transcriber: Transcriber) -> None:
        self._chat, self._transcriber = chat, transcriber

    async def take(self, voice: Voice) -> None:
        chat = self._chat
        if not self._transcriber.is_installed():
            await chat.outbox.send(chat.say("telegram.voice.not_installed"))
        elif voice.duration > MAX_SECONDS:
            await chat.outbox.send(chat.say("telegram.voice.too_long", limit=MAX_SECONDS))
        elif heard := await self._heard(voice):
            await chat.ask(heard, preface=chat.say("telegram.voice.heard", text=heard))
        else:
            await chat.outbox.send(chat.say("telegram.voice.failed" if heard is None else "telegram.voice.silence"))

    async def _heard(self, voice: Voice) -> str | None:
        outbox = self._chat.outbox
        try:
            async with outbox.typing():
                audio = await persisting(lambda: outbox.bot.download(voice), FILE_TRIES)
                return await asyncio.to_thread(self._transcriber.transcribe, audio) if audio else None
        except Exception:
            log.exception("the voice message could not be recognised")
            return None
