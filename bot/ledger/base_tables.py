"""Writes a month's resolved lines to `orders`, `lines` and `expenses`, on just the days that differ from before."""

import sqlite3

import polars as pl
from polars import col

from bot.ledger.rows import EXPENSE, day
from bot.ledger.sql import insert, selected
from bot.query.measures import counts
from bot.shop.stored import DAY, FEE_KINDS, QUANTITY_SCALE

_AS_RESOLVED = """at order_id position kind product variant listing amount discount fee cost paid points reason
sale_cost"""
_LINES = {name: col(name) for name in (*_AS_RESOLVED.split(), *FEE_KINDS)} | {
    "status": pl.when(col("status") != col("order_status")).then("status"),
    "quantity": col("quantity"),
}
_ORDERS = {name: col(name) for name in ("channel", "number", "region", "coupon", "facets")} | {
    "id": col("order_id"),
    "status": col("order_status"),
    "at": col("sold_at"),
    "amount": col("order_amount"),
    "customer": pl.when(col("customer") != 0).then("customer"),
    "is_first": col("is_first").cast(pl.Int8),
    "is_numbered": col("is_numbered").cast(pl.Int8),
    "first_line_day": day,
}
# A link changes the model and the variant of every day at once, and `relink_lines` sees to that.
_DIGESTED = """at order_id position kind listing quantity amount discount fee cost paid points reason sale_cost status
order_status order_amount number region coupon facets customer is_first identity expenses"""
_DELETE_ORDERS = """DELETE FROM orders WHERE +first_line_day = :day AND id IN (
    SELECT order_id FROM lines WHERE at BETWEEN :first AND :last AND position = 0)"""


def write_days(db: sqlite3.Connection, days: range, lines: pl.DataFrame) -> bool:
    """`lines` are all of those days', in the order of time. Returns whether any day was written."""
    is_a_counted_order = col("sold_at").is_not_null() & (col("position") == 0) & counts(col("order_status"))
    marked = lines.select(
        "channel",
        day=day,
        digest=(pl.struct(*_DIGESTED.split(), *FEE_KINDS).hash() // (1 << 24)).cast(pl.Int64),
        facets=pl.when(is_a_counted_order).then("facets").otherwise(-1),
    )
    new = marked.group_by("day", "channel").agg(col("digest").sum(), col("facets").bitwise_and()).cast(pl.Int64)
    old = selected(db, "SELECT * FROM days WHERE day >= ? AND day < ?", days.start, days.stop)
    changed = {number for number, *_ in set(new.iter_rows()) ^ set(old.iter_rows())}
    for number in changed.intersection(old["day"]):
        bounds = {"day": number, "first": number * DAY, "last": (number + 1) * DAY - 1}
        db.execute(_DELETE_ORDERS, bounds)
        db.execute("DELETE FROM lines WHERE at BETWEEN :first AND :last", bounds)
        db.execute("DELETE FROM expenses WHERE day = :day", bounds)
        db.execute("DELETE FROM days WHERE day = :day", bounds)
    insert(db, "days", new.filter(col("day").is_in(changed)))
    lines = lines.filter(day.is_in(changed))
    _insert_expenses(db, lines.filter(col("kind") == EXPENSE))
    lines = lines.filter(col("kind") != EXPENSE)
    insert(db, "orders", lines.filter(col("position") == 0).select(**_ORDERS), "REPLACE")
    are_whole = (lines["quantity"] % QUANTITY_SCALE == 0).all()
    units = col("quantity") // QUANTITY_SCALE if are_whole else col("quantity") / QUANTITY_SCALE
    insert(db, "lines", lines.select(**_LINES).with_columns(units))
    return bool(changed)


def _insert_expenses(db: sqlite3.Connection, lines: pl.DataFrame) -> None:
    if lines.is_empty():
        return
    kind = pl.coalesce(*(pl.when(col(name) != 0).then(pl.lit(name)) for name in FEE_KINDS), pl.lit("expenses"))
    expenses = lines.select(
        *("channel", "product", "variant", "listing"),
        day=day,
        name="identity",
        kind=kind,
        amount=col("fee") + col("expenses"),
        is_recurring=(col("source") == 0).cast(pl.Int8),
    )
    insert(db, "expenses", expenses)


def relink_lines(db: sqlite3.Connection, before: pl.DataFrame) -> None:
    """`before` has the id, variant and product that each listing had."""
    now = selected(db, "SELECT id, variant, product FROM listings")
    moved = now.join(before, "id", "semi").join(before, now.columns, "anti")
    if moved.is_empty():
        return
    db.execute("CREATE TEMP TABLE moved (id INTEGER PRIMARY KEY, variant, product)")
    insert(db, "moved", moved)
    for table in ("lines", "expenses"):
        db.execute(
            f"""UPDATE {table} SET (variant, product) = (SELECT variant, product FROM moved WHERE id = listing)
            WHERE listing IN (SELECT id FROM moved)"""
        )
    db.execute("DROP TABLE moved")
