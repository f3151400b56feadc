"""The owner's own watches. Each is a saved Ask whose thresholds are its condition."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.ask import Ask
from bot.query.engine import run
from bot.query.metrics import is_about_stock
from bot.query.query import Query, Sign, Threshold
from bot.query.table import Row, Table
from bot.shop.entries import WATCH_KEY, stated
from bot.shop.errors import ToolError
from bot.shop.period import Period
from bot.shop.snapshot import Shop
from bot.watching.condition_texts import bounds_text, present_value
from bot.watching.conditions import QueryOf, condition_holds, rows_query, watched_query
from bot.watching.finding import Calm, Finding, Matter, Verdict
from bot.watching.scene import Scene
from bot.words.wording import Wording, capitalised

log = logging.getLogger(__name__)
_OPPOSITES: dict[Sign, tuple[Sign, ...]] = {">": ("<=",), ">=": ("<",), "<": (">=",), "<=": (">",), "=": ("<", ">")}


class OwnWatch(NamedTuple):
    key: str
    ask: Ask
    entry: int  # removing it removes the watch


@dataclass(frozen=True, kw_only=True)
class OwnFinding(Finding):
    watch: OwnWatch
    table: Table
    row: Row | None

    def text(self, say: Wording) -> str:
        found = capitalised(present_value(self.watch.ask, self.table, self.row, say))
        return say("alerts.found.own", found=found, condition=bounds_text(self.watch.ask, say))


def saved_watches(shop: Shop) -> list[OwnWatch]:
    watches = (one for one in stated(shop.db) if one.key.startswith(WATCH_KEY))
    return [OwnWatch(one.key, Ask.from_json(json.loads(one.value)), one.entry) for one in watches]


def own_watches(scene: Scene, query_of: QueryOf) -> Iterator[Verdict]:
    for watch in saved_watches(scene.shop):
        try:
            query = watched_query(watch.ask, scene, query_of)
        except ToolError as error:
            log.info("a watch cannot be tested: %s", error.code)
            continue  # what it names has left with a removed file, and may come back
        if query:
            yield from (_rows_judged if query.by else _total_judged)(watch, query, scene)


def _total_judged(watch: OwnWatch, query: Query, scene: Scene) -> Iterator[Verdict]:
    table = run(scene.shop, query.as_a_total(), scene.assumed)
    holds = condition_holds(watch.ask, table)
    if holds:
        yield _crossing(watch, table, None)
    elif holds is not None:
        yield Calm(Matter("own", watch.key), _judged_days(watch, table))


def _rows_judged(watch: OwnWatch, query: Query, scene: Scene) -> Iterator[Verdict]:
    """The engine sifts, since there may be a hundred thousand rows."""
    ask = watch.ask
    siftings: list[tuple[Threshold, ...]] = [() if ask.by_change else ask.where]
    if not ask.by_change and any(matter.subject.startswith(watch.key) for matter in scene.said):
        siftings += [(one._replace(sign=sign),) for one in ask.where for sign in _OPPOSITES[one.sign]]
    for thresholds in siftings:
        table = run(scene.shop, rows_query(ask, query, thresholds), scene.assumed)
        verdicts = [(row, condition_holds(ask, table, row)) for row in table.rows]
        yield from (_crossing(watch, table, row) for row, holds in verdicts if holds)
        calm = (_subject(watch, row) for row, holds in verdicts if holds is False)
        yield from scene.calm("own", calm, _judged_days(watch, table))


def _crossing(watch: OwnWatch, table: Table, row: Row | None) -> OwnFinding:
    days = _judged_days(watch, table)
    is_sifted = bool(watch.ask.by) and not watch.ask.by_change
    why = replace(
        watch.ask,
        period=days.as_dates if days else None,
        by=table.query.by,
        where=watch.ask.where if is_sifted else (),
        compare=watch.ask.compare or ("previous" if watch.ask.by_change else None),
        by_change=watch.ask.by_change and bool(watch.ask.by),
    )
    return OwnFinding(Matter("own", _subject(watch, row)), "own", days=days, why=why, watch=watch, table=table, row=row)


def _judged_days(watch: OwnWatch, table: Table) -> Period | None:
    return None if any(is_about_stock(one.metric) for one in watch.ask.where) else table.period


def _subject(watch: OwnWatch, row: Row | None) -> str:
    return " / ".join((watch.key, *(key.code or key.name for key in (row.keys if row else ()))))
