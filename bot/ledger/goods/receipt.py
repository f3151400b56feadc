"""What the receipt says of new facts of goods, once they are built in."""

import sqlite3
from collections.abc import Iterator
from decimal import Decimal

import polars as pl
from polars import col

from bot.files.goods.asking import some
from bot.files.goods.places import place_named
from bot.ledger.goods.statements import KEY
from bot.shop.stored import QUANTITY_SCALE, to_date
from bot.shop.word_forms import fold
from bot.words.wording import Wording

_LISTINGS = """SELECT key, variant, product, product IN (SELECT product FROM listings WHERE is_sold) FROM listings"""
_NAMES = "SELECT name FROM listings UNION SELECT name FROM products UNION SELECT sku FROM listings"
_UNCOSTED = """
SELECT name FROM products WHERE NOT service AND id IN (
    SELECT product FROM listings WHERE is_sold AND variant NOT IN (SELECT variant FROM costs)) ORDER BY name"""


def lines(db: sqlite3.Connection, new: pl.DataFrame, say: Wording) -> list[str]:
    told = new.filter(col("fact") != "sold")
    if told.is_empty():
        return []
    schema = {"key": pl.String, "variant": pl.Int64, "product": pl.Int64, "is_sold": pl.Int8}
    listings = pl.DataFrame(db.execute(_LISTINGS).fetchall(), schema, orient="row")
    told = told.with_columns(KEY).join(listings, "key", "left", maintain_order="left")
    has_sales = bool(listings["is_sold"].sum())
    return [
        *_listed(db, told.filter(col("fact") == "listed"), say, has_sales=has_sales),
        *_counted(told.filter(col("fact") == "count"), say),
        *_bought(told.filter(col("fact") == "purchase"), say),
        *(_unsold(told.filter(col("is_sold") == 0), say) if has_sales else ()),
    ]


def _listed(db: sqlite3.Connection, rows: pl.DataFrame, say: Wording, *, has_sales: bool) -> Iterator[str]:
    if (linked := rows.filter(col("model") != "", col("variant").is_not_null())).height:
        yield say("goods.receipt.models", models=linked["product"].n_unique(), variants=linked["variant"].n_unique())
    costs = rows.filter(col("cost").is_not_null())
    if costs.is_empty():
        if rows.height and linked.is_empty():
            yield say("goods.receipt.listed", rows=rows.height)
        return
    known = {fold(name) for (name,) in db.execute(_NAMES)} | {
        fold(s) for (s,) in db.execute("SELECT sku FROM products")
    }
    matched = set(costs.filter(col("variant").is_not_null())["row"])
    unlisted = costs.filter(col("variant").is_null()).select("row", "sku", "name").iter_rows()
    waiting = {row: sku or name for row, sku, name in unlisted if row not in matched and fold(sku or name) not in known}
    if taken := costs.select("row", "entry" if "entry" in costs.columns else "fact").n_unique() - len(waiting):
        yield say("goods.receipt.costs", rows=taken)
    if waiting:
        yield say("goods.receipt.waiting", rows=len(waiting), names=some(waiting.values()))
    if has_sales and (uncosted := [name for (name,) in db.execute(_UNCOSTED)]):
        yield say("goods.receipt.uncosted", count=len(uncosted), names=some(uncosted))


def _counted(rows: pl.DataFrame, say: Wording) -> Iterator[str]:
    if rows.is_empty():
        return
    rows = rows.with_columns(
        place=col("place").replace({place: place_named(place) for place in rows["place"].unique()})
    )
    # Of several counts of one place, the latest is its stock.
    occasion = col("day").fill_null(1 << 30) * (1 << 32) + (col("entry") if "entry" in rows.columns else 0)
    latest = rows.filter(occasion == occasion.max().over("place"))
    sums = latest.group_by("place", maintain_order=True).agg(col("quantity").sum(), col("day").max())
    yield say(
        "goods.receipt.counts",
        places=some(
            say(
                "goods.receipt.place_on_day" if day else "goods.receipt.place",
                place=say.place(place),
                units=_units(quantity, say),
                day=day and to_date(day),
            )
            for place, quantity, day in sums.iter_rows()
        ),
    )


def _bought(rows: pl.DataFrame, say: Wording) -> Iterator[str]:
    for is_expected, key in ((False, "came"), (True, "expected")):
        if quantity := rows.filter(col("is_expected") == is_expected)["quantity"].sum():
            yield say(f"goods.receipt.{key}", units=_units(int(quantity), say))
    if rows.filter(col("cost").is_not_null(), col("day").is_not_null() | ~col("is_expected")).height:
        yield say("goods.receipt.purchase_costs")


def _unsold(rows: pl.DataFrame, say: Wording) -> Iterator[str]:
    if rows.height:
        names = rows.unique("product", keep="first", maintain_order=True).select("name", "sku", "barcode")
        shown = some(next(filter(None, row), "") for row in names.iter_rows())
        yield say("goods.receipt.unsold", count=names.height, names=shown)


def _units(quantity: int, say: Wording) -> str:
    return say.number(Decimal(quantity) / QUANTITY_SCALE)
