"""Gives every word of a question a mark: a part of the grammar, a period, a number, a name, or just `word`."""

import re
from collections.abc import Sequence
from datetime import date

from bot.shop.catalogue import Catalogue
from bot.understand.breakdowns import COUNTED_UNITS, with_listed_splits
from bot.understand.corrections import corrected
from bot.understand.echoes import with_echoes_settled
from bot.understand.glossary import with_goods_in_russian
from bot.understand.naming import is_a_name, name_at, with_letter_codes
from bot.understand.senses import in_context
from bot.understand.sentence import PUNCTUATION, Sentence, require
from bot.understand.slang import with_names_mended
from bot.understand.spelling import in_the_right_layout, mended
from bot.understand.traits import with_traits
from bot.words.lexicon import Mark, lexicon, tokenize
from bot.words.numerals import numeral_at
from bot.words.period_phrases import find_periods
from bot.words.sums import tidied

MAX_TOKENS = 100
OLDEST_YEAR = 15  # years ago; an earlier one is a sum: «продавать по 2000»
_FOLLOW_UP = re.compile(
    r"(?:(?:\w+ )?\w+[,.!]+ |ну |ok |ок |ой |так |слушай )*(?:а|и|and|now|then|теперь|тогда|(?:what|how) about)\b"
)
_TWO_DAYS = re.compile(r"\b(\d\d?) (и|или) (\d\d? ([а-я]+))")
_BEFORE_A_NUMBER = {"заказ", "заказом", "заказу", "заказа", "заказе", "order", "№", "#", "номер", "теперь", "now",
                    "стала"}  # fmt: skip
_AFTER_A_NUMBER = {"%", "₽", "р", "руб", "рублей", "шт", "штук"}


def mark_up(question: str, catalogue: Catalogue, today: date) -> Sentence:
    require(len(question) <= 10 * MAX_TOKENS)
    text = tidied(with_letter_codes(in_the_right_layout(question), catalogue))
    require(len(tokenize(text)) <= MAX_TOKENS)
    text = _TWO_DAYS.sub(_each_with_its_month, text)
    text = with_names_mended(with_goods_in_russian(text, catalogue), catalogue)
    tokens = tokenize(text)
    written = [token.text for token in tokens]
    words = [word if is_a_name(word, catalogue) else mended(word) for word in written]
    periods = {mark.start: mark for mark in find_periods(_as_dates(words, today), today)}
    marks: list[Mark] = []
    while (start := marks[-1].end if marks else 0) < len(words):
        known = [lexicon("questions").at(words, start), periods.get(start), _number_at(words, start)]
        rival = max(filter(None, known), key=_longest_first, default=None)
        plain = Mark("filler" if PUNCTUATION.fullmatch(words[start]) else "word", words[start], start, start + 1)
        mark = name_at(text, tokens, start, catalogue, rival, words) or rival or plain
        marks.append(mark)
        if mark.kind != "period" and any(start <= period.start < mark.end < period.end for period in periods.values()):
            # The mark took a period's first words, and the rest may be a period of their own.
            rest = ["|"] * mark.end + _as_dates(words, today)[mark.end :]
            periods = {period.start: period for period in find_periods(rest, today)}
    sentence = Sentence(words, written, marks, bool(_FOLLOW_UP.match(text)), today, catalogue)
    sentence = with_listed_splits(with_traits(with_echoes_settled(sentence)))
    return corrected(sentence.only(in_context(mark, sentence) for mark in sentence.marks))


def _each_with_its_month(found: re.Match[str]) -> str:
    """«5 и 6 декабря»."""
    month = lexicon("periods").at([found[4]], 0)
    is_a_range = found.string[: found.start()].endswith("между ")
    return (
        f"{found[1]} {found[4]} {found[2]} {found[3]}"
        if month and month.kind == "month" and not is_a_range
        else found[0]
    )


def _longest_first(mark: Mark) -> tuple[int, bool]:
    return mark.end, mark.kind in ("period", "weekday", "per")


def _number_at(words: Sequence[str], start: int) -> Mark | None:
    if re.fullmatch(r"\d{1,12}p\d\d?", words[start]):
        return Mark("number", words[start].replace("p", "."), start, start + 1)
    return numeral_at(words, start)


def _as_dates(words: Sequence[str], today: date) -> list[str]:
    """The words with those hidden that only look like a part of a period: «дороже 2000», «по сравнению со вчера»."""
    compares = any(mark.kind == "compare" for mark in lexicon("questions").scan(words))
    shown = list(words)
    for place, word in enumerate(words):
        before, after = words[place - 1] if place else "", words[place + 1] if place + 1 < len(words) else ""
        is_against = (
            compares and word in ("с", "со") and not (after.isdecimal() or after.endswith(("начала", "ого", "его")))
        )
        if is_against or _counts_rows(words, place) or (word.isdecimal() and _is_no_date(word, before, after, today)):
            shown[place] = "|"
        elif re.fullmatch(r"\d\d(?:го)?", word) and _is_a_short_year(before, after):
            shown[place] = f"20{word[:2]}"
    return shown


def _counts_rows(words: Sequence[str], place: int) -> bool:
    """The number in «лучшие 5 дней» or «топ 5 недели» is the length of a list, and not of a period."""
    if COUNTED_UNITS.keys().isdisjoint(words[place + 1 : place + 2]):
        return False
    before = [word for word in words[:place] if word != "-"][-1:]
    return any(mark.kind == "rank" for mark in lexicon("questions").scan(before))


def _is_a_short_year(before: str, after: str) -> bool:
    """«В ноябре 25 года»."""
    month = lexicon("periods").at([before], 0)
    return after in ("года", "году", "г") and (before == "в" or (month is not None and month.kind == "month"))


def _is_no_date(number: str, before: str, after: str, today: date) -> bool:
    if after in _AFTER_A_NUMBER:
        return True
    if len(number) <= 3:
        month = lexicon("periods").at([after], 0)
        is_a_bound = before in ("больше", "меньше", "свыше", "выше", "ниже", "дороже", "дешевле", "более", "менее")
        return (int(number) > 31 or is_a_bound) and month is not None and month.kind == "month"
    sign = lexicon("questions").at([before], 0)
    is_a_sum = (sign is not None and sign.kind == "sign") or before in (*_BEFORE_A_NUMBER, "than", "чем")
    return is_a_sum or len(number) > 4 or not today.year - OLDEST_YEAR <= int(number) <= today.year + 1
