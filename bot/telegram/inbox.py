"""The files of `data/inbox/`.

A file there may be the owner's only copy, and holds more than Polka keeps of it. So none is ever deleted: it moves to
`data/imported/`. Nothing tells a finished copy from a stalled one. A copy that comes to life goes on writing into the
moved file, which then returns to the inbox.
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
    def __init__(self, data_dir: Path, pending: Pending) -> None:
        self._folder, self._shelf, self._pending = data_dir / "inbox", data_dir / "imported", pending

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

    def shelve(self, upload: Upload) -> None:
        self._shelf.mkdir(mode=0o700, exist_ok=True)
        if upload.path.parent == self._shelf:
            self._pending.save(upload)
        else:
            self._move(upload, _free_place(self._shelf, upload.path.name))

    def let_go(self, upload: Upload) -> None:
        """Stops looking at it. One that lies among the pending files would be deleted with them."""
        if self._pending.holds(upload):
            self.shelve(upload)
        if not (self._pending.holds(upload) and upload.path.exists()):
            self._pending.drop(upload)

    def refused_name(self, upload: Upload) -> str:
        return _free_place(self._folder, upload.path.name, REFUSED).name

    def refuse(self, upload: Upload) -> None:
        self._move(upload, self._folder / self.refused_name(upload))

    def has_changed(self, upload: Upload) -> bool:
        return upload.path.exists() and stamp_of(upload.path) != upload.stamp

    def take_back(self, upload: Upload) -> None:
        shutil.move(upload.path, _free_place(self._folder, upload.path.name.removesuffix(REFUSED)))
        self._pending.drop(upload)

    def _move(self, upload: Upload, target: Path) -> None:
        """A file that has changed since it was taken stays where it is, to be taken again."""
        if not upload.path.exists() or self.has_changed(upload):
            return
        source, upload.path = upload.path, target
        # The record comes first: after a crash, nobody would look at a moved file that has none.
        self._pending.save(upload)
        shutil.move(source, target)
        upload.stamp = stamp_of(target)  # another disk may keep the time less exactly
        self._pending.save(upload)


def _free_place(folder: Path, name: str, ending: str = "") -> Path:
    prefixes = (f"{number}-" if number > 1 else "" for number in count(1))
    return next(path for prefix in prefixes if not (path := folder / f"{prefix}{name}{ending}").exists())
