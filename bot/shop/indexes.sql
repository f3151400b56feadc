-- Apart from the schema because a first import builds them faster after its rows than along with them.
CREATE INDEX IF NOT EXISTS orders_by_number ON orders (number);
CREATE INDEX IF NOT EXISTS orders_by_status ON orders (status, at, amount);
CREATE INDEX IF NOT EXISTS orders_of_customer ON orders (customer, at, status) WHERE customer NOT NULL;
