"""Tells a plain table of goods from one of sales, and finds its fields."""

import re
from collections import defaultdict

from bot.files.goods.asking import GoodsAnswer, GoodsQuestion, GoodsRefused
from bot.files.goods.plain import GOODS_TABLE, layout_with
from bot.files.goods.spreads import Spread, spreads_of
from bot.files.goods.titles import currency_of, is_what_can_be_sold, meaning_of, names_a_channel
from bot.files.layout import Layout
from bot.files.meaning.goods import find_goods
from bot.files.meaning.money import PRICES, TOTALS, ask_about, unexplained_numbers
from bot.files.meaning.sales import is_dated
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.meaning.titles import skipping
from bot.files.refusals import Answer, Refused, Unsettled
from bot.files.statuses import names_sales
from bot.shop.stored import DEFAULT_CURRENCY
from bot.shop.word_forms import fold

_OF_PURCHASES = re.compile(
    r"\b(?:закуп(?:к\w+|ок)|поступлени\w+|приходы?|поставк[аи]|поставщик\w*|в пути|suppliers?|procurement|incoming)\b"
)
_ON_THE_WAY = re.compile(
    r"в пути|заказ\w* (?:поставщик|на фабрик)|incoming|purchase order|supplier.{1,3}order|order to"
)
_OF_PRICES = re.compile(r"прайс|цены|price ?list")
_TO_A_BUYER = re.compile(r"доставк|deliver")
_OF_A_BATCH = re.compile(r"парти|batch")
_OF_STOCK = re.compile(r"остат|наличи|склад|инвентаризаци|stock|inventory")
_NAMES_GOODS = ("sku", "code", "barcode", "name", "bare_name", "model")
_COSTS = ("unit_cost", "cost", "pack_cost", "batch_cost", "line_cost")
_SHORTEST_OWN_NUMBER = 5  # a shorter one beside the article is the row's number in some program


def goods_layout(sample: Sample) -> Layout | None:
    """Fills `sample.fields`, or raises the question that stands in the way. None for a table of something else."""
    if sample.said_to_hold in ("sales", "returns", "expenses") or sample.choices.lacking:
        return None
    table = _Table(sample)
    if sample.given.keys() - GOODS_TABLE.columns.keys() or not table.has(*_NAMES_GOODS):
        return None
    if table.holds_purchases():
        return table.as_purchases()
    return table.as_a_list() if table.is_a_list() else None


