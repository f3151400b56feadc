"""Unpacks a backup into a home with no shop. It is checked whole first, and no file or setting is written over."""

import shutil
import zlib
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError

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
from bot.config import Settings, SettingsError, load_settings, save_settings, written_settings
from bot.ledger.swap import locked
from bot.shop.snapshot import Snapshot, SnapshotError

_LARGEST_MANIFEST = 100_000


class Restored(NamedTuple):
    made_at: datetime
    left_alone: list[str]  # the files and settings that this home already had otherwise


def restore_backup(source: Path, settings: Settings) -> Restored:
    """Raises BackupRefused."""
    try:
        with ZipFile(source) as archive, locked(Snapshot(settings.shop_path, settings.analytics_path)):
            manifest = _manifest_of(archive)
            if settings.shop_path.exists():
                raise BackupRefused("has_data", file=settings.shop_path)
            with TemporaryDirectory(dir=settings.shop_path.parent, prefix=".polka-") as scratch:
                _unpack(archive, manifest, Path(scratch))
                return Restored(manifest.made_at, _move_in(manifest, Path(scratch), settings))
    except SnapshotError as error:
        raise BackupRefused("newer" if error.reason == "newer" else "damaged") from error
    except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, UnicodeError, SettingsError) as error:
        raise BackupRefused("damaged") from error
    except OSError as error:
        raise BackupRefused("unread", file=source, error=error.strerror or str(error)) from error


def _manifest_of(archive: ZipFile) -> Manifest:
    try:
        with archive.open(MANIFEST) as file:
            manifest = Manifest.model_validate_json(file.read(_LARGEST_MANIFEST))
    except (KeyError, ValidationError) as error:
        raise BackupRefused("foreign") from error
    if manifest.version > FORMAT_VERSION:
        raise BackupRefused("newer")
    is_known = all(map(MEMBER.fullmatch, manifest.files)) and set(manifest.settings) <= set(KEPT_SETTINGS)
    if not is_known or SHOP not in manifest.files:
        raise BackupRefused("foreign")
    return manifest


def _unpack(archive: ZipFile, manifest: Manifest, scratch: Path) -> None:
    """zipfile checks each member's CRC, and reads no more than its stated size."""
    if sum(archive.getinfo(member).file_size for member in manifest.files) > shutil.disk_usage(scratch).free:
        raise BackupRefused("no_room")
    for member in manifest.files:
        Path(archive.extract(member, scratch)).chmod(0o600)
    Snapshot(scratch / SHOP, scratch / ANALYTICS).check()
    load_settings(polka_home=scratch, **{name.lower(): value for name, value in manifest.settings.items()})


def _move_in(manifest: Manifest, scratch: Path, settings: Settings) -> list[str]:
    present = written_settings(settings.polka_home)
    left_alone = [name for name, value in manifest.settings.items() if present.get(name, value) != value]
    save_settings(
        settings.polka_home, {name: value for name, value in manifest.settings.items() if name not in present}
    )
    # The shop goes last, so a restore that was cut off can be run again.
    for member in sorted(set(manifest.files), key=lambda name: name == SHOP):
        place = place_of(member, settings)
        if place.exists():
            left_alone.append(member)
        else:
            place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.move(scratch / member, place)
    return left_alone
