"""Moves one table's lines from `staged` into the snapshot, once `incoming.known` says which orders they restate."""

import sqlite3

from bot.files.rows import Export
from bot.ledger.coverage import FEE_FACETS, mask_of
from bot.ledger.refunds import mark_restated
from bot.ledger.staging import Staged
from bot.shop.stored import FEE_KINDS, Facet

_ID = "coalesce(i.known, :last_id + i.rowid)"  # of a row of `arranged`
_KNOWN = "incoming i CROSS JOIN orders o ON o.id = i.known"
_SALES = f"{_KNOWN} CROSS JOIN lines l ON l.at = o.at AND l.order_id = o.id AND l.kind = 0"
_LATER = f"{_KNOWN} CROSS JOIN lines l INDEXED BY later_lines ON l.order_id = o.id AND l.kind > 0"
_MARK = "INSERT OR IGNORE INTO replaced SELECT l.at, l.order_id, l.kind, l.position FROM"
_ENTRIES = "SELECT i.known, s.entry FROM incoming i CROSS JOIN staged s USING (number, channel, part) WHERE s.entry"
# A money report's entries add to an order. Only its plain sale rows say when it was placed and what became of it.
_RESTATES = "(i.sold_at NOT NULL AND (i.has_plain_sale OR orders.at IS NULL))"
_UPDATE_ORDERS = f"""
UPDATE orders SET
    channel = i.channel,
    at = CASE WHEN NOT {_RESTATES} OR (NOT :has_times AND orders.at / 86400 = i.sold_at / 86400) THEN orders.at
        ELSE i.sold_at END,
    status = CASE WHEN NOT {_RESTATES} THEN orders.status
        ELSE coalesce(i.status, CASE WHEN orders.at IS NULL THEN 5 ELSE orders.status END) END,
    customer = coalesce(i.customer, orders.customer),
    region = coalesce(nullif(i.region, 0), orders.region),
    coupon = coalesce(nullif(i.coupon, 0), orders.coupon),
    source = CASE WHEN {_RESTATES} OR i.number = '' THEN (SELECT id FROM new_sources s WHERE s.channel = i.channel)
        ELSE orders.source END,
    -- Fees that were carried over to other lines than they were charged on are no longer known to be whole.
    facets = CASE WHEN i.sold_at IS NULL THEN orders.facets
        ELSE :facets | (orders.facets & iif(i.amount = orders.amount OR NOT i.is_simple, -1, ~:of_fees)) END,
    is_settled = orders.is_settled OR (:settles AND i.sold_at NOT NULL)
FROM incoming i WHERE orders.id = i.known AND (i.sold_at NOT NULL OR i.number = '' OR i.region)
"""
_INSERT_ORDERS = f"""
INSERT INTO orders (
    id, channel, number, series, status, at, amount, customer, region, coupon, is_numbered, source, facets, is_settled)
SELECT {_ID}, channel, number, series, coalesce(status, 5), sold_at, amount, customer, region, coupon,
    number != '', (SELECT id FROM new_sources s WHERE s.channel = i.channel), iif(sold_at IS NULL, 0, :facets),
    :settles AND sold_at NOT NULL
FROM arranged i WHERE known IS NULL
"""
_INSERT_LINES = f"""
INSERT INTO lines (
    at, order_id, position, kind, product, quantity, amount, discount, fee, cost, status, paid, {", ".join(FEE_KINDS)},
    entry, source)
SELECT iif(s.kind, s.at, o.at), o.id, s.position + :first_position, s.kind, s.product, s.quantity, s.amount, s.discount,
    s.fee, nullif(s.cost, -1), iif(s.status AND (s.entry OR (s.kind = 0 AND s.status != o.status)), s.status, NULL),
    s.paid, {", ".join(f"s.{kind}" for kind in FEE_KINDS)},
    s.entry, iif(s.kind, (SELECT id FROM new_sources n WHERE n.channel = i.channel), 0)
FROM arranged i CROSS JOIN orders o ON o.id = {_ID}
    CROSS JOIN staged s ON (s.number, s.channel, s.part) = (i.number, i.channel, i.part)
WHERE s.kind OR s.entry OR NOT o.is_settled
"""
# A new order's id follows its moment, so that orders and lines are both written from start to end.
_ARRANGED = """
CREATE TEMP TABLE arranged AS
SELECT known, number, channel, part, series, status, sold_at, amount, customer, region, coupon, is_simple
FROM incoming ORDER BY sold_at
"""
_TOUCHED = f"CREATE TEMP TABLE touched AS SELECT {_ID} FROM arranged i WHERE known NOT NULL OR NOT is_simple"
_OWN_SALES = "FROM lines l WHERE l.at = orders.at AND l.order_id = orders.id AND l.kind = 0"
# An order with a sale that counts is not cancelled, and its amount is that of the lines which share its fate.
_RECOUNT = (
    f"""UPDATE orders SET status = coalesce((SELECT min(l.status) {_OWN_SALES} AND l.status BETWEEN 2 AND 5), status)
    WHERE id IN touched AND status NOT BETWEEN 2 AND 5""",
    f"""UPDATE orders SET amount = (
        SELECT sum(l.amount) {_OWN_SALES}
        AND (coalesce(l.status, orders.status) BETWEEN 2 AND 5) = (orders.status BETWEEN 2 AND 5))
    WHERE id IN touched""",
)


