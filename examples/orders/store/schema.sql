CREATE TABLE orders (
    number        INTEGER PRIMARY KEY,
    id            UUID NOT NULL UNIQUE,
    customer      TEXT NOT NULL,
    total         DECIMAL_TEXT NOT NULL,
    note          TEXT,
    placed_at     DATETIME NOT NULL,
    cancelled_at  DATETIME,
    cancel_reason TEXT
);
