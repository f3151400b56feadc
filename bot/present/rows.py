"""One row of a table in words: its name, its figure, and what stands in brackets after it."""

from bot.present.caveats import channel_caveat
from bot.present.chart_choice import plotted_metric
from bot.present.phrases import (
    detail,
    figure,
    paired,
    row_name,
    signed,
    with_details,
)
from bot.query.dimensions import DIMENSIONS
from bot.query.metrics import METRICS, is_about_stock
from bot.query.table import Row, Table
from bot.words.wording import Wording

MAX_LISTED = 50


def leads_with_a_share(table: Table) -> bool:
    """All the rows together are 100%, which is no answer."""
    return table.share is not None and (bool(table.query.thresholds) or len(table.rows) < table.matched)


def leads_with_the_total(table: Table) -> bool:
    query = table.query
    return not (query.is_a_selection or leads_with_a_share(table) or query.by == ("coupon",))


def row_figure(table: Table, row: Row, say: Wording) -> str:
    lead = table.query.lead
    if table.query.by_change and row.change:
        return signed(lead, row.change.amount, say)
    return figure(lead, row.figures[lead], say)


def row_label(table: Table, row: Row, say: Wording, skip: int = 0) -> str:
    names = [row_name(name, key, table.period, say) for name, key in zip(table.query.by, row.keys, strict=True)]
    first = row.keys[0]
    if first.code and any(
        other.keys[0].name == first.name and other.keys[0] != first for other in table.rows[:MAX_LISTED]
    ):
        names[0] = f"{names[0]} ({first.code})"
    return ", ".join(names[skip:])


def row_text(table: Table, row: Row, say: Wording, skip: int = 0) -> str:
    text = paired(row_label(table, row, say, skip), row_figure(table, row, say))
    return with_details(text, row_details(table, row, say))


def row_details(table: Table, row: Row, say: Wording) -> list[str]:
    query, lead = table.query, table.query.lead
    sifted_by = [one.metric for one in query.thresholds[:1] if row.figures[one.metric]]
    others = dict.fromkeys(name for name in (*query.metrics, *sifted_by) if name != lead)
    is_an_odd_channel = query.by == ("channel",) and not table.are_rows_alike and row.figures[lead] is not None
    details = channel_caveat(row.keys[0].name, table, say) if is_an_odd_channel else []
    details += [detail(name, row.figures[name], say) for name in others]
    if is_about_stock(lead) and "stock" not in (lead, *others) and row.figures.get("stock") is not None:
        details.append(say("answers.rows.left", stock=figure("stock", row.figures["stock"], say)))
    if row.share and _has_shares(table):
        details.append(say.percent(row.share))
    if query.by_change or _has_an_earlier_figure(table, row):
        details.append(say("answers.rows.was", before=figure(lead, row.before, say)))
    if (average := plotted_metric(query)) != lead and row.figures[average] is not None:
        details.append(say("answers.rows.a_day", value=figure(average, row.figures[average], say)))
    if row.is_unfinished:
        details.append(say("answers.rows.unfinished"))
    return details


def _has_shares(table: Table) -> bool:
    """Beside a loss, or in a run of days, a share says nothing. One of only the orders with a coupon would mislead."""
    query = table.query
    dimension = DIMENSIONS[query.by[0]]
    if (
        len(query.by) > 1
        or table.matched < 2
        or not dimension.is_named
        or dimension.has_own_order
        or (table.rest and query.by[0] not in ("product", "variant", "category", "channel"))
    ):
        return False
    return not (query.thresholds or query.by_change or is_about_stock(query.lead) or METRICS[query.lead].rests_on_cost)


def _has_an_earlier_figure(table: Table, row: Row) -> bool:
    """Only where the row's whole figure was compared, and the first lines say with which period."""
    if row.change is None or row.before is None or not leads_with_the_total(table):
        return False
    is_named = not any(DIMENSIONS[name].has_own_order for name in table.query.by)
    return is_named and row.before + row.change.amount == row.figures[table.query.lead]
