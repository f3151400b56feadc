"""Packs the home into a backup, which appears whole or not at all."""

import os
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from bot.backups.archive import (
    ANALYTICS,
    FORMAT_VERSION,
    KEPT_SETTINGS,
    MANIFEST,
    MEMBER,
    SHOP,
    BackupRefused,
    Manifest,
    place_of,
)
from bot.config import Settings, written_settings
from bot.ledger.swap import locked
from bot.shop.snapshot import Snapshot, connect_read_only, open_store


def has_a_shop(settings: Settings) -> bool:
    if not settings.shop_path.exists():
        return False
    with open_store(settings.shop_path) as db:
        return bool(db.execute("SELECT kind = 'real' FROM about").fetchone()[0])


def write_backup(settings: Settings, target: Path, now: datetime) -> None:
    """Raises BackupRefused, or SnapshotError for a snapshot that is not worth keeping."""
    if not has_a_shop(settings):
        raise BackupRefused("no_shop")
    if target.exists() and not _is_a_backup(target):
        raise BackupRefused("occupied", file=target)
    snapshot = Snapshot(settings.shop_path, settings.analytics_path)
    snapshot.check()
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".polka-") as scratch:
            with locked(snapshot):
                files = {member: _steady(place_of(member, settings), Path(scratch)) for member in _members(settings)}
            draft = Path(scratch, "backup")
            _pack(files, _manifest(settings, list(files), now), draft)
            draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise BackupRefused("unwritten", file=target, error=getattr(error, "strerror", None) or str(error)) from error


def _is_a_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


def _members(settings: Settings) -> list[str]:
    home = settings.polka_home
    beside = {*home.glob("*"), *settings.data_dir.glob("*"), *settings.logs_dir.glob("*")}
    others = beside - {settings.shop_path, settings.analytics_path}
    names = {SHOP, ANALYTICS, *(path.relative_to(home).as_posix() for path in others)}
    return sorted(name for name in names if MEMBER.fullmatch(name) and place_of(name, settings).is_file())


def _steady(path: Path, scratch: Path) -> Path:
    """The running bot may be writing to a database, so SQLite makes the copy that is packed."""
    if path.suffix != ".db":
        return path
    copy = scratch / f"{len(list(scratch.iterdir()))}.db"
    with closing(connect_read_only(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    return copy


def _manifest(settings: Settings, files: list[str], now: datetime) -> Manifest:
    given = written_settings(settings.polka_home) | {name: value for name, value in os.environ.items() if value}
    kept = {name: given[name] for name in KEPT_SETTINGS if name in given}
    return Manifest(backup_of="polka", version=FORMAT_VERSION, made_at=now, settings=kept, files=files)


def _pack(files: dict[str, Path], manifest: Manifest, draft: Path) -> None:
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
            for member, path in files.items():
                archive.write(path, member)
        file.flush()
        os.fsync(file.fileno())
