-- analytics.db: views and carts by day. The format's version is PRAGMA user_version.

CREATE TABLE about (kind TEXT NOT NULL CHECK (kind IN ('demo', 'real')), first_day INTEGER, last_day INTEGER);

CREATE TABLE events (
    sku TEXT NOT NULL,  -- folded as product codes are when matched
    day INTEGER NOT NULL,
    views INTEGER NOT NULL DEFAULT 0,
    carts INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (sku, day)
) WITHOUT ROWID;
