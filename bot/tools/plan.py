"""The calls that answer a question, how to present them, and what the next question may lean on."""

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from bot.query.dimensions import FILTERS
from bot.tools.calls import Call

View = Literal["reports", "attention", "digest", "freshness", "note", "yes", "no", "words"]
_MOST_POINTED_AT = 50


class Note(NamedTuple):
    """What the owner told in a message, before they have confirmed it."""

    kind: Literal["expense", "cost", "plan"]
    name: str  # of the expense; for a cost, the product's code
    amount: Decimal
    day: date | None
    channel: str = ""


@dataclass(frozen=True)
class Plan:
    calls: tuple[Call, ...] = ()
    view: View = "reports"
    focus: tuple[str, ...] = ()  # which figure of a look-up was asked about
    words: str = ""  # the key of the text that is the whole answer
    note: Note | None = None
    ranked: tuple[tuple[str, str], ...] = ()  # each row's dimension and name: «его» is the first, and «их» all
    # An ambiguous name, and what the owner was offered for it.
    asked: str = ""
    choices: dict[str, str] = field(default_factory=dict)

    def with_period(self, period: str) -> "Plan":
        def moved(given: dict[str, Any]) -> dict[str, Any]:
            kept = {name: value for name, value in given.items() if name != "compare" or value == "last_year"}
            return {**kept, "period": period} if "period" in given else given

        calls = [Call(name, moved(given)) for name, given in self.calls]
        return replace(self, calls=tuple(call for index, call in enumerate(calls) if call not in calls[:index]))

    def with_choice(self, chosen: str) -> "Plan":
        def settle(value: Any, key: str = "") -> Any:
            if isinstance(value, dict):
                return {name: settle(item, name) for name, item in value.items()}
            if isinstance(value, list):
                return [settle(item, key) for item in value]
            return chosen if key in (*FILTERS, "sku") and str(value).strip() == self.asked else value

        return Plan(tuple(Call(name, settle(given)) for name, given in self.calls), self.view, self.focus)


def saying(key: str) -> Plan:
    return Plan(view="words", words=key)
