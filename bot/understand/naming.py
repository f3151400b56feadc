"""Finds the names of goods, channels, places, regions and coupons, even where they are also words."""

import re
from collections.abc import Iterable, Sequence

from bot.shop.catalogue import Catalogue
from bot.shop.word_forms import fold, forms, words_of
from bot.understand.spelling import is_an_everyday_word, is_in_the_lexicon
from bot.words.lexicon import Mark, Token, lexicon

LONGEST_NAME = 12
_LOOKED_AT = 50  # of the names that hold a word
_KINDS = ("channel", "category", "brand", "region", "place", "coupon", "product")
_QUOTES = '«»"“”„'
_POINTING = ("по", "для", "без", "кроме", "у", "с", "от", "на", "там", "of", "for")
_LIKE_A_CODE = re.compile(r"(?=[\w-]*\d)[^\W\d_][^\W_]*(?:-[^\W_]+)*")
_GENERIC = ("магазин", "shop", "store", "товар", "product")


def with_letter_codes(question: str, catalogue: Catalogue) -> str:
    """Quotes a one-letter code, which would otherwise pass for the article "a" or for «в»."""
    is_russian = bool(re.search("[а-я]", question, re.I))

    def quoted(match: re.Match[str]) -> str:
        letter, inside = match[0], question[: match.start()].rstrip()[-1:].isalnum()
        ends = not question[match.end() :].strip(" ?!.") and (letter.isupper() or letter.isascii())
        is_code = (letter.isupper() and inside and not question.isupper()) or (is_russian and letter.isascii()) or ends
        return f"«{letter}»" if is_code and catalogue.coded(letter) else letter

    question = re.sub(r"(?i)\b[aа][ ,/-]+[bбв][ ,/-]+(?:(?:и|and) )?[cсв]\b", "abc", question)
    return re.sub(r"(?<![\w'’«“\"-])[^\W\d_](?![\w'’-])", quoted, question)


def is_a_name(word: str, catalogue: Catalogue) -> bool:
    """Such a word is no slip, however close it comes to another."""
    return word.isalpha() and not is_in_the_lexicon(word) and catalogue.has_word(word, False)


def name_at(
    text: str, tokens: Sequence[Token], start: int, catalogue: Catalogue, rival: Mark | None, words: Sequence[str]
) -> Mark | None:
    """`rival` is the grammar's own reading here. A name beats it by being longer, quoted, labelled or pointed at."""
    label = _label_before(words, start)
    if tokens[start].text in _QUOTES:
        return _quoted(text, tokens, start, catalogue, label)
    if not tokens[start].text.isalnum():
        return None
    shortest = start + 1 if rival is None or _may_yield(rival, words, label) else rival.end + 1
    last = min(len(tokens), start + LONGEST_NAME)
    for end in range(last, shortest - 1, -1):
        if code := _code_in(text[tokens[start].start : tokens[end - 1].end], catalogue, label):
            return Mark("product", code, start, end)
    if rival is None and (coded := _by_the_start_of_codes(text, tokens, start, catalogue)):
        return coded
    if rival and rival.kind in ("filler", "number", "joiner", "with") and not label and len(words[start]) < 4:
        return _whole_name(tokens, start, max(shortest, start + 2), last, catalogue)
    for end in range(_reach(tokens, start, last, catalogue), shortest - 1, -1):
        run = [token.text for token in tokens[start:end] if token.text.isalnum()]
        if _can_end_a_name(tokens[end - 1].text) and (
            found := _best(run, catalogue, label, _is_strict(run, rival, label))
        ):
            return Mark(*found, start, end)
    return None


def _code_in(spelled: str, catalogue: Catalogue, label: str | None) -> str | None:
    if not 1 < len(spelled) <= catalogue.longest_code or (spelled.isdecimal() and label != "product"):
        return None
    is_a_word = catalogue.index("category").spelled([spelled]) or (
        catalogue.has_variants and catalogue.is_size(spelled)
    )
    return _as_coded(spelled, catalogue) if label == "product" or not is_a_word else None


