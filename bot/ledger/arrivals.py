"""A table's facts on their way into the ledger: texts become small numbers, and empty columns go."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl
from polars import col

from bot.files.facts import LINES, Expense, Export, shaped
from bot.ledger.drafts import Draft
from bot.ledger.goods.building import sold
from bot.ledger.names import MENTIONED
from bot.ledger.order_numbers import with_bare_numbers
from bot.ledger.rows import DELIVERED, EXPENSE, ROWS, is_sale, joined, without_defaults
from bot.shop.stored import DAY, FEE_KINDS

_DESCRIBED = [name for name in (*MENTIONED, "brand", "category") if name != "channel"]
_QUARTER_HOUR = 900  # every zone's day begins on one


@dataclass
class Arrival:
    name: str
    holds: str
    facts: pl.DataFrame  # of ROWS, for orders and expenses
    export: Export = field(default_factory=Export)
    sold: pl.DataFrame | None = None  # of GOODS: those that its rows name

    def digest(self) -> bytes:
        """The same for the same facts, however the file was saved and whatever it is called."""
        facts = without_defaults(self.facts) if "mention" in self.facts and "at" in self.facts else self.facts
        frames = [frame.select(sorted(frame.columns)) for frame in (facts, self.sold) if frame is not None]
        sums = [
            (frame.columns, sum(some.hash_rows().sum() for some in frame.iter_slices()) % (1 << 64)) for frame in frames
        ]
        return hashlib.sha256(repr((self.holds, self.export.period, sums)).encode()).digest()


def arrival_of(
    draft: Draft, name: str, holds: str, facts: Iterable[Any], channel: str, export: Export
) -> Arrival | None:
    """`facts` are as `FileTable.facts` gives them, and `channel` is for the rows that name none. None for no rows."""
    if holds == "expenses":
        facts, channel = [_as_lines(list(facts))], ""
    frames = (frame for frame in facts if not frame.is_empty())
    if holds in ("goods", "events"):
        kept = [_summed(frame) if holds == "events" else frame for frame in frames]
        return Arrival(name, holds, pl.concat(kept), export) if kept else None
    goods = _NamedGoods(draft)
    if holds == "shares":
        kept = [goods.taken_from(frame, channel).drop(_DESCRIBED) for frame in frames]
        return Arrival(name, holds, pl.concat(kept), export, goods.sold()) if kept else None
    kept = [_as_rows(draft, goods.taken_from(frame, channel)) for frame in frames]
    return Arrival(name, holds, joined(kept), export, goods.sold()) if kept else None


def _as_lines(expenses: Sequence[Expense]) -> pl.DataFrame:
    given = pl.DataFrame(
        expenses,
        {
            "at": pl.Int64,
            "name": pl.String,
            "kind": pl.String,
            "amount": pl.Int64,
            "channel": pl.String,
            "sku": pl.String,
        },
        orient="row",
    )
    is_own = col("kind") == "expenses"
    lines = given.select(
        *("at", "channel", "sku"),
        *((col("amount") * (col("kind") == kind)).alias(kind) for kind in FEE_KINDS),
        fee=col("amount") * ~is_own,
        kind=EXPENSE,
        status=DELIVERED,
        identity="name",
        reason=pl.when(is_own).then(pl.lit("")).otherwise("name"),
    )
    return shaped(lines, LINES).with_columns(expenses=given["amount"] - lines["fee"])


def _as_rows(draft: Draft, lines: pl.DataFrame) -> pl.DataFrame:
    names = {"region": draft.regions, "coupon": draft.coupons, "reason": draft.reasons}
    rows = lines.rename({"order": "number"}).with_columns(
        **{name: known.ids_of(lines[name]) for name, known in names.items()}
    )
    return without_defaults(with_bare_numbers(rows.select(name for name in ROWS if name in rows)))


def _summed(events: pl.DataFrame) -> pl.DataFrame:
    step = pl.when("is_instant").then(_QUARTER_HOUR).otherwise(DAY)
    return events.group_by(col("at") // step * step, "is_instant", "sku", "is_cart").agg(col("times").sum())


class _NamedGoods:
    """The distinct goods that a table's batches name, each looked up once."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._known = pl.DataFrame(schema={"naming": pl.UInt64, "mention": pl.UInt32})
        self._goods: list[pl.DataFrame] = []
        self._last_paid = pl.DataFrame(schema={"naming": pl.UInt64, "at": pl.Int64})

    def taken_from(self, lines: pl.DataFrame, channel: str) -> pl.DataFrame:
        """With `mention`, and the id of the channel for its name."""
        channels = self._draft.channels
        filled = [name for name in _DESCRIBED if (lines[name] != "").any()]
        lines = lines.with_columns(channel=channels.ids_of(lines["channel"], if_empty=channel))
        lines = lines.with_columns(naming=pl.struct("channel", *filled).hash(seed=len(" ".join(filled))))
        firsts = lines.filter(col("naming").is_first_distinct() & ~col("naming").is_in(self._known["naming"].implode()))
        if not firsts.is_empty():
            goods = firsts.select("naming", *_DESCRIBED, col("channel").replace_strict(channels.names))
            self._goods.append(_copied(goods))
            self._known = pl.concat([self._known, goods.select("naming", mention=self._draft.mentions.ids_of(goods))])
        if "at" in lines:
            paid = lines.select("naming", at=pl.when(is_sale & (col("amount") > 0)).then("at"))
            self._last_paid = pl.concat([self._last_paid, paid]).group_by("naming").max()
        mention = col("naming").replace_strict(self._known["naming"], self._known["mention"])
        return lines.with_columns(mention=mention).drop("naming")

    def sold(self) -> pl.DataFrame:
        goods = pl.concat(self._goods).join(self._last_paid, "naming", "left", maintain_order="left")
        return sold(goods.with_columns(kind=0, amount=col("at").is_not_null().cast(pl.Int64)))


def _copied(goods: pl.DataFrame) -> pl.DataFrame:
    """A few texts of a batch would keep all of the batch's texts in memory."""
    return goods.with_columns(col(pl.String) + "")
