-- Copies what the owner stored from the attached file `old`. Its fees stay of no known kind.

INSERT INTO main.about (kind, currency, timezone, imported_at, has_costs, has_customers, revision, salt)
SELECT kind, currency, timezone, imported_at, has_costs, has_customers, revision, salt FROM old.about;

INSERT INTO main.channels (id, name, first_day, last_day, imported_at)
SELECT id, name, first_day, last_day, (SELECT imported_at FROM old.about) FROM old.channels;

INSERT INTO main.categories SELECT * FROM old.categories;
INSERT INTO main.products SELECT * FROM old.products;
INSERT INTO main.costs SELECT * FROM old.costs;
INSERT INTO main.remembered SELECT * FROM old.remembered;
INSERT INTO main.customers SELECT * FROM old.customers;

INSERT INTO main.orders (id, channel, number, status, at, amount, customer, is_first) SELECT * FROM old.orders;

INSERT INTO main.lines (at, order_id, position, kind, product, quantity, amount, discount, fee, cost)
SELECT * FROM old.lines;
