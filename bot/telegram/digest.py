"""Sends the morning digest once a day."""

import asyncio
import logging
from datetime import date, datetime, time

from bot.telegram.alerts import Alerts
from bot.telegram.chat import Chat

log = logging.getLogger(__name__)
# The clock is read again and again, not slept towards: it may be set, and the machine may sleep.
LOOK_EVERY = 15.0
AFTER_A_FAILURE = 3600.0


def is_due(now: datetime, at: time, sent: set[date]) -> bool:
    """Every day sent is remembered, so a clock set back sends none twice, and one set forward by mistake mutes none."""
    return now.time() >= at and now.date() not in sent


async def send_digest(chat: Chat, alerts: Alerts) -> None:
    """A late report or a shelf that empties needs no import to become news, so the watches look first."""
    try:
        await alerts.look()
    except Exception:
        log.exception("the shop could not be looked over, and the digest goes without that")
    await chat.digest()


async def send_digests(chat: Chat, alerts: Alerts, at: time) -> None:
    sent = chat.state.digest_days()
    while True:
        now, pause = chat.dependencies.now(), LOOK_EVERY
        if is_due(now, at, sent):
            try:
                await send_digest(chat, alerts)
            except Exception:
                log.exception("the digest was not delivered")
                pause = AFTER_A_FAILURE
            else:
                sent.add(now.date())
                chat.state.note_digest(now.date())
        await asyncio.sleep(pause)
