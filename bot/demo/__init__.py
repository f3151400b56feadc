"""The demo shop «Полка», made on demand and again when it is stale."""

from datetime import datetime, timedelta
from pathlib import Path

from bot.config import Settings
from bot.shop.snapshot import Snapshot, SnapshotError, open_store

FRESH_FOR = timedelta(hours=3)


def demo_snapshot(settings: Settings) -> Snapshot:
    return Snapshot(settings.data_dir / "demo_shop.db", settings.data_dir / "demo_analytics.db")


def is_demo_path(path: Path, settings: Settings) -> bool:
    return path.resolve() == demo_snapshot(settings).shop_path.resolve()


def _was_a_demo(snapshot: Snapshot) -> bool:
    """Of a file in an earlier format."""
    with open_store(snapshot.shop_path) as db:
        return bool(db.execute("SELECT kind = 'demo' FROM about").fetchone()[0])


def _needs_making(snapshot: Snapshot, now: datetime) -> bool:
    try:
        about = snapshot.about()
    except SnapshotError as error:
        return error.reason != "replaced" or _was_a_demo(snapshot)
    made, wall = about.imported_at, now.replace(tzinfo=None, microsecond=0)
    is_fresh = (
        made.date() == wall.date() and timedelta() <= wall - made < FRESH_FOR and about.timezone == str(now.tzinfo)
    )
    # A real shop that was imported under the demo's file name is the owner's, and stays.
    return about.is_demo and not (is_fresh and snapshot.analytics_path.exists())


def ensure_demo(snapshot: Snapshot, now: datetime) -> None:
    if _needs_making(snapshot, now):
        from bot.demo.trade import write_demo
        from bot.ledger.swap import locked

        with locked(snapshot):
            if _needs_making(snapshot, now):
                write_demo(snapshot, now)
