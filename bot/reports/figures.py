"""Any metric: as a total, by rows, ranked, sifted, or against another period."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Self

from bot.ask import Ask
from bot.present.beside import is_a_long_list
from bot.present.chart_choice import Drawing, can_be_drawn
from bot.present.lists import rows_passage
from bot.present.phrases import Passage
from bot.present.results import table_result
from bot.present.totals import total_passage
from bot.query.metrics import METRICS, is_about_stock
from bot.query.pricing import Earnings, earnings_by
from bot.query.table import Table
from bot.reports.books import Books
from bot.reports.report import DAYS_OF_SUPPLY, SCOPE, USUAL_PERIODS, TableReport
from bot.shop.stored import rounded
from bot.words.wording import Wording

LISTED, RANKED, SIFTED = 10, 5, 20
# What a question that names no metric gets, in total and for each day or channel.
SUMMARY = (
    "revenue", "orders", "units", "average_order", "gross", "discounts", "refunds", "returned_units", "fees", "profit",
    "margin", "no_cost_percent", "refunds_percent", "discounts_percent", "new_customers",
)  # fmt: skip
SUMMARY_OF_A_ROW = ("revenue", "orders", "units", "profit")
_PERIODS_OF_SERIES = {
    "day": ("week", "month", "last_month"),
    "week": ("month", "quarter", "year"),
    "month": ("year", "all"),
}


@dataclass(frozen=True)
class Figures(TableReport, kind="figures"):
    takes = (*SCOPE, "metrics", "compare", "by", "where", "order", "by_change", "limit", "per", "share_of")
    options = DAYS_OF_SUPPLY

    cost_today: Decimal | None = None  # of a unit, where it is not the period's

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        is_long = is_a_long_list(ask.by)
        query = books.query(_with_its_defaults(ask), metric="sales" if "order" in ask.by else "revenue")
        if not ask.metrics and not is_long:
            query = replace(query, beside_total=SUMMARY, beside_rows=(*query.beside_rows, *SUMMARY_OF_A_ROW))
        if ask.order and ask.by in (("product",), ("category",)):
            query = replace(query, beside_rows=("revenue", "units", *query.beside_rows))
        table = books.table(query)
        return cls(table, _cost_today(table, books))

    def text_of_figures(self, say: Wording) -> Passage:
        passage = rows_passage(self.table, say) if self.table.query.by else total_passage(self.table, say)
        if self.cost_today is not None:
            passage.first.insert(0, say("money.caveat.cost_today", amount=self.cost_today))
        return passage

    def drawing(self) -> Drawing | None:
        return self.table if can_be_drawn(self.table) else None

    def result(self) -> dict[str, Any]:
        return table_result(self.table)

    def other_periods(self) -> tuple[str, ...]:
        query = self.table.query
        if any(map(is_about_stock, query.metrics)):
            return ()
        return _PERIODS_OF_SERIES.get(query.by[0], USUAL_PERIODS) if query.by else USUAL_PERIODS


def _cost_today(table: Table, books: Books) -> Decimal | None:
    if table.query.lead != "unit_cost" or table.query.by or not table.value:
        return None
    sold = sum(earnings_by("channel", books.shop, table.query, books.assumed).values(), Earnings())
    cost = rounded(sold.cost / sold.units, 2)
    return None if cost == table.value else cost


def _with_its_defaults(ask: Ask) -> Ask:
    is_long, lead = is_a_long_list(ask.by), (*ask.metrics, "revenue")[0]
    if is_long and not ask.limit:
        ask = replace(ask, limit=_rows_worth_reading(ask))
    is_a_plain_series = len(ask.by) == 1 and not is_long and not (ask.order or ask.where or ask.limit or ask.per)
    if not ask.compare and not ask.share_of and (not ask.by or is_a_plain_series):
        ask = replace(ask, compare="previous")
    # A month has five of some weekdays and four of the others, so they are ranked by their average.
    ranks_weekdays = ask.by == ("weekday",) and bool(ask.metrics or ask.order or ask.by_change)
    return replace(ask, per="day") if ranks_weekdays and not ask.per and f"{lead}_per_day" in METRICS else ask


def _rows_worth_reading(ask: Ask) -> int:
    if len(ask.by) > 1:
        return 4 * LISTED
    if ask.where:
        return SIFTED
    return RANKED if ask.order and ask.by in (("product",), ("category",)) else LISTED
