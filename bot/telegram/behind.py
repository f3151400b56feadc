"""A button's data has 64 bytes, so what it means is kept in the bot's state, under the key that it carries."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from bot.agent import Offer
from bot.ask import Ask, Asks
from bot.notes.note import Note


@dataclass(frozen=True)
class Behind:
    """What stands behind the buttons of one message."""

    question: str = ""
    asks: Asks = ()
    asked_at: datetime | None = None  # «вчера» is another day next week
    loaded: datetime | None = None
    demo: bool = False
    how: str = ""  # made at once, so that it matches the answer even after the next import
    csv: str = ""  # where the file was made with the answer
    further: tuple[Ask | None, ...] = ()  # why of each finding, or the next page
    offers: tuple[Offer, ...] = ()
    note: Note | None = None
    entries: tuple[int, ...] = ()
    details: str = ""
    options: tuple[tuple[str, ...], ...] = ()  # of `polka import`, for each answer to a proposal

    def file_name(self, file_type: str) -> str:
        kinds = [ask.kind.replace("_", "-") for ask in self.asks[:1] if ask.kind != "figures"]
        day = [str(self.asked_at.date())] if self.asked_at else []
        return f"{'-'.join(['polka-demo' if self.demo else 'polka', *kinds, *day])}.{file_type}"


BEHIND = TypeAdapter(Behind)
