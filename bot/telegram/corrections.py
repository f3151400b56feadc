"""Takes an import or a note back, and corrects a currency that was only assumed. Both block."""

from bot.agent import Dependencies
from bot.answering.failures import failure_key, failure_text
from bot.files.refusals import Refused
from bot.ledger.builder import correct_currency
from bot.ledger.swap import undo
from bot.shop.snapshot import SnapshotError


def take_back(dependencies: Dependencies, revision: str = "") -> str:
    """With a `revision`, that import alone and never a later one. Returns what to tell the owner."""
    say, snapshot = dependencies.say, dependencies.own_snapshot
    try:
        undo(snapshot, revision)
    except Refused as refusal:
        return refusal.text(say)
    except SnapshotError as error:
        return failure_text(failure_key(error, dependencies.settings), dependencies.settings)
    if snapshot.shop_path.exists():
        return say("uploads.undone")
    dependencies.forget_own_shop()
    return say("uploads.undone_the_first")


def change_currency(dependencies: Dependencies, currency: str) -> str:
    say, snapshot = dependencies.say, dependencies.own_snapshot
    try:
        correct_currency(snapshot, currency)
    except Refused as refusal:
        return refusal.text(say)
    except SnapshotError:
        return say("uploads.expired")
    return say("uploads.currency_corrected", currency=currency)
