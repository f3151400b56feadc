"""Makes what questions read again, for the months that an import touched."""

import sqlite3
from collections.abc import Callable
from importlib.resources import files

from bot.ledger.facts import note_spans, read_month, write_month
from bot.shop.stored import DAY, day_number, to_date

TRACKING = """
CREATE TEMP TABLE stale_days (day INTEGER PRIMARY KEY);
CREATE TEMP TABLE stale_customers (customer INTEGER);
"""
# With a lone min(), SQLite takes `id` from the row that holds the minimum.
_FIRST_ORDERS = """
CREATE TEMP TABLE firsts AS
SELECT * FROM (
    SELECT customer, min(CASE WHEN status BETWEEN 2 AND 5 THEN at END) AS at, id,
        (SELECT first_order FROM customers c WHERE c.customer = o.customer) AS earlier
    FROM orders o WHERE customer NOT NULL AND {touched} GROUP BY customer
) WHERE earlier IS NOT (CASE WHEN at NOT NULL THEN id END);
INSERT INTO firsts
SELECT customer, NULL, NULL, first_order FROM customers c
WHERE {touched} AND NOT EXISTS (SELECT 1 FROM orders WHERE customer = c.customer);
UPDATE orders SET is_first = 0 WHERE id IN (SELECT earlier FROM firsts);
UPDATE orders SET is_first = 1 WHERE id IN (SELECT id FROM firsts WHERE at NOT NULL);
REPLACE INTO customers SELECT customer, CASE WHEN at NOT NULL THEN id END FROM firsts;
INSERT OR IGNORE INTO stale_days
SELECT at / 86400 FROM firsts WHERE at NOT NULL
UNION ALL SELECT o.at / 86400 FROM firsts JOIN orders o ON o.id = earlier;
"""
_FEW_CUSTOMERS = 50_000  # with more, one pass over all of them is quicker than a search for each
_ABOUT = """
UPDATE about SET
    has_costs = has_costs OR EXISTS (SELECT 1 FROM costs),
    has_customers = EXISTS (SELECT 1 FROM orders WHERE customer NOT NULL);
"""


def refresh_sums(db: sqlite3.Connection, outdated_from: int | None, on_progress: Callable[[float], None]) -> None:
    db.executescript((files("bot.shop") / "indexes.sql").read_text("utf-8"))
    are_few = db.execute("SELECT count(*) FROM stale_customers").fetchone()[0] < _FEW_CUSTOMERS
    db.executescript(_FIRST_ORDERS.format(touched="customer IN stale_customers" if are_few else "TRUE"))
    if outdated_from is not None:
        first_month = day_number(to_date(outdated_from // DAY).replace(day=1))
        db.execute("INSERT OR IGNORE INTO stale_days SELECT month FROM columns WHERE month >= ?", (first_month,))
    months = sorted({to_date(day).replace(day=1) for (day,) in db.execute("SELECT day FROM stale_days")})
    db.execute("BEGIN")
    for done, month in enumerate(months, 1):
        write_month(db, month, read_month(db, month))
        on_progress(done / len(months))
    note_spans(db)
    db.executescript(_ABOUT)
