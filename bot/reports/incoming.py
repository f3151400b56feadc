"""The goods that are on their way, and when they are due."""

from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Self

import polars as pl
from polars import col

from bot.ask import Ask
from bot.present.cells import Cells
from bot.present.phrases import Passage, and_more
from bot.present.stock import Item, heading, item_cells, item_header, pieces
from bot.query.metrics import Value
from bot.query.stock import incoming, units
from bot.reports.books import Books
from bot.reports.stock_report import LISTED, StockReport, with_items
from bot.shop.stored import to_date
from bot.words.wording import Wording


@dataclass(frozen=True)
class Delivery:
    item: Item
    quantity: Value
    due: date | None
    moved_to: str  # the marketplace that the owner's own goods are going to; empty for a purchase


@dataclass(frozen=True, kw_only=True)
class Incoming(StockReport, kind="incoming"):
    purpose = "purchases on their way"
    takes = ("keep", "leave_out", "by", "limit")
    is_of_sales = False

    on_the_way: Value  # None where nothing is known to be
    rows: tuple[Delivery, ...]
    matched: int

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        common = cls.common(ask, books, "on_the_way")
        coming = incoming(books.shop, common["query"], books.today).with_columns(
            moved_to=col("place") * col("is_transfer"), day=pl.when(~col("is_transfer")).then("day")
        )
        keys = ("day", "moved_to", "product", "colour", "size", "variant")
        deliveries = coming.group_by(keys).agg(col("quantity").sum()).sort(keys, nulls_last=True)
        listed = books.first_rows(deliveries, ask.limit or 2 * LISTED)
        places = books.catalogue.names["place"]
        return cls(
            **common,
            on_the_way=units(deliveries["quantity"].sum()) or None,
            rows=tuple(
                Delivery(
                    item, units(row["quantity"]), row["day"] and to_date(row["day"]), places.get(row["moved_to"], "")
                )
                for item, row in with_items(listed, books)
            ),
            matched=len(deliveries),
        )

    def text(self, say: Wording) -> Passage:
        presumed = self.basis.moves.get("presumed")
        notes = [say("stock.presumed", units=pieces(presumed, say))] if presumed else []
        if not self.rows:
            return Passage(self.titled("incoming.nothing", say), notes=[*notes, say("stock.incoming.how_to_tell")])
        figure = pieces(self.on_the_way, say)
        passage = Passage(self.titled("incoming.some", say, units=figure), figure, notes=notes)
        for (due, moved_to), deliveries in groupby(self.rows, key=lambda one: (one.due, one.moved_to)):
            key = "moved" if moved_to else "due" if due else "undated"
            passage.more.append(say(f"stock.incoming.{key}", day=due, place=moved_to))
            passage.more += [f"• {one.item.label} — {pieces(one.quantity, say)}" for one in deliveries]
        passage.more += and_more(self.matched - len(self.rows), say)
        return passage

    def cells(self, say: Wording) -> Cells:
        header = [*item_header(say, self.has_variants), *(heading(name, say) for name in ("on_the_way", "due", "to"))]
        rows = [[*item_cells(one.item, self.has_variants), one.quantity, one.due, one.moved_to] for one in self.rows]
        return [header, *rows] if rows else []
