"""The `TAX_MEASURES` of a group, over days that have one tax and one rate of VAT."""

from datetime import date
from decimal import Decimal

import polars as pl
from polars import col

from bot.query.metrics import BEFORE_TAX, INCOME, SOLD_FOR, lacks_a_cost
from bot.query.query import Assumptions
from bot.query.tax_rules import TAX_CURRENCY, tax_rules
from bot.shop.period import Period
from bot.shop.stored import SCALE, day_number

_INPUTS = {name for one in (BEFORE_TAX, INCOME, lacks_a_cost) for name in one.meta.root_names()}
OF_THE_BASE = sorted(_INPUTS - {"vat"})
_KOPECK = SCALE // 100


def _part(base: pl.Expr, percent: Decimal, of: Decimal = Decimal(100)) -> pl.Expr:
    """Rounded to the kopeck, so that the statement's lines add up."""
    whole = int(of * 100) * _KOPECK
    kopecks = (base.abs().cast(pl.Int128) * int(percent * 200) + whole) // (2 * whole)
    return kopecks.cast(pl.Int64) * _KOPECK * base.sign()


def with_taxes(groups: pl.DataFrame, assumed: Assumptions) -> pl.DataFrame:
    """Each group is taxed on its own figures, as a part of the shop has to be: it has no year of its own."""
    tax = assumed.tax
    is_on_profit, percent = bool(tax and tax.base == "profit"), tax.percent if tax else Decimal(0)
    return groups.with_columns(vat=_part(SOLD_FOR, assumed.vat, 100 + assumed.vat)).with_columns(
        tax=_part((BEFORE_TAX if is_on_profit else INCOME).clip(lower_bound=0), percent),
        tax_on_sales=_part(SOLD_FOR - col("vat"), Decimal(0) if is_on_profit else percent),
        unknown_taxes=(lacks_a_cost & is_on_profit).cast(pl.Int64),
    )


def since_january(period: Period) -> Period:
    return Period(date(period.first.year, 1, 1), period.last, until=period.until)


def tax_on_profit(days: pl.DataFrame, period: Period, assumed: Assumptions, currency: str) -> pl.DataFrame:
    """What each day of the period adds to its year's tax. `days` are the whole shop's sums since January."""
    year, tax = since_january(period), assumed.on(period.first).tax
    ends = [day_number(date(number, 12, 31)) for number in range(year.first.year, year.last.year + 1)]
    minimum = _part(INCOME, tax_rules().minimum_percent) * (col("day").is_in(ends) & (currency == TAX_CURRENCY))
    every_day = pl.concat(
        pl.DataFrame({"day": range(day_number(run.first), day_number(run.last) + 1)}).with_columns(
            in_price=float(rates.vat / (100 + rates.vat))
        )
        for run, rates in assumed.runs(year)
    )
    return (
        every_day.join(days.group_by("day").agg(col(OF_THE_BASE).sum()), "day", "left", maintain_order="left")
        .fill_null(0)
        .with_columns(year=col("day").cast(pl.Date).dt.year(), vat=SOLD_FOR * col("in_price"))
        .with_columns(col(*OF_THE_BASE, "vat").cum_sum().over("year"))
        .with_columns(vat=(col("vat") / _KOPECK).round(mode="half_away_from_zero").cast(pl.Int64) * _KOPECK)
        .with_columns(owed=pl.max_horizontal(_part(BEFORE_TAX, tax.percent if tax else Decimal(0)), minimum, 0))
        .select(
            "day",
            tax=col("owed") - col("owed").shift(fill_value=0).over("year"),
            unknown_taxes=lacks_a_cost.cast(pl.Int64),
        )
        .filter(col("day") >= day_number(period.first))
    )
