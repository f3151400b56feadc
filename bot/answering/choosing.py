"""`LLM_TOOL_MODE=json`: the model picks one of the readings that code built, or none. It supplies no name or date."""

import json
import re
from collections.abc import Sequence
from typing import Any

from bot.answering.open_question import GaveUp, OpenQuestion
from bot.answering.prompt import CHOOSER_EXAMPLES, CHOOSER_PROMPT, choice_among
from bot.answering.query_thread import on_query_thread
from bot.answering.result import Outcome
from bot.llm.protocol import Message, Reply, Request
from bot.understand import Candidate

MAX_READINGS = 4
CHOICE_TOKENS = 32
# A small model agrees with much, so the classifier must hold the reading likely on its own too.
LIKELY = 0.35
_CHOICE = re.compile(r'"choice"\s*:\s*"?(\d)\b')


class Choosing:
    outcome: Outcome = "planned"

    def __init__(self, asked: OpenQuestion) -> None:
        self._asked = asked
        self._candidates: list[Candidate] = []
        self._readings: list[Candidate] = []  # those of the candidates that the model is shown
        self._has_retried = False

    def prefix(self) -> Request:
        return Request(_examples()[:-1], max_tokens=CHOICE_TOKENS)

    async def opening(self) -> tuple[Request, range]:
        asked = self._asked
        if not asked.dependencies.settings.instant_answers:
            await asked.understand()
        sure = asked.understood.asks
        self._candidates = [Candidate(sure)] if sure else asked.understood.candidates
        readings = await on_query_thread(lambda: asked.worded(self._candidates, MAX_READINGS))
        self._readings = list(readings.values())
        # No choice can restore a condition that every reading leaves out, so the owner is spared the wait.
        if all(reading.conditions for reading in self._readings):
            raise GaveUp("beyond")
        request = choice_request(asked.question, list(readings))
        return request, range(1, len(request.messages) - 1)

    async def step(self, reply: Reply) -> list[Message] | str:
        choice = choice_in(reply.text)
        if choice is None or choice > len(self._readings):
            return self._once_more(reply)
        if choice == 0:
            raise GaveUp("beyond")
        chosen = self._readings[choice - 1]
        if not self._is_agreed(chosen):
            self._asked.models_reading = chosen
            raise GaveUp("beyond")
        await self._asked.run_asks(chosen.asks)
        return ""

    def _is_agreed(self, chosen: Candidate) -> bool:
        leaves_nothing_out = chosen.is_whole and not chosen.conditions
        return chosen is self._candidates[0] and chosen.likelihood >= LIKELY and leaves_nothing_out

    def _once_more(self, reply: Reply) -> list[Message]:
        if self._has_retried:
            raise GaveUp("beyond")
        self._has_retried = True
        said = Message("assistant", reply.text[:200] or "…", reasoning=reply.reasoning)
        return [said, Message("user", 'ERROR: reply with one json object, such as {"choice": 0}')]


def choice_request(question: str, readings: Sequence[str]) -> Request:
    asked = Message("user", choice_among(question, readings))
    return Request([*_examples(), asked], reply_schema=_schema(len(readings)), max_tokens=CHOICE_TOKENS)


def choice_in(text: str) -> int | None:
    """The readings count from 1, and 0 is none of them."""
    found = _CHOICE.search(text)
    return int(found[1]) if found else None


def _examples() -> list[Message]:
    messages = [Message("system", CHOOSER_PROMPT)]
    for question, readings, choice in CHOOSER_EXAMPLES:
        messages.append(Message("user", choice_among(question, readings)))
        messages.append(Message("assistant", json.dumps({"choice": choice})))
    return messages


def _schema(readings: int) -> dict[str, Any]:
    choice = {"type": "integer", "enum": list(range(readings + 1))}
    return {"type": "object", "properties": {"choice": choice}, "required": ["choice"], "additionalProperties": False}
