"""The model calls the tools. Once it has called one, the owner gets none of its words."""

import asyncio
import json
from functools import cache

from bot.answering.guard import objection
from bot.answering.model_view import for_model
from bot.answering.open_question import GaveUp, OpenQuestion
from bot.answering.prompt import analyst_prompt, dated, retry_hint
from bot.answering.result import Outcome
from bot.answering.text_calls import as_plain_text, calls_in, looks_like_a_call
from bot.llm.protocol import Message, RawCall, Reply, Request, ToolSpec
from bot.llm.schemas import plain_schema
from bot.shop.errors import ToolError
from bot.tools import TOOLS, parse_arguments, validate

MAX_CALLS_A_STEP = 8
REMEMBERED_LENGTH = 500


@cache
def tool_specs() -> tuple[ToolSpec, ...]:
    return tuple(ToolSpec(name, tool.purpose, plain_schema(tool, tool.unlisted)) for name, tool in TOOLS.items())


class ToolCalling:
    outcome: Outcome = "answered"

    def __init__(self, asked: OpenQuestion) -> None:
        self._asked, self._language = asked, asked.dependencies.say.language
        self._system = Message("system", analyst_prompt(self._language))
        self._called: set[str] = set()
        self._retried: set[str] = set()

    def prefix(self) -> Request:
        return Request([self._system, Message("user", "…")], tool_specs())

    async def opening(self) -> tuple[Request, range]:
        messages = [self._system]
        for turn in self._asked.history:
            answer = Message("assistant", turn.answer[:REMEMBERED_LENGTH], reasoning=turn.reasoning)
            messages += [Message("user", turn.question), answer]
        question = Message("user", dated(self._asked.question, self._asked.now))
        return Request([*messages, question], tool_specs()), range(1, len(messages))

    async def step(self, reply: Reply) -> list[Message] | str:
        asked, text = self._asked, as_plain_text(reply.text).strip()
        if reply.calls or looks_like_a_call(reply.text, TOOLS):
            sent_back = await (self._run_calls(reply) if reply.calls else self._run_written_calls(reply))
            # On a CPU a further request takes longer than the owner will wait, and code decides in any case.
            is_enough = not asked.trusts_the_model and asked.made and not asked.made[-1].is_error
            return "" if is_enough else sent_back
        if reply.is_cut_off or not text:
            if asked.reports:
                raise GaveUp("empty")
            return self._once_more(reply, "empty", "it was empty or cut off. Keep it short")
        if asked.made:
            return ""
        caught = await asyncio.to_thread(
            objection, text, asked.question, asked.catalogue, asked.now.date(), self._language
        )
        if caught is None:
            return text
        asked.catches.append(caught)
        if caught != "figure":
            raise GaveUp("unverified")
        return self._once_more(reply, "unverified", "it speaks of the shop's data. Call a tool for that")

    async def _run_calls(self, reply: Reply) -> list[Message]:
        calls: dict[str, RawCall] = {}
        for call in reply.calls:
            key = call.name + json.dumps(parse_arguments(call.arguments), sort_keys=True)
            if key not in self._called and len(calls) < MAX_CALLS_A_STEP:
                is_usable = call.id and all(call.id != other.id for other in calls.values())
                calls.setdefault(key, call if is_usable else call._replace(id=f"call_{len(self._called)}_{len(calls)}"))
        if not calls:
            raise GaveUp("steps")  # it only repeats itself
        self._called.update(calls)
        done = await self._asked.run_calls([(call.name, call.arguments) for call in calls.values()])
        made = list(zip(calls.values(), done, strict=True))
        # Ollama refuses a history whose arguments are not a JSON object, so the parsed ones go back.
        echoed = tuple(
            call._replace(name=one.name, arguments=json.dumps(one.arguments, ensure_ascii=False)) for call, one in made
        )
        results = [Message("tool", for_model(one), call_id=call.id, is_error=one.is_error) for call, one in made]
        return [Message("assistant", reply.text, echoed, reasoning=reply.reasoning), *results]

    async def _run_written_calls(self, reply: Reply) -> list[Message]:
        """The results go back as a user's turn, because DeepSeek refuses a call that its model did not make."""
        self._asked.catches.append("call_as_text")
        calls = [] if reply.is_cut_off else (calls_in(reply.text) or [])[:MAX_CALLS_A_STEP]
        written = [(call.name, json.dumps(call.arguments)) for call in calls]
        if not written or not all(_is_valid(*call) for call in written):
            return self._sent_back(reply, "it holds tool markup. Make a proper tool call, or answer in plain words")
        results = "\n".join(for_model(done) for done in await self._asked.run_calls(written))
        said = Message("assistant", reply.text, reasoning=reply.reasoning)
        return [said, Message("user", f"Tool results:\n{results}\nIf that is all, reply: done.")]

    def _once_more(self, reply: Reply, failure: str, hint: str) -> list[Message]:
        if failure in self._retried:
            raise GaveUp(failure)
        self._retried.add(failure)
        return self._sent_back(reply, hint)

    def _sent_back(self, reply: Reply, hint: str) -> list[Message]:
        said = Message("assistant", reply.text[:REMEMBERED_LENGTH] or "…", reasoning=reply.reasoning)
        return [said, Message("user", retry_hint(hint, self._language))]


def _is_valid(name: str, raw: str) -> bool:
    try:
        validate(name, parse_arguments(raw))
    except ToolError:
        return False
    return True
