"""A fixed text: a greeting, or why something cannot be answered."""

from dataclasses import dataclass
from typing import ClassVar, Self

from bot.ask import Ask, Asks
from bot.present.phrases import Passage
from bot.reports.books import Books
from bot.reports.report import Option, Report
from bot.words.wording import Wording


@dataclass(frozen=True)
class Saying(Report, kind="saying"):
    options: ClassVar = {"text": Option(str)}
    shows_figures = False

    key: str

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        return cls(key_of(ask.option("text") or "hello"))

    def text(self, say: Wording) -> Passage:
        return Passage(say(self.key))


def text_in(asks: Asks) -> str:
    """As `saying` was given it. Empty for a question that is answered from the data."""
    return (asks[0].option("text") or "") if asks and asks[0].kind == "saying" else ""


def key_of(text: str) -> str:
    area, _, key = text.rpartition(":")
    return f"{area or 'answers'}.{key}"
