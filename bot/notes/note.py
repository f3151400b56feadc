"""What the owner told in a message, before they have confirmed it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import TypeAdapter

from bot.ask import Ask
from bot.failure import Failure
from bot.words.wording import Wording

NoteKind = Literal[
    "expense", "recurring", "stop_recurring", "cost", "plan", "purchase", "count", "write_off", "sale",
    "link", "part", "tax", "vat", "no_fees", "lead_days", "cover_days", "watch",
    "several", "correction", "refund", "takings", "tax_paid",  # never saved: the owner is told what to do instead
]  # fmt: skip


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    name: str = ""  # of an expense; the goods with their size and colour; a tax's base; a watch in words
    amount: Decimal | None = None  # money, a percentage or days. For goods, the price of one
    day: date | None = None
    channel: str = ""
    quantity: Decimal | None = None
    place: str = ""
    other: str = ""  # the second of two goods that are joined or parted
    watch: Ask | None = None  # its thresholds are the condition
    is_expected: bool = False  # a purchase that has not come
    is_a_correction: bool = False  # a cost that replaces a mistaken one
    # Settled when it is shown to the owner.
    label: str = ""  # all of it in words
    variants: tuple[int, ...] = ()
    other_variants: tuple[int, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return dict(TypeAdapter(Note).dump_python(self, mode="json", exclude_defaults=True))

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Note":
        return TypeAdapter(Note).validate_python(stored)


class NoteRefused(Failure):
    def text(self, say: Wording) -> str:
        return say(f"notes.refused.{self.reason}", **self.details)
