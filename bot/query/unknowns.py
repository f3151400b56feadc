"""Names what a figure could not count: charges of no known kind, products with no cost, sales with no size."""

from dataclasses import replace

import polars as pl
from polars import col

from bot.query.dimensions import DIMENSIONS, LABELS
from bot.query.lines import from_lines, lines_of, summed
from bot.query.metrics import METRICS, Value, base_of
from bot.query.query import Filter, Named, Query
from bot.query.table import Table
from bot.query.tax import since_january
from bot.shop.catalogue import catalogue_of
from bot.shop.snapshot import Shop

_NONE = Named("", frozenset([0]))


def with_unknowns(shop: Shop, table: Table) -> Table:
    query = table.query.as_a_total()
    labels = [name for name in LABELS if query.kept(name)]
    return replace(
        table,
        unnamed=_unnamed(shop, query) if table.total.get("unnamed_fees") else {},
        uncosted=_uncosted(shop, query, table),
        unlabelled={name: units for name in labels if (units := _unlabelled(shop, query, name))},
    )


def _unnamed(shop: Shop, query: Query) -> dict[str, Value]:
    rows = from_lines(shop, replace(query, by=("reason",)), ["unnamed_fees"]).filter(col("unnamed_fees") != 0)
    return {
        DIMENSIONS["reason"].name(shop, reason): METRICS["fees"].shown(amount, None)
        for reason, amount in rows.sort(-col("unnamed_fees").abs(), "reason").iter_rows()
    }


def _uncosted(shop: Shop, query: Query, table: Table) -> tuple[str, ...]:
    asked, total, tax = {*map(base_of, table.query.asked)}, table.total, table.assumed.tax
    is_taxed = bool(tax and tax.base == "profit" and asked & {"tax", "net_profit"})
    is_unknown = any(total.get(name, 0) is None for name in asked & {"tax", "net_profit"})
    if not (is_taxed or any(METRICS[name].rests_on_cost for name in asked)):
        return ()
    if not (total.get("no_cost_percent") or is_unknown):
        return ()
    if is_taxed and query.is_of_the_whole_shop:
        query = Query(since_january(query.period))
    measures = ["uncosted_sales", "uncosted_lines", "uncosted_write_offs"]
    lines = lines_of(shop, query, measures, also=["product"])
    lacking = lines.filter(col("product") != 0, pl.any_horizontal(col(measures) != 0))
    products = summed(shop, lacking, ["product"], [col("uncosted_sales").cast(pl.Int64).sum()])
    names = catalogue_of(shop).names["product"]
    return tuple(names[key] for key in products.sort(-col("uncosted_sales"), "product")["product"] if key in names)


def _unlabelled(shop: Shop, query: Query, label: str) -> Value:
    """A mug has no size, but a cardigan that some file gave none may be of the one that was asked for."""
    scope = query.without_filter(label)
    if not query.kept("product"):
        labelled = frozenset(catalogue_of(shop).listings.filter(col(label) != 0)["product"])
        scope = replace(scope, filters=(*scope.filters, Filter("product", (Named("", labelled),))))
    units = from_lines(shop, scope.within(label, _NONE), ["sold_units"])["sold_units"].item()
    return METRICS["units"].shown(units, None)
