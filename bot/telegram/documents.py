"""Files sent in the chat. An album comes as a message for each file, and is one import."""

import asyncio
import re
import shlex
import time
from argparse import ArgumentError
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from aiogram.types import Document

from bot.files.choices import Choices, options_of, options_parser
from bot.importing.outcome import Outcome
from bot.telegram.chat import Chat
from bot.telegram.downloads import download
from bot.telegram.pending import Upload
from bot.telegram.state import Kept
from bot.telegram.uploads import Uploads
from bot.words.wording import paragraphs

ALBUM_SECONDS = 2.0  # for how long its next file is waited for
_LOOK_EVERY = 0.05


@dataclass(frozen=True)
class Sent:
    message: int
    document: Document
    caption: str = ""
    album: str = ""

    @property
    def name(self) -> str:
        return re.sub(r"[^\w .()№-]", "_", self.document.file_name or "")[-100:].strip(". ") or "file"


def caption_options(caption: str) -> list[str] | None:
    """The import options in a caption, or None if they are malformed. A caption can name no other file."""
    # A phone turns two hyphens into a dash, and straight quotes into curly ones.
    text = re.sub(r"(?<!\S)[—–](?=[a-z])", "--", caption).translate(str.maketrans("«»“”", '""""'))
    try:
        return options_of(Choices().with_options(shlex.split(text[text.index("--") :]) if "--" in text else ()))
    except (ValueError, ArgumentError):
        return None


def _imports_of(files: Sequence[Sent]) -> dict[tuple[str, ...] | None, list[Sent]]:
    """By their options. An album's only caption speaks of all its files."""
    imports: dict[tuple[str, ...] | None, list[Sent]] = {}
    for file in files:
        captions = [other.caption for other in files if other.album == file.album and other.caption]
        options = caption_options(captions[0] if len(captions) == 1 else file.caption)
        imports.setdefault(None if options is None else tuple(options), []).append(file)
    return imports


class Documents:
    def __init__(self, chat: Chat, uploads: Uploads) -> None:
        self._chat, self._uploads = chat, uploads
        # Each update is finished in its turn, so an album's earlier files must outlive a restart here.
        self._gathered = Kept(chat.state, "album", list[Sent], [])

    async def take(self, sent: Sent) -> None:
        if not sent.album:
            await self._import([sent])
            return
        self._gathered.set([*(one for one in self._gathered.value if one.message != sent.message), sent])
        if not await self._more_follow(sent):
            try:
                await self._import(self._gathered.value)
            except Exception:
                self._gathered.set([])  # not when the bot is stopped: then this update is taken again
                raise
            self._gathered.set([])

    async def _more_follow(self, sent: Sent) -> bool:
        """Telegram cuts a selection into albums of ten, so the next album belongs to the import too."""
        deadline = time.monotonic() + ALBUM_SECONDS
        while time.monotonic() < deadline:
            waiting = self._chat.state.waiting_documents()
            if any("media_group_id" in message and message["message_id"] > sent.message for message in waiting):
                return True
            await asyncio.sleep(_LOOK_EVERY)
        return False

    async def _import(self, files: Sequence[Sent]) -> None:
        outbox, say = self._chat.outbox, self._chat.say
        if refusal := await self._uploads.cloud_refusal():
            await outbox.send(refusal)
            return
        for options, alike in _imports_of(files).items():
            if options is None:
                known = ", ".join(re.findall("--[a-z-]+", options_parser().format_usage()))
                await outbox.send(say("telegram.file.caption", options=known))
            else:
                async with outbox.typing(), self._uploads.turn:
                    await self._download_and_import(alike, list(options))

    async def _download_and_import(self, files: Sequence[Sent], options: list[str]) -> None:
        uploads, upload = self._uploads, Upload("chat", Path(), options)
        upload.path, *upload.others = (uploads.pending.place_for(upload, n, one.name) for n, one in enumerate(files))
        uploads.pending.save(upload)  # so that the files are deleted even after a crash
        for sent, path in zip(files, upload.paths, strict=True):
            with path.open("wb") as file:
                failure = await download(self._chat.outbox.bot, sent.document, file)
            if failure:
                text = self._chat.say(failure)
                whole = self._chat.say("chat.album.failed", file=sent.name, reason=text) if upload.others else text
                await uploads.tell(upload, Outcome("failed", whole))
                return
        outcome, refused = await uploads.attempt_sparing(upload)
        if refused:
            await self._chat.outbox.send(paragraphs(self._chat.say("chat.album.passed_over"), list(refused.values())))
        await uploads.tell(upload, outcome)
