"""Shops whose data is awkward in one way or another, and an answer as the owner reads it."""

from datetime import date, timedelta

from bot.answering import draft
from bot.words.wording import Wording
from tests.shops import as_csv, plain

RU, EN = Wording("ru"), Wording("en")


def daily(first, last, price, channel="Сайт", sku="A", **columns):
    """A file with one sale of one unit a day. A column given as None is left out."""
    start = date.fromisoformat(first)
    days = [start + timedelta(step) for step in range((date.fromisoformat(last) - start).days + 1)]
    rows = [
        {"order": f"{sku}-{channel}-{day}", "date": day, "sku": sku, "quantity": 1, "price": price, "channel": channel}
        | columns
        for day in days
    ]
    header = [name for name, value in rows[0].items() if value is not None]
    return as_csv([header, *([row[name] for name in header] for row in rows)])


def written(shop, *calls, say=RU):
    return draft.written("instant", [shop.call(name, **arguments) for name, arguments in calls], say)


def told(shop, tool="get_sales", say=RU, **arguments):
    """The lines of the answer to one call, which is about February unless it says otherwise."""
    period = {"period": "2026-02"} if tool in ("get_sales", "rank_products") else {}
    return plain(written(shop, (tool, period | arguments), say=say).text).splitlines()


def report(shop, tool="get_sales", **arguments):
    return shop.call(tool, **{"period": "2026-02"} | arguments).report


def how_text(report, say=RU):
    return "\n\n".join(report.explanation(say))
