"""Яндекс Маркет's order report: a sheet of items, and a sheet of what each order was charged."""

from collections.abc import Iterator
from typing import Annotated

import polars as pl
from polars import col

from bot.files.layout import Layout
from bot.files.lines import CANCELLED, DELIVERED, LISTING, lines_of, times, together, too_large, unknown_status
from bot.files.order_totals import refunds_of, spread
from bot.files.reading.checks import Fault, filled, named, unsigned
from bot.files.reading.columns import Column
from bot.files.reading.sheet import Sheet
from bot.files.reading.values import mapped
from bot.files.statuses import status_code
from bot.shop.stored import FEE, FeeKind

Money = int | None
_ITEMS = "yandex_market"  # the items of each order, which the sheet of services is spread over
_KINDS: dict[FeeKind, tuple[str, ...]] = {
    "commission": ("placement", "reward", "payment_in", "payment_out"),
    "logistics": ("delivery", "middle_mile", "express", "from_abroad", "pickup", "sorting", "way_back"),
    "storage": ("kept_returns",),
    "ads": ("boost",),
    "other": ("warehouse", "loyalty", "instalments", "resale"),
}
_THE_REST = "Другие услуги Маркета"


class Item:
    order: Annotated[str, Column("code", "Номер заказа; ORDER_ID")]
    date: Annotated[int | None, Column("moment", "Дата оформления; CREATION_DATE")]
    sku: Annotated[str, Column("code", "Ваш SKU; SHOP_SKU")]
    name: Annotated[str, Column("text", "Название товара; OFFER_NAME")]
    price: Annotated[Money, Column("money", "Цена продажи (за шт.), ₽; Цена продажи (за шт.); BILLING_PRICE")]
    # The parts of that price which the buyer did not pay in money.
    subsidy: Annotated[Money, Column("money", "MARKETPLACE_SUBSIDY", like="другие скидки маркета.*")]
    bank_points: Annotated[Money, Column("money", "SPASIBO", like="оплата бонусами сберспасибо.*")]
    plus_points: Annotated[Money, Column("money", "YANDEX_PLUS", like="оплата баллами яндекс плюса.*")]
    quantity: Annotated[int | None, Column("whole", "Количество; Передано в доставку; TRANSFERRED_FOR_DELIVERY")]
    arrived: Annotated[int | None, Column("whole", "Доставлено или возвращено; DELIVERED_OR_RETURNED")]
    status: Annotated[str, Column("status", "Статус товара; OFFER_STATUS")]
    changed: Annotated[int | None, Column("moment", "Статус изменен; STATUS_CHANGED")]
    region: Annotated[str, Column("region", "Регион доставки; DELIVERY_REGION")]


def _items(sheet: Sheet) -> Iterator[pl.DataFrame]:
    sheet.export.facets |= {"cancellations", "shipping"}
    sheet.export.has_unique_numbers = True
    came_back = col("status").str.starts_with("возврат") | (col("status") == "returned")
    # Nothing has been handed over of an order that is only placed, and its row then stands for one unit.
    is_kept = (col("code") == DELIVERED) & ~came_back
    units = pl.coalesce(pl.when(is_kept).then("arrived"), col("quantity", "arrived").replace(0, None), 1)
    amount = times(col("price"), col("quantity"))
    points = times(pl.sum_horizontal(col("subsidy", "bank_points", "plus_points").abs()), col("quantity"))
    for batch in sheet.batches():
        rows = batch.with_columns(code=mapped(batch["status"], _status_code, pl.Int8)).with_columns(quantity=units)
        rows = sheet.kept(
            rows,
            *filled("status"),
            unknown_status(),
            *filled("price", "order", "date"),
            *unsigned("quantity", "price"),
            named(),
            too_large(amount),
        ).with_columns(amount=amount, points=pl.min_horizontal(points, amount))
        sales = lines_of(
            rows,
            "quantity",
            "amount",
            "points",
            name=pl.coalesce("name", "sku"),
            status=col("code"),
            refunded=came_back * col("amount"),
            refunded_at=col("changed"),
        )
        if sheet.places.keys() & {"subsidy", "bank_points", "plus_points"}:
            sales = sales.with_columns(paid=col("amount") - col("points"))
        sheet.shared.setdefault(_ITEMS, []).append(sales.select("order", LISTING, "region", "at", "offset", "amount"))
        yield together(sales, refunds_of(sheet, sales, "row"))


def _status_code(word: str) -> int:
    if word.startswith("невыкуп"):
        return CANCELLED
    return DELIVERED if word.startswith("возврат") or word == "returned" else status_code(word)


