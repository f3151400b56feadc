"""What the name of a sheet or a file, or the title above a table, says of all its rows."""

import re
from functools import cache

from bot.files.expense_kinds import is_usual_expense
from bot.files.goods.asking import GoodsAnswer
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.reading.dates import month_named
from bot.files.refusals import Answer, Question, Refused, Unsettled
from bot.files.statuses import names_returns, names_sales
from bot.shop.word_forms import words_of

OF_EXPENSES = re.compile(r"\b(?:расход(?!н)|затрат|траты|expens|spending)", re.I)
_NO_SALES = re.compile(r"закупк\w+|поступлени\w+|приходы?|поставки|поставщик\w*|списани\w+|suppliers?|procurement")
_LOST = re.compile(r"отмены|отмененные|отказы|cancell?ed|cancellations|брошенные|abandoned")
_FORESEEN = re.compile(r"план|прогноз|бюджет|plan|forecast|budget|targets?")  # «План продаж» holds no sales either
_SCALE = re.compile(r"(?<![\d ]) ?\b(?:тыс\w*|млн)\.? ?(?:руб|р\b|₽)|\bin (?:thousands|millions)\b", re.I)
_IDLE = re.compile(
    r"\d+|за|по|от|г|отчет|список|товаров|ozon|озон|wb|вб|сайт|site|report|export|list|customer|of|items"
)


def holds_returns(sample: Sample) -> bool:
    if sample.said_to_hold:
        return sample.said_to_hold == "returns"
    if sample.with_role("return_date") and not sample.with_role("date"):
        return True
    if any(map(names_returns, (sample.grid.sheet_title, *sample.preamble[:1]))):
        return True
    # A file is named more freely than a sheet, so its name must say nothing else.
    words = [word for word in words_of(sample.file_title) if not _IDLE.fullmatch(word) and not month_named(word)]
    return not sample.grid.is_one_of_several and len(words) == 1 and names_returns(words[0])


def check_holds_sales(sample: Sample) -> None:
    """What the shop bought, spent, planned or lost has the same columns as what it sold."""
    if sample.said_to_hold or "kind" in sample.fields:
        return
    own_title = " ".join((sample.grid.sheet_title, *sample.preamble[:1]))
    is_foreseen = any(map(_FORESEEN.fullmatch, words_of(sample.grid.sheet_title)))
    if is_foreseen or _says_no_sales(own_title, sample):
        raise ask_about_sheet(sample, "no_sales")
    if names_sales(f"{sample.file_title} {own_title}"):
        return
    is_from_suppliers = sample.with_role("supplier") and not sample.first_of("customer", "order", "cost", "line_cost")
    names = sample.fields.get("name")
    is_spent = names and not sample.first_of("order", "sku") and len(names.distinct) > 2 and names_expenses(names)
    if is_from_suppliers or is_spent or _says_no_sales(sample.file_title, sample):
        raise ask_about_sheet(sample, "no_sales")


def check_title_has_no_scale(sample: Sample) -> None:
    """«Расходы, тыс. руб.» above a table does not say which of its columns are in thousands."""
    scale = _SCALE.search("\n".join(sample.preamble))
    if scale and all(column.scale == 1 for column in sample.columns):
        raise Refused("scale_in_title", file=sample.grid.name)


def _says_no_sales(title: str, sample: Sample) -> bool:
    """Where each row has a status, that and not the title says which were cancelled."""
    words = words_of(title)
    is_lost = any(map(_LOST.fullmatch, words)) and not sample.first_of("status", "cancelled")
    return not names_sales(title) and bool(is_lost or OF_EXPENSES.search(title) or any(map(_NO_SALES.fullmatch, words)))


def names_expenses(column: SampleColumn) -> bool:
    return 2 * sum(map(cache(is_usual_expense), column.words)) >= len(column.words)


def ask_about_sheet(sample: Sample, topic: str) -> Unsettled:
    answers = [Answer("sheet_of_sales", (f"--sheet={sample.grid.key}=sales",)), skipping(sample)]
    if topic == "no_sales" and {"name", "amount"} <= sample.fields.keys():
        answers.insert(1, as_expenses(sample))
    if topic == "no_sales" and "quantity" in sample.fields:
        answers.insert(0, GoodsAnswer("purchases", (f"--sheet={sample.grid.key}=purchases",)))
    return Unsettled(sample.grid.name, Question(topic, answers))


def as_expenses(sample: Sample) -> Answer:
    return Answer("expense", (f"--sheet={sample.grid.key}=expenses",))


def skipping(sample: Sample) -> Answer:
    return Answer("skip_sheet", (f"--sheet={sample.grid.key}=skip",))
