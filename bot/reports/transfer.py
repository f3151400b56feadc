"""What to move to a marketplace from the owner's own store."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import ClassVar, Self

from polars import col

from bot.ask import Ask
from bot.present.cells import Cells
from bot.present.phrases import Passage, and_more
from bot.present.stock import Item, heading, item_cells, item_header, pieces, some_of
from bot.query.counts import OWN, counted_places
from bot.query.metrics import Value
from bot.query.stock import pace, units
from bot.query.stock_basis import rules_of, some
from bot.query.table import SomeVariants
from bot.query.transfers import asked_marketplaces, transfers
from bot.reports.books import Books
from bot.reports.report import DAYS_OF_SUPPLY
from bot.reports.stock_report import LISTED, WHERE, StockReport, with_items
from bot.words.wording import Wording


@dataclass(frozen=True)
class Move:
    place: str
    item: Item
    to_move: Value
    stock: Value  # at the marketplace
    own_stock: Value
    daily_demand: Decimal


@dataclass(frozen=True, kw_only=True)
class Transfer(StockReport, kind="transfer"):
    purpose = "what to send to a marketplace from the own store"
    takes = ("keep", "leave_out", "by", "limit")
    options: ClassVar = {"cover_days": DAYS_OF_SUPPLY["cover_days"]}

    cover_days: int
    lacks: str | None = None  # whose count: the marketplace's or the own store's
    to_move: Value = None
    by_place: dict[str, Value] | None = None
    rows: tuple[Move, ...] = ()
    matched: int = 0
    unmet: SomeVariants | None = None  # variants of which the own store has too little

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        # The owner's own count matters as much as that of the marketplace that was asked about.
        keep, leave_out = (
            tuple(one for one in names if one.dimension not in WHERE) for names in (ask.keep, ask.leave_out)
        )
        common = cls.common(replace(ask, keep=keep, leave_out=leave_out), books, "reorder")
        common["query"], cover_days = replace(common["query"], filters=books.filters(ask)), books.assumed.cover_days
        shop, query, names = books.shop, common["query"], books.catalogue.names["place"]
        if not asked_marketplaces(shop, query):
            return cls(**common, cover_days=cover_days, lacks="marketplace")
        if OWN not in counted_places(shop).values():
            return cls(**common, cover_days=cover_days, lacks="own")
        wanted = transfers(shop, query, books.assumed)
        moves = wanted.filter(col("to_move") > 0)
        listed = books.first_rows(moves, ask.limit or LISTED).sort("place", maintain_order=True)
        common["basis"] = replace(common["basis"], rules=rules_of(shop, moves.unique("variant")))
        sums = moves.group_by("place").agg(col("to_move").sum()).sort("place")
        return cls(
            **common,
            cover_days=cover_days,
            to_move=units(moves["to_move"].sum()),
            by_place={names[place]: units(total) for place, total in sums.iter_rows()},
            rows=tuple(
                Move(
                    names[row["place"]],
                    item,
                    units(row["to_move"]),
                    units(row["stock"]),
                    units(row["own_stock"]),
                    pace(row["demand"]),
                )
                for item, row in with_items(listed, books)
            ),
            matched=len(moves),
            unmet=some(shop, wanted.filter(col("to_move") < col("shortfall")).unique("variant", maintain_order=True)),
        )

    def text(self, say: Wording) -> Passage:
        if self.lacks:
            return Passage(self.titled(f"transfer.lacks_{self.lacks}", say), notes=[say("stock.send_a_count")])
        if lacking := self.lacking(say, needs_sales=True):
            return lacking
        figure, unmet = pieces(self.to_move, say), self.unmet if self.unmet and self.unmet.in_all else None
        key = "some" if self.rows else "nothing_spare" if unmet else "nothing"
        passage = Passage(self.titled(f"transfer.{key}", say, units=figure), figure)
        passage.first = [*self.warnings(say), *self.missing_sales(say)]
        for place, moves in groupby(self.rows, key=lambda move: move.place):
            total = pieces((self.by_place or {})[place], say)
            passage.more += [f"{place} — {total}:", *(self._line(move, say) for move in moves)]
        passage.more += and_more(self.matched - len(self.rows), say)
        passage.more += ["", say("stock.transfer.unmet", names=some_of(unmet, say))] if unmet else []
        passage.notes = [say("stock.transfer.terms", period=self.query.period, days=self.cover_days), *self.notes(say)]
        return passage

    @staticmethod
    def _line(move: Move, say: Wording) -> str:
        figures = {"units": move.to_move, "there": move.stock, "own": move.own_stock}
        return say(
            "stock.transfer.row", name=move.item.label, **{key: pieces(one, say) for key, one in figures.items()}
        )

    def cells(self, say: Wording) -> Cells:
        names = ("to_move", "stock", "own_stock", "daily_demand")
        header = [heading("to", say), *item_header(say, self.has_variants), *(heading(name, say) for name in names)]
        rows = [
            [move.place, *item_cells(move.item, self.has_variants), *(getattr(move, name) for name in names)]
            for move in self.rows
        ]
        return [header, *rows] if rows else []

    def has_a_workbook(self) -> bool:
        return bool(self.rows)
