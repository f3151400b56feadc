"""A column of a sales table whose header is only partly understood, and would change the revenue if it were read."""

import re

from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.reading.cells import FLAGS
from bot.files.refusals import Answer, Question, Unsettled
from bot.shop.word_forms import fold

_CANCELS = re.compile(r"отмен|\bотказ|cancel")
_RETURNS = re.compile(r"возврат(?!н)|\bвернул|refund(?!able)|return(?!ing|able)")
_DISCOUNTS = re.compile(r"скидк|discount")
_OF_TERMS = re.compile(r"услови|срок|можно|правил|карт[аы]$|\bкод|номер|policy|eligib|days|window|code|\bid\b|card$")
_RETURNED = ("returned", "returned_units", "refunded")
_ALLOW_FOR_DISCOUNTS = (
    *("amount", "net_price", "order_total"),
    *("discount", "unit_discount", "order_discount", "discount_percent", "discount_share"),
)


def ask_about_leftovers(sample: Sample) -> None:
    for column in sample.free():
        says_something = not set(column.words) <= {"", "0.0", *FLAGS[False]}
        if says_something and not _OF_TERMS.search(fold(column.title)) and (answers := _readings(sample, column)):
            details: dict[str, object] = {"column": column.title, "cells": column.examples()}
            question = Question("leftover", [*answers, column.ignored()], details, weighs_answers=True)
            raise Unsettled(sample.grid.name, question)


def _readings(sample: Sample, column: SampleColumn) -> list[Answer]:
    title = fold(column.title)
    is_a_mark = column.is_dates or set(column.words) <= {"", *FLAGS[True], *FLAGS[False]}
    tells_fates = sample.first_of("kind", "status", "second_status", "remark", "cancelled", *_RETURNED)
    fields: tuple[str, ...] = ()
    if _DISCOUNTS.search(title):
        if column.is_numeric and not sample.first_of(*_ALLOW_FOR_DISCOUNTS):
            in_percent = ("discount_share",) if max(column.nonzero, default=0) < 1 else ("discount_percent",)
            in_money = () if "percent" in column.guess.ideas else ("discount", "unit_discount")
            fields = (*in_money, *(in_percent if max(column.nonzero, default=0) <= 100 else ()))
    elif _RETURNS.search(title) and not sample.first_of(*_RETURNED) and (is_a_mark or column.is_numeric):
        fields = ("returned",) if is_a_mark else ("returned_units", "refunded")
    elif _CANCELS.search(title) and is_a_mark and not sample.first_of("cancelled", "status"):
        fields = ("cancelled",)
    elif (_CANCELS.search(title) or _RETURNS.search(title)) and column.is_text and not tells_fates:
        fields = ("status",)
    return [column.read_as(field) for field in fields if sample.wants(field)]
