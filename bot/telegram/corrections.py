"""Takes entries back or puts them back, and corrects a currency that was only assumed. All of it blocks."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from bot.agent import Dependencies
from bot.answering.failures import failure_key, failure_text
from bot.files.refusals import Refused
from bot.importing import taking_back
from bot.ledger.saving import correct_currency
from bot.shop.entries import Entry, entries
from bot.shop.snapshot import Snapshot, SnapshotError


class Correction(NamedTuple):
    text: str  # for the owner
    entries: Sequence[int] = ()  # that were removed or put back


def listed_entries(dependencies: Dependencies) -> list[Entry]:
    if not dependencies.own_snapshot.shop_path.exists():
        return []
    dependencies.snapshot()  # brings an old file up to date
    with dependencies.own_snapshot.shop() as shop:
        return entries(shop.db)


def remove(dependencies: Dependencies, ids: Sequence[int]) -> Correction:
    return _told(dependencies, lambda snapshot, now: taking_back.remove(snapshot, ids, now, dependencies.say), ids)


def put_back(dependencies: Dependencies, ids: Sequence[int]) -> Correction:
    return _told(dependencies, lambda snapshot, now: taking_back.put_back(snapshot, ids, now, dependencies.say), ids)


def undo(dependencies: Dependencies) -> Correction:
    """The entry is found first, so that the reply can offer to put it back."""
    own = [entry.id for entry in listed_entries(dependencies) if not entry.removed_at and entry.kind != "migrated"]
    return remove(dependencies, own[-1:]) if own else Correction(Refused("nothing_to_undo").text(dependencies.say))


def change_currency(dependencies: Dependencies, currency: str) -> Correction:
    def change(snapshot: Snapshot, now: datetime) -> str:
        correct_currency(snapshot, currency, now)
        return dependencies.say("uploads.currency_corrected", currency=currency)

    return _told(dependencies, change)


def _told(
    dependencies: Dependencies, change: Callable[[Snapshot, datetime], str], ids: Sequence[int] = ()
) -> Correction:
    try:
        return Correction(change(dependencies.own_snapshot, dependencies.now()), ids)
    except Refused as refusal:
        return Correction(refusal.text(dependencies.say))
    except SnapshotError as error:
        return Correction(failure_text(failure_key(error, dependencies.settings), dependencies.settings))
