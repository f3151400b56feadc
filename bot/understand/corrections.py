"""The owner takes something back in the same message: «не оборот, а прибыль», «выручку не надо, дай заказы»."""

from dataclasses import replace

from bot.understand.scope import group_of
from bot.understand.sentence import MODELS, NAMES, SUBJECT, TRAITS, Sentence
from bot.words.lexicon import Mark, lexicon

_BETWEEN = ("filler", "joiner", "every")
_FARTHEST_SLIP = 6  # words back


def corrected(sentence: Sentence) -> Sentence:
    return _without_what_is_refused(_without_the_slip(_repaired(sentence)))


def _repaired(sentence: Sentence) -> Sentence:
    """«За октябрь, нет, стой, за ноябрь» and «пледов, нет, не пледов, подушек»."""
    for cue in (mark for mark in lexicon("speech").scan(sentence.words) if mark.kind == "repair"):
        meant = sentence.after(cue, _BETWEEN)
        if meant.kind == "negation":
            again = sentence.after(meant)
            is_said_again = again[:2] == sentence.before(cue, _BETWEEN)[:2]
            meant = sentence.after(again, _BETWEEN) if is_said_again else meant
        earlier = [mark for mark in sentence.marks if mark.end <= cue.start and _are_alike(mark, meant)]
        if not earlier or not _may_be_repaired(earlier[-1], cue, meant, sentence):
            continue
        between = [mark for mark in sentence.marks if cue.start <= mark.start < meant.start]
        comma = [mark for mark in sentence.of("joiner") if mark.end == cue.start]
        sentence = sentence.without([earlier[-1], *comma, *between])
    return sentence


def _are_alike(one: Mark, other: Mark) -> bool:
    return group_of(one.kind) == group_of(other.kind) and one.kind in ("metric", "period", "number", "split", *NAMES)


def _may_be_repaired(slip: Mark, cue: Mark, meant: Mark, sentence: Sentence) -> bool:
    if cue.value == "sure":
        return cue.start - slip.end <= _FARTHEST_SLIP
    is_next_to_it = sentence.before(cue, _BETWEEN) == slip
    # «Пледов нет, подушек тоже» mends nothing.
    denies_goods = (
        sentence.text_of(cue) == "нет" and slip.kind in (*MODELS, *TRAITS) and sentence.has("тоже", "есть", "?", "а")
    )
    is_a_choice = sentence.word_before(cue) in ("или", "если") or sentence.word_after(meant) == "нет"
    return is_next_to_it and slip.kind in ("period", *NAMES) and not (denies_goods or is_a_choice)


def _without_the_slip(sentence: Sentence) -> Sentence:
    """«Не оборот, а прибыль» and «оборот, ой нет, прибыль» ask about profit. Alone, they mend the question before."""
    for denial in sentence.of("negation"):
        if sentence.word_before(denial) == "ой" or (denial.start == 0 and sentence.words[1:2] == [","]):
            slip, meant = sentence.before(denial, ("filler", "joiner")), sentence.after(denial, ("filler", "joiner"))
            if slip.kind in ("", meant.kind):
                return replace(sentence.without([slip, denial]), is_follow_up=sentence.is_follow_up or not slip.kind)
        wrong = sentence.after(denial)
        right = sentence.after(wrong, ("filler", "joiner"))
        is_a_pair = wrong.kind == right.kind and wrong.kind in ("metric", "period", "split", *NAMES)
        if is_a_pair and "а" in sentence.words[wrong.end : right.start]:
            is_alone = sentence.before(denial, ("filler", "joiner", "negation")).kind == ""
            kept = [mark for mark in sentence.marks if mark.start >= right.start or mark.end <= denial.start]
            return replace(sentence.only([right] if is_alone and kept[-1] == right else kept), is_follow_up=is_alone)
        # «Прибыль, а не выручку».
        meant = sentence.before(denial, ("filler", "joiner"))
        if sentence.word_before(denial) == "а" and wrong.kind == meant.kind == "metric":
            is_alone = sentence.before(meant).kind == "" and sentence.after(wrong).kind == ""
            return replace(sentence.without([denial, wrong]), is_follow_up=sentence.is_follow_up or is_alone)
    return sentence


def _without_what_is_refused(sentence: Sentence) -> Sentence:
    """A refused name is left out, and a refused subject dropped. If nothing else is asked, the mark stays."""
    for refusal in sentence.of("refusal"):
        clause = sentence.clause_of(refusal)
        refused, asked = clause.of(*SUBJECT), sentence.without(clause.marks).of(*SUBJECT)
        if clause.of("what", "how_many") or (sentence.has("?", "ли") and not asked and not clause.names):
            sentence = _recast(refusal, "negation", sentence)  # «что не надо заказывать»
        elif _refuses_a_name(refusal, clause):
            sentence = _recast(refusal, "drop", sentence)
        elif asked and refused:
            others = sentence.without(clause.marks)
            lent = [mark for mark in clause.of("period", *NAMES) if not others.of(mark.kind)]
            sentence = sentence.only([*others.marks, *lent])
        elif asked and not clause.of("word", "period", "number"):
            sentence = sentence.without([refusal])  # «не надо, лучше прибыль»
    return sentence


def _refuses_a_name(refusal: Mark, clause: Sentence) -> bool:
    """«Выручка за ноябрь свечи не нужны» refuses the candles, and «не надо выручку по свечам» the revenue."""
    before, after = clause.before(refusal, ("filler", "joiner")), clause.after(refusal, ("filler", "joiner"))
    if not clause.of(*SUBJECT):
        return bool(clause.names)
    is_its_object = before.kind in NAMES and clause.word_before(before) not in ("по", "на", "у", "от", "с", "про")
    return is_its_object and not after.kind and clause.before(before).kind in ("period", "level", "split")


def _recast(mark: Mark, kind: str, sentence: Sentence) -> Sentence:
    return sentence.only(one._replace(kind=kind) if one == mark else one for one in sentence.marks)
