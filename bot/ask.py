"""The one form of a question. Words, a model's call, a button and a watch all become an Ask.

An Ask holds only what was said, and no data: defaults, dates and ids are settled when it is run. So it can be stored
and run again next week, and a follow-up is `replace(previous, **said)`.
"""

from dataclasses import dataclass, fields, replace
from decimal import Decimal
from functools import cache
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter

from bot.query.query import Direction, Threshold

Per = Literal["day", "week", "unit", "order"]


class Name(NamedTuple):
    """A code or a name. Words that several products share stand for them all."""

    dimension: str
    value: str


class Supposition(NamedTuple):
    """What a what-if changes: −25 `percent`, +100 as an `amount` (points, for a commission), or `to` 2990."""

    of: Literal["price", "cost", "commission"]
    how: Literal["percent", "amount", "to"]
    size: Decimal


@dataclass(frozen=True)
class Ask:
    kind: str = "figures"  # its file in reports/
    metrics: tuple[str, ...] = ()  # the first leads
    period: str | None = None  # as `words.periods.resolve` reads it
    compare: str | None = None  # previous, last_year or a period
    keep: tuple[Name, ...] = ()
    leave_out: tuple[Name, ...] = ()
    by: tuple[str, ...] = ()
    where: tuple[Threshold, ...] = ()
    order: Direction | None = None
    by_change: bool = False
    limit: int | None = None
    per: Per | None = None
    share_of: str | None = None  # the dimension whose filter, or whose listed rows, are set against the whole
    suppose: tuple[Supposition, ...] = ()
    options: tuple[tuple[str, str], ...] = ()  # what only its kind takes, such as the target of a pace
    as_file: bool = False

    @property
    def parts(self) -> set[str]:
        """The names of all that it says, its options among them."""
        said = {part.name for part in fields(self) if getattr(self, part.name) != part.default}
        return said - {"kind", "options", "as_file"} | {name for name, _ in self.options}

    def kept(self, dimension: str) -> list[str]:
        return [name.value for name in self.keep if name.dimension == dimension]

    def option(self, name: str) -> str | None:
        return dict(self.options).get(name)

    def with_options(self, **values: object) -> "Ask":
        """None takes an option away."""
        merged = {**dict(self.options), **values}
        options = sorted((name, str(value)) for name, value in merged.items() if value is not None)
        return replace(self, options=tuple(options))

    def with_period(self, period: str) -> "Ask":
        """A period that the old one was compared with by name does not suit the new."""
        return replace(self, period=period, compare=self.compare if self.compare == "last_year" else None)

    def with_choice(self, asked: str, chosen: str) -> "Ask":
        """With an ambiguous name settled."""

        def settled(names: tuple[Name, ...]) -> tuple[Name, ...]:
            return tuple(name._replace(value=chosen) if name.value.strip() == asked else name for name in names)

        return replace(self, keep=settled(self.keep), leave_out=settled(self.leave_out))

    def as_json(self) -> dict[str, Any]:
        return dict(_adapter().dump_python(self, mode="json", exclude_defaults=True))

    @staticmethod
    def from_json(stored: Any) -> "Ask":
        return _adapter().validate_python(stored)


Asks = tuple[Ask, ...]  # one message may hold several questions


def saying(text: str) -> Ask:
    """What is answered by a fixed text: its key under `answers`, or a whole key such as `questions:cannot.watch`."""
    return Ask("saying").with_options(text=text)


@cache
def _adapter() -> TypeAdapter[Ask]:
    return TypeAdapter(Ask)
