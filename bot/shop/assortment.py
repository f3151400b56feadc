"""The owner's goods as questions see them: models, their variants, and each variant's listings."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl
from polars import col

from bot.shop.attributes import size_order

ATTRIBUTES = ("colour", "size")


class Product(NamedTuple):
    """A model."""

    id: int
    sku: str  # its name, where its variants share no code
    name: str
    category: int = 0
    price: int | None = None
    service: bool = False
    brand: str = ""
    is_parted: bool = False  # the owner said that it is not what it looks like


class Variant(NamedTuple):
    id: int
    product: int
    size: str = ""
    colour: str = ""
    price: int | None = None


class Listing(NamedTuple):
    id: int
    variant: int
    channel: int = 0  # 0 in the owner's own tables
    sku: str = ""
    barcode: str = ""
    name: str = ""
    platform_id: str = ""


class Assortment:
    """`variants` and `listings` are frames of ids, each with a row at the place of its own id. 0 is "none"."""

    def __init__(self, products: Iterable[Product], variants: Sequence[Variant], listings: Sequence[Listing]) -> None:
        """With no variants given, each product is its own one variant and listing."""
        self.products = {product.id: product for product in products}
        models = _frame(list(self.products.values()), Product)
        self._described = _frame(variants or [Variant(key, key) for key in self.products], Variant)
        self.listed = _frame(
            listings or [Listing(key, key, sku=one.sku, name=one.name) for key, one in self.products.items()], Listing
        )
        self.attributes: dict[str, Mapping[int, str]] = {
            "size": _numbered(sorted(_distinct(self._described["size"]), key=size_order)),
            "colour": _numbered(_distinct(self._described["colour"])),
            "brand": _numbered(_distinct(models["brand"])),
        }
        self._named = self._described.join(models, left_on="product", right_on="id")
        ids = self._named.select(
            "product",
            "category",
            *(_ids(name, names) for name, names in self.attributes.items()),
            variant="id",
            service=col("service") != 0,
        )
        self.variants = _at_their_ids(ids, "variant")
        self.listings = _at_their_ids(self.listed.select("variant", listing="id").join(ids, "variant"), "listing")

    @property
    def has_variants(self) -> bool:
        return any(self.attributes[name] for name in ATTRIBUTES)

    @cached_property
    def labels(self) -> dict[int, str]:
        """«Кардиган, бежевый, M», with nothing said twice. Those that would read alike go by their codes too."""
        codes = self.listed.sort("channel", "id").group_by("variant").agg(code=col("sku").first())
        is_alone = pl.len().over("product") == 1  # the name of a lone listing often has its colour and size
        untold = (pl.when((col(name) != "") & ~(is_alone & _is_in_the_name(name))).then(name) for name in ATTRIBUTES)
        words = pl.concat_str("name", *untold, separator=", ", ignore_nulls=True)
        is_alike = words.is_duplicated() & (col("code") != "")
        label = pl.when(is_alike).then(pl.format("{} ({})", words, "code")).otherwise(words)
        named = self._named.join(codes, left_on="id", right_on="variant", how="left").select("id", label=label)
        return dict(zip(named["id"].to_list(), named["label"].to_list(), strict=True))

    def label(self, variant: int) -> str:
        return self.labels[variant]

    def variant_of(self, key: int) -> Variant:
        return Variant(*self._described.row(by_predicate=col("id") == key))

    def listings_of(self, variant: int) -> list[Listing]:
        return [Listing(*row) for row in self.listed.filter(col("variant") == variant).iter_rows()]

    def prices_of(self, variants: Iterable[int]) -> list[int]:
        """The different ones, from the lowest."""
        named = self._named.filter(col("id").is_in(list(variants)))
        return named.select(pl.coalesce("price", "price_right").drop_nulls().unique().sort()).to_series().to_list()

    def codes_of(self, variants: pl.Series) -> pl.DataFrame:
        """The `sku` and `barcode` of each, in their order. The owner's own code comes before a channel's."""
        asked = variants.cast(pl.Int64).alias("variant").to_frame()
        listed = self.listed.join(asked, "variant", "semi").sort("channel", "id")
        known = (col(name).filter(col(name) != "").first() for name in ("sku", "barcode"))
        found = asked.join(listed.group_by("variant").agg(known), "variant", "left", maintain_order="left")
        return found.select("sku", "barcode").fill_null("")

    def variants_with(self, dimension: str, keys: Iterable[int]) -> pl.Series:
        return self.variants.filter(col(dimension).is_in(list(keys)), col("variant") != 0)["variant"]


def _frame(rows: Sequence[tuple[Any, ...]], of: type[NamedTuple]) -> pl.DataFrame:
    types = {name: pl.String if kind is str else pl.Int64 for name, kind in of.__annotations__.items()}
    columns = zip(*rows, strict=True) if rows else ([] for _ in types)
    return pl.DataFrame(dict(zip(types, columns, strict=True)), types, strict=False)


def _is_in_the_name(attribute: str) -> pl.Expr:
    """A colour may have another ending there."""
    name, value = (col(text).str.to_lowercase().str.replace_all("ё", "е") for text in ("name", attribute))
    spaced = pl.format(" {} ", name.str.replace_all("[,;()]", " "))
    sought = (
        pl.format(" {} ", value)
        if attribute == "size"
        else pl.format(" {}", value.str.replace("(?:[ыио]й|[ая]я|[оеыи]е)$", ""))
    )
    return spaced.str.contains(sought, literal=True)


def _distinct(texts: pl.Series) -> list[str]:
    return sorted(filter(None, texts.unique()))


def _numbered(names: Sequence[str]) -> dict[int, str]:
    return dict(enumerate(names, 1))


def _ids(column: str, names: Mapping[int, str]) -> pl.Expr:
    return col(column).replace_strict(["", *names.values()], [0, *names], return_dtype=pl.Int64)


def _at_their_ids(frame: pl.DataFrame, key: str) -> pl.DataFrame:
    """An id that stands for nothing is marked as a service, so that no list of goods takes it in."""
    every = pl.DataFrame({"place": pl.int_range(frame[key].to_numpy().max(initial=0) + 1, eager=True)})
    placed = every.join(frame, left_on="place", right_on=key, how="left", coalesce=False, maintain_order="left")
    return placed.select(pl.exclude("place", "service").fill_null(0).cast(pl.UInt32), col("service").fill_null(True))
