-- shop.db. Money is a whole number of ten-thousandths. A moment is seconds since 1970 on the shop's wall clock,
-- so `moment / 86400` is its day. An id of 0 means "none". The format's version is PRAGMA user_version.
-- Owners' question files hold SQL over these tables, so a released column keeps its name and meaning.
-- The tables of ledger.sql hold what the owner sent. These and those of goods.sql are built from them.

CREATE TABLE about (
    kind TEXT NOT NULL CHECK (kind IN ('demo', 'real')),
    currency TEXT,
    currency_is_assumed INTEGER NOT NULL DEFAULT 0,  -- no file has named it, so the owner may still correct it
    owners_currency TEXT,                            -- that correction
    timezone TEXT NOT NULL,
    due_at INTEGER,  -- when it must be built again though nothing was sent: a payment recurs
    imported_at INTEGER NOT NULL,
    has_costs INTEGER NOT NULL DEFAULT 0,
    has_customers INTEGER NOT NULL DEFAULT 0,
    revision TEXT NOT NULL,  -- changes with every build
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

-- The runs of days for which a channel's files held something: see `Facet` in stored.py. Runs never overlap.
CREATE TABLE coverage (
    channel INTEGER NOT NULL,  -- 0 for expenses of the whole shop
    facet TEXT NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    PRIMARY KEY (channel, facet, first_day)
) WITHOUT ROWID;

CREATE TABLE regions (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE coupons (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE reasons (id INTEGER PRIMARY KEY, name TEXT NOT NULL);  -- of charges, in the platform's own words

CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL REFERENCES channels,
    number TEXT NOT NULL DEFAULT '',  -- empty for a row of a sales log, and for a charge that belongs to no order
    status INTEGER NOT NULL,          -- 1 new, 2 paid, 3 packing, 4 shipped, 5 delivered, 6 cancelled
    at INTEGER,                       -- of its earliest sale row; NULL while only its refunds or fees are known
    amount INTEGER,
    customer INTEGER,
    is_first INTEGER NOT NULL DEFAULT 0,  -- the customer's first counted order
    region INTEGER NOT NULL DEFAULT 0,
    coupon INTEGER NOT NULL DEFAULT 0,
    is_numbered INTEGER NOT NULL DEFAULT 1,  -- one with no number is not counted as an order
    facets INTEGER NOT NULL DEFAULT 0,       -- those that are known of it
    first_line_day INTEGER NOT NULL          -- it is written with that day. Not `day`, which owners' joins leave bare
);

CREATE TABLE lines (
    at INTEGER NOT NULL,  -- a sale carries its order's moment
    order_id INTEGER NOT NULL REFERENCES orders,
    position INTEGER NOT NULL DEFAULT 0,
    kind INTEGER NOT NULL DEFAULT 0,     -- 0 sale, 1 refund, 2 fee alone
    product INTEGER NOT NULL DEFAULT 0,  -- the model
    variant INTEGER NOT NULL DEFAULT 0,
    listing INTEGER NOT NULL DEFAULT 0,
    quantity NUMERIC NOT NULL DEFAULT 0,  -- to three decimal places; negative in a refund
    amount INTEGER NOT NULL DEFAULT 0,    -- after the discount; negative in a refund
    discount INTEGER NOT NULL DEFAULT 0,
    fee INTEGER NOT NULL DEFAULT 0,  -- of all kinds. What the six kinds below leave over is of no known kind
    cost INTEGER,                    -- of one unit, where the orders file gave it
    status INTEGER,                  -- where the line has one apart from its order's
    paid INTEGER,                    -- what the buyer paid, where a marketplace sold for another price than `amount`
    points INTEGER NOT NULL DEFAULT 0,  -- the part of the amount that the platform paid
    commission INTEGER NOT NULL DEFAULT 0,
    logistics INTEGER NOT NULL DEFAULT 0,
    storage INTEGER NOT NULL DEFAULT 0,
    fines INTEGER NOT NULL DEFAULT 0,
    ads INTEGER NOT NULL DEFAULT 0,
    other INTEGER NOT NULL DEFAULT 0,
    reason INTEGER NOT NULL DEFAULT 0,
    sale_cost INTEGER,  -- of a refund or a fee: the unit cost that the order's sale had
    PRIMARY KEY (at, order_id, kind, position)
) WITHOUT ROWID;

CREATE TABLE expenses (
    day INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,  -- a kind of fee, or 'expenses' for the owner's own
    channel INTEGER NOT NULL DEFAULT 0,
    product INTEGER NOT NULL DEFAULT 0,
    amount INTEGER NOT NULL DEFAULT 0,
    variant INTEGER NOT NULL DEFAULT 0,
    listing INTEGER NOT NULL DEFAULT 0,
    is_recurring INTEGER NOT NULL DEFAULT 0  -- it fell due, and no actual payment has taken its place
);

-- The revenue that the owner plans for the month that begins on that day.
CREATE TABLE plans (month INTEGER PRIMARY KEY, revenue INTEGER NOT NULL);

CREATE TABLE customers (
    id INTEGER PRIMARY KEY,  -- stands for the customer in `columns`, where a small number is quicker
    customer INTEGER NOT NULL UNIQUE,
    first_order INTEGER REFERENCES orders,
    first_at INTEGER
);

-- What each day's lines were when they were last written.
CREATE TABLE days (
    day INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    digest INTEGER NOT NULL,  -- a day that comes out the same is not written again
    facets INTEGER NOT NULL,  -- those that are known of all its counted orders
    PRIMARY KEY (day, channel)
) WITHOUT ROWID;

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