def _by_the_start_of_codes(text: str, tokens: Sequence[Token], start: int, catalogue: Catalogue) -> Mark | None:
    """Only where the codes that begin so are those of one model, or of one colour of it."""
    spelled = _LIKE_A_CODE.match(text, tokens[start].start)
    if not spelled or not (variants := catalogue.codes.under(spelled[0])):
        return None
    first = catalogue.variants.row(variants[0], named=True)
    model, colour = catalogue.products[first["product"]].name, catalogue.names["colour"].get(first["colour"], "")
    end = next(place for place, token in enumerate(tokens, 1) if token.end == spelled.end())
    names = (
        name for name in (model, f"{model} {colour}") if [*catalogue.find("variant", name, every=True)] == variants
    )
    return next((Mark("product", name, start, end) for name in names), None)


def _as_coded(text: str, catalogue: Catalogue) -> str | None:
    """A model's own code in its stored spelling. A variant's code stays, or it would stand for the whole model."""
    product = catalogue.coded(text) if catalogue.is_code(text) else None
    if product is None:
        return None
    return product.sku if fold(product.sku) == text else text


def _label_before(words: Sequence[str], start: int) -> str | None:
    """«Товар Май», «категория Хранение». «Товары мая» are May's goods."""
    mark = lexicon("questions").at(words, start - 1) if start else None
    is_label = mark and mark.kind == "level" and mark.end == start and mark.value in _KINDS
    return mark.value if is_label and mark and not words[start - 1].endswith(("ы", "ов", "ии", "s")) else None


def _may_yield(rival: Mark, words: Sequence[str], label: str | None) -> bool:
    if rival.end > rival.start + 1:
        return False
    if label:
        return rival.kind != "period" or words[rival.start] in ("май", "март", "август", "may")
    if rival.kind == "address":
        return rival.start > 0 and words[rival.start - 1] not in (",", "привет", "спасибо", "эй")
    # «Выручка по корзинам» is about the baskets on sale, and not about the shopping cart.
    is_pointed_at = rival.start > 0 and words[rival.start - 1] in _POINTING
    return rival.kind in ("topic", "expense") and (is_pointed_at or rival.value == "carts")


def _is_strict(run: Sequence[str], rival: Mark | None, label: str | None) -> bool:
    """Everyday words are a name only where they are all of one, or begin one."""
    return (rival is not None and not label) or all(map(is_an_everyday_word, run))


def _reach(tokens: Sequence[Token], start: int, last: int, catalogue: Catalogue) -> int:
    """How far the words from here could all belong to some name."""
    for end in range(start, last):
        word = tokens[end].text
        if word in ",?!;" or (word.isalnum() and not catalogue.has_word(word, not is_in_the_lexicon(word))):
            return end
    return last


def _can_end_a_name(word: str) -> bool:
    mark = lexicon("questions").at([word], 0)
    return word.isalnum() and not (mark and mark.kind in ("filler", "joiner", "with", "except", "sign", "or"))


def _quoted(text: str, tokens: Sequence[Token], start: int, catalogue: Catalogue, label: str | None) -> Mark | None:
    closings = [
        place for place in range(start + 2, min(len(tokens), start + 3 * LONGEST_NAME)) if tokens[place].text in _QUOTES
    ]
    for end in closings[:3]:
        inside = text[tokens[start].end : tokens[end].start].strip()
        if label in (None, "product") and (code := _as_coded(inside, catalogue)):
            return Mark("product", code, start, end + 1)
        if found := _best(words_of(inside), catalogue, label, is_strict=False):
            return Mark(*found, start, end + 1)
    return None


def _whole_name(tokens: Sequence[Token], start: int, shortest: int, last: int, catalogue: Catalogue) -> Mark | None:
    for end in range(last, shortest - 1, -1):
        run = [token.text for token in tokens[start:end] if token.text.isalnum()]
        is_spelled = tokens[end - 1].text.isalnum() and any(catalogue.index(kind).spelled(run) for kind in _KINDS)
        if is_spelled and (found := _best(run, catalogue, None, is_strict=False)):
            return Mark(*found, start, end)
    return None


