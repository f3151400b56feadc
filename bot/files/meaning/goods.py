"""Finds the columns that tell the product, and keeps a buyer's name from being taken for one."""

import re

from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.reading.columns import header_key
from bot.files.refusals import Answer, Question, Unsettled

_OF_A_BUYER = {"customer", "person", "email", "phone", "contact"}
_CONTACT = r"\S+@\S+|@\w+|\+\d[\d ()-]{8,}|8[ (-]+\d{3}[\d ()-]{7,}"
_NAME_PART = r"[A-ZА-ЯЁ](?:[a-zа-яё'-]+|\.)"
_FULL_NAME = rf"{_NAME_PART}(?: ?{_NAME_PART}){{1,2}}"
_WITH_A_SURNAME = rf"(?=.*(?:[оеё]ва?|ина?|ский|ская|енко)\b){_FULL_NAME}"
_SURELY_A_BUYER = re.compile(
    r"(?:ип|ооо|оао|зао|ао|тоо|mrs?)\b.*|.* (?:llc|ltd|inc|gmbh)\.?"  # a legal form or a title
    r"|\w+ \w\. ?\w\.?|(?:\w+ ){1,2}\w+(?:вич|ьич|вна|чна)(?: \w+)?"  # initials or a patronymic
)
_NAME_AND_MORE = re.compile(r"(?:товар|назван|наименован|product|item|name)\w* ?(?:[,/(+&]|и |and )", re.I)
MOST_ANSWERS = 8


def find_goods(sample: Sample) -> None:
    sample.take("sku", sample.with_role("sku"))
    sample.take("name", sample.with_role("name"))
    if not sample.first_of("sku", "name"):
        sample.take("name", (c for c in sample.with_role("size", "colour") if _NAME_AND_MORE.match(c.title)))
    if not sample.first_of("sku", "name"):
        sample.take("sku", sample.with_role("barcode"))
    doubtful = [*sample.with_role("bare_name"), *sample.with_role("name", "bare_name", sure=False)]
    if sample.wants("name"):
        sample.take("name", (column for column in doubtful if _names_goods(sample, column)))
    sample.take("category", sample.with_role("category"))
    if not sample.first_of("sku", "name"):
        sample.take("sku", sample.with_role("sku", sure=False))


def require_goods(sample: Sample) -> None:
    """Where only a category is given, it stands for the product."""
    if sample.first_of("sku", "name") or "product" in sample.choices.lacking:
        return
    named = sample.with_role("name", "bare_name", sure=None)
    if "category" in sample.fields and not named:
        sample.fields["name"] = sample.fields["category"]
        return
    texts = [*named, *(column for column in sample.with_role("", "bare_type", sure=None) if column.is_text)]
    answers = [column.offered_as("name") for column in texts[:MOST_ANSWERS]]
    raise Unsettled(sample.grid.name, Question("name", [*answers, Answer("no_product", ("--without=product",))]))


def _names_goods(sample: Sample, column: SampleColumn) -> bool:
    """A bare "Name" may be the buyer's. A product's goes with its code or price, and a buyer's with the order."""
    if column.guess.ideas == {"description"} and column.guess.is_sure:
        return True
    if 3 * sum(_SURELY_A_BUYER.fullmatch(word) is not None for word in set(column.words)) > len(column.distinct):
        return False
    code = sample.fields.get("sku")
    with_code = _goes_with(column, code) if code else None
    if with_code and len(column.distinct) > 1:
        return True
    if with_code is False and not _stands_after(column, code):
        return False
    if _differs_within_orders(sample, column) or (code is None and _goes_with_price(sample, column)):
        return True
    return column.guess.is_sure and _seems_to_name_goods(sample, column, code)


def _seems_to_name_goods(sample: Sample, column: SampleColumn, code: SampleColumn | None) -> bool:
    """Where the rows prove nothing. A product that has a code loses little by going without its name."""
    if "date" not in {other.guess.role for other in sample.columns}:
        return not _has_contacts(sample)
    if _has_contacts(sample):
        has_a_buyer = any(header_key(other.title) in ("customer", "покупатель", "клиент") for other in sample.columns)
        return has_a_buyer and _stands_after(column, code) and not column.looks_like(_FULL_NAME)
    if _stands_after(column, code):
        return not column.looks_like(_WITH_A_SURNAME)
    is_of_a_thing = header_key(column.title) != "name"  # «Наименование» is rarely said of a person
    if code is None:
        return is_of_a_thing or not column.looks_like(_FULL_NAME)
    return not column.looks_like(_FULL_NAME if is_of_a_thing else f"{_FULL_NAME}|{_NAME_PART}")


def _stands_after(column: SampleColumn, code: SampleColumn | None) -> bool:
    return code is not None and column.place == code.place + 1


def _goes_with(column: SampleColumn, key: SampleColumn) -> bool | None:
    """Whether rows with the same key have the same cell. None where no key comes twice."""
    first: dict[str, str] = {}
    repeats = []
    for key_word, word in zip(key.words, column.words, strict=True):
        if key_word in first and word:
            repeats.append(first[key_word] == word)
        elif key_word and word:
            first[key_word] = word
    return 5 * sum(repeats) >= 4 * len(repeats) if repeats else None


def _goes_with_price(sample: Sample, column: SampleColumn) -> bool:
    prices = sample.with_role("price")
    repeats_often = 3 * len(column.distinct) <= len(column.cells)
    return bool(prices and repeats_often and len(prices[0].distinct) > 1 and _goes_with(prices[0], column))


def _differs_within_orders(sample: Sample, column: SampleColumn) -> bool:
    orders = sample.rows_by("order")
    return 2 * sum(len({column.words[row] for row in rows} - {""}) > 1 for rows in orders) > len(orders)


def _has_contacts(sample: Sample) -> bool:
    return any(
        (column.guess.ideas & _OF_A_BUYER and header_key(column.title) != "customer") or column.looks_like(_CONTACT)
        for column in sample.columns
    )
