"""A few words that only the turn before explains: «а за прошлую?», «а 15?», «а наоборот», «где больше?»."""

import re
from dataclasses import replace
from datetime import date

from bot.ask import Ask
from bot.query.metrics import is_about_stock
from bot.understand.meanings import lead_of
from bot.understand.own_reports import as_figures
from bot.understand.periods import days_of
from bot.understand.sentence import SUBJECT, Sentence
from bot.words.lexicon import Mark

_UNITS = {"week": "неделю", "month": "месяц", "quarter": "квартал", "year": "год"}
_END = r"(?=[ ?!.]{0,3}$)"
_A_BARE_NUMBER = re.compile(
    rf"(?i)^(?:ну |хорошо,? )?(?:а |и )?(?:если )?(?:за |на )?(\d\d?)( ?%| процент\w+)?(?: дать| сделать)?{_END}"
)
_MORE = ("больше", "выше", "дороже", "чаще", "more", "higher")
_LESS = ("меньше", "ниже", "дешевле", "реже", "less", "lower")
COMPARATIVES = (*_MORE, *_LESS)


def spelled_out(question: str, previous: Ask, today: date) -> str:
    """With the unit that it leaves out, so that a number is not taken for a size or an order's."""
    if unit := _UNITS.get((previous.period or "").rpartition("_")[2]):
        which = r"(?i)\b(?:эт|прошл|позапрошл|текущ)(?:а|ая|у|ую|ой|от|ом|ый|ий|ем)"
        question = re.sub(which + _END, rf"\g<0> {unit}", question)
    number = _A_BARE_NUMBER.match(question)
    if number and lead_of(as_figures(previous)) == "discount_room" and (number[2] or "если" in question.lower()):
        return f"а если скидка {number[1]}%"
    if number and previous.kind == "what_if" and previous.suppose and not previous.kept("size"):
        return f"а если {number[1]}{number[2] or ''}"
    if number and not number[2] and re.fullmatch(r"\d{4}-\d\d-\d\d", previous.period or ""):
        return f"а за {number[1]}.{days_of(previous.period or '', today).first:%m.%Y}"
    if unit or ".." in (previous.period or ""):
        return re.sub(rf"(?i)^(а |и )?за \d{{1,3}}{_END}", r"\g<0> дней", question)
    return question


def in_the_light_of(previous: Ask, sentence: Sentence) -> Sentence:
    for read in (_the_other_way_round, _where_there_is_more, _the_own_store):
        if recast := read(previous, sentence):
            return replace(sentence.only(recast.get(mark, mark) for mark in sentence.marks), is_follow_up=True)
    return sentence


def _the_other_way_round(previous: Ask, sentence: Sentence) -> dict[Mark, Mark]:
    if not previous.order or previous.where or sentence.of(*SUBJECT, "word"):
        return {}
    kind, order = "trend" if previous.by_change else "rank", "top" if previous.order == "bottom" else "bottom"
    return {one: one._replace(kind=kind, value=order) for one in sentence.marks if sentence.text_of(one) == "наоборот"}


def _where_there_is_more(previous: Ask, sentence: Sentence) -> dict[Mark, Mark]:
    """Among the rows of the answer, or else among the channels."""
    said = [one for one in sentence.marks if one.kind != "filler" or sentence.text_of(one) in ("где", "where")]
    if len(said) != 2 or sentence.text_of(said[0]) not in ("где", "where") or previous.kind != "figures":
        return {}
    where, more = said
    if more.kind == "word" and more.value in (*_MORE, *_LESS):
        order = "top" if more.value in _MORE else "bottom"
    elif more.kind == "rank":
        order = more.value
    else:
        return {}
    rows = where._replace(kind="filler") if previous.by else where._replace(kind="level", value="channel")
    return {where: rows, more: more._replace(kind="rank", value=order)}


def _the_own_store(previous: Ask, sentence: Sentence) -> dict[Mark, Mark]:
    """After a platform's stock, «а у меня на складе» is not all of it."""
    was_elsewhere = is_about_stock(lead_of(as_figures(previous))) and (
        previous.kept("channel") or previous.kept("place")
    )
    if not was_elsewhere or sentence.of("channel", "place", "what") or not sentence.has("меня", "нас", "себя"):
        return {}
    stores = (mark for mark in sentence.of("metric") if sentence.text_of(mark) == "на складе")
    return {mark: mark._replace(kind="place", value="мой склад") for mark in stores}