class _Table:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._meant: dict[str, list[SampleColumn]] = defaultdict(list)
        for column in sorted(sample.free(), key=lambda column: (not column.distinct, column.guess.rank)):
            self._meant[meaning_of(column)].append(column)
        self._title = fold(" ".join((sample.file_title, sample.grid.sheet_title, *sample.preamble[:2]))).replace(
            "_", " "
        )
        self._is_dated = is_dated(sample) or self.has("date")
        self._has_takings = any(c.guess.ideas & {"revenue", "sale", "sold"} for c in self.free(*TOTALS, "quantity"))

    def free(self, *meanings: str) -> list[SampleColumn]:
        free = self._sample.free()
        return [column for meaning in meanings for column in self._meant[meaning] if column in free]

    def has(self, *meanings: str) -> bool:
        return any(self._meant[meaning] or meaning in self._sample.fields for meaning in meanings)

    def _take(self, field: str, *meanings: str) -> None:
        self._sample.take(field, self.free(*(meanings or [field])))

    def holds_purchases(self) -> bool:
        """What the shop bought has the same columns as what it sold."""
        if self._sample.said_to_hold:
            return self._sample.said_to_hold == "purchases"
        if not self.has("quantity", "arrived", "packs", "to_order") or self.has("customer", "kind", "coupon", "fee"):
            return False
        if self.has("stock") and not self.has("to_order"):
            return False
        sale_dates = [column for column in self._meant["date"] if column.guess.ideas & {"sale", "sold"}]
        if sale_dates or (self._has_takings and self.has(*TOTALS)):
            return False
        has_a_price = self.has(*PRICES, *TOTALS) or bool(self._unexplained())
        has_a_day = any(
            not _TO_A_BUYER.search(fold(column.title)) for column in self.free("expected", "came", "bought")
        )
        is_titled = bool(_OF_PURCHASES.search(self._title) and not _OF_PRICES.search(self._title))
        is_titled = is_titled and not names_sales(self._title)
        has_only_a_cost = self._is_dated and self.has(*_COSTS) and not self.has("order") and not self._is_titled_stock
        if not has_a_price and (has_a_day or is_titled or has_only_a_cost):
            return True
        has_both = has_a_price and self.has("unit_cost", "cost", "line_cost")
        is_counted_as_bought = self.has("to_order") or (self.has("arrived") and not self.has("quantity"))
        signs = has_a_day + is_titled + is_counted_as_bought + (self.has("supplier") and not has_both)
        if signs > 1 or (has_a_day and not self.has("order", "date") and (self.has("bought") or not has_both)):
            return True
        if has_a_day and not (has_both and self.has("date")):
            sales = Answer("sheet_of_sales", (f"--sheet={self._sample.grid.key}=sales",))
            raise self._question(
                "purchases_or_sales", as_kind(self._sample, "purchases"), sales, skipping(self._sample)
            )
        return not self._is_dated and (is_titled or is_counted_as_bought)

    def is_a_list(self) -> bool:
        if self._sample.said_to_hold:
            return True
        if self.has("order") or (self._is_dated and (self.has("quantity") or self._has_takings or self._is_weighed)):
            return self.has("quantity") and not self.has("order", *PRICES, *TOTALS) and self._is_titled_stock
        if self.has("stock", "cost_from", "bought", "came") or self._spreads():
            return True
        if self.has(*TOTALS) and (self._is_dated or self.has("quantity")):
            return not self._is_dated and self.has(*_COSTS)
        return not self._is_dated or (self.has("price", *_COSTS) and not self._unexplained())

    @property
    def _is_weighed(self) -> bool:
        return self.has("weight") and any("weight" in column.guess.ideas for column in self._meant["price"])

    @property
    def _is_titled_stock(self) -> bool:
        return self._sample.said_to_hold == "stock" or bool(
            _OF_STOCK.search(self._title) and not names_sales(self._title)
        )

    def _unexplained(self) -> list[SampleColumn]:
        return [column for column in unexplained_numbers(self._sample) if column in self._meant[""]]

    def _spreads(self) -> dict[SampleColumn, Spread]:
        return spreads_of(self.free("stock"), self.free("", "place", "channel", "quantity", *TOTALS))

    def as_purchases(self) -> Layout:
        sample = self._sample
        codes = self._find_goods()
        self._take("quantity", "to_order", "arrived", "quantity")
        self._take("date", "bought", "date")
        for field in ("packs", "expected", "came", "supplier", "place", "status"):
            self._take(field)
        sizes = {} if sample.first_of("quantity", "packs") else self._spreads()
        if not sample.first_of("quantity", "packs") and not any(spread.size for spread in sizes.values()):
            raise GoodsRefused("no_quantity", file=sample.grid.name)
        if "packs" in sample.fields and not self.has("pack", "quantity"):
            sample.fields["quantity"] = sample.fields.pop("packs")
        sold_for = [column for column in self.free(*PRICES) if column.guess.ideas & {"sale", "retail"}]
        sample.take("price", sold_for)
        self._find_cost(*PRICES)
        if not sample.first_of("cost", "pack_cost"):
            self._take("batch_cost", "batch_cost", "line_cost", "amount", "total_with_tax")
        is_ordered = bool(_ON_THE_WAY.search(self._title)) or self.has("to_order")
        return layout_with(sample.fields, codes, sizes, holds_purchases=True, is_on_the_way=is_ordered)

    def as_a_list(self) -> Layout:
        sample = self._sample
        codes = self._find_goods()
        # Beside a rate, a price is the supplier's.
        has_a_rate = "rate" in sample.fields or sample.choices.rate
        self._find_cost(*(PRICES if has_a_rate else ()))
        prices = [c for c in self.free(*PRICES) if not has_a_rate or not _is_foreign(c)]
        sample.take("price", [*prices, *(c for c in sample.free() if c.guess.ideas == {"retail"})])
        self._take("service")
        self._check_cost_is_of_one()
        spreads = self._find_stock()
        self._find_day(has_counts=bool(spreads or "stock" in sample.fields))
        if not (spreads or sample.first_of("price", "cost", "pack_cost", "batch_cost", "stock", "on_the_way")):
            self._require_more_than_a_code(codes)
        return layout_with(sample.fields, codes, spreads)

    def _find_goods(self) -> list[SampleColumn]:
        """Returns the columns of further codes."""
        sample = self._sample
        for field in ("barcode", "model", "parent", "size", "colour", "brand", "category", "currency", "rate", "pack"):
            self._take(field)
        self._take("size", "height")
        self._meant["code"] += self._numbers_under_a_channel()
        self._take("sku", "sku", "code")
        codes = [column for column in self.free("sku", "code", "barcode") if _is_another_code(column)]
        sample.fields |= {f"code {column.place}": column for column in codes}
        self._take("name", "name")
        if "name" not in sample.fields:
            has_no_code = not sample.first_of("sku", "barcode", "model")
            find_goods(sample) if has_no_code else self._take("name", "bare_name")
        if codes and sample.first_of("size", "colour") and not sample.first_of("name", "model"):
            sample.take("name", (column for column in self.free("") if column.is_text and column.place == 0))
        if not sample.first_of("sku", "name", "barcode", "model"):
            raise Refused("no_code", file=sample.grid.name)
        return codes

    def _numbers_under_a_channel(self) -> list[SampleColumn]:
        """Under a bare «Ozon» they may be codes, prices or stock. Beside other channels' codes they are codes."""
        if not any(names_a_channel(column.title) for column in self._meant["code"]):
            return []
        bare = (column for column in self.free("") if names_a_channel(column.title) and not column.guess.ideas)
        return [c for c in bare if c.is_whole and len(c.distinct) == len(c.nonzero) and min(c.nonzero, default=0) > 999]

    def _find_cost(self, *or_else: str) -> None:
        """One that is in the shop's money already wins over its source in another currency."""
        sample = self._sample
        columns = self.free("unit_cost", "cost")
        if not (self.has("quantity", "arrived", "to_order", "packs", "stock") or self._has_takings or self._spreads()):
            # With no quantity, «Себестоимость итого» is the sum of one unit's costs.
            columns = [
                c for c in self.free("batch_cost", "line_cost") if not _OF_A_BATCH.search(fold(c.title))
            ] + columns
        columns = columns or ([] if self.has("pack_cost") else self.free(*or_else))
        columns.sort(key=lambda c: (not c.distinct, _is_foreign(c), "себест" not in fold(c.title)))
        sample.take("cost", columns)
        if "cost" not in sample.fields:
            self._take("pack_cost")
        cost, pack = sample.first_of("cost", "pack_cost"), sample.fields.get("pack")
        if not cost or cost in sample.given.values():
            return
        if not currency_of(cost.title) and any(_is_foreign(c) for c in sample.free()):
            sample.fields.pop("rate", None)
        if "pack_cost" in sample.fields and not pack:
            raise self._about_cost(cost, "cost")
        is_unsaid = cost not in self._meant["unit_cost"] and "cost" in sample.fields and not self.has("pack_cost")
        if pack and is_unsaid and any(number != 1 for number in pack.nonzero):
            raise self._about_cost(cost, "cost", "pack_cost")

    def _check_cost_is_of_one(self) -> None:
        """Beside takings, a cost is the sum for all that was sold."""
        sample = self._sample
        cost, price = sample.fields.get("cost"), sample.fields.get("price")
        if not cost:
            if self.free("batch_cost", "line_cost") and self.has("quantity"):
                self._take("batch_cost", "batch_cost", "line_cost")
                self._take("quantity")
            elif (
                (sums := self.free("batch_cost", "line_cost"))
                and not sample.first_of("batch_cost", "pack_cost")
                and self.has("stock")
            ):
                raise self._about_cost(sums[0], "cost", "batch_cost")
            return
        if cost in sample.given.values() or cost in self._meant["unit_cost"] or "price" in cost.guess.ideas:
            return
        if self._has_takings and not price and self.has(*TOTALS):
            if not self.has("stock"):
                raise GoodsRefused("summary", file=sample.grid.name, column=cost.title)
            del sample.fields["cost"]
        elif (self._has_takings and not price) or (
            self.has("quantity", "stock") and price and _is_mostly_above(cost, price)
        ):
            raise self._about_cost(cost, "cost", "batch_cost")

    def _find_stock(self) -> dict[SampleColumn, Spread]:
        sample = self._sample
        if "batch_cost" in sample.fields:
            self._take("quantity")
        spreads = self._spreads() if sample.wants("stock") else {}
        if spreads and not (self._is_titled_stock or self.has("stock") or all(s.is_sure for s in spreads.values())):
            if not sample.first_of("price", "cost") or all(spread.size for spread in spreads.values()):
                answers = [
                    as_kind(sample, "stock"),
                    *([as_kind(sample, "purchases")] if any(s.size for s in spreads.values()) else []),
                ]
                columns = ", ".join(column.title for column in list(spreads)[:6])
                raise self._question("grid", *answers, skipping(sample), columns=columns)
            spreads = {}
        if not spreads:
            sample.take("stock", sorted(self.free("stock"), key=_as_a_count))
            counts = [column for column in self.free("quantity") if not column.guess.ideas & {"sold", "sale"}]
            if self._is_titled_stock or self.has("place"):
                sample.take("stock", counts)
            elif counts and sample.wants("stock"):
                bought = [as_kind(sample, "purchases")] if self.has("supplier") else []
                answers = [counts[0].read_as("stock"), *bought, counts[0].ignored()]
                raise ask_about(sample, "undated_quantity", counts[0], *answers)
        if spreads or "stock" in sample.fields:
            sample.take("place", (column for column in self.free("place", "channel") if column not in spreads))
        self._take("on_the_way")
        if "on_the_way" in sample.fields:
            self._take("expected", "expected", "came")
        return spreads

    def _find_day(self, *, has_counts: bool) -> None:
        sample = self._sample
        self._take("cost_from", "cost_from", "bought", "came")
        dates = [column for column in self.free("date") if column.is_dates]
        if has_counts:
            sample.take(
                "date",
                (
                    c
                    for c in (*dates, *self.free("stock", ""))
                    if c.is_dates and c.guess.ideas <= _OF_A_COUNT and "date" in c.guess.ideas
                ),
            )
        elif dates and "cost_from" not in sample.fields:
            if "price" not in sample.fields and sample.first_of("cost", "pack_cost"):
                sample.take("cost_from", dates)
                return
            dated_costs = [dates[0].read_as("cost_from")] if "cost" in sample.fields else []
            sales = [Answer("sales_of_one_each", ("--without=quantity",))] if "price" in sample.fields else []
            raise ask_about(sample, "dated_list", dates[0], *sales, *dated_costs, dates[0].ignored("price_list"))

    def _require_more_than_a_code(self, codes: list[SampleColumn]) -> None:
        sample = self._sample
        sums = [column for column in self.free(*TOTALS) if not column.guess.ideas & {"revenue", "sale", "total"}]
        if figures := [*sums, *self._unexplained()]:
            fields = map(figures[0].read_as, ("cost", "price", "stock"))
            raise ask_about(sample, "listed_figure", figures[0], *fields, figures[0].ignored())
        told = {"sku", "barcode", "name", "model", "parent", "category", "service", "size", "colour", "brand"}
        has_a_code = sample.first_of("sku", "barcode") or {"name", "model"} <= sample.fields.keys()
        if not has_a_code or len(told & sample.fields.keys()) + len(codes) < 2 or self.has(*TOTALS):
            raise Refused("no_date", file=sample.grid.name)

    def _about_cost(self, column: SampleColumn, *fields: str) -> Unsettled:
        answers = [GoodsAnswer(field, (f"--map={field}={column.title}",)) for field in fields]
        return self._question("cost_of_what", *answers, column.ignored(), column=column.title, cells=column.examples())

    def _question(self, topic: str, *answers: Answer, **details: object) -> Unsettled:
        return Unsettled(self._sample.grid.name, GoodsQuestion(topic, answers, details))


_OF_A_COUNT = {"date", "time", "day", "stock"}


def as_kind(sample: Sample, kind: str) -> Answer:
    return GoodsAnswer(kind, (f"--sheet={sample.grid.key}={kind}",))


def _is_foreign(column: SampleColumn) -> bool:
    return currency_of(column.title) not in ("", DEFAULT_CURRENCY)


def _as_a_count(column: SampleColumn) -> tuple[bool, bool]:
    """The likeliest first. One of only ones and zeros may be a flag."""
    return max(column.nonzero, default=0) <= 1, not is_what_can_be_sold(column.title)


def _is_another_code(column: SampleColumn) -> bool:
    is_short = column.is_whole and max(column.nonzero, default=0) < 10 ** (_SHORTEST_OWN_NUMBER - 1)
    return not is_short or names_a_channel(column.title) or "sku" in column.guess.ideas


def _is_mostly_above(one: SampleColumn, other: SampleColumn) -> bool:
    pairs = [(a, b) for a, b in zip(one.numbers, other.numbers, strict=True) if a and b]
    return 2 * sum(a > b for a, b in pairs) > len(pairs)
