"""A sales log has no numbers, so its rows are known again by what they are, and it replaces whole days."""

import sqlite3
from collections import Counter

from bot.files.choices import Overlap
from bot.files.rows import Export
from bot.ledger.staging import Staged

_ROWS = """
CREATE TEMP TABLE {name} AS
SELECT *, row_number() OVER (PARTITION BY channel, day, kind, product, amount ORDER BY at, key) AS nth FROM ({rows})
"""
_INCOMING = """
SELECT i.rowid AS key, s.channel, s.at, s.at / 86400 AS day, s.kind, s.product, s.amount
FROM incoming i CROSS JOIN staged s USING (number, channel, part) WHERE i.number = ''"""
_STORED = """
SELECT o.id AS key, o.channel, l.at, l.at / 86400 AS day, l.kind, l.product, l.amount, o.source
FROM lines l CROSS JOIN orders o ON o.id = l.order_id
WHERE l.at BETWEEN ? AND ? AND NOT o.is_numbered AND (o.channel, l.kind) IN (SELECT channel, kind FROM new_rows)"""
_PAIRS = """
CREATE TEMP TABLE pairs AS
SELECT o.key, o.source, n.key AS twin,
    EXISTS (
        SELECT 1 FROM new_rows s WHERE (s.channel, s.day, s.kind, s.product) = (o.channel, o.day, o.kind, o.product)
    ) AS has_namesake
FROM old_rows o LEFT JOIN new_rows n USING (channel, day, kind, product, amount, nth)
"""
_BY_SOURCE = """
SELECT source, source > (SELECT last_source FROM earlier), count(*), count(twin), sum(has_namesake)
FROM pairs GROUP BY 1"""
_NUMBERED_OTHERWISE = """
SELECT count(*) FROM staged s WHERE s.kind = 0 AND (s.channel, s.at / 86400, s.product, s.amount, s.number = '') IN (
    SELECT o.channel, l.at / 86400, l.product, l.amount, o.is_numbered
    FROM lines l CROSS JOIN orders o ON o.id = l.order_id WHERE l.at BETWEEN ? AND ? AND l.kind = 0)
"""


def match_log_rows(db: sqlite3.Connection, staged: Staged, export: Export, overlap: Overlap | None) -> Counter[str]:
    """Sets `incoming.known`, and puts in `removed` the stored rows that the log no longer has. Returns the doubts.

    Each earlier table is judged apart: it is this log as it was before, or the log of another till.
    """
    for table in ("new_rows", "old_rows", "pairs"):
        db.execute(f"DROP TABLE IF EXISTS temp.{table}")
    db.execute(_ROWS.format(name="new_rows", rows=_INCOMING))
    db.execute("CREATE INDEX temp.new_rows_alike ON new_rows (channel, day, kind, product, amount, nth)")
    db.execute(_ROWS.format(name="old_rows", rows=_STORED), staged.span)
    db.execute(_PAIRS)
    doubts: Counter[str] = Counter()
    for source, is_of_this_import, rows, twins, namesakes in db.execute(_BY_SOURCE).fetchall():
        if is_of_this_import:
            is_same_log = 10 * twins >= 9 * rows
        else:
            is_same_log = overlap == "replace" if overlap else 2 * namesakes >= rows
        if is_same_log or export.is_ledger:
            db.execute(
                "UPDATE incoming SET known = p.key FROM pairs p WHERE p.twin = incoming.rowid AND p.source = ?",
                (source,),
            )
        if export.is_ledger:
            continue
        if is_same_log:
            db.execute("INSERT INTO removed SELECT key FROM pairs WHERE source = ? AND twin IS NULL", (source,))
        if not overlap and not is_of_this_import and 5 * twins < 4 * rows:
            doubts["log_replaced" if is_same_log else "log_added"] += rows - twins if is_same_log else rows
    return doubts


def count_numbered_otherwise(db: sqlite3.Connection, staged: Staged) -> int:
    """The sales that are stored with a number and come now without one, or the reverse."""
    is_log = "part" in staged.filled
    if not is_log and not db.execute("SELECT 1 FROM orders WHERE number = '' LIMIT 1").fetchone():
        return 0
    (count,) = db.execute(_NUMBERED_OTHERWISE, (staged.first_at // 86400 * 86400, staged.last_at + 86399)).fetchone()
    return int(count)
