"""The small numbers that stand for texts in the ledger's rows."""

import hashlib
import sqlite3
from functools import cached_property

import polars as pl
from polars import col

from bot.files.reading.cells import without_full_stop
from bot.ledger.sql import insert, selected
from bot.shop.word_forms import fold

MENTIONED = ("channel", "sku", "platform_id", "barcode", "name", "size", "colour")


class NameIds:
    """One id for a name, whatever its letter case."""

    def __init__(self, db: sqlite3.Connection, table: str) -> None:
        self._db, self._table = db, table

    @cached_property
    def names(self) -> dict[int, str]:
        return {0: ""} | dict(self._db.execute(f"SELECT id, name FROM {self._table}"))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {without_full_stop(name): key for key, name in self.names.items()}

    def id_of(self, name: str) -> int:
        if (folded := without_full_stop(name)) not in self._ids:
            key = self._db.execute(f"INSERT INTO {self._table} (name) VALUES (?)", (name,)).lastrowid or 0
            self._ids[folded], self.names[key] = key, name
        return self._ids[folded]

    def ids_of(self, names: pl.Series, *, if_empty: str = "") -> pl.Expr:
        ids = {name: self.id_of(name or if_empty) for name in names.unique(maintain_order=True)}
        if len(ids) == 1:
            return pl.lit(min(ids.values()), pl.UInt32)
        return pl.lit(names).replace_strict(ids, return_dtype=pl.UInt32)


class Mentions:
    """Goods as rows name them. 0 is none."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.all = selected(db, "SELECT * FROM mentions", texts=MENTIONED)

    def ids_of(self, goods: pl.DataFrame) -> pl.Series:
        wanted = goods.select(MENTIONED)
        names_goods = pl.any_horizontal(col("sku", "platform_id", "barcode", "name") != "")
        new = wanted.filter(names_goods).unique(maintain_order=True).join(self.all, MENTIONED, "anti")
        if not new.is_empty():
            codes = pl.Series([_code(sku or name) for sku, name in new.select("sku", "name").iter_rows()])
            first = max(self.all["id"], default=0) + 1
            new = new.with_columns(id=pl.int_range(first, first + len(new)), code=codes).select(self.all.columns)
            insert(self._db, "mentions", new)
            self.all = pl.concat([self.all, new])
        return wanted.join(self.all, MENTIONED, "left", maintain_order="left")["id"].fill_null(0).cast(pl.UInt32)

    def of_rows(self, values: pl.Series) -> pl.Expr:
        """For each row, the value of its mention. `values` are in the order of `all`."""
        by_id = pl.zeros(int(self.all.select(col("id").max()).item() or 0) + 1, values.dtype, eager=True)
        return pl.lit(by_id.scatter(self.all["id"], values) if len(values) else by_id).gather(col("mention"))

    def codes(self) -> pl.Expr:
        return self.of_rows(self.all["code"])

    def described(self, rows: pl.DataFrame) -> pl.DataFrame:
        """With `code`, and `detail`: how much the mention tells of which variant it is."""
        detail = self.all.select(pl.sum_horizontal(col("size", "colour", "barcode") != "").cast(pl.Int8)).to_series()
        return rows.with_columns(code=self.codes(), detail=self.of_rows(detail))


def _code(sku: str) -> int:
    """A spreadsheet saves 007 as 7."""
    bare = sku.lstrip("0") if sku.isdecimal() else fold(sku)
    return int.from_bytes(hashlib.blake2b(bare.encode(errors="replace"), digest_size=6).digest())
