"""Finds the stored order that each of a table's numbered orders restates."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl
from polars import col

from bot.ledger.order_numbers import digits_of, first_of, firsts_of
from bot.ledger.pairing import NO_PAIRS, is_among, paired, unpaired
from bot.ledger.rows import bare_number, is_numbered, is_plain_sale, is_sale
from bot.shop.stored import DAY, to_date

_ANOTHER_YEAR_DAYS = 180
_CORRECTION_DAYS = 20
_HIGH_NUMBER = 1000  # a numbering that has just begun again has not got this far
_SAME_DAY = ("channel", "bare", "day")


@dataclass
class Matched:
    """Frames of a new order's `key` and its stored `twin`."""

    sure: pl.DataFrame = field(default_factory=NO_PAIRS.clone)
    changed: pl.DataFrame = field(default_factory=NO_PAIRS.clone)  # as sure, unless the table is another shop's
    doubtful: dict[str, pl.DataFrame] = field(default_factory=dict)  # by the topic of the question

    def pairs(self, *, are_the_same: bool) -> pl.DataFrame:
        if are_the_same or not self.doubtful:
            return pl.concat([self.sure, self.changed, *self.doubtful.values()])
        return pl.concat([self.sure, self.changed]) if set(self.doubtful) == {"elsewhere"} else self.sure


class _Order(NamedTuple):
    key: int
    channel: int
    bare: str
    at: int  # of its sale, or else of its first row
    amount: int
    goods: int
    codes: list[int]
    is_sold: bool


