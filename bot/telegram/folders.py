"""Notices files that came or changed, in the inbox and in the followed paths, and has them imported."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from bot.importing.following import Followed, Following, NotFollowed
from bot.importing.outcome import Outcome
from bot.telegram.chat import Chat
from bot.telegram.corrections import remove
from bot.telegram.pending import Upload
from bot.telegram.uploads import Uploads

log = logging.getLogger(__name__)
LOOK_EVERY = 1.0
QUIET_SECONDS = 8.0  # for how long a file must stay the same before it is read
WAITS_FOR_OTHERS = 4  # times as long
BUSY_DATABASE_SECONDS = 900.0  # a database may never be quiet, and is whole at any moment
RETRY_SECONDS = 600.0
WATCHED_SECONDS = 3600.0  # for how long a copy that had stalled may come to life
ASKED_SECONDS = 7 * 24 * 3600.0
_GONE = "gone"


@dataclass
class _Sighting:
    stamp: str
    first_at: float
    changed_at: float
    tried_at: float | None = None


class _Changes:
    """Tells when a changed file is due: once it has settled, and again from time to time until it is dealt with."""

    def __init__(self) -> None:
        self._seen: dict[str, _Sighting] = {}

    def due(self, stamps: dict[str, str], *, is_database: bool = False) -> dict[str, str]:
        """Files that are being copied in wait for each other a little, so that they are one import."""
        now, due = time.monotonic(), {}
        self._seen = {name: self._seen.get(name) or _Sighting(stamp, now, now) for name, stamp in stamps.items()}
        for name, seen in self._seen.items():
            if seen.stamp != stamps[name]:
                seen.stamp, seen.changed_at, seen.tried_at = stamps[name], now, None
        are_more_coming = any(now - seen.changed_at < QUIET_SECONDS for seen in self._seen.values())
        quiet = QUIET_SECONDS * (WAITS_FOR_OTHERS if are_more_coming else 1)
        for name, seen in self._seen.items():
            is_overdue = is_database and now - seen.first_at >= BUSY_DATABASE_SECONDS
            is_settled = now - seen.changed_at >= quiet or is_overdue
            if is_settled and (seen.tried_at is None or now - seen.tried_at >= RETRY_SECONDS):
                seen.first_at = seen.tried_at = now
                due[name] = seen.stamp
        return due


async def _for_ever(look: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await look()
        except Exception:
            log.exception("the files could not be worked through")
            await asyncio.sleep(60 * LOOK_EVERY)
        await asyncio.sleep(LOOK_EVERY)


class InboxFolder:
    def __init__(self, chat: Chat, uploads: Uploads) -> None:
        self._chat, self._uploads, self._changes = chat, uploads, _Changes()

    async def run(self) -> None:
        await _for_ever(self._look)

    async def _look(self) -> None:
        uploads = self._uploads
        async with uploads.turn:
            for upload in await asyncio.to_thread(uploads.pending.all):
                await self._review(upload)
        due = self._changes.due(await asyncio.to_thread(uploads.inbox.stamps))
        came = [Upload("inbox", Path(name), stamp=stamp) for name, stamp in due.items()]
        if not came:
            return
        async with uploads.turn:
            taken = await uploads.take_together(came)
            for upload in came:
                # The files before it may have taken minutes.
                if upload not in taken and upload.path.exists() and not uploads.inbox.has_changed(upload):
                    await uploads.tell(upload, await uploads.attempt(upload))

    async def _review(self, upload: Upload) -> None:
        """Takes back a file whose copy went on, and lets go of what has been watched for long enough."""
        uploads, say, age = self._uploads, self._chat.say, time.time() - upload.saved_at
        if upload.origin == "inbox" and uploads.inbox.has_changed(upload):
            if upload.entries:
                # Its last row may have been cut in a way that the whole file would not correct.
                await asyncio.to_thread(remove, self._chat.dependencies, upload.entries)
            await asyncio.to_thread(uploads.inbox.take_back, upload)
            await self._chat.outbox.send(say("uploads.still_copying", file=upload.path.name))
        elif upload.questions and upload.path.exists():
            if age >= ASKED_SECONDS:
                await uploads.give_up(upload, say("uploads.unanswered", file=upload.name))
        elif upload.origin != "inbox":
            uploads.pending.drop(upload)
        elif age >= WATCHED_SECONDS:
            await asyncio.to_thread(uploads.inbox.let_go, upload)


class FollowedPaths:
    """It speaks only of what is new or wrong, and of each trouble once."""

    def __init__(self, chat: Chat, uploads: Uploads) -> None:
        self._chat, self._uploads = chat, uploads
        self._following = Following(chat.dependencies.settings.data_dir)
        self._changes: dict[str, _Changes] = {}
        self._troubles: dict[str, str] = {}  # what was last said of each path

    async def run(self) -> None:
        await _for_ever(self._look)

    async def _look(self) -> None:
        try:
            everything = await asyncio.to_thread(self._following.all)
        except NotFollowed as refusal:
            await self._complain("", refusal.text(self._chat.say))
            return
        for followed in everything:
            await self._look_at(followed)

    async def _look_at(self, followed: Followed) -> None:
        changes = self._changes.setdefault(followed.path, _Changes())
        gone = self._chat.say("uploads.follow.gone", path=followed.path)
        try:
            stamps = await asyncio.to_thread(followed.stamps)
        except OSError:
            # A program that saves a file may delete the old one first.
            if changes.due({followed.path: _GONE}):
                await self._complain(followed.path, gone)
            return
        if self._troubles.get(followed.path) == gone:
            del self._troubles[followed.path]
        changed = {file: stamp for file, stamp in stamps.items() if followed.seen.get(file) != stamp}
        due = changes.due(changed, is_database=bool(followed.query))
        came = {file: Upload("followed", Path(file), followed.options_for(file), followed.query) for file in due}
        if not came:
            return
        async with self._uploads.turn:
            taken = await self._uploads.take_together(list(came.values()))
            for file, upload in came.items():
                if upload in taken or await self._take(followed, upload):
                    await asyncio.to_thread(self._following.note_seen, followed.path, file, due[file])

    async def _take(self, followed: Followed, upload: Upload) -> bool:
        """False where it must be tried again."""
        outcome = await self._uploads.attempt(upload)
        await self._report(followed, upload, outcome)
        return outcome.status != "failed"

    async def _report(self, followed: Followed, upload: Upload, outcome: Outcome) -> None:
        file, pending = str(upload.path), self._uploads.pending
        if outcome.status == "failed":
            await self._complain(followed.path, outcome.text)
            return
        for earlier in pending.all():
            if earlier.path == upload.path and earlier.questions == outcome.questions:
                return
            if earlier.path == upload.path:
                pending.drop(earlier)
        is_stranger = outcome.status == "unrelated" and file != followed.path
        if outcome.status == "nothing_new" or is_stranger:
            return
        if outcome.status == "done" or outcome.questions:
            self._troubles.pop(file, None)
            self._troubles.pop(followed.path, None)
            await self._uploads.tell(upload, outcome)
        else:
            await self._complain(file, outcome.text)

    async def _complain(self, path: str, text: str) -> None:
        if self._troubles.get(path) != text:
            await self._chat.outbox.send(text)
            self._troubles[path] = text
