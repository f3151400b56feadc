"""Runs `polka import` in a process of its own: a large file then neither slows answers nor swells the bot's memory."""

import asyncio
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from bot.config import Settings
from bot.importing.outcome import Outcome
from bot.words.wording import Wording


async def run_import(path: Path, options: Sequence[str], settings: Settings) -> Outcome:
    shared = {
        "POLKA_HOME": settings.polka_home,
        "SHOP_DB": settings.shop_path,
        "ANALYTICS_DB": settings.analytics_path,
        "TIMEZONE": settings.timezone,
        "BOT_LANGUAGE": settings.bot_language,
    }
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "import", "--json", "--ask-first", *options, "--", str(path)),
        env=os.environ | {name: str(value) for name, value in shared.items()},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        printed, complaint = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if printed:
        return TypeAdapter(Outcome).validate_json(printed)
    has_explained = complaint and process.returncode in (1, 2)
    unexplained = Wording(settings.bot_language)("failures.failed")
    return Outcome("failed", complaint.decode(errors="replace").strip() if has_explained else unexplained)