def orders_of(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each source's telling of each numbered order."""
    marked = rows.filter(is_numbered).select(
        *("source", "channel", "number", "at"),
        key="order_id",
        bare=bare_number,
        sold_at=pl.when(is_sale).then("at"),
        amount=col("amount") * is_sale,
        goods=col("code") % (1 << 32) * is_sale,
        is_placed=is_plain_sale,
    )
    orders = marked.group_by("key", "source", maintain_order=True).agg(
        col("channel", "number", "bare").first(),
        col("at", "sold_at").min(),
        col("amount", "goods").sum(),
        col("is_placed").any(),
    )
    return orders.with_columns(
        at=pl.coalesce("sold_at", "at"), day=col("sold_at") // DAY, is_sold=col("sold_at").is_not_null()
    )


class Matching:
    def __init__(self, rows: pl.DataFrame, stored_rows: pl.DataFrame) -> None:
        self._rows, self._stored_rows = rows, stored_rows
        self._new, self._stored = orders_of(rows), orders_of(stored_rows)

    def matched(self, *, are_unique: bool, restarts: bool, unplaced: pl.Expr) -> Matched:
        """`unplaced` selects the stored orders whose channel is no more than a default."""
        new, stored = self._new.filter("is_sold"), self._stored.filter("is_sold")
        same = paired(new, stored, (*_SAME_DAY, "amount", "goods", "number"), (*_SAME_DAY, "amount", "goods"))
        alike = ((*_SAME_DAY, "amount"), (*_SAME_DAY, "number"), _SAME_DAY)
        found = Matched(same, paired(unpaired(new, same, "key"), unpaired(stored, same, "twin"), *alike))
        if not are_unique and 5 * self._count_quite_different(found.changed) > len(same) + len(found.changed):
            found.doubtful["different"], found.changed = found.changed, NO_PAIRS
        if are_unique:
            self._add(found, paired(*self._left(found), ("channel", "bare")))
        else:
            self._match_on_other_days(found, restarts=restarts)
        new, stored = (orders.filter("is_sold") for orders in self._left(found))
        self._add(found, paired(new, stored.filter(unplaced), ("bare", "day", "amount")))
        self._match_in_other_channels(found)
        return found

    def _left(self, found: Matched) -> tuple[pl.DataFrame, pl.DataFrame]:
        pairs = found.pairs(are_the_same=True)
        return unpaired(self._new, pairs, "key"), unpaired(self._stored, pairs, "twin")

    @staticmethod
    def _add(found: Matched, pairs: pl.DataFrame) -> None:
        found.sure = pl.concat([found.sure, pairs])

    def _count_quite_different(self, pairs: pl.DataFrame) -> int:
        if pairs.is_empty():
            return 0
        new = {order.key: order for order in _each(self._new.filter(is_among(pairs["key"]), "is_placed"), self._rows)}
        stored = _each(self._stored.filter(is_among(pairs["twin"]), "is_placed"), self._stored_rows)
        twins = {order.key: order for order in stored}
        both = ((new[key], twins[twin]) for key, twin in pairs.iter_rows() if key in new and twin in twins)
        return sum(_are_quite_different(*pair) for pair in both)

    def _match_in_other_channels(self, found: Matched) -> None:
        """Two tills may each have a receipt 1 of one sum on one day, but not half of their receipts."""
        new, stored = (orders.filter("is_sold") for orders in self._left(found))
        stored = stored.filter(col("day").is_in(new["day"].unique().implode()))
        pairs = paired(new, stored, ("bare", "day", "amount"))
        on_shared_days = new.filter(col("day").is_in(stored["day"].unique().implode()))
        if len(pairs) and 2 * len(pairs) >= min(len(on_shared_days), stored["key"].n_unique()):
            found.doubtful["elsewhere"] = pairs

    def _match_on_other_days(self, found: Matched, *, restarts: bool) -> None:
        number = ["channel", "bare"]
        new = self._left(found)[0].join(self._stored, number, "semi")
        if new.is_empty():
            return
        stored = self._stored.join(new, number, "semi")
        namesakes = _Namesakes(list(_each(stored, self._stored_rows)), set(found.pairs(are_the_same=True)["twin"]))
        beginnings = self._beginnings(new)
        sure, moved = [], []
        for order in _each(new, self._rows):
            is_recycled = restarts or namesakes.is_recycled(order)
            if not order.is_sold:
                sale = None if is_recycled else namesakes.sale_before(order)
                if twin := sale or namesakes.unsold(order):
                    sure.append((order.key, twin.key))
            elif not is_recycled and (
                twin := namesakes.nearest(order, beginnings[order.channel, first_of(order.bare)])
            ):
                moved.append((order, twin))
            elif not is_recycled and (twin := namesakes.unsold(order)):
                sure.append((order.key, twin.key))
        pairs = [(order.key, twin.key) for order, twin in moved]
        match self._verdict(moved, has_anchors=len(found.sure) + len(found.changed) > 0) if moved else None:
            case "moved":
                sure += pairs
            case "doubtful":
                found.doubtful["moved"] = pl.DataFrame(pairs, NO_PAIRS.schema, orient="row")
        self._add(found, pl.DataFrame(sure, NO_PAIRS.schema, orient="row"))

    def _beginnings(self, orders: pl.DataFrame) -> dict[tuple[int, str], list[int]]:
        """The moments at which these orders' numberings began, in what is stored or in the table."""
        is_first = col("bare").is_in(firsts_of(orders["bare"]).implode()) & col("is_sold")
        own = self._new.filter(is_first)
        # The table's only order with the first number may itself have moved, and is no sign of a beginning then.
        own = own.filter(pl.struct("channel", "bare").is_duplicated() | ~is_among(orders["key"]))
        moments: dict[tuple[int, str], list[int]] = defaultdict(list)
        for channel, bare, at in pl.concat([self._stored.filter(is_first), own]).select("channel", "bare", "at").rows():
            moments[channel, bare].append(at)
        return moments

    def _verdict(self, pairs: list[tuple[_Order, _Order]], *, has_anchors: bool) -> str:
        """The same numbers on other days: either dates were corrected or the numbering began again, and for all."""
        days = range(*self._new.select(a=col("at").min() // DAY + 1, z=col("at").max() // DAY).row(0))
        are_alike = 2 * sum(_are_alike(*pair, days) for pair in pairs) > len(pairs)
        if are_alike and has_anchors:
            return "moved"
        # Where the first few orders all come to the same sum, their being alike proves nothing.
        are_uniform = len({order.amount for order, _ in pairs}) == 1 < len(pairs)
        are_first = min(digits_of(order.bare) for order, _ in pairs) <= 1
        moments = [(order.at // DAY, twin.at // DAY) for order, twin in pairs]
        own, theirs = zip(*moments, strict=True)
        follows = min(own) >= max(theirs) or max(own) <= min(theirs)
        return "apart" if are_first and follows and (are_uniform or not are_alike) else "doubtful"


class _Namesakes:
    """Stored orders by their numbers. Each is given out once."""

    def __init__(self, orders: list[_Order], claimed: set[int]) -> None:
        self._claimed = claimed
        self._sold: dict[tuple[int, str], list[_Order]] = defaultdict(list)
        self._unsold: dict[tuple[int, str], _Order] = {}
        latest = {order.key: order for order in sorted(orders, key=lambda order: order.is_sold)}
        for order in sorted(latest.values(), key=lambda order: order.at):
            if order.is_sold:
                self._sold[order.channel, order.bare].append(order)
            else:
                self._unsold[order.channel, order.bare] = order

    def is_recycled(self, order: _Order) -> bool:
        sold = self._sold[order.channel, order.bare]
        return len(sold) > 2 and sold[-1].at - sold[-3].at < _ANOTHER_YEAR_DAYS * DAY

    def sale_before(self, refund: _Order) -> _Order | None:
        sold = self._sold[refund.channel, refund.bare]
        place = bisect_right(sold, refund.at // DAY, key=lambda stored: stored.at // DAY)
        return sold[max(0, place - 1)] if sold else None

    def unsold(self, order: _Order) -> _Order | None:
        """One that is known only by a refund or a fee."""
        return self._claim(self._unsold.get((order.channel, order.bare)))

    def nearest(self, order: _Order, beginnings: list[int]) -> _Order | None:
        free = (stored for stored in self._sold[order.channel, order.bare] if stored.key not in self._claimed)
        nearest = min(free, key=lambda stored: abs(stored.at - order.at), default=None)
        if nearest is None:
            return None
        earlier, later = sorted((nearest.at, order.at))
        is_another_year = to_date(earlier // DAY).year != to_date(later // DAY).year
        has_restarted = any(earlier < at <= later for at in beginnings if at != nearest.at or digits_of(order.bare) > 1)
        is_another = has_restarted or (is_another_year and later - earlier > _ANOTHER_YEAR_DAYS * DAY)
        return None if is_another else self._claim(nearest)

    def _claim(self, order: _Order | None) -> _Order | None:
        if order is None or order.key in self._claimed:
            return None
        self._claimed.add(order.key)
        return order


def _each(orders: pl.DataFrame, rows: pl.DataFrame) -> Iterator[_Order]:
    sales = rows.select("source", "code", "kind", key="order_id").filter(is_sale, is_among(orders["key"]))
    codes = sales.group_by("key", "source").agg(codes="code")
    with_codes = orders.join(codes, ["key", "source"], "left", maintain_order="left")
    return map(_Order._make, with_codes.with_columns(col("codes").fill_null([])).select(_Order._fields).iter_rows())


def _are_quite_different(order: _Order, stored: _Order) -> bool:
    less, more = sorted((order.amount, stored.amount))
    return 0 < 3 * less < more or (set(order.codes).isdisjoint(stored.codes))


def _are_alike(order: _Order, stored: _Order, inner_days: range) -> bool:
    # The table has that day, and the order is no longer on it.
    if stored.at // DAY in inner_days or (order.goods, order.amount) == (stored.goods, stored.amount):
        return True
    is_near = abs(order.at - stored.at) <= _CORRECTION_DAYS * DAY
    return is_near and not set(order.codes).isdisjoint(stored.codes) and digits_of(order.bare) >= _HIGH_NUMBER
