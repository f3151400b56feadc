"""What a watch may say of a matter: that something is wrong, or that it is calm. Silence means that it cannot tell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple, get_args

from bot.ask import Ask
from bot.shop.period import Period
from bot.words.wording import Wording, capitalised

BuiltIn = Literal["fees", "charges", "returns", "buyout", "revenue", "stock", "loss", "vat", "files"]
Watch = Literal[BuiltIn, "own", "chores"]  # chores are listed by «что делать», and are never an alert
WATCHES: tuple[BuiltIn, ...] = get_args(BuiltIn)


class Matter(NamedTuple):
    """What is said once. The subject holds names and no ids, which a new build may change."""

    watch: Watch
    subject: str


@dataclass(frozen=True)
class Finding:
    matter: Matter
    wording: str  # a key under `alerts.found`
    figures: Mapping[str, object] = field(default_factory=dict)
    money: Decimal = Decimal(0)  # what it costs, where that can be said
    days: Period | None = None  # the week that it is about; None for how things stand today
    channel: str = ""
    why: Ask | None = None

    def text(self, say: Wording) -> str:
        week = say.run_of_days(self.days, with_year=False) if self.days else ""
        given = {"channel": say.channel(self.channel), "week": week, "money": self.money, **self.figures}
        return capitalised(say(f"alerts.found.{self.wording}", **given))


class Calm(NamedTuple):
    matter: Matter
    days: Period | None = None


Verdict = Finding | Calm


def by_money(findings: Iterable[Finding]) -> list[Finding]:
    """Of those that have no sum, the owner's own come first."""
    return sorted(findings, key=lambda finding: (-finding.money, finding.matter.watch != "own"))
