"""Hands a question to the model under the data policy and one deadline, and saves what it can if the model fails."""

import asyncio
import logging
from dataclasses import replace

from bot.answering import native, planned
from bot.answering.failures import failure_key, failure_text
from bot.answering.work import Draft, GaveUp, Work
from bot.llm.policy import DataPolicyError
from bot.llm.protocol import ModelError
from bot.shop.errors import ToolError
from bot.shop.forms import fold
from bot.words.answers import examples, write_answer
from bot.words.wording import paragraphs

log = logging.getLogger(__name__)


async def prepare(work: Work) -> bool:
    """Inspects the model, and returns whether it is to be used in `json` mode."""
    traits = await work.dependencies.model.inspect(for_real_data=not work.is_demo)
    if traits.is_forwarded and not work.is_demo:
        raise DataPolicyError("forwarded")
    # The model was vetted for the data as it is now, so an import during the answer must not change that.
    work.snapshot = replace(work.snapshot, demo_only=work.snapshot.demo_only or work.is_demo)
    work.window = traits.window
    return work.dependencies.settings.llm_tool_mode == "json" or not traits.has_tools


async def ask_model(work: Work, seconds: float) -> Draft:
    try:
        async with asyncio.timeout(seconds):
            return await (planned.plan_and_write(work) if await prepare(work) else native.converse(work))
    except GaveUp as error:
        log.info("the model gave no usable answer: %s", error.reason)
        return _salvaged(work, Draft("gave_up", "", failure=error.reason))
    except (ModelError, TimeoutError) as error:
        log.exception("the model is unavailable")
        return _salvaged(work, Draft("unavailable", "", failure=failure_key(error, work.dependencies.settings)))


async def warm(work: Work) -> None:
    """Loads a local model and has it read the unchanging prefix, which on a CPU takes longer than an answer."""
    request, spare = (planned if await prepare(work) else native).opening(work)
    await work.ask(replace(request, max_tokens=1), spare)


def _salvaged(work: Work, failed: Draft) -> Draft:
    say, plan = work.dependencies.say, work.plan()
    # Where the model set a filter of its own over the figures, the bare report would answer another question.
    if work.reports and work.catches[-1:] != ["filter"]:
        text = write_answer(plan, [call for call in work.made if call.report], say)
        return failed._replace(outcome="rendered", text=text, plan=plan, notes=[say("answers.only_this")])
    errors = [call for call in work.made[-1:] if call.error and _concerns_the_owner(call.error, work.question)]
    if errors and failed.outcome == "gave_up":
        return failed._replace(text=write_answer(plan, errors, say), plan=plan)
    reason = failure_text(failed.failure, work.dependencies.settings)
    offer = [say("answers.without_model"), *examples(say)] if work.dependencies.settings.instant_answers else []
    return failed._replace(text=paragraphs(reason, offer))


def _concerns_the_owner(error: ToolError, question: str) -> bool:
    """An unknown name is an answer only if the name is the owner's, and not one that the model made up."""
    is_their_word = fold(error.details.get("asked", ""))[:4] in fold(question)
    return error.code in ("ambiguous", "unavailable") or (error.code == "unknown" and is_their_word)
