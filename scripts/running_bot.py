"""The real bot process against the tests' stand-ins, for the benchmark and the soak test."""

import os
import subprocess
import sys
from pathlib import Path

from bot.config import Settings
from tests.standins.bot_api import OWNER, TOKEN, BotApi
from tests.standins.model_api import MODEL, ModelApi

API_KEY = "sk-a-key-that-must-reach-no-log"


def environment(home: Path, telegram: BotApi, model: ModelApi) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name.lower() not in Settings.model_fields}
    return inherited | {
        "POLKA_HOME": str(home),
        "TELEGRAM_BOT_TOKEN": TOKEN,
        "OWNER_TELEGRAM_ID": str(OWNER),
        "TELEGRAM_API_URL": telegram.url,
        "LLM_BASE_URL": model.url,
        "LLM_MODEL": MODEL,
        "LLM_API_KEY": API_KEY,
        "DIGEST_AT": "off",
    }


def start_bot(env: dict[str, str]) -> "subprocess.Popen[bytes]":
    with (Path(env["POLKA_HOME"]) / "screen.txt").open("ab") as screen:
        return subprocess.Popen([sys.executable, "-m", "bot", "run"], env=env, stdout=screen, stderr=screen)
