"""`polka eval`: grades the configured model on a set of questions."""

import asyncio
import logging
from argparse import Namespace
from collections import Counter
from statistics import median

from bot.cli.screen import COULD_NOT, DONE, complain, show
from bot.config import Settings
from bot.evaluation.grading import Graded
from bot.evaluation.questions import QuestionsError, load_questions
from bot.evaluation.runner import evaluate
from bot.evaluation.write_up import write_reports
from bot.words.wording import Wording

log = logging.getLogger(__name__)


def run(options: Namespace, settings: Settings) -> int:
    say = Wording(settings.bot_language)
    settings = settings.model_copy(update={"instant_answers": options.instant})

    def progress(number: int, graded: Graded) -> None:
        show(f"{number:3} {graded.mark:8} {graded.result.seconds:6.1f} s  {' → '.join(graded.turns)}")

    try:
        marks = asyncio.run(evaluate(load_questions(options.questions), settings, progress))
    except QuestionsError as error:
        log.exception("the questions cannot be used")
        complain(say("terminal.eval.file", file=options.questions, error=error))
        return COULD_NOT
    counts = dict.fromkeys(("right", "declined", "wrong"), 0) | Counter(graded.mark for graded in marks)
    figures = {"total": len(marks), "invented": sum(graded.invented for graded in marks)}
    seconds = f"{median(graded.result.seconds for graded in marks):.1f}"
    show(
        say(
            "terminal.eval.summary",
            **counts,
            **figures,
            seconds=seconds,
            file=write_reports(marks, settings, options.questions),
        )
    )
    return DONE
