"""Sends the morning digest once a day."""

import asyncio
import logging
from datetime import date, datetime, time

from bot.telegram.chat import Chat
from bot.telegram.state import State

log = logging.getLogger(__name__)
# The clock is read again and again, not slept towards: it may be set, and the machine may sleep.
LOOK_EVERY = 15.0
AFTER_A_FAILURE = 3600.0


def is_due(now: datetime, at: time, sent: set[date]) -> bool:
    """Every day sent is remembered, so a clock set back sends none twice, and one set forward by mistake mutes none."""
    return now.time() >= at and now.date() not in sent


async def send_digests(chat: Chat, state: State, at: time) -> None:
    sent = state.digest_days()
    while True:
        now, pause = chat.dependencies.now(), LOOK_EVERY
        if is_due(now, at, sent):
            try:
                await chat.digest()
            except Exception:
                log.exception("the digest was not delivered")
                pause = AFTER_A_FAILURE
            else:
                sent.add(now.date())
                state.note_digest(now.date())
        await asyncio.sleep(pause)
