"""Breakdowns that share one «по», and the units of time that may be rows."""

from bot.understand.sentence import NAMES, Sentence
from bot.words.lexicon import Mark, lexicon

UNITS_AS_ROWS = {
    **dict.fromkeys(("день", "day"), "day"),
    **dict.fromkeys(("неделя", "неделе", "week"), "week"),
    **dict.fromkeys(("месяц", "месяце", "month"), "month"),
}
COUNTED_UNITS = {
    **dict.fromkeys(("дня", "дней", "days"), "day"),
    **dict.fromkeys(("недели", "недель", "weeks"), "week"),
    **dict.fromkeys(("месяца", "месяцев", "months"), "month"),
}


def with_listed_splits(sentence: Sentence) -> Sentence:
    """«По товарам и месяцам» and «каналы х недели» are two breakdowns each."""
    marks = list(sentence.marks)
    for place in range(len(marks) - 2):
        first, tie, second = marks[place : place + 3]
        if tie.kind not in ("joiner", "times") or second.kind in (*NAMES, "split"):
            continue
        one, other = _rows_named(first, sentence), _rows_named(second, sentence)
        is_a_list = first.kind == "split" or tie.kind == "times" or "level" in (first.kind, second.kind)
        # In «по каналам, месяц» and «по товарам и неделю» the second is the period.
        is_a_period = second.kind == "period" and sentence.words[second.start] not in ("недели", "weeks", "months")
        if one and other and is_a_list and not (is_a_period and sentence.text_of(tie) not in ("and", "x", "х")):
            marks[place] = first._replace(kind="split", value=one)
            marks[place + 1] = tie._replace(kind="joiner")
            marks[place + 2] = second._replace(kind="split", value=other)
    return sentence.only(marks)


def _rows_named(mark: Mark, sentence: Sentence) -> str | None:
    if mark.kind in ("split", "level"):
        return None if sentence.after(mark, ()).kind == mark.value else mark.value
    words = sentence.words[mark.start : mark.end]
    after_by = (lexicon("questions").at([by, *words], 0) for by in ("по", "by"))
    split = next((found.value for found in after_by if found and found.kind == "split"), None)
    return split or (COUNTED_UNITS | UNITS_AS_ROWS).get(" ".join(words))
