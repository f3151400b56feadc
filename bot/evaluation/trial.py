"""A few questions about the demo shop, to learn in which mode a model is right and quick."""

import asyncio
import time
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from statistics import median
from typing import Literal, NamedTuple

from bot.agent import Dependencies, Offer, answer, take_offer, warm_up
from bot.answering.choosing import choice_in, choice_request
from bot.answering.text_calls import without_thoughts
from bot.config import Language, Settings, ToolMode
from bot.demo import demo_snapshot
from bot.evaluation.grading import Verdict
from bot.llm.protocol import ModelError

MODES: tuple[ToolMode, ...] = ("json", "native")
SECONDS_FOR_A_MODE = 120  # the loading of the model and its reading of the prompt included
QUICK_SECONDS = 15
MISSES_ALLOWED = 1


class Task(NamedTuple):
    question: str
    readings: list[str]
    choice: int  # the right reading, from 1; 0 if none is


class Score(NamedTuple):
    mode: ToolMode
    right: int = 0
    total: int = 0
    seconds: float = 0  # the median
    misleading: int = 0  # answers with figures about something else
    obstacle: Literal["", "no_tools", "small_window", "too_slow"] = ""

    @property
    def is_fit(self) -> bool:
        """`native` lets a model's calls through unconfirmed, so a miss is forgiven only if it showed no figure."""
        is_right = not self.misleading and self.total - self.right <= MISSES_ALLOWED
        return not self.obstacle and is_right and self.seconds <= QUICK_SECONDS


def tasks_in(language: Language) -> list[Task]:
    written = tomllib.loads((files("bot.evaluation") / "trial.toml").read_text("utf-8"))
    return [Task(**task) for task in written[language]]


def best(scores: Sequence[Score]) -> Score:
    """Of two equals, native reaches more questions. If neither is fit, json wastes less of the owner's time."""
    if fit := [score for score in scores if score.is_fit]:
        return max(fit, key=lambda score: (score.right, score.mode == "native"))
    return next(score for score in scores if score.mode == "json")


async def score_in(mode: ToolMode, settings: Settings) -> Score:
    """Raises ModelError where the model cannot be asked at all."""
    demo = demo_snapshot(settings)
    on_the_demo = {"shop_db": demo.shop_path, "analytics_db": demo.analytics_path}
    dependencies = Dependencies(
        settings.model_copy(update={**on_the_demo, "llm_tool_mode": mode, "instant_answers": False})
    )
    dependencies.journal = None  # /stats is about the owner's questions
    try:
        await asyncio.to_thread(dependencies.snapshot)  # making the demo is none of the model's time
        async with asyncio.timeout(SECONDS_FOR_A_MODE):
            return await _scored(mode, dependencies)
    except TimeoutError:
        return Score(mode, obstacle="too_slow")
    except ModelError as error:
        # A server may refuse tools in words that Polka does not know.
        if mode == "native" and error.reason == "refused":
            return Score(mode, obstacle="no_tools")
        raise
    finally:
        await dependencies.close()


async def _scored(mode: ToolMode, dependencies: Dependencies) -> Score:
    await warm_up(dependencies)
    traits = await dependencies.model.inspect(for_real_data=False)
    if mode == "native" and not traits.can_call_tools:
        return Score(mode, obstacle="small_window" if traits.has_tools else "no_tools")
    marked = _marked_calls if mode == "native" else _marked_choice
    marks, seconds = [], []
    for task in tasks_in(dependencies.say.language):
        started = time.perf_counter()
        marks.append(await marked(task, dependencies))
        seconds.append(time.perf_counter() - started)
    return Score(mode, marks.count("right"), len(marks), median(seconds), marks.count("wrong"))


async def _marked_choice(task: Task, dependencies: Dependencies) -> Verdict:
    """The readings are given, since those that code builds begin with the right one, which any model would pick."""
    reply = await dependencies.model.complete(choice_request(task.question, task.readings))
    return "right" if choice_in(without_thoughts(reply.text)) == task.choice else "declined"


async def _marked_calls(task: Task, dependencies: Dependencies) -> Verdict:
    result = await answer(task.question, [], dependencies)
    if result.failure == "too_slow":
        raise TimeoutError
    if result.outcome == "unavailable":
        raise ModelError(result.failure)
    if not result.reports:
        return "declined" if task.choice or result.tool_calls else "right"
    if not task.choice:
        return "wrong"
    expected = await take_offer(Offer(task.readings[task.choice - 1]), [], dependencies)
    return "right" if expected.lead in result.text else "wrong"
