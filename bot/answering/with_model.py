"""Hands a question to the model under the data policy and one deadline."""

import asyncio
import logging
from dataclasses import replace

from bot.answering import native, planned
from bot.answering.failures import failure_key
from bot.answering.salvage import salvaged
from bot.answering.work import Draft, GaveUp, Work
from bot.llm.policy import DataPolicyError
from bot.llm.protocol import ModelError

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
        return salvaged(work, Draft("gave_up", "", failure=error.reason))
    except (ModelError, TimeoutError) as error:
        log.exception("the model is unavailable")
        return salvaged(work, Draft("unavailable", "", failure=failure_key(error, work.dependencies.settings)))


async def warm(work: Work) -> None:
    """Loads a local model and has it read the unchanging prefix, which on a CPU takes longer than an answer."""
    request, spare = (planned if await prepare(work) else native).opening(work)
    await work.ask(replace(request, max_tokens=1), spare)
