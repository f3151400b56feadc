"""Works out which column of a sales table holds which field."""

import re

from bot.files.choices import REFUND_ROW, RETURNED_SALE, SALE_ROW
from bot.files.meaning.goods import MOST_ANSWERS, find_goods, require_goods
from bot.files.meaning.leftovers import ask_about_leftovers
from bot.files.meaning.money import find_money
from bot.files.meaning.outlays import find_outlays
from bot.files.meaning.quantities import find_quantity
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.reading.amounts import CURRENCY_CODES
from bot.files.reading.cells import FLAGS
from bot.files.reading.dates import first_of_month
from bot.files.refusals import Question, Refused, Unsettled
from bot.files.statuses import DOCUMENT, is_about_a_return, is_stage, row_kind, status_code, taking_back
from bot.shop.stored import STATUS_CODES
from bot.shop.word_forms import fold

_FEW_WORDS = 10  # a column of remarks has many more
_CAME_BACK = re.compile(r"returned|refunded|возвращен[оа]?")
_SHORT_FOR_A_RETURN = {"ret", "rtn", "retn", "возвр", "возвр.", "сторно"}
_PAIRS_OF_KINDS = ({"s", "r"}, {"п", "в"}, {"приход", "расход"}, {"in", "out"}, {"debit", "credit"}, {"buy", "sell"})


def find_sales_fields(sample: Sample) -> None:
    find_date(sample)
    find_order(sample)
    find_goods(sample)
    if _has_documents(sample) and _has_goods_under_documents(sample.fields["kind"]) and not sample.first_of("name"):
        sample.take("name", [sample.fields["kind"]])
    _find_fate(sample)
    require_date(sample)
    require_goods(sample)
    find_quantity(sample)
    find_money(sample)
    find_outlays(sample)
    for field in ("customer", "channel", "coupon", "currency", "barcode", "size", "colour", "brand"):
        sample.take(field, sample.with_role(field))
    sample.take("currency", (column for column in sample.with_role("", sure=None) if _names_currencies(column)))
    sample.take("region", (column for column in sample.with_role("region") if not column.is_numeric))
    ask_about_leftovers(sample)


def _names_currencies(column: SampleColumn) -> bool:
    words = set(column.words) - {""}
    return not words.isdisjoint(CURRENCY_CODES) and all(len(word) == 3 and word.isalpha() for word in words)


def find_date(sample: Sample) -> None:
    named = sample.with_role("date")
    times = sample.with_role("time")
    sample.take("date", (column for column in (*named, *times) if column.is_dates))
    if documents := [column for column in sample.free() if _names_documents(column)]:
        sample.take("kind", documents)
    if not documents and len(dated := _dated(sample)) == 1:
        sample.take("date", dated)
    sample.take("date", named if not _dated(sample) else ())
    sample.take("time", (column for column in sample.with_role("time") if column.is_clock))


def months_in(sample: Sample) -> list[SampleColumn]:
    columns = sample.with_role("date", "other_date")
    return [column for column in columns if column.looks(lambda cell: first_of_month(cell) is not None)]


def is_dated(sample: Sample) -> bool:
    return bool(sample.first_of("date") or _dated(sample) or _has_documents(sample))


def require_date(sample: Sample) -> None:
    if "date" in sample.fields or _has_documents(sample):
        return
    if not (dated := _dated(sample)):
        raise Refused("no_date", file=sample.grid.name)
    raise Unsettled(sample.grid.name, Question("date", [column.offered_as("date") for column in dated[:MOST_ANSWERS]]))


def _dated(sample: Sample) -> list[SampleColumn]:
    """A number may be a date to a spreadsheet, so it counts only under a header that says so."""
    columns = sample.with_role("date", "other_date", "return_date", "", "quantity", "paid", sure=None)
    columns = [column for column in columns if "other" not in column.guess.ideas]
    return [column for column in columns if column.is_dates and ("date" in column.guess.ideas or not column.is_numeric)]


def _has_documents(sample: Sample) -> bool:
    return "kind" in sample.fields and _names_documents(sample.fields["kind"])


def _names_documents(column: SampleColumn) -> bool:
    return column.looks_like(DOCUMENT.pattern) or _has_goods_under_documents(column)


def _has_goods_under_documents(column: SampleColumn) -> bool:
    is_headed = any(DOCUMENT.fullmatch(str(cell).strip()) for cell in column.distinct[:1])
    return is_headed and not all(DOCUMENT.fullmatch(str(cell).strip()) for cell in column.distinct)


def find_order(sample: Sample) -> None:
    sample.take("order", (column for column in sample.with_role("order") if column.distinct))
    if not _has_documents(sample):
        others = [*sample.with_role("order", sure=False), *sample.with_role("bare_number", "document")]
        sample.take("order", (column for column in others if _may_number_orders(sample, column)))


def _may_number_orders(sample: Sample, column: SampleColumn) -> bool:
    """A count of the rows begins again in each export, and a product's or a buyer's number comes back on other days."""
    numbers = [number for number in column.numbers if number is not None]
    if not column.looks_like(r".*\d.*") or (
        numbers and numbers == [numbers[0] + n for n in range(len(numbers))] and numbers[0] <= 1
    ):
        return False
    dates = sample.fields["date"].words if "date" in sample.fields else column.words
    return 10 * len(set(column.words)) >= 9 * len(set(zip(column.words, dates, strict=True)))


