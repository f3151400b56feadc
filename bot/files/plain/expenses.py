"""Expenses: the owner's own, and fees that no sales file holds."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from itertools import accumulate, chain, islice
from operator import add
from typing import Annotated, Any

from bot.files.choices import FEE_ROW, SKIPPED_ROW, STOCK_BOUGHT, TAX_PAID
from bot.files.expense_kinds import counted_elsewhere, expense_kind, is_usual_expense
from bot.files.facts import Expense
from bot.files.layout import Layout
from bot.files.reading.checks import needed
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet
from bot.files.reading.totals import is_totals_label, may_be_totals_label
from bot.files.refusals import Answer, NoData, Question, Refused, Unsettled
from bot.shop.stored import DAY, day_number

INCOME = ("доход", "приход", "поступление", "income")
_WORDS = {"stock_bought": STOCK_BOUGHT, "tax_paid": TAX_PAID}
_NO_EXPENSE = re.compile(
    r"(?:чистая |валовая |net |gross )?(?:выручк|прибыл|доход|приход|"
    r"продажи$|оборот|марж|остат|сальдо|баланс|revenue|sales$|profit|income|balance)",
    re.I,
)
_OF_A_GROUP = re.compile("расход|затрат|постоянн|переменн|expenses|costs|fixed|variable", re.I)
_LARGEST_GROUP = 50
_UNIT = re.compile(r"[ ,(]+(?:в )?(?:(?:тыс|млн|руб|р|rub|usd|eur)\b|[₽$€£]).*", re.I)


class Row:
    date: Annotated[int | None, Column("day_or_month")]
    expense: Annotated[str, Column("text")]
    amount: Annotated[int | None, Column("money")]
    income: Annotated[int | None, Column("money")]
    channel: Annotated[str, Column("label")]
    sku: Annotated[str, Column("code")]
    name: Annotated[str, Column("text")]
    kind: Annotated[str, Column("word")]
    currency: Annotated[str, Column("currency")]


def _expense(sheet: Sheet, at: int | None, name: str, amount: int, channel: str = "", sku: str = "") -> Expense:
    at, channel = needed(at, "date"), channel or sheet.choices.channel or ""
    return Expense(at=at, name=name, kind=expense_kind(name), amount=amount, channel=channel, sku=sku)


def _listed(sheet: Sheet) -> Iterator[Expense]:
    def expense(row: Row) -> Expense:
        if is_totals_label(row.expense):
            raise NoData("totals")
        if row.kind in INCOME or (row.income and not row.amount):
            raise NoData("income")
        name, amount = needed(row.expense, "expense"), needed(row.amount, "amount")
        return _expense(sheet, row.date, name, amount, row.channel, row.sku or row.name)

    return _as_spent(list(sheet.each(expense)), sheet)


def _in_columns(sheet: Sheet) -> Iterator[Expense]:
    names = {field: _UNIT.sub("", sheet.title_of(field)) for field in sheet.places if field != "date"}

    def expenses(row: Any) -> list[Expense]:
        amounts = ((name, getattr(row, field)) for field, name in names.items())
        return [_expense(sheet, row.date, name, amount) for name, amount in amounts if amount is not None]

    return _as_spent(list(chain.from_iterable(sheet.each(expenses))), sheet)


def _by_months(months: dict[str, date], sheet: Sheet) -> Iterator[Expense]:
    def figures(row: Any) -> tuple[str, list[int | None]]:
        amounts = [getattr(row, field) for field in months]
        if all(amount is None for amount in amounts):
            raise NoData("remarks")
        if may_be_totals_label(row.expense) or not row.expense:
            raise NoData("totals")
        if _NO_EXPENSE.match(row.expense):
            raise NoData("income")
        return row.expense, amounts

    rows = list(sheet.each(figures))
    totals = _totals_among([[amount or 0 for amount in amounts] for _, amounts in rows], [name for name, _ in rows])
    sheet.remarks.skipped["totals"] += len(totals)
    expenses = [
        _expense(sheet, day_number(month) * DAY, name, amount)
        for place, (name, amounts) in enumerate(rows)
        for month, amount in zip(months.values(), amounts, strict=True)
        if amount is not None and place not in totals
    ]
    return _as_spent(expenses, sheet)


def _totals_among(rows: list[list[int]], names: list[str]) -> set[int]:
    """The rows that head or close a group under a name such as «Постоянные», and are its sum in every month."""

    def sums_up(total: list[int], group: Iterable[list[int]]) -> bool:
        sums = accumulate(group, lambda so_far, row: list(map(add, so_far, row)))
        return any(so_far == total for so_far in islice(sums, 1, None))

    def is_a_total(place: int) -> bool:
        below, above = rows[place + 1 : place + _LARGEST_GROUP], rows[max(0, place - _LARGEST_GROUP) : place]
        is_named_so = _OF_A_GROUP.search(names[place]) or len(set(rows[place]) - {0}) > 1
        return bool(is_named_so) and (sums_up(rows[place], below) or sums_up(rows[place], reversed(above)))

    return set(filter(is_a_total, range(len(rows))))


def _as_spent(expenses: list[Expense], sheet: Sheet) -> Iterator[Expense]:
    """A bank writes what is spent with a minus, and then what has none is income."""
    minus = [expense.name for expense in expenses if expense.amount < 0]
    plus = {expense.name for expense in expenses if expense.amount > 0}
    if not plus:
        return _counted_once([expense._replace(amount=-expense.amount) for expense in expenses], sheet)
    # A minus may as well be money given back, but hardly of rent that was never paid.
    if 2 * len(minus) > len(expenses) or any(map(is_usual_expense, set(minus) - plus)):
        raise Refused("mixed_signs", file=sheet.grid.name)
    return _counted_once(expenses, sheet)


def _counted_once(expenses: list[Expense], sheet: Sheet) -> Iterator[Expense]:
    kinds = {name: counted_elsewhere(name) for name in dict.fromkeys(expense.name for expense in expenses)}
    told = {kind: sheet.choices.statuses.get(word) for kind, word in _WORDS.items() if kind in kinds.values()}
    kept = [expense for expense in expenses if told.get(kinds[expense.name] or "") != SKIPPED_ROW]
    if kind := next((kind for kind, meaning in told.items() if not meaning), None):
        total, own = (sum(one.amount for one in kept if wanted in (None, kinds[one.name])) for wanted in (None, kind))
        answers = [
            Answer(label, (f"--status={_WORDS[kind]}={meaning}",), total=sum_, total_text="expenses_total")
            for label, meaning, sum_ in (("no_expense", SKIPPED_ROW, total - own), ("an_expense", FEE_ROW, total))
        ]
        names = [name[:60] for name in kinds if kinds[name] == kind]
        raise Unsettled(sheet.grid.name, Question(kind, answers, {"names": ", ".join(names[:3])}))
    sheet.remarks.skipped["counted_elsewhere"] += len(expenses) - len(kept)
    return iter(kept)


EXPENSES = Layout("expenses", "expenses", Row, _listed)


def wide_layout(fields: Iterable[str]) -> Layout:
    """For a table with a column for each expense."""
    columns = {field: Annotated[int | None, Column("day_or_month" if field == "date" else "money")] for field in fields}
    return Layout("expenses", "expenses", type("WideRow", (), {"__annotations__": columns}), _in_columns)


def monthly_layout(months: dict[str, date]) -> Layout:
    """For a table with a row for each expense, and these fields for its months."""
    columns = dict.fromkeys(months, Annotated[int | None, Column("money")]) | {
        "expense": Annotated[str, Column("text")]
    }
    row = type("MonthlyRow", (), {"__annotations__": columns})
    return Layout("expenses", "expenses", row, partial(_by_months, months), known="Итого; Всего; Total; Среднее")
