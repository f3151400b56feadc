"""What a table comes to, for its receipt."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from polars import col

from bot.ledger.coverage import GAP_DAYS
from bot.ledger.resolving import FATE
from bot.ledger.rows import DELIVERED, by_slices, is_sale
from bot.query.measures import counts
from bot.shop.period import Period
from bot.shop.stored import FEE_KINDS, REFUND, SALE, STATUS_NAMES, Facet, Status, to_date

_NO_FATE = 100


class StatusTotal(NamedTuple):
    orders: int
    amount: int


@dataclass
class Totals:
    span: Period
    gaps: list[Period]
    channels: list[str] = field(default_factory=list)
    facets: set[Facet] = field(default_factory=set)
    statuses: dict[Status, StatusTotal] = field(default_factory=dict)
    # Of what counts: sales, discounts, refunds, fees, each kind of fee and expenses; and `cancelled_lines`.
    money: Counter[str] = field(default_factory=Counter)
    repeated: int = 0  # orders that were stored already
    without_status: int = 0
    effects: Counter[str] = field(default_factory=Counter)  # on stored things, by their key on the receipt

    @staticmethod
    def of_days(days: list[int]) -> "Totals":
        gaps = [Period(to_date(a + 1), to_date(b - 1)) for a, b in pairwise(days) if b - a > GAP_DAYS]
        return Totals(Period(to_date(days[0]), to_date(days[-1])), gaps)

    def add_rows(self, rows: pl.DataFrame, last_stored_order: int) -> None:
        """As the file has them: a row with no status counts."""
        ids = rows["order_id"].to_numpy()
        fates, is_sold = np.full(ids.max() + 1, _NO_FATE, np.int8), np.zeros(ids.max() + 1, bool)
        np.minimum.at(fates, ids, by_slices(rows, _fates).to_series().to_numpy())
        is_sold[ids[rows.select(is_sale).to_series().to_numpy()]] = True
        self.repeated = int(is_sold[: last_stored_order + 1].sum())
        self.without_status = int((is_sold & (fates == _NO_FATE)).sum()) if rows["status"].max() else 0
        fates = np.where(fates == _NO_FATE, DELIVERED, fates % 10).astype(np.int8)
        sums = by_slices(rows, lambda some: _sums(some.with_columns(fate=fates[some["order_id"].to_numpy()])))
        amounts: Counter[int] = Counter()
        for row in sums.iter_rows(named=True):
            if row["kind"] == SALE and row["counts"] == (2 <= row["fate"] <= DELIVERED):
                amounts[row["fate"]] += row["amount"]
            elif row["kind"] == SALE:
                self.money["cancelled_lines"] += row["amount"]
            if row["counts"]:
                sales, refunds = row["amount"] * (row["kind"] == SALE), -row["amount"] * (row["kind"] == REFUND)
                self.money.update(sales=sales, refunds=refunds, discounts=row["discount"], fees=row["fee"])
                self.money.update({kind: row[kind] for kind in (*FEE_KINDS, "expenses")})
        orders = np.bincount(fates[is_sold]).tolist()
        self.statuses = {STATUS_NAMES[n]: StatusTotal(count, amounts[n]) for n, count in enumerate(orders) if count}


def _fates(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select(FATE.fill_null(_NO_FATE).cast(pl.Int8))


def _sums(rows: pl.DataFrame) -> pl.DataFrame:
    has_its_own = (col("status") != 0) & (is_sale | (col("identity") != ""))
    marked = rows.with_columns(counts=counts(pl.when(has_its_own).then("status").otherwise("fate")))
    return marked.group_by("fate", "counts", "kind").agg(col("amount", "discount", "fee", "expenses", *FEE_KINDS).sum())
