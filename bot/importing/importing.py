"""`import_files`: all of the files go into the snapshot, or none."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from bot.files.choices import Choices
from bot.files.meaning.doubts import rows_of
from bot.files.meaning.recognition import Reading, check_named_columns, readings_of, survey
from bot.files.reading.files import Part, parts_of
from bot.files.reading.grid import PassedOver
from bot.files.reading.sheet import Sheet
from bot.files.reading.unread_money import UnreadMoney
from bot.files.reading.workbooks import forget_sheets
from bot.files.refusals import Answer, Refused, Unrelated, Unsettled
from bot.files.rows import in_columns
from bot.ledger.builder import Builder, building
from bot.ledger.changes import ClosedMonths, MonthChange, fingerprint
from bot.ledger.events import LoadedEvents, load_events
from bot.ledger.expenses import LoadedExpenses, load_expenses
from bot.ledger.orders import LoadedOrders, load_orders
from bot.ledger.swap import locked
from bot.shop.snapshot import Snapshot, SnapshotError
from bot.shop.stored import DEFAULT_CHANNEL, STATUS_CODES, UNCOUNTED

Progress = Callable[[str, float], None]  # what is being read, or "" for the sums, and the share done
_MOST_ROWS_TO_WEIGH = 200_000  # each answer's total takes a reading of the whole table


@dataclass(frozen=True)
class LoadedListings:
    listed: int
    new: int


Loaded = LoadedOrders | LoadedListings | LoadedEvents | LoadedExpenses


@dataclass(frozen=True)
class ImportedTable:
    reading: Reading
    sheet: Sheet
    loaded: Loaded


@dataclass
class Imported:
    tables: list[ImportedTable] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    changed_months: list[MonthChange] = field(default_factory=list)
    currency: str = ""
    currency_was_assumed: bool = False
    earlier_timezone: str | None = None


class NothingNew(Exception):
    """The files hold only what is stored already, so the snapshot and its step of undo stay as they are."""


@dataclass(frozen=True)
class Job:
    paths: Sequence[Path]
    choices: Choices
    query: str | None = None
    only_if_new: bool = False
    # Sees the finished import just before it takes effect, and may raise to stop it.
    review: Callable[[Imported], None] = lambda imported: None
    progress: Progress = lambda name, share: None


def import_files(job: Job, snapshot: Snapshot, now: datetime) -> Imported:
    with _named_failures(snapshot), tempfile.TemporaryDirectory() as scratch:
        try:
            files = [(path.name, parts_of(path, Path(scratch), job.query)) for path in job.paths]
            with locked(snapshot), building(snapshot, "real", now) as builder:
                return _Import(job, builder, now).run(files)
        finally:
            forget_sheets()


@contextmanager
def _named_failures(snapshot: Snapshot) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        if isinstance(error, sqlite3.Error) and snapshot.shop_path.exists():
            snapshot.check()
        if isinstance(error, OSError | sqlite3.OperationalError):
            raise Refused("disk", error=getattr(error, "strerror", None) or str(error)) from error
        if type(error) is sqlite3.DatabaseError:
            raise SnapshotError("damaged") from error
        raise


class _Import:
    def __init__(self, job: Job, builder: Builder, now: datetime) -> None:
        self._job, self._builder, self._now = job, builder, now
        self._imported = Imported()

    def run(self, files: list[tuple[str, list[Part]]]) -> Imported:
        job, builder, imported = self._job, self._builder, self._imported
        before = fingerprint(builder.shop, builder.analytics) if job.only_if_new else None
        closed_months = ClosedMonths(builder.shop, self._now.date())
        surveys = [survey(name, parts, job.choices, builder.remembered) for name, parts in files]
        check_named_columns(surveys, job.choices)
        for (name, parts), found in zip(files, surveys, strict=True):
            with self._weighing_answers(name, parts):
                readings, passed_over = readings_of(found)
                imported.passed_over += passed_over
                shared: dict[str, Any] = {}
                for reading in readings:
                    self._load(reading, shared)
        if not imported.tables:
            raise Refused("empty", file=files[0][0])
        builder.finish(partial(job.progress, ""))
        if before and before == fingerprint(builder.shop, builder.analytics):
            raise NothingNew
        imported.changed_months, imported.currency = closed_months.changes(), builder.currency or ""
        job.review(imported)
        return imported

    def _sheet(self, reading: Reading) -> Sheet:
        choices = replace(reading.choices, statuses=reading.implied_statuses | reading.choices.statuses)
        zone, salt = ZoneInfo(str(self._now.tzinfo)), self._builder.salt
        sheet = Sheet(reading.grid, reading.header, reading.layout.columns, reading.places, choices, zone, salt)
        sheet.holds_returns = reading.holds_returns
        return sheet

    def _load(self, reading: Reading, shared: dict[str, Any]) -> None:
        builder, layout, sheet = self._builder, reading.layout, self._sheet(reading)
        sheet.shared, sheet.on_progress = shared, partial(self._job.progress, reading.grid.name)
        sheet.unread = UnreadMoney(reading.unread_money() if layout.holds in ("orders", "expenses") else ())
        builder.products.begin_table()
        try:
            loaded = self._write(reading, sheet)
        except Refused as refusal:
            if refusal.reason != "empty" or not reading.grid.is_one_of_several:
                raise
            builder.shop.commit()
            self._imported.passed_over.append(PassedOver(reading.grid.name, "empty"))
            return
        self._imported.tables.append(ImportedTable(reading, sheet, loaded))
        # A marketplace's usual currency counts only where neither the file nor the owner names one.
        named = sheet.readers.currencies | set(filter(None, [reading.choices.currency]))
        named = named or set(filter(None, [layout.currency]))
        has_orders = layout.holds == "orders"
        self._imported.currency_was_assumed |= has_orders and not named and not builder.currency
        builder.accept_currency(named, reading.grid.name, has_orders=has_orders)
        builder.remember(reading.header.id, reading.choices.to_remember())
        if has_orders and builder.timezone != str(self._now.tzinfo):
            self._imported.earlier_timezone = builder.timezone
            builder.shop.execute("UPDATE about SET timezone = ?", (str(self._now.tzinfo),))

    def _write(self, reading: Reading, sheet: Sheet) -> Loaded:
        builder, layout, choices, name = self._builder, reading.layout, reading.choices, reading.grid.name
        rows = rows_of(layout, sheet)
        match layout.holds:
            case "orders":
                channel = choices.channel or layout.channel or DEFAULT_CHANNEL
                sheet.export.names_its_channel = not choices.channel
                if "coupon" in sheet.places:  # left empty, it says that none was used
                    sheet.export.facets.add("coupons")
                return load_orders(
                    builder.shop, builder.products, rows, channel, name, builder.now, sheet.export, choices.overlap
                )
            case "events":
                return load_events(builder.analytics, rows, name)
            case "expenses":
                return load_expenses(builder.shop, builder.products, rows, name)
        listings = LoadedListings(*builder.products.list_all(rows))
        if not listings.listed:
            raise Refused("empty", file=name)
        return listings

    @contextmanager
    def _weighing_answers(self, name: str, parts: list[Part]) -> Iterator[None]:
        try:
            yield
        except Unsettled as unsettled:
            total_for = partial(self._revenue_with, name, parts, str(unsettled.details["file"]))
            unsettled.questions = [
                question.with_totals(list(map(total_for, question.answers))) if question.weighs_answers else question
                for question in unsettled.questions
            ]
            raise

    def _revenue_with(self, name: str, parts: list[Part], table: str, answer: Answer) -> int | None:
        """What the table comes to under this answer. None where that would take another answer, or too long."""
        choices = self._job.choices.with_options(answer.options)
        # The order of dates changes no total, and the one answer about an unreadable row is to skip it.
        choices = replace(choices, date_order=choices.date_order or "dmy", skip_bad_rows=True)
        with suppress(Refused, Unrelated):
            readings, _ = readings_of(survey(name, parts, choices, self._builder.remembered))
            for reading in readings:
                is_wanted = reading.grid.name == table and reading.layout.holds == "orders"
                if is_wanted and reading.grid.size <= _MOST_ROWS_TO_WEIGH:
                    return _revenue_of(reading, self._sheet(reading))
        return None


def _revenue_of(reading: Reading, sheet: Sheet) -> int | None:
    uncounted = {STATUS_CODES[status] for status in UNCOUNTED}
    revenue = 0
    for lines in in_columns(rows_of(reading.layout, sheet)):
        revenue += sum(
            amount for amount, status in zip(lines["amount"], lines["status"], strict=True) if status not in uncounted
        )
    return None if any(error.reason == "disagree" for error in sheet.bad_rows) else revenue
