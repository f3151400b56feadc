"""Views and carts, beside the units sold on the same days."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import ClassVar, Literal

from bot.ask import Ask
from bot.present.cells import Cells, column
from bot.present.gaps import no_data
from bot.present.phrases import Passage, metric_text
from bot.query.coverage import source_of
from bot.query.metrics import Value
from bot.query.query import Filter, Named, Query
from bot.query.table import Provenance
from bot.reports.books import Books
from bot.reports.report import Option, Report
from bot.reports.sense import one_product
from bot.shop.assortment import Product
from bot.shop.period import Coverage, Period
from bot.shop.snapshot import Analytics
from bot.shop.stored import day_number, percent
from bot.shop.word_forms import fold
from bot.words.wording import Wording, capitalised

TOLD = 5
LISTED = 10
OVERLOOKED = 3
# Fewer views than this say nothing about how well a product sells.
ENOUGH_VIEWS = 50
_EVENTS = """SELECT sku, sum(views), sum(carts) FROM events
    WHERE day BETWEEN :first AND :last {only} GROUP BY sku ORDER BY 2 DESC, 1"""


@dataclass(frozen=True, kw_only=True)
class InterestRow:
    sku: str
    name: str
    views: int
    carts: int | None
    units: Value
    cart_percent: Decimal | None
    bought_percent: Decimal | None


@dataclass(frozen=True, kw_only=True)
class Interest(Report, kind="interest"):
    takes = ("period", "keep")
    filters = ("product",)
    options: ClassVar = {"focus": Option(Literal["views", "carts", "units"])}

    source: Provenance
    period: Period
    coverage: Coverage
    sku: str | None
    product: str | None
    views: int | None = None
    carts: int | None = None
    units: Value = None  # over the days that have views, so that the shares compare like with like
    cart_percent: Decimal | None = None
    bought_percent: Decimal | None = None
    rows: tuple[InterestRow, ...] = ()
    overlooked: tuple[InterestRow, ...] = ()  # much viewed, seldom bought
    focus: str | None = None

    @classmethod
    def run(cls, ask: Ask, books: Books) -> "Interest":
        period = books.days(ask.period or "month")
        product = books.catalogue.product(one_product(ask)) if ask.keep else None
        with books.snapshot.analytics() as analytics:
            # One shop's views must never be set beside another's sales.
            same_shop = analytics if analytics and analytics.is_demo == books.shop.about.is_demo else None
            return replace(_interest_in(books, same_shop, product, period), focus=ask.option("focus"))

    def text(self, say: Wording) -> Passage:
        if self.coverage == "none":
            return Passage(
                no_data(self.period, self.source, say) if self.source.data else say("answers.interest.no_events")
            )
        known = self.period.overlap(self.source.data)
        shares = {"views": None, "carts": self.cart_percent, "units": self.bought_percent}
        metrics = sorted(shares, key=lambda metric: metric != self.focus)
        counts = [say(f"answers.interest.{metric}", count=getattr(self, metric)) for metric in metrics]
        lines = [
            say("answers.interest.of_views", text=count, share=shares[metric]) if shares[metric] else count
            for metric, count in zip(metrics, counts, strict=True)
        ]
        what = say(f"answers.interest.{'of_product' if self.product else 'headline'}", name=self.product, period=known)
        passage = Passage(f"{what}: {lines[0]}", counts[0])
        if self.coverage == "partial":
            passage.first.append(say("answers.gap.partial", period=self.period, known=known))
        passage.first += map(capitalised, lines[1:])
        rows = [f"{place}. {say('answers.interest.row', **vars(row))}" for place, row in enumerate(self.rows[:TOLD], 1)]
        passage.more = [say("answers.interest.most_viewed"), *rows] if rows else []
        return passage

    def cells(self, say: Wording) -> Cells:
        header = [column(name, say) for name in ("sku", "name", "views", "carts")]
        header.append(capitalised(metric_text("units", say, "asked")))
        rows = [[row.sku, row.name, row.views, row.carts, row.units] for row in self.rows]
        return [header, *rows] if rows else []

    def explanation(self, say: Wording) -> list[str]:
        return [] if self.coverage == "none" else [say("answers.how.interest")]


def _interest_in(books: Books, analytics: Analytics | None, product: Product | None, period: Period) -> Interest:
    span = analytics.span if analytics else None
    period = period.settled(span)
    report = Interest(
        source=replace(source_of(books.shop.about), data=span),
        period=period,
        coverage=period.coverage(span),
        sku=product.sku if product else None,
        product=product.name if product else None,
    )
    if analytics is None or not (known := period.overlap(span)):
        return report
    given = {"first": day_number(known.first), "last": day_number(known.last), "sku": product and fold(product.sku)}
    events = analytics.db.execute(_EVENTS.format(only="AND sku = :sku" if product else ""), given).fetchall()
    has_carts = analytics.db.execute("SELECT 1 FROM events WHERE carts").fetchone() is not None
    only = (Filter("product", (Named(product.name, frozenset([product.id])),)),) if product else ()
    sales = books.table(Query(known, ("units",), only, by=() if product else ("product",)))
    # With orders for only some of the viewed days, a share of views would be too low.
    is_rated = sales.coverage == "full"

    def counted(sku: str, name: str, views: int, carts: int, units: Value) -> InterestRow:
        return InterestRow(
            sku=sku,
            name=name,
            views=views,
            carts=carts if has_carts else None,
            units=None if sales.value is None else units,
            cart_percent=percent(carts, views) if has_carts else None,
            bought_percent=percent(units or 0, views) if is_rated else None,
        )

    whole = counted("", "", sum(row[1] for row in events), sum(row[2] for row in events), sales.value)
    report = replace(report, **{name: value for name, value in vars(whole).items() if name not in ("sku", "name")})
    if product:
        return report
    coded, sold = books.catalogue.coded, {row.keys[0].id: row.figures["units"] for row in sales.rows}
    rows = [
        counted(listed.sku, listed.name, views, carts, sold.get(listed.id, 0))
        if (listed := coded(code))
        else counted(code, code, views, carts, 0)
        for code, views, carts in events
    ]
    overlooked = [row for row in rows if is_rated and _is_overlooked(row, whole, len(rows))]
    return replace(report, rows=tuple(rows[: books.at_most(LISTED)]), overlooked=tuple(overlooked[:OVERLOOKED]))


def _is_overlooked(row: InterestRow, whole: InterestRow, products: int) -> bool:
    """Viewed at least as much as the average product, and bought at under half of the shop's rate."""
    is_much_viewed = row.views >= max(ENOUGH_VIEWS, whole.views / products)
    return is_much_viewed and 2 * (row.units or 0) * whole.views < (whole.units or 0) * row.views