def merge(db: sqlite3.Connection, staged: Staged, export: Export, facets: set[Facet]) -> None:
    for table in ("replaced", "arranged", "touched", "kept"):
        db.execute(f"DROP TABLE IF EXISTS temp.{table}")
    db.execute("CREATE TEMP TABLE replaced (at, order_id, kind, position, PRIMARY KEY (at, order_id, kind, position))")
    _note_stale(db)
    _remove_orders(db)
    _mark_replaced(db, staged, export)
    _carry_over(db, staged, facets)
    db.execute("INSERT OR IGNORE INTO stale_days SELECT at / 86400 FROM replaced")
    db.execute("DELETE FROM lines WHERE (at, order_id, kind, position) IN (SELECT * FROM replaced)")
    # Lines that stay keep their positions, so the new ones come after the last of them.
    staying = f"SELECT max(l.position) FROM {_SALES} UNION ALL SELECT max(l.position) FROM {_LATER}"
    values = {
        "first_position": max(position or 0 for (position,) in db.execute(staying)) + 1,
        "last_id": db.execute("SELECT coalesce(max(id), 0) FROM orders").fetchone()[0],
        "facets": mask_of(facets),
        "of_fees": mask_of(FEE_FACETS),
        "has_times": staged.has_times,
        "settles": export.settles,
    }
    db.execute(f"CREATE TEMP TABLE kept AS SELECT DISTINCT o.id, o.at FROM {_SALES}")
    db.execute(_UPDATE_ORDERS, values)
    db.execute(
        """UPDATE lines SET at = o.at FROM kept k CROSS JOIN orders o ON o.id = k.id
        WHERE (lines.at, lines.order_id, lines.kind) = (k.at, k.id, 0) AND o.at != k.at"""
    )
    for statement in (_ARRANGED, _TOUCHED, _INSERT_ORDERS, _INSERT_LINES, *_RECOUNT):
        db.execute(statement, values)
    note_sale_costs(db, "SELECT * FROM touched")


def _note_stale(db: sqlite3.Connection) -> None:
    db.execute(f"INSERT OR IGNORE INTO stale_days SELECT o.at / 86400 FROM {_KNOWN} WHERE o.at NOT NULL")
    db.execute(f"INSERT OR IGNORE INTO stale_days SELECT l.at / 86400 FROM {_LATER}")
    db.execute(f"INSERT INTO stale_customers SELECT o.customer FROM {_KNOWN} WHERE o.customer NOT NULL")
    db.execute("INSERT INTO stale_customers SELECT customer FROM incoming WHERE customer NOT NULL")


def _remove_orders(db: sqlite3.Connection) -> None:
    """Those in `removed`, with all their lines."""
    gone = "removed r CROSS JOIN orders o ON o.id = r.id"
    db.execute(f"{_MARK} {gone} CROSS JOIN lines l ON l.at = o.at AND l.order_id = o.id")
    db.execute(f"{_MARK} {gone} CROSS JOIN lines l INDEXED BY later_lines ON l.order_id = o.id AND l.kind > 0")
    db.execute(f"INSERT INTO stale_customers SELECT o.customer FROM {gone} WHERE o.customer NOT NULL")
    db.execute(f"DELETE FROM customers WHERE (customer, first_order) IN (SELECT o.customer, o.id FROM {gone})")
    db.execute("DELETE FROM orders WHERE id IN removed")


