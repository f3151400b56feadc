"""Puts the bot together and runs it until it is stopped."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack, closing, suppress
from functools import partial
from importlib import import_module
from typing import Any

from aiogram import Bot, Dispatcher
from aiogram.types import BotCommand, BotCommandScopeChat

from bot.agent import Dependencies, warm_up
from bot.answering.failures import NO_MODEL, failure_key, failure_text
from bot.backups import keep_daily
from bot.config import PROVIDERS
from bot.llm.policy import DataPolicyError
from bot.telegram.alerts import Alerts
from bot.telegram.chat import Chat
from bot.telegram.connection import WRONG_TOKEN, RawUpdate, make_bot
from bot.telegram.delivery import FILE_TRIES, Outbox, persisting
from bot.telegram.digest import send_digests
from bot.telegram.documents import Documents
from bot.telegram.folders import FollowedPaths, InboxFolder
from bot.telegram.handlers import COMMANDS, make_router
from bot.telegram.polling import Poller
from bot.telegram.state import State
from bot.telegram.uploads import Uploads
from bot.telegram.voice import Ears, Transcriber

log = logging.getLogger(__name__)
Tell = Callable[[str], None]
BACKUP_AFTER, BACKUP_EVERY = 60.0, 3600.0  # seconds; it does nothing where today has one


async def serve(dependencies: Dependencies, owner: int, tell: Tell) -> None:
    """Ends only by cancellation, a wrong token, or the data policy. `tell` puts a line on the screen."""
    settings = dependencies.settings
    async with AsyncExitStack() as stack:
        stack.push_async_callback(dependencies.close)
        bot = await stack.enter_async_context(make_bot(settings))
        is_demo = await asyncio.to_thread(lambda: dependencies.guarded_snapshot().is_demo())
        if not is_demo and (reason := await dependencies.why_model_is_not_local()):
            raise DataPolicyError(reason)
        state = stack.enter_context(closing(State(settings.data_dir / "telegram.db")))
        chat = Chat(dependencies, Outbox(bot, owner), state)
        uploads, poller = Uploads(chat), Poller(bot, state, settings, tell)
        stack.callback(chat.stop_thinking)
        alerts = Alerts(chat, uploads.turn)
        dispatcher = Dispatcher(
            disable_fsm=True,
            chat=chat,
            uploads=uploads,
            documents=Documents(chat, uploads),
            alerts=alerts,
            ears=Ears(chat, Transcriber(settings)),
        )
        dispatcher.include_router(make_router(owner))
        handle = partial(_handle, dispatcher, chat)
        await _together(
            poller.poll(),
            poller.work_through(poller.messages, handle),
            poller.work_through(poller.presses, handle),
            InboxFolder(chat, uploads).run(),
            FollowedPaths(chat, uploads).run(),
            alerts.run(),
            _keep_backups(dependencies, uploads.turn),
            _introduce(bot, chat, owner, tell, is_demo=is_demo),
            _warm_model(dependencies, tell),
            _warm_charts(),
            *([send_digests(chat, alerts, settings.digest_at)] if settings.digest_at else []),
        )


async def _together(*jobs: Coroutine[Any, Any, None]) -> None:
    try:
        async with asyncio.TaskGroup() as group:
            for job in jobs:
                group.create_task(job)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from errors.exceptions[0].__cause__


async def _handle(dispatcher: Dispatcher, chat: Chat, update: RawUpdate) -> None:
    try:
        await dispatcher.feed_raw_update(chat.outbox.bot, update)
    except WRONG_TOKEN:
        # The poller is about to end the bot for the same reason; the update stays unfinished for the next start.
        await asyncio.sleep(60)
    except Exception:
        log.exception("an update could not be handled")
        with suppress(Exception):
            await chat.outbox.send(chat.say("failures.failed"))


async def _introduce(bot: Bot, chat: Chat, owner: int, tell: Tell, *, is_demo: bool) -> None:
    try:
        me = await persisting(bot.get_me)
        lines = [chat.say("terminal.running", name=me.username)]
        if is_demo:
            lines.append(chat.say("terminal.on_demo"))
        tell("\n".join(lines))
        menu = [BotCommand(command=name, description=chat.say(f"telegram.menu.{name}")) for name in COMMANDS]
        await persisting(lambda: bot.set_my_commands(menu, BotCommandScopeChat(chat_id=owner)), FILE_TRIES)
    except Exception:
        log.exception("the menu of commands was not set")


async def _keep_backups(dependencies: Dependencies, turn: asyncio.Lock) -> None:
    """In the imports' turn, since it locks the snapshot."""
    await asyncio.sleep(BACKUP_AFTER)
    while True:
        try:
            async with turn:
                await asyncio.to_thread(keep_daily, dependencies.settings, dependencies.now())
        except Exception:
            log.exception("the daily backup was not made")
        await asyncio.sleep(BACKUP_EVERY)


async def _warm_model(dependencies: Dependencies, tell: Tell) -> None:
    settings = dependencies.settings
    try:
        if PROVIDERS[settings.llm_provider].is_local:
            await warm_up(dependencies)
    except Exception as error:
        failure = failure_key(error, settings)
        if failure in NO_MODEL:
            log.info("there is no model to warm: %s", failure)
        else:
            log.exception("the model was not warmed")
        tell(dependencies.say("terminal.no_model", reason=failure_text(failure, settings)))


async def _warm_charts() -> None:
    try:
        await asyncio.to_thread(import_module, "bot.present.charts")
    except Exception:
        log.exception("the charts could not be prepared")
