"""The files of `data/inbox/`.

Nothing tells a finished copy from a stalled one, so a file is never deleted when it is taken, only moved. A copy that
comes to life goes on writing into the moved file, which then returns to the inbox.
"""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from bot.importing.following import stamp_of
from bot.telegram.pending import Pending, Upload

REFUSED = ".refused"
_PASSED_OVER = (".part", ".partial", ".crdownload", ".download", ".tmp", ".ini", REFUSED)


class Inbox:
    def __init__(self, folder: Path, pending: Pending) -> None:
        self._folder, self._pending = folder, pending

    def stamps(self) -> dict[str, str]:
        """Of the files that wait there, the oldest first."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = []
        for path in self._folder.iterdir():
            if path.name[0] not in ".~" and path.suffix.lower() not in _PASSED_OVER:
                with suppress(FileNotFoundError):
                    if path.is_file() and path.stat().st_size:
                        found.append((path.stat().st_mtime_ns, str(path), stamp_of(path)))
        return {name: stamp for _, name, stamp in sorted(found)}

    def hold(self, upload: Upload) -> None:
        self._move(upload, self._pending.place_for(upload))

    def refused_name(self, upload: Upload) -> str:
        return self._free_place(upload.path.name, REFUSED).name

    def refuse(self, upload: Upload) -> None:
        self._move(upload, self._folder / self.refused_name(upload))

    def has_changed(self, upload: Upload) -> bool:
        return upload.path.exists() and stamp_of(upload.path) != upload.stamp

    def take_back(self, upload: Upload) -> None:
        shutil.move(upload.path, self._free_place(upload.path.name.removesuffix(REFUSED)))
        self._pending.drop(upload)

    def _move(self, upload: Upload, target: Path) -> None:
        """A file that has changed since it was taken stays where it is, to be taken again."""
        if not upload.path.exists() or self.has_changed(upload):
            return
        source, upload.path = upload.path, target
        # The record comes first: after a crash, a moved file with no record would be kept for ever.
        self._pending.save(upload)
        shutil.move(source, target)
        upload.stamp = stamp_of(target)  # another disk may keep the time less exactly
        self._pending.save(upload)

    def _free_place(self, name: str, ending: str = "") -> Path:
        prefixes = (f"{number}-" if number > 1 else "" for number in count(1))
        return next(path for prefix in prefixes if not (path := self._folder / f"{prefix}{name}{ending}").exists())
