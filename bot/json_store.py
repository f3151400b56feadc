"""A small JSON file that a crash leaves either old or new, and that only its owner can read."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any


@dataclass(frozen=True)
class JsonStore:
    path: Path
    version: int

    def read(self) -> dict[str, Any]:
        """Without its version, and empty where there is no file. Raises ValueError for a damaged or a later one."""
        try:
            stored = json.loads(self.path.read_text("utf-8"))
        except FileNotFoundError:
            return {}
        version = stored.pop("version", None) if isinstance(stored, dict) else None
        if not isinstance(version, int) or version > self.version:
            raise ValueError(f"{self.path.name} is not of format {self.version}")
        return dict(stored)

    def write(self, content: dict[str, Any]) -> None:
        """Raises OSError, and then the file is as it was."""
        text = json.dumps({"version": self.version, **content}, indent=1)
        with NamedTemporaryFile("w", encoding="utf-8", dir=self.path.parent, suffix=".new", delete=False) as draft:
            try:
                draft.write(text)
                draft.flush()
                os.fsync(draft.fileno())
                draft.close()  # Windows renames no open file
                Path(draft.name).replace(self.path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
