"""A question set, and whether an Ask is the one that a label describes."""

import tomllib
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from bot.ask import Ask, Name
from bot.query.metrics import base_of, is_about_stock
from bot.shop.catalogue import Catalogue
from bot.shop.period import Compare, compared_period
from bot.understand.meanings import UNSOLD, lead_of
from bot.understand.own_reports import as_figures
from bot.words.periods import resolve

Label = dict[str, Any]
_GOODS = ("product", "variant", "category", "size", "colour", "brand")
# Each is another name for the pair.
_AVERAGES = {
    "average_order": ("revenue", "order"),
    "average_price": ("revenue", "unit"),
    "unit_profit": ("profit", "unit"),
    "unit_cost": ("cost", "unit"),
}


class Question(NamedTuple):
    turns: list[str]
    labels: list[Label]  # any of them answers the last turn; with none, no figure may be shown


def questions_in(path: Path) -> list[Question]:
    listed = tomllib.loads(path.read_text("utf-8"))["question"]
    return [Question(item["ask"], item.get("answers", [])) for item in listed]


def ask_of(label: Label) -> Ask:
    """Raises ValueError for a part that no Ask has."""
    given = {name: value for name, value in label.items() if name not in ("note", "also", "options")}
    if unknown := given.keys() - Ask.__dataclass_fields__.keys():
        raise ValueError(f"an Ask has no {', '.join(sorted(unknown))}")
    for part, separator, pieces in (("keep", ":", 1), ("leave_out", ":", 1), ("where", " ", 2), ("suppose", " ", 2)):
        given[part] = [text.split(separator, pieces) for text in given.get(part, ())]
    return Ask.from_json(given).with_options(**label.get("options", {}))


def fits(got: Ask, label: Label, catalogue: Catalogue, today: date) -> bool:
    """A label with no period, limit or comparison takes any, since the question named none."""
    wanted, got = _plain(ask_of(label)), _plain(got)
    if (got.kind, wanted.kind) == ("fee_change", "figures") and wanted.compare:
        got = replace(got, kind="figures")  # it gives the fee's sum for both periods, after its share
    rows = [name for name in got.by if name in wanted.by or not got.kept(name)]
    wanted_rows = [name for name in wanted.by if name in got.by or len(got.kept(name)) < 2]
    return (
        got.kind == wanted.kind
        and (not wanted.metrics or bool(wanted.where) or _leads_alike(got, wanted))
        and (not wanted.period or _days(got.period, today) == _days(wanted.period, today) or _is_of_now(got))
        and _compares_alike(got, wanted, today)
        and _named(got.keep, catalogue) == _named(wanted.keep, catalogue)
        and _named(got.leave_out, catalogue) == _named(wanted.leave_out, catalogue)
        and ({*rows} == {*wanted_rows} or _lists_its_own_rows(got, wanted))
        and _orders_alike(got, wanted)
        and _sifting(got) == _sifting(wanted)
        and (got.per, got.by_change, {*got.suppose}) == (wanted.per, wanted.by_change, {*wanted.suppose})
        and (not wanted.share_of or bool(got.share_of or got.by))
        and wanted.limit in (None, got.limit)
        and (got.as_file or not wanted.as_file)
        and all(_option(got.option(name)) == _option(value) for name, value in wanted.options)
    )


def _plain(ask: Ask) -> Ask:
    ask = as_figures(replace(ask, kind="figures") if ask.kind == "versus" else ask)
    if (ask.kind, ask.metrics) == ("charges", ("compensations",)):
        return replace(ask, kind="figures")  # their sum comes with its reasons
    if ask.kind in ("why", "pace", "abc") and not ask.metrics:
        return replace(ask, metrics=("revenue",))
    if average := _AVERAGES.get(lead_of(ask)):
        return replace(ask, metrics=(average[0], *ask.metrics[1:]), per=average[1])  # type: ignore[arg-type]
    return ask


def _days(period: str | None, today: date) -> tuple[date, date] | None:
    return (days.first, days.last) if period and (days := resolve(period, today)) else None


def _is_of_now(ask: Ask) -> bool:
    return is_about_stock(lead_of(ask)) and UNSOLD not in ask.where


def _compares_alike(got: Ask, wanted: Ask, today: date) -> bool:
    """A total is set against the period before it unasked."""
    if wanted.compare is None or got.compare == wanted.compare:
        return True
    is_with_the_one_before = got.compare == "previous" or (got.compare is None and (not got.by or got.by_change))
    period = resolve(got.period or "month", today)

    def start(compare: str | None) -> date:
        if compare not in (None, "previous", "last_year"):
            return resolve(compare or "", today).first
        way: Compare = "last_year" if compare == "last_year" else "previous"
        return compared_period(period, way, datetime.combine(today, time.max)).first

    return (is_with_the_one_before or got.compare is not None) and start(got.compare) == start(wanted.compare)


def _named(names: Iterable[Name], catalogue: Catalogue) -> dict[str, set[object]]:
    """Goods come to the variants that they leave, however they were named."""
    found: dict[str, set[object]] = {}
    for dimension, value in names:
        keys = catalogue.find("variant" if dimension == "product" else dimension, value, every=True)
        if dimension in _GOODS[2:] and keys:
            keys = catalogue.variants_with(dimension, keys).to_list()
        if dimension == "place" and catalogue.find("channel", value):
            dimension, keys = "channel", catalogue.find("channel", value)
        found.setdefault("product" if dimension in _GOODS[:3] else dimension, set()).update(keys or ["unknown"])
    goods = [found.pop(dimension) for dimension in _GOODS if dimension in found]
    return found | ({"goods": set.intersection(*goods)} if goods else {})


def _lists_its_own_rows(got: Ask, wanted: Ask) -> bool:
    """Stock and its like come by product or variant whatever is asked."""
    is_of_goods = _is_of_now(got) or got.kind in ("sold_out", "transfer", "incoming", "full_profit", "abc")
    is_unsaid = not wanted.by or (
        not got.by and (got.kind != "figures" or lead_of(got) == "reorder" or wanted.by == ("product",))
    )
    return is_of_goods and is_unsaid and {*got.by, *wanted.by} <= {*_GOODS}


def _orders_alike(got: Ask, wanted: Ask) -> bool:
    """A plain breakdown of names begins at the top too."""
    if wanted.where or not wanted.order or not got.by:
        return got.order != "bottom" or not got.by or bool(wanted.where) or _is_of_now(got)
    is_a_series = not {"day", "week", "month"}.isdisjoint(got.by)
    return (got.order or (None if is_a_series else "top")) == wanted.order


def _leads_alike(got: Ask, wanted: Ask) -> bool:
    return {*wanted.metrics} <= {*map(base_of, got.metrics)} and base_of(got.metrics[0]) in wanted.metrics


def _sifting(ask: Ask) -> set[tuple[str, str, Decimal]]:
    """People do not tell «меньше» from «не больше», nor say that what they list was sold or is in stock."""
    said = {(base_of(metric), sign[0], bound) for metric, sign, bound in ask.where}
    return said - {("stock", ">", 0), ("units", ">", 0)}


def _option(value: str | None) -> object:
    return Decimal(value) if value and value.replace(".", "", 1).isdecimal() else value