def _find_fate(sample: Sample) -> None:
    """The columns that say whether a row is a sale that counts."""
    unnamed = [c for c in sample.with_role("bare_type", "event", "document", "", "region", sure=None) if c.is_text]
    sample.take(
        "kind", [*(column for column in sample.with_role("kind") if column.is_text), *filter(_tells_kinds, unnamed)]
    )
    statuses = [
        *sample.with_role("status"),
        *(column for column in sample.with_role("second_status") if not column.is_numeric),
        *(column for column in sample.with_role("status", sure=False) if any(map(is_stage, set(column.words)))),
        *(column for column in unnamed if column in sample.free() and _tells_stages(column)),
    ]
    sample.take("status", statuses)
    sample.take("second_status", (column for column in statuses if column in sample.free()))
    sample.take("second_status", (column for column in sample.with_role("paid") if _tells_payment(column)))
    for field in ("cancelled", "returned_units", "refunded"):
        sample.take(field, sample.with_role(field))
    _find_returned(sample)
    if not sample.first_of("kind", "status", "second_status", "cancelled", "returned", "returned_units", "refunded"):
        sample.take("remark", (c for c in sample.with_role("remark") if any(map(taking_back, set(c.words)))))


def _tells_kinds(column: SampleColumn) -> bool:
    words = set(column.words) - {""}
    kinds = {row_kind(word) for word in words}
    if len(words) > _FEW_WORDS or any(is_stage(word) or _CAME_BACK.fullmatch(word) for word in words):
        return False
    is_headed_so = column.guess.role in ("bare_type", "event", "document")
    if is_headed_so and (SALE_ROW in kinds or any(pair <= words for pair in _PAIRS_OF_KINDS)):
        return True
    return REFUND_ROW in kinds or (SALE_ROW in kinds and not words.isdisjoint(_SHORT_FOR_A_RETURN))


def _tells_stages(column: SampleColumn) -> bool:
    """A column that says "cancelled" or "returned" is never left unused, whatever its header."""
    words = set(column.words) - {""}
    stages = [word for word in words if is_stage(word) or _CAME_BACK.fullmatch(word)]
    takes_back = any(_CAME_BACK.fullmatch(word) or status_code(word) == STATUS_CODES["cancelled"] for word in stages)
    return len(words) <= _FEW_WORDS and takes_back


def _tells_payment(column: SampleColumn) -> bool:
    """«Оплата» may as well hold the sum, or the way of paying."""
    words = set(column.words) - {""}
    return bool(words) and (words <= {*FLAGS[True], *FLAGS[False]} or all(map(is_stage, words)))


def _find_returned(sample: Sample) -> None:
    for column in sample.with_role("returned", "return_date"):
        if column.is_numeric and max(column.nonzero, default=0) > 1 and not column.is_dates:
            if sample.first_of("returned_units", "refunded"):
                continue
            answers = (column.read_as("returned_units"), column.read_as("refunded"), column.ignored())
            details: dict[str, object] = {"column": column.title, "cells": column.examples()}
            raise Unsettled(sample.grid.name, Question("returned", answers, details, weighs_answers=True))
        if not sample.first_of("returned_units", "refunded"):
            sample.take("returned", [column])


def implied_statuses(sample: Sample) -> dict[str, str]:
    """The words that mean nothing alone, and that this table explains."""
    meanings = _returned_statuses(sample)
    if (kind := sample.fields.get("kind")) and ("возврат прихода" in kind.words or "расчета" in fold(kind.title)):
        meanings["приход"] = SALE_ROW  # to a till; to a warehouse it is goods bought
    if (payment := sample.fields.get("second_status")) and payment.guess.role == "paid":
        if_paid = "paid" if "status" in sample.fields else "delivered"
        meanings |= {word: if_paid for word in FLAGS[True] if word in payment.words}
        meanings |= {word: "new" for word in FLAGS[False] if word in payment.words}
    return meanings


def _returned_statuses(sample: Sample) -> dict[str, str]:
    """Among statuses such as "cancelled" and "shipped", "returned" is what became of a sale.

    Where the order also has that product as a sale, the row is the refund of that sale.
    """
    order, goods = sample.fields.get("order"), sample.first_of("sku", "name")
    meanings = {}
    for column in filter(None, (sample.fields.get("status"), sample.fields.get("second_status"))):
        words = set(column.words)
        keys = list(zip(order.words if order else range(len(column.words)), (goods or column).words, strict=True))
        sold = {key for key, word in zip(keys, column.words, strict=True) if not is_about_a_return(word)}
        for word in filter(is_about_a_return, words):
            repeats = [key in sold for key, other in zip(keys, column.words, strict=True) if other == word]
            if all(repeats) and (word == "возврат" or _CAME_BACK.fullmatch(word)):
                meanings[word] = REFUND_ROW
            elif 10 * sum(repeats) <= len(repeats) and _CAME_BACK.fullmatch(word) and any(map(is_stage, words)):
                meanings[word] = RETURNED_SALE
    return meanings
