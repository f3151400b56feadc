"""Rewrites sums as plain numbers, so that «35 тыщ», «35к» and «35 000» are read alike."""

import re
from decimal import Decimal

from bot.shop.word_forms import fold

# «5 M» is five of a size, or metres, so that letter counts only where it touches the number.
_MILLIONS = r"млн\.?|миллион\w*|мильон\w*|лям\w*|лимон(?:а|ов)?|кк|kk|mln|mil|million|(?<=\d)[mм]"
_THOUSANDS = r"тыс\.?|тысяч\w*|тыщ\w*|тыр|т\.? ?р\.?|т|косар\w*|k|thousand|grand"
# «5 к прошлому» is no sum, so a lone «к» counts only where it touches the number or ends the phrase.
_SCALED = re.compile(
    rf"(?<![\w.,])(\d{{1,9}}(?:[.,]\d{{1,3}})?)(?: ?({_MILLIONS})| ?(?:{_THOUSANDS})|к| к(?= руб|\W*$))(?!\w)"
)
_RANGE = re.compile(rf"\b(\d{{1,3}})( (?:до|to|and) (\d{{1,3}}) ?({_MILLIONS}|{_THOUSANDS}|к))(?!\w)")
_GROUPED = re.compile(r"(?<![\w.,-])\d{1,3}(?:(?: \d{3})+(?!\d|[.,]\d{3})|(?:(?:,\d{3})+|(?:\.000)+)(?![.,]?\d))")
_HALVES = {"полтора миллиона": "1500000", "полтора ляма": "1500000", "полмиллиона": "500000", "полторы тысячи": "1500"}
_SMALL_NUMBERS = ("два", "три", "четыре", "пять", "шесть", "семь", "восемь", "девять")
_AND_A_HALF = re.compile(rf"\b({'|'.join(_SMALL_NUMBERS)}) с половиной (?=милл|млн|тыс)")
_ROUGHLY = re.compile(
    r"\b(месяца|месяцев|недели|недель|дней|дня) на (\d+|два|две|три|четыре|пять|шесть)\b(?! ?%)"
)  # «месяца на три»
_COUNT_FIRST = re.compile(r"\bза (\d+|два|две|три|четыре|пять|шесть|семь|десять) (последни[ех])\b")
_FIRST_DAYS = re.compile(r"\b(?:за )?первые (\w+) дн(?:я|ей) (?=\w+(?:[бр]ря|аря|ля|[нм]а?я|та)\b)")
_GLUED = re.compile(r"\b(топ|top|x|х)(?=\d+\b)|\b(\d+)(?=(?:шт\w*|x|х|дн\w*|д|р|руб\w*|кв\w*|мес\w*|нед\w*)\b)")
_FRACTION = re.compile(r"(?<![\w.,])(\d+)(?:,(\d\d?)|\.(\d)|(?<=\d{3})\.(\d\d))(?![\w]|[.,]\d)")


def tidied(question: str) -> str:
    text = _GROUPED.sub(lambda found: re.sub(r"\D", "", found[0]), fold(question))
    text = re.sub(r"\b(20\d\d)-?(?:го|м|ом|й)\b", r"\1", text)
    text = re.sub(r"\b(\d+|one|two|three|four|five|six|ten)-(day|week|month)\b", r"\1 \2s", text)
    text = _COUNT_FIRST.sub(r"за \2 \1", text)
    text = _FIRST_DAYS.sub(r"с 1 по \1 ", text)
    text = re.sub(r"\b([12]) (?=полугоди)", lambda found: "первое " if found[1] == "1" else "второе ", text)
    text = _ROUGHLY.sub(r"на \2 \1", text)
    text = _AND_A_HALF.sub(
        lambda found: f"{_SMALL_NUMBERS.index(found[1]) + 2},5 ", text.replace("две с пол", "два с пол")
    )
    for words, digits in _HALVES.items():
        text = text.replace(words, digits)
    text = _RANGE.sub(_with_both_ends_scaled, text)
    text = _SCALED.sub(
        lambda found: str(int(Decimal(found[1].replace(",", ".")) * (10**6 if found[2] else 1000))), text
    )
    # The tokeniser parts words at a comma, so a fraction's mark is written as a letter until the number is read.
    text = _FRACTION.sub(lambda found: f"{found[1]}p{found[2] or found[3] or found[4]}", text)
    return _GLUED.sub(r"\1\2 ", text)


def _with_both_ends_scaled(found: re.Match[str]) -> str:
    """«От 2 до 5 тысяч» begins at two thousand, and «от 500 до 5 тысяч» at five hundred."""
    low, rest, high, scale = found.groups()
    return f"{low}{scale}{rest}" if int(low) < int(high) else found[0]
