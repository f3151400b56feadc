"""Makes an entry, and takes each of its tables into the ledger."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from polars import col

from bot.files.choices import Choices
from bot.files.facts import on_wall_clock
from bot.ledger.arrivals import Arrival
from bot.ledger.claims import Extent, days_paid_for
from bot.ledger.coverage import save_claims
from bot.ledger.drafts import Draft
from bot.ledger.judging import Judge, Judged
from bot.ledger.numbering import numbered
from bot.ledger.rows import by_slices, in_batches_of, slots_of
from bot.ledger.sources import Source, end_of, mask_of, next_source_id, save_source
from bot.ledger.sql import insert
from bot.ledger.totals import Totals
from bot.ledger.weighing import Doubt, weighed
from bot.shop.entries import EntryKind
from bot.shop.stored import DAY, day_number


@dataclass
class NewEntry:
    draft: Draft
    id: int
    kind: EntryKind
    choices: Choices = field(default_factory=Choices)
    predecessors: Collection[int] = ()  # earlier readings of the same database
    doubts: list[Doubt] = field(default_factory=list)  # each of these has been taken in the way that loses nothing

    @staticmethod
    def begin(draft: Draft, kind: EntryKind, label: str, choices: Choices | None = None) -> "NewEntry":
        choices = choices or Choices()
        row = (kind, label, draft.now, day_number(choices.as_of or draft.today))
        key = draft.db.execute(
            "INSERT INTO entries (kind, label, received_at, as_of) VALUES (?, ?, ?, ?)", row
        ).lastrowid
        return NewEntry(draft, key or 0, kind, choices)

    def admit(self, arrival: Arrival) -> Totals:
        """Of any table but one of goods."""
        if arrival.sold is not None:
            self.draft.parts.add(self.id, "goods", arrival.sold)
        totals = self._admit_rows(arrival) if arrival.holds in ("orders", "expenses") else self._admit_sums(arrival)
        self.describe(day_number(totals.span.first), day_number(totals.span.last), totals.channels)
        return totals

    def describe(self, first_day: int, last_day: int, channels: Sequence[str] = ()) -> None:
        """Widens what the list of entries shows of it."""
        db = self.draft.db
        first, last, named = db.execute(
            "SELECT first_day, last_day, channels FROM entries WHERE id = ?", (self.id,)
        ).fetchone()
        every_channel = json.dumps(list(dict.fromkeys((*json.loads(named), *channels))))
        row = (min(first or first_day, first_day), max(last or last_day, last_day), every_channel, self.id)
        db.execute("UPDATE entries SET first_day = ?, last_day = ?, channels = ? WHERE id = ?", row)

    def _as_of(self, by_its_rows: int) -> int:
        return end_of(day_number(self.choices.as_of)) if self.choices.as_of else by_its_rows

    def _admit_sums(self, arrival: Arrival) -> Totals:
        """Shares or events. The newest source of each day's sum wins, so there is nothing to judge."""
        draft, facts = self.draft, arrival.facts
        if arrival.holds == "events":
            days = on_wall_clock(facts, draft.zone)["at"] // DAY
            totals = Totals.of_days(days.unique().sort().to_list())
            carts = int(facts.filter("is_cart")["times"].sum())
            totals.money.update(views=int(facts["times"].sum()) - carts, carts=carts)
        else:
            totals = Totals.of_days([min(facts["first_day"]), max(facts["last_day"])])
            totals.money.update(dict(facts.group_by("kind").agg(col("amount").sum()).iter_rows()))
            totals.channels = [draft.channels.names[key] for key in facts["channel"].unique().sort() if key]
        first, last = day_number(totals.span.first) * DAY, end_of(day_number(totals.span.last))
        source = Source(next_source_id(draft.db), self.id, 0, arrival.holds, self._as_of(last), first, last, last)
        save_source(draft.db, source)
        kept = facts.with_columns(source=pl.lit(source.id, pl.UInt32))
        draft.parts.add(self.id, "events" if arrival.holds == "events" else "shares", kept)
        return totals

    def _admit_rows(self, arrival: Arrival) -> Totals:
        draft, export, last_order = self.draft, arrival.export, self.draft.parts.last_order()
        shown = on_wall_clock(arrival.facts, draft.zone)
        extent, (orders, restarts) = Extent(shown, export, draft.now), numbered(shown, export)
        totals = Totals.of_days(extent.days)
        totals.facets, totals.channels = extent.facets(), [draft.channels.names[key] for key in extent.channels if key]
        sources = self._sources(arrival, extent, mask_of(totals.facets))
        of_channel = col("channel").replace_strict({s.channel: s.id for s in sources}, return_dtype=pl.UInt32)
        orders += np.uint32(last_order + 1)
        ids = in_batches_of(shown, pl.Series(orders))
        own = {"order_id": ids, "source": by_slices(shown, lambda some: some.select(of_channel)).to_series()}
        slots = slots_of(shown.with_columns(**own), draft.mentions.codes())
        rows = arrival.facts.with_columns(**own, slot=slots)
        judged = self._judged(arrival.name, rows, sources, restarts=restarts)
        judged = _with_no_ids_skipped(judged, last_order)
        for source in judged.sources:
            save_source(draft.db, source)
        insert(draft.db, "struck", judged.struck, "REPLACE")
        draft.parts.add_rows(self.id, judged.rows)
        claims = extent.claims_of_orders(totals.facets) if arrival.holds == "orders" else extent.claims_of_expenses()
        follows_the_zone = not export.period and arrival.facts["is_instant"].all()
        save_claims(draft.db, self.id, claims, draft.zone if follows_the_zone else None)
        totals.add_rows(judged.rows, last_order)
        totals.effects = +judged.effects
        return totals

    def _sources(self, arrival: Arrival, extent: Extent, facets: int) -> list[Source]:
        export, (first, last) = arrival.export, extent.span
        if self.kind == "note" and arrival.holds == "expenses":
            month = days_paid_for(extent.days)
            first, last = month[0] * DAY, end_of(month[1])
        return [
            Source(
                *(key, self.id, channel, arrival.holds, self._as_of(extent.as_of), first, last),
                *(extent.newest_at(channel), facets, export.is_money_report, export.settles, export.has_unique_numbers),
                is_separate=self.kind == "note",
            )
            for key, channel in enumerate(extent.channels, next_source_id(self.draft.db))
        ]

    def _judged(self, name: str, rows: pl.DataFrame, sources: list[Source], *, restarts: bool) -> Judged:
        if self.kind != "file":  # with a note, the owner has seen what is stored, and has confirmed one more
            return Judged(rows, sources)
        rivals = self.draft.live_entries()
        judge = Judge(self.draft, rows, sources, rivals, restarts=restarts)
        way = self.choices.overlaps.get(name) or self.choices.overlap
        judged = judge.judged(way, self.predecessors)
        if judged.doubts and not way and (doubt := weighed(self.draft, name, judge, judged, rivals)):
            self.doubts.append(doubt)
        return judged


def _with_no_ids_skipped(judged: Judged, last_order: int) -> Judged:
    """Each of the table's orders was given a new id, and those that were stored have given theirs back."""
    ids = judged.rows["order_id"]
    if min(ids.min(), last_order + 1) > last_order:  # type: ignore[type-var,operator]
        return judged
    used = ids.filter(ids > last_order).unique().sort()
    renumbered = col("order_id").replace(used, pl.int_range(1, len(used) + 1, dtype=pl.UInt32, eager=True) + last_order)
    return replace(judged, rows=judged.rows.with_columns(renumbered), struck=judged.struck.with_columns(renumbered))
