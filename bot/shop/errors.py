"""The one way in which a tool call fails."""

from typing import Any, Literal

from bot.failure import Failure

ErrorCode = Literal[
    "unknown_tool",
    "invalid_arguments",
    "invalid_quantity",
    "unknown",
    "ambiguous",
    "unavailable",
    "withheld",
    "unlinked",
]


class ToolError(Failure):
    """Its details reach the model and the owner, so they hold no path and no SQL."""

    def __init__(self, code: ErrorCode, **details: Any) -> None:
        super().__init__(code, **details)
        self.code = code
