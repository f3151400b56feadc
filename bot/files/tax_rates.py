"""Tells a tax that is inside a sum from one on top of it, by the rates that countries use."""

from collections.abc import Iterable

import polars as pl

from bot.shop.stored import SCALE

_RATES = (5, 6, 7, 8, 9, 10, 12, 15, 16, 18, 19, 20, 21, 22, 23, 24, 25)
_ROUNDING = 0.011


def is_tax_inside(sums: Iterable[float | None], taxes: Iterable[float | None]) -> bool | None:
    """None where the taxes are a usual rate neither of the sums nor of the sums less themselves."""
    pairs = [(abs(whole), abs(tax)) for whole, tax in zip(sums, taxes, strict=True) if whole and tax]

    def fit(shares: list[float]) -> bool:
        hits = sum(any(abs(whole * share - tax) <= _ROUNDING for share in shares) for whole, tax in pairs)
        return 10 * hits >= 9 * len(pairs) > 0

    if fit([rate / 100 for rate in _RATES]):
        return False
    return True if fit([rate / (100 + rate) for rate in _RATES]) else None


def is_at_a_usual_rate(whole: pl.Expr, tax: pl.Expr, is_inside: pl.Expr) -> pl.Expr:
    """For stored money, row by row."""
    base = pl.when(is_inside).then(whole - tax).otherwise(whole)
    return pl.any_horizontal((base * rate / 100 - tax).abs() <= _ROUNDING * SCALE for rate in _RATES)
