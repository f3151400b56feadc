"""Replaces the snapshot's files whole: built aside, then renamed into place.

The shop's file goes first, and with that the change has happened. The file of views follows from it, and whoever next
takes the lock finishes a swap that was cut off between the two.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.files.refusals import Refused
from bot.shop.snapshot import Snapshot, draft_of

LOCK_SECONDS = 600
_RENAME_TRIES = 50


@contextmanager
def locked(snapshot: Snapshot) -> Iterator[None]:
    for path in (snapshot.shop_path, snapshot.analytics_path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(snapshot.shop_path.with_name(f"{snapshot.shop_path.name}.lock"), timeout=LOCK_SECONDS):
            _tidy(snapshot)
            yield
    except Timeout as error:
        raise Refused("busy") from error


@contextmanager
def drafted(snapshot: Snapshot) -> Iterator[Snapshot]:
    """Where to build. What is there becomes the snapshot if the block ends well. Hold the lock around this."""
    draft = Snapshot(draft_of(snapshot.shop_path), draft_of(snapshot.analytics_path))
    try:
        draft.shop_path.touch(mode=0o600)
        yield draft
        for path in filter(Path.exists, (draft.analytics_path, draft.shop_path)):
            flush(path)
        rename(draft.shop_path, snapshot.shop_path)
    finally:
        _tidy(snapshot)


def flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _tidy(snapshot: Snapshot) -> None:
    shop, analytics = draft_of(snapshot.shop_path), draft_of(snapshot.analytics_path)
    if shop.exists():
        analytics.unlink(missing_ok=True)
        shop.unlink()
    elif analytics.exists():
        rename(analytics, snapshot.analytics_path)


def rename(source: Path, target: Path) -> None:
    """Windows refuses while a question is being answered from the old file, which lasts milliseconds."""
    for _ in range(_RENAME_TRIES):
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(0.1)
        else:
            return
    source.replace(target)
