"""The model's part: one loop under the data policy and one deadline, in either of two wire formats.

Whatever the model does, code writes every figure, and only from calls that leave out nothing that the question says.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

from bot.answering.agreement import same_reading
from bot.answering.choosing import Choosing
from bot.answering.draft import DraftAnswer, written
from bot.answering.failures import NO_MODEL, failure_key, failure_text
from bot.answering.open_question import GaveUp, OpenQuestion
from bot.answering.query_thread import on_query_thread
from bot.answering.result import Outcome
from bot.answering.tool_calling import ToolCalling
from bot.answering.withholding import is_about_a_made_up_name, withhold_all, withhold_strays
from bot.llm.policy import DataPolicyError, why_not_local
from bot.llm.protocol import Message, ModelError, Reply, Request
from bot.tools.calls import ToolCall
from bot.understand import Candidate

log = logging.getLogger(__name__)
T = TypeVar("T")
MAX_STEPS = 5


class Format(Protocol):
    outcome: Outcome

    def prefix(self) -> Request:
        """A request that begins as every question's does, and holds nothing of the shop."""

    async def opening(self) -> tuple[Request, range]:
        """The first request, and which of its messages may go if the context window is short."""

    async def step(self, reply: Reply) -> list[Message] | str:
        """What to send next, or at the end, those of the model's words that may be shown."""


async def ask_model(asked: OpenQuestion) -> DraftAnswer:
    settings = asked.dependencies.settings
    outcome: Outcome
    try:
        async with asyncio.timeout(settings.answer_timeout):
            return await _in_a_format_that_works(asked, lambda wire: _loop(wire, asked))
    except GaveUp as error:
        outcome, failure = "gave_up", error.reason
        log.info("the model gave no usable answer: %s", failure)
    except (ModelError, TimeoutError) as error:
        outcome, failure = "unavailable", failure_key(error, settings)
        # A proxy's error may quote its password.
        log.warning("the model is unavailable: %s", failure, exc_info=failure not in (*NO_MODEL, "proxy"))
    return await on_query_thread(lambda: _salvaged(asked, outcome, failure))


async def warm(asked: OpenQuestion) -> None:
    """Loads a local model and has it read the unchanging prefix, which on a CPU takes longer than an answer."""
    await _in_a_format_that_works(asked, lambda wire: asked.complete(replace(wire.prefix(), max_tokens=1)))


async def _in_a_format_that_works(asked: OpenQuestion, use: Callable[[Format], Awaitable[T]]) -> T:
    """Most servers do not say that they take no tools until they are sent some."""
    try:
        return await use(await _format(asked))
    except ModelError as error:
        if error.reason != "no_tools":
            raise
    return await use(Choosing(asked))


async def _format(asked: OpenQuestion) -> Format:
    traits = await asked.dependencies.model.inspect(for_real_data=not asked.is_demo)
    if traits.is_forwarded and not asked.is_demo:
        raise DataPolicyError("forwarded")
    # The model was vetted for the data as it is now, so an import during the answer must not change that.
    asked.snapshot = replace(asked.snapshot, demo_only=asked.snapshot.demo_only or asked.is_demo)
    asked.window = traits.window
    settings = asked.dependencies.settings
    if not traits.can_call_tools or settings.llm_tool_mode == "json":
        return Choosing(asked)
    is_in_a_cloud = traits.is_forwarded or await asyncio.to_thread(why_not_local, settings) is not None
    asked.trusts_the_model = settings.llm_tool_mode == "native" or is_in_a_cloud or not settings.instant_answers
    return ToolCalling(asked)


async def _loop(wire: Format, asked: OpenQuestion) -> DraftAnswer:
    request, spare = await wire.opening()
    for _ in range(MAX_STEPS):
        reply = await asked.complete(request, spare)
        added = await wire.step(reply)
        if isinstance(added, str):
            draft = await on_query_thread(partial(_finished, asked, wire.outcome, words=added))
            return draft._replace(reasoning=reply.reasoning)
        request = replace(request, messages=[*request.messages, *added])
    raise GaveUp("steps")


def _finished(asked: OpenQuestion, outcome: Outcome, words: str) -> DraftAnswer:
    if words:
        return DraftAnswer(outcome, asked.say("answers.models_words", text=words), models_words=words)
    if outcome == "planned":
        return written(outcome, asked.made, asked.say)  # a reading that code built was judged as it was built
    if not (shown := _fit_to_show(asked)):
        raise GaveUp("dropped" if asked.dropped else "beyond")
    return written(outcome, shown, asked.say)


def _salvaged(asked: OpenQuestion, outcome: Outcome, failure: str) -> DraftAnswer:
    """What the owner gets when the model has failed: what its calls brought, or the reason."""
    draft = written(outcome, _fit_to_show(asked), asked.say)._replace(failure=failure)
    if draft.reports or draft.left.choices:
        return draft._replace(outcome="rendered")
    if draft.text and outcome == "gave_up":
        return draft
    return DraftAnswer(outcome, failure_text(failure, asked.dependencies.settings), failure=failure)


def _fit_to_show(asked: OpenQuestion) -> list[ToolCall]:
    if asked.reports and not asked.trusts_the_model:
        _offer_unless_agreed(asked)
    withhold_strays(asked)
    return [call for call in asked.made if call.report] or _error_to_show(asked)


def _offer_unless_agreed(asked: OpenQuestion) -> None:
    asks = tuple(call.ask for call in asked.made if call.ask and call.report)
    reading = same_reading(asks, asked)
    if reading is None or reading.conditions or not reading.is_whole:
        asked.models_reading = reading or Candidate(asks)
        asked.catches.append("not_agreed")
        withhold_all(asked)


def _error_to_show(asked: OpenQuestion) -> list[ToolCall]:
    """The last call, if its error is about the shop and not a mistake of the model's."""
    error = asked.made[-1].error if asked.made else None
    if error is None or error.code not in ("unavailable", "unknown", "ambiguous"):
        return []
    if not asked.trusts_the_model and error.code != "unavailable":
        return []
    return [] if is_about_a_made_up_name(error, asked.question) else asked.made[-1:]
