"""The supplier's order, by variant."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Self

from polars import col

from bot.ask import Ask, Name
from bot.present.cells import Cells
from bot.present.phrases import Passage
from bot.present.spreadsheets import Worksheet
from bot.present.stock import Item, by_colour, heading, item_cells, item_header, pieces, some_of
from bot.query.demand import RULES
from bot.query.metrics import Value
from bot.query.stock import outlook, pace, units, value_at_cost
from bot.query.stock_basis import rules_of, some
from bot.query.table import SomeVariants
from bot.reports.books import Books
from bot.reports.report import DAYS_OF_SUPPLY
from bot.reports.stock_report import LISTED, StockReport, by_model, models_of, products_in, with_items
from bot.shop.attributes import size_order
from bot.shop.stored import money
from bot.words.wording import Wording


@dataclass(frozen=True)
class OrderLine:
    item: Item
    product: int
    reorder: Decimal | int
    unit_cost: Decimal | None
    amount: Decimal | None
    stock: Value
    on_the_way: Value
    daily_demand: Decimal
    stock_days: int | None
    rules: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Reorder(StockReport, kind="reorder"):
    purpose = "the supplier's order"
    takes = ("period", "keep", "leave_out", "by", "limit")
    options = DAYS_OF_SUPPLY

    reorder: Value
    known_cost: Decimal  # of the variants that have one
    uncosted: SomeVariants
    stock: Value
    on_the_way: Value
    rows: tuple[OrderLine, ...]
    left_off: int  # models
    lead_days: int
    cover_days: int
    day: date

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        common = cls.common(ask, books, "reorder")
        goods = outlook(books.shop, common["query"], books.assumed).filter(col("stock").is_not_null())
        wanted = goods.filter(col("shortfall") > 0).with_columns(amount=value_at_cost(col("shortfall")))
        listed = by_model(wanted, col("shortfall").sum(), books.at_most(ask.limit or LISTED))
        if not wanted.is_empty():
            common["basis"] = replace(common["basis"], rules=rules_of(books.shop, wanted))
        return cls(
            **common,
            reorder=units(wanted["shortfall"].sum()) if common["basis"].counted and common["has_sales"] else None,
            known_cost=money(int(wanted["amount"].sum())),
            uncosted=some(books.shop, wanted.filter(col("cost").is_null())),
            stock=units(goods["stock"].sum()) if common["basis"].counted else None,
            on_the_way=units(goods["on_the_way"].sum()),
            rows=tuple(
                OrderLine(
                    item=item,
                    product=row["product"],
                    reorder=units(row["shortfall"]) or 0,
                    unit_cost=None if row["cost"] is None else money(row["cost"]),
                    amount=None if row["cost"] is None else money(row["amount"]),
                    stock=units(row["stock"]),
                    on_the_way=units(row["on_the_way"]),
                    daily_demand=pace(row["demand"]),
                    stock_days=row["days_left"],
                    rules=tuple(rule for rule in RULES if row[rule]),
                )
                for item, row in with_items(listed, books)
            ),
            left_off=products_in(wanted) - products_in(listed),
            lead_days=books.assumed.lead_days,
            cover_days=books.assumed.cover_days,
            day=books.today,
        )

    def text(self, say: Wording) -> Passage:
        if lacking := self.lacking(say, needs_sales=True):
            return lacking
        figure = pieces(self.reorder, say)
        key = "nothing" if not self.rows else "units" if self.uncosted.in_all else "units_and_cost"
        passage = Passage(
            self.titled(f"order.{key}", say, units=figure, cost=self.known_cost), figure if self.rows else ""
        )
        if not self.rows:
            passage.first.append(self._held(self.stock, self.on_the_way, say).capitalize().rstrip(".") + ".")
        passage.first += [*self._of_costs(say), *self.warnings(say), *self.missing_sales(say)]
        passage.more = [text for lines in models_of(self.rows) for text in self._model(lines, say)]
        passage.more += [say("stock.order.more", count=self.left_off)] if self.left_off else []
        terms = say("stock.order.terms", period=self.query.period, lead_days=self.lead_days, cover_days=self.cover_days)
        passage.notes = [terms, *self.notes(say)]
        return passage

    def _of_costs(self, say: Wording) -> list[str]:
        if not self.uncosted.in_all:
            return []
        key = "stock.order.some_uncosted" if self.known_cost else "stock.order.uncosted"
        return [say(key, cost=self.known_cost, names=some_of(self.uncosted, say))]

    def _model(self, lines: list[OrderLine], say: Wording) -> list[str]:
        first = lines[0]
        if len(lines) == 1:
            held = self._held(first.stock, first.on_the_way, say)
            return [f"• {first.item.label} — {pieces(first.reorder, say)} ({held})"]
        sizes = by_colour(((line.item, pieces(line.reorder, say)) for line in lines), say)
        total = pieces(sum(line.reorder for line in lines), say)
        return [f"• {first.item.name} — {total}", *(f"    {line}" for line in sizes)]

    @staticmethod
    def _held(stock: Value, on_the_way: Value, say: Wording) -> str:
        left = say("answers.rows.left", stock=pieces(stock, say)) if stock else say("stock.sold_out_now")
        return f"{left}, {say('stock.coming', units=pieces(on_the_way, say))}" if on_the_way else left

    def cells(self, say: Wording) -> Cells:
        """For the owner: the order with all that it follows from."""
        names = ("reorder", "unit_cost", "amount", "stock", "on_the_way", "daily_demand", "stock_days")
        header = [*item_header(say, self.has_variants), *(heading(name, say) for name in (*names, "rules"))]
        rows = [
            [
                *item_cells(line.item, self.has_variants),
                *(getattr(line, name) for name in names),
                ", ".join(say(f"stock.rule_in_brief.{rule}") for rule in line.rules),
            ]
            for line in self.rows
        ]
        return [header, *rows] if rows else []

    def has_a_workbook(self) -> bool:
        return bool(self.rows)

    def worksheets(self, books: Books, say: Wording) -> list[Worksheet]:
        """For the supplier, so it tells nothing of the shop's sales and stock."""
        if not self.rows:
            return []
        demo = f" · {say('answers.footer.demo')}" if self.source.demo else ""
        title = say("stock.order.heading", day=self.day) + demo
        header = [*item_header(say, self.has_variants), heading("quantity", say)]
        blank = [None] * (len(header) - 2)
        header += [f"{heading(name, say)}, {say.currency_sign()}" for name in ("unit_cost", "amount")]
        rows = [[*item_cells(one.item, self.has_variants), one.reorder, one.unit_cost, one.amount] for one in self.rows]
        total = [heading("total", say), *blank, self.reorder, None, self.known_cost or None]
        remarks = [say("stock.order.partial_total")] if self.uncosted.in_all and self.known_cost else []
        order = Worksheet(say("stock.order.sheet"), title, [header, *rows, total], remarks, {len(rows) + 1})
        has_sizes = any(line.item.size for line in self.rows)
        return [order, *([Worksheet(say("stock.order.grid"), title, self._grid(say))] if has_sizes else [])]

    def _grid(self, say: Wording) -> Cells:
        """A row for each model and colour and a column for each size, as factories take orders."""
        sizes = sorted({line.item.size for line in self.rows}, key=size_order)
        grid: dict[tuple[int, str, str], dict[str, Decimal | int]] = {}
        for line in self.rows:
            row = grid.setdefault((line.product, line.item.name, line.item.colour), {})
            row[line.item.size] = row.get(line.item.size, 0) + line.reorder
        names = [size or say("stock.no_size") for size in sizes]
        header = [heading("model", say), heading("colour", say), *names, heading("total", say)]
        return [header, *([*key[1:], *map(row.get, sizes), sum(row.values())] for key, row in grid.items())]

    def result(self) -> dict[str, Any]:
        is_whole = self.reorder is not None and not self.uncosted.in_all
        return super().result() | {"reorder_cost": self.known_cost if is_whole else None}

    def ranked(self) -> tuple[Name, ...]:
        return tuple(Name("product", lines[0].item.name) for lines in models_of(self.rows))
