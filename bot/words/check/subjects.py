"""Whether a figure stands under the product, category, channel, status or row that it belongs to."""

from bot.words.check.claim import Claim
from bot.words.check.facts import Fact
from bot.words.check.sentences import places_of
from bot.words.lexicon import Mark

_GOODS = ("product", "category", "channel")
_PRONOUNS = {"он", "она", "оно", "него", "нее", "it", "its"}
_KINDS = (*_GOODS, "status", "order", "weekday", "hour")


def has_subject(claim: Claim, fact: Fact) -> bool:
    subjects = {*fact.subjects, *(("weekday", str(days.first.weekday())) for days in fact.periods if days.days == 1)}
    for kind in _KINDS:
        row = fact.row[1] if fact.row and fact.row[0] == kind else None
        wanted = {row} if row is not None else {name for of, name in subjects if of == kind}
        mark = _row_name(claim, kind) if row is not None else _scope_name(claim, kind, is_filtered=bool(wanted))
        if mark is None:
            if row is not None:
                return False
            continue
        if row is not None and _is_one_of_a_pair(claim, mark, fact):
            return False
        if row is not None and fact.role == "level" and row in _rivals(claim, mark):
            continue
        if wanted.isdisjoint(mark.value.split("\n")) and (wanted or not _is_aside(claim, mark, fact)):
            return False
    return not _may_be_translated(claim, fact)


def _may_be_translated(claim: Claim, fact: Fact) -> bool:
    """A product goes unnamed in a text of another alphabet, where a translation could name any other."""
    texts = (claim.sentence, *claim.earlier, *claim.question)
    is_latin = all(word.isascii() for word in claim.sentence.words if word.isalpha())
    is_foreign = any(kind == "product" and not name.isascii() for kind, name in fact.subjects) and is_latin
    return is_foreign and not any(text.of("product", "category") for text in texts)


def _is_one_of_a_pair(claim: Claim, name: Mark, fact: Fact) -> bool:
    """A sum after «кружки и свечи» is theirs together."""
    sentence = claim.sentence
    if (
        not claim.figure.currency
        or fact.metric == "price"
        or name not in sentence.marks
        or claim.counterpart(name.kind)
    ):
        return False
    counts = places_of(figure for figure in sentence.figures if not figure.has_unit)
    return name.start < claim.figure.start == min(f.start for f in sentence.figures if f.currency) and any(
        [sentence.words[place] for place in range(other.end, name.start) if place not in counts] in (["и"], ["and"])
        for other in sentence.of(name.kind)
    )


def _rivals(claim: Claim, name: Mark) -> set[str]:
    """In «декора больше: 200 против 100» the second figure is of the other name, given before."""
    marks = claim.sentence.of(name.kind)
    if not claim.cued("against") or claim.beside(marks):
        return set()
    named = {
        mark.value for text in (claim.sentence, *claim.earlier[:1], *claim.question) for mark in text.of(name.kind)
    }
    return named - {name.value} if len(named) == 2 else set()


def _own(claim: Claim, marks: list[Mark]) -> list[Mark]:
    """«2 кружки» and «500 ₽ за плед» name the subject after the figure."""
    after = claim.precedes(marks, within=1)
    names_the_next = after and any(0 <= other.start - after[0].end <= 1 for other in claim.sentence.figures)
    return (after if not names_the_next else []) + claim.beside(marks)


def _row_name(claim: Claim, kind: str) -> Mark | None:
    """A row's figure needs its name, which is looked for ever further away."""
    marks = [mark for mark in claim.up_to_a_colon(claim.sentence.of(kind)) if mark.value != "progress"]
    marks = [mark for mark in marks if kind != "status" or claim.sentence.words[mark.start - 1] not in ("не", "not")]
    elsewhere = (earlier.of(kind)[::-1] for earlier in (*claim.earlier, *claim.question) if earlier.of(kind))
    unclaimed = [
        mark for mark in marks if not any(claim.sentence.beside(f.start, [mark]) for f in claim.sentence.figures)
    ]
    goes_on = not _PRONOUNS.isdisjoint(claim.sentence.words[: claim.figure.start])
    nearby = claim.counterpart(kind) or _own(claim, marks) or claim.before(marks) or ([] if goes_on else unclaimed)
    is_of_all = claim.before(claim.beside(claim.sentence.cues("whole_shop"))) or (claim.sums_up and kind != "product")
    found = nearby or ([] if is_of_all else next(elsewhere, marks))
    return next(iter(found), None)


def _scope_name(claim: Claim, kind: str, *, is_filtered: bool) -> Mark | None:
    """A total needs no name, but one that stands over it must be its own."""
    marks = claim.up_to_a_colon(claim.sentence.of(kind))
    if claim.follows("из", "of"):  # «347 с сайта из 553»
        return next(iter(claim.precedes(marks, within=1)), None)
    totals = [cue.start for cue in claim.beside(claim.sentence.cues("whole_shop")) if cue.start < claim.figure.start]
    found = [mark for mark in _own(claim, marks) if not totals or not mark.start < totals[0] or claim.reaches(mark)]
    if totals and any(other.start > claim.figure.start for other in claim.sentence.figures):
        found = [mark for mark in found if mark.start < claim.figure.start]  # «из общих 100 на сайт пришлось 60»
    if not found and kind == "status" and claim.figure.currency and not claim.cued("whole_shop"):
        sums = [other.start for other in claim.sentence.figures if other.currency and other.start < claim.figure.start]
        found = [] if sums or len(marks) > 1 else claim.before(marks)  # «41 отправлен, на 100 ₽»
    if not found and kind == "weekday" and claim.sentence.brackets[claim.figure.start]:
        found = claim.before(marks)
    if not found and kind in _GOODS and not claim.cued("whole_shop"):
        sums_up = claim.sums_up and claim.heading not in claim.earlier[:1]
        above = claim.heading.of(kind) if claim.heading and not sums_up else []
        introduced = [mark for text in claim.earlier[:1] if not text.figures for mark in text.of(kind)[-1:]]
        found = claim.before(marks) or (above if len(above) == 1 else introduced if is_filtered else [])
    return next(iter(found), None)


def _is_aside(claim: Claim, mark: Mark, fact: Fact) -> bool:
    """A name of a kind that the figure was not filtered by, and which no reader would take for a filter."""
    match mark.kind:
        case "status":
            says_what_counts = mark.value == "paid" or claim.cued("net_of", "negation")
            if mark.value == "progress":  # a month may be "in progress" too
                return not any("status_count" in word.value for word in claim.beside(claim.sentence.of("loose")))
            return says_what_counts or fact.metric == "new_customers"
        case "category":
            return any(kind == "product" for kind, _ in fact.subjects)
        case "weekday":
            return bool(claim.beside(claim.sentence.of("period"))) and fact.row is not None
    return mark.kind == "hour" or fact.metric == "no_cost"
