"""Prints the score of each question set. With `--cases` it lists the misses, and the set is then no longer unseen."""

import argparse
import asyncio
import statistics
import tempfile
import tomllib
from collections import Counter
from datetime import datetime
from pathlib import Path

from bot.agent import Dependencies, answer
from scripts.accuracy import NOW, shop_without_a_model, verdict_on
from scripts.accuracy.labels import ask_of, questions_in
from scripts.accuracy.shoe_shop import load_shoe_shop


async def score(path: Path, shop: Dependencies, lists_cases: bool) -> None:
    questions, counts, seconds = questions_in(path), Counter[str](), []
    for label in (label for question in questions for label in question.labels):
        ask_of(label)  # a faulty label stops the run before anything is counted
    await answer("как там дела с продажами", [], shop)  # the classifier and the shop are loaded once
    for question in questions:
        verdict, result = await verdict_on(question, shop)
        counts[verdict] += 1
        seconds.append(result.seconds)
        if lists_cases and verdict not in ("right at once", "declined rightly"):
            got = result.note.as_json() if result.note else [ask.as_json() for ask in result.asks] or result.offers
            print(f"{verdict}: {' → '.join(question.turns)} {got}")
    answerable = sum(bool(question.labels) for question in questions)
    at_once, tapped = counts["right at once"], counts["right at once"] + counts["right after one tap"]
    print(f"\n{path.name}: {len(questions)} questions, of which the data can answer {answerable}")
    print(f"| right at once | {at_once} | {at_once / max(answerable, 1):.1%} |")
    print(f"| right at once or after one tap | {tapped} | {tapped / max(answerable, 1):.1%} |")
    print(f"| not answered | {counts['not answered']} | |\n| declined rightly | {counts['declined rightly']} | |")
    print(f"| wrong, of all | {counts['wrong']} | {counts['wrong'] / len(questions):.1%} |")
    slow = sorted(seconds)[len(seconds) * 95 // 100]
    print(f"| time: median, 95th percentile | {statistics.median(seconds) * 1000:.0f} ms | {slow * 1000:.0f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.accuracy", description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, help="question files; by default those beside this script")
    parser.add_argument("--home", type=Path, help="the home folder of the shop to ask; by default the set's own")
    parser.add_argument("--now", type=datetime.fromisoformat, default=NOW, help="the moment of asking")
    parser.add_argument("--cases", action="store_true", help="list what was not right at once")
    given = parser.parse_args()

    async def score_on_its_shop(path: Path, shop_name: str | None, scratch: Path) -> None:
        shop = shop_without_a_model(given.home or scratch, given.now)
        if not given.home and shop_name == "shoes":
            load_shoe_shop(shop.own_snapshot, scratch, shop.now())
        await score(path, shop, given.cases)
        await shop.close()

    for path in given.sets or sorted(Path(__file__).parent.glob("*.toml")):
        shop_name = tomllib.loads(path.read_text("utf-8")).get("shop")
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(score_on_its_shop(path, shop_name, Path(folder)))


main()
