"""The one way in which a tool call fails."""

from typing import Any, Literal

ErrorCode = Literal[
    "unknown_tool", "invalid_arguments", "invalid_quantity", "unknown", "ambiguous", "unavailable", "withheld"
]


class ToolError(Exception):
    """Its details reach the model and the owner, so they hold no path and no SQL."""

    def __init__(self, code: ErrorCode, **details: Any) -> None:
        super().__init__(code)
        self.code = code
        self.details = details
