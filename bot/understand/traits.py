"""Finds sizes, colours and the reasons for charges, which look like numbers, letters and any other words."""

from bot.understand.sentence import MODELS, Sentence
from bot.understand.spelling import is_an_everyday_word
from bot.words.lexicon import Mark

_GOODS = (*MODELS, "colour", "size")
_AFTER_A_QUANTITY = ("percent", "currency", "times", "share")
_ASKING_IF_ANY = ("есть", "остался", "осталось", "осталась", "остались", "сколько", "?", "")


def with_traits(sentence: Sentence) -> Sentence:
    """One that the shop lacks is marked too, so that the answer can list those that it has."""
    finders = (*((_colour_at, _size_at) if sentence.catalogue.has_variants else ()), _sibling_at, _reason_at)
    for find in finders:
        for mark in sentence.marks:
            if mark in sentence.marks and (found := find(mark, sentence)):
                others = (one for one in sentence.marks if one.end <= found.start or one.start >= found.end)
                sentence = sentence.only([*others, found])
    return sentence


def _spellings(mark: Mark, sentence: Sentence) -> list[tuple[str, int]]:
    """With the end of each, the longest first: «тёмно-синий», «44-46», «44-го»."""
    ends = (end for end in (mark.start + 3, mark.start + 2, mark.start + 1) if mark.end <= end <= len(sentence.words))
    runs = ((sentence.written[mark.start : end], end) for end in ends)
    return [("".join(run) if run[1:2] in (["-"], ["/"]) else " ".join(run), end) for run, end in runs]


def _colour_at(mark: Mark, sentence: Sentence) -> Mark | None:
    catalogue = sentence.catalogue
    if mark.kind not in ("word", "product"):
        return None
    for text, end in _spellings(mark, sentence):
        is_whole = sentence.written[end - 1].isalpha() and not (mark.kind == "product" and catalogue.is_code(text))
        if not is_whole or not catalogue.is_colour(text):
            continue
        # «Белая» is a part of a name for the mugs, which come in no colours.
        named = [catalogue.find(*one[:2], every=True) for one in sentence.of("product") if one != mark]
        have_colours = not all(map(catalogue.coloured.isdisjoint, named))
        is_a_name = not have_colours if any(named) else not catalogue.find("colour", text)
        return None if mark.kind == "product" and is_a_name else Mark("colour", text, mark.start, end)
    return None


def _size_at(mark: Mark, sentence: Sentence) -> Mark | None:
    is_a_token = mark.kind in ("word", "filler", "with", "number", "ordinal", "product")
    if not is_a_token or not sentence.written[mark.start].isalnum():
        return None
    spelled_out = [(mark.value, mark.end)] if mark.kind in ("number", "ordinal") else []
    for text, end in (*_spellings(mark, sentence), *spelled_out):
        size = Mark("size", text, mark.start, end)
        is_labelled = "size" in (_level_at(sentence.before(size, ())), _level_at(sentence.after(size, ())))
        is_known = sentence.written[end - 1].isalnum() and sentence.catalogue.is_size(text)
        is_a_preposition = text == "с" and _level_at(sentence.before(size, ())) != "size"  # «с размером M»
        if is_known and ((is_labelled and not is_a_preposition) or _stands_as_a_size(size, sentence)):
            return size
    return None


def _level_at(mark: Mark) -> str:
    return mark.value if mark.kind == "level" else ""


def _stands_as_a_size(size: Mark, sentence: Sentence) -> bool:
    before, after, text = sentence.before(size, ()), sentence.after(size, ()), size.value
    if before.kind in ("joiner", "or") or sentence.text_of(before) in ("в", "in"):
        before = sentence.before(before, ())
    is_beside_goods = before.kind in _GOODS or after.kind == "colour"
    is_alone = before.kind in ("", "filler", "how_many", "except") and sentence.word_after(size) in _ASKING_IF_ANY
    if text[0].isdecimal() and "x" not in text:
        is_a_quantity = after.kind in _AFTER_A_QUANTITY or after.value in ("units", "orders")
        is_in_the_shop = bool(sentence.catalogue.find("size", text)) and len(text) > 1
        is_short = len(sentence.marks) <= 5 and not sentence.of("if") and sentence.word_before(size).isalpha()
        is_a_fragment = is_in_the_shop and (after.kind == "or" or (is_alone and (is_short or not size.start)))
        return not is_a_quantity and len(text) > 1 and (is_beside_goods or is_a_fragment)
    if text == "с":
        return before.kind in _GOODS and sentence.word_after(size) in _ASKING_IF_ANY
    if text in ("м", "л"):
        return before.kind != "number" and (is_beside_goods or is_alone or after.kind in (*MODELS, "or"))
    return sentence.word_before(size) not in ("'", "’", "&") and (
        len(text) > 1 or is_beside_goods or is_alone or not "".join(sentence.words).isascii()
    )


def _sibling_at(mark: Mark, sentence: Sentence) -> Mark | None:
    """The second name of «платье миди или макси» borrows its noun."""
    tie = sentence.before(mark, ())
    first = sentence.before(tie, ())
    if mark.kind != "word" or tie.kind not in ("or", "joiner") or first.kind != "product" or " " not in first.value:
        return None
    name = f"{first.value.split()[0]} {sentence.written[mark.start]}"
    return (
        mark._replace(kind="product", value=name)
        if sentence.catalogue.index("product").holding(name.split(), loosely=False)
        else None
    )


def _reason_at(mark: Mark, sentence: Sentence) -> Mark | None:
    """«Сколько взяли за утилизацию»."""
    word = sentence.written[mark.start]
    if mark.kind != "word" or sentence.word_before(mark) not in ("за", "на", "for", "on") or len(word) < 5:
        return None
    is_a_charge = "fees" in sentence.values("metric") or "fines" in sentence.values("metric")
    is_known = (is_a_charge or not is_an_everyday_word(word)) and sentence.catalogue.find("reason", word, every=True)
    return mark._replace(kind="reason", value=word) if is_known else None
