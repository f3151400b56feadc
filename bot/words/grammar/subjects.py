"""Finds the products, categories and channels that a question names."""

from collections.abc import Sequence

from bot.shop.catalogue import Catalogue, Names
from bot.words.lexicon import Mark, Token

SUBJECTS = ("product", "category", "channel")
LONGEST_NAME = 12


def spelled_at(text: str, tokens: Sequence[Token], start: int, catalogue: Catalogue, rival: Mark | None) -> Mark | None:
    """A code or a whole name as the catalogue spells it, if it is longer than the grammar's own reading here."""
    shortest = rival.end + 1 if rival else start + 1
    for end in range(min(len(tokens), start + LONGEST_NAME), shortest - 1, -1):
        spelled = text[tokens[start].start : tokens[end - 1].end]
        quoted = spelled[0] in '«"' and spelled[-1] in '»"'
        if product := catalogue.coded(spelled[1:-1] if quoted else spelled):
            is_category = catalogue.category_names.spelled([spelled])
            return None if is_category else Mark("product", product.sku, start, end)
        words = [token.text for token in tokens[start:end] if token.text.isalnum()]
        if len(words) > 1 and spelled[0].isalnum() and spelled[-1].isalnum():
            if found := catalogue.category_names.spelled(words):
                return Mark("category", catalogue.categories[min(found)], start, end)
            if catalogue.product_names.spelled(words):
                return _subject(words, catalogue, "product", start, end)
    return None


def mark_subjects(marks: list[Mark], words: Sequence[str], catalogue: Catalogue) -> list[Mark]:
    """Turns unknown words into names, with any neighbours that belong to the same name («набор для чая»)."""
    done: list[Mark] = []
    # A category has no price, so beside «сколько стоит» a name is a product's.
    usual = "product" if any(mark.kind == "metric" and mark.value in ("price", "stock") for mark in marks) else None
    index = 0
    while index < len(marks):
        mark, named = marks[index], None
        told = next((before.value for before in done[-2:] if before.kind == "level"), usual)
        after_label = bool(mark.start) and words[mark.start - 1].startswith(("артикул", "sku", "товар", "product"))
        if mark.kind == "number" and after_label and (product := catalogue.coded(mark.value)):
            named = mark._replace(kind="product", value=product.sku)
        elif mark.kind == "unknown":
            for last in range(min(len(marks), index + LONGEST_NAME) - 1, index - 1, -1):
                run = marks[index : last + 1]
                can_end = run[-1].kind in ("unknown", "number", "metric")  # «плетёных корзин»
                if can_end and not any(m.kind in ("period", "beyond") for m in run):
                    spelled = [word for word in words[mark.start : run[-1].end] if word.isalnum()]
                    if named := _subject(spelled, catalogue, told, mark.start, run[-1].end):
                        index = last
                        break
        done.append(named or mark)
        index += 1
    return done


def _subject(words: list[str], catalogue: Catalogue, told: str | None, start: int, end: int) -> Mark | None:
    """A whole name beats a part of one, and any spelling beats a typo; a category beats a product unless told."""
    indexes: dict[str, Names] = {
        "channel": catalogue.channel_names,
        "category": catalogue.category_names,
        "product": catalogue.product_names,
    }
    for typos in (False, True):
        found = {kind: indexes[kind].matching(words, typos=typos) for kind in indexes}
        whole = [kind for kind in indexes if any(len(indexes[kind].words[key]) <= len(words) for key in found[kind])]
        partial = [kind for kind in ("product", "category", "channel") if found[kind]]
        for kind in sorted((*whole, *partial), key=lambda kind: kind != told):
            if len(found[kind]) > 1:
                return Mark(kind, " ".join(words), start, end)
            (key,) = found[kind]
            if kind == "product":
                return Mark(kind, catalogue.products[key].sku, start, end)
            return Mark(kind, (catalogue.categories if kind == "category" else catalogue.channels)[key], start, end)
    return None
