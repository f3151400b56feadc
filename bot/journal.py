"""A record for each question in `logs/journal.jsonl`, and the sums that /stats shows."""

import json
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from bot.logs import PrivateFile

FORMAT_VERSION = 1
WINDOWS = (1, 7, 30)


@dataclass
class Stats:
    days: int
    outcomes: Counter[str] = field(default_factory=Counter)
    catches: int = 0
    tokens: int = 0
    cached_tokens: int = 0
    cost_usd: Decimal = Decimal(0)
    seconds: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Journal:
    path: Path

    def write(self, now: datetime, record: dict[str, Any]) -> None:
        """Opened for each record, because the bot and `polka ask` may both write and rotate it."""
        line = json.dumps({"version": FORMAT_VERSION, "at": now.isoformat(), **record}, ensure_ascii=False)
        with closing(PrivateFile(self.path)) as file:
            file.emit(logging.makeLogRecord({"msg": line}))

    def stats(self, now: datetime) -> list[Stats]:
        """For today, and the last 7 and 30 days."""
        windows = [Stats(days) for days in WINDOWS]
        for line in self._lines():
            # A line that a crash cut short is passed over.
            with suppress(ValueError, LookupError, TypeError, ArithmeticError):
                record = json.loads(line)
                age = now.date() - datetime.fromisoformat(record["at"]).astimezone(now.tzinfo).date()
                for stats in (stats for stats in windows if timedelta() <= age < timedelta(stats.days)):
                    stats.cost_usd += Decimal(record["cost_usd"])
                    stats.tokens += record["prompt_tokens"] + record["completion_tokens"]
                    stats.cached_tokens += record["cached_tokens"]
                    stats.catches += len(record["catches"])
                    stats.seconds.append(record["seconds"])
                    stats.outcomes[record["outcome"]] += 1
        return windows

    def _lines(self) -> Iterator[bytes]:
        for path in self.path.parent.glob(f"{self.path.name}*"):
            with suppress(OSError), path.open("rb") as file:
                yield from file
