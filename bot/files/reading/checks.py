"""What a layout asks of its rows, declared as conditions over columns."""

from typing import NamedTuple, TypeVar

import polars as pl
from polars import col

from bot.files.refusals import BadCell

T = TypeVar("T")


class Fault(NamedTuple):
    """The rows that cannot be read. `reason` is a key under `bad` in the texts, and `value` is shown with it."""

    when: pl.Expr
    reason: str | pl.Expr
    field: str = ""
    value: pl.Expr | None = None


class Skip(NamedTuple):
    """The rows that are no fault and hold nothing to import. `why` is their key under `skipped` on the receipt."""

    when: pl.Expr
    why: str


Check = Fault | Skip


def filled(*fields: str) -> list[Fault]:
    return [Fault(col(field).is_null(), "empty", field) for field in fields]


def unsigned(*fields: str) -> list[Fault]:
    return [Fault(col(field) < 0, "negative", field) for field in fields]


def named(field: str = "sku") -> Fault:
    return Fault(col("sku").is_null() & col("name").is_null(), "empty", field)


def needed(value: T | None, field: str) -> T:
    """For a layout that takes its rows one at a time."""
    if value is None or value == "":
        raise BadCell("empty", field)
    return value
