"""What can be drawn, and what it shows. Apart from the drawing, because matplotlib is slow to load."""

from collections.abc import Callable
from typing import NamedTuple

from bot.query.dimensions import DIMENSIONS
from bot.query.query import Query
from bot.query.statement import StatementLine
from bot.query.table import Table
from bot.words.wording import Wording

MAX_RANKED = 12
MAX_READABLE = 31  # rows in time that are still worth reading as text


class Waterfall(NamedTuple):
    table: Table
    lines: tuple[StatementLine, ...]
    name: Callable[[Wording], str]


Drawing = Table | Waterfall


def is_series(query: Query) -> bool:
    return DIMENSIONS[query.by[0]].has_own_order and not query.is_a_selection


def plotted_metric(query: Query) -> str:
    """A month has five of some weekdays and four of the others, so weekdays go by their average."""
    average = f"{query.lead}_per_day"
    return average if average in query.beside_rows else query.lead


def can_be_drawn(table: Table) -> bool:
    query = table.query
    # A list to act on, such as what to reorder, stays text that the owner can copy.
    if not query.by or query.thresholds or not {"order", "customer"}.isdisjoint(query.by):
        return False
    if sum(row.figures[query.lead] is not None for row in table.rows) < 2:
        return False
    if len(query.by) == 1:
        return True
    in_time = [place for place, name in enumerate(query.by) if DIMENSIONS[name].span]
    is_whole = len(table.rows) == table.matched and not query.order and not query.by_change
    return is_whole and len(in_time) == 1 and len({row.keys[in_time[0]] for row in table.rows}) > 1


def repeats_the_rows(drawing: Drawing) -> bool:
    """Whether a list of the rows would only say again what the chart shows."""
    if isinstance(drawing, Waterfall):
        return False
    query = drawing.query
    if len(query.by) > 1:
        return len(drawing.rows) > MAX_READABLE
    return len(query.metrics) == 1 and (is_series(query) or len(drawing.rows) <= MAX_RANKED)
