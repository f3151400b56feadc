"""How long a question takes to read, where the catalogue is very large."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from bot.understand import understand
from scripts.bench import shop_files
from scripts.bench.answers import catalogue_in, dependencies_of, in_turns
from scripts.bench.goals import Row, at_most
from scripts.bench.imports import first_import

PRODUCTS, LENGTH = 100_000, 253
_REPEATED = (
    "скажи пожалуйста сколько мы выручили за ноябрь на кружка белый {} и плед синий {} без учёта ваз и свечей, ",
    "кружка плед лампа ваза {} свеча поднос коврик рамка белый синий серый {} ",
    "кружко{} пледд лампса подност корвик красныи {} зелоный ",
    "с 1 по {} ноября и {} ",
)


def measured(folder: Path, env: dict[str, str]) -> Iterator[Row]:
    first_import(shop_files.catalogue(folder, PRODUCTS), folder, env)
    dependencies = dependencies_of(folder, env)
    catalogue = catalogue_in(dependencies)
    numbers = cycle(range(1, 30))

    def read(wording: str) -> None:
        """The numbers change each time, so that no question is read twice."""
        catalogue.find.cache_clear()
        question = "".join(wording.format(next(numbers), next(numbers)) for _ in range(LENGTH // 10))[:LENGTH]
        understand(question, catalogue, shop_files.NOW.date())

    slowest = max(in_turns(*(partial(read, wording) for wording in _REPEATED), times=5))
    what = f"reading a question of {LENGTH} characters over {PRODUCTS:,} products"
    yield at_most(what, slowest, "ms", 200, f"the slowest of {len(_REPEATED)} wordings")
