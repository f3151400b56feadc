"""What was charged and what for, in the platform's own words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple, Self

from bot.ask import Ask
from bot.present.caveats import closing_notes, warnings
from bot.present.cells import Cells
from bot.present.phrases import Passage, and_more, metric_text, paired, title, with_details
from bot.present.totals import total_passage
from bot.query.metrics import OF_CHARGES
from bot.query.query import Query
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.shop.errors import ToolError
from bot.shop.stored import FEE_KINDS, to_date
from bot.words.wording import Wording, capitalised

_MOST_REASONS, _MOST_OF_A_KIND, _MOST_DAYS = 10, 4, 3
_KINDS = (*FEE_KINDS, "unsorted_fees")


class Charge(NamedTuple):
    kind: str
    reason: str  # empty where the file gave none
    amount: Decimal
    days: tuple[date, ...] = ()


@dataclass(frozen=True)
class Charges(TableReport, kind="charges"):
    purpose = "fees by their reasons"
    takes = (*SCOPE, "metrics")

    charges: tuple[Charge, ...]  # from the largest

    @classmethod
    def check(cls, ask: Ask) -> None:
        if not {*ask.metrics} <= OF_CHARGES:
            raise ToolError("invalid_arguments", hint="only fees have a reason")

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = books.query(ask, metric="fees")
        table = books.table(replace(query, beside_total=(*query.beside_total, *_KINDS, "unnamed_fees")))
        kinds = _KINDS if query.metrics == ("fees",) else query.metrics
        known = {kind: Decimal(amount) for kind in kinds if (amount := table.total[kind])}
        charges = [one for kind, amount in known.items() for one in _by_reason(books, table.query, kind, amount)]
        return cls(table, tuple(sorted(charges, key=lambda charge: -abs(charge.amount))))

    def text_of_figures(self, say: Wording) -> Passage:
        table, lead = self.table, self.table.query.lead
        if table.value is None:
            return total_passage(table, say)
        amount = say.money(table.value)
        passage = Passage(f"{title(metric_text(lead, say, 'asked'), table, say)}: {amount}", amount)
        passage.first = warnings(table, say)
        if lead == "fees" or len(table.query.metrics) > 1:
            passage.more = self._by_kind(say)
        elif any(charge.reason for charge in self.charges):
            passage.more = [say("money.charges.reasons"), *_listed(self.charges, _MOST_REASONS, "•", say)]
        elif self.charges:
            passage.more = [say(f"money.charges.{'of_sales' if lead == 'commission' else 'no_reasons'}")]
        if lead == "other" and (besides := self._besides(say)):
            passage.more += ["", say("money.charges.besides", kinds=besides)]
        if any(charge.amount < 0 for charge in self.charges):
            passage.notes.append(say("money.charges.minus"))
        passage.notes += closing_notes(table, say)
        return passage

    def cells(self, say: Wording) -> Cells:
        header = [say(f"money.column.{name}") for name in ("kind", "reason", "amount")]
        rows = [[capitalised(metric_text(one.kind, say)), one.reason, one.amount] for one in self.charges]
        return [header, *rows] if rows else []

    def analysis(self) -> dict[str, Any]:
        return {"charges": [charge._replace(days=charge.days[-_MOST_DAYS:]) for charge in self.charges[:_MOST_REASONS]]}

    def other_periods(self) -> tuple[str, ...]:
        return ("last_week", "month", "last_month", "this_year")

    def _by_kind(self, say: Wording) -> list[str]:
        lines, total = [], self.table.total
        for kind in sorted(
            {one.kind for one in self.charges}, key=lambda kind: (-abs(Decimal(total[kind] or 0)), kind)
        ):
            lines.append("• " + paired(capitalised(metric_text(kind, say)), say.money(total[kind] or 0)))
            own = [one for one in self.charges if one.kind == kind]
            if kind != "commission" and any(one.reason.lower() not in ("", metric_text(kind, say)) for one in own):
                lines += _listed(own, _MOST_OF_A_KIND, "    ◦", say)
        return lines

    def _besides(self, say: Wording) -> str:
        """A platform's own column of deductions holds some of these too."""
        amounts = {kind: amount for kind in ("ads", "storage", "fines") if (amount := self.table.total[kind])}
        return ", ".join(f"{metric_text(kind, say)} {say.money(amount)}" for kind, amount in amounts.items())


def _by_reason(books: Books, query: Query, kind: str, in_all: Decimal) -> list[Charge]:
    charges = []
    if kind in OF_CHARGES:
        by_reason = Query(query.period, (kind,), query.filters, by=("reason",))
        days: dict[int, list[date]] = {}
        for row in books.table(replace(by_reason, by=("reason", "day"))).rows:
            if row.figures[kind]:
                days.setdefault(row.keys[0].id, []).append(to_date(row.keys[1].id))
        charges = [
            Charge(kind, row.keys[0].name, Decimal(amount), tuple(days.get(row.keys[0].id, ())))
            for row in books.table(by_reason).rows
            if (amount := row.figures[kind])
        ]
    rest = in_all - sum(charge.amount for charge in charges)
    return [*charges, Charge(kind, "", rest)] if rest else charges


def _listed(charges: Sequence[Charge], most: int, bullet: str, say: Wording) -> list[str]:
    lines = []
    for charge in charges[:most]:
        days = [say.date(day, "d MMMM") for day in charge.days] if len(charge.days) <= _MOST_DAYS else []
        unnamed = say(f"money.charges.{'from_sales' if charge.kind == 'commission' else 'no_reason'}")
        text = paired(charge.reason or unnamed, say.money(charge.amount))
        lines.append(f"{bullet} {with_details(text, days)}")
    return [*lines, *(bullet[:-1] + line for line in and_more(len(charges) - most, say))]
