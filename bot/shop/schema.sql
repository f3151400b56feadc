-- shop.db. Money is a whole number of ten-thousandths. A moment is seconds since 1970 on the shop's wall clock,
-- so `moment / 86400` is its day. The format's version is PRAGMA user_version.

CREATE TABLE about (
    kind TEXT NOT NULL CHECK (kind IN ('demo', 'real')),
    currency TEXT,
    timezone TEXT NOT NULL,
    imported_at INTEGER NOT NULL,
    has_costs INTEGER NOT NULL DEFAULT 0,
    has_customers INTEGER NOT NULL DEFAULT 0,
    revision TEXT NOT NULL,  -- changes with every import
    salt BLOB NOT NULL       -- keys the hash that stands for a customer
);

CREATE TABLE channels (id INTEGER PRIMARY KEY, name TEXT NOT NULL, first_day INTEGER, last_day INTEGER);

CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT NOT NULL);

CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    sku TEXT NOT NULL,  -- the name where the file had no code; empty for charges that belong to no product
    name TEXT NOT NULL,
    category INTEGER NOT NULL REFERENCES categories,
    price INTEGER,
    stock INTEGER,
    service INTEGER NOT NULL,
    name_is_listed INTEGER NOT NULL,  -- came from a catalogue, so an orders file leaves it alone
    category_is_listed INTEGER NOT NULL
);

CREATE TABLE costs (
    product INTEGER NOT NULL REFERENCES products,
    since INTEGER NOT NULL,
    cost INTEGER NOT NULL,
    PRIMARY KEY (product, since)
) WITHOUT ROWID;

CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL REFERENCES channels,
    number TEXT NOT NULL,
    status INTEGER NOT NULL,  -- 1 new, 2 paid, 3 packing, 4 shipped, 5 delivered, 6 cancelled
    at INTEGER,               -- of its earliest sale row; NULL while only its refunds or fees are known
    amount INTEGER,
    customer INTEGER,
    is_first INTEGER NOT NULL DEFAULT 0,  -- the customer's first counted order
    UNIQUE (number, channel)
);

CREATE TABLE lines (
    at INTEGER NOT NULL,  -- a sale carries its order's moment
    order_id INTEGER NOT NULL REFERENCES orders,
    position INTEGER NOT NULL,
    kind INTEGER NOT NULL,  -- 0 sale, 1 refund, 2 fee alone
    product INTEGER NOT NULL REFERENCES products,
    quantity INTEGER NOT NULL,  -- negative in a refund
    amount INTEGER NOT NULL,    -- after the discount; negative in a refund
    discount INTEGER NOT NULL,
    fee INTEGER NOT NULL,
    cost INTEGER,  -- of one unit, where the orders file gave it
    PRIMARY KEY (at, order_id, kind, position)
) WITHOUT ROWID;

-- What the owner chose for a file with this header, as JSON, under a hash of the header.
CREATE TABLE remembered (header TEXT PRIMARY KEY, choices TEXT NOT NULL) WITHOUT ROWID;

-- The lines that count, each with its unit cost: its own, else its sale's, else the cost sheet's on the day of sale.
-- A charge that belongs to no product has no units, so nothing about its cost is unknown.
CREATE VIEW counted_lines AS
SELECT l.at, l.order_id, l.kind, l.product, l.quantity, l.amount, l.discount, l.fee, o.channel, o.is_first,
    coalesce(
        l.cost,
        CASE l.kind
            WHEN 1 THEN (
                SELECT max(s.cost) FROM lines s
                WHERE s.at = o.at AND s.order_id = o.id AND s.kind = 0 AND s.product = l.product)
            WHEN 2 THEN coalesce(
                (SELECT 0 FROM products WHERE id = l.product AND sku = ''),
                (SELECT max(s.cost) FROM lines s WHERE s.at = o.at AND s.order_id = o.id))
        END,
        (SELECT cost FROM costs WHERE product = l.product AND since <= coalesce(o.at, l.at)
         ORDER BY since DESC LIMIT 1)
    ) AS cost
FROM lines l CROSS JOIN orders o ON o.id = l.order_id
WHERE o.status BETWEEN 2 AND 5;

-- The tables below are sums of the above, made at import.

CREATE TABLE customers (customer INTEGER PRIMARY KEY, first_order INTEGER REFERENCES orders);

CREATE TABLE day_sums (
    category INTEGER NOT NULL,  -- 0 is the whole shop
    day INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    sales INTEGER NOT NULL,
    discounts INTEGER NOT NULL,
    refunds INTEGER NOT NULL,
    fees INTEGER NOT NULL,
    profit INTEGER NOT NULL,
    units INTEGER NOT NULL,
    returned_units INTEGER NOT NULL,
    uncosted_sales INTEGER NOT NULL,
    costed_lines INTEGER NOT NULL,
    uncosted_lines INTEGER NOT NULL,
    orders INTEGER NOT NULL,
    new_customers INTEGER NOT NULL,
    PRIMARY KEY (category, day, channel)
) WITHOUT ROWID;

-- `packed` is a matrix of little-endian 64-bit integers with a row for each hour or product; see sums.py.
CREATE TABLE hour_sums (
    category INTEGER NOT NULL,
    day INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (category, day, channel)
);

CREATE TABLE product_sums (
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,  -- one day, or a whole month
    channel INTEGER NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (first_day, last_day, channel)
);

CREATE TABLE status_sums (
    day INTEGER NOT NULL,
    status INTEGER NOT NULL,
    orders INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    PRIMARY KEY (day, status)
) WITHOUT ROWID;
