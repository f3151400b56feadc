"""An estimate of the sales that were lost on days with nothing to sell."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from polars import col

from bot.ask import Ask, Name
from bot.present.cells import Cells
from bot.present.gaps import no_data
from bot.present.phrases import Passage, and_more
from bot.present.stock import Item, heading, item_cells, item_header, pieces
from bot.query.stock import outlook
from bot.reports.books import Books
from bot.reports.stock_report import LISTED, StockReport, with_items
from bot.shop.stored import whole_money
from bot.words.wording import Wording


@dataclass(frozen=True)
class Loss:
    item: Item
    days_out: int
    lost_units: int
    lost_revenue: Decimal


@dataclass(frozen=True, kw_only=True)
class LostSales(StockReport, kind="lost_sales"):
    purpose = "estimate of sales lost while sold out"
    takes = ("period", "keep", "leave_out", "by", "limit")

    lost_units: int | None
    lost_revenue: Decimal | None
    rows: tuple[Loss, ...]
    matched: int

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        common = cls.common(ask, books, "daily_demand")
        goods = outlook(books.shop, common["query"], books.assumed)
        lost = goods.with_columns(units=(col("pace") * col("days_out")).round()).filter(col("units") > 0)
        lost = lost.with_columns(revenue=col("units") * col("price")).sort(-col("revenue"), "variant")
        listed = books.first_rows(lost, ask.limit or LISTED)
        return cls(
            **common,
            lost_units=int(lost["units"].sum()) if common["has_sales"] else None,
            lost_revenue=sum(map(whole_money, lost["revenue"]), Decimal(0)) if common["has_sales"] else None,
            rows=tuple(
                Loss(item, row["days_out"], int(row["units"]), whole_money(row["revenue"]))
                for item, row in with_items(listed, books)
            ),
            matched=len(lost),
        )

    def text(self, say: Wording) -> Passage:
        period = self.query.period
        if not self.has_sales:
            return Passage(no_data(period, self.source, say))
        if not self.rows and (lacking := self.lacking(say)):
            return lacking
        figures = {"period": period, "revenue": self.lost_revenue, "units": pieces(self.lost_units, say)}
        passage = Passage(self.titled("lost.some" if self.rows else "lost.nothing", say, **figures))
        passage.lead = say.money(self.lost_revenue) if self.lost_revenue else ""
        passage.first = [*self.warnings(say), *self.missing_sales(say)]
        passage.more = [
            say(
                "stock.lost.row",
                name=row.item.label,
                revenue=row.lost_revenue,
                units=pieces(row.lost_units, say),
                days=row.days_out,
            )
            for row in self.rows
        ] + and_more(self.matched - len(self.rows), say)
        passage.notes = [say("stock.lost.estimate"), "" if self.basis.counted else say("stock.lost.by_silence")]
        return passage

    def cells(self, say: Wording) -> Cells:
        names = ("days_out", "lost_units", "lost_revenue")
        header = [*item_header(say, self.has_variants), *(heading(name, say) for name in names)]
        rows = [
            [*item_cells(row.item, self.has_variants), *(getattr(row, name) for name in names)] for row in self.rows
        ]
        return [header, *rows] if rows else []

    def ranked(self) -> tuple[Name, ...]:
        return tuple(Name("product", row.item.label) for row in self.rows)

    def other_periods(self) -> tuple[str, ...]:
        return ("week", "month", "last_month")
