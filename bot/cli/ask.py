"""`polka ask`: questions from the command line or from standard input."""

import asyncio
import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from bot.agent import AgentResult, Dependencies, answer, export, new_history
from bot.agent import chart as draw
from bot.answering.model_view import for_model
from bot.answering.result import FAILED
from bot.cli.screen import COULD_NOT, DONE, WRONG_USAGE, complain, show
from bot.config import Settings
from bot.llm.policy import assert_data_policy
from bot.words.wording import Wording

RESET = "/reset"


def run(options: Namespace, settings: Settings) -> int:
    dependencies = Dependencies(settings, clock=(lambda: options.now) if options.now else None)
    if options.check:
        from bot.cli.self_check import check_demo

        return check_demo(dependencies)
    if not options.words:
        assert_data_policy(settings, dependencies.snapshot())  # before waiting for input
    questions = [" ".join(options.words)] if options.words else sys.stdin
    return converse(questions, dependencies, as_json=options.json, chart=options.chart, workbook=options.workbook)


def converse(
    questions: Iterable[str],
    dependencies: Dependencies,
    *,
    as_json: bool = False,
    chart: Path | None = None,
    workbook: Path | None = None,
    steps: bool = True,
) -> int:
    """Returns the worst exit status that any question earned."""
    history, status, say = new_history(), DONE, dependencies.say
    is_a_note_open = False
    # Questions are read outside the event loop, so that Ctrl-C at the prompt ends the program at once.
    with asyncio.Runner() as runner:
        try:
            for question in filter(None, (line.lstrip("\N{BOM}").strip() for line in questions)):
                if question == RESET:
                    history = new_history()
                    continue
                result = runner.run(answer(question, history, dependencies))
                if result.failure.startswith("policy"):
                    complain(result.text)
                    return WRONG_USAGE
                _print(result, say, as_json=as_json, steps=steps)
                is_a_note_open = result.note is not None
                if not runner.run(_save_files(result, dependencies, chart, workbook)) or result.outcome in FAILED:
                    status = COULD_NOT
        finally:
            runner.run(dependencies.close())
    if is_a_note_open:
        complain(say("terminal.note_not_saved"))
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
    offers = [] if result.is_a_choice else [f"{place}. {offer}" for place, offer in enumerate(result.offers, 1)]
    show("\n".join([result.text, *offers, ""]))


async def _save_files(
    result: AgentResult, dependencies: Dependencies, chart: Path | None, workbook: Path | None
) -> bool:
    """False if one of them could not be written."""
    say = dependencies.say
    is_chart_saved = chart is None or _save(await draw(result, dependencies), chart, "chart", say)
    if workbook is None:
        if result.wants_a_file:
            complain(say("answers.file.in_a_terminal"))
        return is_chart_saved
    content = await export(result.asks, dependencies) if result.has_table else None
    return _save(content, workbook, "workbook", say) and is_chart_saved


def _save(content: bytes | None, path: Path, kind: str, say: Wording) -> bool:
    if content is None:
        complain(say(f"terminal.no_{kind}"))
        return True
    try:
        path.write_bytes(content)
    except OSError as error:
        complain(say("terminal.unsaved", file=path, error=error.strerror))
        return False
    return True
