"""What is about to run out: a good seller's stock, and the room below the VAT threshold."""

from collections.abc import Iterator

from bot.watching.finding import Verdict
from bot.watching.scene import Scene


def short_stock(scene: Scene) -> Iterator[Verdict]:
    yield from ()


def vat_threshold(scene: Scene) -> Iterator[Verdict]:
    yield from ()
