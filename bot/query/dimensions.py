"""Every dimension, declared once. Its words are in `words/texts/metrics.toml`, under the same name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import polars as pl
from polars import col

from bot.shop.catalogue import Catalogue, catalogue_of
from bot.shop.period import WEEKDAYS, Period, calendar_unit
from bot.shop.snapshot import Shop
from bot.shop.stored import HOUR, Facet, to_date

LABELS = ("size", "colour", "brand")
GOODS = ("product", "variant", "category", *LABELS)
_THURSDAY = 3  # 1 January 1970
_LATEST_ORDER = """SELECT number FROM orders
WHERE customer = (SELECT customer FROM customers WHERE id = ?) AND status BETWEEN 2 AND 5 ORDER BY at DESC LIMIT 1"""


class Key(NamedTuple):
    """What a row is about."""

    id: int
    name: str
    code: str | None = None


@dataclass(frozen=True, eq=False)
class Dimension:
    key: Callable[[Catalogue], pl.Expr]  # a whole number for each line
    name: Callable[[Shop, int], str]
    by_day_and_channel: bool = False  # so the sums by day serve it, and it takes in charges with no product
    lists_the_unsold: bool = False  # it has rows that no line has
    ranked: Callable[[Catalogue], pl.Expr] | None = None  # the lines that take part in a breakdown
    needs: Facet | None = None
    span: Callable[[date], Period] | None = None  # the days of a row, where the rows follow the calendar
    is_named: bool = False  # the catalogue has its names, so it can be a filter
    has_own_order: bool = False


def of_the_listing(catalogue: Catalogue, name: str) -> pl.Expr:
    """A line's column `product` holds its listing."""
    return pl.lit(catalogue.listings[name]).gather(col("product"))


def _is_goods(catalogue: Catalogue) -> pl.Expr:
    return ~of_the_listing(catalogue, "service") if catalogue.listings["service"][1:].any() else col("product") != 0


def _of_goods(dimension: str) -> Dimension:
    return Dimension(
        lambda catalogue: of_the_listing(catalogue, dimension),
        _listed(dimension),
        lists_the_unsold=True,
        ranked=_is_goods,
        is_named=True,
    )


def _label(dimension: str) -> Dimension:
    """What some goods have, and a mug may lack."""
    of_goods = _of_goods(dimension)
    return replace(of_goods, ranked=lambda catalogue: _is_goods(catalogue) & (of_goods.key(catalogue) != 0))


def _listed(dimension: str) -> Callable[[Shop, int], str]:
    return lambda shop, key: catalogue_of(shop).names[dimension].get(key, "")


def _tag(dimension: str, needs: Facet | None) -> Dimension:
    """A name that an order or a charge may carry."""
    return Dimension(
        lambda _: col(dimension), _listed(dimension), ranked=lambda _: col(dimension) != 0, needs=needs, is_named=True
    )


def _calendar(first_day: pl.Expr, span: Callable[[date], Period], shown: int) -> Dimension:
    return Dimension(
        lambda _: first_day,
        lambda _, key: to_date(key).isoformat()[:shown],
        by_day_and_channel=True,
        span=span,
        has_own_order=True,
    )


_day = col("day").cast(pl.Int32)
_weekday = (_day + _THURSDAY) % 7

DIMENSIONS: dict[str, Dimension] = {
    "day": _calendar(_day, lambda day: Period(day, day), len("2026-11-03")),
    "week": _calendar(_day - _weekday, lambda day: calendar_unit("week", day), len("2026-11-02")),
    "month": _calendar(_day - _day.cast(pl.Date).dt.day() + 1, lambda day: calendar_unit("month", day), len("2026-11")),
    "weekday": Dimension(
        lambda _: _weekday, lambda _, key: WEEKDAYS[key], by_day_and_channel=True, is_named=True, has_own_order=True
    ),
    "hour": Dimension(
        lambda _: col("second").cast(pl.Int32) // HOUR,
        lambda _, key: f"{key:02}:00",
        lists_the_unsold=True,
        needs="times",
        has_own_order=True,
    ),
    **{name: _of_goods(name) for name in ("product", "variant", "category")},
    **{name: _label(name) for name in LABELS},
    "channel": Dimension(lambda _: col("channel"), _listed("channel"), by_day_and_channel=True, is_named=True),
    "region": _tag("region", "regions"),
    "coupon": _tag("coupon", "coupons"),
    "reason": _tag("reason", None),
    "place": Dimension(lambda _: col("place"), _listed("place"), is_named=True),  # only stock has one
    # No name is stored, so a customer goes by the number of their latest order.
    "customer": Dimension(
        lambda _: col("customer"),
        lambda shop, key: (shop.db.execute(_LATEST_ORDER, (key,)).fetchone() or [""])[0],
        ranked=lambda _: col("customer") != 0,
        needs="customers",
    ),
    "order": Dimension(
        lambda _: col("order"),
        lambda shop, key: shop.db.execute("SELECT number FROM orders WHERE id = ?", (key,)).fetchone()[0],
        ranked=lambda _: col("order") != 0,
        needs="numbers",
    ),
}
FILTERS = tuple(name for name, dimension in DIMENSIONS.items() if dimension.is_named)
# Their rows have no match in another period: weeks and months of two periods hold different numbers of days.
NEVER_PAIRED = frozenset(["week", "month", "order"])


def key_of(shop: Shop, dimension: str, key: int) -> Key:
    code = catalogue_of(shop).products[key].sku if dimension == "product" else None
    return Key(key, DIMENSIONS[dimension].name(shop, key), code)
