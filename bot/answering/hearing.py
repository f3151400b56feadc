"""The grammar's plans as Asks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import NamedTuple

from bot import understand as grammar
from bot.ask import Asks, Name
from bot.notes.note import Note
from bot.shop.catalogue import Catalogue
from bot.shop.errors import ToolError
from bot.tools import call_for, plan
from bot.tools.stored import stored_asks
from bot.understand import offers
from bot.words.wording import Wording

MAX_OFFERS = 3


@dataclass(frozen=True)
class Before:
    asks: Asks = ()
    offered: tuple[Asks, ...] = ()
    ranked: tuple[Name, ...] = ()
    asked: str = ""
    choices: dict[str, str] = field(default_factory=dict)
    note: Note | None = None


class Candidate(NamedTuple):
    asks: Asks
    meaning: str = ""
    likelihood: float = 1
    conditions: tuple[str, ...] = ()
    unfamiliar: tuple[str, ...] = ()
    is_whole: bool = True


@dataclass(frozen=True)
class Understood:
    asks: Asks = ()
    candidates: list[Candidate] = field(default_factory=list)
    wording: str = ""
    note: Note | None = None
    confirms: bool | None = None


def _asks(made: plan.Plan | None, catalogue: Catalogue) -> Asks:
    with suppress(ToolError):
        return stored_asks(asdict(made) | {"asked": "-"}, catalogue) if made else ()
    return ()


def _plan(asks: Asks) -> plan.Plan:
    if not asks or asks[0].kind == "saying":
        return plan.saying(asks[0].option("text") or "" if asks else "hello")
    return plan.Plan(tuple(map(call_for, asks)))


def understand(
    question: str, catalogue: Catalogue, today: date, before: Before, taught: Callable[[str], str | None]
) -> Understood:
    earlier = plan.Plan(view="note", note=before.note) if before.note else _plan(before.asks)  # type: ignore[arg-type]
    earlier = plan.Plan(**vars(earlier) | {"ranked": before.ranked, "asked": before.asked, "choices": before.choices})
    found = grammar.understand(question, catalogue, today, earlier, taught)
    if found.plan and (note := found.plan.note):
        note = note if isinstance(note, Note) else Note(*note)
        return Understood(note=note, confirms={"yes": True, "no": False}.get(found.plan.view))
    candidates = [Candidate(asks, *one[1:]) for one in found.candidates if (asks := _asks(one.plan, catalogue))]
    return Understood(_asks(found.plan, catalogue), candidates, found.wording)


def plain_asks(question: str, catalogue: Catalogue, today: date) -> Asks:
    return _asks(grammar.plain_plan(question, catalogue, today), catalogue)


def worded(asks: Asks, catalogue: Catalogue, today: date, say: Wording) -> str:
    return offers.worded(_plan(asks), catalogue, today, say) if asks[0].kind not in ("todo", "digest") else ""
