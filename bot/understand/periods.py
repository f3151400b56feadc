"""A question's periods read together, and in the light of the turn before."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from bot.shop.period import Period, add_months, calendar_unit, month_end
from bot.understand.sentence import NotUnderstood, Sentence, require
from bot.words.lexicon import Mark, lexicon
from bot.words.period_phrases import find_periods
from bot.words.periods import PeriodError, resolve

_AGAINST = ("с", "со", "чем", "к", "than", "to", "with", "против", "vs", "against", "относительно")


class When(NamedTuple):
    periods: list[str]
    compared: str | None = None


def days_of(name: str, today: date) -> Period:
    try:
        return resolve(name, today)
    except PeriodError as error:
        raise NotUnderstood from error


def days_in(mark: Mark, sentence: Sentence) -> int | None:
    """The length of «21 день» or «две недели», which may be a wait and not a period."""
    kinds = {found.kind for found in lexicon("periods").scan(sentence.words[mark.start : mark.end])}
    is_a_length = bool(kinds) and kinds <= {"unit", "units", "year", "days", "recent"}
    return days_of(mark.value, sentence.today).days if is_a_length and mark.value and "-Q" not in mark.value else None


def weekdays_in(sentence: Sentence) -> Iterator[tuple[Mark, Sequence[int]]]:
    """Beside a longer period or «будни», «субботы» and «выходные» are every such day."""
    periods = sentence.of("period")
    for mark in periods:
        found = lexicon("periods").at(sentence.words, mark.start)
        if not found or found.end != mark.end or found.kind not in ("weekday", "weekend"):
            continue
        is_within = any(days_of(other.value, sentence.today).days > 7 for other in periods)
        if sentence.of("weekday") or (is_within and not sentence.of("compare")):
            yield mark, [int(found.value)] if found.kind == "weekday" else [5, 6]


def when(
    marks: Sequence[Mark], sentence: Sentence, earlier: str | None, talked_of: str | None, *, compares: bool
) -> When:
    """`earlier` is the period of the turn that this one follows, and `talked_of` that of the last turn in any case."""
    names = _with_shared_year(marks, sentence, earlier)
    for mark in marks:
        # «По 15 ноября» is "up to", and «с прошлой недели» is "since": neither is the period itself.
        before, is_dated = sentence.word_before(mark), sentence.words[mark.start][0].isdigit()
        require(mark.value and (compares or before not in ("с", "со", "после", "до", "after", "before", "until")))
        require(not (before == "по" and is_dated))
    if sentence.of("same_days") and names:
        return _on_the_same_days(names, earlier, sentence.today, compares)
    if compares and len(names) == 2 and names[0] == names[1] and re.fullmatch(r"\d{4}-\d\d", names[0]):
        return When(names[:1], "last_year")  # «ноябрь к ноябрю»
    if (
        compares
        and not earlier
        and names == [f"{add_months(sentence.today, -12):%Y-%m}"]
        and sentence.has_stem("прошл")
    ):
        return When(["this_month"], "last_year")  # «в прошлом декабре было лучше?»
    names = _without_repeats(names, marks, sentence)
    if earlier and not compares and names == ["last_year"] and sentence.word_before(marks[0]) == "в":
        return When([_a_year_before(days_of(earlier, sentence.today))])
    if not compares or not names:
        # Two periods with no «и» between them may be one of them misread.
        require(len(names) < 2 or sentence.of("joiner", "or", "together") or sentence.has("отдельно", "-"))
        return When(names)
    require(len(names) <= 2)
    if len(names) == 1:
        tie = sentence.before(marks[0])
        is_against = not {sentence.word_before(marks[0]), sentence.text_of(tie), tie.value}.isdisjoint(_AGAINST)
        is_beside = earlier and sentence.has("сравнения")  # «а октябрь для сравнения»
        if not (is_against or is_beside or "ahead" in sentence.values("compare")):
            return When(names)
        names.append(earlier or _present_of(names[0], talked_of, sentence.today))
    other, period = sorted(names, key=lambda name: days_of(name, sentence.today).first)
    return When([period], other if other != period else None)


def _on_the_same_days(names: list[str], earlier: str | None, today: date, compares: bool) -> When:
    """«А за эти же дни ноября» moves the days of the question before into the unit that is named."""
    require(len(names) <= 2)
    other, *own = sorted(names, key=lambda name: days_of(name, today).first)
    unit = days_of(other, today)
    if unit.unit is None or unit.unit == "all":
        raise NotUnderstood
    period = next(iter(own), earlier or f"this_{unit.unit}")
    days = days_of(period, today)
    home = calendar_unit(unit.unit, days.first)
    require(days.unit != "all" and (days.last <= home.last or unit.unit == "year"))
    if unit.unit == "week":
        first, last = (day - timedelta((home.first - unit.first).days) for day in (days.first, days.last))
    else:
        months = 12 * (unit.first.year - home.first.year) + unit.first.month - home.first.month
        first, last = add_months(days.first, months), add_months(days.last, months)
        last = month_end(last) if days.last == month_end(days.last) else last
    return When([period], f"{first}..{last}") if compares else When([f"{first}..{last}"])


def _a_year_before(period: Period) -> str:
    """What «а в прошлом году?» means after a question about these days."""
    first, last = add_months(period.first, -12), add_months(period.last, -12)
    if period.unit in ("year", "all"):
        return "last_year"
    return f"{first:%Y-%m}" if period.unit == "month" else f"{first}..{last}"


def _present_of(name: str, talked_of: str | None, today: date) -> str:
    """What «по сравнению с октябрём» sets against October."""
    period = days_of(name, today)
    if (
        talked_of
        and period.unit
        and (last := days_of(talked_of, today)).unit == period.unit
        and last.first > period.last
    ):
        return talked_of
    if period.days == 1:
        return "today"
    require(period.unit not in (None, "all"))
    return f"this_{period.unit}"


def _without_repeats(names: list[str], marks: Sequence[Mark], sentence: Sentence) -> list[str]:
    """«Осень, с сентября по ноябрь» is one period, and so is «за месяц ноябрь»."""
    if len(names) < 2:
        return names
    spans = [days_of(name, sentence.today) for name in names]
    is_explained = (
        len(names) == 2 and marks[1].start - marks[0].end <= 1 and sentence.words[marks[1].start][0].isdecimal()
    )
    if is_explained and spans[0].days == 1 and spans[1].first <= spans[0].first <= spans[1].last:
        return names[1:]  # «чёрная пятница, 27–29 ноября»
    length = days_in(marks[0], sentence) if marks[0].end == marks[1].start and len(names) == 2 else None
    if length == 7 and sentence.words[marks[1].start] in ("с", "со") and spans[1].last == sentence.today:
        return [f"{spans[1].first}..{min(sentence.today, spans[1].first + timedelta(6))}"]  # «за неделю с 7 декабря»
    dated = [
        (name, span)
        for name, span, mark in zip(names, spans, marks, strict=True)
        if mark.end > mark.start + 1 or not days_in(mark, sentence)
    ]
    return list({span: name for name, span in dated or zip(names, spans, strict=True)}.values())


def _with_shared_year(marks: Sequence[Mark], sentence: Sentence, earlier: str | None) -> list[str]:
    """«Ноябрь и декабрь 2025» are both of 2025, and so is «а за декабрь» after a question about November 2025."""
    today, names = sentence.today, [mark.value for mark in marks]
    undated = [place for place, mark in enumerate(marks) if lacks_a_year(mark, sentence)]
    dated = [days_of(mark.value, today).first for mark in marks if _names_a_year(mark, sentence)]
    if not undated:
        return names
    if dated:
        # «Ноябрь против ноября 2025» is this year's November.
        is_the_same_month = any(days_of(names[place], today).first.month == dated[0].month for place in undated)
        if is_the_same_month or dated[0].year == today.year:
            return names
        year = dated[0].year
    elif earlier and earlier != "all" and (before := days_of(earlier, today)).last < add_months(today, -12):
        year = before.first.year
    else:
        return names
    for place in undated:
        words = sentence.words[marks[place].start : marks[place].end]
        names[place] = next(find_periods(words, min(today, date(year, 12, 31))), marks[place]).value
    return names


def _names_a_year(mark: Mark, sentence: Sentence) -> bool:
    return bool(re.search(r"\d{4}|\.\d\d\.\d\d|год|year", sentence.text_of(mark)))


def lacks_a_year(mark: Mark, sentence: Sentence) -> bool:
    kinds = {found.kind for found in lexicon("periods").scan(sentence.words[mark.start : mark.end])}
    is_named = bool(kinds & {"month", "season", "quarter"}) or "-Q" in mark.value
    runs_to_today = "since" in kinds and "to" not in kinds
    return is_named and bool(mark.value) and not runs_to_today and not _names_a_year(mark, sentence)
