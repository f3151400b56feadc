"""Answers Asks that code made, with no model."""

from bot.answering.draft import DraftAnswer, written
from bot.answering.open_question import OpenQuestion
from bot.answering.query_thread import on_query_thread
from bot.ask import Asks


async def carry_out(asks: Asks, asked: OpenQuestion) -> DraftAnswer:
    made = await asked.run_asks(asks)
    reasons = (call.error.details.get("reason", "") for call in made if call.error)
    lost = next((reason for reason in reasons if reason not in ("", "no_price")), "")
    draft = await on_query_thread(lambda: written("instant", made, asked.say))
    return draft._replace(outcome="unavailable", failure=lost) if lost else draft
