"""The owner's own expenses by their names, so that «сколько ушло на аренду» is not answered by the total alone."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from bot.ask import Ask
from bot.present.cells import Cells, column
from bot.present.phrases import Passage, and_more, metric_text, paired
from bot.present.rows import MAX_LISTED
from bot.present.totals import total_passage
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.shop.stored import FEE_KINDS, day_number, money
from bot.shop.word_forms import fold
from bot.words.wording import Wording

_FEES = (*FEE_KINDS, "unsorted_fees")
_ROWS = "SELECT name, amount FROM expenses WHERE kind = 'expenses' AND day BETWEEN ? AND ?"


@dataclass(frozen=True)
class Expenses(TableReport, kind="expenses"):
    purpose = "the owner's expenses by name"
    takes = (*SCOPE, "compare")

    by_name: dict[str, Decimal]  # from the largest; empty for a part of the shop

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = books.query(replace(ask, compare=ask.compare or "previous"), metric="expenses")
        table = books.table(replace(query, beside_total=_FEES))
        days = (day_number(table.period.first), day_number(table.period.last))
        spellings: dict[str, str] = {}
        sums: dict[str, int] = {}
        for name, amount in books.shop.db.execute(_ROWS, days) if not table.query.filters else ():
            shown = spellings.setdefault(fold(name), name)
            sums[shown] = sums.get(shown, 0) + amount
        return cls(table, {name: money(sums[name]) for name in sorted(sums, key=lambda name: -sums[name])})

    def text_of_figures(self, say: Wording) -> Passage:
        passage = total_passage(self.table, say)
        lines = [f"• {paired(name, say.money(amount))}" for name, amount in self.by_name.items()]
        passage.more = [*lines[:MAX_LISTED], *and_more(len(lines) - MAX_LISTED, say)]
        total = self.table.total
        if not self.table.query.filters and (rest := (self.table.value or 0) - sum(self.by_name.values())) >= 1:
            passage.more.append(f"• {paired(say('money.caveat.written_off'), say.money(rest))}")
        # An owner's table of expenses has advertising and delivery too, which count as fees.
        if fees := [f"{metric_text(kind, say)} {say.money(spent)}" for kind in _FEES if (spent := total[kind])]:
            passage.first.insert(0, say("money.caveat.fees_apart", fees=", ".join(fees)))
        return passage

    def cells(self, say: Wording) -> Cells:
        return [[column("expense", say), column("amount", say)], *self.by_name.items()] if self.by_name else []
