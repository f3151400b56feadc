"""The products, costs and stock of format 1 or 2, as facts of goods."""

import sqlite3
from collections.abc import Iterator

import polars as pl

from bot.files.goods.facts import goods_frame
from bot.shop.stored import DAY, QUANTITY_SCALE

_PRODUCTS = """SELECT p.id, sku, p.name, c.name, price, stock, service, name_is_listed, category_is_listed
FROM products p JOIN categories c ON c.id = p.category WHERE sku != '' ORDER BY p.id"""
_SOLD = f"""SELECT l.product, c.name, max(l.at) / {DAY} FROM lines l CROSS JOIN orders o ON o.id = l.order_id
JOIN channels c ON c.id = o.channel GROUP BY l.product, o.channel"""


def goods_of(old: sqlite3.Connection) -> pl.DataFrame:
    return goods_frame(row | {"row": place} for place, row in enumerate(_facts(old), 1))


def _facts(old: sqlite3.Connection) -> Iterator[dict[str, object]]:
    """A name or a category that came with the orders is not the owner's word, and later orders may change it."""
    sold = old.execute(_SOLD).fetchall()
    are_sold, described = {key for key, *_ in sold}, {}
    for key, sku, name, category, price, stock, service, name_is_listed, category_is_listed in old.execute(_PRODUCTS):
        described[key] = {"sku": sku, "name": name, "category": category}
        listed = {"sku": sku, "price": price, "service": bool(service) if service or name_is_listed else None}
        listed |= {"name": name} if name_is_listed or key not in are_sold else {}
        listed |= {"category": category} if category_is_listed or key not in are_sold else {}
        if price is not None or service or name_is_listed or category_is_listed or key not in are_sold:
            yield listed
        if stock is not None:
            yield {"fact": "count", "sku": sku, "quantity": round(stock * QUANTITY_SCALE)}
    for key, since, cost in old.execute("SELECT product, since, cost FROM costs"):
        if key in described:
            yield {"sku": described[key]["sku"], "cost": cost, "cost_from": since // DAY or None}
    for key, channel, day in sold:
        if key in described:
            yield described[key] | {"fact": "sold", "channel": channel, "day": day}
