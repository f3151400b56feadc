"""The model loop with native tools: the model calls them and words the answer, and the figure check judges it."""

import asyncio
import json
from dataclasses import replace
from functools import cache

from bot.answering.work import Draft, GaveUp, Work
from bot.llm.protocol import Message, RawCall, Reply, Request, ToolSpec
from bot.llm.schemas import plain_schema
from bot.shop.errors import ToolError
from bot.tools import TOOLS, parse_arguments, validate
from bot.words.answers import in_currency_of
from bot.words.answers.framing import caveats
from bot.words.check import check_answer
from bot.words.model_view import for_model
from bot.words.prompt import analyst_prompt, dated, retry_hint
from bot.words.text_calls import as_plain_text, calls_in, looks_like_a_call

MAX_STEPS = 5
MAX_CALLS_A_STEP = 8
REMEMBERED_LENGTH = 500


@cache
def tool_specs() -> tuple[ToolSpec, ...]:
    return tuple(ToolSpec(name, tool.purpose, plain_schema(tool)) for name, tool in TOOLS.items())


def opening(work: Work) -> tuple[Request, range]:
    """The first request, and which of its messages are history."""
    messages = [Message("system", analyst_prompt(work.dependencies.say.language))]
    for turn in work.history:
        answer = Message("assistant", turn.answer[:REMEMBERED_LENGTH], reasoning=turn.reasoning)
        messages += [Message("user", turn.question), answer]
    question = Message("user", dated(work.question, work.now))
    return Request([*messages, question], tool_specs()), range(1, len(messages))


async def converse(work: Work) -> Draft:
    request, history = opening(work)
    seen: set[str] = set()
    retried: set[str] = set()
    for step in range(MAX_STEPS):
        reply = await work.ask(request, history)
        if reply.calls:
            added = await _run_calls(work, reply, step, seen)
        elif looks_like_a_call(reply.text, TOOLS):
            added = await _run_written_calls(work, reply)
        elif problem := await _problem(work, reply):
            failure, hint = problem
            if failure in retried:
                raise GaveUp(failure)
            retried.add(failure)
            added = _sent_back(work, reply, hint)
        else:
            return _draft(work, reply)
        request = replace(request, messages=[*request.messages, *added])
    raise GaveUp("steps")


async def _run_calls(work: Work, reply: Reply, step: int, seen: set[str]) -> list[Message]:
    calls: dict[str, RawCall] = {}
    for call in reply.calls:
        key = call.name + json.dumps(parse_arguments(call.arguments), sort_keys=True)
        if key not in seen and len(calls) < MAX_CALLS_A_STEP:
            is_usable = call.id and all(call.id != other.id for other in calls.values())
            calls.setdefault(key, call if is_usable else call._replace(id=f"call_{step}_{len(calls)}"))
    if not calls:
        raise GaveUp("steps")  # it only repeats itself
    seen.update(calls)
    made = list(
        zip(calls.values(), await work.run((call.name, call.arguments) for call in calls.values()), strict=True)
    )
    # Ollama refuses a history whose arguments are not a JSON object, so the parsed ones go back.
    echoed = tuple(
        call._replace(name=done.name, arguments=json.dumps(done.arguments, ensure_ascii=False)) for call, done in made
    )
    results = [Message("tool", for_model(done), call_id=call.id, is_error=done.is_error) for call, done in made]
    return [Message("assistant", reply.text, echoed, reasoning=reply.reasoning), *results]


async def _run_written_calls(work: Work, reply: Reply) -> list[Message]:
    """The results go back as a user's turn, because DeepSeek refuses a call that its model did not make."""
    work.catches.append("call_as_text")
    calls = [] if reply.is_cut_off else (calls_in(reply.text) or [])[:MAX_CALLS_A_STEP]
    written = [(call.name, json.dumps(call.arguments)) for call in calls]
    if not written or not all(_is_valid(*call) for call in written):
        return _sent_back(work, reply, "it holds tool markup. Make a proper tool call, or answer in plain words")
    results = "\n".join(for_model(done) for done in await work.run(written))
    said = Message("assistant", reply.text, reasoning=reply.reasoning)
    return [said, Message("user", f"Tool results:\n{results}\nNow answer the owner's question in plain words.")]


def _is_valid(name: str, raw: str) -> bool:
    try:
        validate(name, parse_arguments(raw))
    except ToolError:
        return False
    return True


async def _problem(work: Work, reply: Reply) -> tuple[str, str] | None:
    text, language = as_plain_text(reply.text), work.dependencies.say.language
    if reply.is_cut_off or not text.strip():
        return "empty", "it was empty or cut off. Keep it short"
    miss = await asyncio.to_thread(
        check_answer, text, work.question, work.made, work.catalogue, work.now.date(), language
    )
    if miss is None:
        return None
    work.catches.append(miss.kind)
    return "unverified", miss.hint


def _sent_back(work: Work, reply: Reply, hint: str) -> list[Message]:
    said = Message("assistant", reply.text[:REMEMBERED_LENGTH] or "…", reasoning=reply.reasoning)
    return [said, Message("user", retry_hint(hint, work.dependencies.say.language))]


def _draft(work: Work, reply: Reply) -> Draft:
    text, plan = as_plain_text(reply.text).strip(), work.plan()
    mentions_profit = "profit" in plan.focus or any(
        word in text.lower() for word in ("прибыл", "profit", "марж", "margin")
    )
    notes = caveats(work.reports, mentions_profit, in_currency_of(work.reports, work.dependencies.say))
    return Draft("answered", text, plan, notes, reply.reasoning)
