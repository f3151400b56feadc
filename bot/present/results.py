"""A table as plain JSON, under the keys that the tools document."""

from dataclasses import fields, is_dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from bot.query.dimensions import Key
from bot.query.metrics import METRICS
from bot.query.statement import revenue_causes
from bot.query.table import Row, Table
from bot.shop.period import Period
from bot.shop.stored import percent

_KEYS = {"margin": "margin_percent"}


def as_json(value: Any) -> Any:
    match value:
        case Period():
            cut = {"until": f"{value.until:%H:%M}"} if value.until else {}
            return {"from": value.first.isoformat(), "to": value.last.isoformat(), **cut}
        case datetime():
            return value.isoformat(" ", "minutes")
        case Decimal():
            return f"{value:f}"
        case date():
            return str(value)
        case tuple() if hasattr(value, "_asdict"):
            return as_json(value._asdict())
        case tuple() | list() | set() | frozenset():
            return [as_json(item) for item in value]
        case dict():
            return {key: as_json(item) for key, item in value.items()}
    return {part.name: as_json(getattr(value, part.name)) for part in fields(value)} if is_dataclass(value) else value


def _keyed(figures: dict[str, Any]) -> dict[str, Any]:
    return {_KEYS.get(name, name): value for name, value in figures.items()}


def _scope(table: Table) -> dict[str, Any]:
    query = table.query
    names = {
        kind: ", ".join(named.name for named in one.named) if (one := query.kept(kind)) else None
        for kind in ("category", "channel")
    }
    others = [one for one in query.filters if not one.keeps or one.dimension not in names]
    return {
        "source": table.source,
        "period": table.period,
        "coverage": table.coverage,
        **names,
        "filters": [
            {"keep" if one.keeps else "leave_out": one.dimension, "names": [n.name for n in one.named]}
            for one in others
        ],
        "gaps": table.gaps,
        "matched": table.matched if query.by else None,
    }


def table_result(table: Table) -> dict[str, Any]:
    query, comparison, product = table.query, table.comparison, table.query.kept("product")
    result = {
        **_scope(table),
        **_keyed(table.total),
        "sku": product.named[0].code if product and len(product.ids) == 1 else None,
        "product": ", ".join(named.name for named in product.named) if product else None,
        "group_by": query.by[0] if query.by else None,
        "rows": [_series_row(table, row) for row in (*table.rows, *_channels_without_data(table))],
        "share_percent": table.share,
    }
    if comparison is None:
        return result
    return result | {
        "previous": {"period": comparison.period, "coverage": comparison.coverage, **_keyed(comparison.total)},
        "change": _keyed(comparison.changes),
        "causes": revenue_causes(comparison) or None,
        "compared_channels": comparison.channels or None,
    }


def _channels_without_data(table: Table) -> list[Row]:
    """A whole list of channels names every one. The text tells of these in a warning instead."""
    query = table.query
    if query.by != ("channel",) or query.is_a_selection or query.limit or not table.rows:
        return []
    listed = {row.keys[0].name for row in table.rows}
    absent = [gap.channel for gap in table.gaps if gap.facet == "sales" and gap.channel not in listed]
    return [Row(keys=(Key(0, name, None),), figures=dict.fromkeys(table.rows[0].figures)) for name in absent]


def _series_row(table: Table, row: Row) -> dict[str, Any]:
    leads_by_revenue, revenue, whole = (
        table.query.lead == "revenue",
        row.figures.get("revenue"),
        table.total.get("revenue"),
    )
    of_revenue = percent(revenue, whole) if revenue is not None and whole and not leads_by_revenue else None
    return {
        "key": row.keys[0].name,
        **({"then": row.keys[1].name} if len(row.keys) > 1 else {}),
        **_keyed(row.figures),
        "share_percent": row.share if leads_by_revenue or revenue is None else of_revenue,
        "previous_revenue": row.before if leads_by_revenue else None,
        **({"change": row.change} if table.query.by_change else {}),
        "unfinished": row.is_unfinished,
    }


def ranking_result(table: Table) -> dict[str, Any]:
    query = table.query
    return _scope(table) | {
        "by": "change" if query.by_change else query.lead,
        "level": query.by[0],
        "direction": query.order,
        "compared_with": table.comparison and table.comparison.period,
        "lacks": _lack(table),
        "no_cost_percent": table.total.get("no_cost_percent"),
        "rows": [_ranked_row(table, row) for row in table.rows],
    }


def _lack(table: Table) -> str | None:
    if table.rows or table.coverage == "none":
        return None
    if table.comparison and table.comparison.obstacle:
        return "previous"
    if table.lacks:
        return table.lacks
    if table.value is None and METRICS[table.query.lead].rests_on_cost:
        return "cost"
    return "stock" if table.total.get("stock", 0) is None else None


def _ranked_row(table: Table, row: Row) -> dict[str, Any]:
    by_change, lead = table.query.by_change, table.query.lead
    return {
        "sku": row.keys[0].code,
        "name": row.keys[0].name,
        "value": row.change.amount if by_change and row.change else row.figures[lead],
        "revenue": row.figures["revenue"],
        "units": row.figures["units"],
        "share_percent": None if by_change or lead == "profit" else row.share,
        "previous_revenue": row.before,
        "stock": row.figures.get("stock"),
    }
