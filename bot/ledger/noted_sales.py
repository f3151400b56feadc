"""Finds the sales that a note has told of, and that a table may hold too."""

from collections import Counter
from collections.abc import Collection, Iterator

import polars as pl
from polars import col

from bot.ledger.crossings import Crossing
from bot.ledger.drafts import Draft
from bot.ledger.goods.statements import KEY
from bot.ledger.rows import THING, day, is_plain_sale
from bot.query.measures import counts
from bot.shop.names import MARKETPLACES

_VARIANTS = "SELECT key, variant, product FROM listings"


def noted_sales(draft: Draft, rows: pl.DataFrame, stored: pl.DataFrame, notes: Collection[int]) -> Iterator[Crossing]:
    """`notes` are sources. A note may have taken the catalogue's price, so the sums need not be equal."""
    noted = stored.filter(col("source").is_in(notes), is_plain_sale).with_columns(day=day)
    if noted.is_empty():
        return
    marketplaces = [key for key, name in draft.channels.names.items() if name in MARKETPLACES]
    counted = (col("status") == 0) | counts(col("status"))
    sales = rows.filter(is_plain_sale, counted, day.is_in(noted["day"].implode()), ~col("channel").is_in(marketplaces))
    if sales.is_empty():
        return
    sales, noted = (_with_goods(draft, side) for side in (sales.with_columns(day=day), noted))
    taken, found = Counter[int](), []
    for note in noted.iter_rows(named=True):
        alike = sales.filter(col("day") == note["day"], _is_like(note)).select("index", "quantity")
        wanted, shares = note["quantity"], Counter[int]()
        for index, quantity in alike.iter_rows():
            shares[index] = min(wanted, quantity - taken[index])
            wanted -= shares[index]
        if not wanted:
            taken += shares
            found.append(note["index"])
    if found:
        yield Crossing("also_noted", False, noted[found].select(THING), sales["source"][0])


def _with_goods(draft: Draft, rows: pl.DataFrame) -> pl.DataFrame:
    """Goods that no build has seen yet have no variant."""
    schema = {"key": pl.String, "variant": pl.Int64, "product": pl.Int64}
    listings = pl.DataFrame(draft.db.execute(_VARIANTS).fetchall(), schema, orient="row")
    mentions = draft.mentions.all.with_columns(KEY).join(listings, "key", "left")
    goods = mentions.select("variant", "product", col("name", "size").str.to_lowercase(), mention="id")
    rows = rows.select(*THING, "source", "day", "code", "quantity", "amount", col("mention").cast(pl.Int64))
    return rows.join(goods, "mention", "left", maintain_order="left").with_row_index()


def _is_like(note: dict[str, object]) -> pl.Expr:
    def is_equal(name: str) -> pl.Expr:
        return col(name).eq_missing(note[name]) if note[name] else pl.lit(False)

    may_be_its_size = (col("size") == "") | is_equal("size") | (not note["size"])
    is_named_alike = is_equal("product") | is_equal("code") | is_equal("name")
    is_unknown = col("variant").is_null()
    return is_equal("variant") | (is_named_alike & may_be_its_size) | (is_unknown & is_equal("amount"))
