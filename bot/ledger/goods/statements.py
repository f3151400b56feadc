"""The entries' facts of goods, gathered by the listing that each is about."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import polars as pl
from polars import col

from bot.files.facts import shaped
from bot.files.goods.facts import CODE_SEPARATOR, GOODS
from bot.shop.attributes import colour_key, size_key
from bot.shop.stored import DAY, SALE
from bot.shop.word_forms import fold

_IDENTITY = ("channel", "sku", "platform_id", "barcode", "name", "size", "colour")
_HAS_A_CODE = (col("sku") != "") | (col("platform_id") != "") | (col("barcode") != "")
_NAMES_GOODS = _HAS_A_CODE | (col("name") != "")
# A listing that has a code may be renamed, and stays the same listing.
_PARTS_OF_A_KEY = [
    pl.when(_HAS_A_CODE).then(pl.lit("")).otherwise(name) if name == "name" else name for name in _IDENTITY
]
KEY = pl.when(_NAMES_GOODS).then(pl.concat_str(_PARTS_OF_A_KEY, separator="\t")).otherwise(pl.lit("")).alias("key")


class Statement(NamedTuple):
    """A row of GOODS, with its entry."""

    fact: str
    row: int
    channel: str
    sku: str
    platform_id: str
    barcode: str
    codes: str
    name: str
    size: str
    colour: str
    model: str
    parent: str
    group: int | None
    brand: str
    category: str
    service: bool | None
    price: int | None
    cost: int | None
    cost_from: int | None
    quantity: int | None
    day: int | None
    place: str
    is_whole: bool
    report: int | None
    is_of_every_cabinet: bool
    is_expected: bool
    supplier: str
    entry: int
    as_of: int
    key: str

    @property
    def has_a_code(self) -> bool:
        return bool(self.sku or self.platform_id or self.barcode)

    @property
    def is_the_owners(self) -> bool:
        return self.fact != "sold" and (not self.channel or bool(self.model) or self.fact == "apart")

    @property
    def identity(self) -> dict[str, object]:
        """As a row of GOODS that is this very listing, and renames nothing."""
        return {name: getattr(self, name) for name in _IDENTITY} | ({"name": ""} if self.has_a_code else {})

    @property
    def all_codes(self) -> list[str]:
        """Folded, the surest first. Where there is none, the name stands for one."""
        given = (self.barcode, self.platform_id, self.sku if self.has_a_code else self.name)
        return [fold(code) for code in (*given, *self.codes.split(CODE_SEPARATOR)) if code]

    @property
    def cut(self) -> "Cut":
        return _cut(self.size, self.colour)


class Cut(NamedTuple):
    """What tells a model's variants apart. Either part may be unknown."""

    size: str
    colour: str

    def covers(self, other: "Cut") -> bool:
        return self.size in ("", other.size) and self.colour in ("", other.colour)

    def agrees_with(self, other: "Cut") -> bool:
        return all(own == theirs or not (own and theirs) for own, theirs in zip(self, other, strict=True))


@lru_cache(maxsize=5000)
def _cut(size: str, colour: str) -> Cut:
    return Cut(size_key(size), colour_key(colour))


@dataclass
class Statements:
    """Each list has the newest first, and those of sales last."""

    all: list[Statement] = field(default_factory=list)
    by_listing: dict[str, list[Statement]] = field(default_factory=dict)
    by_name: list[Statement] = field(default_factory=list)  # rows that stand for all the goods of their name

    @property
    def has_sales(self) -> bool:
        return any(said.fact == "sold" for said in self.all)


def sold(lines: pl.DataFrame) -> pl.DataFrame:
    """The listings of a frame of lines, as GOODS. `day` is that of the last paid sale that gave a name.

    Write-offs and refunds carry remarks such as "damaged" for a name, so a paid sale's name is preferred.
    """
    texts = [*_IDENTITY, "brand", "category"]
    is_paid = (col("kind") == SALE) & (col("amount") > 0) if {"kind", "amount", "at"} <= {*lines.columns} else None
    moment = pl.lit(None, pl.Int64) if is_paid is None else pl.when(is_paid).then("at")
    distinct = (
        lines.lazy()
        .with_columns(at=moment)
        .group_by([name for name in texts if name in lines.columns], maintain_order=True)
        .agg(col("at").max())
        .sort("at", maintain_order=True)
        .collect()
    )
    return shaped(distinct.with_columns(fact=pl.lit("sold"), day=col("at") // DAY), GOODS).filter(_NAMES_GOODS)


def distilled(facts: pl.DataFrame) -> pl.DataFrame:
    """All that the goods depend on, the newest first. One more week of the same listings leaves it as it was.

    A sold listing has a row for each of its names. `row` is 0 for the name of its latest sale, `day` says only
    whether a paid sale gave it, and `group` is 1 for a number that one file has both with zeros before it and without.
    """
    keyed = facts.with_columns(KEY).filter(col("key") != "").select(Statement._fields).reverse()
    others = keyed.filter(col("fact") != "sold").sort(
        "as_of", "entry", "row", descending=[True, True, False], maintain_order=True
    )
    sales = keyed.filter(col("fact") == "sold")
    number = col("sku").str.strip_chars_start("0")
    padded = sales.filter(col("sku").str.contains(r"^0\d+$")).select("entry", "sku", number=number)
    twins = padded.join(sales.select("entry", other="sku", number=number), ["entry", "number"])
    twins = twins.filter(col("sku") != col("other"))
    zero = pl.lit(0, pl.Int64)
    of_sales = (
        sales.sort(col("name") != "", "day", "as_of", "entry", descending=True, nulls_last=True, maintain_order=True)
        .unique(["key", "name", "brand", "category"], keep="first", maintain_order=True)
        .with_columns(
            row=(~col("key").is_first_distinct()).cast(pl.Int64),
            day=col("day") * 0,
            group=number.is_in(twins["number"].to_list()).cast(pl.Int64),
            entry=zero,
            as_of=zero,
        )
        .sort("key", "row", "name", "brand", "category")
    )
    return pl.concat([others, of_sales], how="vertical_relaxed")


def statements_of(facts: pl.DataFrame) -> Statements:
    """`facts` are distilled."""
    columns = [column.to_list() for column in facts.get_columns()]
    found = Statements(list(map(Statement._make, zip(*columns, strict=True))))
    by_name = [said for said in found.all if _is_only_a_name(said)]
    names = _names(found.all) if by_name else set()
    for said in found.all:
        if by_name and _is_only_a_name(said) and fold(said.name) in names:
            found.by_name.append(said)
        else:
            found.by_listing.setdefault(said.key, []).append(said)
    return found


def _is_only_a_name(said: Statement) -> bool:
    return said.fact == "listed" and not (said.has_a_code or said.codes or said.model)


def _names(statements: list[Statement]) -> set[str]:
    spelt = {name for said in statements if not _is_only_a_name(said) for name in (said.name, said.model, said.sku)}
    return set(map(fold, spelt))
