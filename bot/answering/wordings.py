"""Remembers which offer the owner took for a wording, in `data/wordings.json`, so that it is instant next time."""

import logging
from contextlib import suppress
from pathlib import Path

from bot.answering.result import Lesson
from bot.json_store import JsonStore

log = logging.getLogger(__name__)
FORMAT_VERSION = 1
KEPT = 2000


class Wordings:
    def __init__(self, path: Path) -> None:
        self._store = JsonStore(path, FORMAT_VERSION)

    def meaning_of(self, wording: str) -> str | None:
        return self._read().get(wording)

    def remember(self, lesson: Lesson) -> None:
        others = {wording: meaning for wording, meaning in self._read().items() if wording != lesson.wording}
        try:
            self._store.write({"kinds": dict([*others.items(), lesson][-KEPT:])})
        except OSError:
            log.exception("the wording could not be remembered")

    def _read(self) -> dict[str, str]:
        """A spoilt file is begun anew: it only spares the owner a tap."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            return dict(self._store.read()["kinds"])
        return {}
