"""From the classifier's labels to candidates, each with what makes it doubtful.

A word or a mark is accounted for where the examples of that label have it too. A mark that they lack is put over the
label's meaning, so «самая прибыльная категория» needs no example of its own. A word that they lack may be a condition.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from bot.ask import Ask, Asks
from bot.query.metrics import METRICS
from bot.understand.before import Before
from bot.understand.building import asks_for
from bot.understand.classifier import classifier
from bot.understand.grammar import DOUBTFUL, has_a_subject, is_a_condition
from bot.understand.meanings import WITHOUT_FIGURES, Meaning, lead_of, meanings, takes
from bot.understand.passed_over import passed_over
from bot.understand.scope import listed_dimension
from bot.understand.sentence import MODELS, SUBJECT, TRAITS, NotUnderstood, Sentence, require
from bot.understand.subject import RATES, are_in_a_row, with_subject
from bot.understand.unknown_words import is_a_likely_condition, is_unfamiliar, is_usual_in, lone_talk, told_in_passing
from bot.words.lexicon import Mark

LABELS_TRIED = 8
_SMALL_TALK = ("hello", "thanks")
_SAID_OF_ANY_SALES = ("revenue", "orders")
_OF_SALES = (*_SAID_OF_ANY_SALES, "units")
_WORTH_A_MISFIT = 0.15  # how likely a label must be to be offered though the question says something else
_BEYOND_DOUBT, _LONG_STORY = 0.9, 14
_USUAL_IN = 3  # examples of a label, for a mark to be a part of how it is asked


class Candidate(NamedTuple):
    asks: Asks
    meaning: str = ""  # its label
    likelihood: float = 1
    conditions: tuple[str, ...] = ()  # words that it leaves unexplained, and that most likely change what is asked
    unfamiliar: tuple[str, ...] = ()  # those that might
    is_whole: bool = True  # it uses every number, and needs nothing from before that is missing


def candidates_for(sentence: Sentence, before: Before) -> list[Candidate]:
    """The likeliest first. Labels that lead to the same Asks are one candidate."""
    found: dict[Asks, Candidate] = {}
    for one in _candidates(sentence, before):
        same = found.get(one.asks)
        found[one.asks] = same._replace(likelihood=same.likelihood + one.likelihood) if same else one
    ranked = sorted(found.values(), key=lambda candidate: -candidate.likelihood)
    if ranked[1:] and not sentence.of("metric") and _are_akin(ranked[0].asks, ranked[1].asks):
        ranked[0] = ranked[0]._replace(likelihood=ranked[0].likelihood + ranked[1].likelihood)
    return ranked


def _are_akin(first: Asks, second: Asks) -> bool:
    """They differ only where the owner left it open, as «заработала» and «лучше берут» do, so either is an answer."""
    first, second = (tuple(map(_as_rows, asks)) for asks in (first, second))
    one, other = first[0], second[0]
    leads = {lead_of(one), lead_of(other)}
    is_a_list = {"day", "week", "month"}.isdisjoint(one.by) and {one.order, other.order} <= {None, "top"}
    unsaid: dict[str, Any] = {"metrics": (), "order": None} if is_a_list else {"metrics": ()}
    if [replace(ask, **unsaid) for ask in first] != [replace(ask, **unsaid) for ask in second]:
        return False
    shows_both = lead_of(one) == "revenue" and one.kind == "figures" and not one.by and leads <= {*_OF_SALES}
    return (
        len(leads) == 1
        or shows_both
        or leads == {"profit", "net_profit"}
        or (leads == {"revenue", "units"} and bool(one.by))
    )


def _as_rows(ask: Ask) -> Ask:
    """A duel and a list of its sides show the same figures."""
    sides = listed_dimension(ask.keep)
    return replace(ask, kind="figures", by=(sides,)) if ask.kind == "versus" and sides else ask


def meaning_as(label: str, sentence: Sentence) -> Meaning:
    """Raises NotUnderstood where a mark does not fit the label."""
    base = meanings()[label]
    if base.ask.kind in WITHOUT_FIGURES:
        return base
    marks = _marks_that_add(label, sentence)
    for mark in marks:
        require(mark.kind != "topic" or mark.value == "price" or meanings()[mark.value].ask == base.ask)
    if not has_a_subject(base.ask):
        require(not any(mark.kind == "compare" for mark in marks))
        return base
    if not takes(base.ask, "metrics"):
        return with_subject(base, [mark for mark in marks if mark.kind in ("split", "level")], sentence)
    if any(mark.kind == "metric" for mark in marks):
        marks += [mark for mark in sentence.of("metric") if mark.value in base.ask.metrics and mark not in marks]
        require(not base.ask.where)
    meaning = with_subject(base, marks, sentence)
    # Were the metric of such a label replaced, nothing would be left of what the classifier said.
    is_only_a_metric = base.ask.metrics and base.ask == Ask(metrics=base.ask.metrics)
    is_replaced = any(mark.kind == "metric" and mark.value == lead_of(meaning.ask) for mark in marks)
    require(not (is_only_a_metric and is_replaced) or lead_of(base.ask) in meaning.ask.metrics)
    return meaning


def _candidates(sentence: Sentence, before: Before) -> Iterator[Candidate]:
    ranked = classifier().likelihoods(sentence)
    # A summary takes whatever the marks say, so it is worth an offer however unlike its examples the question is.
    for label, likelihood in [*ranked[:LABELS_TRIED], *(one for one in ranked[LABELS_TRIED:] if one[0] == "overview")]:
        if label in _SMALL_TALK and (sentence.names or sentence.of(*SUBJECT, "file")):
            continue
        try:
            meaning, misfits = meaning_as(label, sentence), []
        except NotUnderstood:
            meaning, misfits = meanings()[label], _marks_that_add(label, sentence) or sentence.marks[:1]
        if misfits and likelihood < _WORTH_A_MISFIT:
            continue
        for said, loosely in _attempts(sentence, likelihood):
            with suppress(NotUnderstood):
                asks = asks_for(meaning, said, before, loosely=loosely)
                doubts = (
                    _doubts(label, likelihood, asks, misfits, sentence)
                    if asks[0].kind not in WITHOUT_FIGURES
                    else ((), ())
                )
                yield Candidate(asks, label, likelihood, *doubts, is_whole=not loosely)
                break


def _attempts(sentence: Sentence, likelihood: float) -> Iterator[tuple[Sentence, bool]]:
    """Each with whether it is only to be offered. A story has days and numbers of its own, such as «с января»."""
    yield from ((sentence, False), (sentence, True))
    if likelihood >= _WORTH_A_MISFIT:
        periods = sentence.of("period")
        counts = [mark for mark in sentence.of("number") if sentence.after(mark, ()).kind == "word"]
        others = [*counts, *sentence.of("sign", "rest")]
        for unused in (counts, others, periods[:-1], periods[1:], periods, [*periods, *others]):
            yield from [(sentence.without(unused), True)] if unused else []


def _doubts(
    label: str, likelihood: float, asks: Asks, misfits: list[Mark], sentence: Sentence
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    talk = told_in_passing(sentence)
    doubtful = [mark for mark in sentence.of(*DOUBTFUL) if mark not in talk]
    strange = [mark for mark in doubtful if not is_usual_in(label, sentence.words[mark.start])]
    conditions = [mark for mark in strange if is_a_likely_condition(mark, sentence)]
    conditions += [*_stray_metrics(label, sentence), *passed_over(asks, sentence)]
    if likelihood >= _BEYOND_DOUBT and _has_all_it_takes(asks[0], sentence):
        strange = [
            mark
            for mark in strange
            if sentence.before(mark, ("filler", "joiner")) in sentence.names and sentence.word_before(mark) == "и"
        ]
    unfamiliar = [*(mark for mark in strange if is_unfamiliar(mark, meanings()[label].ask, sentence)), *misfits]
    if meanings()[label].ask.compare == "last_year" and not sentence.has_stem(
        "год", "прошл", "аппг", "year", "yoy", "20"
    ):
        unfamiliar += sentence.marks[:1]  # «а вчера в это время» is only like its examples
    return (
        tuple(dict.fromkeys(map(sentence.as_written, conditions))),
        (*map(sentence.text_of, unfamiliar), *lone_talk(sentence)),
    )


def _has_all_it_takes(ask: Ask, sentence: Sentence) -> bool:
    """A long story about a price or a delivery has nouns of its own, and once goods are named they are no filter."""
    is_long = len(sentence.words) >= _LONG_STORY and ask.kind not in ("figures", "versus", "why")
    is_of_a_channel = ask.kind in ("charges", "fee_change", "payout_check") and sentence.of("channel")
    return is_long and bool(sentence.of(*MODELS) or is_of_a_channel or not takes(ask, "keep"))


def _is_usual(mark: Mark, label: str) -> bool:
    name = f"{mark.kind}.{mark.value}"
    return name in meanings()[label].beside or classifier().marks.get(name, {}).get(label, 0) >= _USUAL_IN


def _marks_that_add(label: str, sentence: Sentence) -> list[Mark]:
    return [mark for mark in sentence.of(*SUBJECT) if _adds_to(label, mark, sentence)]


def _adds_to(label: str, mark: Mark, sentence: Sentence) -> bool:
    base = meanings()[label].ask
    if mark.kind in ("level", "split") and mark.value in (*TRAITS, "variant", "place") and takes(base, "by"):
        is_a_cause = (
            base.kind == "lost_sales"
            and mark.kind == "level"
            and sentence.before(mark).kind == "what"
            and sentence.word_before(mark) == "что"
        )
        return f"{mark.kind}.{mark.value}" not in meanings()[label].beside and not is_a_cause  # «…что размеров не было»
    if mark.kind == "split" and base.kind == "figures" and not base.where and not base.per:
        return mark.value not in base.by or len(base.by) == 1
    if mark.kind == "compare" and base.kind == "figures" and sentence.of("period")[1:]:
        return True
    if mark.kind == "share" and base.kind == "figures" and lead_of(base) in RATES:
        return True
    if mark.kind == "per" and mark.value in ("unit", "order") and takes(base, "per"):
        return METRICS[lead_of(base)].adds_up
    if mark.kind == "metric" and base.kind == "figures" and _is_listed(mark, sentence):
        return f"metric.{mark.value}" not in meanings()[label].beside and lead_of(base) != "fees"
    if mark.kind == "metric" and _is_a_part_of(mark.value, lead_of(base)):
        return False
    if mark.kind == "metric" and not base.metrics and takes(base, "metrics") and base.kind != "pace":
        is_the_only_sum = base.kind == "why" and len(sentence.of("metric", "hint")) == 1
        is_counted = sentence.before(mark, ()).kind == "how_many" or bool(base.by) or is_the_only_sum
        is_about_fees = base.kind in ("charges", "fee_change")
        is_said_in_passing = mark.value in _SAID_OF_ANY_SALES or (is_about_fees and mark.value in ("payout", "profit"))
        return is_counted or not is_said_in_passing or not _is_usual(mark, label)
    if (mark.kind, mark.value) == ("level", "customer") and base.by and _is_the_subject(mark, sentence):
        return False
    if mark.kind == "level" and not base.by and not sentence.of("what", "rank", "sign", "limit"):
        # «Доставка покупателям» asks for no list of buyers, but only some orders have a coupon or are from «регионы».
        return mark.value in ("coupon", "region")
    return not _is_usual(mark, label)


def _is_listed(metric: Mark, sentence: Sentence) -> bool:
    """«Прибыль и маржу» asks for both, however usual the one is in questions about the other."""
    ties = ((step, step(metric, ())) for step in (sentence.before, sentence.after))
    is_joined = any(sentence.text_of(tie) in ("и", "and") and step(tie, ()).kind == "metric" for step, tie in ties)
    return is_joined or any(are_in_a_row(metric, other, sentence) for other in sentence.of("metric"))


def _is_the_subject(buyers: Mark, sentence: Sentence) -> bool:
    """«Какими промокодами пользовались покупатели» lists no buyers."""
    return sentence.before(buyers, ()).kind in ("word", "hint") and sentence.text_of(buyers).endswith(("и", "ы"))


def _is_a_part_of(name: str, ratio: str) -> bool:
    """«Возвратность в штуках» names the rate and what it is made of."""
    return name != ratio and METRICS[ratio].unit == "percent" and METRICS[name].inputs <= METRICS[ratio].inputs


def _stray_metrics(label: str, sentence: Sentence) -> list[Mark]:
    """A kind that takes no metric has no use for one, and no question has for one that stands as a condition."""
    base = meanings()[label].ask
    has_no_use = not takes(base, "metrics") and base.kind not in ("statement", "unit_economics", "full_profit")
    return [
        mark
        for mark in sentence.of("metric", "level")
        if not (mark.kind == "metric" and _is_a_part_of(mark.value, lead_of(base)))
        and (is_a_condition(mark, sentence) or (has_no_use and mark.kind == "metric"))
        and (not _is_usual(mark, label) or _is_taken_out_of(mark, base, sentence))
    ]


def _is_taken_out_of(mark: Mark, base: Ask, sentence: Sentence) -> bool:
    """«А без рекламы?» and «с учётом рекламы» do not ask what advertising cost."""
    return mark.value == lead_of(base) and sentence.before(mark, ()).kind in (
        "except",
        "drop",
        "including",
        "minus",
        "negation",
    )
