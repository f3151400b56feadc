"""Whole numbers in digits or in words."""

import re
from collections.abc import Sequence

from bot.words.lexicon import Mark, lexicon

_ORDINAL_DIGITS = re.compile(r"([0-9]{1,2})(?:st|nd|rd|th|го|ое|е|й|ый|ого)")
_ORDINAL_TAILS = ("го", "е", "ое", "й", "ый", "ий", "ого", "м", "ом")


def numeral_at(words: Sequence[str], start: int) -> Mark | None:
    """A mark of kind `number` or `ordinal` whose value is the number in digits."""
    word = words[start]
    if word.isascii() and word.isdigit():
        if list(words[start + 1 : start + 2]) == ["-"] and "".join(words[start + 2 : start + 3]) in _ORDINAL_TAILS:
            return Mark("ordinal", word, start, start + 3) if len(word) <= 2 else None
        return Mark("number", word, start, start + 1) if len(word) <= 18 else None
    if match := _ORDINAL_DIGITS.fullmatch(word):
        return Mark("ordinal", match[1], start, start + 1)
    return _spelled(words, start)


def _spelled(words: Sequence[str], start: int) -> Mark | None:
    total = group = 0
    room = scale_room = 10**12  # what the next word must stay under, so that «два три» is not five
    kind, end = "number", start
    while kind != "ordinal":
        linked = end > start and end < len(words) and words[end] in ("-", "and")
        mark = lexicon("numbers").at(words, end + linked)
        if mark is None:
            break
        value = int(mark.value)
        if mark.kind != "scale" and value < room:
            kind, group, room = mark.kind, group + value, 100 if value >= 100 else 10 if value >= 20 else 0
        elif mark.kind == "scale" and value == 100 and group < 100:
            group, room = (group or 1) * 100, 100
        elif mark.kind == "scale" and 100 < value < scale_room:
            total, group, room, scale_room = total + (group or 1) * value, 0, 1000, value
        else:
            break
        end = mark.end
    return Mark(kind, str(total + group), start, end) if end > start else None
