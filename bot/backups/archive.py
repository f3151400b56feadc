"""A backup's format: a ZIP with `polka.json`, and files under the paths that they have in a default home."""

import re
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from bot.config import Settings
from bot.failure import Failure
from bot.words.wording import Wording

FORMAT_VERSION = 1
MANIFEST = "polka.json"
SHOP, ANALYTICS = "data/shop.db", "data/analytics.db"
# No other name is packed or unpacked, so an archive cannot write outside the home.
MEMBER = re.compile(r"data/(?!demo_)[a-z_]+\.(db|json)|prices\.toml|logs/journal\.jsonl(\.\d)?")
# The rest are secrets, addresses that may hold a password, or paths of one machine.
KEPT_SETTINGS = (
    "OWNER_TELEGRAM_ID", "TIMEZONE", "BOT_LANGUAGE", "DIGEST_AT", "TAX", "VAT", "LEAD_DAYS", "COVER_DAYS",
    "INSTANT_ANSWERS", "ANSWER_TIMEOUT", "WHISPER_MODEL",
    "LLM_PROVIDER", "LLM_MODEL", "LLM_TOOL_MODE", "LLM_THINKING", "LLM_STRICT_TOOLS",
)  # fmt: skip


class BackupRefused(Failure):
    def text(self, say: Wording) -> str:
        return say(f"upkeep.backup.{self.reason}", **self.details)


class Manifest(BaseModel):
    backup_of: Literal["polka"]
    version: int
    made_at: datetime
    settings: dict[str, str]
    files: list[str]


def place_of(member: str, settings: Settings) -> Path:
    return {SHOP: settings.shop_path, ANALYTICS: settings.analytics_path}.get(member, settings.polka_home / member)
