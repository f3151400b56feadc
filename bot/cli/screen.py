"""Exit statuses, and failures as the terminal shows them."""

import re
import sys

from bot.answering.failures import failure_key, failure_text
from bot.config import Settings, SettingsError
from bot.llm.policy import DataPolicyError
from bot.words.wording import Wording, texts

DONE, COULD_NOT, WRONG_USAGE = 0, 1, 2


def show(text: str = "") -> None:
    print(_inert(text), flush=True)


def complain(text: str) -> None:
    print(_inert(text), file=sys.stderr, flush=True)


def _inert(text: str) -> str:
    """A product's name must not be able to send the terminal an escape sequence."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def exit_status(error: Exception) -> int:
    return WRONG_USAGE if isinstance(error, SettingsError | DataPolicyError) else COULD_NOT


def explain(error: Exception, settings: Settings | None, say: Wording) -> str:
    if isinstance(error, SettingsError):
        return "\n".join(_wrong_setting(name, say) for name in error.names)
    return failure_text(failure_key(error, settings), settings) if settings else say("failures.failed")


def _wrong_setting(name: str, say: Wording) -> str:
    rule = next((key for key in (name, name.rsplit("_", 1)[-1]) if key in texts("failures")["settings"]), "other")
    shown = ".env" if name.startswith("ENV_") else name
    return say("failures.settings.wrong", name=shown, rule=say(f"failures.settings.{rule}"))
