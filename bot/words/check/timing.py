"""Whether a figure stands under its own days, and the compared period's is not passed off as this one's."""

import re
from collections.abc import Sequence
from datetime import date

from bot.shop.period import Period
from bot.words.check.claim import Claim
from bot.words.check.facts import Fact
from bot.words.lexicon import Mark, lexicon
from bot.words.periods import PeriodError, resolve

_TIMELESS = ("no_cost", "stock", "stock_days")
# «За месяц» may be said of any month, and "this week" of the last seven days.
_LENGTHS = {"today": (1, 1), "week": (7, 7), "month": (28, 31), "quarter": (89, 92), "year": (365, 366)}
_BECAME = ("стало", "стал", "стала", "now")
_PAST_TENSE = ("был", "was", "wer")


def has_period(claim: Claim, fact: Fact, today: date) -> bool:
    if not fact.periods or fact.metric in _TIMELESS:
        return True
    if fact.role == "previous":
        return (
            not claim.follows(*_BECAME) and _is_told_as_earlier(claim, fact, today) and _has_its_day(claim, fact, today)
        )
    marks = claim.sentence.of("period")
    if fact.role in ("change", "cause"):

        def is_known(mark: Mark) -> bool:
            return _names(claim.sentence.words, mark, (*fact.periods, *fact.rivals), today) or _is_back(claim, mark)

        strangers = [mark for mark in marks if not is_known(mark) and mark.value not in _LENGTHS]
        if len(claim.sentence.cues("against")) == 1 and any(_is_compared(claim, mark.start) for mark in strangers):
            return False
        return not claim.beside(marks) or any(map(is_known, marks))
    return _is_told_as_current(claim, fact, today)


def _has_its_day(claim: Claim, fact: Fact, today: date) -> bool:
    """An earlier day of a series needs its own date or its counterpart's, here or in the sentence before."""
    if not fact.row or fact.row[0] != "period":
        return True
    days = (*fact.periods, *fact.rivals)
    return any(
        _names(text.words, mark, days, today, loosely=False)
        if mark.kind == "period"
        else int(mark.value) == fact.rivals[0].first.weekday()
        for text in (claim.sentence, *claim.earlier[:1])
        for mark in text.of("period", "weekday")
    )


def _is_compared(claim: Claim, place: int) -> bool:
    return any(cue.start <= place for cue in claim.sentence.beside(place, claim.sentence.cues("against")))


def _is_a_yardstick(claim: Claim, period: Mark) -> bool:
    """The November of "ahead of November"."""
    comparatives = claim.sentence.beside(period.start, claim.sentence.of("comparative"))
    return _is_compared(claim, period.start) or any(mark.start < period.start for mark in comparatives)


def _nearest(claim: Claim) -> list[Mark]:
    """In «со 100 в мае до 120 в июне» each month follows its figure."""
    marks = claim.sentence.of("period")
    return claim.precedes(marks, within=2)[:1] + [mark for mark in claim.beside(marks) if claim.reaches(mark)]


def _is_set_back(claim: Claim) -> bool:
    """«Неделей ранее — 100», but not «больше, чем неделей ранее: 100»."""
    cues = [cue for cue in claim.beside(claim.sentence.cues("earlier")) if cue.start < claim.figure.start]
    said = [
        " ".join(claim.sentence.words[cue.start : cue.end + 1]) for cue in cues if not _is_compared(claim, cue.start)
    ]
    return any(
        re.search(r"ранее|раньше(?! всего)|earlier|(?:предыдущем|previous) (?:периоде|period)", words) for words in said
    )


