"""What a change to the ledger does to the closed months, whose figures the owner has already seen."""

import sqlite3
from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl
from polars import col

from bot.query.columns import read_columns
from bot.shop.period import Period, month_end
from bot.shop.stored import DAY, to_date

_SUMS = ("sales", "refunds", "fees", "profit", "expenses", "uncosted_lines", "lines")


class MonthChange(NamedTuple):
    month: Period
    figures: dict[str, tuple[int, int]]  # before and after: those of revenue, fees, profit and expenses that differ
    is_restated: bool  # its revenue changes on days that files had covered


class ClosedMonths:
    """Made before the change."""

    def __init__(self, db: sqlite3.Connection, today: date) -> None:
        self._db, self._closed = db, Period(date(1990, 1, 1), today.replace(day=1) - timedelta(days=1))
        runs = db.execute("SELECT channel, first_day, last_day FROM coverage WHERE facet = 'sales'")
        self._covered = {(channel, day) for channel, first, last in runs for day in range(first, last + 1)}
        self._newest, self._before = self._newest_rows(), self._days()

    def changes(self) -> list[MonthChange]:
        days = self._days()
        restated, after, changes = self._restated(days), _by_month(days), []
        for month, old in sorted(_by_month(self._before).items()):
            new = after.get(month, dict.fromkeys(old, 0))
            shown = (
                ["revenue", "fees", "expenses"]
                if old["lines"]
                else [name for name in ("fees", "expenses") if old[name]]
            )
            # A profit that was of other sales than it is now, for want of costs, is not the same figure.
            if old["lines"] > old["uncosted_lines"] == new["uncosted_lines"]:
                shown.insert(2, "profit")
            if figures := {name: (old[name], new[name]) for name in shown if old[name] != new[name]}:
                is_restated = month in restated and "revenue" in figures
                changes.append(MonthChange(Period(month, month_end(month)), figures, is_restated))
        return changes

    def _restated(self, days: pl.DataFrame) -> set[date]:
        """The rest of a channel's last day is new, as a day that no file had covered is."""
        before, after = (
            Counter(
                {(channel, day): sum_ for channel, day, sum_ in some.select("channel", "day", "revenue").iter_rows()}
            )
            for some in (self._before, days)
        )
        newest = self._newest_rows()
        topped_up = {(channel, at // DAY) for channel, at in self._newest.items() if newest.get(channel, 0) > at}
        differences: Counter[date] = Counter()
        for key in self._covered:
            if (difference := after[key] - before[key]) and (difference < 0 or key not in topped_up):
                differences[to_date(key[1]).replace(day=1)] += difference
        return {month for month, difference in differences.items() if difference}

    def _newest_rows(self) -> dict[int, int]:
        return dict(self._db.execute("SELECT id, coalesce(newest_at, 0) FROM channels"))

    def _days(self) -> pl.DataFrame:
        days = read_columns(self._db, "days", self._closed, ("channel", "day", *_SUMS)).cast(pl.Int64)
        return days.with_columns(revenue=col("sales") - col("refunds"))


def _by_month(days: pl.DataFrame) -> dict[date, dict[str, int]]:
    months = days.group_by(month=col("day").cast(pl.Date).dt.month_start()).agg(col("revenue", *_SUMS).sum())
    return {sums.pop("month"): sums for sums in months.iter_rows(named=True)}
