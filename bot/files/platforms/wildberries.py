"""Wildberries' weekly detailed report, where a row is a money operation and not an order."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from bot.files.choices import FEE_ROW, REFUND_ROW, SALE_ROW
from bot.files.expense_kinds import expense_kind
from bot.files.layout import Layout
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet, needed
from bot.files.refusals import BadCell
from bot.files.rows import Fees, Line
from bot.shop.stored import DAY, FEE, FEE_KINDS, REFUND, SALE, to_date

Money = int | None
# An operation on goods: the kind of line that it adds to, and its sign where the row has no type of document.
_ON_GOODS = {
    "продажа": (SALE, 1), "корректная продажа": (SALE, 1), "коррекция продаж": (SALE, 1), "сторно продаж": (SALE, -1),
    "возврат": (REFUND, -1), "корректный возврат": (REFUND, -1), "коррекция возвратов": (REFUND, -1),
    "сторно возвратов": (REFUND, 1), SALE_ROW: (SALE, 1), REFUND_ROW: (REFUND, -1),
}  # fmt: skip
_PLAIN = ("продажа", "возврат")
_DOCUMENT_SIGNS = {"продажа": 1, "возврат": -1}
_COMPENSATION = re.compile(
    rf"компенсаци|оплата (?:брака|потерянного|ущерба)|авансовая оплата|возмещение|эквайринг|^{FEE_ROW}$"
)


class Row:
    order: Annotated[str, Column("code", "Srid")]
    old_order: Annotated[str, Column("code", "Rid")]
    sticker: Annotated[str, Column("code", "ШК; shk_id")]
    document: Annotated[str, Column("word", "Тип документа; doc_type_name")]
    # Logistics and fines may say «Продажа» in the column above; this one tells what the row is.
    operation: Annotated[str, Column("word", "Обоснование для оплаты; supplier_oper_name")]
    purpose: Annotated[
        str,
        Column("word", "Виды логистики, штрафов и доплат; Виды логистики, штрафов и корректировок ВВ; bonus_type_name"),
    ]
    date: Annotated[int | None, Column("moment", "Дата продажи; sale_dt; rr_dt")]
    ordered: Annotated[int | None, Column("moment", "Дата заказа покупателем; order_dt")]
    sku: Annotated[str, Column("code", "Артикул поставщика; Артикул продавца; Код номенклатуры; sa_name; nm_id")]
    name: Annotated[str, Column("text", "Название")]
    category: Annotated[str, Column("text", "Предмет; subject_name")]
    region: Annotated[str, Column("region", "Страна; site_country")]
    quantity: Annotated[int | None, Column("whole", "Кол-во; quantity")]
    price: Annotated[Money, Column("money", "Цена розничная с учетом согласованной скидки; retail_price_withdisc_rub")]
    sold_for: Annotated[Money, Column("money", "Вайлдберриз реализовал Товар (Пр); retail_amount")]
    payout: Annotated[
        Money, Column("money", "К перечислению Продавцу за реализованный Товар; К перечислению за товар; ppvz_for_pay")
    ]
    logistics: Annotated[Money, Column("money", "Услуги по доставке товара покупателю; delivery_rub")]
    fines: Annotated[Money, Column("money", "Общая сумма штрафов; Штрафы; penalty")]
    storage: Annotated[Money, Column("money", "Хранение; storage_fee")]
    deductions: Annotated[Money, Column("money", "Удержания; deduction")]
    acceptance: Annotated[Money, Column("money", "Платная приемка; Операции на приемке; acceptance")]
    corrections: Annotated[
        Money, Column("money", "Доплаты; Корректировка Вознаграждения Вайлдберриз (ВВ); additional_payment")
    ]
    loyalty: Annotated[Money, Column("money", "Стоимость участия в программе лояльности; cashback_commission_change")]
    points: Annotated[
        Money,
        Column(
            "money",
            """Сумма удержанная за начисленные баллы программы лояльности; cashback_amount
            Сумма баллов, удержанных по программе лояльности""",
        ),
    ]
    early_payment: Annotated[
        Money, Column("money", "Разовое изменение срока перечисления денежных средств; payment_schedule")
    ]


def _lines(sheet: Sheet) -> Iterator[Line]:
    days: Counter[int] = Counter()
    for line in sheet.each(lambda row: _line(row, sheet)):
        fees = line.fees or Fees()
        sheet.note(
            "wildberries", price=line.amount, sold_for=line.paid or 0, net=line.amount - line.fee, **fees._asdict()
        )
        sheet.note("wildberries", payout=line.amount - fees.commission)
        days[line.at // DAY] += 1 if line.kind == FEE else 100
        if line.kind != FEE or any(fees):
            yield line
    export = sheet.export
    export.facets |= {"sales", "fees", *FEE_KINDS}
    export.is_money_report = export.has_unique_numbers = True
    if days:
        export.period = _weeks_of(days) if "ежедневн" not in sheet.grid.name.casefold() else (max(days), max(days))


def _line(row: Row, sheet: Sheet) -> Line:
    operation = sheet.readers.status(needed(row.operation, "operation"))
    at = needed(row.date or row.ordered, "date")
    kind, sign = _ON_GOODS.get(operation, (FEE, 1))
    if kind == FEE and row.price and row.payout and not _COMPENSATION.search(operation):
        raise BadCell("operation", "operation", row.operation)
    # Returns are written with positive figures, so the sign is that of the document, or of a negative payout.
    if row.operation not in _PLAIN and operation not in (SALE_ROW, REFUND_ROW):
        sign = _DOCUMENT_SIGNS.get(row.document, sign)
        kind = kind if row.quantity and row.price else FEE
    payout = -abs(row.payout or 0) if sign < 0 and kind != FEE else sign * (row.payout or 0)
    if payout < 0 and row.operation not in _PLAIN:
        sign = -1
    quantity = 0 if kind == FEE else sign * abs(needed(row.quantity, "quantity"))
    amount = 0 if kind == FEE else abs(needed(row.price, "price")) * quantity
    fees = _fees(row, amount - payout, is_compensation=kind == FEE and operation not in _ON_GOODS)
    order = _order_number(row)
    if row.operation not in _PLAIN or not row.order + row.old_order.lstrip("0"):
        sheet.export.former_numbers.append(_former_number(row, at))
    return Line(
        order=order or (f"Wildberries {at // DAY}" if kind == FEE else ""),
        at=at,
        kind=kind,
        quantity=quantity,
        amount=amount,
        sku=row.sku if kind == FEE else needed(row.sku, "sku"),
        name=row.name if row.sku else "",
        category=row.category if row.sku else "",
        region=row.region,
        paid=None if kind == FEE or row.sold_for is None else sign * abs(row.sold_for),
        fee=sum(fees),
        fees=fees,
        # Several reports may charge for one order and day, so such a row is known again by what it is.
        entry="" if row.operation in _PLAIN else f"{row.operation} {at // DAY} {row.sku} {amount} {sum(fees)}",
    )


def _fees(row: Row, kept: int, *, is_compensation: bool) -> Fees:
    """`kept` is the row's amount less its payout: a commission, or with a minus what Wildberries makes good."""
    is_commission = not is_compensation or "эквайринг" in row.operation
    logistics = -abs(row.logistics or 0) if "сторно" in row.operation else row.logistics or 0
    loyalty = (row.loyalty or 0) + (row.points or 0)
    ads = row.deductions or 0 if expense_kind(row.purpose) == "ads" else 0
    other = (row.deductions or 0) - ads + (row.acceptance or 0) + (row.corrections or 0) + abs(row.early_payment or 0)
    other += -abs(loyalty) if row.document == "возврат" else loyalty
    return Fees(
        commission=kept if is_commission else 0,
        logistics=logistics,
        storage=row.storage or 0,
        fines=row.fines or 0,
        ads=ads,
        other=other if is_commission else other + kept,
    )


