"""Which order is each customer's first. Months are given in the order of time."""

import sqlite3

import polars as pl
from polars import col

from bot.ledger.sql import ANY_OF, insert, listed, selected
from bot.query.measures import counts

_STORED = "SELECT id, customer, first_order, first_at, FALSE AS is_changed FROM customers"
_NEXT_ORDER = """SELECT id, at FROM orders WHERE customer = ? AND at >= ? AND +status BETWEEN 2 AND 5
ORDER BY at, id LIMIT 1"""


class Customers:
    """Those that a build has met are kept in memory, and written by `save`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._met = selected(db, f"{_STORED} LIMIT 0")
        self._last_id: int = db.execute("SELECT coalesce(max(id), 0) FROM customers").fetchone()[0]
        self._were_stored = self._last_id > 0
        self.displaced: list[int] = []  # the moments of later orders that have become first, or ceased to be

    def marked(self, lines: pl.DataFrame, moments: range) -> pl.DataFrame:
        """A month's lines with `customer_id` and `is_first`."""
        own = lines.select("customer", "order_id", "position", "sold_at", "order_status").filter(col("customer") != 0)
        buyers = own["customer"].unique(maintain_order=True)
        self._meet(buyers, moments)
        is_of_the_month = col("first_at").is_between(moments.start, moments.stop - 1).fill_null(False)
        is_concerned = self._met.select(col("customer").is_in(buyers.implode()) | is_of_the_month).to_series()
        earliest = (
            own.filter(col("position") == 0, col("sold_at").is_not_null(), counts(col("order_status")))
            .unique("customer", keep="first")
            .select("customer", order=col("order_id").cast(pl.Int64), at="sold_at")
        )
        concerned = self._with_firsts(self._met.filter(is_concerned).join(earliest, "customer", "left"), moments)
        self._met = pl.concat([self._met.filter(~is_concerned), concerned], rechunk=True)
        firsts = concerned.select("customer", "first_order", customer_id="id")
        found = lines.select("customer", "order_id").join(firsts, "customer", "left", maintain_order="left")
        return lines.hstack(
            found.select(col("customer_id").fill_null(0), is_first=col("first_order").eq_missing(col("order_id")))
        )

    def _meet(self, buyers: pl.Series, moments: range) -> None:
        strangers = buyers.to_frame().join(self._met, "customer", "anti", maintain_order="left")
        if self._were_stored:
            query = f"{_STORED} WHERE customer IN {ANY_OF} UNION {_STORED} WHERE first_at >= ? AND first_at < ?"
            stored = selected(self._db, query, listed(strangers["customer"].to_list()), moments.start, moments.stop)
            self._met = pl.concat([self._met, stored.join(self._met, "customer", "anti")])
            strangers = strangers.join(stored, "customer", "anti", maintain_order="left")
        new = strangers.with_columns(id=pl.int_range(pl.len()) + self._last_id + 1, is_changed=pl.lit(1, pl.Int64))
        self._met, self._last_id = pl.concat([self._met, new], how="diagonal"), self._last_id + len(new)

    def _with_firsts(self, customers: pl.DataFrame, moments: range) -> pl.DataFrame:
        """Each has the `order` and the moment `at` of its earliest counted order of the month, if there is one."""
        is_earlier, is_later = col("first_at") < moments.start, col("first_at") >= moments.stop
        stays = (is_earlier | (is_later & col("order").is_null())).fill_null(False)
        self.displaced += customers.filter(is_later, ~stays)["first_at"].to_list()
        lost = customers.filter(~stays, col("order").is_null(), col("first_at").is_not_null())["customer"]
        found = [(key, *row) for key in lost if (row := self._db.execute(_NEXT_ORDER, (key, moments.stop)).fetchone())]
        self.displaced += [at for _, _, at in found]
        later = pl.DataFrame(found, dict.fromkeys(("customer", "order", "at"), pl.Int64), orient="row")
        first_order, first_at = (pl.when(stays).then(f"first_{name}").otherwise(name) for name in ("order", "at"))
        is_the_same = first_order.eq_missing(col("first_order")) & first_at.eq_missing(col("first_at"))
        return (customers.update(later, "customer") if found else customers).select(
            "id",
            "customer",
            first_order=first_order,
            first_at=first_at,
            is_changed=col("is_changed") | (~is_the_same).cast(pl.Int64),
        )

    def save(self) -> None:
        changed = self._met.filter(col("is_changed") != 0).drop("is_changed")
        insert(self._db, "customers", changed.sort("id"), "REPLACE")
