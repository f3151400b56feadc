"""Ozon's postings file, which gives the orders, and its accruals report, which gives their money."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated

from bot.files.expense_kinds import expense_kind
from bot.files.layout import Layout
from bot.files.reading.columns import Column
from bot.files.reading.grid import filled_texts
from bot.files.reading.sheet import Sheet, needed
from bot.files.refusals import BadCell
from bot.files.rows import Fees, Line
from bot.files.statuses import status_code
from bot.shop.stored import DAY, FEE, FEE_KINDS, REFUND, SALE, STATUS_CODES, FeeKind

_DELIVERED = STATUS_CODES["delivered"]
_STATUSES = {
    "ожидает регистрации": "paid",
    "арбитраж": "shipped",
    "спорный": "shipped",
    "не принят на сортировке": "packing",
}
_GOODS = {"продажи": SALE, "возвраты": REFUND}
_GROUPS: dict[str, FeeKind] = {
    "вознаграждение ozon": "commission",
    "услуги доставки": "logistics",
    "продвижение и реклама": "ads",
}
_ORDER_NUMBER = re.compile(r"\d+-\d{4}")


class Posting:
    # A status belongs to a posting, and one order's postings may end differently, so each is an order here.
    order: Annotated[str, Column("code", "Номер отправления")]
    date: Annotated[int | None, Column("moment", "Принят в обработку; Дата создания заказа")]
    status: Annotated[str, Column("status", "Статус")]
    sku: Annotated[str, Column("code", "Артикул; SKU; OZON id")]
    name: Annotated[str, Column("text", "Название товара; Наименование товара")]
    quantity: Annotated[int | None, Column("whole", "Количество")]
    # Despite its name, this is the row's price times its quantity.
    amount: Annotated[int | None, Column("money", "Сумма отправления")]
    region: Annotated[str, Column("region", "Регион доставки; Город доставки; Кластер доставки")]
    currency: Annotated[str, Column("currency", "Код валюты отправления")]


def _posted(row: Posting) -> Line:
    quantity, amount = needed(row.quantity, "quantity"), needed(row.amount, "amount")
    if min(quantity, amount) < 0:
        raise BadCell("negative", "quantity" if quantity < 0 else "amount")
    return Line(
        order=needed(row.order, "order"),
        at=needed(row.date, "date"),
        kind=SALE,
        quantity=quantity,
        amount=amount,
        sku=row.sku,
        name=row.name or needed(row.sku, "sku"),
        status=status_code(_STATUSES.get(row.status, needed(row.status, "status"))),
        region=row.region,
    )


def _postings(sheet: Sheet) -> Iterator[Line]:
    sheet.export.facets.add("cancellations")
    sheet.export.has_unique_numbers = True
    return sheet.each(_posted)


class Accrual:
    order: Annotated[str, Column("code", "ID начисления")]
    date: Annotated[int | None, Column("moment", "Дата начисления")]
    ordered: Annotated[int | None, Column("moment", "Дата принятия заказа в обработку или оказания услуги")]
    group: Annotated[str, Column("word", "Группа услуг")]
    type: Annotated[str, Column("word", "Тип начисления")]
    sku: Annotated[str, Column("code", "Артикул; SKU")]
    name: Annotated[str, Column("text", "Название товара; Название товара или услуги")]
    quantity: Annotated[int | None, Column("whole", "Количество")]
    amount: Annotated[int | None, Column("money", "Сумма итого")]


def _accruals(sheet: Sheet) -> Iterator[Line]:
    """One sale takes several rows, and each repeats its quantity. Together they are one entry of the ledger."""
    entries: dict[tuple[str, int, str, bool], list[Accrual]] = defaultdict(list)
    for row in sheet.each(_checked):
        entries[row.order, _booked(row), row.sku, _is_of_a_return(row)].append(row)
    lines = [line for rows in entries.values() for line in _entry_lines(rows)]
    sheet.note("ozon", net=sum(line.amount - line.fee for line in lines))
    if entries:
        _describe(sheet, [row for rows in entries.values() for row in rows])
    return iter(lines)


def _checked(row: Accrual) -> Accrual:
    needed(row.date, "date")
    needed(row.amount, "amount")
    if _is_revenue(row):
        needed(row.order, "order")
        needed(row.sku or row.name, "sku")
    return row


def _booked(row: Accrual) -> int:
    return (row.date or 0) // DAY


def _is_revenue(row: Accrual) -> bool:
    return row.group in _GOODS and "выручк" in row.type


def _is_of_a_return(row: Accrual) -> bool:
    return row.group == "возвраты" or row.type.startswith("возврат вознаграждения")


def _entry_lines(rows: list[Accrual]) -> Iterator[Line]:
    first, revenue = rows[0], [row for row in rows if _is_revenue(row)]
    # Acquiring is charged under the order's number, and most orders have one posting.
    order = f"{first.order}-1" if _ORDER_NUMBER.fullmatch(first.order) else first.order
    is_return = _is_of_a_return(first)
    # What a sale cost stands on its order's day, beside its revenue, so that a month's profit is that of its orders.
    stands_with_order = not is_return and (revenue or order.count("-") == 2)
    base = Line(
        order=order or f"Ozon {_booked(first)}",
        at=((revenue or rows)[0].ordered if stands_with_order else None) or first.date or 0,
        kind=FEE,
        quantity=0,
        amount=0,
        sku=first.sku,
        name=first.name if first.sku or revenue else "",
        status=_DELIVERED,
    )
    if revenue:
        units = sum(abs(row.quantity or 1) for row in revenue)
        yield base._replace(
            kind=REFUND if is_return else SALE,
            quantity=-units if is_return else units,
            amount=sum(row.amount or 0 for row in rows if row.group in _GOODS),
            entry=f"{_booked(first)} {first.sku}",
        )
    for row in rows:
        if row.amount and not (revenue and row.group in _GOODS):
            fees = Fees(**{_fee_kind(row): -row.amount})
            yield base._replace(fee=-row.amount, fees=fees, entry=f"{_booked(row)} {row.sku} {row.group} {row.type}")


def _fee_kind(row: Accrual) -> FeeKind:
    if row.group in _GROUPS:
        return _GROUPS[row.group]
    if row.type.startswith("обработка возвратов"):
        return "logistics"
    kind = expense_kind(row.type)
    return "other" if kind == "expenses" or row.group in _GOODS or "компенсац" in row.group else kind


def _describe(sheet: Sheet, rows: list[Accrual]) -> None:
    """A sale is booked on delivery. So the report has all of a day's orders only if they are delivered within it."""
    export, days = sheet.export, [_booked(row) for row in rows]
    above = " ".join(
        text for cells in sheet.grid.first_rows(sheet.header.row_number - 1) for text in filled_texts(cells)
    )
    stated = [(sheet.readers.moment(day) or 0) // DAY for day in re.findall(r"\d\d\.\d\d\.\d{4}", above)[:2]]
    sold = [row for row in rows if _is_revenue(row) and not _is_of_a_return(row)]
    lags = sorted(max(0, _booked(row) - (row.ordered or row.date or 0) // DAY) for row in sold) or [0]
    export.period = (min(days + stated), max(days + stated))
    export.lead, export.lag = lags[0], lags[(len(lags) - 1) * 9 // 10]
    export.facets |= {"sales", "numbers", "fees", *FEE_KINDS}
    export.is_money_report = export.settles = export.has_unique_numbers = True


POSTINGS = Layout(
    "ozon",
    "orders",
    Posting,
    _postings,
    needed=("order", "date", "status", "sku|name", "quantity", "amount"),
    known="""Ваша цена; Итоговая стоимость товара; Оплачено покупателем; Стоимость товара для покупателя
    Цена товара до скидок; Скидка руб""",
    channel="Ozon",
    currency="RUB",
)
ACCRUALS = Layout(
    "ozon_accruals",
    "orders",
    Accrual,
    _accruals,
    needed=("order", "date", "group", "type", "amount"),
    known="Цена продавца",
    channel="Ozon",
    currency="RUB",
    is_money_report=True,
)
