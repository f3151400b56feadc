"""Яндекс Маркет's order report: a sheet of items, and a sheet of what each order was charged."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Annotated

from bot.files.layout import Layout
from bot.files.order_totals import refund_lines, spread
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet, needed
from bot.files.refusals import BadCell
from bot.files.rows import Fees, Line
from bot.files.statuses import status_code
from bot.shop.stored import FEE, SALE, STATUS_CODES, FeeKind

Money = int | None
_DELIVERED = STATUS_CODES["delivered"]
_ITEMS = "yandex_market"  # the items of each order, which the sheet of services is spread over
_KINDS: dict[FeeKind, tuple[str, ...]] = {
    "commission": ("placement", "reward", "payment_in", "payment_out"),
    "logistics": ("delivery", "middle_mile", "express", "from_abroad", "pickup", "sorting", "way_back"),
    "storage": ("kept_returns",),
    "ads": ("boost",),
}


class Item:
    order: Annotated[str, Column("code", "Номер заказа; ORDER_ID")]
    date: Annotated[int | None, Column("moment", "Дата оформления; CREATION_DATE")]
    sku: Annotated[str, Column("code", "Ваш SKU; SHOP_SKU")]
    name: Annotated[str, Column("text", "Название товара; OFFER_NAME")]
    price: Annotated[Money, Column("money", "Цена продажи (за шт.), ₽; Цена продажи (за шт.); BILLING_PRICE")]
    quantity: Annotated[int | None, Column("whole", "Количество; Передано в доставку; TRANSFERRED_FOR_DELIVERY")]
    arrived: Annotated[int | None, Column("whole", "Доставлено или возвращено; DELIVERED_OR_RETURNED")]
    status: Annotated[str, Column("status", "Статус товара; OFFER_STATUS")]
    changed: Annotated[int | None, Column("moment", "Статус изменен; STATUS_CHANGED")]
    region: Annotated[str, Column("region", "Регион доставки; DELIVERY_REGION")]


def _item_lines(row: Item, sheet: Sheet) -> list[Line]:
    came_back = row.status.startswith("возврат") or row.status == "returned"
    word = "cancelled" if row.status.startswith("невыкуп") else "delivered" if came_back else row.status
    status = status_code(needed(word, "status"))
    # Nothing has been handed over of an order that is only placed, and its row then stands for one unit.
    is_kept = status == _DELIVERED and not came_back and row.arrived is not None
    units = row.arrived or 0 if is_kept else row.quantity or row.arrived or 1
    if min(units, needed(row.price, "price")) < 0:
        raise BadCell("negative", "quantity" if units < 0 else "price")
    sale = Line(
        order=needed(row.order, "order"),
        at=needed(row.date, "date"),
        kind=SALE,
        quantity=units,
        amount=(row.price or 0) * units,
        sku=row.sku,
        name=row.name or needed(row.sku, "sku"),
        status=status,
        region=row.region,
    )
    sheet.shared.setdefault(_ITEMS, defaultdict(list))[sale.order].append(sale)
    return [sale, *refund_lines(sheet, [sale], sale.amount, row.changed)] if came_back else [sale]


def _items(sheet: Sheet) -> Iterator[Line]:
    sheet.export.facets.add("cancellations")
    sheet.export.has_unique_numbers = True
    return chain.from_iterable(sheet.each(lambda row: _item_lines(row, sheet)))


class Services:
    order: Annotated[str, Column("code", "Номер заказа; ORDER_ID")]
    date: Annotated[int | None, Column("moment", "Дата оформления; CREATION_DATE")]
    total: Annotated[Money, Column("money", "Все услуги Маркета за заказы; SUMMARY_COMMISSION")]
    placement: Annotated[Money, Column("money", "Размещение товаров на витрине")]
    reward: Annotated[Money, Column("money", "Вознаграждение за продажу товара")]
    payment_in: Annotated[Money, Column("money", "Приём платежа покупателя")]
    payment_out: Annotated[Money, Column("money", "Перевод платежа покупателя")]
    delivery: Annotated[Money, Column("money", "Доставка покупателю")]
    middle_mile: Annotated[Money, Column("money", "Доставка (средняя миля)")]
    express: Annotated[Money, Column("money", "Экспресс-доставка покупателю")]
    from_abroad: Annotated[Money, Column("money", "Доставка из-за рубежа")]
    pickup: Annotated[Money, Column("money", "Организация забора заказов")]
    sorting: Annotated[Money, Column("money", "Обработка заказов в СЦ или ПВЗ; Обработка заказа")]
    way_back: Annotated[Money, Column("money", "Возврат невыкупленных товаров")]
    kept_returns: Annotated[Money, Column("money", "Хранение невыкупов и возвратов")]
    boost: Annotated[Money, Column("money", "Буст продаж")]


def _charges(row: Services, sheet: Sheet) -> list[Line]:
    """The total is the truth. What its named parts leave over is `other`, and with no parts it has no known kind."""
    order, total = needed(row.order, "order"), abs(row.total or 0)
    items: list[Line] = sheet.shared.get(_ITEMS, {}).get(order, [])
    kinds = {kind: sum(abs(getattr(row, field) or 0) for field in fields) for kind, fields in _KINDS.items()}
    rest = total - sum(kinds.values())
    bearers = items or [Line(order=order, at=needed(row.date, "date"), kind=FEE, quantity=0, amount=0)]
    weights = [line.amount for line in bearers]
    shares = {kind: spread(fee, weights) for kind, fee in {**kinds, "other": rest}.items()}
    lines = []
    for place, item in enumerate(bearers):
        fees = Fees(**{kind: parts[place] for kind, parts in shares.items()})
        charge = item._replace(kind=FEE, quantity=0, amount=0, status=_DELIVERED, entry="services", fee=sum(fees))
        lines.append(charge._replace(fees=fees if "other" in sheet.export.facets else Fees()))
    return lines


def _services(sheet: Sheet) -> Iterator[Line]:
    export = sheet.export
    named = {kind for kind, fields in _KINDS.items() if sheet.places.keys() & fields}
    export.facets |= {"fees", *named, "other"} if named else {"fees"}
    export.is_money_report = export.has_unique_numbers = True
    sheet.note("yandex_market")
    return chain.from_iterable(sheet.each(lambda row: _charges(row, sheet)))


ITEMS = Layout(
    "yandex_market",
    "orders",
    Item,
    _items,
    needed=("order", "date", "sku", "price", "quantity|arrived", "status"),
    # The price of sale already takes in who paid which part of it.
    known="""Ваша цена (за шт.), ₽; Ваша цена (за шт.)
    Другие скидки Маркета (за шт.), ₽; Другие скидки Маркета (за шт.)
    Оплата бонусами СберСпасибо (за шт.), ₽; Оплата баллами Яндекс Плюса (за шт.), ₽; Сумма платежа""",
    channel="Яндекс Маркет",
    currency="RUB",
)
SERVICES = Layout(
    "yandex_market_services",
    "orders",
    Services,
    _services,
    needed=("order", "total"),
    known="""Цена продажи (за шт.), ₽; Доход за вычетом услуг Маркета; Складская обработка; Рассрочка
    Программа лояльности и отзывы; Участие в программе лояльности; Обработка заказов на складе""",
    channel="Яндекс Маркет",
    currency="RUB",
    is_money_report=True,
    is_read_last=True,
)
