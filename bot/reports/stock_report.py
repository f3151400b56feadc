"""What the kinds of question about stock have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import polars as pl
from polars import col

from bot.ask import Ask
from bot.present.downloads import where_to_get
from bot.present.gaps import missing_days, no_data
from bot.present.phrases import Passage, scope_text
from bot.present.stock import Item, stock_notes, stock_warnings, unlinked_listings, why_no_stock
from bot.query.coverage import channels_of, covered, gaps_in, source_of, span_of
from bot.query.dimensions import GOODS
from bot.query.query import Query
from bot.query.stock_basis import basis_of
from bot.query.table import Gap, Provenance, StockBasis, Unlinked
from bot.query.unlinked import unlinked
from bot.reports.books import Books
from bot.reports.report import Report
from bot.shop.errors import ToolError
from bot.words.wording import Wording, has_text

LISTED = 15
WHERE = ("place", "channel")


class Common(TypedDict):
    """The fields of `StockReport`, for a kind to read and then to pass on."""

    source: Provenance
    query: Query
    basis: StockBasis
    gaps: tuple[Gap, ...]
    has_sales: bool
    has_variants: bool
    unlinked: Unlinked | None


@dataclass(frozen=True, kw_only=True)
class StockReport(Report):
    filters = (*GOODS, *WHERE)

    source: Provenance
    query: Query
    basis: StockBasis
    gaps: tuple[Gap, ...]  # in the sales that demand is taken from
    has_sales: bool
    has_variants: bool
    unlinked: Unlinked | None

    @classmethod
    def check(cls, ask: Ask) -> None:
        if not {*ask.by} <= {*(cls.filters or ())}:
            raise ToolError("invalid_arguments", hint=f"{ask.kind} is split by {', '.join(cls.filters or ())} only")

    @staticmethod
    def common(ask: Ask, books: Books, metric: str) -> Common:
        shop, query = books.shop, books.linked(Query(books.days(ask.period or "month"), (metric,), books.filters(ask)))
        channels = channels_of(shop.about, query)
        query = replace(query, period=query.period.settled(span_of(channels)))
        return {
            "source": source_of(shop.about, channels, query.period),
            "query": query,
            "basis": basis_of(shop, query, books.assumed),
            "gaps": tuple(gaps_in(shop.about, query, ["sales"])),
            "has_sales": covered(channels, query, query.period) != "none",
            "has_variants": books.catalogue.has_variants,
            "unlinked": unlinked(shop, replace(query, by=("variant",))),
        }

    def titled(self, key: str, say: Wording, **values: object) -> str:
        """The text's `{scope}` is what was asked about, with a space before it."""
        scope = scope_text(self.query.filters, say)
        return say(f"stock.{key}", scope=f" {scope}" if scope else "", **values)

    def lacking(self, say: Wording, *, needs_sales: bool = False) -> Passage | None:
        """The answer where there is no count, or no sale to set it against."""
        if not self.basis.counted:
            asked = [
                named.name for one in self.query.filters if one.dimension in WHERE and one.keeps for named in one.named
            ]
            notes = [why_no_stock(self.basis, say), *where_to_get("stock", asked, say)]
            return Passage(self.titled("unknown", say), notes=notes)
        return Passage(no_data(self.query.period, self.source, say)) if needs_sales and not self.has_sales else None

    def warnings(self, say: Wording) -> list[str]:
        return [*unlinked_listings(self.unlinked, say), *stock_warnings(self.basis, say)]

    def notes(self, say: Wording) -> list[str]:
        return stock_notes(self.basis, say)

    def missing_sales(self, say: Wording) -> list[str]:
        """A report that is a few days late is allowed for, and needs no word."""
        days = self.query.period.days
        telling = [gap for gap in self.gaps if 2 * sum(run.days for run in gap.known) < days]
        return missing_days(telling, False, say)

    def explanation(self, say: Wording) -> list[str]:
        metrics = ("stock",) if self.query.is_stock_alone else ("daily_demand", "stock")
        keys = (f"stock.how.{self.kind}", *(f"metrics.metric.{name}.how" for name in metrics))
        return [say(key) for key in keys if has_text(key)]

    def result(self) -> dict[str, Any]:
        hidden = ("query", "basis", "gaps", "has_sales", "has_variants")
        found = {name: value for name, value in super().result().items() if name not in hidden}
        return found | {"counted": self.basis.counted}

    def other_periods(self) -> tuple[str, ...]:
        return ()


def with_items(goods: pl.DataFrame, books: Books) -> Iterator[tuple[Item, dict[str, Any]]]:
    """Each row of a frame of variants, beside what its variant is called."""
    catalogue = books.catalogue
    names, keys = catalogue.names, catalogue.variants.select("product", "colour", "size")[goods["variant"]]
    codes = catalogue.codes_of(goods["variant"])
    for row, (product, colour, size), (sku, barcode) in zip(
        goods.iter_rows(named=True), keys.iter_rows(), codes.iter_rows(), strict=True
    ):
        name = catalogue.products[product].name
        label = catalogue.label(row["variant"])
        yield Item(name, names["colour"].get(colour, ""), names["size"].get(size, ""), label, sku, barcode), row


def by_model(goods: pl.DataFrame, weight: pl.Expr, models: int | None) -> pl.DataFrame:
    """The variants of the models that weigh most, each model's together by colour and size."""
    ranked = goods.group_by("product").agg(weight=weight).sort("weight", "product", descending=[True, False])
    first = ranked.head(len(ranked) if models is None else models).select("product").with_row_index("rank")
    return goods.join(first, "product").sort("rank", "colour", "size", "variant")


def models_of(lines: Sequence[Any]) -> list[list[Any]]:
    """Lines in the order of `by_model`, a list for each model."""
    models: dict[int, list[Any]] = {}
    for line in lines:
        models.setdefault(line.product, []).append(line)
    return list(models.values())


def products_in(goods: pl.DataFrame) -> int:
    return int(goods.select(col("product").n_unique()).item())
