"""A tax on profit is counted from 1 January, so a day's tax is what that day adds to the year's."""

from datetime import date

import polars as pl
from polars import col

from bot.query.metrics import BEFORE_TAX, INCOME, WHOLE, lacks_a_cost, part_of
from bot.query.query import Assumptions
from bot.query.tax_rules import TAX_CURRENCY, tax_rules
from bot.shop.period import Period
from bot.shop.stored import day_number

_INPUTS = {name for one in (BEFORE_TAX, INCOME, lacks_a_cost) for name in one.meta.root_names()}
OF_THE_BASE = sorted(_INPUTS - {"vat_rate"})


def rates_of(assumed: Assumptions) -> dict[str, int]:
    """In hundredths of a percent."""
    tax = assumed.tax
    rate = int(tax.percent * 100) if tax else 0
    return {
        "income_tax": rate if tax and tax.base == "income" else 0,
        "profit_tax": rate if tax and tax.base == "profit" else 0,
        "vat_rate": int(assumed.vat * 100),
    }


def since_january(period: Period) -> Period:
    return Period(date(period.first.year, 1, 1), period.last, until=period.until)


def growth_by_day(days: pl.DataFrame, period: Period, assumed: Assumptions, currency: str) -> pl.DataFrame:
    """`YEAR_MEASURES` for each day of the period, from the whole shop's sums by day since January."""
    ends = [day_number(date(year, 12, 31)) for year in range(period.first.year, period.last.year + 1)]
    minimum = int(tax_rules().minimum_percent * WHOLE / 100) if currency == TAX_CURRENCY else 0
    owed = pl.max_horizontal(
        part_of(BEFORE_TAX, col("profit_tax")), part_of(INCOME, col("day").is_in(ends) * pl.lit(minimum)), 0
    )
    every_day = pl.DataFrame({"day": range(day_number(since_january(period).first), day_number(period.last) + 1)})
    return (
        every_day.join(days.group_by("day").agg(col(OF_THE_BASE).sum()), "day", "left", maintain_order="left")
        .fill_null(0)
        .with_columns(year=col("day").cast(pl.Date).dt.year(), **rates_of(assumed))
        .with_columns(col(OF_THE_BASE).cum_sum().over("year"))
        .with_columns(owed=owed)
        .select(
            "day",
            tax_growth=col("owed") - col("owed").shift(fill_value=0).over("year"),
            uncosted_days=lacks_a_cost.cast(pl.Int64),
        )
        .filter(col("day") >= day_number(period.first))
    )
