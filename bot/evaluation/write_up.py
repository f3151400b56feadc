"""The two Markdown reports of an evaluation: the run itself, and a line in the comparison of models."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from statistics import median

from bot.config import Settings
from bot.evaluation.grading import Graded

_COMPARED = (
    "model", "mode", "questions", "date", "score", "declined", "wrong", "wrong tool or arguments",
    "figures without a call", "invented figures shown", "median time, s",
)  # fmt: skip


def _row(cells: Iterable[object]) -> str:
    escaped = (
        re.sub(r"([|\[\]*_`])", r"\\\1", html.escape(str(cell), quote=False)).replace("\n", "<br>") for cell in cells
    )
    return f"| {' | '.join(escaped)} |\n"


def _header(titles: Sequence[str]) -> str:
    return _row(titles) + _row(["---"] * len(titles))


def write_reports(marks: list[Graded], settings: Settings, questions: str) -> Path:
    today, folder = datetime.now(settings.timezone).date(), settings.logs_dir
    mode = (settings.llm_tool_mode or "default") + (" + instant" if settings.instant_answers else "")
    counts = Counter(graded.mark for graded in marks)
    summary = _row(
        (
            *(settings.model_name, mode, Path(questions).name, today),
            *(f"{counts['right']}/{len(marks)}", counts["declined"], counts["wrong"]),
            sum(graded.wrong_call for graded in marks),
            sum("figure" in graded.result.catches and not graded.result.reports for graded in marks),
            sum(graded.invented for graded in marks),
            f"{median(graded.result.seconds for graded in marks):.2f}",
        )
    )
    report = folder / f"eval-{re.sub(r'[^A-Za-z0-9._-]', '-', settings.model_name)}-{today}.md"
    _append(folder / "model-compare.md", f"# Models compared\n\n{_header(_COMPARED)}", summary)
    columns = _header(("number", "question", "tools", "answer", "expected", "time, s", "mark"))
    rows = "".join(_row(_cells(number, graded)) for number, graded in enumerate(marks, 1))
    _append(
        report, f"# {settings.model_name}, {today}\n", f"\n## {mode}\n\n{_header(_COMPARED)}{summary}\n{columns}{rows}"
    )
    return report


def _cells(number: int, graded: Graded) -> tuple[object, ...]:
    result = graded.result
    calls = "\n".join(f"{call.name} {json.dumps(call.arguments, ensure_ascii=False)}" for call in result.tool_calls)
    expected = ", ".join(map(str, graded.expected)) or "no figure"
    return number, " → ".join(graded.turns), calls, result.text, expected, f"{result.seconds:.2f}", graded.mark


def _append(path: Path, opening: str, text: str) -> None:
    """A second run on the same day adds to the first."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    with path.open("a", encoding="utf-8") as file:
        file.write(text if path.stat().st_size else opening + text)