class Services:
    order: Annotated[str, Column("code", "Номер заказа; ORDER_ID")]
    date: Annotated[int | None, Column("moment", "Дата оформления; CREATION_DATE")]
    total: Annotated[Money, Column("money", "Все услуги Маркета за заказы; SUMMARY_COMMISSION")]
    placement: Annotated[Money, Column("money", "Размещение товаров на витрине; SALE_COMMISSION")]
    reward: Annotated[Money, Column("money", "Вознаграждение за продажу товара")]
    payment_in: Annotated[Money, Column("money", "Приём платежа покупателя; BUYER_PAYMENT_ACCEPT")]
    payment_out: Annotated[Money, Column("money", "Перевод платежа покупателя; BUYER_PAYMENT_TRANSFER")]
    delivery: Annotated[Money, Column("money", "Доставка покупателю; BUYER_DELIVERY")]
    middle_mile: Annotated[Money, Column("money", "Доставка (средняя миля)")]
    express: Annotated[Money, Column("money", "Экспресс-доставка покупателю; BUYER_EXPRESS_DELIVERY")]
    from_abroad: Annotated[Money, Column("money", "Доставка из-за рубежа")]
    pickup: Annotated[Money, Column("money", "Организация забора заказов; ORDER_INTAKE")]
    sorting: Annotated[Money, Column("money", "Обработка заказов в СЦ или ПВЗ; Обработка заказа; ORDER_PROCESSING")]
    way_back: Annotated[Money, Column("money", "Возврат невыкупленных товаров; RETURN_RESUPPLY")]
    kept_returns: Annotated[Money, Column("money", "Хранение невыкупов и возвратов; RESUPPLY_HANDLING")]
    boost: Annotated[Money, Column("money", "Буст продаж; BOOST")]
    warehouse: Annotated[
        Money, Column("money", "Складская обработка; Обработка заказов на складе; WAREHOUSE_PROCESSING")
    ]
    loyalty: Annotated[
        Money, Column("money", "Программа лояльности и отзывы; Участие в программе лояльности; LOYALTY_PROGRAM")
    ]
    instalments: Annotated[Money, Column("money", "Рассрочка; INSTALLMENT")]
    resale: Annotated[Money, Column("money", "Вознаграждение за продажу невывезенных товаров; EXPROPRIATION_RESALE")]


def _services(sheet: Sheet) -> Iterator[pl.DataFrame]:
    """The total is the truth. What its named parts leave over is `other`, and with no parts it has no known kind."""
    kinds = {field: kind for kind, fields in _KINDS.items() for field in fields if field in sheet.places}
    sheet.export.facets |= {"fees", *kinds.values(), "other"} if kinds else {"fees"}
    sheet.export.is_money_report = sheet.export.has_unique_numbers = True
    sheet.note("yandex_market")
    for rows in sheet.batches():
        shares = _by_item(sheet, rows.with_columns(col("total", *kinds).abs().fill_null(0)), [*kinds])
        charge = shares.select("row", "order", LISTING, "region", "at", "offset", "total", "rest", *kinds)
        charge = charge.with_columns(kind=FEE, status=DELIVERED, identity=pl.lit("services"))
        parts = [
            charge.filter(col(field) != 0).with_columns(
                col(field).alias(kind), fee=field, reason=pl.lit(sheet.columns[field].title)
            )
            for field, kind in kinds.items()
        ]
        # An order that was charged nothing says so too.
        rest = charge.filter((col("rest") != 0) | (col("total") == 0)).with_columns(fee="rest")
        if kinds:
            is_left = col("rest") != 0
            rest = rest.with_columns(
                other="rest", is_unrecognised=is_left, reason=pl.when(is_left).then(pl.lit(_THE_REST))
            )
        yield together(*parts, rest).sort("row", maintain_order=True)


def _by_item(sheet: Sheet, rows: pl.DataFrame, parts: list[str]) -> pl.DataFrame:
    """An order whose items the file lacks bears its charges itself."""
    schema = {"order": pl.String, "region": pl.String, "at": pl.Int64, "offset": pl.Int64, "amount": pl.Int64}
    items = together(pl.DataFrame(schema=schema), *sheet.shared.get(_ITEMS, ()))
    is_undated = col("date").is_null() & ~col("order").is_in(items["order"].implode())
    rows = sheet.kept(rows, *filled("order"), Fault(is_undated, "empty", "date"))
    rows = rows.with_columns(rest=col("total") - pl.sum_horizontal(*parts, 0))
    bearers = rows.drop("cells").join(items, "order", "left", maintain_order="left_right")
    bearers = bearers.with_columns(col("at").fill_null(col("date")))
    return spread(bearers, "row", col("amount").fill_null(0), **{part: col(part) for part in (*parts, "rest")})


ITEMS = Layout(
    "yandex_market",
    "orders",
    Item,
    _items,
    needed=("order", "date", "sku", "price", "quantity|arrived", "status"),
    known="""Ваша цена (за шт.), ₽; Ваша цена (за шт.); Сумма платежа; PARTNER_PRICE_FOR_DELIVERY
    BUYER_PAYMENT_AMOUNT""",
    channel="Яндекс Маркет",
    currency="RUB",
)
SERVICES = Layout(
    "yandex_market_services",
    "orders",
    Services,
    _services,
    needed=("order", "total"),
    known="""Цена продажи (за шт.), ₽; Доход за вычетом услуг Маркета; Платёж покупателя
    BUYER_PAYMENT; INCOME_WITHOUT_SERVICES; BILLING_PRICE; SUM_BILLING_PRICE_OF_ITEMS""",
    channel="Яндекс Маркет",
    currency="RUB",
    is_money_report=True,
    is_read_last=True,
)
