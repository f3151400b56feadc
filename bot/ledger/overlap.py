"""A table that covers stored days may be the same rows again, a correction, a second shop or a second payment.

It is held against each source whose rows now stand for those days. What the two do not settle is a doubt.
"""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl
from polars import col

from bot.files.choices import Overlap
from bot.ledger.pairing import NO_PAIRS, is_among, paired, unpaired
from bot.ledger.rows import is_sale
from bot.ledger.sources import Source, mask_of
from bot.shop.stored import DAY

_NAMESAKE = ("kind", "day", "code", "what")
_TWIN = (*_NAMESAKE, "worth")
_FEW_ROWS = 3
_has_no_number = ~col("is_numbered")


@dataclass
class Verdict:
    pairs: pl.DataFrame = field(default_factory=NO_PAIRS.clone)  # of new things and the stored ones that they are
    struck: set[int] = field(default_factory=set)  # stored things that the table shows to be mistakes
    refused: dict[int, int] = field(default_factory=dict)  # new things that are mistakes, and the entry that shows it
    as_of: int = 0  # a correction is at least as new as what it corrects
    doubts: Counter[str] = field(default_factory=Counter)  # by the topic of the question

    def link(self, *pairs: pl.DataFrame) -> None:
        self.pairs = pl.concat([self.pairs, *pairs])


@dataclass
class Side:
    source: Source
    things: pl.DataFrame
    is_a_note: bool = False
    came_with_it: bool = False  # in the same import as the table


