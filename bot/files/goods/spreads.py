"""A table of quantities with a column for each warehouse, size or day."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.files.goods.places import marketplace_in
from bot.files.goods.rows import day_over_a_column
from bot.files.goods.titles import is_a_total, place_in
from bot.files.meaning.samples import SampleColumn
from bot.files.meaning.vocabulary import NO_FIGURES
from bot.shop.attributes import size_of

_A_STORE = re.compile(r"склад|warehouse|шоурум|showroom|\bfb[os]\b", re.I)


class Spread(NamedTuple):
    """What all the quantities in one column are of."""

    place: str = ""
    size: str = ""
    day: int | None = None
    is_sure: bool = False  # its header says that it is stock


def spreads_of(stocks: Sequence[SampleColumn], unknown: Sequence[SampleColumn]) -> dict[SampleColumn, Spread]:
    """Nothing where a single column holds the stock. `stocks` are so headed, and of `unknown` nothing is known."""
    stocks = [column for column in stocks if _holds_counts(column)]
    unknown = [column for column in unknown if _holds_counts(column)]
    spreads = {column: _spread_of(column, is_sure=column in stocks) for column in (*stocks, *unknown)}
    totals = [column for column in spreads if is_a_total(column.title) or spreads[column][:3] == ("", "", None)]
    parts = {column: spread for column, spread in spreads.items() if column not in totals}
    for field in ("day", "size"):
        if len(alike := {column: spread for column, spread in parts.items() if getattr(spread, field)}) > 1:
            return alike
    places = {
        column: spread for column, spread in parts.items() if spread.place and not column.guess.ideas & NO_FIGURES
    }
    sure = {column: spread for column, spread in places.items() if spread.is_sure}
    stores = {column: spread for column, spread in places.items() if spread.is_sure or marketplace_in(spread.place)}
    for candidates in (places, stores, sure):
        if len(candidates) > 1 and any(_adds_up_to(total, list(candidates)) for total in totals):
            return candidates
    own = [column for column in stocks if column in totals and not is_a_total(column.title)]
    if own:
        # «Остаток» beside «Остаток WB» is the owner's own store, unless it is their sum.
        others = {column: spread for column, spread in sure.items() if marketplace_in(spread.place)}
        return {own[0]: spreads[own[0]], **others} if others else {}
    if any(column in totals for column in stocks):
        return {}
    chosen = places if not stocks else stores
    return chosen if len(chosen) > 1 or sure else {}


def _spread_of(column: SampleColumn, *, is_sure: bool) -> Spread:
    title = re.sub(r" \[\d+\]$", "", column.title)
    day = day_over_a_column(title)
    place = place_in(title.removesuffix(".0"))
    size = "" if day else size_of(title) or size_of(place)
    return Spread("" if size else place, size, day, is_sure or bool(_A_STORE.search(title)))


def _holds_counts(column: SampleColumn) -> bool:
    is_money = column.guess.ideas & {"money", "price", "cost", "revenue", "sale", "sold", "weight", "percent"}
    is_empty = not column.distinct and not column.title.startswith("[")
    return (column.is_numeric or is_empty) and (not is_money or "stock" in column.guess.ideas)


def _adds_up_to(total: SampleColumn, parts: list[SampleColumn]) -> bool:
    rows = zip(total.numbers, *(part.numbers for part in parts), strict=True)
    return all(abs((whole or 0) - sum(filter(None, numbers))) < 0.001 for whole, *numbers in rows)
