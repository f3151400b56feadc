"""The instant grammar: from an everyday question to a plan of tool calls, or to nothing."""

import re
from datetime import date

from bot.shop.catalogue import Catalogue
from bot.words.grammar.reading import NotUnderstood, read
from bot.words.grammar.topics import plan_for
from bot.words.plan import Plan

_ELIDED = re.compile(r"\b(?:эт|прошл|позапрошл|текущ)(?:у|ую|ой|от|ом|ый|ий|ем)(?=[ ?!.]{0,3}$)", re.IGNORECASE)
_UNITS = {"week": "неделю", "month": "месяц", "quarter": "квартал", "year": "год"}


def _with_its_unit(question: str, earlier: Plan | None) -> str:
    """«А за прошлую?» after a question about a week."""
    period = str(earlier.calls[0].arguments.get("period")) if earlier and earlier.calls else ""
    unit = _UNITS.get(period.rpartition("_")[2])
    return _ELIDED.sub(rf"\g<0> {unit}", question) if unit else question


def understand(question: str, catalogue: Catalogue, today: date, earlier: Plan | None = None) -> Plan | None:
    """None unless every word is accounted for. `earlier` is the plan of the turn before, for follow-ups."""
    try:
        return plan_for(read(_with_its_unit(question, earlier), catalogue, today), earlier or Plan(view="hello"))
    except NotUnderstood:
        return None
