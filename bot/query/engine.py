"""`run`: from a Query to a Table. What the data covers is worked out here, so that no view can skip it."""

from dataclasses import replace
from datetime import datetime

from bot.query.comparison import compare
from bot.query.coverage import (
    channels_of,
    covered,
    facets_of_rows,
    gaps_in,
    needed_facets,
    source_of,
    span_of,
    usable_runs,
    whole_days,
)
from bot.query.figures import totals
from bot.query.grouping import channels_with_any
from bot.query.metrics import METRICS, OF_A_KIND_OF_FEE, OF_CHARGES, base_of, is_about_stock, is_by_the_day
from bot.query.query import Assumptions, Query
from bot.query.rows import with_rows
from bot.query.stock_basis import basis_of
from bot.query.table import Gap, Table
from bot.query.unknowns import with_unknowns
from bot.query.unlinked import unlinked
from bot.shop.catalogue import catalogue_of
from bot.shop.errors import ToolError
from bot.shop.snapshot import About, Shop
from bot.shop.stored import FEE_KINDS, percent

# Advertising is not among them: ДРР is of all the revenue, wherever it was spent.
_OF_FEES = {
    "fees", "fees_share", "commission", "commission_share", "commission_rate", "logistics", "logistics_share",
    "storage", "storage_share", "fines", "fines_share", "other", "other_share",
}  # fmt: skip
_NAMES = {"category": "categories", "size": "sizes", "colour": "colours", "brand": "brands", "reason": "reasons"}


def run(shop: Shop, query: Query, assumed: Assumptions) -> Table:
    if "reason" in query.dimensions and not {*map(base_of, query.asked)} <= OF_CHARGES:
        raise ToolError("invalid_arguments", hint="only fees have a reason")
    if "place" in query.dimensions and not query.is_stock_alone:
        raise ToolError("invalid_arguments", hint="only stock has a place")
    query = _where_its_fees_are_known(shop.about, _with_its_days(shop.about, query, assumed.now))
    channels = channels_of(shop.about, query)
    table = Table(
        query=query,
        assumed=assumed.on(query.period.last),
        have_rates_changed=len(list(assumed.runs(query.period))) > 1,
        source=source_of(shop.about, channels, query.period),
        coverage=covered(channels, query, query.period),
        total=totals(shop, query, _total_metrics(query), assumed),
        gaps=_gaps(shop.about, query, assumed),
        doubtful_zeros=_doubtful_zeros(shop, query),
        leaves_out_charges=_has_charges(shop.about) and not query.takes_in_charges,
    )
    table = replace(with_unknowns(shop, table), unlinked=unlinked(shop, query))
    if any(map(is_about_stock, query.asked)):
        table = replace(table, stock_basis=basis_of(shop, query, assumed))
    sides = None
    if query.compare:
        comparison, sides = compare(shop, query, table.total, assumed)
        table = replace(table, comparison=comparison)
        if query.lead in comparison.unlike:
            sides = None
    if query.share_of and query.share_of not in query.by:
        table = _with_share(shop, table, assumed)
    has_nothing = table.coverage == "none" and table.value is None and not is_about_stock(query.lead)
    if not query.by or has_nothing:
        return table
    if lacks := _lacking_for_rows(shop, query):
        return replace(table, lacks=lacks)
    return with_rows(shop, table, sides, assumed)


def _with_its_days(about: About, query: Query, now: datetime) -> Query:
    channels = channels_of(about, query)
    period = query.period.settled(span_of(channels))
    if is_by_the_day(query.lead):
        period = whole_days(channels, period, now) or period  # half a day would drag an average down
    return replace(query, period=period)


def _where_its_fees_are_known(about: About, query: Query) -> Query:
    """The sales of a channel whose fees are all unknown would dilute a fee's rate, as if it had paid none."""
    is_a_rate = METRICS[query.lead].per is not None and not is_by_the_day(query.lead)
    if not is_a_rate or "channel" in query.by or not {*map(base_of, query.metrics)} <= _OF_FEES:
        return query
    facets = {"fees", METRICS[query.lead].rests_on[0]}
    lacking = [gap.channel for gap in gaps_in(about, query, facets) if not gap.known]
    channels = channels_of(about, query)
    known = [channel for channel in channels if lacking.count(channel.name) < len(facets)]
    narrows = len(known) < len(channels) and covered(known, query, query.period) != "none"
    return query.in_channels(known) if narrows else query


def _gaps(about: About, query: Query, assumed: Assumptions) -> tuple[Gap, ...]:
    """A channel's share is too high where another channel lacks days, so a share has the gaps of its whole."""
    whole = query.without_filter(query.share_of) if query.share_of == "channel" and not query.by else query
    rates = assumed.on(query.period.last)
    of_metrics = [facet for name in query.asked for facet in rates.facets_under(name)]
    return tuple(gaps_in(about, whole, [*needed_facets(query), *facets_of_rows(query), *of_metrics]))


def _doubtful_zeros(shop: Shop, query: Query) -> tuple[str, ...]:
    if (measure := METRICS[query.lead].doubts_zero_of) is None:
        return ()
    listing = channels_with_any(shop, measure)
    channels = channels_of(shop.about, query)
    return tuple(one.name for one in channels if one.id not in listing and one.span.overlap(query.period))


def _total_metrics(query: Query) -> list[str]:
    """With what an answer needs in order to say how much of the asked figure is known."""
    metrics, asked = [*query.metrics, *query.beside_total], query.asked
    if any(METRICS[name].rests_on_cost for name in (*asked, *metrics)):
        metrics += ["no_cost_percent"]
    if any(METRICS[name].rests_on_cost for name in asked):
        metrics += ["fees", "logistics", "unsorted_fees"]
    if any(name in OF_A_KIND_OF_FEE for name in asked):
        metrics += ["unsorted_fees", "unnamed_fees"]
    if any(map(is_about_stock, asked)):
        metrics += ["stock"]
    if "stock_value" in asked:
        metrics += ["unvalued_products"]
    if query.lead == "profit" and not query.by and not query.filters:
        metrics += ["expenses"]
    if "net_profit" in asked:
        metrics += ["profit", "expenses", "vat", "tax", "net_profit_at_most"]
    if "tax" in asked:
        metrics += ["paid", "points", "compensations", "vat", "income", "tax_at_most", "no_cost_percent"]
    return list(dict.fromkeys(metrics))


def _has_charges(about: About) -> bool:
    """Whether the shop has fees of the kinds that seldom belong to a product."""
    return any(facet in FEE_KINDS and facet != "commission" for held in about.runs.values() for facet in held)


def _with_share(shop: Shop, table: Table, assumed: Assumptions) -> Table:
    query = table.query
    whole = totals(shop, query.without_filter(query.share_of or ""), [query.lead], assumed)[query.lead]
    if whole is None or table.value is None:
        return table
    return replace(table, whole=whole, share=percent(table.value, whole))


def _lacking_for_rows(shop: Shop, query: Query) -> str | None:
    for facet in facets_of_rows(query):
        runs = (run for channel in channels_of(shop.about, query) for run in usable_runs(channel, ("sales", facet)))
        if not any(map(query.period.overlap, runs)):
            return facet
    names = catalogue_of(shop).names
    return next((lack for name, lack in _NAMES.items() if name in query.by and not any(names[name].values())), None)
