"""`answer()`: at once if the reading is sure, else through the model, else with questions to choose from.

The names in `__all__` are Polka's whole public Python interface.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.answering.declining import with_offers
from bot.answering.dependencies import Dependencies
from bot.answering.draft import DraftAnswer
from bot.answering.exporting import chart as chart
from bot.answering.exporting import explanation as explanation
from bot.answering.exporting import export as export
from bot.answering.failures import failure_key, failure_text
from bot.answering.instant import carry_out
from bot.answering.model_loop import ask_model, warm
from bot.answering.open_question import OpenQuestion
from bot.answering.query_thread import on_query_thread
from bot.answering.result import FAILED, HISTORY_PAIRS, AgentResult, History, Turn, new_history
from bot.answering.result import Offer as Offer
from bot.ask import Asks, saying
from bot.config import SettingsError, load_settings
from bot.notes.note import Note
from bot.understand import Before, plain_asks

__all__ = ["AgentResult", "Dependencies", "SettingsError", "answer", "load_settings", "new_history"]

log = logging.getLogger(__name__)
# Without a handler, Python would put tracebacks on the screen of a program that has not set logging up.
logging.getLogger("bot").addHandler(logging.NullHandler())
MAX_QUESTION_LENGTH = 4096
PATIENCE_SECONDS = 2  # a model that is slower than this is not waited for in silence
Meanwhile = Callable[[AgentResult], Awaitable[object]]


async def answer(
    question: str,
    history: History | None = None,
    dependencies: Dependencies | None = None,
    *,
    meanwhile: Meanwhile | None = None,
) -> AgentResult:
    """Answers, and adds the pair to `history`. A failure comes back as an outcome, not as an exception.

    `meanwhile` is given code's offers while a slow model is still at work. Cancelling the answer ends that work.
    """
    own, history = dependencies or Dependencies(), [] if history is None else history

    async def show_early(result: AgentResult) -> None:
        if meanwhile:
            own.open_offers.keep(result, history)
            await meanwhile(result)

    try:
        if offer := own.open_offers.named_by(question, history):
            return await take_offer(offer, history, own)
        return await _answered(question, history, own, partial(_decide, meanwhile=meanwhile and show_early))
    finally:
        if dependencies is None:
            await own.close()


async def answer_asks(question: str, asks: Asks, history: History, dependencies: Dependencies) -> AgentResult:
    """For buttons and the digest, whose Asks are known beforehand."""
    return await _answered(question, history, dependencies, partial(carry_out, asks))


async def take_offer(offer: Offer, history: History, dependencies: Dependencies) -> AgentResult:
    """An offer stands on its own, and needs no model whatever the settings."""
    if offer.lesson:
        await asyncio.to_thread(dependencies.wordings.remember, offer.lesson)
    decide = partial(carry_out, offer.asks) if offer.asks else _by_the_grammar
    return await _answered(offer.text or offer.label, history, dependencies, decide)


async def settle_note(note: Note, is_confirmed: bool, history: History, dependencies: Dependencies) -> AgentResult:
    reply = "yes" if is_confirmed else "no"
    return await _answered(reply, history, dependencies, partial(_take_note, note, is_confirmed))


async def warm_up(dependencies: Dependencies) -> None:
    """Raises DataPolicyError, ModelError or SnapshotError as a question would meet them."""
    asked = OpenQuestion("…", [], dependencies)
    await asyncio.to_thread(asked.open_shop)
    await warm(asked)


async def _by_the_grammar(asked: OpenQuestion) -> DraftAnswer:
    asks = await asyncio.to_thread(plain_asks, asked.question, asked.catalogue, asked.now.date())
    return await carry_out(asks or (saying("hello"),), asked)


async def _decide(asked: OpenQuestion, meanwhile: Meanwhile | None) -> DraftAnswer:
    if len(asked.question) > MAX_QUESTION_LENGTH:
        return DraftAnswer("gave_up", asked.say("failures.too_long", limit=MAX_QUESTION_LENGTH), failure="too_long")
    if not asked.question:
        return await carry_out((saying("hello"),), asked)
    if not asked.dependencies.settings.instant_answers:
        return await ask_model(asked)
    understood = await asked.understand()
    if understood.note:
        return await _take_note(understood.note, understood.confirms, asked)
    if understood.asks:
        return await carry_out(understood.asks, asked)
    return await (_ask_model_but_offer(asked, meanwhile) if meanwhile else ask_model(asked))


async def _take_note(note: Note, is_confirmed: bool | None, asked: OpenQuestion) -> DraftAnswer:
    from bot.answering import notes  # it brings the ledger in, which is slow to load

    if is_confirmed is None:
        return await asyncio.to_thread(notes.propose, note, asked)
    return await asyncio.to_thread(notes.settle, note, is_confirmed, asked)


async def _ask_model_but_offer(asked: OpenQuestion, meanwhile: Meanwhile) -> DraftAnswer:
    thinking = asyncio.create_task(ask_model(asked))
    try:
        await asyncio.wait([thinking], timeout=PATIENCE_SECONDS)
        if not thinking.done():
            offering = await on_query_thread(partial(with_offers, DraftAnswer("gave_up", ""), asked))
            await meanwhile(replace(asked.result(offering, PATIENCE_SECONDS), tool_calls=[]))
        return await thinking
    finally:
        thinking.cancel()


async def _answered(
    question: str,
    history: History,
    dependencies: Dependencies,
    decide: Callable[[OpenQuestion], Awaitable[DraftAnswer]],
) -> AgentResult:
    started, asked = time.perf_counter(), OpenQuestion(question, history, dependencies)
    try:
        await asyncio.to_thread(asked.open_shop)
        draft = await on_query_thread(partial(with_offers, await decide(asked), asked))
    except Exception as error:
        log.exception("the question could not be answered")
        asked.made.clear()
        failure = failure_key(error, dependencies.settings)
        draft = DraftAnswer("unavailable", failure_text(failure, dependencies.settings), failure=failure)
    _remember(asked, draft, history)
    result = asked.result(draft, time.perf_counter() - started)
    dependencies.open_offers.keep(result, history)
    if dependencies.journal:
        dependencies.journal.write(asked.now, result.for_the_journal())
    return result


def _remember(asked: OpenQuestion, draft: DraftAnswer, history: History) -> None:
    if draft.outcome not in FAILED:
        history.append(Turn(asked.question, draft.text, draft.reasoning, draft.left, not asked.is_demo))
    elif history and (last := Turn(*history[-1])).left and last.left.note:
        # A failure stays out of the history, so a «да» meant for its offer would seem to confirm this note.
        history[-1] = last._replace(left=Before())
    while len(history) > HISTORY_PAIRS:
        del history[0]


if __name__ == "__main__":
    import sys

    from bot.cli import main

    raise SystemExit(main(["ask", *sys.argv[1:]]))
