-- shop.db. Money is a whole number of ten-thousandths. A moment is seconds since 1970 on the shop's wall clock,
-- so `moment / 86400` is its day. An id of 0 means "none". The format's version is PRAGMA user_version.
-- Owners' question files hold SQL over these tables, so a released column keeps its name and meaning.

CREATE TABLE about (
    kind TEXT NOT NULL CHECK (kind IN ('demo', 'real')),
    currency TEXT,
    currency_is_assumed INTEGER NOT NULL DEFAULT 0,  -- no file has named it, so the owner may still correct it
    timezone TEXT NOT NULL,
    imported_at INTEGER NOT NULL,
    has_costs INTEGER NOT NULL DEFAULT 0,
    has_customers INTEGER NOT NULL DEFAULT 0,
    revision TEXT NOT NULL,  -- changes with every import
    salt BLOB NOT NULL       -- keys the hash that stands for a customer
);

CREATE TABLE channels (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    first_day INTEGER,  -- of any order, refund or fee; NULL for a channel that only an expense names
    last_day INTEGER,
    newest_at INTEGER,   -- the moment of its newest row,
    imported_at INTEGER  -- and of the import that brought that row
);

-- What each imported table told of each channel. See ledger/coverage.py.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    facets INTEGER NOT NULL,    -- a bit for each
    is_whole INTEGER NOT NULL,  -- it holds them for all orders of those days, whichever file brought the orders
    lag INTEGER NOT NULL DEFAULT 0,
    begins_at INTEGER NOT NULL DEFAULT 0  -- the moment of its earliest row
);

-- Made from the above. The runs of days for which a channel's files held something: see `Facet` in stored.py.
-- Runs never overlap.
CREATE TABLE coverage (
    channel INTEGER NOT NULL,  -- 0 for expenses of the whole shop
    facet TEXT NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    PRIMARY KEY (channel, facet, first_day)
) WITHOUT ROWID;

CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE regions (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE coupons (id INTEGER PRIMARY KEY, name TEXT NOT NULL);

CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    sku TEXT NOT NULL,  -- the name where the file had no code; empty for charges that belong to no product
    name TEXT NOT NULL,
    category INTEGER NOT NULL REFERENCES categories,
    price INTEGER,
    stock NUMERIC,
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
    region INTEGER NOT NULL DEFAULT 0,
    coupon INTEGER NOT NULL DEFAULT 0,
    is_numbered INTEGER NOT NULL DEFAULT 1,  -- 0 for rows of a sales log, which are not counted as orders
    series INTEGER NOT NULL DEFAULT 0,       -- tells apart orders whose numbering began again
    source INTEGER NOT NULL DEFAULT 0,       -- that gave its date and status; 0 in a home of format 1
    facets INTEGER NOT NULL DEFAULT 0,       -- those that are known of it
    is_settled INTEGER NOT NULL DEFAULT 0,   -- its sale lines are a money report's, and a list of orders leaves them
    UNIQUE (number, channel, series)
);

CREATE TABLE lines (
    at INTEGER NOT NULL,  -- a sale carries its order's moment
    order_id INTEGER NOT NULL REFERENCES orders,
    position INTEGER NOT NULL,
    kind INTEGER NOT NULL,  -- 0 sale, 1 refund, 2 fee alone
    product INTEGER NOT NULL REFERENCES products,
    quantity NUMERIC NOT NULL,  -- to three decimal places; negative in a refund
    amount INTEGER NOT NULL,    -- after the discount; negative in a refund
    discount INTEGER NOT NULL,
    fee INTEGER NOT NULL,  -- of all kinds. What the six kinds below leave over is of no known kind
    cost INTEGER,          -- of one unit, where the orders file gave it
    status INTEGER,        -- where the line has one apart from its order's
    paid INTEGER,          -- what the buyer paid, where a marketplace sold for another price than `amount`
    commission INTEGER NOT NULL DEFAULT 0,
    logistics INTEGER NOT NULL DEFAULT 0,
    storage INTEGER NOT NULL DEFAULT 0,
    fines INTEGER NOT NULL DEFAULT 0,
    ads INTEGER NOT NULL DEFAULT 0,
    other INTEGER NOT NULL DEFAULT 0,
    entry INTEGER NOT NULL DEFAULT 0,   -- a hash of what a money report's row is known again by
    source INTEGER NOT NULL DEFAULT 0,  -- of a refund or a fee
    sale_cost INTEGER,                  -- of a refund or a fee: the unit cost that the order's sale had
    PRIMARY KEY (at, order_id, kind, position)
) WITHOUT ROWID;

CREATE INDEX later_lines ON lines (order_id) WHERE kind > 0;

CREATE TABLE expenses (
    day INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,  -- a kind of fee, or 'expenses' for the owner's own
    channel INTEGER NOT NULL,
    product INTEGER NOT NULL,
    amount INTEGER NOT NULL
);

-- The revenue that the owner plans for the month that begins on that day.
CREATE TABLE plans (month INTEGER PRIMARY KEY, revenue INTEGER NOT NULL);

-- What the owner chose for a file with this header, as JSON, under a hash of the header.
CREATE TABLE remembered (header TEXT PRIMARY KEY, choices TEXT NOT NULL) WITHOUT ROWID;

-- Every line with its status and its unit cost: its own, else its sale's, else the cost sheet's on the day of sale.
CREATE VIEW costed_lines AS
SELECT l.at, l.order_id, l.kind, l.product, l.quantity, l.amount, l.discount, l.fee, l.paid,
    l.commission, l.logistics, l.storage, l.fines, l.ads, l.other,
    o.channel, o.customer, o.is_first, o.region, o.coupon, o.is_numbered, o.facets,
    o.status AS order_status, coalesce(l.status, o.status) AS status,
    coalesce(
        l.cost,
        -- A charge that belongs to no product has no units, so nothing about its cost is unknown.
        CASE l.kind WHEN 2 THEN (SELECT 0 FROM products WHERE id = l.product AND sku = '') END,
        l.sale_cost,
        (SELECT cost FROM costs WHERE product = l.product AND since <= coalesce(o.at, l.at)
         ORDER BY since DESC LIMIT 1)
    ) AS cost
FROM lines l CROSS JOIN orders o ON o.id = l.order_id;

-- The tables below are made from the above at import.

CREATE TABLE customers (customer INTEGER PRIMARY KEY, first_order INTEGER REFERENCES orders);

-- What questions read: each month's facts and their sums by day and by product, a column to a row.
-- See query/columns.py.
CREATE TABLE columns (
    part TEXT NOT NULL,
    name TEXT NOT NULL,
    month INTEGER NOT NULL,  -- its first day
    type TEXT NOT NULL,      -- a numpy type, such as <u2
    packed BLOB NOT NULL,
    PRIMARY KEY (part, name, month)
);
