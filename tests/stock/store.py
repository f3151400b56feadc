"""A shop made of a few facts, and the answers that it gives."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl

from bot.ask import Ask, Name
from bot.files.facts import LINES, shaped
from bot.files.goods.facts import goods_frame
from bot.ledger.given_facts import GivenFacts
from bot.ledger.saving import save_demo
from bot.query.query import Assumptions
from bot.reports import run_ask
from bot.shop.snapshot import Snapshot
from bot.shop.stored import DAY, HOUR, REFUND, SALE, SCALE, STATUS_CODES, day_number
from bot.words.wording import Wording

NOW = datetime(2026, 12, 16, 18, tzinfo=ZoneInfo("Europe/Moscow"))
ASSUMED, RU = Assumptions(NOW), Wording("ru")
TODAY = day_number(NOW.date())


def ago(days):
    return NOW.date() - timedelta(days)


def sale(sku, back, units=1, channel="Сайт", status="delivered", **more):
    return {
        "sku": sku,
        "at": (TODAY - back) * DAY + 12 * HOUR,
        "kind": SALE if units > 0 else REFUND,
        "quantity": int(units * 1000),
        "amount": int(units * 1000 * SCALE),
        "channel": channel,
        "status": STATUS_CODES[status],
        **more,
    }


def daily(sku, first, last, units, channel="Сайт"):
    """From `first` days ago to `last` days ago."""
    return [sale(sku, back, units, channel) for back in range(first, last - 1, -1)]


def fact(what, sku, units, back=0, place="", **more):
    day = None if back is None else TODAY - back
    return {"fact": what, "sku": sku, "quantity": int(units * 1000), "day": day, "place": place, **more}


def count(sku, units, back=0, place=""):
    return fact("count", sku, units, back, place)


def expected(sku, units, in_days):
    return fact("purchase", sku, units, in_days and -in_days, is_expected=True)


def listed(sku, name, cost=None, colour="", size=""):
    named = {"model": name, "colour": colour, "size": size} if size or colour else {"name": name}
    return {"sku": sku, "cost": cost and cost * SCALE, **named}


class Store:
    def __init__(self, folder, sales, goods, **more):
        self.snapshot = Snapshot(folder / "shop.db", folder / "analytics.db")
        rows = [
            {"order": str(number), "size": "", "category": "", "brand": "", **line}
            for number, line in enumerate(sales, 1)
        ]
        lines = shaped(pl.DataFrame(rows, infer_schema_length=None), LINES)
        save_demo(self.snapshot, NOW, GivenFacts(lines, goods=goods_frame(goods), **more))

    def report(self, kind, by=(), metrics=(), period=None, assumed=ASSUMED, **names):
        keep = tuple(Name(*name) for name in names.items())
        return run_ask(Ask(kind, metrics=metrics, period=period, keep=keep, by=by), self.snapshot, assumed)

    def figure(self, metric, **names):
        return self.report("figures", metrics=(metric,), **names).table.value

    def text(self, kind, **parts):
        return self.report(kind, **parts).text(RU).text().replace("\N{NO-BREAK SPACE}", " ")
