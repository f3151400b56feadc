-- The ledger: all that the owner has sent, in the units of schema.sql. Every other table follows from it.

-- A file or a note. Its number is never used again.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('file', 'note', 'migrated')),
    label TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    as_of INTEGER NOT NULL,             -- the day of the goods that it tells of with no date
    content TEXT NOT NULL DEFAULT '',   -- a hash of its facts
    origin TEXT NOT NULL DEFAULT '',    -- a hash of its bytes, or of a database's path and query
    currency TEXT,                      -- where it names one
    first_day INTEGER,
    last_day INTEGER,
    channels TEXT NOT NULL DEFAULT '[]',  -- JSON
    removed_at INTEGER,
    superseded_by INTEGER               -- a later reading of the same origin; it counts again if that is removed
);
CREATE VIEW live_entries AS
SELECT * FROM entries e WHERE removed_at IS NULL AND NOT EXISTS (
    SELECT 1 FROM entries later WHERE later.origin = e.origin AND later.id >= e.superseded_by
    AND later.removed_at IS NULL);

-- What one table of an entry tells of one channel. Where two tell of one thing, these are ranked: see resolving.py.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL REFERENCES entries,
    channel INTEGER NOT NULL,
    holds TEXT NOT NULL,        -- orders, expenses, shares or events
    as_of INTEGER NOT NULL,     -- a moment
    first_at INTEGER NOT NULL,  -- it has all of its rows from this moment
    last_at INTEGER NOT NULL,   -- to this one
    newest_at INTEGER NOT NULL,
    facets INTEGER NOT NULL,    -- a bit for each
    is_money_report INTEGER NOT NULL,
    settles INTEGER NOT NULL,   -- its sales take the place of a list's
    has_unique_numbers INTEGER NOT NULL,
    is_separate INTEGER NOT NULL,  -- the owner said that its rows are not the stored ones that they resemble
    is_coarse INTEGER NOT NULL     -- its rows have no sizes, reasons or identities, and may be of several files
);

-- The days for which an entry's tables held something. See ledger/coverage.py.
CREATE TABLE claims (
    entry INTEGER NOT NULL REFERENCES entries,
    channel INTEGER NOT NULL,
    first_at INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    is_instant INTEGER NOT NULL,  -- the two moments are in UTC, and follow the shop's zone
    facets INTEGER NOT NULL,
    is_whole INTEGER NOT NULL,    -- it holds them for all orders of those days, whichever file brought the orders
    lag INTEGER NOT NULL
);

-- An entry's facts, as Parquet. See ledger/parts.py.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES entries,
    kind TEXT NOT NULL,
    block INTEGER NOT NULL,  -- of rows: all that any entry tells of one order is in one block
    days TEXT NOT NULL,      -- JSON: those that its rows may fall on, in any zone
    least_number TEXT,
    greatest_number TEXT,
    last_order INTEGER,
    packed BLOB NOT NULL
);
CREATE INDEX parts_by_kind ON parts (kind, block);

-- Goods as rows name them. A row holds the id, and each build finds its listing.
CREATE TABLE mentions (
    id INTEGER PRIMARY KEY,
    channel TEXT NOT NULL,
    sku TEXT NOT NULL,
    platform_id TEXT NOT NULL,
    barcode TEXT NOT NULL,
    name TEXT NOT NULL,
    size TEXT NOT NULL,
    colour TEXT NOT NULL,
    code INTEGER NOT NULL  -- a hash that is the same for one product in two exports of one order
);

-- The verdict that a source's rows are a mistake, since the entry `witness` has those days without them.
CREATE TABLE struck (
    source INTEGER NOT NULL REFERENCES sources,
    order_id INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    witness INTEGER NOT NULL REFERENCES entries,
    PRIMARY KEY (order_id, slot, source, witness)
) WITHOUT ROWID;

-- Small facts of notes: a stated value, a plan, a recurring expense or its stop. The newest of a key wins.
CREATE TABLE sayings (
    entry INTEGER NOT NULL REFERENCES entries,
    kind TEXT NOT NULL CHECK (kind IN ('stated', 'plan', 'recurring')),
    key TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE VIEW stated AS
SELECT key, value, max(entry) AS entry FROM sayings
WHERE kind = 'stated' AND entry IN (SELECT id FROM live_entries) GROUP BY key;

-- What the owner chose for a file with this header, as JSON, under a hash of the header. The newest holds.
CREATE TABLE remembered (header TEXT NOT NULL, choices TEXT NOT NULL, entry INTEGER NOT NULL REFERENCES entries);
