"""ABC analysis: A up to the product that reaches 80% of the whole, B up to the one that reaches 95%."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple, Self

from bot.ask import Ask
from bot.present.caveats import closing_notes, warnings
from bot.present.cells import Cells, column, row_cells
from bot.present.lists import rows_passage
from bot.present.phrases import Passage, and_more, metric_text, paired, title
from bot.present.rows import row_text
from bot.query.table import Row
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.reports.sense import adding_up
from bot.shop.stored import percent
from bot.words.wording import Wording

LISTED_IN_A_GROUP = 12
_ENDS = {"A": 80, "B": 95}


class Group(NamedTuple):
    letter: str
    rows: tuple[Row, ...]
    share: Decimal | None


@dataclass(frozen=True)
class Abc(TableReport, kind="abc"):
    purpose = "ABC groups"
    takes = (*SCOPE, "metrics", "by")

    groups: tuple[Group, ...]

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = adding_up(books.query(replace(ask, by=ask.by[:1] or ("product",), order="top")))
        table = books.table(query)
        whole, reached = sum(row.figures[query.lead] or 0 for row in table.rows), Decimal(0)
        members: dict[str, list[Row]] = {"A": [], "B": [], "C": []}
        for row in table.rows:
            members[next((letter for letter, end in _ENDS.items() if 100 * reached < end * whole), "C")].append(row)
            reached += row.figures[query.lead] or 0
        groups = [
            Group(letter, tuple(rows), percent(sum(row.figures[query.lead] or 0 for row in rows), whole))
            for letter, rows in members.items()
            if rows
        ]
        return cls(table, tuple(groups))

    def text_of_figures(self, say: Wording) -> Passage:
        table = self.table
        if not self.groups or self.groups[0].letter != "A":
            return rows_passage(table, say)
        first = self.groups[0]
        what = title(metric_text(table.query.lead, say, "by"), table, say)
        members = say("answers.abc.members", count=len(first.rows), total=table.matched)
        passage = Passage(say("answers.abc.headline", title=what, members=members, share=first.share), members)
        passage.first, passage.notes = warnings(table, say), [say("answers.abc.rule"), *closing_notes(table, say)]
        for letter, rows, share in self.groups:
            passage.more += ["", paired(say("answers.abc.group", letter=letter), say.percent(share or 0))]
            passage.more += [f"• {row_text(table, row, say)}" for row in rows[:LISTED_IN_A_GROUP]]
            passage.more += and_more(len(rows) - LISTED_IN_A_GROUP, say)
        return passage

    def cells(self, say: Wording) -> Cells:
        if not self.groups:
            return []
        letters = [column("group", say), *(group.letter for group in self.groups for _ in group.rows)]
        return [[letter, *row] for letter, row in zip(letters, row_cells(self.table, say), strict=True)]

    def analysis(self) -> dict[str, Any]:
        return {letter: {"count": len(rows), "share_percent": share} for letter, rows, share in self.groups}
