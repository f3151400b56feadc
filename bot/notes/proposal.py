"""What the owner is shown before a note is saved."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from bot.notes.note import Note
from bot.shop.catalogue import Catalogue
from bot.shop.snapshot import Shop
from bot.words.wording import Wording


class Proposal(NamedTuple):
    note: Note
    lines: list[str]


@dataclass(frozen=True)
class Proposer:
    shop: Shop
    catalogue: Catalogue
    today: date
    say: Wording

    def proposal(self, note: Note, label: str, *remarks: str, **values: object) -> Proposal:
        """`label` is a text's key. It may use the note's fields, and `values` in their place or beside them."""
        place = note.place or (note.channel and self.say.channel(note.channel))
        text = self.say(f"notes.label.{label}", **vars(note) | {"where": f" ({place})" if place else ""} | values)
        return Proposal(replace(note, label=text), [f"{text.removesuffix('.')}.", *remarks])
