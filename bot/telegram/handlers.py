"""The router. Each handler hands over at once; the parts of the bot are injected by name."""

import asyncio
from contextlib import suppress

from aiogram import F, Router
from aiogram.dispatcher.event.handler import CallbackType
from aiogram.filters import Command
from aiogram.types import CallbackQuery, Document, Message, Voice

from bot.ask import Ask
from bot.present import examples
from bot.telegram.alerts import Alerts
from bot.telegram.buttons import one_to_a_row
from bot.telegram.chat import Chat
from bot.telegram.digest import send_digest
from bot.telegram.documents import Documents, Sent
from bot.telegram.keyboard import markup
from bot.telegram.presses import pressed
from bot.telegram.status import stats_text, status_text
from bot.telegram.uploads import Uploads
from bot.telegram.voice import Ears, Transcriber


async def on_start(message: Message, chat: Chat) -> None:
    by_voice = chat.say("telegram.voice.offer") if Transcriber.is_installed() else ""
    buttons = markup(one_to_a_row("example", "", examples(chat.say)))
    await chat.outbox.send(chat.say("telegram.start", by_voice=by_voice), buttons)


async def on_help(message: Message, chat: Chat) -> None:
    await chat.outbox.send(chat.say("telegram.help"))


async def on_digest(message: Message, chat: Chat, alerts: Alerts) -> None:
    await send_digest(chat, alerts)


async def on_changes(message: Message, chat: Chat) -> None:
    await chat.run("/changes", (Ask("changes"),))


async def on_files(message: Message, chat: Chat) -> None:
    await chat.run("/files", (Ask("entries"),))


async def on_watches(message: Message, chat: Chat) -> None:
    await chat.run("/watches", (Ask("watches"),))


async def on_goods(message: Message, uploads: Uploads) -> None:
    await uploads.receipts.send_goods()
    await uploads.receipts.send_proposals()


async def on_status(message: Message, chat: Chat) -> None:
    await chat.outbox.send(await status_text(chat.dependencies))


async def on_stats(message: Message, chat: Chat) -> None:
    await chat.outbox.send(await asyncio.to_thread(stats_text, chat.dependencies))


async def on_undo(message: Message, uploads: Uploads) -> None:
    await uploads.undo()


async def on_reset(message: Message, chat: Chat) -> None:
    chat.reset()
    await chat.outbox.send(chat.say("telegram.reset"))


async def on_unknown_command(message: Message, chat: Chat) -> None:
    await chat.outbox.send(chat.say("telegram.unknown_command"))


async def on_question(message: Message, chat: Chat, uploads: Uploads, text: str) -> None:
    await chat.ask(text)
    await uploads.remind()


async def on_file(message: Message, documents: Documents, document: Document) -> None:
    album = "" if message.edit_date else message.media_group_id or ""
    await documents.take(Sent(message.message_id, document, message.caption or "", album))


async def on_voice(message: Message, ears: Ears, voice: Voice) -> None:
    await ears.take(voice)


async def on_anything_else(message: Message, chat: Chat) -> None:
    await chat.outbox.send(chat.say("telegram.only_text"))


async def on_press(press: CallbackQuery, chat: Chat, uploads: Uploads, alerts: Alerts) -> None:
    with suppress(Exception):  # it only stops the button's spinner, and fails for a press that waited out a restart
        await press.bot(press.answer(), request_timeout=5)  # type: ignore[misc]
    await pressed(press.data or "", chat, uploads, alerts)


COMMANDS: dict[str, CallbackType] = {
    "start": on_start,
    "help": on_help,
    "digest": on_digest,
    "changes": on_changes,
    "files": on_files,
    "watches": on_watches,
    "goods": on_goods,
    "status": on_status,
    "stats": on_stats,
    "undo": on_undo,
    "reset": on_reset,
}


def make_router(owner: int) -> Router:
    router = Router()
    for messages in (router.message, router.edited_message):
        messages.filter(F.from_user.id == owner, F.chat.type == "private")
        messages.register(on_file, F.document.as_("document"))
        for name, handler in COMMANDS.items():
            messages.register(handler, F.text, Command(name, ignore_case=True, ignore_mention=True))
        messages.register(on_unknown_command, F.text.startswith("/"))
        messages.register(on_question, F.text.as_("text"))
    router.message.register(on_voice, F.voice.as_("voice"))
    router.message.register(on_anything_else)
    router.callback_query.register(on_press, F.from_user.id == owner, F.message.chat.type == "private")
    return router
