"""What a question's tokens cost."""

import logging
import tomllib
from datetime import UTC, datetime
from decimal import Decimal
from importlib.resources import files

from bot.config import Settings
from bot.llm.protocol import Tokens

log = logging.getLogger(__name__)


def cost_usd(tokens: Tokens, settings: Settings, now: datetime) -> Decimal:
    if not any(tokens):
        return Decimal(0)
    own = settings.polka_home / "prices.toml"
    for table in ([own] if own.exists() else []) + [files("bot.llm") / "prices.toml"]:
        try:
            price = tomllib.loads(table.read_text("utf-8-sig"), parse_float=Decimal)["models"].get(settings.model_name)
            if price:
                cached = price.get("cached", price["input"]) * tokens.cached
                full = cached + price["input"] * (tokens.prompt - tokens.cached) + price["output"] * tokens.completion
                utc = now.astimezone(UTC)
                is_peak = "peak_hours" not in price or (utc.weekday() < 5 and utc.hour in price["peak_hours"])
                return Decimal(full) / (10**6 if is_peak else 2 * 10**6)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            log.exception("prices.toml cannot be read, so it is passed over")
    return Decimal(0)
