"""`LLM_TOOL_MODE=json`: the model only picks the calls. Code validates and runs them, and writes the answer."""

import json
from dataclasses import replace
from typing import Any

from bot.answering.native import tool_specs
from bot.answering.work import Draft, GaveUp, Work
from bot.llm.protocol import Message, Request
from bot.words.answers import write_answer
from bot.words.grammar.reading import Reading
from bot.words.model_view import for_model
from bot.words.plan import ToolCall
from bot.words.prompt import PLANNER_EXAMPLES, PLANNER_PROMPT, dated, plan_json
from bot.words.text_calls import calls_in

MAX_CALLS = 3
PLAN_TOKENS = 256
_MENDABLE = ("unknown_tool", "invalid_arguments")


def opening(work: Work) -> tuple[Request, range]:
    """The first request, and which of its messages are examples or history."""
    remembered = [
        (turn.question, [{"tool": name, **given} for name, given in turn.plan.calls[:MAX_CALLS]], turn.reasoning)
        for turn in work.history
        if turn.plan
    ]
    messages = [Message("system", PLANNER_PROMPT)]
    for question, calls, reasoning in [*((question, calls, "") for question, calls in PLANNER_EXAMPLES), *remembered]:
        messages += [Message("user", question), Message("assistant", plan_json(calls), reasoning=reasoning)]
    question = Message("user", dated(work.question, work.now))
    request = Request([*messages, question], reply_schema=plan_schema(work.reading()), max_tokens=PLAN_TOKENS)
    return request, range(1, len(messages))


def plan_schema(reading: Reading | None) -> dict[str, Any]:
    """A branch for each tool. Where the resolver found periods in the question, the model can only choose among them."""
    periods = [period for period in reading.values("period") if period] if reading else []
    branches = []
    for tool in tool_specs():
        fields = {"tool": {"type": "string", "enum": [tool.name]}, **tool.schema["properties"]}
        if periods and "period" in fields:
            fields["period"] = {"type": "string", "enum": periods}
        required = ["tool", *tool.schema.get("required", ())]
        branches.append({"type": "object", "properties": fields, "required": required, "additionalProperties": False})
    calls = {"type": "array", "items": {"anyOf": branches}, "maxItems": MAX_CALLS}
    return {"type": "object", "properties": {"calls": calls}, "required": ["calls"], "additionalProperties": False}


async def plan_and_write(work: Work) -> Draft:
    request, spare = opening(work)
    for _ in range(2):
        reply = await work.ask(request, spare)
        calls = None if reply.is_cut_off else calls_in(reply.text)
        if calls is None:
            mistake = 'ERROR: reply with one json object, {"calls": [...]}'
        elif not calls or ((reading := work.reading()) and reading.of("beyond")):
            # With a negation or a forecast left out, true figures would answer another question.
            raise GaveUp("beyond")
        else:
            made = await work.run(dict.fromkeys((call.name, json.dumps(call.arguments)) for call in calls[:MAX_CALLS]))
            mistake = "\n".join(for_model(call) for call in made if call.error and call.error.code in _MENDABLE)
            if not mistake:
                return _draft(work, made, reply.reasoning)
        said = Message("assistant", reply.text or "…", reasoning=reply.reasoning)
        request = replace(request, messages=[*request.messages, said, Message("user", mistake)])
    raise GaveUp("beyond")


def _draft(work: Work, made: list[ToolCall], reasoning: str) -> Draft:
    say, plan = work.dependencies.say, work.plan(made)
    notes = [say("answers.only_this")] if any(call.report for call in made) else []
    return Draft("planned", write_answer(plan, made, say), plan, notes, reasoning)
