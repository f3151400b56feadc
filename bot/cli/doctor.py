"""`polka doctor`: checks every part, and prints the cure for each failure."""

import asyncio
import logging
import os
import time
from argparse import Namespace
from collections.abc import Awaitable, Callable
from datetime import timedelta
from difflib import get_close_matches

from dotenv import dotenv_values

from bot.agent import Dependencies
from bot.backups import daily_backups
from bot.cli.model_advice import advise_on_model
from bot.cli.screen import COULD_NOT, DONE, exit_status, explain, show
from bot.config import Settings, SettingsError
from bot.importing.following import Following, NotFollowed
from bot.llm.policy import DataPolicyError
from bot.llm.protocol import ModelError
from bot.present.freshness import data_lines
from bot.shop.snapshot import SnapshotError
from bot.telegram.pairing import TelegramTrouble, check_bot, check_owner

log = logging.getLogger(__name__)
STALE_AFTER = timedelta(days=2)


class _Doctor:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.status = settings, DONE
        self.dependencies = Dependencies(settings)
        self.say = self.dependencies.say

    def report(self, mark: str, key: str, **values: object) -> None:
        show(f"{mark} {self.say(f'terminal.doctor.{key}', **values)}")

    def fail(self, text: str, status: int = COULD_NOT) -> None:
        show(f"✗ {text}")
        self.status = max(self.status, status)

    async def check(self) -> int:
        self.check_settings()
        may_ask_the_model = await self.passes(self.check_data)
        self.check_followed()
        self.check_backups()
        await self.passes(self.check_telegram)
        if may_ask_the_model:
            await self.passes(self.check_model)
        await self.dependencies.close()
        return self.status

    async def passes(self, step: Callable[[], Awaitable[None]]) -> bool:
        try:
            await step()
        except TelegramTrouble as trouble:
            self.fail(self.say(trouble.reason))
        except (SnapshotError, ModelError, DataPolicyError, SettingsError, OSError) as error:
            log.exception("a check failed")
            self.fail(explain(error, self.settings, self.say), exit_status(error))
        else:
            return True
        return False

    def check_settings(self) -> None:
        self.report("✓", "settings", home=self.settings.polka_home)
        file, known = self.settings.polka_home / ".env", [name.upper() for name in Settings.model_fields]
        for name in dotenv_values(file, encoding="utf-8-sig"):
            if name.upper() not in known and (close := get_close_matches(name.upper(), known, 1, 0.8)):
                self.report("!", "misspelt", name=name, known=close[0])
        if os.name == "posix" and file.exists() and file.stat().st_mode & 0o077:
            self.report("!", "readable", file=file)

    async def check_data(self) -> None:
        snapshot = self.dependencies.snapshot()
        snapshot.check()
        show("✓ " + "\n  ".join(filter(None, data_lines(snapshot, self.say))))
        about, now = snapshot.about(), self.dependencies.now()
        if self.dependencies.assumptions(now).as_stated(about.stated).on(now.date()).tax is None:
            self.report("!", "no_tax")
        if about.span and now.date() - about.span.last > STALE_AFTER:
            self.report("!", "stale", last=about.span.last)
        if about.timezone != str(self.settings.timezone):
            self.report("!", "zone", zone=about.timezone)
        reason = await self.dependencies.why_model_is_not_local()
        if reason and not snapshot.is_demo():
            raise DataPolicyError(reason)
        self.report("✓", "policy_demo" if reason else "policy_local")

    def check_followed(self) -> None:
        try:
            everything = Following(self.settings.data_dir).all()
        except NotFollowed as refusal:
            return self.fail(refusal.text(self.say))
        for followed in everything:
            try:
                followed.stamps()
            except OSError:
                self.fail(self.say("uploads.follow.gone", path=followed.path))
            else:
                self.report("✓", "followed", path=followed.path)
        return None

    def check_backups(self) -> None:
        if backups := daily_backups(self.settings):
            age = timedelta(seconds=time.time() - backups[-1].stat().st_mtime)
            told = self.say(f"upkeep.backup.{'age' if age.days > 0 else 'fresh'}", days=age.days, file=backups[-1])
            show(f"{'!' if age > STALE_AFTER else '✓'} {told}")
        elif self.settings.shop_path.exists():
            show(f"! {self.say('upkeep.backup.none')}")

    async def check_telegram(self) -> None:
        if not self.settings.telegram_bot_token:
            return self.report("!", "no_token")
        self.report("✓", "bot", name=await check_bot(self.settings))
        if self.settings.owner_telegram_id is None:
            raise SettingsError("OWNER_TELEGRAM_ID")
        await check_owner(self.settings, self.settings.owner_telegram_id)
        return self.report("✓", "owner")

    async def check_model(self) -> None:
        mode = await advise_on_model(self.settings)
        if mode and mode != self.settings.llm_tool_mode:
            self.report("!", "set_mode", mode=mode)


def run(options: Namespace, settings: Settings) -> int:
    return asyncio.run(_Doctor(settings).check())
