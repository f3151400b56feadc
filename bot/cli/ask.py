"""`polka ask`: questions from the command line or from standard input."""

import asyncio
import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from bot.agent import AgentResult, Dependencies, answer, new_history
from bot.answering.result import FAILED
from bot.cli.screen import COULD_NOT, DONE, WRONG_USAGE, complain, show
from bot.config import Settings
from bot.llm.policy import assert_data_policy
from bot.words.model_view import for_model
from bot.words.wording import Wording


def run(options: Namespace, settings: Settings) -> int:
    dependencies = Dependencies(settings, clock=(lambda: options.now) if options.now else None)
    if options.check:
        from bot.cli.self_check import check_demo

        return check_demo(dependencies)
    if not options.words:
        assert_data_policy(settings, dependencies.snapshot())  # before waiting for input
    questions = [" ".join(options.words)] if options.words else sys.stdin
    return converse(questions, dependencies, as_json=options.json, chart=options.chart)


def converse(
    questions: Iterable[str],
    dependencies: Dependencies,
    *,
    as_json: bool = False,
    chart: Path | None = None,
    steps: bool = True,
) -> int:
    """Returns the worst exit status that any question earned."""
    history, status = new_history(), DONE
    # Questions are read outside the event loop, so that Ctrl-C at the prompt ends the program at once.
    with asyncio.Runner() as runner:
        try:
            for question in filter(None, (line.lstrip("\N{BOM}").strip() for line in questions)):
                if question == "/reset":
                    history.clear()
                    continue
                result = runner.run(answer(question, history, dependencies))
                if result.failure.startswith("policy"):
                    complain(result.text)
                    return WRONG_USAGE
                _print(result, dependencies.say, as_json=as_json, steps=steps)
                saved = _save_chart(result, chart, dependencies.say) if chart else True
                status = max(status, COULD_NOT if result.outcome in FAILED or not saved else DONE)
        finally:
            runner.run(dependencies.close())
    return status


def _print(result: AgentResult, say: Wording, *, as_json: bool, steps: bool) -> None:
    if as_json:
        # Escaped, because some readers take U+2028 and its kin for the end of a line.
        line = json.dumps(result.as_json(), ensure_ascii=False)
        print("".join(f"\\u{ord(c):04x}" if c in "\x85\u2028\u2029" else c for c in line), flush=True)
        return
    for call in result.tool_calls if steps else ():
        outcome = call.result["error"] if call.is_error else say("terminal.size", count=len(for_model(call)))
        show(f"→ {call.name} {json.dumps(call.arguments, ensure_ascii=False)} ← {outcome}")
    show(f"{result.text}\n")


def _save_chart(result: AgentResult, path: Path, say: Wording) -> bool:
    from bot.charts import chart_png

    picture = chart_png(result.reports, result.plan, say)
    if picture is None:
        complain(say("terminal.no_chart"))
        return True
    try:
        path.write_bytes(picture)
    except OSError as error:
        complain(say("terminal.chart_unsaved", file=path, error=error.strerror))
        return False
    return True
