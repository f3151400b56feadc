"""What each button does. Its data is `action:key:value`."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from bot.agent import Offer
from bot.ask import Ask
from bot.present import examples
from bot.present.explanation import age_text
from bot.reports import kinds
from bot.telegram import corrections
from bot.telegram.alerts import Alerts
from bot.telegram.behind import Behind
from bot.telegram.buttons import CURRENCIES
from bot.telegram.chat import Chat
from bot.telegram.keyboard import chosen, in_rows_of, markup
from bot.telegram.uploads import Uploads
from bot.words.wording import capitalised, paragraphs

T = TypeVar("T")


class Expired(Exception):
    pass


@dataclass(frozen=True)
class Press:
    chat: Chat
    uploads: Uploads
    alerts: Alerts
    key: str
    value: str
    behind: Behind


async def pressed(data: str, chat: Chat, uploads: Uploads, alerts: Alerts) -> None:
    action, key, value = [*data.split(":", 2), "", ""][:3]
    try:
        if action not in _ACTIONS:
            raise Expired
        await _ACTIONS[action](Press(chat, uploads, alerts, key, value, await chat.behind(key)))
    except Expired:
        await chat.outbox.send(chat.say("telegram.expired"))


def _needed(found: T | None) -> T:
    if not found:
        raise Expired
    return found


async def _example(press: Press) -> None:
    await press.chat.take(Offer(_needed(chosen(examples(press.chat.say), press.value))))


async def _offer(press: Press) -> None:
    await press.chat.take(_needed(chosen(press.behind.offers, press.value)))


async def _period(press: Press) -> None:
    period, asks = _needed(press.value), _needed(press.behind.asks)
    moved = (ask.with_period(period) if "period" in kinds()[ask.kind].takes else ask for ask in asks)
    await press.chat.run(f"{press.behind.question.partition(' → ')[0]} → {period}", tuple(dict.fromkeys(moved)))


async def _further(press: Press) -> None:
    ask = _needed(chosen(press.behind.further, press.value))
    await press.chat.run(f"{press.behind.question.partition(' → ')[0]} → {ask.kind}", (ask,))


async def _note(press: Press) -> None:
    chat, note = press.chat, press.behind.note
    if note is None:
        await chat.outbox.send(chat.say("telegram.note_settled"))
        return
    chat.state.forget_buttons(press.key)  # so that «нет» after «да» cannot seem to have taken it back
    await chat.settle(note, is_confirmed=press.value == "yes")


async def _how(press: Press) -> None:
    chat, behind = press.chat, press.behind
    age = age_text(behind.loaded, chat.dependencies.now(), chat.say) if behind.loaded else ""
    demo = capitalised(chat.say("answers.footer.demo")) if behind.demo else ""
    await chat.outbox.send(paragraphs(_needed(behind.how), [age, demo]))


async def _csv(press: Press) -> None:
    if press.behind.csv:
        await press.chat.outbox.send_file(press.behind.file_name("csv"), press.behind.csv.encode("utf-8-sig"))
    else:
        _needed(press.behind.asks)
        await press.chat.send_export(press.behind, "csv")


async def _workbook(press: Press) -> None:
    _needed(press.behind.asks)
    await press.chat.send_export(press.behind, "xlsx")


async def _details(press: Press) -> None:
    await press.chat.outbox.send(_needed(press.behind.details))


async def _proposal(press: Press) -> None:
    await press.uploads.answer_proposal(_needed(chosen(press.behind.options, press.value)))


async def _remove(press: Press) -> None:
    await _change_entries(press, is_removal=True)


async def _put_back(press: Press) -> None:
    await _change_entries(press, is_removal=False)


async def _change_entries(press: Press, *, is_removal: bool) -> None:
    """The reply has the button that reverses it."""
    chat, ids = press.chat, (int(press.value),) if press.value.isdecimal() else press.behind.entries
    if not ids:
        await _list_entries(press)
        return
    change = corrections.remove if is_removal else corrections.put_back
    async with chat.outbox.typing(), press.uploads.turn:
        done = await asyncio.to_thread(change, chat.dependencies, ids)
        label, action = (
            ("chat.button.put_it_back", "put_back") if is_removal else ("chat.button.remove_again", "remove")
        )
        reverse = (chat.say(label), f"{action}:{press.key}:{press.value}")
        await chat.outbox.send(done.text, markup([[reverse]]) if done.entries else None)


async def _list_entries(press: Press) -> None:
    """For a button that no longer knows its entries, and that must not take back some other."""
    await press.chat.outbox.send(press.chat.say("chat.entries.old_button"))
    await press.chat.run("/files", (Ask("entries"),))


async def _currency(press: Press) -> None:
    chat = press.chat
    if press.value in CURRENCIES:
        await chat.outbox.send(
            (await asyncio.to_thread(corrections.change_currency, chat.dependencies, press.value)).text
        )
    else:
        codes = in_rows_of(4, [(code, f"currency::{code}") for code in CURRENCIES])
        await chat.outbox.send(chat.say("uploads.which_currency"), markup(codes))


_ACTIONS: dict[str, Callable[[Press], Awaitable[None]]] = {
    "example": _example,
    "offer": _offer,
    "choice": _offer,
    "period": _period,
    "further": _further,
    "note": _note,
    "how": _how,
    "csv": _csv,
    "workbook": _workbook,
    "file": lambda press: press.uploads.press(press.key, press.value),
    "details": _details,
    "proposal": _proposal,
    "goods": lambda press: press.uploads.receipts.send_goods(),
    "remove": _remove,
    "put_back": _put_back,
    "undo": _list_entries,
    "currency": _currency,
    "mute": lambda press: press.alerts.switch(press.value, is_muted=True),
    "unmute": lambda press: press.alerts.switch(press.value, is_muted=False),
}