def _order_number(row: Row) -> str:
    """The 2021 report has only the item's sticker, which comes again when a returned item is sold anew."""
    if number := row.order or row.old_order.lstrip("0"):
        return number
    return f"{row.sticker}-{to_date((row.ordered or row.date or 0) // DAY):%y%m%d}" if row.sticker.strip("0") else ""


def _former_number(row: Row, at: int) -> str:
    """Format 1 made an order of each charge, and of each row with no number, and named it so."""
    is_return = row.operation == "возврат" or (row.operation != "продажа" and row.document == "возврат")
    payout = abs(row.payout or 0) if row.operation == "возврат" else row.payout or 0
    charges = (row.logistics, row.storage, row.fines, row.deductions, row.acceptance, row.corrections)
    net = (-payout if is_return else payout) - sum(filter(None, charges))
    return f"{row.order or row.old_order.lstrip('0')} {row.operation} {at // DAY} {row.sku} {net}".strip()


def _weeks_of(days: Counter[int]) -> tuple[int, int]:
    """A report runs from Monday to Sunday. A few rows, such as late charges, carry the dates of earlier weeks."""
    weeks: Counter[int] = Counter()
    for day, weight in days.items():
        weeks[day - to_date(day).weekday()] += weight
    full = [monday for monday, weight in weeks.items() if 10 * weight >= max(weeks.values())]
    return min(full), max(full) + 6


WEEKLY = Layout(
    "wildberries",
    "orders",
    Row,
    _lines,
    needed=("operation", "date", "sku", "quantity", "price", "payout"),
    # These are parts of the commission, or pass between Wildberries and its partners.
    known="""Цена розничная; Вознаграждение с продаж до вычета услуг поверенного, без НДС; Размер
    Возмещение за выдачу и возврат товаров на ПВЗ; Возмещение издержек по эквайрингу
    Возмещение расходов услуг поверенного; Эквайринг/Комиссии за организацию платежей
    Вознаграждение Вайлдберриз (ВВ), без НДС; НДС с Вознаграждения Вайлдберриз
    Возмещение издержек по перевозке/по складским операциям с товаром; Возмещение издержек по перевозке
    Фиксированный коэффициент склада по поставке""",
    channel="Wildberries",
    currency="RUB",
    is_money_report=True,
)
