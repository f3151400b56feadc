"""Finds the figures in a sentence, in any usual spelling, each with the unit that stands beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from bot.words.lexicon import Mark, Token, lexicon, tokenize
from bot.words.numerals import numeral_at

_DIGITS = re.compile(
    r"(?P<stands>\d{4}-\d\d(?:-\d\d)?(?!\d)|\d\d?\.\d\d?\.(?:\d{4}|\d\d)(?![\d.,]?\d)|\d\d?:\d\d(?::\d\d)?(?!\d)|\bq[1-4]\b)"
    r"|\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*"
)
_SHORT_SCALES = {"k": 10**3, "к": 10**3, "m": 10**6}
_ALONE_IS_NO_FIGURE = ("один", "одна", "одно", "одну", "одного", "одной", "одному", "одним", "одном", "one")


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    values: frozenset[Decimal]  # «1,234» has two readings
    text: str
    currency: str = ""
    is_percent: bool = False
    counts: frozenset[str] = frozenset()  # the metrics that the noun after it allows
    sign: int = 0

    @property
    def unit(self) -> tuple[str, bool, frozenset[str]]:
        return self.currency, self.is_percent, self.counts

    @property
    def has_unit(self) -> bool:
        return any(self.unit)


def tokens_of(text: str) -> list[Token]:
    """Like `tokenize`, but a number is one token, spaces and all."""
    tokens: list[Token] = []
    position = 0
    for match in (*_DIGITS.finditer(text), None):
        between = text[position : match.start() if match else None]
        tokens += (Token(word, position + start, position + end) for word, start, end in tokenize(between))
        if match:
            tokens.append(Token(match[0], *match.span()))
            position = match.end()
    return tokens


def _readings(digits: str) -> frozenset[Decimal]:
    bare = re.sub("[ '’]", "", digits)
    spellings = [
        bare.replace(thousands, "").replace(decimal, ".")
        for thousands, decimal in (",.", ".,")
        if re.fullmatch(rf"(?:\d+|[1-9]\d?\d?(?:[{thousands}]\d{{3}})+)(?:[{decimal}]\d+)?", bare)
    ]
    # No report has three decimals, so «1.200» beside a true 1.2 would only mislead.
    whole = [spelling for spelling in spellings if "." not in spelling]
    return frozenset(map(Decimal, whole or spellings)) if len(bare) < 30 else frozenset()


def figures_in(tokens: Sequence[Token]) -> list[Figure]:
    words = [token.text for token in tokens]
    found = list(_figures(tokens, words))
    for place, (first, second) in enumerate(pairwise(found)):
        # «С 47 до 44%» gives its unit once.
        if second.is_percent and not first.has_unit and words[first.end : second.start] in (["до"], ["to"], ["→"]):
            found[place] = replace(first, is_percent=True)
    return found


def _figures(tokens: Sequence[Token], words: list[str]) -> Iterator[Figure]:
    position = 0
    while position < len(words):
        figure = _number_at(tokens, words, position)
        if figure:
            figure = _with_unit(figure, tokens, words)
            if figure.has_unit or figure.text not in _ALONE_IS_NO_FIGURE:
                yield figure
        position = figure.end if figure else position + 1


def _number_at(tokens: Sequence[Token], words: list[str], start: int) -> Figure | None:
    if digits := _DIGITS.fullmatch(words[start]):
        if digits["stands"]:
            return None
        figure = Figure(start, start + 1, _readings(words[start]), words[start])
        scale = lexicon("numbers").at(words, start + 1)
        touching = start + 1 < len(words) and tokens[start + 1].start == tokens[start].end
        factor = (
            int(scale.value) if scale and scale.kind == "scale" else touching and _SHORT_SCALES.get(words[start + 1])
        )
        if not factor:
            return figure
        end = start + 2 + (words[start + 1 : start + 3] in (["тыс", "."], ["млн", "."]))
        return replace(figure, end=end, values=frozenset(value * factor for value in figure.values))
    spelled = numeral_at(words, start)
    if spelled is None or spelled.kind != "number":
        return None
    value = 0 if words[start - 1 : start] == ["ни"] else spelled.value  # «ни одной продажи»
    return Figure(start, spelled.end, frozenset({Decimal(value)}), " ".join(words[start : spelled.end]))


def _with_unit(figure: Figure, tokens: Sequence[Token], words: list[str]) -> Figure:
    claims, start = lexicon("claims"), figure.start
    before, after = claims.at(words, start - 1) if start else None, claims.at(words, figure.end)
    if after and after.kind == "currency":
        figure = _with_cents(replace(figure, end=after.end, currency=after.value), tokens, words)
    elif before and before.kind == "currency" and words[start - 1].isascii() | (len(words[start - 1]) == 1):
        start, figure = start - 1, replace(figure, currency=before.value)
    elif after and (after.kind, after.value) == ("unit", "percent"):
        figure = replace(figure, end=after.end, is_percent=True)
    elif (counted := _counted_at(words, figure.end)) and not _ends_a_range_of_days(words, start):
        figure = replace(figure, end=counted.end, counts=frozenset(counted.value.split()))
    signed = start and tokens[start - 1].end == tokens[start].start
    joined = start > 1 and tokens[start - 2].end == tokens[start - 1].start and words[start - 2][-1].isalnum()
    sign = {"+": 1, "-": -1, "−": -1}.get(words[start - 1], 0) if signed and not joined else 0
    return replace(figure, start=start, sign=sign)


def _ends_a_range_of_days(words: list[str], place: int) -> bool:
    """«За 10.12–16.12 заказов больше»."""
    return bool(re.fullmatch(r"\d\d?\.\d\d [-–—] \d\d?\.\d\d", " ".join(words[max(0, place - 2) : place + 1])))


def _counted_at(words: list[str], start: int) -> Mark | None:
    """The noun after a count, perhaps behind a word such as «оплаченных»."""
    mark = lexicon("counted").at(words, start)
    skipped = lexicon("claims").at(words, start)
    if mark is None and skipped and skipped.kind in ("status", "comparative"):
        later = lexicon("counted").at(words, skipped.end)
        return later and later._replace(end=start)
    return mark


def _with_cents(figure: Figure, tokens: Sequence[Token], words: list[str]) -> Figure:
    """«120 руб. 50 коп.» is one figure."""
    start = figure.end + (words[figure.end : figure.end + 1] in (["."], ["and"], ["и"]))
    cents = _number_at(tokens, words, start) if start < len(words) else None
    unit = lexicon("claims").at(words, cents.end) if cents else None
    if not (cents and unit and unit.value == "cents"):
        return figure
    values = frozenset(whole + part / 100 for whole in figure.values for part in cents.values)
    return replace(figure, end=unit.end, values=values)
