"""An import in the chat, wherever its file came from: the questions, their answers, and the receipt."""

import asyncio
import re
from collections.abc import Sequence
from pathlib import Path

from bot.files.choices import Choices, options_of
from bot.importing.following import Following
from bot.importing.outcome import Asked, Outcome
from bot.telegram.chat import Chat
from bot.telegram.corrections import undo
from bot.telegram.import_process import run_import
from bot.telegram.inbox import Inbox
from bot.telegram.keyboard import Markup, markup
from bot.telegram.pending import Pending, Upload
from bot.telegram.progress import showing_progress
from bot.telegram.receipts import Receipts
from bot.words.wording import Wording, paragraphs

_WENT_WELL = ("done", "nothing_new")


def _question_text(question: Asked) -> str:
    """The answers are listed only where there is more to say of them than their buttons do."""
    if all(offer.text == offer.label for offer in question.offers):
        return question.text
    return paragraphs([question.text, *(f"• {offer.text}" for offer in question.offers)])


def _answer_buttons(upload: Upload, place: int, say: Wording) -> Markup:
    rows = [
        [(offer.label, f"file:{upload.key}:{upload.round}.{place}.{number}")]
        for number, offer in enumerate(upload.questions[place].offers)
    ]
    if place == len(upload.questions) - 1:
        rows.append([(say("uploads.button.cancel"), f"file:{upload.key}:cancel")])
    return markup(rows)


