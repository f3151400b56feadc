"""The folders, files and databases that the running bot imports again when they change. It only ever reads them."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock

from bot.files.reading.grid import TABLE_SUFFIXES
from bot.files.refusals import Refused
from bot.json_store import JsonStore
from bot.words.wording import Wording

FORMAT_VERSION = 1
_FOR_ONE_IMPORT = ("--confirmed", "--overlap", "--as-of", "--costs", "--missing")


class NotFollowed(Refused):
    def text(self, say: Wording) -> str:
        return say(f"uploads.refused.{self.reason}", **self.details)


def stamp_of(*files: Path) -> str:
    """Changes when any of the files does. An empty one is as good as none, since reading a database may make one."""
    states = [file.stat() for file in files]
    shown = [(state.st_mtime_ns, state.st_size) for state in states if state.st_size]
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


@dataclass
class Followed:
    path: str
    options: list[str] = field(default_factory=list)
    query: str | None = None  # the path of the file that holds it
    seen: dict[str, str] = field(default_factory=dict)  # each file's stamp when it was last dealt with
    answered: dict[str, list[str]] = field(default_factory=dict)  # a file's options, once the owner has added to them

    def options_for(self, file: str) -> list[str]:
        return self.answered.get(file, self.options)

    def stamps(self) -> dict[str, str]:
        """Of its files as they are now, the oldest first. Raises OSError where the path is gone."""
        path = Path(self.path)
        if not path.is_dir():
            return {self.path: self._stamp(path)}
        found = []
        for file in filter(_may_be_a_table, path.iterdir()):
            with suppress(FileNotFoundError):
                if file.stat().st_size:
                    found.append((file.stat().st_mtime_ns, str(file), self._stamp(file)))
        return {name: stamp for _, name, stamp in sorted(found)}

    def _stamp(self, file: Path) -> str:
        """A database's latest rows may be in its write-ahead log alone."""
        beside = [Path(f"{file}-wal"), Path(self.query)] if self.query else []
        return stamp_of(file, *filter(Path.exists, beside))


def _may_be_a_table(file: Path) -> bool:
    return file.suffix.lower() in (*TABLE_SUFFIXES, ".zip") and file.name[0] not in ".~" and file.is_file()


class Following:
    """Kept apart from the snapshot, so that taking an import back does not make the bot repeat it."""

    def __init__(self, data_dir: Path) -> None:
        self._file = data_dir / "followed.json"
        self._store = JsonStore(self._file, FORMAT_VERSION)

    def all(self) -> list[Followed]:
        try:
            return [Followed(**entry) for entry in self._store.read().get("followed", ())]
        except (ValueError, KeyError, TypeError) as error:
            raise NotFollowed("followed_file", file=str(self._file)) from error

    def follow(self, followed: Followed) -> None:
        with self._changing() as entries:
            entries[followed.path] = followed

    def unfollow(self, path: str) -> None:
        with self._changing() as entries:
            if entries.pop(path, None) is None:
                raise NotFollowed("not_followed", file=path, paths=", ".join(entries) or "—")

    def note_seen(self, path: str, file: str, stamp: str) -> None:
        with self._changing() as entries:
            if path in entries:
                entries[path].seen[file] = stamp

    def note_answers(self, file: Path, options: list[str]) -> None:
        """Consent to change earlier data was given for one import, and is not kept."""
        with self._changing() as entries:
            for followed in entries.values():
                if Path(followed.path) in (file, file.parent):
                    lasting = [option for option in options if not option.startswith(_FOR_ONE_IMPORT)]
                    standing = [option for option in followed.options if option.startswith(_FOR_ONE_IMPORT)]
                    followed.answered[str(file)] = lasting + standing

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Followed]]:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self._file.with_suffix(".lock")):
            entries = {followed.path: followed for followed in self.all()}
            yield entries
            self._store.write({"followed": list(map(asdict, entries.values()))})
