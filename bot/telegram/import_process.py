"""Runs `polka import` in a process of its own: a large file then neither slows answers nor swells the bot's memory."""

import asyncio
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from bot.config import Settings
from bot.importing.outcome import Outcome
from bot.words.wording import Wording

OnProgress = Callable[[float, int, str], None]  # steps done, steps in all, and the file in hand


async def run_import(
    paths: Sequence[Path], options: Sequence[str], settings: Settings, on_progress: OnProgress = lambda *_: None
) -> Outcome:
    shared = {
        "POLKA_HOME": settings.polka_home,
        "SHOP_DB": settings.shop_path,
        "ANALYTICS_DB": settings.analytics_path,
        "TIMEZONE": settings.timezone,
        "BOT_LANGUAGE": settings.bot_language,
    }
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "import", "--json", "--progress", "--ask-first", *options),
        *(["--", *map(str, paths)] if paths else []),
        env=os.environ | {name: str(value) for name, value in shared.items()},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    assert process.stdout and process.stderr
    try:
        printed, complaint = await asyncio.gather(process.stdout.read(), _complaint(process.stderr, on_progress))
        await process.wait()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if printed:
        return TypeAdapter(Outcome).validate_json(printed)
    has_explained = complaint and process.returncode in (1, 2)
    unexplained = Wording(settings.bot_language)("failures.failed")
    return Outcome("failed", complaint if has_explained else unexplained)


async def _complaint(stderr: asyncio.StreamReader, on_progress: OnProgress) -> str:
    """All that it wrote there but its progress."""
    lines = []
    async for line in stderr:
        if line.startswith(b'{"done"'):
            progress = json.loads(line)
            on_progress(progress["done"], progress["total"], progress["file"])
        else:
            lines.append(line.decode(errors="replace"))
    return "".join(lines).strip()
