"""Replaces the snapshot's files whole: built aside, then renamed into place, with one step of undo."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.files.refusals import Refused
from bot.shop.snapshot import Snapshot

LOCK_SECONDS = 600
_RENAME_TRIES = 50


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}.{suffix}")


def _files(snapshot: Snapshot) -> tuple[Path, Path]:
    """The shop's file goes last: once it is in place, the import has happened."""
    return snapshot.analytics_path, snapshot.shop_path


@contextmanager
def locked(snapshot: Snapshot) -> Iterator[None]:
    for path in _files(snapshot):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(_beside(snapshot.shop_path, "lock"), timeout=LOCK_SECONDS):
            _tidy(snapshot)
            yield
    except Timeout as error:
        raise Refused("busy") from error


@contextmanager
def drafted(snapshot: Snapshot, *, undoable: bool) -> Iterator[Snapshot]:
    """Empty files to build in. They become the snapshot if the block ends well. Hold the lock around this."""
    draft = Snapshot(_beside(snapshot.shop_path, "new"), _beside(snapshot.analytics_path, "new"))
    try:
        for path in reversed(_files(draft)):
            path.touch(mode=0o600)
        yield draft
        for new, live in zip(_files(draft), _files(snapshot), strict=True):
            with new.open("rb+") as file:
                os.fsync(file.fileno())
            if undoable:
                _keep(live)
        for new, live in zip(_files(draft), _files(snapshot), strict=True):
            rename(new, live)
    finally:
        _tidy(snapshot)


def _tidy(snapshot: Snapshot) -> None:
    """Finishes an import that has happened, or takes back one that has not, wherever it was cut off."""
    has_happened = not _beside(snapshot.shop_path, "new").exists()
    for live in _files(snapshot):
        kept, new = _beside(live, "kept"), _beside(live, "new")
        if kept.exists() and has_happened:
            kept.replace(_beside(live, "previous"))
        elif kept.exists() and not new.exists():
            _restore(kept, live)
        kept.unlink(missing_ok=True)
    for live in _files(snapshot):
        _beside(live, "new").unlink(missing_ok=True)


def undo(snapshot: Snapshot, revision: str = "") -> None:
    """With a `revision`, takes back that import alone, and never a later one."""
    with locked(snapshot):
        if not _beside(snapshot.shop_path, "previous").exists():
            raise Refused("nothing_to_undo")
        if revision and snapshot.about().revision != revision:
            raise Refused("not_the_last")
        for live in _files(snapshot):
            # An undo that was cut off has put the first of them back already.
            if _beside(live, "previous").exists():
                _restore(_beside(live, "previous"), live)


def _restore(copy: Path, live: Path) -> None:
    if copy.stat().st_size:
        rename(copy, live)
    else:
        live.unlink(missing_ok=True)
    copy.unlink(missing_ok=True)


def _keep(live: Path) -> None:
    """An empty file stands for "there was no snapshot"."""
    kept = _beside(live, "kept")
    kept.unlink(missing_ok=True)
    if not live.exists():
        kept.touch(mode=0o600)
        return
    try:
        kept.hardlink_to(live)
    except OSError:  # FAT and some network drives have no hard links
        shutil.copy(live, kept)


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
