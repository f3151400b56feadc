"""Writes the README's example and its chart from the demo shop's real answers."""

import asyncio
import re
import tempfile
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from bot.agent import Dependencies, Offer, chart, load_settings, take_offer

ROOT = Path(__file__).resolve().parent.parent
README, CHART = ROOT / "README.md", ROOT / "docs/chart.png"
EXAMPLE = re.compile(r"(?<=<!-- scripts/make_readme_example.py -->\n```text\n).*?(?=```)", re.DOTALL)
QUESTIONS = ("Что заказать по халатам?", "Что изменилось?", "Закрой ноябрь")
NOW = datetime(2026, 12, 16, 15)


class Example(NamedTuple):
    text: str
    chart: bytes  # of the last answer


async def make_example(home: Path) -> Example:
    settings = load_settings(polka_home=home, bot_language="ru", timezone="Europe/Moscow", tax="income:6")
    dependencies = Dependencies(settings, clock=lambda: NOW)
    # Asked as offers are, so that no model is called whatever the settings.
    answers = [await take_offer(Offer(question), [], dependencies) for question in QUESTIONS]
    await dependencies.close()
    picture = await chart(answers[-1], dependencies)
    if picture is None or not all(one.reports for one in answers):
        raise SystemExit(f"The demo shop no longer answers all of {QUESTIONS}.")
    return Example("\n".join(f"> {one.question}\n{one.text}\n" for one in answers), picture)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        example = asyncio.run(make_example(Path(home)))
    CHART.write_bytes(example.chart)
    README.write_text(EXAMPLE.sub(lambda _: example.text, README.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
