"""What a table's rows are, beside those that are stored: the verdict under each answer that the owner may give."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl
from polars import col

from bot.files.choices import Overlap
from bot.ledger.crossings import crossings
from bot.ledger.drafts import Draft
from bot.ledger.matching import Matched, Matching
from bot.ledger.noted_sales import noted_sales
from bot.ledger.order_numbers import firsts_of
from bot.ledger.overlap import Overlapping, Side, Verdict, begins_alike, may_be_cut_short
from bot.ledger.pairing import is_among, paired, unpaired
from bot.ledger.recalling import ready, recalled
from bot.ledger.repeats import repeated, told_again
from bot.ledger.rows import TELLING, THING, bare_number, day, is_numbered
from bot.ledger.sources import Source, all_sources, ranks_of, struck_rows
from bot.ledger.things import things_of
from bot.shop.period import month_end
from bot.shop.stored import DAY, DEFAULT_CHANNEL, day_number, to_date

_OF_CROSSINGS = {"numbered_otherwise", "also_reported", "also_noted"}
_STRUCK = {"source": pl.UInt32(), "order_id": pl.UInt32(), "slot": pl.Int64(), "witness": pl.Int64()}


@dataclass
class Judged:
    rows: pl.DataFrame  # with the order_id and slot of what they repeat
    sources: Sequence[Source]
    struck: pl.DataFrame = field(default_factory=pl.DataFrame(schema=_STRUCK).clone)
    doubts: Counter[str] = field(default_factory=Counter)  # by the topic of the question
    effects: Counter[str] = field(default_factory=Counter)  # on stored things, by their key on the receipt


class Judge:
    """`sources` are those of one table, and `rivals` the entries that it is held against."""

    def __init__(
        self, draft: Draft, rows: pl.DataFrame, sources: Sequence[Source], rivals: Collection[int], *, restarts: bool
    ) -> None:
        self._draft, self._rows, self._sources, self._restarts = draft, rows, sources, restarts
        self._table, self._known = sources[0], all_sources(draft.db)
        self.stored = self._recalled(rivals)

    def _recalled(self, rivals: Collection[int]) -> pl.DataFrame:
        if not self._draft.parts.has("rows", rivals):
            return self._rows.clear()
        first, last = self._ready.select(day.min().alias("first"), day.max()).row(0)
        if self._table.holds == "expenses":
            first, last = day_number(to_date(first).replace(day=1)), day_number(month_end(to_date(last)))
        earlier = (one for one in self._known.values() if one.entry in rivals and may_be_cut_short(self._table, one))
        first = min([first, *(one.first_at // DAY for one in earlier)])
        longer = (one for one in self._known.values() if one.entry in rivals and begins_alike(self._table, one))
        last = max([last, *(one.reach[1] // DAY for one in longer)])
        numbers = self._rows.select(bare_number.filter(is_numbered).unique()).to_series()
        if not self._table.has_unique_numbers:
            numbers = pl.concat([numbers, firsts_of(numbers)])
        return recalled(self._draft, rivals, range(first, last + 1), numbers)

    @cached_property
    def _ready(self) -> pl.DataFrame:
        return ready(self._draft, self._rows)

    @cached_property
    def matched(self) -> Matched:
        default = self._draft.channels.names
        coarse = [s.id for s in self._known.values() if s.is_coarse and default.get(s.channel) == DEFAULT_CHANNEL]
        return Matching(self._ready, self.stored).matched(
            are_unique=self._table.has_unique_numbers, restarts=self._restarts, unplaced=col("source").is_in(coarse)
        )

    @cached_property
    def _tellings(self) -> pl.DataFrame:
        """Of the stored things, the highest ranked first."""
        reaches = [(source.id, *source.reach) for source in self._known.values()]
        schema = {"source": pl.UInt32, "reach_first": pl.Int64, "reach_last": pl.Int64}
        ranks = ranks_of(self._known.values()).join(pl.DataFrame(reaches, schema, orient="row"), "source")
        struck = struck_rows(self._draft.db).with_columns(is_struck=True)
        things = things_of(self.stored).join(ranks, "source", maintain_order="left")
        things = things.join(struck, TELLING, "left", maintain_order="left").with_columns(
            col("is_struck").is_not_null()
        )
        return things.sort("is_money_report", "as_of", "source", descending=True, maintain_order=True)

    def judged(self, way: Overlap | None, predecessors: Collection[int] = ()) -> Judged:
        """With no `way`, what is in doubt stays apart. A table is the last word on its predecessors' days."""
        if self.stored.is_empty():
            return Judged(self._rows, self._sources)
        if way == "add" and (doubts := self.judged(None).doubts) and doubts.keys() <= _OF_CROSSINGS:
            way = None  # the answer is about those rows alone, and what the table repeats still counts once
        orders = self.matched.pairs(are_the_same=way not in (None, "add") or bool(predecessors))
        in_stored_orders = col("order_id").replace(orders["key"], orders["twin"])
        rows = self._ready.with_columns(in_stored_orders)
        new, stored = things_of(rows), self._tellings
        sales = pl.concat(side.select("order_id", "source", "kind", "code", "quantity") for side in (rows, self.stored))
        verdict = Verdict(repeated(new, stored, sales, self._table))
        verdict.doubts.update({topic: len(pairs) for topic, pairs in self.matched.doubtful.items()})
        if way == "replace" and verdict.doubts:
            verdict.as_of = max(stored.filter(col("order_id").is_in(orders["twin"].implode()))["as_of"])
        self._judge_overlaps(new, verdict, way, predecessors)
        self._judge_crossings(rows, new, verdict, way)
        effects = self._effects(new, verdict)
        verdict.struck.update(told_again(new, stored, self._table))
        twins = stored.unique("key").select(twin="key", stored_id="order_id", stored_slot="slot")
        links = verdict.pairs.join(new.select("key", *THING), "key").join(twins, "twin")
        linked = self._rows.with_columns(in_stored_orders).join(links, THING, "left", maintain_order="left")
        linked = linked.with_columns(
            order_id=pl.coalesce("stored_id", "order_id"), slot=pl.coalesce("stored_slot", "slot")
        )
        witness = col("key").replace_strict(verdict.refused, default=None, return_dtype=pl.Int64)
        struck = [
            stored.filter(col("key").is_in(verdict.struck)).with_columns(witness=self._table.entry),
            new.with_columns(witness=witness).drop_nulls("witness"),
        ]
        return Judged(
            linked.select(self._rows.columns),
            [replace(s, as_of=max(s.as_of, verdict.as_of), is_separate=way == "add") for s in self._sources],
            pl.concat(things.select(col(name).cast(type_) for name, type_ in _STRUCK.items()) for things in struck),
            +Counter(also_noted=verdict.doubts["also_noted"]) if predecessors else +verdict.doubts,
            effects,
        )

    @cached_property
    def _standing(self) -> pl.DataFrame:
        return self._tellings.filter(~col("is_struck"), ~col("is_lost")).unique(
            "key", keep="first", maintain_order=True
        )

    @cached_property
    def _notes(self) -> set[int]:
        return {key for (key,) in self._draft.db.execute("SELECT id FROM entries WHERE kind = 'note'")}

    def _judge_overlaps(
        self, new: pl.DataFrame, verdict: Verdict, way: Overlap | None, predecessors: Collection[int]
    ) -> None:
        own = {source.channel: Side(source, new.filter(source=source.id)) for source in self._sources}
        for (key,), things in self._standing.group_by("source", maintain_order=True):
            source = self._known[key]
            if (side := own.get(source.channel)) and _are_comparable(side.source, source):
                stored = Side(source, things, source.entry in self._notes, source.entry not in self._draft.built_from)
                overlapping = Overlapping(side, stored, verdict, way)
                overlapping.judge(is_its_successor=source.entry in predecessors)
        if way != "add":  # a struck row counts again when its witness is removed, and must not be doubled then
            struck = unpaired(self._tellings.filter("is_struck", ~col("is_numbered")), verdict.pairs, "twin")
            left = unpaired(new, verdict.pairs, "key").filter(~col("is_numbered"), ~col("key").is_in(verdict.refused))
            verdict.link(paired(left, struck, ("channel", "kind", "day", "code", "what", "worth")))

    def _judge_crossings(self, rows: pl.DataFrame, new: pl.DataFrame, verdict: Verdict, way: Overlap | None) -> None:
        # What the table repeats was judged when it first came.
        unrepeated = (unpaired(new, verdict.pairs, "key"), unpaired(self._standing, verdict.pairs, "twin"))
        fresh, standing = (
            side.join(things, TELLING, "semi") for side, things in zip((rows, self.stored), unrepeated, strict=True)
        )
        notes = [source.id for source in self._known.values() if source.entry in self._notes]
        found = (*crossings(fresh, standing), *noted_sales(self._draft, fresh, standing, notes))
        for topic, is_new, weaker, source in found:
            keys = unrepeated[0 if is_new else 1].join(weaker, THING, "semi")["key"]
            verdict.doubts[topic] += len(keys)
            if way in (None, "add"):
                continue
            if is_new:
                verdict.refused |= dict.fromkeys(keys, self._known[source].entry)
            else:
                verdict.struck.update(keys)

    def _effects(self, new: pl.DataFrame, verdict: Verdict) -> Counter[str]:
        stored = self._standing.select("as_of", "is_money_report", "is_coarse", twin="key", stored="worth")
        both = new.join(verdict.pairs, "key").join(stored, "twin")
        changed = both.filter(col("worth") != col("stored"), is_money_report=bool(self._table.is_money_report))
        outranked = len(changed.filter(col("as_of") > max(self._table.as_of, verdict.as_of)))
        struck = len(self._standing.filter(is_among(pl.Series(list(verdict.struck), dtype=pl.UInt32))))
        return Counter(
            corrected=len(changed) - outranked, outranked=outranked, struck=struck, refused=len(verdict.refused)
        )


def _are_comparable(new: Source, stored: Source) -> bool:
    is_of_a_kind = new.holds == stored.holds and bool(new.is_money_report) == bool(stored.is_money_report)
    return is_of_a_kind and new.reach[0] <= stored.reach[1] and stored.reach[0] <= new.reach[1]