def _mark_replaced(db: sqlite3.Connection, staged: Staged, export: Export) -> None:
    db.execute(
        f"{_MARK} {_SALES} WHERE NOT l.entry AND i.sold_at NOT NULL AND (i.has_plain_sale OR ?)", (export.settles,)
    )
    for lines in (_SALES, _LATER):
        db.execute(f"{_MARK} {lines} WHERE i.number = ''")
        if "entry" in staged.filled:
            db.execute(f"{_MARK} {lines} WHERE l.entry AND (l.order_id, l.entry) IN ({_ENTRIES})")
    mark_restated(db, staged, export)


def _carry_over(db: sqlite3.Connection, staged: Staged, facets: set[Facet]) -> None:
    """What a table has no column for stays as it was: a line's own status, its cost and its fees."""
    kinds = [kind for kind in FEE_KINDS if kind not in facets]
    unknown_kind = "0" if "fees" in facets else f"(l.fee - {' - '.join(f'l.{kind}' for kind in FEE_KINDS)})"
    fee = " + ".join([unknown_kind, *(f"l.{kind}" for kind in kinds)])
    cost = "NULL" if "cost" in staged.filled else "l.cost"
    old_lines = "replaced r CROSS JOIN lines l USING (at, order_id, kind, position)"
    scaled = "CAST(round(old.{} * coalesce(1.0 * staged.quantity / nullif(old.quantity, 0), 1)) AS INTEGER)".format
    db.execute("DROP TABLE IF EXISTS temp.old")
    db.execute(
        f"""CREATE TEMP TABLE old AS
        SELECT l.*, {fee} AS carried_fee, {cost} AS carried_cost,
            row_number() OVER (PARTITION BY l.order_id, l.kind, l.product ORDER BY l.position) AS nth
        FROM {old_lines} WHERE NOT l.entry AND l.order_id IN (
            SELECT l.order_id FROM {old_lines} WHERE l.status NOT NULL OR {cost} NOT NULL OR {fee})"""
    )
    db.execute("CREATE INDEX temp.old_lines ON old (order_id, kind, product, nth)")
    db.execute(
        f"""UPDATE staged SET
            status = iif(new.order_status IS NULL, coalesce(old.status, 0), staged.status),
            cost = coalesce(old.carried_cost, staged.cost),
            {"".join(f"{kind} = {scaled(kind)}, " for kind in kinds)} fee = staged.fee + {scaled("carried_fee")}
        FROM (
            SELECT s.number, s.channel, s.part, s.position, s.kind, s.product, i.known, i.status AS order_status,
                row_number() OVER (PARTITION BY i.known, s.kind, s.product ORDER BY s.position) AS nth
            FROM incoming i CROSS JOIN staged s USING (number, channel, part)
            WHERE i.known IN (SELECT order_id FROM old) AND NOT s.entry
        ) new CROSS JOIN old
            ON (old.order_id, old.kind, old.product, old.nth) = (new.known, new.kind, new.product, new.nth)
        WHERE (staged.number, staged.channel, staged.part, staged.position)
            = (new.number, new.channel, new.part, new.position)"""
    )


def note_sale_costs(db: sqlite3.Connection, orders: str) -> None:
    """Gives the refunds and fees of these orders their sale's cost, which would else be sought anew for each."""
    db.execute("DROP TABLE IF EXISTS temp.sale_costs")
    db.execute(
        "CREATE TEMP TABLE sale_costs (order_id INTEGER, product INTEGER, cost, PRIMARY KEY (order_id, product))"
    )
    with_later_lines = f"SELECT order_id FROM lines WHERE kind > 0 AND order_id IN ({orders})"
    db.execute(
        f"""INSERT INTO sale_costs SELECT o.id, l.product, max(l.cost)
        FROM orders o CROSS JOIN lines l ON l.at = o.at AND l.order_id = o.id AND l.kind = 0
        WHERE o.id IN ({with_later_lines}) AND l.cost NOT NULL GROUP BY 1, 2"""
    )
    db.execute("INSERT INTO sale_costs SELECT order_id, 0, max(cost) FROM sale_costs GROUP BY 1")
    db.execute(
        f"""UPDATE lines SET sale_cost = (
            SELECT cost FROM sale_costs c
            WHERE c.order_id = lines.order_id AND c.product = iif(lines.kind = 1, lines.product, 0))
        WHERE kind > 0 AND order_id IN ({orders})"""
    )
