-- The owner's goods, in the units of schema.sql. ledger/goods makes all of it from the entries.

CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT NOT NULL);

-- A model. One with no sizes has a single variant.
CREATE TABLE products (
    id INTEGER PRIMARY KEY,  -- the least id of its listings
    sku TEXT NOT NULL,       -- the name, where it has no code or its variants share none
    name TEXT NOT NULL,
    category INTEGER NOT NULL REFERENCES categories,
    price INTEGER,  -- NULL where its variants differ in price
    stock NUMERIC,  -- the sum of its latest counts, whatever was sold since
    service INTEGER NOT NULL,
    brand TEXT NOT NULL DEFAULT '',
    is_named INTEGER NOT NULL DEFAULT 0,  -- the owner's table or note made it a model,
    is_parted INTEGER NOT NULL DEFAULT 0  -- or parted it from one
);

CREATE TABLE variants (
    id INTEGER PRIMARY KEY,  -- the least id of its listings
    product INTEGER NOT NULL REFERENCES products,
    size TEXT NOT NULL,    -- empty where it has none or none is known; one spelling for each size,
    colour TEXT NOT NULL,  -- and for each colour
    price INTEGER
);

-- Every code and name that a variant goes by, as a file gave them. A listing keeps its id from build to build.
CREATE TABLE listings (
    id INTEGER PRIMARY KEY,
    variant INTEGER NOT NULL REFERENCES variants,
    product INTEGER NOT NULL REFERENCES products,
    channel INTEGER NOT NULL,  -- 0 in the owner's own tables
    sku TEXT NOT NULL,
    platform_id TEXT NOT NULL,
    barcode TEXT NOT NULL,
    name TEXT NOT NULL,
    size TEXT NOT NULL,
    colour TEXT NOT NULL,
    is_sold INTEGER NOT NULL,  -- an order or a charge names it
    key TEXT NOT NULL          -- what it is known again by
);

-- A variant's earliest cost has `since` 0.
CREATE TABLE costs (
    product INTEGER NOT NULL REFERENCES products,
    since INTEGER NOT NULL,
    cost INTEGER NOT NULL,
    variant INTEGER NOT NULL REFERENCES variants,
    PRIMARY KEY (product, variant, since)
);  -- with a rowid: SQLite 3.40 takes a table without one for damaged, unless its key's columns come first

CREATE TABLE places (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,       -- a marketplace is one place, under its channel's name; empty for an unnamed own store
    channel INTEGER NOT NULL  -- 0 for the owner's own
);

-- Stock at the end of a day. A count that a later one leaves out and replaces is followed by a row of 0,
-- so the latest rows of a variant's places add up to its stock.
CREATE TABLE counts (
    variant INTEGER NOT NULL REFERENCES variants,
    place INTEGER NOT NULL REFERENCES places,
    day INTEGER NOT NULL,
    quantity NUMERIC NOT NULL,
    PRIMARY KEY (variant, place, day)
) WITHOUT ROWID;

CREATE TABLE purchases (
    variant INTEGER NOT NULL REFERENCES variants,
    place INTEGER NOT NULL,  -- 0 where none is named
    day INTEGER,             -- when it came or is expected; NULL for goods on the way with no date
    quantity NUMERIC NOT NULL,
    price INTEGER,                -- of one unit
    is_expected INTEGER NOT NULL,  -- it had not come when it was told
    is_transfer INTEGER NOT NULL,  -- the owner's own goods on their way to a marketplace, by its report
    supplier TEXT NOT NULL
);

CREATE TABLE write_offs (
    variant INTEGER NOT NULL REFERENCES variants,
    place INTEGER NOT NULL,
    day INTEGER NOT NULL,
    quantity NUMERIC NOT NULL
);

-- A hash of the facts that the above were made from.
CREATE TABLE goods_built (digest TEXT NOT NULL);
