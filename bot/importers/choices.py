"""What the owner may say about a file: the options of `polka import` that a caption can carry too."""

from dataclasses import dataclass, field
from typing import Any, Literal

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal["dot", "comma"]


@dataclass(frozen=True)
class Choices:
    columns: dict[str, str] = field(default_factory=dict)  # field: header; an empty header turns the field off
    statuses: dict[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    channel: str | None = None
    currency: str | None = None
    skip_bad_rows: bool = False

    def to_remember(self) -> dict[str, Any]:
        """Those that describe the layout, and so hold for the next file with this header."""
        return {name: value for name in ("columns", "statuses", "date_order", "decimal") if (value := vars(self)[name])}

    def over(self, remembered: dict[str, Any]) -> "Choices":
        merged = {name: remembered.get(name, {}) | vars(self)[name] for name in ("columns", "statuses")}
        return Choices(**(vars(self) | remembered | self.to_remember() | merged))
