"""What is left: of the shop, a model or one size of it, in all or at a place."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

import polars as pl
from polars import col

from bot.ask import Ask, Name
from bot.present.cells import Cells
from bot.present.phrases import Passage, and_more
from bot.present.stock import Item, by_colour, heading, item_cells, item_header, pieces
from bot.query.counts import OWN, counted_places
from bot.query.metrics import Value
from bot.query.stock import days_left, held, incoming, outlook, reach_of, units
from bot.query.stock_basis import sizes_unlike_their_model
from bot.reports.books import Books
from bot.reports.stock_report import LISTED, WHERE, Common, StockReport, by_model, products_in, with_items
from bot.words.wording import Wording, capitalised

_VARIANTS_AT_A_GLANCE = 60


@dataclass(frozen=True)
class Shelf:
    item: Item
    stock: Value
    by_place: dict[str, Value]


@dataclass(frozen=True)
class Part:
    names: tuple[str, ...]  # in each dimension of the breakdown
    stock: Value


@dataclass(frozen=True, kw_only=True)
class Stock(StockReport, kind="stock"):
    purpose = "what is left now"
    takes = ("keep", "leave_out", "by", "limit")

    stock: Value
    by_place: dict[str, Value]
    on_the_way: Value
    stock_days: int | None  # of one model
    by: tuple[str, ...]
    rows: tuple[Part, ...]
    left_off: int
    variants: tuple[Shelf, ...]  # of one model, or of all in a file

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        common = cls.common(ask, books, "stock")
        query, today = common["query"], books.today
        shelves = held(books.shop, query, today).filter(~col("is_unsized") | (col("stock") != 0))
        by = tuple(dict.fromkeys("place" if name in WHERE else name for name in ask.by))
        is_one_model = products_in(shelves) == 1
        is_a_glance = is_one_model and shelves["variant"].n_unique() <= _VARIANTS_AT_A_GLANCE
        if {"size", "colour"} <= {*by} or "variant" in by:
            by = ("variant", *(name for name in by if name == "place"))
        lists_variants = by in ((), ("variant",)) and (is_a_glance or books.every_row)
        by = () if lists_variants else by or ("variant" if is_one_model else "product",)
        parts = _parts(shelves, by) if by else shelves.clear()
        listed = books.first_rows(parts, ask.limit or LISTED * len(by) ** 2)
        rows = [Part(_names(by, keys, books), units(stock)) for *keys, stock in listed.iter_rows()]
        coming = incoming(books.shop, query, today)["quantity"].sum()
        if is_one_model:
            short = sizes_unlike_their_model(books.shop, query, books.assumed, "short")
            common["basis"] = replace(common["basis"], sizes=short)
        return cls(
            **common,
            stock=units(shelves["stock"].sum()) if common["basis"].counted else None,
            by_place=_by_place(_parts(shelves, ("place",)).iter_rows(), books),
            on_the_way=units(coming) if coming else None,
            stock_days=_stock_days(common, books) if is_one_model else None,
            by=by,
            rows=_told_apart(rows, listed["product"], books) if by == ("product",) else tuple(rows),
            left_off=len(parts) - len(listed),
            variants=_variants(shelves, books) if lists_variants else (),
        )

    def text(self, say: Wording) -> Passage:
        if lacking := self.lacking(say):
            return lacking
        figure = pieces(self.stock, say)
        passage = Passage(self.titled("left" if self.stock else "none_left", say, units=figure), figure)
        if self.by != ("place",) and (len(self.by_place) > 1 or (any(self.by_place) and not self.query.filters)):
            places = (f"{say.place(name)} — {pieces(stock, say)}" for name, stock in self.by_place.items())
            passage.first.append(say("stock.by_place", places=", ".join(places)))
        if self.on_the_way:
            passage.first.append(say("stock.on_the_way", units=pieces(self.on_the_way, say)))
        if self.stock and self.stock_days is not None:
            passage.first.append(say("stock.lasts" if self.stock_days else "stock.lasts_no_day", days=self.stock_days))
        passage.first += self.warnings(say)
        passage.more = [f"• {line}" for line in self._lines(say)] + and_more(self.left_off, say)
        passage.notes = self.notes(say)
        return passage

    def _lines(self, say: Wording) -> list[str]:
        def figure(stock: Value) -> str:
            return pieces(stock, say) if stock else say("stock.none")

        if len(self.variants) > 1:
            return by_colour(((shelf.item, figure(shelf.stock)) for shelf in self.variants), say)
        named = [(self._named(part, say), figure(part.stock)) for part in self.rows]
        if len(self.by) == 1:
            return [f"{names[0]} — {stock}" for names, stock in named]
        return [
            f"{first}: " + ", ".join(f"{' '.join(names[1:])} — {stock}" for names, stock in group)
            for first, group in groupby(named, key=lambda row: row[0][0])
        ]

    def _named(self, part: Part, say: Wording) -> list[str]:
        return [name or say(f"stock.unnamed.{dimension}") for dimension, name in zip(self.by, part.names, strict=True)]

    def cells(self, say: Wording) -> Cells:
        if self.rows:
            header = [capitalised(say(f"metrics.dimension.{name}.name")) for name in self.by]
            return [[*header, heading("stock", say)], *([*self._named(part, say), part.stock] for part in self.rows)]
        places = list(self.by_place) if len(self.by_place) > 1 else []
        header = [*item_header(say, self.has_variants), heading("stock", say)]
        rows = [
            [*item_cells(shelf.item, self.has_variants), shelf.stock, *map(shelf.by_place.get, places)]
            for shelf in self.variants
        ]
        return [[*header, *(capitalised(say.place(name)) for name in places)], *rows] if len(rows) > 1 else []

    def ranked(self) -> tuple[Name, ...]:
        return tuple(Name(self.by[0], part.names[0]) for part in self.rows if len(self.by) == 1 and part.names[0])


def _parts(shelves: pl.DataFrame, by: tuple[str, ...]) -> pl.DataFrame:
    """Sizes stand in their own order, and all else from the largest."""
    order = [key for name in by for key in ([] if name == "size" else [-col("stock").sum().over(name)]) + [col(name)]]
    parts = shelves.group_by(by).agg(col("stock").sum())
    return parts.sort(key.alias(f"sort {place}") for place, key in enumerate(order))


def _names(by: tuple[str, ...], keys: list[int], books: Books) -> tuple[str, ...]:
    return tuple(books.catalogue.names[name].get(key, "") for name, key in zip(by, keys, strict=True))


def _told_apart(rows: list[Part], products: pl.Series, books: Books) -> tuple[Part, ...]:
    times = Counter(part.names for part in rows)
    return tuple(
        Part((f"{part.names[0]} ({books.catalogue.products[key].sku})",), part.stock) if times[part.names] > 1 else part
        for part, key in zip(rows, products, strict=True)
    )


def _by_place(stocks: Iterable[tuple[int, int]], books: Books) -> dict[str, Value]:
    return {books.catalogue.names["place"].get(place, ""): units(stock) for place, stock in stocks}


def _variants(shelves: pl.DataFrame, books: Books) -> tuple[Shelf, ...]:
    variants = shelves.group_by("variant", "product", "colour", "size").agg(col("stock").sum(), "place", each="stock")
    return tuple(
        Shelf(item, units(row["stock"]), _by_place(zip(row["place"], row["each"], strict=True), books))
        for item, row in with_items(by_model(variants, col("stock").sum(), None), books)
    )


def _stock_days(common: Common, books: Books) -> int | None:
    places = counted_places(books.shop)
    reached = {places.get(place) for place in reach_of(books.shop, common["query"]).places}
    if common["query"].kept("place") and reached == {OWN} != {*places.values()}:
        return None  # the owner's store also feeds the marketplaces, so the site's demand alone says nothing
    counted = outlook(books.shop, common["query"], books.assumed).filter(col("stock").is_not_null())
    days: int | None = counted.select(days_left(col("stock").sum(), col("demand").sum())).item()
    return days
