"""A few words that only the turn before explains: «а за прошлую?», «а 15?», «а наоборот», «где больше?»."""

import re
from dataclasses import replace
from datetime import date, timedelta

from bot.ask import Ask
from bot.query.metrics import is_about_stock
from bot.understand.meanings import lead_of
from bot.understand.own_reports import as_figures
from bot.understand.periods import days_of
from bot.understand.sentence import SUBJECT, TRAITS, Sentence
from bot.words.lexicon import Mark

_UNITS = {"week": "неделю", "month": "месяц", "quarter": "квартал", "year": "год"}
_IN_THE_GENITIVE = {"неделю": "недели", "месяц": "месяца"}
_END = r"(?=[ ?!.]{0,3}$)"
_A_BARE_NUMBER = re.compile(
    rf"(?i)^(?:ну |хорошо,? )?(?:а |и )?(?:если )?(?:за |на )?(\d\d?)( ?%| процент\w+)?(?: дать| сделать)?{_END}"
)
_THE_ONES_BEFORE = re.compile(r"(?i)\bс предыдущими(?: \w+)?(?: дн\w+)?" + _END)
_MORE = ("больше", "выше", "дороже", "чаще", "more", "higher")
_LESS = ("меньше", "ниже", "дешевле", "реже", "less", "lower")
COMPARATIVES = (*_MORE, *_LESS)
_SPENDING = ("трат", "потрат", "плат", "заплат")
ASKING_WHERE = ("где", "кому", "куда", "where")


def spelled_out(question: str, previous: Ask, today: date) -> str:
    """With the unit that it leaves out, so that a number is not taken for a size or an order's."""
    if unit := _UNITS.get((previous.period or "").rpartition("_")[2]):
        which = r"(?i)\b(?:эт|прошл|позапрошл|текущ)(?:а|ая|у|ую|ой|от|ом|ый|ий|ем)"
        question = re.sub(which + _END, rf"\g<0> {unit}", question)
    if unit in _IN_THE_GENITIVE:
        question = re.sub(r"(?i)\bза (?:дв[ае]|три|четыре)" + _END, rf"\g<0> {_IN_THE_GENITIVE[unit]}", question)
    if "-Q" in (previous.period or ""):
        question = re.sub(r"(?i)\b(?:(?:перв|втор|трет|четверт)\w+|(?<=за )[1-4])" + _END, r"\g<0> квартал", question)
    question = _THE_ONES_BEFORE.sub("в сравнении", question)
    if ".." in (previous.period or "") and (days := days_of(previous.period or "", today)).days == 2:
        weekend = f"с {days.first - timedelta(7):%d.%m.%Y} по {days.last - timedelta(7):%d.%m.%Y}"
        question = re.sub(r"(?i)\bза (?:прошлые|предыдущие)" + _END, weekend, question)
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
    for read in (
        _the_other_way_round,
        _where_there_is_more,
        _the_own_store,
        _how_much_of_it,
        _than_before,
        _which_exactly,
    ):
        if recast := read(previous, sentence):
            return replace(sentence.only(recast.get(mark, mark) for mark in sentence.marks), is_follow_up=True)
    return sentence


def _the_other_way_round(previous: Ask, sentence: Sentence) -> dict[Mark, Mark]:
    if not previous.order or previous.where or sentence.of(*SUBJECT, "word"):
        return {}
    kind, order = "trend" if previous.by_change else "rank", "top" if previous.order == "bottom" else "bottom"
    return {one: one._replace(kind=kind, value=order) for one in sentence.marks if sentence.text_of(one) == "наоборот"}


def _where_there_is_more(previous: Ask, sentence: Sentence) -> dict[Mark, Mark]:
    """«Где больше» is among the rows of the answer, or else the channels. «У каких моделей выше» says among what."""
    wheres = [one for one in sentence.marks if sentence.text_of(one) in ASKING_WHERE]
    said = [one for one in sentence.without(wheres).marks if one.kind != "filler" and one.value != "brought"]
    rows = [one for one in said if one.kind in ("level", "split")]
    rest = [
        one
        for one in said
        if one not in rows and one.kind != "what" and not sentence.text_of(one).startswith(_SPENDING)
    ]
    if len(rest) != 1 or len(wheres) + len(rows) != 1 or previous.kind != "figures":
        return {}
    (more,) = rest
    if more.kind == "word" and more.value in COMPARATIVES:
        recast = {more: more._replace(kind="rank", value="top" if more.value in _MORE else "bottom")}
    elif more.kind == "rank" and wheres:
        recast = {}
    else:
        return {}
    recast |= {one: one._replace(kind="filler") for one in said if sentence.text_of(one).startswith(_SPENDING)}
    return recast | {one: one._replace(kind="filler" if previous.by else "level", value="channel") for one in wheres}


def _how_much_of_it(previous: Ask, sentence: Sentence) -> dict[Mark, Mark]:
    """«Сколько на вб» and «какие размеры» are of the same figure."""
    kinds = [mark.kind for mark in sentence.marks if mark.kind != "filler"]
    if as_figures(previous).kind != "figures" or sentence.has("есть", "have"):
        return {}
    if kinds == ["what", "level"]:
        return {mark: mark._replace(kind="split") for mark in sentence.of("level") if mark.value in TRAITS}
    is_of_a_part = kinds[:1] == ["how_many"] and kinds[1:] and {*kinds[1:]} <= {"channel", "region"}
    return {mark: mark._replace(kind="filler") for mark in sentence.of("how_many") if is_of_a_part}


def _than_before(previous: Ask, sentence: Sentence) -> dict[Mark, Mark]:
    """In «а на озоне дешевле?» and «в ноябре больше было?» the other figure is the answer."""
    words = sentence.of("word")
    is_only_that = len(words) == 1 and words[0].value in COMPARATIVES and not sentence.of(*SUBJECT, "what", "number")
    has_a_rival = (
        len(sentence.of("period", "channel")) == 1 and sentence.words[words[0].end :][:1] != ["чем"] if words else False
    )
    return {words[0]: words[0]._replace(kind="filler")} if is_only_that and has_a_rival and not previous.by else {}


def _which_exactly(previous: Ask, sentence: Sentence) -> dict[Mark, Mark]:
    """After a sum, «что именно?» asks for its products, and after a count of orders «списком» for them."""
    said = [mark for mark in sentence.marks if mark.kind != "filler"]
    if previous.kind != "figures" or previous.by:
        return {}
    if [mark.kind for mark in said] == ["what"] and sentence.has("именно", "конкретно", "exactly"):
        return {said[0]: said[0]._replace(kind="split", value="product")}
    lists = [mark for mark in sentence.marks if sentence.text_of(mark) in ("списком", "список", "list")]
    rows = "order" if lead_of(previous) == "orders" else "product"
    return {} if said else {mark: mark._replace(kind="split", value=rows) for mark in lists}


def _the_own_store(previous: Ask, sentence: Sentence) -> dict[Mark, Mark]:
    """After a platform's stock, «а у меня на складе» is not all of it."""
    was_elsewhere = is_about_stock(lead_of(as_figures(previous))) and (
        previous.kept("channel") or previous.kept("place")
    )
    if not was_elsewhere or sentence.of("channel", "place", "what") or not sentence.has("меня", "нас", "себя"):
        return {}
    stores = (mark for mark in sentence.of("metric") if sentence.text_of(mark) == "на складе")
    return {mark: mark._replace(kind="place", value="мой склад") for mark in stores}
