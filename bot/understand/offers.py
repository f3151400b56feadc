"""«Вы имели в виду…»: whole questions that the grammar answers at once."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

from bot.ask import Ask, Asks, Name
from bot.shop.catalogue import Catalogue
from bot.understand import plain_asks
from bot.understand.meanings import WITHOUT_FIGURES, takes
from bot.understand.periods import days_of
from bot.understand.rewording import question_for
from bot.understand.rows import without_rows_for_names
from bot.understand.sentence import NotUnderstood
from bot.understand.timing import USUAL_PERIOD
from bot.words.wording import Wording

MAX_OFFERS = 3


def worded(asks: Asks, catalogue: Catalogue, today: date, say: Wording) -> str:
    """Empty unless the grammar reads the words back as these Asks, so that an offer gives just what it says."""
    with suppress(NotUnderstood):
        question = question_for(asks, catalogue, today, say)
        again = plain_asks(question, catalogue, today) if question else ()
        if [_essence(ask, catalogue, today) for ask in again] == [_essence(ask, catalogue, today) for ask in asks]:
            return question
    return ""


def _essence(ask: Ask, catalogue: Catalogue, today: date) -> tuple[object, ...]:
    """Alike for Asks that differ only in how they spell a name, a period or a default."""

    def found(names: tuple[Name, ...]) -> set[tuple[str, object]]:
        keys: set[tuple[str, object]] = set()
        for dimension, value in names:
            kind = "variant" if dimension == "product" else dimension
            keys |= {(kind, key) for key in catalogue.find(kind, value, every=True)} or {(kind, value)}
        return keys

    def days(period: str | None) -> object:
        is_dated = period not in (None, "previous") and takes(ask, "period")
        return (span.first, span.last) if is_dated and (span := days_of(period or "", today)) else period

    if ask.kind in WITHOUT_FIGURES:
        return (ask.kind,)  # it lists, whatever was to be done with the list
    is_compared_as_it_is = ask.compare == "previous" and (not ask.by or ask.by_change)
    rest = replace(without_rows_for_names(ask), keep=(), leave_out=(), period=None, compare=None)
    rest = replace(rest, metrics=()) if rest.metrics == ("revenue",) else rest
    period = days(ask.period or (USUAL_PERIOD if ask.kind == "figures" else None))
    return rest, found(ask.keep), found(ask.leave_out), period, None if is_compared_as_it_is else days(ask.compare)
