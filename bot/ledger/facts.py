"""Turns a month's lines and expenses into the columns that questions read."""

import sqlite3
from datetime import date

import numpy as np
import polars as pl
from polars import col

from bot.ledger.coverage import mask_of
from bot.query.columns import write_columns
from bot.query.measures import MARKS, SUMS, sums_by_day, sums_of_goods
from bot.shop.period import month_end
from bot.shop.stored import DAY, FEE, FEE_KINDS, QUANTITY_SCALE, STATUS_CODES, day_number

_AS_STORED = """at order_id kind product amount discount fee channel is_first region coupon is_numbered order_status
status"""
_OF_A_LINE = {name: name for name in (*_AS_STORED.split(), *FEE_KINDS)} | {
    "quantity": f"CAST(round(quantity * {QUANTITY_SCALE}) AS INTEGER)",
    "paid": "coalesce(paid, amount)",
    "customer": "coalesce(customer, 0)",
    "cost": "coalesce(cost, -1)",
    "tells_cancellations": f"facets & {mask_of(['cancellations'])} != 0",
}
_OF_AN_EXPENSE = {
    "at": f"day * {DAY}",
    "kind": str(FEE),
    "status": str(STATUS_CODES["delivered"]),
    "channel": "channel",
    "product": "product",
    "fee": "amount * (kind != 'expenses')",
    **{kind: f"amount * (kind = '{kind}')" for kind in (*FEE_KINDS, "expenses")},
}
_CAME_BACK_WHOLE = """
SELECT o.id FROM lines r INDEXED BY later_lines CROSS JOIN orders o ON o.id = r.order_id
WHERE r.kind > 0 AND r.quantity < 0 AND o.at >= ? AND o.at < ? GROUP BY o.id
HAVING round(-sum(r.quantity), 3) >= (
    SELECT round(sum(quantity), 3) FROM lines WHERE at = o.at AND order_id = o.id AND kind = 0)
"""


def write_month(db: sqlite3.Connection, month: date) -> None:
    moments = (day_number(month) * DAY, (day_number(month_end(month)) + 1) * DAY)
    lines = _read(db, _OF_A_LINE, "costed_lines WHERE at >= ? AND at < ?", moments)
    expenses = _read(db, _OF_AN_EXPENSE, f"expenses WHERE day * {DAY} >= ? AND day * {DAY} < ?", moments)
    came_back = [key for (key,) in db.execute(_CAME_BACK_WHOLE, moments)]
    no_product = [key for (key,) in db.execute("SELECT id FROM products WHERE sku = ''")]
    facts = (
        pl.concat([lines, expenses], how="diagonal")
        .fill_null(0)
        .sort("at", maintain_order=True)
        .with_columns(came_back=col("order_id").is_in(came_back))
        .with_columns(product=col("product") * ~col("product").is_in(no_product))
        .select(
            "channel",
            "product",
            "region",
            "coupon",
            "customer",
            day=col("at") // DAY,
            second=col("at") % DAY,
            order=col("order_id") * col("is_numbered"),
            marks=MARKS,
            **SUMS,
        )
    )
    write_columns(db, "facts", month, facts)
    write_columns(db, "days", month, sums_by_day(facts))
    write_columns(db, "goods", month, sums_of_goods(facts))


def _read(db: sqlite3.Connection, columns: dict[str, str], rows: str, moments: tuple[int, int]) -> pl.DataFrame:
    """A column as one text is read in two thirds of the time that a Python integer for each value takes."""
    as_texts = ", ".join(f"group_concat({value})" for value in columns.values())
    texts = db.execute(f"SELECT {as_texts} FROM {rows}", moments).fetchone()
    return pl.DataFrame(
        {name: np.fromstring(text or "", np.int64, sep=",") for name, text in zip(columns, texts, strict=True)}
    )
