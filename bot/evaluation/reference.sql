-- Views for the questions' expected figures. They read the base tables only, so that a mistake in the bot's own
-- view or sums cannot reach both sides of the comparison. Money is in ten-thousandths; a day is an ISO date.

-- A charge that belongs to no product has the product 0, and a join with `products` must not lose it.
CREATE TEMP VIEW products AS
SELECT id, sku, name, category, price, stock, service, brand FROM main.products
UNION ALL SELECT 0, '', '', 0, NULL, NULL, 1, '';

-- Every line of an order that counts: kind 0 is a sale, 1 a refund, 2 a fee alone, as is an expense of a fee's kind.
-- A refund's amount and quantity are negative, so sum(amount) is revenue and sum(quantity) is units.
CREATE TEMP VIEW sold AS
SELECT date(l.at, 'unixepoch') AS day, l.at, l.order_id, l.kind, l.quantity, l.amount, l.discount, l.fee,
    l.product AS product_id, coalesce(p.sku, '') AS sku, coalesce(p.name, '') AS product,
    coalesce(p.service, 1) AS service,
    c.id AS category_id, c.name AS category, ch.name AS channel,
    coalesce(
        l.cost,
        CASE WHEN l.kind = 2 AND l.product = 0 THEN 0 END,
        -- A refund takes its cost from the sale it undoes; a fee's is known if any of its order's is.
        CASE WHEN l.kind <> 0 THEN (
            SELECT max(sale.cost) FROM lines sale
            WHERE sale.at = o.at AND sale.order_id = o.id
                AND (l.kind = 2 OR (sale.kind = 0 AND sale.variant = l.variant))
        ) END,
        (SELECT cost FROM costs WHERE (product, variant) = (l.product, l.variant) AND since <= coalesce(o.at, l.at)
         ORDER BY since DESC LIMIT 1)
    ) AS unit_cost
FROM lines l
CROSS JOIN orders o ON o.id = l.order_id  -- CROSS keeps `lines` the outer loop: one pass, in stored order
LEFT JOIN main.products p ON p.id = l.product
JOIN categories c ON c.id = coalesce(p.category, 0)
JOIN channels ch ON ch.id = o.channel
WHERE coalesce(l.status, o.status) BETWEEN 2 AND 5
UNION ALL
SELECT date(e.day * 86400, 'unixepoch'), e.day * 86400, NULL, 2, 0, 0, 0, e.amount,
    e.product, coalesce(p.sku, ''), coalesce(p.name, ''), coalesce(p.service, 0), c.id, c.name, ch.name, 0
FROM expenses e
LEFT JOIN main.products p ON p.id = e.product
LEFT JOIN categories c ON c.id = p.category
LEFT JOIN channels ch ON ch.id = e.channel
WHERE e.kind <> 'expenses';

-- Profit is NULL on a line of unknown cost, so sum(profit) leaves that line out.
CREATE TEMP VIEW earned AS
SELECT *, amount - quantity * unit_cost - fee AS profit FROM sold;

-- Orders of every status, without those known only by a refund or a fee.
CREATE TEMP VIEW placed AS
SELECT number, at, amount,
    CASE status
        WHEN 1 THEN 'new' WHEN 2 THEN 'paid' WHEN 3 THEN 'packing'
        WHEN 4 THEN 'shipped' WHEN 5 THEN 'delivered' WHEN 6 THEN 'cancelled'
    END AS status,
    status <= 4 AS in_progress
FROM orders
WHERE at IS NOT NULL;

-- Each customer, on the day of their first counted order.
CREATE TEMP VIEW newcomers AS
SELECT customer, date(min(at), 'unixepoch') AS day
FROM orders
WHERE status BETWEEN 2 AND 5 AND customer IS NOT NULL AND at IS NOT NULL
GROUP BY customer;

-- Views and carts. The code is in its folded form, which for the demo's codes is lower case.
CREATE TEMP VIEW interest AS
SELECT date(day * 86400, 'unixepoch') AS day, sku, views, carts FROM analytics.events;

-- The days that the sales and the views cover. Inside them nothing is 0; outside them it is no data.
CREATE TEMP VIEW sales_span AS
SELECT date(min(first_day) * 86400, 'unixepoch') AS first_day, date(max(last_day) * 86400, 'unixepoch') AS last_day
FROM channels;

CREATE TEMP VIEW interest_span AS
SELECT date(first_day * 86400, 'unixepoch') AS first_day, date(last_day * 86400, 'unixepoch') AS last_day
FROM analytics.about;
