"""What a message may lean on."""

from dataclasses import dataclass, field

from bot.ask import Asks, Name
from bot.notes.note import Note


@dataclass(frozen=True)
class Before:
    """What the turn before left open or showed."""

    asks: Asks = ()  # answered
    offered: tuple[Asks, ...] = ()  # and not tapped, the likeliest first
    ranked: tuple[Name, ...] = ()  # the rows of a ranking: «его» is the first, and «их» all
    # An ambiguous name, and the names that were offered for it, by their codes.
    asked: str = ""
    choices: dict[str, str] = field(default_factory=dict)
    note: Note | None = None  # awaits a yes or a no
    earlier: Asks = ()  # answered one turn before that, for «сравни их»
