"""The orders and lines of format 1 or 2, as the rows of coarse sources."""

import sqlite3
from collections.abc import Iterator

import polars as pl
from polars import col

from bot.ledger.admitting import NewEntry
from bot.ledger.coverage import Claim, save_claims
from bot.ledger.migration.old_coverage import inferred_coverage
from bot.ledger.names import MENTIONED
from bot.ledger.order_numbers import with_bare_numbers
from bot.ledger.rows import LOST_IDENTITY, ROWS, completed, day, is_sale, joined, slots_of, without_defaults
from bot.ledger.sources import Source, end_of, facets_of, mask_of, next_source_id, save_source
from bot.ledger.sql import selected
from bot.shop.stored import DAY, FEE_KINDS, QUANTITY_SCALE, STATUS_CODES

_DAYS_AT_ONCE = 10
_IN_BOTH = f"""l.at, l.order_id, l.kind, l.product, CAST(round(l.quantity * {QUANTITY_SCALE}) AS INTEGER) AS quantity,
l.amount, l.discount, l.fee, l.cost, o.channel, o.number, coalesce(o.customer, 0) AS customer,
o.status AS order_status"""
_COLUMNS = {
    1: f"{_IN_BOTH}, o.status, 0 AS entry, 0 AS file, 0 AS facets, 0 AS is_settled",
    2: f"""{_IN_BOTH}, coalesce(l.status, o.status) AS status, l.entry, iif(l.source, l.source, o.source) AS file,
        o.facets, o.is_settled, o.region, o.coupon, l.paid, {", ".join(f"l.{kind}" for kind in FEE_KINDS)}""",
}
# A charge of no order was given a number made of its day. Format 1 did so with every charge of Wildberries.
_has_a_made_up_number = col("number").str.contains(r"^(?:Wildberries|Ozon) [0-9]{5}$") | (
    (col("file") == 0) & col("number").str.contains(r"\D [0-9]{5} .* -?[0-9]+$")
)
_SHIPPING = [STATUS_CODES[status] for status in ("packing", "shipped", "delivered")]
_OF_A_SOURCE = ("channel", "file", "facets", "is_settled")


