CREATE TABLE parts (
    id       INTEGER PRIMARY KEY,
    name     TEXT    NOT NULL,
    category TEXT    NOT NULL,
    price    REAL    NOT NULL,
    stock    INTEGER NOT NULL
);

INSERT INTO parts VALUES
    (1, 'Hex bolt M6', 'fastener', 0.12, 340),
    (2, 'Hex nut M6', 'fastener', 0.05, 8),
    (3, 'Ball bearing 608', 'bearing', 1.4, 26),
    (4, 'Needle bearing 1010', 'bearing', 2.25, 3),
    (5, 'O-ring 12 mm', 'seal', 0.3, 75),
    (6, 'Shaft seal 20 mm', 'seal', 3.1, 0);