class Overlapping:
    """Adds to the verdict what one stored source and the table's source of the same channel show together."""

    def __init__(self, new: Side, stored: Side, verdict: Verdict, way: Overlap | None) -> None:
        self._new, self._stored, self._verdict, self._way = new, stored, verdict, way

    def judge(self, *, is_its_successor: bool) -> None:
        new, stored, verdict = self._new, self._stored, self._verdict
        shares_orders = not stored.things.filter("is_numbered", is_among(verdict.pairs["twin"])).is_empty()
        if not (shares_orders or is_its_successor) and self._both_have_orders():
            return  # a second shop on the platform, or another warehouse's orders
        own, theirs = (things.filter(_has_no_number) for things in self._left())
        twins = NO_PAIRS if self._way == "add" and not shares_orders else self._twins(own, theirs)
        namesakes = paired(unpaired(own, twins, "key"), unpaired(theirs, twins, "twin"), _NAMESAKE)
        verdict.link(twins)
        if is_its_successor or self._is_plainly_corrected(len(twins), len(namesakes), shares_orders=shares_orders):
            verdict.link(namesakes)
            namesakes = NO_PAIRS
        own, theirs = self._left()
        if stored.source.is_coarse:  # it may be of several files, and this table be one of them
            own, theirs = own.filter(_has_no_number), theirs.filter(_has_no_number)
        if is_its_successor:
            verdict.struck.update(theirs.filter(col("at") >= new.source.first_at)["key"])
        elif shares_orders or len(twins):
            self._judge_the_rest(own, theirs, namesakes, has_numbers=shares_orders)
        elif self._may_be_rivals(len(namesakes)):
            rivals = theirs.filter(_has_no_number, _within(new.source), "matters")
            self._doubt("other_rows", rivals.join(own.filter(_has_no_number), "kind", "semi"), namesakes)

    def _left(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        pairs = self._verdict.pairs
        return unpaired(self._new.things, pairs, "key"), unpaired(self._stored.things, pairs, "twin")

    def _both_have_orders(self) -> bool:
        sides = ((self._new, self._stored), (self._stored, self._new))
        return all(len(one.things.filter("is_numbered", is_sale, _within(other.source))) for one, other in sides)

    def _twins(self, own: pl.DataFrame, theirs: pl.DataFrame) -> pl.DataFrame:
        if self._stored.is_a_note and self._new.source.holds == "expenses":  # a note may name only its month
            return paired(own.filter(_within(self._stored.source)), theirs, _TWIN, ("what", "worth"))
        have_times = self._new.source.facets & self._stored.source.facets & mask_of(["times"])
        return paired(own, theirs, (*_TWIN, "at"), *([] if have_times else [_TWIN]))

    def _is_plainly_corrected(self, twins: int, namesakes: int, *, shares_orders: bool) -> bool:
        """The same report or the same sheet again, with a few of its sums changed."""
        is_newer = self._new.source.as_of >= self._stored.source.as_of
        return shares_orders or (is_newer and self._way != "merge" and twins >= 4 * namesakes)

    def _may_be_rivals(self, namesakes: int) -> bool:
        """Of two tables that share no row."""
        new, stored = self._new.source, self._stored.source
        if new.holds == "expenses" or new.is_money_report:
            return namesakes > 0
        earlier, later = sorted((source.first_at // DAY, source.last_at // DAY) for source in (new, stored))
        takes_over = earlier[0] < earlier[1] == later[0] < later[1]  # on the day on which the other was exported
        return not (takes_over or new.entry == stored.entry)

    def _judge_the_rest(
        self, own: pl.DataFrame, theirs: pl.DataFrame, namesakes: pl.DataFrame, *, has_numbers: bool
    ) -> None:
        new, stored = self._new, self._stored
        is_older = new.source.as_of < stored.source.as_of
        lacking, extra = _lacking(theirs, stored.source, new), _lacking(own, new.source, stored)
        if is_older and new.source.is_money_report:
            lacking = lacking.clear()  # they were booked after it was made
        if not has_numbers and len(own.filter(_has_no_number, _within(stored.source))):
            # Each has rows that the other lacks, so those that they share may be alike by chance.
            lacking = theirs.filter(_has_no_number, _within(new.source), "matters")
        lacking = pl.concat([lacking, self._cut_off(theirs)])
        if len(lacking):
            self._doubt("lacks", lacking, namesakes)
        elif is_older and len(extra):
            self._verdict.doubts["older"] += len(extra)
        self._doubt("ends_earlier", self._last_rows(theirs.join(lacking, "key", "anti")), NO_PAIRS)
        if self._way == "keep":
            self._verdict.refused |= dict.fromkeys(extra["key"], stored.source.entry)

    def _cut_off(self, theirs: pl.DataFrame) -> pl.DataFrame:
        """The first few rows of a sheet that comes again without them, and so begins later."""
        new, stored = self._new.source, self._stored.source
        first = theirs.filter(col("at") < new.first_at, "matters")
        repeated = len(self._stored.things) - len(theirs)
        are_few = len(first) <= _FEW_ROWS and 9 * len(first) <= repeated and first["day"].n_unique() == 1
        return first if are_few and may_be_cut_short(new, stored) else first.clear()

    def _last_rows(self, theirs: pl.DataFrame) -> pl.DataFrame:
        """Those that a sheet has lost, unless it is an older export: its statuses may show that."""
        new, stored = self._new, self._stored
        last = theirs.filter(col("day") >= new.source.last_at // DAY, "matters").join(new.things, "kind", "semi")
        if stored.came_with_it or not begins_alike(new.source, stored.source):
            return last.clear()
        both = new.things.join(self._verdict.pairs, "key").join(stored.things, left_on="twin", right_on="key")
        is_behind = both.select(col("status").is_between(1, "status_right", closed="left").any()).item()
        # A platform's list is exported over and over, and is seldom edited but for a row or two.
        are_few = len(last) * (9 if new.source.has_unique_numbers else 1) <= len(both)
        return last if are_few and not is_behind else last.clear()

    def _doubt(self, topic: str, lacking: pl.DataFrame, namesakes: pl.DataFrame) -> None:
        verdict = self._verdict
        if lacking.is_empty():
            return
        verdict.doubts[topic] += len(lacking)
        if self._way == "replace":
            verdict.link(namesakes)
            verdict.struck.update(unpaired(lacking, namesakes, "twin")["key"])
            verdict.as_of = max(verdict.as_of, self._stored.source.as_of)


def may_be_cut_short(new: Source, stored: Source) -> bool:
    """It has nearly all of the stored days but the first. An export of the last so many days moves at both ends."""
    begins_later, ends_later = new.first_at - stored.first_at, new.last_at - stored.last_at
    is_a_window = ends_later > 0 and abs(begins_later - ends_later) <= 2 * DAY
    has_nearly_all = 0 < 5 * begins_later <= stored.last_at - stored.first_at and ends_later >= 0
    return has_nearly_all and not (is_a_window or new.is_money_report or stored.is_coarse)


def begins_alike(new: Source, stored: Source) -> bool:
    """It has the stored days from the first on, and ends earlier."""
    is_of_a_kind = (new.channel, new.holds) == (stored.channel, stored.holds)
    is_shorter = new.first_at // DAY <= stored.first_at // DAY <= new.last_at // DAY and new.reach[1] < stored.reach[1]
    return is_of_a_kind and is_shorter and not (new.is_money_report or stored.is_money_report or stored.is_coarse)


def _within(source: Source) -> pl.Expr:
    return col("at").is_between(source.first_at, source.last_at)


def _lacking(things: pl.DataFrame, source: Source, witness: Side) -> pl.DataFrame:
    """Those that the witness should have had. It may hold only a part of its first day and of its last."""
    ends = ((witness.source.first_at, source.first_at), (witness.source.last_at, source.last_at))
    partial = [own // DAY for own, theirs in ends if own // DAY != theirs // DAY]
    is_whole = pl.lit(bool(witness.source.is_money_report)) | ~col("day").is_in(partial)
    return things.filter(_within(witness.source), is_whole, "matters").join(witness.things, "kind", "semi")