class OldOrders:
    def __init__(self, old: sqlite3.Connection, entry: NewEntry, version: int) -> None:
        self._old, self._entry, self._draft, self._version = old, entry, entry.draft, version

    def copy(self) -> None:
        rows = joined(list(self._batches()))
        claims = self._stored_claims()
        if rows.is_empty():
            save_claims(self._draft.db, self._entry.id, claims)
            return
        if self._version == 1:
            rows, claims = inferred_coverage(rows)
        shipping = set(rows.filter(col("order_status").is_in(_SHIPPING), is_sale)["channel"])
        for claim in claims:
            if claim.channel in shipping and "cancellations" in claim.facets and not claim.is_whole:
                claim.facets.add("shipping")
        save_claims(self._draft.db, self._entry.id, claims)
        ships = col("channel").is_in(shipping) & (col("facets") & mask_of(["cancellations"]) != 0)
        rows = _with_lists_of_settled(rows.with_columns(facets=col("facets") | ships * mask_of(["shipping"])))
        self._draft.parts.add_rows(self._entry.id, self._identified(self._with_sources(rows)))
        channels = [self._draft.channels.names[key] for key in rows["channel"].unique().sort()]
        first, last = rows.select(day.min().alias("first"), day.max()).row(0)
        self._entry.describe(first, last, channels)

    def _batches(self) -> Iterator[pl.DataFrame]:
        products = selected(self._old, "SELECT id AS product, sku, name FROM products WHERE sku != ''", texts=MENTIONED)
        query = f"""SELECT {_COLUMNS[self._version]} FROM lines l CROSS JOIN orders o ON o.id = l.order_id
            WHERE l.at >= ? AND l.at < ?"""
        following = "SELECT min(at) FROM lines WHERE at >= ?"
        end = -(1 << 62)
        while (start := self._old.execute(following, (end,)).fetchone()[0]) is not None:
            end = start + _DAYS_AT_ONCE * DAY
            lines = selected(self._old, query, start, end, texts=["number"])
            goods = lines.select("product", "channel").unique().join(products, "product")
            named = goods.with_columns(
                col("channel").replace_strict(self._draft.channels.names, return_dtype=pl.String),
                **{name: pl.lit("") for name in MENTIONED if name not in goods},
            )
            goods = goods.select("product", "channel", mention=self._draft.mentions.ids_of(named))
            lines = lines.join(goods, ["product", "channel"], "left", maintain_order="left").drop("product")
            lines = lines.with_columns(col("mention").fill_null(0))
            lines = lines.cast({name: field.type for name, field in ROWS.items() if name in lines})
            others = lines.drop(ROWS, strict=False)
            yield without_defaults(with_bare_numbers(lines)).hstack(others)

    def _stored_claims(self) -> list[Claim]:
        query = "SELECT channel, first_day, last_day, facets, is_whole, lag FROM sources"
        return [
            Claim(channel, first * DAY, end_of(last), facets_of(mask), is_whole, lag)
            for channel, first, last, mask, is_whole, lag in (self._old.execute(query) if self._version > 1 else ())
        ]

    def _with_sources(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A source for each old file, or several where its orders differ in what is known of them."""
        query = f"SELECT id, first_day, last_day FROM sources WHERE is_whole AND facets & {mask_of(['sales'])}"
        reports = {key: days for key, *days in self._old.execute(query)} if self._version > 1 else {}
        groups = rows.group_by(_OF_A_SOURCE).agg(first=col("at").min(), last=col("at").max()).sort(_OF_A_SOURCE)
        groups = groups.with_row_index("source", next_source_id(self._draft.db))
        for key, channel, file, facets, is_settled, first, newest in groups.iter_rows():
            last = newest if facets & mask_of(["times"]) else end_of(newest // DAY)
            if file in reports:
                first, last = reports[file][0] * DAY, end_of(reports[file][1])
            is_money_report = bool(file in reports or is_settled)
            source = Source(
                key,
                self._entry.id,
                channel,
                "orders",
                last,
                first,
                last,
                newest,
                facets,
                is_money_report,
                bool(is_settled),
                is_coarse=True,
            )
            save_source(self._draft.db, source)
        return rows.drop("source").join(groups.select("source", *_OF_A_SOURCE), _OF_A_SOURCE, maintain_order="left")

    def _identified(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The old hashes tell a money report's rows apart, and match nothing that is read today."""
        told_apart = pl.when(_has_a_made_up_number).then(-1 - pl.int_range(pl.len())).otherwise("entry")
        rows = rows.with_columns(
            identity=pl.when(told_apart != 0).then(told_apart.cast(pl.String)).otherwise(pl.lit(""))
        )
        return rows.with_columns(
            slot=slots_of(rows, self._draft.mentions.codes()),
            identity=pl.when(col("identity") != "").then(pl.lit(LOST_IDENTITY)).otherwise("identity"),
            number=pl.when(_has_a_made_up_number).then(pl.lit("")).otherwise("number"),
            bare_number=pl.when(~_has_a_made_up_number).then("bare_number"),
        )


def _with_lists_of_settled(rows: pl.DataFrame) -> pl.DataFrame:
    """A money report's sales took the place of a list's, whose status stayed. A row with no money keeps that."""
    is_settled = (col("is_settled") == 1) & is_sale
    listed = rows.filter(is_settled, col("status") != col("order_status")).unique("order_id", maintain_order=True)
    kept = listed.select("order_id", "number", "bare_number", "channel", "at", "file", "facets", "order_status")
    kept = completed(kept.with_columns(status=col("order_status").cast(pl.Int8), entry=0, is_settled=0))
    return pl.concat([rows.with_columns(is_settled=is_settled.cast(pl.Int64)), kept], how="diagonal_relaxed")
