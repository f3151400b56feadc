"""`answer()`: an instant answer if the grammar accounts for every word, else the model under the figure check.

The names in `__all__` are Polka's whole public Python interface.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from bot.answering.dependencies import Dependencies
from bot.answering.failures import failure_key, failure_text
from bot.answering.result import FAILED, HISTORY_PAIRS, AgentResult, History, Turn, Usage, new_history
from bot.answering.work import Draft, Work
from bot.config import SettingsError, load_settings
from bot.llm.prices import cost_usd
from bot.llm.protocol import encodable
from bot.shop.catalogue import catalogue_of
from bot.words.answers import write_answer
from bot.words.answers.framing import footer
from bot.words.grammar import understand
from bot.words.plan import Plan
from bot.words.wording import paragraphs

__all__ = ["AgentResult", "Dependencies", "SettingsError", "answer", "load_settings", "new_history"]

log = logging.getLogger(__name__)
# Without a handler, Python would put tracebacks on the screen of a program that has not set logging up.
logging.getLogger("bot").addHandler(logging.NullHandler())
MAX_QUESTION_LENGTH = 4096


async def answer(
    question: str, history: History | None = None, dependencies: Dependencies | None = None
) -> AgentResult:
    """Answers, and adds the pair to `history`. A failure comes back as an outcome, not as an exception."""
    own = dependencies or Dependencies()
    try:
        return await _answered(question, [] if history is None else history, own, _decide)
    finally:
        if dependencies is None:
            await own.close()


async def answer_by_plan(question: str, plan: Plan, history: History, dependencies: Dependencies) -> AgentResult:
    """For buttons and the digest, whose calls are known beforehand."""
    return await _answered(question, history, dependencies, lambda work: _carry_out(plan, work))


async def warm_up(dependencies: Dependencies) -> None:
    """Raises DataPolicyError, ModelError or SnapshotError as a question would meet them."""
    from bot.answering.with_model import warm

    work = Work("…", [], dependencies, dependencies.now(), dependencies.own_snapshot)
    await asyncio.to_thread(_open_shop, work)
    await warm(work)


async def _decide(work: Work) -> Draft:
    settings = work.dependencies.settings
    if len(work.question) > MAX_QUESTION_LENGTH:
        return Draft(
            "gave_up", work.dependencies.say("failures.too_long", limit=MAX_QUESTION_LENGTH), failure="too_long"
        )
    earlier = next((turn.plan for turn in reversed(work.history) if not turn.plan or turn.plan.view != "thanks"), None)
    if not work.question:
        return await _carry_out(Plan(view="hello"), work)
    if settings.instant_answers and (plan := understand(work.question, work.catalogue, work.now.date(), earlier)):
        return await _carry_out(plan, work)
    from bot.answering.with_model import ask_model

    return await ask_model(work, settings.answer_timeout)


async def _carry_out(plan: Plan, work: Work) -> Draft:
    made = await work.run(plan.calls)
    lost = next(
        (
            c.error.details["reason"]
            for c in made
            if c.error and c.error.details.get("reason", "no_price") != "no_price"
        ),
        "",
    )
    text = write_answer(plan, made, work.dependencies.say)
    return Draft("unavailable" if lost else "instant", text, plan.after(made), failure=lost)


def _open_shop(work: Work) -> None:
    work.snapshot = work.dependencies.guarded_snapshot()
    with work.snapshot.shop() as shop:
        work.catalogue, work.is_demo = catalogue_of(shop), shop.about.is_demo


async def _answered(
    question: str, history: History, dependencies: Dependencies, decide: Callable[[Work], Awaitable[Draft]]
) -> AgentResult:
    started, turns = time.perf_counter(), [Turn(*pair) for pair in history][-HISTORY_PAIRS:]
    work = Work(encodable(question).strip(), turns, dependencies, dependencies.now(), dependencies.own_snapshot)
    try:
        await asyncio.to_thread(_open_shop, work)
        draft = await decide(work)
    except Exception as error:
        log.exception("the question could not be answered")
        work.made.clear()
        failure = failure_key(error, dependencies.settings)
        draft = Draft("unavailable", failure_text(failure, dependencies.settings), failure=failure)
    if draft.outcome not in FAILED:
        history.append(Turn(work.question, draft.text, draft.reasoning, draft.plan))
        while len(history) > HISTORY_PAIRS:
            del history[0]
    return _recorded(draft, work, started)


def _recorded(draft: Draft, work: Work, started: float) -> AgentResult:
    dependencies, say = work.dependencies, work.dependencies.say
    shown = work.reports if draft.outcome not in FAILED else []
    ending = [*footer(shown, str(work.now.tzinfo), say), say("answers.footer.demo") if work.is_demo else ""]
    text = paragraphs(draft.text, draft.notes, ending)
    usage = Usage(*work.tokens, cost_usd(work.tokens, dependencies.settings, work.now))
    seconds = time.perf_counter() - started
    result = AgentResult(
        work.question, text, draft.outcome, seconds, work.made, usage, draft.failure, work.catches, draft.plan
    )
    if dependencies.journal:
        calls = [{"name": call.name, "arguments": call.arguments, "is_error": call.is_error} for call in work.made]
        record = {"question": work.question[:300], "outcome": draft.outcome, "failure": draft.failure, "calls": calls}
        dependencies.journal.write(work.now, {**record, "catches": work.catches, **usage.as_json(), "seconds": seconds})
    return result


if __name__ == "__main__":
    import sys

    from bot.cli import main

    raise SystemExit(main(["ask", *sys.argv[1:]]))
