"""What a question may mean, apart from its names, periods and numbers. They are listed in vocabulary/meanings.toml."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import Any, cast

from bot.ask import Ask, saying
from bot.query.query import Sign, Threshold
from bot.reports import kinds
from bot.words.lexicon import vocabulary

# Stands in `share_of` until the names and the rows tell what the share is of.
SOMETHING = "something"
WITHOUT_FIGURES = ("saying", "freshness", "entries", "watches")  # kinds that no stray word can make wrong
OF_THE_WHOLE_SHOP = ("tax", "vat", "expenses")
UNSOLD = Threshold("sold_units", "=", Decimal(0))
IN_STOCK = Threshold("stock", ">", Decimal(0))


@dataclass(frozen=True)
class Meaning:
    ask: Ask = field(default_factory=Ask)
    usual_period: str | None = None
    bare_number: Sign | None = None  # how to take a number that stands with no «больше» or «меньше»
    is_vague: bool = False  # «как там пледы» asks for nothing in particular
    ignores_numbers: bool = False
    beside: tuple[str, ...] = ()  # marks that may stand beside its words and add nothing
    offer: tuple[str, ...] = ()  # how an offer words it, in each language

    @property
    def is_unanswerable(self) -> bool:
        return "cannot." in (self.ask.option("text") or "")


def lead_of(ask: Ask) -> str:
    return ask.metrics[0] if ask.metrics else "revenue"


def takes(ask: Ask, part: str) -> bool:
    kind = kinds().get(ask.kind)
    return kind is not None and part in (*kind.takes, *kind.options)


@cache
def meanings() -> dict[str, Meaning]:
    """By their labels, which the example questions go by."""
    return {label: _meaning(**declared) for label, declared in vocabulary("meanings").items()}


def _meaning(says: str = "", **declared: Any) -> Meaning:
    given: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in declared.items()
    }
    given.pop("words", None)  # the lexicon reads those
    own = {name: given.pop(name) for name in Meaning.__dataclass_fields__ if name in given}
    where = (text.split() for text in given.pop("where", ()))
    thresholds = tuple(Threshold(metric, cast(Sign, sign), Decimal(bound)) for metric, sign, bound in where)
    options = given.pop("options", {})
    return Meaning(saying(says) if says else Ask(where=thresholds, **given).with_options(**options), **own)
