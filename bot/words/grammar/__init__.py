"""The instant grammar: from an everyday question to a plan of tool calls, or to nothing."""

from datetime import date

from bot.shop.catalogue import Catalogue
from bot.words.grammar.reading import NotUnderstood, read
from bot.words.grammar.topics import plan_for
from bot.words.plan import Plan


def understand(question: str, catalogue: Catalogue, today: date, earlier: Plan | None = None) -> Plan | None:
    """None unless every word is accounted for. `earlier` is the plan of the turn before, for follow-ups."""
    try:
        return plan_for(read(question, catalogue, today), earlier or Plan(view="hello"))
    except NotUnderstood:
        return None
