"""Which order is each customer's first. Months are given in the order of time."""

import sqlite3

import polars as pl
from polars import col

from bot.ledger.rows import counts
from bot.ledger.sql import ANY_OF, insert, listed, selected

_KNOWN = f"""SELECT id, customer, first_order, first_at FROM customers WHERE customer IN {ANY_OF}
UNION SELECT id, customer, first_order, first_at FROM customers WHERE ? AND first_at >= ? AND first_at < ?"""
_NEXT_ORDER = """SELECT id, at FROM orders WHERE customer = ? AND at >= ? AND +status BETWEEN 2 AND 5
ORDER BY at, id LIMIT 1"""


def with_customers(
    db: sqlite3.Connection, lines: pl.DataFrame, moments: range, *, was_built: bool
) -> tuple[pl.DataFrame, list[int]]:
    """A month's lines with `customer_id` and `is_first`; and the moments of later orders whose being first changed."""
    own = lines.filter(col("customer") != 0)
    buyers = own.select(col("customer").unique(maintain_order=True))
    known = selected(db, _KNOWN, listed(buyers["customer"].to_list()), was_built, moments.start, moments.stop)
    if buyers.is_empty() and known.is_empty():
        return lines.with_columns(customer_id=0, is_first=False), []
    (last_id,) = db.execute("SELECT coalesce(max(id), 0) FROM customers").fetchone()
    new = buyers.join(known, "customer", "anti").with_columns(id=pl.int_range(pl.len()) + last_id + 1)
    earliest = (
        own.filter(col("position") == 0, col("sold_at").is_not_null(), counts(col("order_status")))
        .select("customer", order=col("order_id").cast(pl.Int64), at="sold_at")
        .sort("at", "order")
        .unique("customer", keep="first")
    )
    every = pl.concat([known, new], how="diagonal").join(earliest, "customer", "left")
    is_earlier, is_later = col("first_at") < moments.start, col("first_at") >= moments.stop
    stays = (is_earlier | (is_later & col("order").is_null())).fill_null(False)
    displaced = every.filter(is_later, ~stays)["first_at"].to_list()
    lost = every.filter(~stays, col("order").is_null(), col("first_at").is_not_null())["customer"]
    every = every.with_columns(
        is_changed=(col("id") > last_id) | ~stays,
        first_order=pl.when(stays).then("first_order").otherwise("order"),
        first_at=pl.when(stays).then("first_at").otherwise("at"),
    )
    insert(db, "customers", every.filter("is_changed").select(known.columns).sort("id"), "REPLACE")
    for customer in lost:
        if found := db.execute(_NEXT_ORDER, (customer, moments.stop)).fetchone():
            db.execute("UPDATE customers SET first_order = ?, first_at = ? WHERE customer = ?", (*found, customer))
            displaced.append(found[1])
    firsts = every.select("customer", "first_order", customer_id="id")
    lines = lines.join(firsts, "customer", "left", maintain_order="left").with_columns(
        col("customer_id").fill_null(0), is_first=col("first_order").eq_missing(col("order_id"))
    )
    return lines, displaced
