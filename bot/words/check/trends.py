"""Whether a sentence calls a rise a fall, or a fall a rise."""

from collections.abc import Sequence
from itertools import pairwise

from bot.words.check.facts import Fact
from bot.words.check.figures import Figure
from bot.words.check.sentences import Sentence
from bot.words.lexicon import Mark


def has_a_false_trend(sentence: Sentence, facts: Sequence[Fact]) -> bool:
    contradicts = any(_contradicts(sentence, mark, facts) for mark in _trends(sentence))
    return contradicts or _runs_backwards(sentence) or _misreads_a_series(sentence, facts)


def _trends(sentence: Sentence) -> list[Mark]:
    """«Больше возвратов» is a trend too, unless it may compare one name with another."""
    metrics = {mark.start for mark in sentence.of("label", "loose")}
    has_names = sentence.of("product", "category", "channel", "weekday", "period") or sentence.cues("against")
    return sentence.of("trend") + [mark for mark in sentence.of("comparative") if mark.end in metrics and not has_names]


def _contradicts(sentence: Sentence, trend: Mark, facts: Sequence[Fact]) -> bool:
    labels = sentence.of("label", "loose")
    own = sentence.beside(trend.start, labels)
    named_next = [mark for mark in own[:1] if 0 <= mark.start - trend.end <= 1]  # «рост числа заказов»
    nearest = named_next or [m for m in own if m.kind == "label"] or own or sentence.before(trend.start, labels)
    if not nearest or sentence.beside(trend.start, sentence.cues("negation")) or sentence.words[-1] == "?":
        return False
    if any(figure.start == trend.end and "new_customers" in figure.counts for figure in sentence.figures):
        return False  # "gained ten new customers"
    named = "\n".join(mark.value for mark in sentence.beside(trend.start, sentence.of("product", "category")))
    changes = [
        fact.value
        for fact in facts
        if fact.role == "change" and fact.metric in nearest[0].value.split() and (not fact.row or fact.row[1] in named)
    ]
    metric = nearest[0].value.split()[0]
    if metric == "margin" or any("no_cost" in mark.value for mark in own):  # «доля» moves apart from the sum
        shares = {fact.role: fact.value for fact in facts if (fact.metric, fact.unit) == (metric, "percent")}
        changes = [shares["level"] - shares["previous"]] if {"level", "previous"} <= shares.keys() else []
    # Within a series the figures rise and fall whatever the whole did.
    has_series = any(fact.row and fact.row[0] in ("period", "hour", "weekday") for fact in facts)
    agrees = any((change > 0) == (trend.value == "up") for change in changes if change)
    return bool(changes) and not has_series and not agrees


def _misreads_a_series(sentence: Sentence, facts: Sequence[Fact]) -> bool:
    """«Падала каждый месяц: 90 в мае, 100 в июне»: every step between the quoted rows goes the other way."""
    trends, sums = sentence.of("trend"), [figure for figure in sentence.figures if figure.currency]
    if len({trend.value for trend in trends}) != 1 or sentence.cues("negation") or len(sums) < 2:
        return False
    quoted = {value for figure in sums for value in figure.values}
    rows = [fact for fact in facts if fact.row and fact.row[0] == "period" and fact.unit == "money"]
    rows = [fact for fact in rows if abs(fact.value) in quoted]
    if len(rows) != len(sums) or len({fact.metric for fact in rows}) != 1:
        return False
    steps = {later.value > earlier.value for earlier, later in pairwise(rows)}
    return steps == {trends[0].value == "down"}


def _runs_backwards(sentence: Sentence) -> bool:
    """«Выросла со 100 до 90», «выросла: 90 против 100»: the words disagree with the two figures."""
    for first, second in pairwise(sentence.figures):
        is_alike = (first.currency, first.is_percent) == (second.currency, second.is_percent)
        before = [sentence.words[figure.start - 1] if figure.start else "" for figure in (first, second)]
        said = sentence.before(second.start, sentence.of("comparative", "trend"))
        # A word of another clause, with a figure of its own after it, tells of that figure.
        said = [
            word for word in said[:1] if sentence.beside(first.start, [word]) or not _is_parted(sentence, word, first)
        ]
        if not (is_alike and said and first.values and second.values) or first.sign or {"на", "by"} & set(before):
            continue
        is_second_higher, says_up = max(second.values) > max(first.values), said[0].value == "up"
        if before[0] in ("с", "со", "from") and before[1] in ("до", "to"):
            is_its_own = said[0].kind == "trend" or sentence.beside(first.start, said)
            if is_its_own and is_second_higher != says_up:
                return True
        elif _sets_against(sentence, said[0], first, second) and is_second_higher == says_up:
            return True
    return False


def _is_parted(sentence: Sentence, word: Mark, figure: Figure) -> bool:
    return any(word.start < other.start < figure.start for other in sentence.figures)


def _sets_against(sentence: Sentence, word: Mark, first: Figure, second: Figure) -> bool:
    """Whether the word tells how the first figure stands to the second."""
    against = sentence.cues("against")
    if word.start == first.end or not any(first.end <= cue.start < second.start for cue in against):
        return False
    if _is_parted(sentence, word, first):
        return False
    # With two names before the figures, only «в мае больше, чем в июне» fixes their order.
    names = sentence.of("period", "product", "category", "channel", "weekday")
    is_ordered = (
        word.start > first.start or len(names) < 2 or any(word.end <= cue.start < first.start for cue in against)
    )
    return is_ordered and (
        bool(first.currency) or first.is_percent or not second.counts or first.counts == second.counts
    )
