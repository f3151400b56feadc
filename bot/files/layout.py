"""A layout: the columns of one kind of table, and how its rows become the shop's."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_type_hints

from bot.files.choices import DateOrder
from bot.files.reading.columns import Column, Header, header_key
from bot.files.reading.sheet import Sheet


@dataclass(frozen=True)
class Layout:
    name: str
    holds: Literal["orders", "goods", "events", "expenses", "shares"]
    row: type[Any]  # a class whose fields are annotated with their Column
    read: Callable[[Sheet], Iterator[Any]]
    # The rest is for a platform's export, which is known by its exact headers.
    needed: Sequence[str] = ()  # fields; `a|b` is either
    known: str = ""  # headers of money that is understood and needs no reading, such as a subtotal
    channel: str = ""
    currency: str = ""
    date_order: DateOrder | None = None
    is_money_report: bool = False  # no naming of columns can make a plain table of it
    is_read_last: bool = False  # it needs what another sheet of its file holds

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {name: hint.__metadata__[0] for name, hint in get_type_hints(self.row, include_extras=True).items()}

    def places_in(self, header: Header, mapped: dict[str, str]) -> dict[str, int] | None:
        """Each field's place in the header, or None where a needed one has none."""
        keys = {header_key(title): place for place, title in enumerate(header.titles)}
        places = {}
        for field, column in self.columns.items():
            names = [header_key(mapped[field])] if field in mapped else column.headers
            if found := [keys[name] for name in names if name in keys]:
                places[field] = found[0]
            elif column.like and field not in mapped and len(alike := _alike(keys, column.like)) == 1:
                places[field] = alike[0]
        return places if all(places.keys() & either.split("|") for either in self.needed) else None


def _alike(keys: dict[str, int], pattern: str) -> list[int]:
    return [place for key, place in keys.items() if re.fullmatch(pattern, key)]
