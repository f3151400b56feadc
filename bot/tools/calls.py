"""Tool calls and their outcomes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bot.ask import Ask
from bot.present.results import as_json
from bot.reports.report import Report
from bot.shop.errors import ToolError


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """A call that was made, with its report or its error."""

    name: str
    arguments: dict[str, Any]
    ask: Ask | None = None  # None where the arguments could not be read
    report: Report | None = None
    error: ToolError | None = None
    shaped: Callable[[Report], dict[str, Any]] = field(default=Report.result, compare=False, repr=False)

    @property
    def is_error(self) -> bool:
        return self.error is not None

    @property
    def result(self) -> dict[str, Any]:
        if self.report is not None:
            return dict(as_json(self.shaped(self.report)))
        return {"error": self.error.code, **self.error.details} if self.error else {}
