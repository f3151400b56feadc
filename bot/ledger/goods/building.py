"""Writes the tables of shop/goods.sql from the entries' facts, and tells the build what it needs of them."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl
from polars import col

from bot.files.goods.places import place_named
from bot.files.reading.cells import without_full_stop
from bot.ledger.goods.costs import costs_of
from bot.ledger.goods.counts import Counts, Place, Places, day_of
from bot.ledger.goods.describing import Colours, described
from bot.ledger.goods.models import ResolvedGoods
from bot.ledger.goods.purchases import purchases_of, transfers_of
from bot.ledger.goods.statements import KEY, Statement, distilled
from bot.ledger.goods.statements import sold as sold
from bot.ledger.goods.variants import JoinedVariant
from bot.shop.names import MARKETPLACES
from bot.shop.stored import DAY, QUANTITY_SCALE

_RULES = 3  # raise it when the same facts come to other goods, so that stored shops are resolved again
_TABLES = (
    *("categories", "products", "variants", "listings", "costs"),
    *("places", "counts", "purchases", "write_offs", "goods_built"),
)
_WRITTEN_OFF = f"SELECT variant, day, CAST(round(quantity * {QUANTITY_SCALE}) AS INTEGER) FROM write_offs"
_COSTS_OF_LISTINGS = "SELECT l.id, c.since, c.cost FROM listings l JOIN costs c USING (product, variant)"


@dataclass(frozen=True)
class BuiltGoods:
    ids: dict[str, int]  # of listings, by their keys
    listings: pl.DataFrame  # listing, variant, product; a row at the place of each id
    costs: pl.DataFrame  # listing, since, cost
    recosted: pl.DataFrame  # listing, since: its cost is not what the last build had, from that moment
    write_offs: pl.DataFrame  # listing, day, quantity

    @property
    def recosted_since(self) -> int | None:
        return min(self.recosted["since"], default=None)

    def listing_ids(self, rows: pl.DataFrame) -> pl.Series:
        """0 for a row that names no goods."""
        return rows.select(KEY.replace_strict(self.ids, default=0, return_dtype=pl.UInt32).alias("listing")).to_series()

    def unit_costs(self, listing: pl.Series, at: pl.Series) -> pl.Series:
        """Null where none is known."""
        if self.costs.is_empty():
            return pl.repeat(None, len(listing), dtype=pl.Int64, eager=True).alias("cost")
        # Listing and day as one sorted number, so that the lines need no sorting.
        steps = self.costs["listing"] * (1 << 32) + self.costs["since"] // DAY
        wanted = listing.cast(pl.Int64) * (1 << 32) + (at.cast(pl.Int64) // DAY).clip(lower_bound=0)
        found = self.costs[(steps.search_sorted(wanted, side="right").cast(pl.Int64) - 1).clip(lower_bound=0)]
        is_its_own = (col("listing") == listing) & (col("since") <= at.clip(lower_bound=0))
        return found.select(pl.when(is_its_own).then("cost")).to_series()


def build_goods(db: sqlite3.Connection, facts: pl.DataFrame, channel_id: Callable[[str], int]) -> BuiltGoods:
    """`facts` are the GOODS rows of all entries, with `entry` and `as_of`."""
    essence, old_ids, old_costs = distilled(facts), _ids(db), set(db.execute(_COSTS_OF_LISTINGS))
    ids, costs = old_ids, old_costs
    if (digest := _digest(essence, channel_id)) not in {built for (built,) in db.execute("SELECT * FROM goods_built")}:
        goods = ResolvedGoods(essence)
        ids = _numbered(goods, facts, old_ids)
        _write(db, _Tables(goods, ids, channel_id).rows | {"goods_built": [(digest,)]})
        costs = set(db.execute(_COSTS_OF_LISTINGS))
    known = set(old_ids.values())
    changed = _frame((step[:2] for step in costs ^ old_costs if step[0] in known), "listing", "since")
    links = _frame(db.execute("SELECT id, variant, product FROM listings"), "listing", "variant", "product")
    every = pl.select(listing=pl.int_range(max(ids.values(), default=0) + 1))
    return BuiltGoods(
        ids=ids,
        listings=every.join(links, "listing", "left", maintain_order="left").fill_null(0).cast(pl.UInt32),
        costs=_frame(costs, "listing", "since", "cost").sort("listing", "since"),
        recosted=changed.group_by("listing").min(),
        write_offs=_frame(db.execute(_WRITTEN_OFF), "listing", "day", "quantity"),
    )


def _ids(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT key, id FROM listings"))


def _digest(essence: pl.DataFrame, channel_id: Callable[[str], int]) -> str:
    """Of all that the tables are made from, so that most builds need not make them again."""
    marketplaces = set(map(place_named, essence["place"].unique())).intersection(MARKETPLACES)
    channels = [(name, channel_id(name)) for name in sorted({*essence["channel"].unique(), *marketplaces} - {""})]
    return hashlib.sha256(f"{_RULES}{channels}{essence.write_csv()}".encode()).hexdigest()


def _write(db: sqlite3.Connection, tables: dict[str, list[tuple[Any, ...]]]) -> None:
    for name in _TABLES:
        db.execute(f"DELETE FROM {name}")
        if rows := tables.get(name):
            db.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _frame(rows: Iterable[tuple[int, ...]], *names: str) -> pl.DataFrame:
    return pl.DataFrame(list(rows), dict.fromkeys(names, pl.Int64), orient="row")


def _numbered(goods: ResolvedGoods, facts: pl.DataFrame, old_ids: dict[str, int]) -> dict[str, int]:
    """A new listing takes the next id, in the order in which they came."""
    keys = {key for variant in goods.model_of for key in variant.listings}
    ids = {key: old_ids[key] for key in keys & old_ids.keys()}
    if len(ids) < len(keys):
        in_order = facts.sort("entry", maintain_order=True).select(KEY.unique(maintain_order=True)).to_series()
        new = (key for key in in_order if key in keys and key not in old_ids)
        ids |= {key: number for number, key in enumerate(new, max(old_ids.values(), default=0) + 1)}
    return ids


def _units(quantity: int | None) -> float:
    return (quantity or 0) / QUANTITY_SCALE


class _Tables:
    def __init__(self, goods: ResolvedGoods, ids: dict[str, int], channel_id: Callable[[str], int]) -> None:
        self.ids, self._goods, self._channel_id = ids, goods, channel_id
        self.rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._variant = {variant: min(map(ids.__getitem__, variant.listings)) for variant in goods.model_of}
        self._product = {model: min(map(self._variant.__getitem__, model.variants)) for model in goods.models}
        self._categories = {"": 0}
        self.rows["categories"].append((0, ""))
        self._places = Places()
        self._place_ids: dict[Place, int] = {}
        self._add_goods(self._add_counts())
        self._add_movements()
        for variant, steps in costs_of(goods, goods.statements.all).items():
            product = self._product[goods.model_of[variant]]
            self.rows["costs"] += [(product, day * DAY, cost, self._variant[variant]) for day, cost in steps.items()]

    def _add_goods(self, stock: dict[JoinedVariant, int]) -> None:
        colours, prices = Colours(), self._prices()
        for model, product in sorted(self._product.items(), key=lambda pair: pair[1]):
            about = described(model, colours)
            own_prices = {prices[variant] for variant in model.variants if variant in prices}
            counted = [stock[variant] for variant in model.variants if variant in stock]
            self.rows["products"].append(
                (
                    *(product, about.sku or about.name, about.name, self._category(about.category)),
                    own_prices.pop() if len(own_prices) == 1 else None,
                    _units(sum(counted)) if counted else None,
                    *(about.service, about.brand, bool(model.name), model.is_parted),
                )
            )
            for variant, cut in zip(model.variants, about.cuts, strict=True):
                self.rows["variants"].append((self._variant[variant], product, *cut, prices.get(variant)))
                self.rows["listings"] += [self._listing(key, variant, product) for key in variant.listings]

    def _listing(self, key: str, variant: JoinedVariant, product: int) -> tuple[Any, ...]:
        told = self._goods.statements.by_listing[key]
        said = told[-1]
        names = [one.name for one in told if one.fact == "sold"] + [one.name for one in told]
        return (
            *(self.ids[key], self._variant[variant], product, self._channel_id(said.channel) if said.channel else 0),
            *(said.sku, said.platform_id, said.barcode, next(filter(None, names), ""), said.size, said.colour),
            *(said.fact == "sold", key),
        )

    def _prices(self) -> dict[JoinedVariant, int]:
        """The owner's newest, and else a platform's."""
        found: dict[JoinedVariant, int] = {}
        priced = (said for said in self._goods.statements.all if said.price is not None)
        for said in sorted(priced, key=lambda said: not said.is_the_owners):
            for variant in self._goods.meant_by(said):
                found.setdefault(variant, said.price or 0)
        return found

    def _add_counts(self) -> dict[JoinedVariant, int]:
        counts = Counts(self._goods, self._places, self._goods.statements.all)
        self.rows["counts"] = [
            (self._variant[variant], self._place(place), day, _units(quantity))
            for (variant, place, day), quantity in counts.by_day.items()
        ]
        stock: dict[JoinedVariant, int] = defaultdict(int)
        for latest in counts.latest.values():
            for variant, quantity in latest.items():
                stock[variant] += quantity
        return stock

    def _add_movements(self) -> None:
        for purchases in purchases_of(self._goods, self._goods.statements.all).values():
            for one in purchases:
                self._add_purchase(one.said, one.day, one.quantity)
        for said in transfers_of(self._goods, self._places):
            self._add_purchase(said, None, said.quantity)
        for said in self._goods.statements.all:
            if said.fact == "write_off":
                self.rows["write_offs"].append((*self._where(said), day_of(said), _units(said.quantity)))

    def _add_purchase(self, said: Statement, day: int | None, quantity: int | None) -> None:
        is_transfer = said.fact == "transfer"
        marks = (said.is_expected or is_transfer, is_transfer, said.supplier)
        self.rows["purchases"].append((*self._where(said), day, _units(quantity), said.cost, *marks))

    def _where(self, said: Statement) -> tuple[int, int]:
        return self._variant[self._goods.variant_of(said)], self._place(self._places.of(said)) if said.place else 0

    def _place(self, place: Place) -> int:
        if place not in self._place_ids:
            self._place_ids[place] = len(self._place_ids) + 1
            channel = self._channel_id(place.name) if place.is_a_marketplace else 0
            self.rows["places"].append((self._place_ids[place], place.name, channel))
        return self._place_ids[place]

    def _category(self, name: str) -> int:
        if (key := without_full_stop(name)) not in self._categories:
            self._categories[key] = len(self._categories)
            self.rows["categories"].append((self._categories[key], name))
        return self._categories[key]
