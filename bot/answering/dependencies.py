"""Everything that answering needs from outside itself."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from bot.answering.open_offers import OpenOffers
from bot.answering.wordings import Wordings
from bot.config import Settings, SettingsError, load_settings
from bot.demo import demo_snapshot, ensure_demo, is_demo_path
from bot.journal import Journal
from bot.llm.client import ModelClient
from bot.llm.policy import assert_data_policy, why_not_local
from bot.llm.protocol import Model, ModelError
from bot.query.query import Assumptions
from bot.shop.snapshot import Snapshot
from bot.words.wording import Wording

INSPECTION_SECONDS = 5


class Dependencies:
    """Keep one for many questions, and `await close()` at the end."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        clock: Callable[[], datetime] | None = None,
        model: Model | None = None,
    ) -> None:
        self.settings = settings = settings or load_settings()
        if not settings.model_name:
            raise SettingsError("LLM_MODEL")
        self.say = Wording(settings.bot_language)
        self.model = ModelClient(settings, model)
        self.journal: Journal | None = Journal(settings.logs_dir / "journal.jsonl")
        self.wordings = Wordings(settings.data_dir / "wordings.json")
        self.open_offers = OpenOffers()
        self.own_snapshot = Snapshot(settings.shop_path, settings.analytics_path)
        self._clock = clock or (lambda: datetime.now(settings.timezone))
        self._has_own_shop = settings.shop_db is not None or settings.shop_path.exists()

    def now(self) -> datetime:
        moment, zone = self._clock(), self.settings.timezone
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def assumptions(self, now: datetime) -> Assumptions:
        return Assumptions(now, self.settings.tax, self.settings.lead_days, self.settings.cover_days, self.settings.vat)

    def snapshot(self) -> Snapshot:
        """The demo until the owner's shop appears; from then on a missing file is an error. May block."""
        self._has_own_shop = self._has_own_shop or self.own_snapshot.shop_path.exists()
        if self.own_snapshot.is_outdated(self.now()):
            from bot.ledger.saving import bring_up_to_date

            bring_up_to_date(self.own_snapshot, self.now())
        if self.settings.shop_db is None and self.own_snapshot.shop_path.exists():
            self._has_own_shop = not self.own_snapshot.about().is_empty
        if self._has_own_shop and not is_demo_path(self.own_snapshot.shop_path, self.settings):
            return self.own_snapshot
        demo = demo_snapshot(self.settings)
        ensure_demo(demo, self.now())
        return self.own_snapshot if self._has_own_shop and not demo.about().is_demo else demo

    def guarded_snapshot(self) -> Snapshot:
        """Raises DataPolicyError, or returns a snapshot that will itself refuse what the model may not see."""
        snapshot = self.snapshot()
        assert_data_policy(self.settings, snapshot)
        return replace(snapshot, demo_only=why_not_local(self.settings) is not None)

    async def why_model_is_not_local(self) -> str | None:
        """Asks Ollama too. One that stays silent counts as local here, and is asked again at each question."""
        if reason := await asyncio.to_thread(why_not_local, self.settings):
            return reason
        with suppress(ModelError, TimeoutError):
            async with asyncio.timeout(INSPECTION_SECONDS):
                return "forwarded" if await self.model.is_forwarded() else None
        return None

    async def close(self) -> None:
        await self.model.close()
