"""Makes the ready sums again for the months that an import touched."""

import sqlite3
from collections.abc import Callable
from importlib.resources import files

import numpy as np

from bot.shop.matrices import Lines, packed_by
from bot.shop.period import month_end
from bot.shop.sums import HOUR_MEASURES, PRODUCT_MEASURES, Sums
from bot.shop.units import DAY, day_number, to_date

TRACKING = """
CREATE TEMP TABLE stale_days (day INTEGER PRIMARY KEY);
CREATE TEMP TABLE stale_customers (customer INTEGER PRIMARY KEY);
"""
_FIRST_ORDERS = """
CREATE TEMP TABLE firsts (id INTEGER PRIMARY KEY);
INSERT INTO firsts
SELECT id FROM (
    SELECT o.id, min(o.at) FROM stale_customers c CROSS JOIN orders o ON o.customer = c.customer
    WHERE o.status BETWEEN 2 AND 5 AND o.at NOT NULL GROUP BY c.customer) ORDER BY id;
CREATE TEMP TABLE flipped AS
SELECT id, at FROM orders WHERE id IN firsts AND NOT is_first
UNION ALL
SELECT o.id, o.at FROM stale_customers c CROSS JOIN orders o ON o.customer = c.customer
WHERE o.is_first AND o.id NOT IN firsts;
UPDATE orders SET is_first = NOT is_first WHERE id IN (SELECT id FROM flipped);
INSERT OR IGNORE INTO stale_days SELECT at / 86400 FROM flipped;
"""
_ABOUT = """
UPDATE about SET
    has_costs = has_costs OR EXISTS (SELECT 1 FROM costs),
    has_customers = EXISTS (SELECT 1 FROM orders WHERE customer NOT NULL);
-- The ready sums hold counted lines only, but a day with nothing except a cancelled order is a day with data too.
UPDATE channels SET (first_day, last_day) = (
    SELECT min(day), max(day) FROM (
        SELECT day FROM day_sums WHERE category = 0 AND channel = channels.id
        UNION ALL SELECT at / 86400 FROM orders WHERE status IN (1, 6) AND channel = channels.id));
"""


def refresh_sums(db: sqlite3.Connection, outdated_from: int | None, on_progress: Callable[[float], None]) -> None:
    db.executescript((files("bot.shop") / "indexes.sql").read_text("utf-8") + _FIRST_ORDERS)
    if outdated_from is not None:
        db.execute("INSERT OR IGNORE INTO stale_days SELECT day FROM day_sums WHERE day >= ?", (outdated_from // DAY,))
    categories = np.array([0, *(category for (category,) in db.execute("SELECT category FROM products ORDER BY id"))])
    months = sorted({to_date(day).replace(day=1) for (day,) in db.execute("SELECT day FROM stale_days")})
    db.execute("BEGIN")
    for done, month in enumerate(months, 1):
        days = (day_number(month), day_number(month_end(month)))
        lines = Lines(db, "at >= ? AND at < ?", (days[0] * DAY, (days[1] + 1) * DAY))
        _clear(db, days)
        for scope in (np.zeros_like(lines.day), categories[lines.product]):
            keys = [scope, lines.day, lines.channel]
            db.executemany(
                f"INSERT INTO day_sums VALUES (?, ?, ?{', ?' * len(Sums._fields)})", lines.grouped(keys).tolist()
            )
            by_hour = packed_by(lines.grouped([*keys, lines.hour], HOUR_MEASURES), len(keys))
            db.executemany("INSERT INTO hour_sums VALUES (?, ?, ?, ?)", ((*key, blob) for key, blob in by_hour))
        for span in ([lines.day, lines.day], [np.full_like(lines.day, day) for day in days]):
            by_product = packed_by(lines.grouped([*span, lines.channel, lines.product], PRODUCT_MEASURES), 3)
            db.executemany("INSERT INTO product_sums VALUES (?, ?, ?, ?)", ((*key, blob) for key, blob in by_product))
        db.execute(
            """INSERT INTO status_sums SELECT at / 86400, status, count(*), sum(amount) FROM orders
            WHERE status IN (1, 2, 3, 4, 5, 6) AND at >= ? * 86400 AND at < (? + 1) * 86400 GROUP BY 1, 2""",
            days,
        )
        on_progress(done / len(months))
    db.executescript(_ABOUT)


def _clear(db: sqlite3.Connection, days: tuple[int, int]) -> None:
    every_category = "category IN (SELECT id FROM categories UNION SELECT 0)"
    for table in ("day_sums", "hour_sums"):
        db.execute(f"DELETE FROM {table} WHERE {every_category} AND day BETWEEN ? AND ?", days)
    db.execute("DELETE FROM product_sums WHERE first_day BETWEEN ? AND ?", days)
    db.execute("DELETE FROM status_sums WHERE day BETWEEN ? AND ?", days)
