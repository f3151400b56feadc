"""Tells which of the plain formats a table is, and finds the fields of those that are not sales."""

from bot.files.goods.meaning import goods_layout
from bot.files.layout import Layout
from bot.files.meaning.money import PRICES, TOTALS, ask_about, unexplained_numbers
from bot.files.meaning.sales import find_date, find_sales_fields, is_dated, months_in, require_date
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.meaning.titles import OF_EXPENSES, names_expenses
from bot.files.plain.events import CARTS, EVENTS, VIEWS
from bot.files.plain.expenses import EXPENSES, INCOME
from bot.files.plain.orders import ORDERS
from bot.files.reading.columns import header_key
from bot.files.refusals import Answer, Question, Refused, Unsettled

_ONE_EACH = Answer("sales_of_one_each", ("--without=quantity",))


def find_fields(sample: Sample) -> Layout:
    """Fills `sample.fields`, or raises the question that stands in the way."""
    if _is_events(sample):
        _find_event_fields(sample)
        return EVENTS
    if label := _expense_label(sample):
        _find_expense_fields(sample, label)
        return EXPENSES
    if layout := goods_layout(sample):
        return layout
    find_sales_fields(sample)
    return ORDERS


def resembles_sales(sample: Sample) -> bool:
    """Whether failing to read it would lose sales. A summary, a pivot or a list of buyers lacks too much for that."""
    has_order, has_goods = _has(sample, "order"), _has(sample, "sku", "name", "bare_name", "barcode")
    has_figures = _has(sample, "quantity", *PRICES, *TOTALS)
    return has_figures and has_order + has_goods + is_dated(sample) + _has(sample, "expense") >= 2


def _has(sample: Sample, *roles: str) -> bool:
    found = [column for column in sample.fields.values() if column.guess.role in roles]
    return bool(found or sample.first_of(*roles) or sample.with_role(*roles))


def _is_events(sample: Sample) -> bool:
    columns = sample.with_role("event", "bare_type", "kind")
    sample.take("event", (column for column in columns if set(column.words) & {*VIEWS, *CARTS}))
    if not _has(sample, "order", *PRICES, *TOTALS):
        sample.take("event", sample.with_role("event"))
    return "event" in sample.fields


def _find_event_fields(sample: Sample) -> None:
    find_date(sample)
    require_date(sample)
    sample.take("sku", sample.with_role("sku"))
    sample.take("count", sample.with_role("quantity", "event"))
    if "sku" not in sample.fields:
        raise Refused("no_code", file=sample.grid.name)


def _expense_label(sample: Sample) -> SampleColumn | None:
    """The column that names each expense, if the table is one of expenses."""
    named = [column for column in sample.with_role("expense") if not column.is_numeric]
    if "expense" in sample.fields or (named and not _has(sample, "order")):
        return sample.fields.get("expense") or named[0]
    labels = sample.with_role("category", "bare_name", "bare_type", "kind", "name", "", sure=None)
    labels = sorted((column for column in labels if column.is_text), key=lambda column: not names_expenses(column))
    if labels and sample.said_to_hold == "expenses":
        return labels[0]
    if _has(sample, "order", "quantity", *PRICES) or sample.choices.lacking or sample.said_to_hold:
        return None
    sums = _expense_sums(sample)
    if not labels or not sums or not (is_dated(sample) or months_in(sample)):
        return None
    titles = " ".join((sample.file_title, sample.grid.sheet_title, *sample.preamble, sums[0].title))
    if names_expenses(labels[0]) or OF_EXPENSES.search(titles):
        return labels[0]
    if _has(sample, "sku", "name") or unexplained_numbers(sample) or sums[0].guess.ideas & {"revenue", "sale"}:
        return None
    raise ask_about(sample, "sales_or_expenses", labels[0], _ONE_EACH, labels[0].read_as("expense"))


def _expense_sums(sample: Sample) -> list[SampleColumn]:
    columns = sample.with_role("expense_sum", "expense", "amount", "total_with_tax", "line_cost", "cost")
    if _has(sample, "sku", "name") and not _has(sample, "expense"):
        columns = [column for column in columns if "cost" not in column.guess.ideas]
    return [*filter(None, [sample.fields.get("amount")]), *(column for column in columns if not column.is_text)]


def _find_expense_fields(sample: Sample, label: SampleColumn) -> None:
    sample.fields["expense"] = label
    find_date(sample)
    sample.take("date", months_in(sample))
    require_date(sample)
    sample.take("amount", [*_expense_sums(sample), *sample.with_role("amount", "expense_sum")])
    sample.take("amount", (column for column in sample.with_role("quantity") if header_key(column.title) == "сколько"))
    if "amount" not in sample.fields:
        if not (answers := [column.offered_as("amount") for column in unexplained_numbers(sample)]):
            raise Refused("no_money", file=sample.grid.name)
        raise Unsettled(sample.grid.name, Question("expense_sum", answers))
    for field in ("sku", "name", "channel", "currency"):
        sample.take(field, sample.with_role(field))
    sample.take("income", (column for column in sample.free() if header_key(column.title) in INCOME))
    directions = sample.with_role("kind", "bare_type")
    sample.take("kind", (column for column in directions if set(INCOME) & set(column.words)))
