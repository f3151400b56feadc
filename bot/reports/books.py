"""The open shop that an Ask is run against, and how an Ask's words become a Query's days, ids and metrics."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import polars as pl

from bot.ask import Ask
from bot.ledger.goods.awaiting import awaits_links
from bot.present.beside import beside_rows, beside_total
from bot.query.engine import run
from bot.query.metrics import METRICS
from bot.query.query import Assumptions, Filter, Query
from bot.query.table import Table
from bot.reports.filters import filters_of
from bot.reports.sense import checked
from bot.shop.catalogue import Catalogue, catalogue_of
from bot.shop.errors import ToolError
from bot.shop.period import Compare, Period
from bot.shop.snapshot import Shop, Snapshot
from bot.words.periods import PeriodError, resolve

DEFAULT_PERIOD = "month"


@dataclass(frozen=True)
class Books:
    shop: Shop
    snapshot: Snapshot
    assumed: Assumptions
    every_row: bool = False  # for a file

    @property
    def catalogue(self) -> Catalogue:
        return catalogue_of(self.shop)

    @property
    def today(self) -> date:
        return self.assumed.now.date()

    def at_most(self, rows: int | None) -> int | None:
        return None if self.every_row else rows

    def first_rows(self, frame: pl.DataFrame, rows: int) -> pl.DataFrame:
        return frame if self.every_row else frame.head(rows)

    def assuming(self, ask: Ask) -> "Books":
        """With the days of supply that the Ask names."""
        days: dict[str, Any] = {name: int(given) for name in ("lead_days", "cover_days") if (given := ask.option(name))}
        return replace(self, assumed=replace(self.assumed, **days))

    def table(self, query: Query) -> Table:
        return run(self.shop, self.linked(query), self.assumed)

    def linked(self, query: Query) -> Query:
        """Raises ToolError while the query cannot be answered without the proposed links."""
        if awaits_links(self.shop, query):
            raise ToolError("unlinked", hint="the owner has to confirm the links of their goods first, with /goods")
        return query

    def query(self, ask: Ask, *, period: str = DEFAULT_PERIOD, metric: str = "revenue") -> Query:
        """All that the Ask says. `period` and `metric` stand in where it names none."""
        metrics = metrics_of(ask, metric)
        query = Query(
            period=self.days(ask.period or period),
            metrics=metrics,
            filters=self.filters(ask),
            by=ask.by,
            thresholds=ask.where,
            order=ask.order,
            by_change=ask.by_change,
            limit=self.at_most(ask.limit),
            compare=self._compared(ask.compare or ("previous" if ask.by_change else None)),
            share_of=ask.share_of,
            beside_total=beside_total(metrics[0], ask.by),
            beside_rows=beside_rows(metrics[0], ask.by),
        )
        return checked(query, self.catalogue)

    def days(self, period: str) -> Period:
        try:
            return resolve(period, self.today)
        except PeriodError as error:
            raise ToolError("invalid_arguments", what="period", asked=period[:100], hint=f"period: {error}") from error

    def filters(self, ask: Ask) -> tuple[Filter, ...]:
        return filters_of(ask, self.catalogue)

    def _compared(self, compare: str | None) -> Compare | Period | None:
        match compare:
            case None:
                return None
            case "previous":
                return "previous"
            case "last_year":
                return "last_year"
        return self.days(compare)


@contextmanager
def open_books(snapshot: Snapshot, assumed: Assumptions, *, every_row: bool = False) -> Iterator[Books]:
    with snapshot.shop() as shop:
        yield Books(shop, snapshot, assumed.as_stated(shop.about.stated), every_row)


def metrics_of(ask: Ask, default: str = "revenue") -> tuple[str, ...]:
    """With the average that is asked for in front. Raises ToolError."""
    asked = ask.metrics or (default,)
    metrics = (f"{asked[0]}_per_{ask.per}", *asked) if ask.per else asked
    if unknown := [name for name in (*metrics, *(one.metric for one in ask.where)) if name not in METRICS]:
        raise ToolError("invalid_arguments", hint=f"there is no metric {unknown[0]}")
    return tuple(dict.fromkeys(metrics))
