"""The facts of goods that a note tells. They name the goods by the codes of their listings, as a table would."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Protocol

import polars as pl

from bot.files.goods.asking import GoodsRefused
from bot.files.goods.facts import CORRECTION, goods_frame
from bot.ledger.goods.stored import StoredModel, StoredVariant, linking_row, models_with
from bot.shop.stored import QUANTITY_SCALE, SCALE, day_number
from bot.shop.word_forms import fold

Rows = list[dict[str, object]]


class GoodsNote(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def other(self) -> str: ...
    @property
    def amount(self) -> Decimal | None: ...
    @property
    def quantity(self) -> Decimal | None: ...
    @property
    def day(self) -> date | None: ...
    @property
    def place(self) -> str: ...
    @property
    def channel(self) -> str: ...


def facts_of(
    note: GoodsNote,
    db: sqlite3.Connection,
    today: date,
    variants: Sequence[int],
    others: Sequence[int] = (),
    *,
    is_expected: bool = False,
) -> pl.DataFrame:
    """A cost with no day is a correction. A purchase is on the way if it is said to be, or its day is ahead."""
    models = models_with(db, [*variants, *others])
    known = {variant.id: variant for model in models for variant in model.variants}
    if not variants or not known.keys() >= {*variants, *others}:
        raise GoodsRefused("gone")
    own, theirs = [known[key] for key in variants], [known[key] for key in others]
    cost = None if note.amount is None else int(note.amount * SCALE)
    if note.kind == "link":
        return goods_frame(_joined(models, own, theirs))
    if note.kind == "part":
        return goods_frame(_parted(models, own, theirs, note))
    if note.kind == "cost":
        since = day_number(note.day) if note.day else CORRECTION
        return goods_frame(variant.identity | {"cost": cost, "cost_from": since} for variant in own)
    is_expected = note.kind == "purchase" and (is_expected or (note.day or today) > today)
    movement = {
        "fact": note.kind,
        "quantity": int((note.quantity or 0) * QUANTITY_SCALE),
        "day": None if is_expected and not note.day else day_number(note.day or today),
        "place": note.place or note.channel,
        "cost": cost if note.kind == "purchase" else None,
        "is_expected": is_expected,
    }
    return goods_frame([own[0].identity | movement])


def _joined(models: list[StoredModel], own: list[StoredVariant], theirs: list[StoredVariant]) -> Rows:
    """Their models become one. So do two variants that were named, and any two of one size and colour."""
    if {variant.id for variant in own} == {variant.id for variant in theirs}:
        raise GoodsRefused("joined_already")
    name = min(models, key=lambda model: (not model.is_named, len(model.name))).name
    is_a_pair = len(own) == len(theirs) == 1 and own[0].cut.agrees_with(theirs[0].cut)
    alike: dict[object, list[StoredVariant]] = defaultdict(list)
    for variant in (variant for model in models for variant in model.variants):
        alike["pair" if is_a_pair and variant in (*own, *theirs) else variant.cut].append(variant)
    rows = []
    for key, group in alike.items():
        channels = [channel for variant in group for channel in variant.channels]
        is_one = key == "pair" or (any(group[0].cut) and len(channels) == len(set(channels)))
        rows += [linking_row(name, one) for one in ([group] if is_one else [[variant] for variant in group])]
    if len(models) == 1 and len(rows) == len(models[0].variants):
        raise GoodsRefused("joined_already")
    return rows


def _parted(models: list[StoredModel], own: list[StoredVariant], theirs: list[StoredVariant], note: GoodsNote) -> Rows:
    """The smaller side leaves the model, and is a model of its own."""
    if len(models) > 1:
        raise GoodsRefused("apart_already")
    every = [listing for variant in models[0].variants for listing in variant.listings]
    sides = [[listing for variant in side for listing in variant.listings] for side in (own, theirs)]
    if any(listing in sides[0] for listing in sides[1]):
        named = ([one for one in every if fold(words) in one.spellings] for words in (note.name, note.other))
        sides = [exact or side for exact, side in zip(named, sides, strict=True)]
    leaving = min(filter(None, sides), key=len)
    if len(leaving) == len(every):
        raise GoodsRefused("part_by_codes")
    return [listing.identity | {"fact": "apart", "group": int(listing in leaving)} for listing in every]
