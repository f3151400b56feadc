"""Order numbers as spreadsheets spell them."""

import re

import polars as pl
from polars import col

_LAST_DIGITS = re.compile(r"[0-9]{1,18}(?=[^0-9]*$)")
_MAY_BE_RESPELLED = r"(?:^|[^0-9])0[0-9]|[^0-9a-z.\-]|\.0$"


def with_bare_numbers(rows: pl.DataFrame) -> pl.DataFrame:
    """000123, 123.0 and «№ 123» are all 123."""
    if not rows["number"].str.contains(_MAY_BE_RESPELLED).any():
        return rows
    plain = col("number").str.strip_chars_start("#№' ").str.normalize("NFKC").str.strip_suffix(".0")
    bare = plain.str.replace_all(r"\s|(^|[^0-9])0+([0-9])", "${1}${2}").str.to_lowercase()
    return rows.with_columns(bare_number=pl.when(bare != col("number")).then(bare))


def digits_of(number: str) -> int:
    return int(match[0]) if (match := _LAST_DIGITS.search(number)) else 0


def first_of(bare_number: str) -> str:
    """The first order of this one's numbering: a-57 gives a-1."""
    return _LAST_DIGITS.sub("1", bare_number)


def firsts_of(bare_numbers: pl.Series) -> pl.Series:
    return bare_numbers.str.replace(r"[0-9]{1,18}([^0-9]*)$", "1${1}").unique()
