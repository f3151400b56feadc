"""A table as rows of cells, for a CSV file or a sheet. Figures stay numbers, and what is not known stays empty."""

from collections.abc import Sequence

from bot.present.caveats import has_a_true_rest
from bot.present.phrases import counted_days, row_name
from bot.present.totals import honest_name
from bot.query.dimensions import Key
from bot.query.metrics import METRICS
from bot.query.table import Row, Table
from bot.shop.stored import to_date
from bot.words.wording import Wording, capitalised

Cells = list[Sequence[object]]


def table_cells(table: Table, say: Wording) -> Cells:
    """The first row is the header. Empty where the table has no figure."""
    if table.rows:
        return row_cells(table, say)
    return _totals(table, say) if not table.query.by and table.value is not None else []


def column(name: str, say: Wording) -> str:
    return say(f"answers.column.{name}")


def metric_heading(metric: str, table: Table, say: Wording) -> str:
    return capitalised(honest_name(metric, table, say, "asked")) + (", %" if METRICS[metric].unit == "percent" else "")


def _totals(table: Table, say: Wording) -> Cells:
    """The other period gets a column only where it was set against the whole of this one."""
    comparison = table.comparison
    sides = [(counted_days(table), table.total)]
    if comparison and comparison.changes and comparison.now == table.total:
        sides.append((comparison.period, {name: comparison.before[name] for name in comparison.changes}))
    cells: Cells = [[column("metric", say), *(say.short(period) for period, _ in sides)]]
    for name in filter(lambda name: _is_telling(name, table), METRICS):
        cells.append([metric_heading(name, table, say), *(figures.get(name) for _, figures in sides)])
    return cells


def _is_telling(metric: str, table: Table) -> bool:
    """Two of the metrics only measure what the data lacks."""
    value = table.total.get(metric)
    return bool(value) if metric in ("unsorted_fees", "no_cost_percent") else value is not None


def _metrics_of(table: Table) -> list[str]:
    query = table.query
    names = dict.fromkeys((*query.asked, *query.beside_rows))
    known = [
        name for name in names if table.total.get(name) or any(row.figures[name] is not None for row in table.rows)
    ]
    return [name for name in known if name != "unsorted_fees" or table.total.get(name)]


def row_cells(table: Table, say: Wording) -> Cells:
    query, metrics = table.query, _metrics_of(table)
    header = [capitalised(say(f"metrics.dimension.{name}.name")) for name in query.by]
    header += [column("sku", say)] if "product" in query.by else []
    header += [metric_heading(name, table, say) for name in metrics]
    header += [column("before", say), column("change", say)] if query.by_change else []
    header += [column("remark", say)] if any(row.is_unfinished for row in table.rows) else []
    return [header, *(_row(table, row, metrics, say) for row in table.rows)]


def _row(table: Table, row: Row, metrics: Sequence[str], say: Wording) -> list[object]:
    keys = dict(zip(table.query.by, row.keys, strict=True))
    cells = [_key(dimension, key, table, say) for dimension, key in keys.items()]
    cells += [keys["product"].code] if "product" in keys else []
    cells += [row.figures[name] for name in metrics]
    cells += [row.before, row.change and row.change.amount] if table.query.by_change else []
    return [*cells, say("answers.rows.unfinished")] if row.is_unfinished else cells


def _key(dimension: str, key: Key, table: Table, say: Wording) -> object:
    if dimension in ("day", "week"):
        return to_date(key.id)
    return key.name if dimension in ("month", "order") else row_name(dimension, key, table.period, say)


def with_sums(table: Table, say: Wording) -> Cells:
    """The rows, what belongs to none of them, and the total, so that a sheet agrees with the statement."""
    metrics = _metrics_of(table)
    blank = [None] if "product" in table.query.by else []
    rest = [_rest(table, name) for name in metrics]
    cells = row_cells(table, say)
    if any(rest):
        cells.append([column("rest", say), *blank, *rest])
    return [*cells, [column("total", say), *blank, *(table.total[name] for name in metrics)]]


def _rest(table: Table, metric: str) -> object:
    whole = table.total[metric]
    if whole is None or not METRICS[metric].adds_up or not has_a_true_rest(table, metric):
        return None
    return whole - sum(row.figures[metric] or 0 for row in table.rows) or None