def _best(run: Sequence[str], catalogue: Catalogue, label: str | None, is_strict: bool) -> tuple[str, str] | None:
    """A whole name beats a part of one, and any spelling beats a slip. A category beats a product unless told."""
    if not run or (len(run) == 1 and (run[0].isdecimal() or not forms(run[0]).isdisjoint(_GENERIC))):
        return None
    for loosely in (False,) if is_strict else (False, True):
        found = {kind: catalogue.index(kind).matching(run, loosely=loosely) for kind in _KINDS}
        if found["product"] and _holds_a_trait(run, found["product"], catalogue):
            found["product"] = set()
        if found["category"] and label != "category" and _names_goods_better(run, found["category"], catalogue):
            found["category"] = set()
        whole = [kind for kind in _KINDS if catalogue.index(kind).whole(found[kind], len(run))]
        partial = [kind for kind in ("product", *_KINDS[:-1]) if found[kind]]
        if all(map(is_an_everyday_word, run)):
            partial = [kind for kind in partial if kind != "place"]  # «склад» is no name of «Склад Коледино»
        if label != "coupon" and not run[0].isascii() and not any(map(str.isdecimal, run)):
            # «Другая» is not the coupon DRUG15, nor «полки» POLKA10.
            partial = [kind for kind in partial if kind != "coupon"]
            whole = [kind for kind in whole if kind != "coupon" or catalogue.index(kind).spelled(run)]
        if is_strict and len(run) == 1:
            partial = [kind for kind in partial if _begins_a_name(run[0], kind, found[kind], catalogue)]
        for kind in sorted((*whole, *partial), key=lambda kind: kind != label):
            # A product keeps the owner's words, which stand for every listing that holds them.
            is_one = len(found[kind]) == 1 and kind != "product"
            return kind, (is_one and catalogue.names[kind][min(found[kind])]) or " ".join(run)
    return None


def _holds_a_trait(run: Sequence[str], keys: set[int], catalogue: Catalogue) -> bool:
    """In «кардиган бежевый, размер M» only the first word is the model's, though a channel's name has them all."""
    labels = [word for word in run if word.startswith(("размер", "цвет", "size", "colo"))]
    traits = [word for word in run if catalogue.has_variants and (catalogue.is_colour(word) or catalogue.is_size(word))]
    return not all(_is_in_their_names(word, keys, catalogue) for word in (*labels, *(traits if run[1:] else ())))


def _is_in_their_names(word: str, keys: Iterable[int], catalogue: Catalogue) -> bool:
    spellings = forms(word)
    return any(not spellings.isdisjoint(words_of(catalogue.products[key].name)) for key in sorted(keys)[:_LOOKED_AT])


def _names_goods_better(run: Sequence[str], categories: set[int], catalogue: Catalogue) -> bool:
    """«Кардиганы» is a category on one channel and only a name on the others, or a category of one model."""
    named = catalogue.index("product").holding(run, loosely=False)
    theirs = {catalogue.products[key].category for key in named}
    if not named or not theirs <= {0, *categories}:
        return False
    members = catalogue.variants.filter(catalogue.variants["category"].is_in(list(categories)))["product"]
    return {*members.unique()} <= named and (0 in theirs or len(named) == 1)


def _begins_a_name(word: str, kind: str, keys: set[int], catalogue: Catalogue) -> bool:
    """A Russian name begins with its noun. An adjective or an English word there says little."""
    if word.isascii() or re.search("(?:[ыио]й|ая|[ыо]е|[ыи]х|ую|ого)$", word):
        return False
    spellings = forms(word)
    return any(not spellings.isdisjoint(words_of(catalogue.names[kind][key])[:1]) for key in sorted(keys)[:_LOOKED_AT])
