"""The bot's words in the owner's language. Each entry under `texts/` is a pair: Russian, English."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache, reduce
from importlib.resources import files
from operator import getitem
from string import Formatter
from typing import Any

from babel import Locale
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal

from bot.config import Language
from bot.shop.period import Period, month_end
from bot.shop.stored import CASH_CHANNEL, DEFAULT_CHANNEL, DEFAULT_CURRENCY

LANGUAGES: tuple[Language, ...] = ("ru", "en")
# "Other" is the English plural, and a Russian fraction: «1,5 дня».
_PLURAL_FORMS = {"one": 0, "few": 1, "other": 1, "many": -1}


@cache
def texts(area: str) -> dict[str, Any]:
    return tomllib.loads((files("bot.words") / "texts" / f"{area}.toml").read_text("utf-8"))


@cache
def _locale(language: Language) -> Locale:
    return Locale.parse("ru_RU" if language == "ru" else "en_GB")


@dataclass(frozen=True)
class Wording(Formatter):
    """A template's field may end in `:money`, `:percent`, `:short`, or plural forms such as `:day|days`."""

    language: Language
    currency: str = DEFAULT_CURRENCY

    def __call__(self, key: str, /, **values: object) -> str:
        area, *path = key.split(".")
        entry: Any = texts(area)
        for name in path:
            entry = entry[name]
        template: str = entry[LANGUAGES.index(self.language)]
        text = self.vformat(template, (), values)
        # «5 шт.» ends a sentence with its own full stop.
        return text[:-1] if template.endswith("}.") and text.endswith("..") else text

    def format_field(self, value: Any, format_spec: str) -> str:
        if value is None:
            return self("answers.unknown")
        if "|" in format_spec:
            return f"{self.number(value)} {self._plural(value, format_spec.split('|'))}"
        if format_spec:
            return str(getattr(self, format_spec)(value))
        if isinstance(value, Period):
            return self.days(value)
        if isinstance(value, date):
            return self.date(value, "d MMMM y")
        return self.number(value) if isinstance(value, int) else str(value)

    def number(self, value: int | Decimal) -> str:
        return format_decimal(value, locale=_locale(self.language)).replace("-", "−")

    def money(self, value: int | Decimal) -> str:
        digits = "#,##0" if value == int(value) else "#,##0.00"
        sign = {"RUB": "₽", "USD": "$"}.get(self.currency, "¤")
        pattern = f"{digits}\N{NO-BREAK SPACE}{sign}" if self.language == "ru" else f"{sign}{digits}"
        shown = format_currency(value, self.currency, pattern, _locale(self.language), currency_digits=False)
        return shown.replace("-", "−")

    def currency_sign(self) -> str:
        return self.money(0).strip("0\N{NO-BREAK SPACE}")

    def percent(self, value: int | Decimal) -> str:
        return f"{self.number(value)}%"

    def date(self, day: date, pattern: str) -> str:
        return format_date(day, pattern, _locale(self.language))

    def days(self, period: Period) -> str:
        first, last = period.first, period.last
        if first.day == 1 and last == month_end(first):
            return self.date(first, "LLLL y")
        if (first, last) == (date(first.year, 1, 1), date(first.year, 12, 31)):
            return self("answers.scope.year", year=str(first.year))
        return self.run_of_days(period)

    def run_of_days(self, period: Period, *, with_year: bool = True) -> str:
        first, last = period.first, period.last
        end = self.date(last, "d MMMM y" if with_year else "d MMMM")
        if first == last:
            return end
        if (first.year, first.month) == (last.year, last.month):
            return f"{first.day}–{end}"
        return f"{self.date(first, 'd MMMM' if first.year == last.year else 'd MMMM y')} – {end}"

    def short(self, value: "Period | datetime | Any") -> str:
        if isinstance(value, Period):
            return "–".join(dict.fromkeys((self.short(value.first), self.short(value.last))))
        day = self.date(value, "dd.MM.y" if self.language == "ru" else "d MMM y")
        return f"{day} {value:%H:%M}" if isinstance(value, datetime) else day

    def channel(self, name: str) -> str:
        key = {DEFAULT_CHANNEL: "answers.own_shop", CASH_CHANNEL: "ledger.cash"}.get(name)
        return self(key) if key else name

    def place(self, name: str) -> str:
        """The owner's own store has no name."""
        return name or self("answers.scope.own_store")

    def _plural(self, count: int | Decimal, forms: Sequence[str]) -> str:
        return forms[_PLURAL_FORMS[_locale(self.language).plural_form(abs(Decimal(count)))]]


def has_text(key: str) -> bool:
    area, *path = key.split(".")
    entry = texts(area)
    for name in path:
        if name not in entry:
            return False
        entry = entry[name]
    return True


def fields_under(key: str) -> list[str]:
    """The names that the templates at or below this key fill in."""
    if not has_text(key):
        return []
    area, *path = key.split(".")
    entry = reduce(getitem, path, texts(area))
    if isinstance(entry, dict):
        return [name for part in entry for name in fields_under(f"{key}.{part}")]
    return [name for _, name, *_ in Formatter().parse(entry[0]) if name]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def paragraphs(*blocks: str | Sequence[str]) -> str:
    """Joins blocks of lines, leaving out the empty ones."""
    joined = (block if isinstance(block, str) else "\n".join(filter(None, block)) for block in blocks)
    return "\n\n".join(filter(None, joined))
