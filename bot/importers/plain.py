"""The three plain formats: orders, catalogue and events, under their usual Russian and English headers."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from itertools import chain
from typing import Annotated, NamedTuple

from bot.importers.layout import Column, Layout
from bot.importers.rows import NO_STATUS, UNKNOWN, BadCell, Event, Line, Listing
from bot.importers.sheet import Sheet, is_totals_label, needed
from bot.importers.statuses import REFUND_ROW, RETURNED_SALE, is_about_a_return, status_code
from bot.shop.forms import fold
from bot.shop.units import FEE, REFUND, SALE, SCALE

_CENT = SCALE // 100
_LARGEST_LINE = 10**10 * SCALE
_DATE = Column(
    "moment",
    """date; order date; дата заказа; дата; дата и время; дата продажи; дата оформления; дата создания; дата покупки
    дата и время заказа; дата создания заказа; created at; created; date created; invoice date; invoicedate; orderdate
    sale date; datetime; date time; timestamp; день; day""",
)
_SKU = Column(
    "code",
    """sku; артикул; артикул товара; артикул продавца; артикул поставщика; ваш sku; код товара; код; product code
    item code; stock code; stockcode; item sku; product sku; article; product id; productid; id товара; code""",
)
_NAME = Column(
    "text",
    """product name; productname; item name; название товара; наименование товара; товар; наименование; номенклатура
    product; item; name; название; title; description""",
)
_CATEGORY = Column("text", "category; категория; категория товара; product category; раздел; группа товаров; группа")
_PRICE = Column(
    "money",
    """price; цена; unit price; unitprice; цена за шт; цена за штуку; цена за единицу; цена за ед; цена товара
    цена продажи; розничная цена; item price; selling price; price per unit""",
)
_COST = Column(
    "money",
    """cost; себестоимость; себестоимость за шт; себестоимость единицы; себестоимость товара; закупочная цена
    цена закупки; закупка; unit cost; cost price; cost per item; purchase price""",
)
_CURRENCY = Column("currency", "currency; валюта; код валюты; currency code")


class OrderRow(NamedTuple):
    order: Annotated[
        str,
        Column(
            "code",
            """order; номер заказа; заказ; заказ номер; order number; order no; order #; order id; orderid; id заказа
            n заказа; no заказа; код заказа; номер чека; invoice; invoice no; invoiceno; invoice number""",
        ),
    ]
    date: Annotated[int | None, _DATE]
    sku: Annotated[str, _SKU]
    name: Annotated[str, _NAME]
    quantity: Annotated[int | None, Column("whole", "quantity; количество; кол-во; колво; кол; qty; units; штук; шт")]
    price: Annotated[int | None, _PRICE]
    amount: Annotated[
        int | None,
        Column(
            "money", "amount; line total; line amount; сумма со скидкой; сумма строки; сумма; стоимость; total; итого"
        ),
    ]
    status: Annotated[str, Column("status", "status; статус; статус заказа; order status; состояние заказа; состояние")]
    category: Annotated[str, _CATEGORY]
    discount: Annotated[int | Decimal | None, Column("discount", "discount; скидка; сумма скидки; discount amount")]
    discount_percent: Annotated[
        Decimal | None,
        Column("percent", "discount percent; discount %; скидка %; % скидки; процент скидки; скидка в %"),
    ]
    cost: Annotated[int | None, _COST]
    fee: Annotated[int | None, Column("money", "fee; fees; комиссия; commission; комиссия площадки; сборы")]
    customer: Annotated[
        int,
        Column(
            "customer",
            """customer; customer id; customerid; id клиента; id покупателя; email; e-mail; customer email; почта
            телефон; phone; покупатель; клиент; client; buyer; customer name; фио""",
        ),
    ]
    channel: Annotated[str, Column("text", "channel; канал; канал продаж; sales channel; площадка; маркетплейс")]
    currency: Annotated[str, _CURRENCY]


def _order_lines(row: OrderRow) -> tuple[Line, ...]:
    (
        order,
        at,
        sku,
        name,
        quantity,
        price,
        amount,
        word,
        category,
        discount,
        percent,
        cost,
        fee,
        customer,
        channel,
        _,
    ) = row
    if not order or at is None or quantity is None:
        raise BadCell("empty", "order" if not order else "date" if at is None else "quantity")
    if price is not None and amount is None and not discount and not percent:
        net, off = abs(price * quantity), 0
    else:
        net, off = _net_and_discount(row, abs(quantity))
    if net > _LARGEST_LINE or (cost and not 0 <= cost * abs(quantity) <= _LARGEST_LINE):
        raise BadCell("too_large", "price" if net > _LARGEST_LINE else "cost")
    is_refund = quantity < 0 or (price or 0) < 0 or (amount or 0) < 0 or word == REFUND_ROW
    kind = REFUND if is_refund else SALE if quantity or net else FEE
    if kind != FEE and not (sku or name):
        raise BadCell("empty", "sku")
    if fee and fee < 0 and kind == SALE:
        raise BadCell("negative", "fee", Decimal(fee) / SCALE)
    came_back = word == RETURNED_SALE and kind == SALE
    status = NO_STATUS if came_back or (is_refund and is_about_a_return(word)) else status_code(word)
    if is_refund:
        quantity, net, off = -abs(quantity), -net, 0
    cost = UNKNOWN if cost is None else cost
    line = Line(order, at, kind, quantity, net, sku, name, category, status, off, fee or 0, cost, customer, channel)
    return (
        (line, line._replace(kind=REFUND, quantity=-quantity, amount=-net, discount=0, fee=0)) if came_back else (line,)
    )


def _net_and_discount(row: OrderRow, units: int) -> tuple[int, int]:
    """A row may give any two of price, amount and discount; where it gives all three they must agree."""
    gross = None if row.price is None else abs(row.price) * units
    net = None if row.amount is None else abs(row.amount)
    percent = row.discount if isinstance(row.discount, Decimal) else None if row.discount else row.discount_percent
    off = row.discount if isinstance(row.discount, int) else 0
    if off < 0 and min(row.quantity or 0, row.price or 0, row.amount or 0) >= 0:
        raise BadCell("negative", "discount", Decimal(off) / SCALE)
    off = abs(off)
    if percent and (gross is not None or percent < 100):
        share = gross * percent / 100 if gross is not None else (net or 0) * percent / (100 - percent)
        off = int(share.to_integral(ROUND_HALF_UP))
    if net is None:
        if needed(gross, "price") < off:
            raise BadCell("discount_too_big", "discount")
        return needed(gross, "price") - off, off
    rounding = _CENT * max(1, units)
    if gross is None or not units or abs(gross - off - net) <= rounding:
        return net, off
    if off or net > gross:
        raise BadCell("disagree", "amount", Decimal(row.amount or 0) / SCALE)
    return net, gross - net


class ListingRow(NamedTuple):
    sku: Annotated[str, _SKU]
    name: Annotated[str, _NAME]
    category: Annotated[str, _CATEGORY]
    price: Annotated[int | None, _PRICE]
    cost: Annotated[int | None, _COST]
    cost_from: Annotated[
        int | None,
        Column("moment", "cost from; действует с; себестоимость с; с даты; дата начала; valid from; effective from"),
    ]
    stock: Annotated[
        int | None,
        Column("whole", "stock; остаток; остатки; остаток на складе; на складе; в наличии; in stock; inventory"),
    ]
    service: Annotated[bool | None, Column("flag", "service; услуга")]
    currency: Annotated[str, _CURRENCY]


def _listings(sheet: Sheet) -> Iterator[Listing]:
    said: dict[tuple[object, ...], object] = {}

    def listing(row: ListingRow) -> Listing:
        if not row.sku or is_totals_label(row.sku) or fold(row.sku) == fold(str(sheet.header[sheet.places["sku"]])):
            raise BadCell("empty", "sku")
        for field in ("price", "cost", "stock"):
            value = getattr(row, field)
            if value is not None and value < 0 and field != "stock":
                raise BadCell("negative", field, Decimal(value) / SCALE)
            key = (fold(row.sku), field, row.cost_from if field == "cost" else None)
            if value is not None and said.setdefault(key, value) != value:
                raise BadCell("listed_twice", field, row.sku)
        return Listing(*row[:-1])

    return sheet.each(listing)


class EventRow(NamedTuple):
    date: Annotated[int | None, _DATE]
    sku: Annotated[str, _SKU]
    event: Annotated[str, Column("word", "event; событие; тип события; действие; event type; event name; action")]
    count: Annotated[int | None, Column("whole", "count; количество; кол-во; число; events")]  # type: ignore[assignment]


_VIEWS = ("view", "views", "view_item", "просмотр", "просмотры")
_CARTS = ("cart", "carts", "add_to_cart", "add to cart", "корзина", "в корзину", "добавление в корзину")


def _event(row: EventRow) -> Event:
    at, sku = needed(row.date, "date"), needed(row.sku, "sku")
    if row.event not in _VIEWS + _CARTS:
        raise BadCell("event", "event", row.event)
    if (row.count or 0) < 0:
        raise BadCell("negative", "count", row.count)
    return Event(at, sku, row.event in _CARTS, 1 if row.count is None else row.count)


ORDERS = Layout(
    "orders",
    "orders",
    OrderRow,
    ("order", "date", "sku|name", "quantity", "price|amount"),
    lambda sheet: chain.from_iterable(sheet.each(_order_lines)),
)
EVENTS = Layout("events", "events", EventRow, ("date", "sku", "event"), lambda sheet: sheet.each(_event))
CATALOGUE = Layout("catalogue", "catalogue", ListingRow, ("sku", "name|category|price|cost|stock|service"), _listings)
