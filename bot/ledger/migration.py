"""Brings a shop's file of format 1 to the present format: built aside and renamed, so that a kill leaves the old one.

The copy that undo restores stays as it is, and is brought up in its turn if it comes back.
"""

import os
import sqlite3
from contextlib import closing
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from bot.ledger.coverage import Source, add_source, derive_coverage, mask_of
from bot.ledger.drafts import open_draft
from bot.ledger.merging import note_sale_costs
from bot.ledger.goods.services import is_service
from bot.ledger.summing import TRACKING, refresh_sums
from bot.ledger.swap import rename
from bot.shop.period import calendar_unit
from bot.shop.snapshot import Snapshot, SnapshotError
from bot.shop.stored import Facet, day_number, to_date

# Format 1 does not know where one file ended and the next began. So long a silence is taken for a missing file.
SILENT_DAYS = 28
# What shows that a month's files held something. A small shop may well have a month with no cancellation.
_SIGNS: dict[Facet, str] = {"times": "l.at % 86400", "customers": "o.customer NOT NULL", "fees": "l.fee"}
_MASK = " + ".join(f"max(({sign}) != 0) * {mask_of([facet])}" for facet, sign in _SIGNS.items())
_DAYS = f"""SELECT o.channel, l.at / 86400, max(l.at), max(o.status != 5), {_MASK}
FROM lines l CROSS JOIN orders o ON o.id = l.order_id GROUP BY 1, 2 ORDER BY 1, 2"""
_NOTE_FACETS = "UPDATE orders SET facets = mask FROM held WHERE held.channel = orders.channel AND day = at / 86400"


class _Day(NamedTuple):
    channel: int
    number: int
    newest_at: int
    has_statuses: bool
    mask: int


def migrate(snapshot: Snapshot) -> None:
    """Does nothing to a file of the present format. Hold the lock around this."""
    if not snapshot.is_outdated():
        return
    live = snapshot.shop_path
    draft = live.with_name(f"{live.name}.new")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with closing(open_draft(draft, "schema.sql")) as db:
            db.execute("ATTACH ? AS old", (str(live),))
            db.executescript(TRACKING + (files("bot.ledger") / "from_version_1.sql").read_text("utf-8"))
            db.execute("DETACH old")
            _infer_coverage(db)
            note_sale_costs(db, "SELECT order_id FROM lines WHERE kind > 0")
            db.create_function("is_service", 1, is_service)
            db.execute("UPDATE products SET service = 1 WHERE NOT name_is_listed AND is_service(name)")
            refresh_sums(db, None, lambda share: None)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        rename(draft, live)
    except sqlite3.OperationalError as error:
        raise OSError(str(error)) from error
    except sqlite3.DatabaseError as error:
        raise SnapshotError("damaged") from error
    finally:
        draft.unlink(missing_ok=True)


def _infer_coverage(db: sqlite3.Connection) -> None:
    days = [_Day._make(row) for row in db.execute(_DAYS)]
    db.execute("CREATE TEMP TABLE held (channel, day, mask, PRIMARY KEY (channel, day))")
    for run in _runs(days):
        _note_run(db, run)
    db.execute(_NOTE_FACETS)
    for channel in {day.channel for day in days}:
        derive_coverage(db, channel)
    db.execute("INSERT OR IGNORE INTO stale_days SELECT day FROM held")


def _runs(days: list[_Day]) -> list[list[_Day]]:
    runs: list[list[_Day]] = []
    for day in days:
        if runs and runs[-1][-1].channel == day.channel and day.number - runs[-1][-1].number <= SILENT_DAYS:
            runs[-1].append(day)
        else:
            runs.append([day])
    return runs


def _note_run(db: sqlite3.Connection, run: list[_Day]) -> None:
    channel, first, last = run[0].channel, run[0].number, run[-1].number
    throughout: set[Facet] = {"sales", "numbers"}
    if any(day.has_statuses for day in run):
        throughout.add("cancellations")
    add_source(db, Source(channel, first, last, throughout))
    for month, group in groupby(run, lambda day: calendar_unit("month", to_date(day.number))):
        days = list(group)
        seen = {facet for facet in _SIGNS if any(day.mask & mask_of([facet]) for day in days)}
        add_source(db, Source(channel, max(first, day_number(month.first)), min(last, day_number(month.last)), seen))
        mask = mask_of(throughout | seen)
        db.executemany("INSERT INTO held VALUES (?, ?, ?)", [(channel, day.number, mask) for day in days])
    db.execute("UPDATE channels SET newest_at = ? WHERE id = ?", (run[-1].newest_at, channel))
