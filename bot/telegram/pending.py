"""Imports that are not over yet, kept in `data/uploads/` so that they outlive a restart."""

import logging
import secrets
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from bot.importing.outcome import Asked
from bot.json_store import JsonStore

log = logging.getLogger(__name__)


@dataclass
class Upload:
    """`followed` is the owner's own file, and is only read. One from the inbox is moved, one from the chat deleted."""

    origin: Literal["chat", "inbox", "followed"]
    path: Path
    options: list[str] = field(default_factory=list)
    query: str | None = None
    others: list[Path] = field(default_factory=list)  # that came with it, and are one import
    key: str = field(default_factory=lambda: secrets.token_hex(6))
    round: int = 0  # of questions; it tells a button of an earlier round from those of this one
    questions: list[Asked] = field(default_factory=list)
    answers: dict[int, int] = field(default_factory=dict)  # the place of a question: that of its chosen offer
    stamp: str = ""  # of a file from the inbox, as it was when it was taken
    entries: list[int] = field(default_factory=list)  # that its import made
    saved_at: float = 0
    version: Literal[1] = 1

    @property
    def paths(self) -> list[Path]:
        return [self.path, *self.others]

    @property
    def name(self) -> str:
        return f"{self.path.name} (+{len(self.others)})" if self.others else self.path.name


_RECORD = TypeAdapter(Upload)


class Pending:
    """Each upload is `KEY.json`, and the folder `KEY` if Polka holds its file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def all(self) -> list[Upload]:
        uploads = []
        for record in self._folder.glob("*.json"):
            try:
                uploads.append(_RECORD.validate_json(record.read_bytes()))
            except ValueError:
                log.error("the record %s cannot be read, and is put aside", record.name)
                record.replace(f"{record}.damaged")
        return uploads

    def find(self, key: str) -> Upload | None:
        return next((upload for upload in self.all() if upload.key == key), None)

    def save(self, upload: Upload) -> None:
        upload.saved_at = time.time()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        JsonStore(self._folder / f"{upload.key}.json", upload.version).write(_RECORD.dump_python(upload, mode="json"))

    def place_for(self, upload: Upload, number: int, name: str) -> Path:
        """Where one of its files can be held. Two may have the same name."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder := self._folder / upload.key / str(number)).mkdir(parents=True, exist_ok=True)
        return folder / name

    def holds(self, upload: Upload) -> bool:
        return self._folder in upload.path.parents

    def drop(self, upload: Upload) -> None:
        shutil.rmtree(self._folder / upload.key, ignore_errors=True)
        (self._folder / f"{upload.key}.json").unlink(missing_ok=True)
