"""What is sold out: everywhere, or on a marketplace while it lies elsewhere."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from polars import col

from bot.ask import Ask, Name
from bot.present.cells import Cells
from bot.present.phrases import Passage, and_more
from bot.present.stock import Item, heading, item_cells, item_header, pieces, some_of
from bot.query.counts import OWN
from bot.query.metrics import Value
from bot.query.stock import held, outlook, pace, units
from bot.query.stock_basis import some
from bot.query.table import SomeVariants
from bot.reports.books import Books
from bot.reports.stock_report import LISTED, StockReport, with_items
from bot.words.wording import Wording


@dataclass(frozen=True)
class Missing:
    item: Item
    daily_demand: Decimal | None  # None where it has not sold lately
    on_the_way: Value


@dataclass(frozen=True, kw_only=True)
class SoldOut(StockReport, kind="sold_out"):
    purpose = "what is out of stock"
    takes = ("keep", "leave_out", "by", "limit")

    matched: int
    counted_variants: int
    rows: tuple[Missing, ...]
    elsewhere: dict[str, SomeVariants]  # by marketplace: sold out there alone

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        common = cls.common(ask, books, "stock")
        shop, query = books.shop, common["query"]
        goods = outlook(shop, query, books.assumed).filter(col("stock").is_not_null(), ~col("is_unsized"))
        goods = goods.sort((col("demand") * col("price")).fill_null(0), "variant", descending=[True, False])
        out = goods.filter(col("stock") <= 0)
        empty = (
            held(shop, query, books.today).filter(col("stock") <= 0, col("channel") != OWN).select("variant", "place")
        )
        selling = goods.filter(col("stock") > 0, col("demand") > 0).join(empty, "variant", maintain_order="left")
        listed = books.first_rows(out, ask.limit or LISTED)
        return cls(
            **common,
            matched=len(out),
            counted_variants=len(goods),
            rows=tuple(
                Missing(item, pace(row["demand"]) or None, units(row["on_the_way"]))
                for item, row in with_items(listed, books)
            ),
            elsewhere={
                books.catalogue.names["place"][place]: some(shop, selling.filter(col("place") == place))
                for place in selling["place"].unique().sort()
            },
        )

    def text(self, say: Wording) -> Passage:
        if lacking := self.lacking(say):
            return lacking
        key = "sold_out.some" if self.rows else "sold_out.nothing"
        passage = Passage(self.titled(key, say, count=self.matched, of=self.counted_variants), first=self.warnings(say))
        passage.more = [*(self._line(row, say) for row in self.rows), *and_more(self.matched - len(self.rows), say), ""]
        passage.more += [
            say("stock.sold_out.elsewhere", place=say.place(place), names=some_of(missing, say))
            for place, missing in self.elsewhere.items()
        ]
        passage.notes = self.notes(say)
        return passage

    @staticmethod
    def _line(row: Missing, say: Wording) -> str:
        details = [say("stock.sold_out.demand", units=pieces(row.daily_demand, say))] if row.daily_demand else []
        details += [say("stock.coming", units=pieces(row.on_the_way, say))] if row.on_the_way else []
        return f"• {row.item.label}" + (f" ({', '.join(details)})" if details else "")

    def cells(self, say: Wording) -> Cells:
        header = [*item_header(say, self.has_variants), heading("daily_demand", say), heading("on_the_way", say)]
        rows = [[*item_cells(row.item, self.has_variants), row.daily_demand, row.on_the_way] for row in self.rows]
        return [header, *rows] if rows else []

    def ranked(self) -> tuple[Name, ...]:
        return tuple(Name("product", row.item.label) for row in self.rows)
