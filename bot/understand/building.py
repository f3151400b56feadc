"""From a meaning and the names, periods and numbers of its sentence to the Asks that answer it."""

from collections.abc import Callable
from dataclasses import replace

from bot.ask import Ask, Asks
from bot.understand.before import Before
from bot.understand.continuing import answered, is_bare, lacks_its_subject, leans_back
from bot.understand.entries import with_entry, with_watch_name
from bot.understand.follow_ups import following
from bot.understand.lookups import as_a_basket, of_the_site, with_order_details, with_target
from bot.understand.meanings import Meaning, lead_of, takes
from bot.understand.own_reports import in_its_own_kind, is_sound
from bot.understand.rows import each_apart, with_fitting_rows, with_places, with_rows_for_names, with_share
from bot.understand.scope import with_names
from bot.understand.sentence import Sentence, require
from bot.understand.slots import Slots, slots_of
from bot.understand.suppositions import with_suppositions
from bot.understand.thresholds import with_limit, with_thresholds
from bot.understand.timing import for_each_period, with_a_fitting_step, with_waits

MAX_ASKS = 6
# For the kinds that read numbers or words in a way of their own.
_DETAILS: dict[str, Callable[[Ask, Slots, Sentence], Ask]] = {
    "orders": with_order_details,
    "interest": of_the_site,
    "price": as_a_basket,
    "basket": as_a_basket,
    "pace": with_target,
    "what_if": with_suppositions,
    "entries": with_entry,
    "watches": with_watch_name,
}


def asks_for(meaning: Meaning, sentence: Sentence, before: Before, *, loosely: bool = False) -> Asks:
    """Raises NotUnderstood if a part would go unused. `loosely` is for Asks that are only offered."""
    if meaning.ask.kind in ("saying", "freshness"):
        return (meaning.ask,)
    said = replace(with_names(meaning.ask, sentence), as_file=bool(sentence.of("file")) or meaning.ask.as_file)
    previous = answered(before)
    if previous and leans_back(sentence, previous):
        drafts = following(said, meaning.is_vague, sentence, before)
    else:
        require(loosely or not (lacks_its_subject(sentence, before) and _is_incomplete(said, sentence)))
        require(not is_bare(sentence) or sentence.of("how_many", "period", "whole_shop") or sentence.names)
        require(not (is_bare(sentence) and sentence.is_follow_up) or sentence.of("how_many") or sentence.names)
        drafts = [said]
    talked_of = previous[0].period if previous else None
    asks = [ask for draft in drafts for ask in _completed(draft, meaning, sentence, talked_of, loosely)]
    require(all(map(is_sound, asks)) and len(set(asks)) <= MAX_ASKS)
    return tuple(dict.fromkeys(asks))


def _is_incomplete(said: Ask, sentence: Sentence) -> bool:
    """«А что заканчивается?» is a whole question, whatever came before."""
    stands_alone = said.kind not in ("figures", "versus", "why") or lead_of(said) in ("stock", "stock_days", "reorder")
    stands_alone = stands_alone and not (lead_of(said) == "stock" and sentence.is_follow_up)
    return not stands_alone or bool(sentence.of("pronoun", "pronouns", "same", "if"))


def _completed(ask: Ask, meaning: Meaning, sentence: Sentence, talked_of: str | None, loosely: bool) -> list[Ask]:
    slots = slots_of(sentence)
    ask = _of_the_kind_that_its_numbers_ask(ask, slots, sentence)
    if read_details := _DETAILS.get(ask.kind):
        ask = read_details(ask, slots, sentence)
    ask = with_fitting_rows(with_places(with_waits(ask, slots, sentence), sentence), sentence)
    ask = with_limit(with_thresholds(ask, meaning.bare_number, slots, sentence), slots, sentence)
    ask = in_its_own_kind(with_share(ask), sentence)
    if ask.metrics == ("revenue",) and takes(ask, "metrics"):
        ask = replace(ask, metrics=())  # the same, and a total then comes with its summary
    dated = for_each_period(ask, meaning, slots, sentence, talked_of)
    if loosely or meaning.ignores_numbers:
        slots.numbers, slots.bounds = [], []
    slots.require_used()
    dated = [with_a_fitting_step(one, sentence) for one in dated]
    return [with_rows_for_names(one, sentence) for ask in dated for one in each_apart(ask, sentence)]


def _of_the_kind_that_its_numbers_ask(ask: Ask, slots: Slots, sentence: Sentence) -> Ask:
    """«Потянем скидку 20%?» is a what-if, and «стоит идти в акцию?» asks how deep a discount may go."""
    has_a_number = bool(slots.numbers or slots.bounds)
    if lead_of(ask) == "discount_room" and has_a_number and not ask.by and not sentence.of("rank", "level"):
        return replace(ask, kind="what_if", metrics=())
    if ask.kind == "what_if" and not has_a_number and not ask.suppose:
        require(sentence.has_stem("акци", "скид", "распрод", "сниз", "уцен", "discount", "sale", "promo"))
        return replace(ask, kind="figures", metrics=("discount_room",))
    if ask.metrics == ("cancelled_orders",) and not ask.by and "money" in sentence.values("hint"):
        return replace(ask, kind="orders", metrics=()).with_options(status="cancelled")  # only that has their sum
    if ask.kind in ("price", "basket") and is_bare(sentence) and any(mark.value != "today" for mark in slots.periods):
        return Ask(keep=ask.keep, compare=ask.compare)  # «а за ноябрь?» after a price
    return ask
