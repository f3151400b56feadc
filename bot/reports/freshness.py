"""What is loaded, and up to when."""

from dataclasses import dataclass
from typing import Self

from bot.ask import Ask
from bot.present.freshness import loaded_lines
from bot.present.phrases import Passage
from bot.reports.books import Books
from bot.reports.report import Report
from bot.shop.period import Period
from bot.shop.snapshot import About
from bot.words.wording import Wording


@dataclass(frozen=True)
class Freshness(Report, kind="freshness"):
    shows_figures = False

    about: About
    viewed: Period | None

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        with books.snapshot.analytics() as analytics:
            return cls(books.shop.about, analytics.span if analytics else None)

    def text(self, say: Wording) -> Passage:
        headline, *rest = loaded_lines(self.about, self.viewed, say)
        return Passage(headline, first=rest)