def _is_told_as_current(claim: Claim, fact: Fact, today: date) -> bool:
    sentence, own = claim.sentence, _nearest(claim)
    is_row = fact.row is not None and fact.row[0] == "period"

    def is_named(marks: Sequence[Mark], words: list[str] = sentence.words) -> bool:
        return any(_names(words, mark, fact.periods, today, loosely=not is_row) for mark in marks)

    if fact.rivals and not is_row and _is_set_back(claim):
        return False
    if is_row and (paired := claim.counterpart("period")):
        return is_named(paired, sentence.words if paired[0] in sentence.marks else claim.earlier[0].words)
    if is_named(own[:1]):
        return True
    if is_row:
        marks = sentence.of("period", "weekday")
        is_unnamed = not (claim.before(marks) if claim.figure.is_percent else marks) and not claim.sums_up
        if is_unnamed and claim.earlier and len(claim.earlier[0].of("period")) == 1:
            return is_named(claim.earlier[0].of("period"), claim.earlier[0].words)
        day = fact.periods[0]
        weekdays = [int(m.value) for m in claim.counterpart("weekday") or claim.around(sentence.of("weekday"))[:1]]
        # The days after a share may be its base: «ноябрь: 12% выручки за год».
        named = claim.before(sentence.of("period"))[:1] if claim.figure.is_percent or not own else []
        return (day.days == 1 and weekdays == [day.first.weekday()]) or is_named([*own, *named])
    is_compared = _is_compared(claim, claim.figure.start) and not claim.follows("до", "to")
    if fact.rivals and (is_compared or claim.is_starting_point):
        # «По сравнению с маем выручка — 100» opens with the comparison and goes on to this period.
        opens = sentence.figures[0] == claim.figure and claim.beside(sentence.of("label")) and is_compared
        return bool(opens)
    if (is_compared or claim.is_starting_point) and not own:
        return True
    own = [mark for mark in own if is_compared or not _is_compared(claim, mark.start)]
    stated = [mark for mark in claim.before(sentence.of("period")) if not _is_a_yardstick(claim, mark)]
    if own or (stated and not claim.follows(*_BECAME)):
        return is_named(own[:2] or stated[:1])
    above = claim.heading
    if above is None or not above.of("period") or above.cues("against"):
        return True
    return is_named(above.of("period"), above.words)


def _is_told_as_earlier(claim: Claim, fact: Fact, today: date) -> bool:
    sentence, own = claim.sentence, _nearest(claim)
    is_compared = _is_compared(claim, claim.figure.start) or claim.is_starting_point
    cues = (claim.around if claim.follows("и", "and") else claim.beside)(sentence.cues("earlier"))
    is_said_outright = any(not sentence.words[cue.start].startswith(_PAST_TENSE) for cue in cues)
    for mark in (own or ([] if is_compared else claim.before(sentence.of("period"))))[:1]:
        names_this_one = _names(claim.sentence.words, mark, fact.rivals, today, loosely=False)
        # «В августе» fits last year's August too, but is this year's unless something says otherwise.
        if _names(claim.sentence.words, mark, fact.periods, today, loosely=False):
            return not names_this_one or is_compared or is_said_outright
        if mark in own and not claim.is_starting_point:
            # «На прошлой неделе» is the compared week, unless last week is what was asked about.
            is_relative = _is_back(claim, mark) or (is_said_outright and mark.value in _LENGTHS)
            steps_back = fact.row is not None and sentence.words[mark.start].startswith(("предыдущ", "previous"))
            return is_relative and (is_compared or steps_back or not names_this_one or mark.value in _LENGTHS)
    if is_compared or is_said_outright or (claim.follows("(") and claim.heading and claim.heading.cues("brackets")):
        return True
    # A bare «было 90» tells of the earlier period only after a figure of this one.
    opens = sentence.figures[0] == claim.figure and claim.beside(sentence.of("label", "loose"))
    return bool(cues) and not opens and (len(sentence.figures) > 1 or any(s.figures for s in claim.earlier))


def _is_back(claim: Claim, mark: Mark) -> bool:
    kinds = {found.kind for found in lexicon("periods").scan(claim.sentence.words[mark.start : mark.end])}
    return bool(kinds & {"previous", "last", "before_last", "ago"}) and "month" not in kinds


def _names(words: list[str], mark: Mark, periods: Sequence[Period], today: date, *, loosely: bool = True) -> bool:
    spelled = words[mark.start : mark.end]
    kinds = {found.kind for found in lexicon("periods").scan(spelled)}
    if mark.value == "all":
        return any(period.unit == "all" for period in periods)
    if loosely and mark.value in _LENGTHS and "relative" not in kinds:
        shortest, longest = _LENGTHS[mark.value]
        if any(shortest <= period.days <= longest or period.unit == mark.value for period in periods):
            return True
    if loosely and mark.value == "this_week" and any(days.days == 7 and days.last == today for days in periods):
        return True
    is_as_of = words[max(0, mark.start - 1) : mark.start] in (["на"], ["по"], ["к"], ["of"], ["through"])
    if loosely and is_as_of and any(mark.value in (str(days.last), "today" * (days.last == today)) for days in periods):
        return True
    # A month without its year is the one nearest to the figure, which may lie years back.
    readings = [(mark.value, today)]
    readings += [(" ".join(spelled), period.last) for period in periods if "month" in kinds or spelled[0][0].isdigit()]
    return any(_resolves_to(text, origin, periods) for text, origin in readings)


def _resolves_to(text: str, origin: date, periods: Sequence[Period]) -> bool:
    try:
        named = resolve(text, origin)
    except PeriodError:
        return False
    return any((named.first, named.last) == (period.first, period.last) for period in periods)
