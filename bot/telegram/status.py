"""The texts of /status and /stats."""

import asyncio
import logging
from itertools import pairwise
from statistics import median

from bot.agent import Dependencies
from bot.answering.dependencies import INSPECTION_SECONDS
from bot.answering.failures import NO_MODEL, failure_key, failure_text
from bot.importing.following import Following, NotFollowed
from bot.journal import Stats
from bot.llm.protocol import ModelError
from bot.present.freshness import data_lines
from bot.shop.snapshot import SnapshotError
from bot.words.wording import Wording, paragraphs

log = logging.getLogger(__name__)


async def status_text(dependencies: Dependencies) -> str:
    settings, say = dependencies.settings, dependencies.say
    try:
        data = await asyncio.to_thread(lambda: data_lines(dependencies.snapshot(), say))
    except SnapshotError as error:
        log.exception("the snapshot cannot be read")
        data = [failure_text(failure_key(error, settings), settings)]
    followed = await asyncio.to_thread(_followed_lines, dependencies)
    if settings.digest_at:
        digest = say("telegram.status.digest", time=f"{settings.digest_at:%H:%M}")
    else:
        digest = say("telegram.status.no_digest")
    return paragraphs([*data, *followed], await _model_lines(dependencies), digest)


def _followed_lines(dependencies: Dependencies) -> list[str]:
    say = dependencies.say
    try:
        everything = Following(dependencies.settings.data_dir).all()
    except NotFollowed as refusal:
        return [refusal.text(say)]
    return [say("telegram.status.followed", path=followed.path) for followed in everything]


async def _model_lines(dependencies: Dependencies) -> list[str]:
    settings, say = dependencies.settings, dependencies.say
    is_cloud = await dependencies.why_model_is_not_local() is not None
    return [
        say("telegram.status.model", model=settings.model_name, provider=settings.llm_provider),
        say("telegram.status.cloud" if is_cloud else "telegram.status.local"),
        say("telegram.status.no_model") if await _is_model_down(dependencies) else "",
        say("telegram.status.through_telegram"),
    ]


async def _is_model_down(dependencies: Dependencies) -> bool:
    try:
        # The one question to a local server that does not load the model.
        await asyncio.wait_for(dependencies.model.is_forwarded(), INSPECTION_SECONDS)
    except (ModelError, TimeoutError) as error:
        return failure_key(error, dependencies.settings) in NO_MODEL
    return False


def stats_text(dependencies: Dependencies) -> str:
    """A longer window is left out where it holds no more questions than the one before it."""
    windows = dependencies.journal.stats(dependencies.now()) if dependencies.journal else []
    wider = [longer for shorter, longer in pairwise(windows) if longer.outcomes != shorter.outcomes]
    return paragraphs(*(_window(stats, dependencies.say) for stats in (*windows[:1], *wider)))


def _window(stats: Stats, say: Wording) -> list[str]:
    title = say("telegram.stats.today" if stats.days == 1 else "telegram.stats.days", days=stats.days)
    headline = say("telegram.stats.questions", title=title, count=stats.outcomes.total())
    if not stats.seconds:
        return [headline]
    instant, failed = stats.outcomes["instant"], stats.outcomes["gave_up"] + stats.outcomes["unavailable"]
    seconds, cost = f"{median(stats.seconds):.2f}", f"{stats.cost_usd:.4f}"
    if say.language == "ru":
        seconds, cost = seconds.replace(".", ","), cost.replace(".", ",")
    return [
        headline,
        say("telegram.stats.outcomes", instant=instant, model=stats.outcomes.total() - instant - failed, failed=failed),
        say("telegram.stats.catches", count=stats.catches) if stats.catches else "",
        say("telegram.stats.seconds", seconds=seconds),
        say("telegram.stats.cost", tokens=stats.tokens, cached=stats.cached_tokens, cost=cost) if stats.tokens else "",
    ]
