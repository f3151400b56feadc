"""The built goods read back, for what is made from them: a note's facts, proposed links and the workbook."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.files.goods.facts import CODE_SEPARATOR
from bot.ledger.goods.statements import Cut
from bot.shop.attributes import colour_key
from bot.shop.word_forms import fold


class StoredListing(NamedTuple):
    channel: str
    sku: str
    platform_id: str
    barcode: str
    name: str
    size: str
    colour: str
    is_sold: bool

    @property
    def code(self) -> str:
        return self.sku or self.platform_id or self.barcode or self.name

    @property
    def identity(self) -> dict[str, object]:
        """As a row of GOODS that is this very listing, and renames nothing."""
        fields = {name: value for name, value in self._asdict().items() if name != "is_sold"}
        return fields | {"name": "" if self.sku or self.platform_id or self.barcode else self.name}

    @property
    def spellings(self) -> set[str]:
        return {fold(text) for text in (self.sku, self.platform_id, self.barcode, self.name) if text}


@dataclass(eq=False)
class StoredVariant:
    id: int
    size: str
    colour: str
    listings: list[StoredListing] = field(default_factory=list)  # the sold ones first

    @property
    def cut(self) -> Cut:
        return Cut(self.size, colour_key(self.colour))

    @property
    def identity(self) -> dict[str, object]:
        return self.listings[0].identity

    @property
    def channels(self) -> set[str]:
        return {listing.channel for listing in self.listings} - {""}


@dataclass(eq=False)
class StoredModel:
    id: int
    name: str
    brand: str
    is_named: bool
    is_parted: bool
    variants: list[StoredVariant] = field(default_factory=list)


def models_with(db: sqlite3.Connection, variants: Sequence[int] | None = None) -> list[StoredModel]:
    """The models of these variants, whole. By default, all but the services."""
    chosen = "SELECT id FROM products WHERE NOT service AND ? IS NOT NULL"
    if variants is not None:
        chosen = "SELECT product FROM variants WHERE id IN (SELECT value FROM json_each(?))"

    def rows(columns: str, table: str, product: str, order: str) -> sqlite3.Cursor:
        sql = f"SELECT {columns} FROM {table} WHERE {product} IN ({chosen}) ORDER BY {order}"
        return db.execute(sql, [json.dumps(list(variants or ()))])

    models = {row[0]: StoredModel(*row) for row in rows("id, name, brand, is_named, is_parted", "products", "id", "id")}
    found = {}
    for product, key, size, colour in rows("product, id, size, colour", "variants", "product", "id"):
        found[key] = StoredVariant(key, size, colour)
        models[product].variants.append(found[key])
    columns = "variant, key, sku, platform_id, barcode, name, size, colour, is_sold"
    for variant, key, *fields in rows(columns, "listings", "product", "is_sold DESC, id"):
        found[variant].listings.append(StoredListing(key.partition("\t")[0], *fields))
    return list(models.values())


def linking_row(model: str, variants: Sequence[StoredVariant], colour: str = "") -> dict[str, object]:
    """A row of GOODS that makes these one variant of that model."""
    listings = [listing for variant in variants for listing in variant.listings]
    first, *rest = dict.fromkeys(code for listing in listings for code in (listing.code, listing.barcode) if code)
    return {
        "model": model,
        "sku": first,
        "codes": CODE_SEPARATOR.join(rest),
        "size": next((variant.size for variant in variants if variant.size), ""),
        "colour": colour or next((variant.colour for variant in variants if variant.colour), ""),
    }
