"""What is about to run out: a good seller's stock, and the room below the VAT threshold."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal

from bot.ask import Ask
from bot.ledger.goods.awaiting import awaits_links
from bot.query.engine import run
from bot.query.query import Query, Threshold
from bot.query.shortages import WINDOW_DAYS, shortages
from bot.query.vat_limit import vat_limit
from bot.shop.catalogue import catalogue_of
from bot.shop.period import EVER, Period
from bot.watching.finding import Finding, Matter, Verdict
from bot.watching.scene import Scene

RESTOCKED = Decimal("1.25")  # times a delivery's days: a slow week alone must not clear a shortage
VAT_NOTICE = timedelta(days=60)


def short_stock(scene: Scene) -> Iterator[Verdict]:
    short = shortages(scene.shop, scene.assumed)
    if short is None or awaits_links(scene.shop, Query(EVER, ("stock_days",))):
        return
    yield from scene.calm("stock", (name for name in _restocked(scene) if all(one.name != name for one in short)))
    for one in short:
        figures = one._asdict() | {"lead": scene.assumed.lead_days}
        wording = "sold_out" if (one.stock or 0) <= 0 else "runs_out_first" if one.on_the_way else "runs_out"
        yield Finding(Matter("stock", one.name), wording, figures, one.at_stake, why=Ask("reorder"))


def _restocked(scene: Scene) -> Iterator[str]:
    today, enough = scene.assumed.now.date(), Threshold("stock_days", ">", RESTOCKED * scene.assumed.lead_days)
    window = Period(today - timedelta(WINDOW_DAYS - 1), today)
    for row in run(scene.shop, Query(window, ("stock_days",), (), ("variant",), (enough,)), scene.assumed).rows:
        yield catalogue_of(scene.shop).label(row.keys[0].id)


def vat_threshold(scene: Scene) -> Iterator[Verdict]:
    """A year's income only grows, so each of the two is said once a year."""
    standing = None if scene.assumed.vat else vat_limit(scene.shop, scene.assumed)
    if standing and standing.reached_on and standing.reached_on <= scene.assumed.now.date() + VAT_NOTICE:
        wording = "vat_passed" if standing.left < 0 else "vat_near"
        matter = Matter("vat", f"{standing.year} {wording}")
        yield Finding(matter, wording, standing._asdict(), why=Ask("vat_threshold"))
