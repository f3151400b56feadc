"""Puts Asks into plain words, for an offer."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from bot.ask import Ask, Asks, Name, Supposition
from bot.query.metrics import METRICS, is_about_stock
from bot.query.query import Threshold
from bot.shop.catalogue import Catalogue
from bot.shop.period import WEEKDAYS
from bot.understand.meanings import UNSOLD, lead_of, meanings
from bot.understand.own_reports import as_figures
from bot.understand.periods import days_of
from bot.understand.rows import without_rows_for_names
from bot.understand.sentence import MODELS
from bot.words.wording import LANGUAGES, Wording, capitalised, has_text

_NAMED_LISTS = {Threshold("profit", "<", Decimal(0)): "losses", UNSOLD: "dead_stock"}
_LONGEST_NAME = 40


def question_for(asks: Asks, catalogue: Catalogue, today: date, say: Wording) -> str:
    """Empty where there are no such words. Several Asks have them only if they differ in their periods alone."""
    if not asks or asks[0].kind == "saying" or len({replace(ask, period=None) for ask in asks}) > 1:
        return ""
    ask = without_rows_for_names(asks[0])
    words = _Words(ask, catalogue, today, say)
    if ask.kind in ("price", "basket"):
        return capitalised(words.basket())
    if not (subject := words.subject()):
        return ""
    is_timeless = is_about_stock(lead_of(ask)) and UNSOLD not in ask.where
    is_timeless = is_timeless or any(one.metric == "idle_days" for one in ask.where)
    periods = "" if is_timeless else f" {say('questions.and')} ".join(words.period(one.period) for one in asks)
    kept, left_out = words.names()
    opening = " ".join(filter(None, [*subject, periods]))
    closing = [left_out, words.compared(), *words.waits(), say("questions.as_file") if ask.as_file else ""]
    return capitalised(
        ", ".join(filter(None, [f"{opening}: {kept}" if kept else opening, *closing])).replace(" ,", ",")
    )


@dataclass(frozen=True)
class _Words:
    ask: Ask
    catalogue: Catalogue
    today: date
    say: Wording

    def subject(self) -> list[str]:
        ask, say = self.ask, self.say
        if ask.kind == "orders":
            return self._orders()
        if ask.kind == "pace" and (target := ask.option("target")):
            return [say("questions.target", target=say.number(Decimal(target)))]
        if as_figures(ask).kind in ("figures", "versus"):
            return self._figures(as_figures(ask))
        alike = (one for one in meanings().values() if one.offer and one.ask.kind == ask.kind)
        meaning = next((one for one in alike if one.ask.option("focus") == ask.option("focus")), None)
        if meaning is None:
            return []
        lead = ask.metrics[0] if ask.metrics else "fees" if ask.kind in ("charges", "fee_change") else "revenue"
        supposed = f" {say('questions.and')} ".join(map(self._supposed, ask.suppose))
        offer = meaning.offer[LANGUAGES.index(say.language)]
        opening = offer.format(metric=self._metric(lead, "asked"), by=self._metric(lead, "by"), supposed=supposed)
        return [opening, *self._splits(ask)]

    def period(self, name: str | None) -> str:
        say = self.say
        if not name:
            return ""
        if has_text(f"questions.period.{name}"):
            return say(f"questions.period.{name}")
        if quarter := re.fullmatch(r"(\d{4})-Q(\d)", name):
            return say("questions.quarter", year=quarter[1], number=quarter[2])
        days = days_of(name, self.today)
        if days.unit == "month":
            return say("answers.scope.period", period=say.date(days.first, "LLLL y"))
        if days.unit == "year":
            return say("answers.scope.period", period=say("answers.scope.year", year=name))
        if days.last == self.today and days.days > 1 and days.first.day > 1:
            return say("questions.days", count=days.days)
        ends = dict.fromkeys(f"{day:%d.%m.%Y}" for day in (days.first, days.last))
        return say("answers.scope.period", period="–".join(ends))

    def compared(self) -> str:
        compare = self.ask.compare
        if compare in ("previous", "last_year"):
            return self.say(f"questions.compare.{compare}")
        return self.say("questions.compare.named", period=self.period(compare)) if compare else ""

    def names(self) -> tuple[str, str]:
        """Those kept, and those left out."""
        ask, say = self.ask, self.say
        joiner = f" {say('questions.or' if ask.kind == 'versus' else 'questions.and')} "
        dimensions = sorted(dict.fromkeys(name.dimension for name in ask.keep), key=lambda one: one != ask.share_of)
        kept = ([text for name in ask.keep if name.dimension == one for text in self._name(name)] for one in dimensions)
        left_out = f" {say('questions.and')} ".join(text for name in ask.leave_out for text in self._name(name))
        return (" " if {*MODELS} <= {*dimensions} else ", ").join(
            map(joiner.join, kept)
        ), left_out and f"{say('questions.except')} {left_out}"

    def waits(self) -> list[str]:
        waits = ((name, self.ask.option(name)) for name in ("lead_days", "cover_days"))
        return [self.say(f"questions.{name}", count=int(days)) for name, days in waits if days]

    def basket(self) -> str:
        quantities = (self.ask.option("quantities") or "").split(",")
        lines = (f"{count} {self._name(name)[0]}" for count, name in zip(quantities, self.ask.keep, strict=False))
        return f"{self.say('questions.price')} {', '.join(map(str.strip, lines))}"

    def _name(self, name: Name) -> list[str]:
        """As the catalogue spells it, where that means the same. «Маркетплейсы» is several."""
        catalogue, say, (dimension, value) = self.catalogue, self.say, name
        if dimension == "weekday":
            return [say("answers.scope.weekdays").split("|")[WEEKDAYS.index(value)]]
        found = catalogue.find(dimension, value, every=True)
        spelled = [catalogue.names[dimension][key] for key in found[:4]]
        if dimension == "size":
            return [f"{say('metrics.dimension.size.name')} {spelled[0] if len(found) == 1 else value}"]
        if dimension in ("channel", "colour", "place"):
            return spelled if all(spelled) and 0 < len(found) <= 3 else [value]
        shown = catalogue.goods_named(value).name if dimension == "product" and found else next(iter(spelled), value)
        kind = "variant" if dimension == "product" else dimension
        is_the_same = catalogue.find(kind, shown, every=True) == catalogue.find(kind, value, every=True)
        quoted = say("answers.scope.quoted", name=shown if is_the_same and len(shown) <= _LONGEST_NAME else value)
        namesake = {"product": "category", "category": "product"}.get(dimension)
        is_labelled = namesake and catalogue.find(namesake, shown) and (dimension == "category" or found[1:])
        return [f"{say(f'metrics.dimension.{dimension}.name')} {quoted}" if is_labelled else quoted]

    def _orders(self) -> list[str]:
        if number := self.ask.option("number"):
            return [self.say("questions.order", number=number)]
        days = self.ask.option("older_than_days")
        older = self.say("questions.older", count=int(days)) if days else ""
        key = f"questions.orders.{self.ask.option('status') or 'in_progress'}"
        return [self.say(key), older] if has_text(key) else []

    def _figures(self, ask: Ask) -> list[str]:
        say, lead = self.say, lead_of(ask)
        plural = say(f"metrics.dimension.{ask.by[0]}.plural") if ask.by else ""
        if lead == "reorder":
            return [say("questions.reorder"), *self._splits(ask)]
        if ask.where and ask.where[0] in _NAMED_LISTS:
            return [say(f"questions.list.{_NAMED_LISTS[ask.where[0]]}", plural=plural)]
        if ask.where and ask.where[0].metric == "idle_days":
            return [say("questions.list.lapsed", count=int(ask.where[0].bound))]
        if ask.where:
            return [plural, ",", *map(self._threshold, ask.where)]
        if ask.by_change:
            return [say(f"questions.change.{ask.order or 'top'}", plural=plural, by=self._metric(lead, "by"))]
        per = say(f"questions.per.{ask.per}") if ask.per else ""
        if ask.by == ("order",):
            return [say(f"metrics.dimension.order.{ask.order or 'top'}")]
        if ask.share_of and ask.order == "top":
            return [say("questions.top_share", count=ask.limit, plural=plural), self._metric(lead, "by"), per]
        if ask.order:
            count = f"{'-' if say.language == 'ru' else ' '}{ask.limit}" if ask.limit else ""
            ranking = say(f"questions.rank.{ask.order}", count=count, plural=plural)
            by = f" {say('questions.and')} ".join(self._metric(name, "by") for name in ask.metrics or (lead,))
            return [ranking, by, per, *self._splits(ask)[1:]]
        if ask.share_of:
            return [say("questions.share"), self._metric(lead, "by"), per]
        what = f" {say('questions.and')} ".join(self._metric(name, "asked") for name in ask.metrics or (lead,))
        return [what, per, *self._splits(ask)]

    def _splits(self, ask: Ask) -> list[str]:
        return [self.say(f"metrics.dimension.{name}.by") for name in ask.by]

    def _metric(self, name: str, form: str) -> str:
        return self.say(f"metrics.metric.{name}.{form if has_text(f'metrics.metric.{name}.{form}') else 'name'}")

    def _threshold(self, threshold: Threshold) -> str:
        what = "" if threshold.metric == "sales" else self._metric(threshold.metric, "asked")
        unit = "%" if METRICS[threshold.metric].unit == "percent" else ""
        return f"{what} {self.say(f'answers.rows.sign.{threshold.sign}')} {threshold.bound}{unit}".strip()

    def _supposed(self, one: Supposition) -> str:
        what, size = self.say(f"questions.supposed.{one.of}"), abs(one.size)
        shown = (
            self.say.percent(size)
            if one.how == "percent" or one.of == "commission"
            else f"{self.say.number(size)} {self.say.currency_sign()}"
        )
        if one.how == "to":
            return self.say("questions.supposed.to", what=what, size=shown)
        return f"{what} {'−' if one.size < 0 else '+'}{shown}"
