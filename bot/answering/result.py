"""What an answer is, and what of it is remembered."""

from collections import deque
from collections.abc import MutableSequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from bot.shop.reports import Report
from bot.words.plan import Plan, ToolCall

HISTORY_PAIRS = 6
Outcome = Literal["instant", "answered", "planned", "rendered", "gave_up", "unavailable"]
FAILED: tuple[Outcome, ...] = ("gave_up", "unavailable")


class Turn(NamedTuple):
    question: str
    answer: str
    reasoning: str = ""
    plan: Plan | None = None


# A program may also keep plain (question, answer) pairs in it.
History = MutableSequence[Any]


def new_history() -> History:
    return deque(maxlen=HISTORY_PAIRS)


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    cost_usd: Decimal = Decimal(0)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"cost_usd": f"{self.cost_usd:f}"}


@dataclass(frozen=True)
class AgentResult:
    question: str
    text: str
    outcome: Outcome
    seconds: float
    tool_calls: list[ToolCall]
    usage: Usage
    failure: str = ""  # why the model or the snapshot failed, as a key in failures.toml
    catches: list[str] = field(default_factory=list)  # what the checks kept from the owner
    plan: Plan = field(default_factory=Plan)

    @property
    def reports(self) -> list[Report]:
        return [call.report for call in self.tool_calls if call.report]

    def as_json(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "text": self.text,
            "outcome": self.outcome,
            "seconds": self.seconds,
            "tool_calls": [
                {"name": call.name, "arguments": call.arguments, "is_error": call.is_error, "result": call.result}
                for call in self.tool_calls
            ],
            "usage": self.usage.as_json(),
        }
