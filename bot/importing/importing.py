"""`import_files`: each file becomes an entry of the ledger. All of them go in, or none."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from bot.files.choices import Choices
from bot.files.reading.amounts import currencies_meant
from bot.files.reading.grid import PassedOver
from bot.files.refusals import Answer, Question, Refused, Unsettled
from bot.files.tables import Context, File, FileTable, opened
from bot.ledger.admitting import NewEntry
from bot.ledger.arrivals import Arrival, arrival_of
from bot.ledger.building import build, currency_of, goods_facts
from bot.ledger.changes import ClosedMonths, MonthChange
from bot.ledger.database_readings import compact, supersede
from bot.ledger.drafts import Draft
from bot.ledger.goods.doubts import settled
from bot.ledger.saving import changing
from bot.ledger.totals import Totals
from bot.ledger.weighing import Doubt
from bot.shop.entries import Entry, entries
from bot.shop.snapshot import Snapshot


class Step(NamedTuple):
    done: float  # of `total`: a step for each file, and one for the sums
    total: int
    file: str  # empty for the sums


Progress = Callable[[Step], None]
_REMEMBERED = """SELECT choices FROM remembered WHERE header = ? AND entry IN (
    SELECT id FROM entries WHERE removed_at IS NULL) ORDER BY rowid DESC"""


@dataclass(frozen=True)
class ImportedTable:
    table: FileTable
    totals: Totals | None = None
    goods: pl.DataFrame | None = None  # of GOODS, where it is a table of goods


@dataclass
class Imported:
    entries: list[int] = field(default_factory=list)
    tables: list[ImportedTable] = field(default_factory=list)
    repeated: list[tuple[str, Entry]] = field(default_factory=list)  # a file's name, and the entry that it is already
    superseded: list[Entry] = field(default_factory=list)  # the same files, as they were read before
    passed_over: list[PassedOver] = field(default_factory=list)
    changed_months: list[MonthChange] = field(default_factory=list)
    currency: str = ""
    currency_was_assumed: bool = False
    last_listing: int = 0  # before the import


class NothingNew(Exception):
    """The files hold only what is stored already, so no entry is made."""

    def __init__(self, imported: Imported) -> None:
        self.imported = imported


class InDoubt(Exception):
    """The files cover stored days, and do not settle what their rows are."""

    def __init__(self, doubts: list[Doubt], currency: str | None, *, of_several: bool) -> None:
        self.doubts, self.currency, self.of_several = doubts, currency, of_several


@dataclass(frozen=True)
class Job:
    paths: Sequence[Path]
    choices: Choices
    query: str | None = None
    only_if_new: bool = False
    # Sees the finished import just before it takes effect, and may raise to stop it.
    review: Callable[[Imported], None] = lambda imported: None
    progress: Progress = lambda step: None


def import_files(job: Job, snapshot: Snapshot, now: datetime) -> Imported:
    with changing(snapshot, now) as draft:
        return _Import(job, draft).run()


class _Import:
    def __init__(self, job: Job, draft: Draft) -> None:
        self._job, self._draft, self._imported = job, draft, Imported()
        self._doubts: list[Doubt] = []
        self._files_read, self._databases = 0, list[str]()

    def run(self) -> Imported:
        job, draft, imported = self._job, self._draft, self._imported
        closed_months, had_currency = ClosedMonths(draft.db, draft.today), currency_of(draft)[0]
        (imported.last_listing,) = draft.db.execute("SELECT coalesce(max(id), 0) FROM listings").fetchone()
        context = Context(job.choices, self._remembered, draft.zone, draft.salt, job.query, self._report)
        with opened(job.paths, context) as files:
            # Costs and counts are held against what is sold, so they come last.
            for file in sorted(files, key=lambda file: all(table.layout.holds == "goods" for table in file.tables)):
                self._take(file)
                self._files_read += 1
        currency, is_assumed = currency_of(draft)
        if self._doubts:
            raise InDoubt(self._doubts, currency, of_several=len(imported.tables) > 1)
        if not imported.tables:
            raise NothingNew(imported) if imported.repeated else Refused("empty", file=job.paths[0].name)
        has_changed = build(draft, lambda share: self._report("", share))
        are_all_rows = all(one.table.layout.holds in ("orders", "expenses") for one in imported.tables)
        if job.only_if_new and are_all_rows and not has_changed:
            raise NothingNew(Imported())
        for origin in self._databases:
            compact(draft, origin)
        imported.changed_months, imported.currency = closed_months.changes(), currency or ""
        imported.currency_was_assumed = is_assumed and not had_currency
        job.review(imported)
        return imported

    def _report(self, name: str, share: float) -> None:
        self._job.progress(Step(self._files_read + min(share, 1), len(self._job.paths) + 1, name))

    def _remembered(self, header: str) -> dict[str, Any]:
        row = self._draft.db.execute(_REMEMBERED, (header,)).fetchone()
        return json.loads(row[0]) if row else {}

    def _take(self, file: File) -> None:
        self._report(file.path.name, 0)
        self._imported.passed_over += file.passed_over
        read = [(table, arrival) for table in file.tables if (arrival := self._arrival(table))]
        if not read:
            return
        draft, choices = self._draft, self._job.choices
        is_a_database = _is_a_database(file.path)
        origin = self._origin(file.path, [table for table, _ in read], is_a_database=is_a_database)
        content = self._content([arrival for _, arrival in read], origin, is_a_database=is_a_database)
        if same := self._live("content = ? AND (origin = ? OR ?)", content, origin, choices.overlap != "add"):
            self._imported.repeated.append((file.path.name, same[-1]))
            return
        earlier = self._live("origin = ?", origin)
        entry = NewEntry.begin(draft, "file", file.path.name, choices)
        draft.db.execute("UPDATE entries SET content = ?, origin = ? WHERE id = ?", (content, origin, entry.id))
        if is_a_database:
            entry.predecessors = [one.id for one in earlier]
        elif any(arrival.holds != "goods" for _, arrival in read):
            draft.db.executemany(
                "UPDATE entries SET superseded_by = ? WHERE id = ?", [(entry.id, one.id) for one in earlier]
            )
            self._imported.superseded += earlier
        read.sort(key=lambda pair: pair[1].holds == "goods")
        while read:  # so that each table's rows are let go of once they are stored
            self._admit(entry, *read.pop(0))
        if is_a_database:
            supersede(draft, entry.id, entry.predecessors)
            self._databases.append(origin)
        self._imported.entries.append(entry.id)
        self._doubts += entry.doubts

    def _arrival(self, table: FileTable) -> Arrival | None:
        holds = table.layout.holds
        channel = table.channel if holds == "orders" else table.choices.channel or table.layout.channel
        arrival = arrival_of(self._draft, table.name, holds, table.facts(), channel, table.export)
        if arrival is None and not table.plan.grid.is_one_of_several:
            raise Refused("empty", file=table.name)
        if arrival is None:
            self._imported.passed_over.append(PassedOver(table.name, "empty"))
        return arrival

    def _origin(self, path: Path, tables: list[FileTable], *, is_a_database: bool) -> str:
        if is_a_database:
            return hashlib.sha256(repr((str(path.resolve()), self._job.query)).encode()).hexdigest()
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        # A workbook may be sent once for each of its sheets, each time with other options.
        digest.update(repr([table.name.removeprefix(path.name) for table in tables]).encode())
        return digest.hexdigest()

    def _content(self, arrivals: list[Arrival], origin: str, *, is_a_database: bool) -> str:
        """Two counts of stock may be equal and yet be two, so such a file is the same only if its bytes are."""
        choices, said = self._job.choices, list[object]()
        if any(one.holds == "goods" for one in arrivals):
            has_counts = any(one.holds == "goods" and "count" in one.facts["fact"] for one in arrivals)
            said = [choices.costs, choices.missing, choices.unmatched]
            said += [origin, is_a_database and self._draft.today] if has_counts else []
        return hashlib.sha256(repr(([one.digest() for one in arrivals], choices.as_of, said)).encode()).hexdigest()

    def _live(self, condition: str, *values: object) -> list[Entry]:
        found = {key for (key,) in self._draft.db.execute(f"SELECT id FROM live_entries WHERE {condition}", values)}
        return [entry for entry in entries(self._draft.db) if entry.id in found] if found else []

    def _admit(self, entry: NewEntry, table: FileTable, arrival: Arrival) -> None:
        draft = self._draft
        if arrival.holds == "goods":
            draft.db.execute("UPDATE about SET currency = ?", currency_of(draft)[:1])
            stored = goods_facts(draft, draft.live_entries())
            goods = settled(draft.db, stored, arrival.facts, table.name, table.choices, draft.today)
            self._accept_currency(entry, table)
            draft.parts.add(entry.id, "goods", goods)
            self._imported.tables.append(ImportedTable(table, goods=goods.with_columns(entry=entry.id)))
        else:
            self._accept_currency(entry, table)
            self._imported.tables.append(ImportedTable(table, entry.admit(arrival)))
        if choices := table.choices.to_remember():
            draft.db.execute(
                "INSERT INTO remembered VALUES (?, ?, ?)", (table.header_id, json.dumps(choices), entry.id)
            )

    def _accept_currency(self, entry: NewEntry, table: FileTable) -> None:
        if not table.currencies:
            return
        codes = table.currencies | set(filter(None, currency_of(self._draft)[:1]))
        fitting = [one for one in currencies_meant(min(codes)) if all(one in currencies_meant(code) for code in codes)]
        if not fitting:
            raise Refused("currencies", file=table.name, currencies=", ".join(sorted(codes)))
        if len(fitting) > 1:
            answers = [Answer("currency", (f"--currency={code}",), code) for code in fitting]
            raise Unsettled(table.name, Question("currency", answers))
        self._draft.db.execute("UPDATE entries SET currency = ? WHERE id = ?", (*fitting, entry.id))


def _is_a_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
