"""The catalogue while an import changes it."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from bot.files.reading.cells import without_full_stop
from bot.files.rows import Listing
from bot.ledger.goods.services import is_service
from bot.shop.stored import DAY
from bot.shop.word_forms import fold


@dataclass
class _Product:
    id: int
    sku: str
    name: str
    category: int
    price: int | None = None
    stock: float | None = None
    service: bool = False
    name_is_listed: bool = False
    category_is_listed: bool = False


class NameTable:
    """Categories or channels: one id for a name, whatever its letter case."""

    def __init__(self, db: sqlite3.Connection, table: str) -> None:
        self._db, self._table = db, table
        self._ids: dict[str, int] = {
            without_full_stop(name): key for key, name in db.execute(f"SELECT id, name FROM {table}")
        }

    def id_of(self, name: str) -> int:
        if (key := without_full_stop(name)) not in self._ids:
            self._ids[key] = self._db.execute(f"INSERT INTO {self._table} (name) VALUES (?)", (name,)).lastrowid or 0
        return self._ids[key]


class Products:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._categories = db, NameTable(db, "categories")
        self._all = [_Product(*row) for row in db.execute("SELECT * FROM products ORDER BY id")]
        self._by_code = {fold(product.sku): product for product in self._all}
        self._by_name: dict[str, set[int]] = defaultdict(set)
        for product in self._all:
            self._by_name[fold(product.name)].add(product.id)
        self._by_digits = self._numbered()
        self._old_categories = [product.category for product in self._all]
        self._old_costs = self._costs()

    def sold(self, sku: str, name: str, category: str, is_paid_sale: bool) -> int:
        """Write-offs and refunds carry remarks such as "damaged" for a name, so only a paid sale renames."""
        namesakes = self._by_name.get(fold(name), set()) if name and not sku else set()
        product = self._coded(sku, name) if sku else self._by_code.get(fold(name))
        product = product or (self._all[min(namesakes) - 1] if len(namesakes) == 1 else self._new(sku or name, name))
        if name and is_paid_sale and not product.name_is_listed:
            self._rename(product, name)
        if category and not product.category_is_listed:
            product.category = self._categories.id_of(category)
        return product.id

    def named(self, code_or_name: str) -> int:
        known = self._coded(code_or_name, "")
        return known.id if known else self.sold("", code_or_name, "", is_paid_sale=False)

    def begin_table(self) -> None:
        """007 and 7 may be one product in two tables, and are two products in one."""
        self._by_digits = self._numbered()

    def list_all(self, listings: Iterable[Listing]) -> tuple[int, int]:
        """Returns how many products were listed, and how many of them are new."""
        listed, known = set(), len(self._all)
        costs: dict[int, dict[int, int]] = defaultdict(dict)
        for listing in listings:
            for product in self._meant_by(listing):
                self._update(product, listing)
                listed.add(product.id)
                if listing.cost is not None:
                    costs[product.id][(listing.cost_from or 0) // DAY * DAY] = listing.cost
        for key, dated in costs.items():
            if 0 in dated:  # a cost with no date is the cost for all time
                self._db.execute("DELETE FROM costs WHERE product = ?", (key,))
            self._db.executemany("REPLACE INTO costs VALUES (?, ?, ?)", [(key, *pair) for pair in dated.items()])
        return len(listed), len(self._all) - known

    def save(self) -> int | None:
        """Returns the moment from which a changed category or cost outdates the ready sums, if one does."""
        rows = (tuple(vars(product).values()) for product in self._all)
        self._db.executemany("REPLACE INTO products VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        if any(old != product.category for old, product in zip(self._old_categories, self._all, strict=False)):
            return 0
        changed = self._costs() ^ self._old_costs
        return min((since for key, since, _ in changed if key <= len(self._old_categories)), default=None)

    def _costs(self) -> set[tuple[int, int, int]]:
        return set(self._db.execute("SELECT product, since, cost FROM costs"))

    def _coded(self, sku: str, name: str) -> _Product | None:
        """A product that was known by its name alone takes the first code that comes with that name."""
        uncoded = self._by_code.get(fold(name)) if name else None
        if fold(sku) not in self._by_code and uncoded and fold(uncoded.sku) == fold(uncoded.name):
            self._by_code[fold(sku)] = self._by_code.pop(fold(name))
            uncoded.sku = sku
        return self._by_code.get(fold(sku)) or self._without_zeros(sku, name)

    def _numbered(self) -> dict[str, list[_Product]]:
        found = defaultdict(list)
        for product in self._all:
            if product.sku.isdecimal():
                found[product.sku.lstrip("0")].append(product)
        return found

    def _without_zeros(self, sku: str, name: str) -> _Product | None:
        """A spreadsheet saves 007 as 7."""
        alike = self._by_digits.get(sku.lstrip("0"), []) if sku.isdecimal() else []
        is_same = len(alike) == 1 and (not name or alike[0].name == alike[0].sku or fold(name) == fold(alike[0].name))
        return alike[0] if is_same else None

    def _meant_by(self, listing: Listing) -> list[_Product]:
        """A name with no code stands for every product so named, such as all the sizes of one shirt."""
        code, name = listing.sku or listing.name, listing.name
        namesakes = self._by_name.get(fold(name), set()) if not listing.sku else set()
        return [self._all[key - 1] for key in sorted(namesakes)] or [self._coded(code, name) or self._new(code, name)]

    def _update(self, product: _Product, listing: Listing) -> None:
        if listing.name and listing.sku:
            self._rename(product, listing.name)
            product.name_is_listed = True
        if listing.category:
            product.category, product.category_is_listed = self._categories.id_of(listing.category), True
        for field in ("price", "stock", "service"):
            if (value := getattr(listing, field)) is not None:
                setattr(product, field, value)

    def _new(self, sku: str, name: str) -> _Product:
        product = _Product(len(self._all) + 1, sku, name or sku, self._categories.id_of(""))
        product.service = not sku or is_service(product.name)
        self._all.append(product)
        self._by_code[fold(sku)] = product
        self._by_name[fold(product.name)].add(product.id)
        return product

    def _rename(self, product: _Product, name: str) -> None:
        self._by_name[fold(product.name)].discard(product.id)
        self._by_name[fold(name)].add(product.id)
        if product.name == product.sku != name:
            product.service = product.service or is_service(name)
        product.name = name
