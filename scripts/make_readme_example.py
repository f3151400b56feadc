"""Writes the README's example and its chart from the demo shop's real answers."""

import asyncio
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from bot.agent import answer, chart
from scripts.accuracy import shop_without_a_model

ROOT = Path(__file__).resolve().parent.parent
README, CHART = ROOT / "README.md", ROOT / "docs/chart.png"
EXAMPLE = re.compile(r"(?<=<!-- scripts/make_readme_example.py -->\n```text\n).*?(?=```)", re.DOTALL)
QUESTIONS = ("Что заказать по халатам?", "Что изменилось?", "Закрой ноябрь")


class Example(NamedTuple):
    text: str
    chart: bytes  # of the last answer


async def make_example(home: Path) -> Example:
    dependencies = shop_without_a_model(home)
    answers = [await answer(question, [], dependencies) for question in QUESTIONS]
    await dependencies.close()
    picture = await chart(answers[-1], dependencies)
    if picture is None or not all(one.asks and one.asks[0].kind != "saying" for one in answers):
        raise SystemExit(f"The demo shop no longer answers all of {QUESTIONS}.")
    return Example("\n".join(f"> {one.question}\n{one.text}\n" for one in answers), picture)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        example = asyncio.run(make_example(Path(home)))
    CHART.write_bytes(example.chart)
    README.write_text(EXAMPLE.sub(lambda _: example.text, README.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