class Uploads:
    def __init__(self, chat: Chat) -> None:
        self._chat, self._say, self._outbox = chat, chat.say, chat.outbox
        self._settings = chat.dependencies.settings
        self.pending = Pending(self._settings.data_dir / "uploads")
        self.inbox = Inbox(self._settings.data_dir, self.pending)
        self.receipts = Receipts(chat)
        self.turn = asyncio.Lock()  # held for all work on an upload, so that a tap cannot cross an import
        self._last_asked = ""  # the key of an upload, until the owner's next message

    async def cloud_refusal(self) -> str:
        return self._say("telegram.file.cloud") if await self._chat.dependencies.why_model_is_not_local() else ""

    async def attempt(self, upload: Upload) -> Outcome:
        if refusal := await self.cloud_refusal():
            return Outcome("failed", refusal)
        options = [*upload.options]
        if upload.origin == "followed":
            options.append("--only-if-new")
        if upload.query:
            options.append(f"--query={upload.query}")
        if upload.origin == "followed" and not upload.questions:
            return await run_import(upload.paths, options, self._settings)
        async with showing_progress(self._outbox, self._say) as on_progress:
            return await run_import(upload.paths, options, self._settings, on_progress)

    async def attempt_sparing(self, upload: Upload) -> tuple[Outcome, dict[Path, str]]:
        """One stray file must not cost the rest their import. Those that are refused leave `upload`, each with why."""
        refused: dict[Path, str] = {}
        while True:
            outcome = await self.attempt(upload)
            named = [path for path in upload.paths if outcome.culprit.startswith(path.name)]
            if not upload.others or len(named) != 1 or outcome.status == "failed":
                return outcome, refused
            refused[named[0]] = outcome.text.partition("\n")[0]
            upload.path, *upload.others = (path for path in upload.paths if path not in refused)

    async def take_together(self, came: Sequence[Upload]) -> list[Upload]:
        """A folder's files as one import. Gives those that were taken: the rest need a word of their own."""
        first, *rest = came
        if not rest or first.query or any(one.options != first.options for one in rest):
            return []
        together = Upload(first.origin, first.path, first.options, others=[one.path for one in rest])
        outcome, _ = await self.attempt_sparing(together)
        if outcome.status not in _WENT_WELL:
            return []
        taken = [upload for upload in came if upload.path in together.paths]
        if first.origin == "inbox":
            await self.receipts.send(outcome, self._say("chat.receipt.shelved"))
            for upload in taken:
                upload.entries = await asyncio.to_thread(self.receipts.entries_of, upload.path.name, outcome)
                await asyncio.to_thread(self.inbox.shelve, upload)
        elif outcome.status == "done":
            await self.receipts.send(outcome, silently=True)
        return taken

    async def tell(self, upload: Upload, outcome: Outcome) -> None:
        """Says what came of an attempt, and does with the file what follows from that."""
        if outcome.questions:
            await self._ask(upload, outcome)
        elif outcome.status in _WENT_WELL:
            await self._finish(upload, outcome)
        else:
            hint = self._say("telegram.file.use_caption") if upload.origin == "chat" and "--" in outcome.text else ""
            await self.give_up(upload, paragraphs([outcome.text, hint]))

    async def press(self, key: str, value: str) -> None:
        """`value` is `round.question.offer`, or `cancel`."""
        async with self.turn:
            upload = self.pending.find(key)
            place = re.fullmatch(r"(\d+)\.(\d+)\.(\d+)", value)
            if upload is None or not upload.questions or not upload.path.exists():
                await self._outbox.send(self._say("uploads.expired"))
            elif value == "cancel":
                await self.give_up(upload, self._say("uploads.cancelled", file=upload.name))
            elif place and int(place[1]) == upload.round:
                await self._take_answer(upload, int(place[2]), int(place[3]))
            else:
                await self._outbox.send(self._say("uploads.answered"))

    async def answer_proposal(self, options: Sequence[str]) -> None:
        async with self._outbox.typing(), self.turn:
            outcome = await run_import([], options, self._settings)
            await self.receipts.send(outcome, undo_label="chat.button.unlink")
            if outcome.status != "done":
                await self.receipts.send_proposals()  # the goods have changed since that one was made

    async def undo(self) -> None:
        """A file that is being asked about is not imported yet, and is what the owner means."""
        async with self._outbox.typing(), self.turn:
            shop = self._settings.shop_path
            changed_at = shop.stat().st_mtime if shop.exists() else 0
            if asked := [one for one in self.pending.all() if one.questions and one.saved_at >= changed_at]:
                upload = max(asked, key=lambda one: one.saved_at)
                await self.give_up(upload, self._say("uploads.cancelled", file=upload.name))
                return
            done = await asyncio.to_thread(undo, self._chat.dependencies)
            back = [(self._say("chat.button.put_it_back"), f"put_back::{entry}") for entry in done.entries]
            await self._outbox.send(done.text, markup([back]))

    async def remind(self) -> None:
        """The owner may have typed an answer to an import's question, and would take the file for imported."""
        key, self._last_asked = self._last_asked, ""
        if key and (upload := self.pending.find(key)) and upload.questions:
            await self._outbox.send(self._say("uploads.waiting", file=upload.name))

    async def give_up(self, upload: Upload, text: str) -> None:
        upload.questions = []
        if upload.origin != "inbox":
            self.pending.drop(upload)
            await self._outbox.send(text)
            return
        kept = self._say("telegram.file.kept", name=self.inbox.refused_name(upload))
        await self._outbox.send(paragraphs([text, kept]))
        await asyncio.to_thread(self.inbox.refuse, upload)

    async def _ask(self, upload: Upload, outcome: Outcome) -> None:
        upload.round, upload.questions, upload.answers = upload.round + 1, outcome.questions, {}
        for place, question in enumerate(upload.questions):
            text = paragraphs("" if place else outcome.lead, _question_text(question))
            await self._outbox.send(text, _answer_buttons(upload, place, self._say))
        # Only now: an inbox file that was moved before a crash would wait for questions that nobody has seen.
        self.pending.save(upload)
        self._last_asked = upload.key
        if upload.origin == "inbox" and upload.round == 1:
            await asyncio.to_thread(self.inbox.shelve, upload)

    async def _take_answer(self, upload: Upload, place: int, offer: int) -> None:
        if place >= len(upload.questions) or offer >= len(upload.questions[place].offers):
            await self._outbox.send(self._say("uploads.expired"))
            return
        upload.answers[place] = offer
        self.pending.save(upload)
        if left := len(upload.questions) - len(upload.answers):
            question = upload.questions[place]
            label = question.offers[offer].label
            noted = "uploads.noted" if question.subject else "uploads.noted_alone"
            await self._outbox.send(self._say(noted, subject=question.subject, answer=label, left=left))
        else:
            await self._try_with_answers(upload)

    async def _try_with_answers(self, upload: Upload) -> None:
        chosen = [upload.questions[place].offers[offer] for place, offer in upload.answers.items()]
        said = [option for offer in chosen for option in offer.options]
        upload.options = options_of(Choices().with_options(upload.options).with_options(said))
        async with self._outbox.typing():
            outcome = await self.attempt(upload)
        if outcome.questions or outcome.status in _WENT_WELL:
            await self.tell(upload, outcome)
        else:
            # The saved record is as it was before these answers were applied, so its buttons still work.
            await self._outbox.send(paragraphs(outcome.text, self._say("uploads.answer_again")))

    async def _finish(self, upload: Upload, outcome: Outcome) -> None:
        was_asked, upload.questions, upload.entries = bool(upload.questions), [], outcome.entries
        is_unbidden = upload.origin == "followed" and not was_asked
        if upload.origin != "inbox":
            self.pending.drop(upload)
        if upload.origin == "followed" and was_asked:
            Following(self._settings.data_dir).note_answers(upload.path, upload.options)
        shelved = self._say("chat.receipt.shelved") if upload.origin == "inbox" else ""
        await self.receipts.send(outcome, shelved, silently=is_unbidden)
        if upload.origin == "inbox":
            await asyncio.to_thread(self.inbox.shelve, upload)
