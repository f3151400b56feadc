"""A year's income against the limit of VAT, and the day on which it was passed or will be."""

from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate
from math import floor
from typing import NamedTuple

from bot.query.coverage import known_days, still_selling, whole_days
from bot.query.engine import run
from bot.query.figures import totals
from bot.query.query import Assumptions, Query
from bot.query.tax_rules import TAX_CURRENCY, tax_rules
from bot.shop.period import Period
from bot.shop.snapshot import Channel, Shop
from bot.shop.stored import rounded, to_date

PACE_DAYS = 90


class VatLimit(NamedTuple):
    year: int
    income: Decimal
    limit: Decimal
    left: Decimal  # below zero once the limit is passed
    reached_on: date | None  # when it was passed, or will be within the year
    a_day: Decimal | None = None  # the pace, while the year goes on and the limit stands
    by_the_years_end: Decimal | None = None


def vat_limit(shop: Shop, assumed: Assumptions, year: int | None = None) -> VatLimit | None:
    """None for another currency, a year whose limit is not known, or one with no data."""
    today = assumed.now.date()
    year = year or today.year
    rules, end = tax_rules().year.get(year), date(year, 12, 31)
    if rules is None or shop.about.currency != TAX_CURRENCY or year > today.year:
        return None
    so_far = Period(date(year, 1, 1), min(today, end))
    table = run(shop, Query(so_far, ("income",), by=("day",)), assumed)
    if table.value is None:
        return None
    income, limit = Decimal(table.value), rules.vat_limit
    standing = VatLimit(year, income, limit, limit - income, None)
    if income > limit:
        running = zip(table.rows, accumulate(row.figures["income"] or 0 for row in table.rows), strict=True)
        return standing._replace(reached_on=next((to_date(row.keys[0].id) for row, to in running if to > limit), None))
    selling = still_selling(shop.about.channels, assumed.now)
    paces = [pace for channel in selling if (pace := _pace(shop, channel, assumed))]
    a_day = sum(rate for rate, _ in paces)
    if today > end or a_day <= 0:
        return standing
    # A channel whose files are late has gone on selling.
    by_today = income + sum(rate * (today - max(last, so_far.first - timedelta(1))).days for rate, last in paces)
    days = max(0, floor((limit - by_today) / a_day) + 1)
    return standing._replace(
        reached_on=today + timedelta(days) if days <= (end - today).days else None,
        a_day=rounded(Decimal(a_day), 0),
        by_the_years_end=rounded(by_today + a_day * (end - today).days, 0),
    )


def _pace(shop: Shop, channel: Channel, assumed: Assumptions) -> tuple[Decimal, date] | None:
    """Its income a day lately, and its last whole day."""
    today = assumed.now.date()
    lately = whole_days([channel], Period(today - timedelta(PACE_DAYS), today), assumed.now)
    if lately is None or not (known := known_days(channel.runs.get("sales", ()), lately)):
        return None
    income = totals(shop, Query(lately).in_channels([channel]), ["income"], assumed)["income"]
    return Decimal(income or 0) / sum(run.days for run in known), known[-1].last
