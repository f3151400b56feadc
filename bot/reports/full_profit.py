"""A product's profit, and apart from it its share of the charges that name no product."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from bot.ask import Ask
from bot.present.caveats import closing_notes, warnings
from bot.present.chart_choice import Drawing
from bot.present.phrases import Passage, and_more, figure, metric_text, paired, title
from bot.present.rows import row_label
from bot.present.statement import arithmetic, telling_lines
from bot.present.totals import lead_name, total_passage
from bot.query.dimensions import GOODS
from bot.query.statement import LINES, lines_down_to
from bot.query.table import Row
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.shop.errors import ToolError
from bot.words.wording import Wording, capitalised

_MOST_ROWS = 10
_PARTS = ("profit", "shared_charges")


@dataclass(frozen=True)
class FullProfit(TableReport, kind="full_profit"):
    purpose = "products' profit after common charges"
    takes = (*SCOPE, "by", "order", "limit")

    @classmethod
    def check(cls, ask: Ask) -> None:
        if not {*ask.by} <= {*GOODS, "channel"}:
            raise ToolError("invalid_arguments", hint="full_profit is split by goods or by channel")

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = books.query(ask, metric="full_profit")
        if query.takes_in_charges:  # the shop's own profit has them all, so the question is whose they are
            query = replace(query, by=(*query.by, "product"))
        way_down = LINES[: LINES.index("profit")]
        beside = (*_PARTS, "full_profit_per_unit", *(() if query.by else way_down))
        limit = books.at_most(ask.limit or _MOST_ROWS) if query.by else None
        return cls(books.table(replace(query, beside_total=beside, beside_rows=_PARTS, limit=limit)))

    def text_of_figures(self, say: Wording) -> Passage:
        table = self.table
        if table.value is None and not table.rows:
            return total_passage(table, say)
        passage = self._of_rows(say) if table.rows else self._of_one(say)
        passage.first += warnings(table, say)
        passage.notes = [*closing_notes(table, say), say("money.full_profit.before")]
        return passage

    def drawing(self) -> Drawing | None:
        return self.table if len(self.table.rows) > 2 else None

    def _of_one(self, say: Wording) -> Passage:
        table, total = self.table, self.table.total
        amount, shared = figure("full_profit", table.value, say), Decimal(total["shared_charges"] or 0)
        passage = Passage(
            say("money.full_profit.headline", title=title(lead_name(table, say), table, say), amount=amount)
        )
        passage.lead = amount
        passage.more = [
            *arithmetic(telling_lines(lines_down_to("profit", total)), table, say),
            f"{'+' if shared < 0 else '−'} {metric_text('shared_charges', say)}: {say.money(abs(shared))}",
            f"= {capitalised(metric_text('full_profit', say))}: {amount}",
        ]
        if (each := total["full_profit_per_unit"]) is not None:
            passage.more.append(say("money.full_profit.each", amount=each))
        return passage

    def _of_rows(self, say: Wording) -> Passage:
        table = self.table
        by = ", ".join(say(f"metrics.dimension.{name}.by") for name in table.query.by)
        passage = Passage(say("money.full_profit.list", title=title(f"{lead_name(table, say)} {by}", table, say)))
        passage.more = [self._row(row, say) for row in table.rows] + and_more(table.matched - len(table.rows), say)
        if table.value is not None:
            # A kopeck or two are the rounding of the shares.
            if table.rest and abs(Decimal(table.rest)) >= 1:
                passage.more.append(say("money.full_profit.rest", amount=table.rest))
            is_whole = table.query.as_a_total().takes_in_charges
            passage.more += ["", say(f"money.full_profit.{'whole' if is_whole else 'total'}", amount=table.value)]
        return passage

    def _row(self, row: Row, say: Wording) -> str:
        text = paired(row_label(self.table, row, say), figure("full_profit", row.figures["full_profit"], say))
        return f"• {text} ({say('money.full_profit.parts', **{name: row.figures[name] for name in _PARTS})})"
