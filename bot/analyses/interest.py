"""Views and carts, beside the units sold on the same days."""

from dataclasses import dataclass, replace
from decimal import Decimal

from bot.query.coverage import source_of
from bot.query.engine import run
from bot.query.metrics import Value
from bot.query.query import Assumptions, Filter, Named, Query
from bot.query.table import Source
from bot.shop.catalogue import Product, catalogue_of
from bot.shop.period import Coverage, Period
from bot.shop.snapshot import Analytics, Shop
from bot.shop.stored import day_number, percent
from bot.shop.word_forms import fold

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
class Interest:
    source: Source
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


def interest_in(
    shop: Shop, analytics: Analytics | None, product: Product | None, period: Period, assumed: Assumptions
) -> Interest:
    span = analytics.span if analytics else None
    period = period.settled(span)
    report = Interest(
        source=replace(source_of(shop.about), data=span),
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
    sales = run(shop, Query(known, ("units",), only, by=() if product else ("product",)), assumed)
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
    coded, sold = catalogue_of(shop).coded, {row.keys[0].id: row.figures["units"] for row in sales.rows}
    rows = [
        counted(listed.sku, listed.name, views, carts, sold.get(listed.id, 0))
        if (listed := coded(code))
        else counted(code, code, views, carts, 0)
        for code, views, carts in events
    ]
    overlooked = [row for row in rows if is_rated and _is_overlooked(row, whole, len(rows))]
    return replace(report, rows=tuple(rows[:LISTED]), overlooked=tuple(overlooked[:OVERLOOKED]))


def _is_overlooked(row: InterestRow, whole: InterestRow, products: int) -> bool:
    """Viewed at least as much as the average product, and bought at under half of the shop's rate."""
    is_much_viewed = row.views >= max(ENOUGH_VIEWS, whole.views / products)
    return is_much_viewed and 2 * (row.units or 0) * whole.views < (whole.units or 0) * row.views
