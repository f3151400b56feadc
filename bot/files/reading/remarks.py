"""What reading a table leaves for the receipt."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from bot.files.refusals import BadCell


@dataclass
class Remarks:
    notes: dict[str, dict[str, int]] = field(default_factory=dict)  # by their key on the receipt, with their figures
    skipped: Counter[str] = field(default_factory=Counter)  # rows, by why
    bad_rows: list[BadCell] = field(default_factory=list)  # the first few of those skipped as unreadable
    unread_money: dict[str, Decimal] = field(default_factory=dict)  # the sums of unused columns, by their titles

    def note(self, remark: str, **figures: int) -> None:
        known = self.notes.setdefault(remark, {})
        for name, figure in figures.items():
            known[name] = known.get(name, 0) + figure
