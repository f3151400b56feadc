"""The limits and dates of the Russian tax, from tax_rules.toml, which names their sources."""

import tomllib
from datetime import date
from decimal import Decimal
from functools import cache
from importlib.resources import files

from pydantic import BaseModel

from bot.shop.stored import rounded

TAX_CURRENCY = "RUB"


class Contributions(BaseModel):
    fixed: Decimal
    percent: Decimal
    over: Decimal
    cap: Decimal

    def on(self, income: Decimal) -> Decimal:
        return self.fixed + min(self.cap, rounded(max(Decimal(0), income - self.over) * self.percent / 100, 2))


class TaxYear(BaseModel):
    vat_limit: Decimal
    due: tuple[date, date, date, date]
    contributions: Contributions


class TaxRules(BaseModel):
    minimum_percent: Decimal
    on_income: Decimal
    on_profit: Decimal
    vat_percent: Decimal
    year: dict[int, TaxYear]


@cache
def tax_rules() -> TaxRules:
    return TaxRules.model_validate(tomllib.loads((files("bot.query") / "tax_rules.toml").read_text("utf-8")))
