"""The one thing that the owner could send next that would most improve the answers."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from bot.present.downloads import Lacking, where_to_get
from bot.query.engine import run
from bot.query.query import Assumptions, Query
from bot.shop.names import MARKETPLACES
from bot.shop.period import Period
from bot.shop.snapshot import Shop
from bot.watching.usual import FEWEST_WEEKS
from bot.words.wording import Wording

_FILES: dict[str, Lacking] = {"fees": "fees", "stock": "stock"}
UNCOSTED_PERCENT = 5
ENOUGH_DAYS = 7 * (FEWEST_WEEKS + 1)
_RECENT = timedelta(days=89)


class NextStep(NamedTuple):
    name: str  # its text under `alerts.next`
    channels: tuple[str, ...] = ()  # whose files are wanted
    figure: object = None

    def text(self, say: Wording) -> str:
        what = say(f"alerts.next.{self.name}", channel=", ".join(self.channels), figure=self.figure)
        return "\n".join([what, *where_to_get(_FILES.get(self.name, "sales"), self.channels, say)])


def next_step(shop: Shop, assumed: Assumptions) -> NextStep | None:
    return None if shop.about.is_demo else next(_steps(shop, assumed), None)


def _steps(shop: Shop, assumed: Assumptions) -> Iterator[NextStep]:
    """What makes more answers possible, or true, comes first."""
    span, channels = shop.about.span, shop.about.channels
    if span is None:
        yield NextStep("sales")
        return
    for channel in channels:
        if channel.name in MARKETPLACES and not channel.runs.get("fees"):
            yield NextStep("fees", (channel.name,))
    recent = Period(max(span.first, span.last - _RECENT), span.last)
    known = run(shop, Query(recent, ("no_cost_percent", "stock")), assumed).total
    if not shop.about.has_costs:
        yield NextStep("costs")
    elif (share := known["no_cost_percent"] or 0) >= UNCOSTED_PERCENT:
        yield NextStep("more_costs", figure=share)
    names = tuple(channel.name for channel in channels)
    if known["stock"] is None:
        yield NextStep("stock", names)
    if span.days < ENOUGH_DAYS:
        yield NextStep("history", names)
    if assumed.tax is None and shop.about.currency == "RUB":
        yield NextStep("tax")
    if not any(runs.get("expenses") for runs in shop.about.runs.values()):
        yield NextStep("expenses")
