"""Converts a button record of formats 1 and 2, which holds tool calls. That needs the catalogue, so it awaits a tap."""

from datetime import datetime
from typing import Any

from bot.agent import Dependencies, Offer
from bot.notes.note import Note
from bot.shop.catalogue import catalogue_of
from bot.shop.errors import ToolError
from bot.telegram.behind import Behind
from bot.tools.old_calls import stored_asks

_OF_A_NOTE = ("kind", "name", "amount", "day", "channel")


def is_old(record: dict[str, Any]) -> bool:
    return "format" not in record


def converted(record: dict[str, Any], dependencies: Dependencies) -> Behind:
    """Blocks."""
    if "offers" in record:
        return Behind(offers=tuple(map(Offer, record["offers"])))
    plan, question = record["plan"], record["question"]
    if plan["view"] == "note":
        return Behind(question, note=Note.from_json(dict(zip(_OF_A_NOTE, plan["note"], strict=True))))
    with dependencies.snapshot().shop() as shop:
        try:
            asks = stored_asks(plan, catalogue_of(shop))
        except ToolError:
            asks = ()
    offers = [
        Offer(f"{question} → {name}", tuple(ask.with_choice(plan["asked"], code) for ask in asks), label=name)
        for code, name in plan.get("choices", {}).items()
    ]
    if days := record.get("workbook"):
        asks = tuple(ask.with_period(days) for ask in asks)
    return Behind(
        question,
        asks,
        loaded=datetime.fromisoformat(record["loaded"]) if "loaded" in record else None,
        demo=record.get("demo", False),
        how=record.get("how", ""),
        csv=record.get("csv", ""),
        offers=tuple(offers) if asks else (),
    )
