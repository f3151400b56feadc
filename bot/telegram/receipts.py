"""What follows an import in the chat: one short receipt, the next thing to send, and proposals to link goods."""

import asyncio
import logging

from bot.answering.query_thread import on_query_thread
from bot.importing.outcome import Asked, Outcome, proposals
from bot.ledger.goods.workbook import goods_workbook
from bot.telegram.behind import Behind
from bot.telegram.buttons import one_to_a_row
from bot.telegram.chat import Chat
from bot.telegram.corrections import listed_entries
from bot.telegram.keyboard import Rows, halved_if_long, markup
from bot.telegram.state import Kept
from bot.watching.next_step import NextStep, next_step
from bot.words.wording import paragraphs

log = logging.getLogger(__name__)
_WITH_THE_WORKBOOK = ("costs", "more_costs")


class Receipts:
    def __init__(self, chat: Chat) -> None:
        self._chat, self._say = chat, chat.say
        self._steps_told = Kept(chat.state, "steps", set[str], set())

    async def send(
        self, outcome: Outcome, remark: str = "", *, silently: bool = False, undo_label: str = "uploads.button.undo"
    ) -> None:
        step = await self._new_step() if outcome.entries and not outcome.proposals else None
        text = paragraphs([outcome.text, remark], step.text(self._say) if step else "")
        await self._chat.outbox.send(text, markup(self._buttons(outcome, step, undo_label)), silently=silently)
        if step:
            self._steps_told.set(self._steps_told.value | {step.name})
        for proposal in outcome.proposals:
            await self._propose(proposal)

    async def send_goods(self) -> None:
        """The workbook in which costs are entered and links corrected."""
        outbox, say = self._chat.outbox, self._say
        async with outbox.typing():
            content = await on_query_thread(self._goods_workbook)
        if content:
            await outbox.send_file(say("chat.goods.file"), content)
        await outbox.send(say("chat.goods.sent" if content else "chat.goods.none"))

    async def send_proposals(self) -> None:
        dependencies = self._chat.dependencies
        if dependencies.own_snapshot.shop_path.exists():
            for proposal in await asyncio.to_thread(
                proposals, dependencies.own_snapshot, dependencies.now(), self._say
            ):
                await self._propose(proposal)

    def entries_of(self, name: str, outcome: Outcome) -> list[int]:
        """Those that one of an import's files made. Blocks."""
        made = (entry for entry in listed_entries(self._chat.dependencies) if entry.id in outcome.entries)
        return [entry.id for entry in made if entry.label == name]

    def _buttons(self, outcome: Outcome, step: NextStep | None, undo_label: str) -> Rows:
        say, key = self._say, self._chat.keep(Behind(entries=tuple(outcome.entries), details=outcome.details))
        buttons = {
            (say("chat.button.details"), f"details:{key}:"): outcome.details,
            (say(undo_label), f"remove:{key}:"): outcome.entries,
            (say("uploads.button.currency"), "currency::"): outcome.currency_was_assumed,
            (say("chat.button.goods"), "goods::"): step and step.name in _WITH_THE_WORKBOOK,
        }
        return halved_if_long([button for button, is_wanted in buttons.items() if is_wanted])

    async def _propose(self, proposal: Asked) -> None:
        key = self._chat.keep(Behind(options=tuple(tuple(offer.options) for offer in proposal.offers)))
        rows = one_to_a_row("proposal", key, [offer.label for offer in proposal.offers])
        await self._chat.outbox.send(proposal.text, markup([*rows, [(self._say("chat.button.goods"), "goods::")]]))

    async def _new_step(self) -> NextStep | None:
        """Each is told once, so that an owner who keeps no stock is not asked for it every week."""
        try:
            step = await on_query_thread(self._next_step)
        except Exception:
            log.exception("the next step could not be worked out, and the receipt goes without it")
            return None
        return step if step and step.name not in self._steps_told.value else None

    def _goods_workbook(self) -> bytes | None:
        with self._chat.dependencies.snapshot().shop() as shop:
            return None if shop.about.is_demo else goods_workbook(shop.db, self._say)

    def _next_step(self) -> NextStep | None:
        dependencies = self._chat.dependencies
        with dependencies.snapshot().shop() as shop:
            return next_step(shop, dependencies.assumptions(dependencies.now()).as_stated(shop.about.stated))
