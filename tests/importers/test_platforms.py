"""Invented rows under each platform's own headers."""

import pytest

from tests.shops import as_csv

OZON_OLD = """Номер заказа;Номер отправления;Дата создания заказа;Статус;Сумма отправления;Наименование товара;OZON id;\
Артикул;Итоговая стоимость товара;Количество
5-1;5-1-1;2026-02-10 12:00:00;Доставлен;900.00;Ваза;11;V;300.00;3
5-1;5-1-2;2026-02-10 12:00:00;Отменен;200.00;Свеча;12;S;200.00;1
"""
OZON_NEW = """Номер заказа;Номер отправления;Принят в обработку;Статус;Сумма отправления;Код валюты отправления;\
Название товара;SKU;Артикул;Ваша цена;Оплачено покупателем;Количество;Скидка руб;Адрес покупателя
5-1;5-1-1;10.02.2026 12:00;Ожидает сборки;900.00;RUB;Ваза;11;V;300.00;250.00;3;100.00;ул. Тайная 1
"""
WILDBERRIES = [
    ["Srid", "Тип документа", "Обоснование для оплаты", "Дата продажи", "Артикул поставщика", "Предмет", "Кол-во",
     "Цена розничная с учетом согласованной скидки", "Вайлдберриз реализовал Товар (Пр)",
     "К перечислению Продавцу за реализованный Товар", "Услуги по доставке товара покупателю", "Общая сумма штрафов",
     "Хранение", "Удержания"],
    ["a", "Продажа", "Продажа", "2026-02-02", "V", "Вазы", 1, 1000, 900, 800, 0, 0, 0, 0],
    ["b", "Продажа", "Продажа", "2026-02-03", "V", "Вазы", 1, 1000, 900, 800, 0, 0, 0, 0],
    ["a", "Продажа", "Логистика", "2026-02-02", "V", "Вазы", 1, 0, 0, 0, 70, 0, 0, 0],
    ["b", "Возврат", "Возврат", "2026-02-06", "V", "Вазы", 1, 1000, 900, 800, 0, 0, 0, 0],
    ["c", "Продажа", "Штраф", "2026-02-07", "V", "Вазы", 0, 0, 0, 0, 0, 50, 0, 0],
    ["", "", "Хранение", "2026-02-08", "", "", 0, 0, 0, 0, 0, 0, 30, 0],
    ["", "", "Удержание", "2026-02-08", "", "", 0, 0, 0, 0, 0, 0, 0, -10],
]  # fmt: skip
SHOPIFY = """Name,Email,Financial Status,Fulfillment Status,Currency,Subtotal,Total,Discount Amount,Created at,\
Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Cancelled at,Refunded Amount,Lineitem discount
#1,secret@mail.test,partially_refunded,fulfilled,EUR,45.00,60.00,5.00,2026-02-10 10:00 +0100,2,Cup - -,20.00,,,9.00,5.00
#2,b@mail.test,paid,unfulfilled,EUR,20.00,25.00,0.00,2026-02-11 10:00:00 +0100,1,Cup,20.00,,2026-02-11,0,0
#1,secret@mail.test,,,,,,,2026-02-10 10:00:00 +0100,1,Tip,10.00,,,,0.00
#3,c@mail.test,refunded,fulfilled,EUR,20.00,27.00,0.00,2026-02-12 10:00:00 +0100,1,Cup,20.00,,,27.00,0
#4,d@mail.test,pending,unfulfilled,EUR,20.00,27.00,0.00,2026-02-12 10:00:00 +0100,1,Cup,20.00,,,0,0
#5,e@mail.test,paid,fulfilled,EUR,18.00,18.00,0.00,2026-02-13 10:00:00 +0100,1,Cup,20.00,,,0,0
"""
WOO_ADVANCED = """Order Number,Order Status,Order Date,Cart Discount Amount,Order Subtotal Amount,Order Refund Amount,\
Order Total Amount,SKU,Item #,Item Name,Quantity (- Refund),Item Cost
1,Completed,2026-02-10 10:00,10,100,0,97,A,1,Cup,2,27
,,,,,,,B,2,Jug,1,36
2,Processing,2026-02-11 10:00,0,60,30,67,A,1,Cup,1,30
3,Failed,2026-02-12 10:00,0,30,0,37,A,1,Cup,1,30
"""
WOO_WEBTOFFEE = """order_id,order_number,order_date,status,fee_total,order_currency,refund_items,meta:_stripe_fee,\
item_name,item_sku,item_quantity,item_subtotal,item_total
1,1,2026-01-30 10:00:00,wc-completed,5,USD,"amount:20|reason:late|date:2026-02-02 09:00:00",3,Cup,A,2,60,54
1,1,2026-01-30 10:00:00,wc-completed,5,USD,"amount:20|reason:late|date:2026-02-02 09:00:00",3,Jug,B,1,40,36
2,2,2026-02-03 10:00:00,pending,0,USD,,,Cup,A,1,30,30
"""


@pytest.mark.parametrize(
    ("text", "channel", "expected"),
    [
        (OZON_OLD, "Ozon", {"revenue": "900.00", "orders": 1, "units": 3}),
        (OZON_NEW, "Ozon", {"revenue": "900.00", "orders": 1, "discounts": "0.00"}),
        (
            as_csv(WILDBERRIES),
            "wb",
            {"revenue": "1000.00", "refunds": "1000.00", "orders": 2, "units": 1, "fees": "340.00"},
        ),
        (SHOPIFY, "Shopify", {"gross": "88.00", "discounts": "5.00", "refunds": "29.00", "orders": 3, "profit": None}),
        (WOO_ADVANCED, "WooCommerce", {"revenue": "120.00", "discounts": "10.00", "units": 4, "profit": None}),
        (WOO_WEBTOFFEE, "WooCommerce", {"revenue": "70.00", "discounts": "10.00", "fees": "3.00", "orders": 1}),
    ],
    ids=["ozon 2020", "ozon", "wildberries", "shopify", "advanced order export", "webtoffee"],
)
def test_an_export_gives_its_figures_and_no_personal_data(empty, text, channel, expected):
    empty.load(text)
    empty.load(text)
    assert empty.sales(channel=channel).items() >= expected.items()
    stored = b"".join(path.read_bytes() for path in (empty.home / "data").iterdir())
    assert b"mail.test" not in stored and "Тайная".encode() not in stored


def test_wildberries_shows_the_way_to_the_payout_and_profit_follows_it(empty):
    receipt = empty.load(as_csv(WILDBERRIES))
    assert all(step in receipt for step in ("revenue): ₽1,000", "for: ₽900", "goods: ₽800", "paid out: ₽660"))
    assert empty.sales()["profit"] is None
    empty.load("sku,cost\nV,400\n")
    assert empty.sales()["profit"] == "260.00"


def test_shopify_reports_its_gaps_and_keeps_tips_out_of_rankings(empty):
    receipt = empty.load(SHOPIFY)
    assert "orders: 1, difference −€2" in receipt and "€29 have no date" in receipt
    assert [row["name"] for row in empty.result("rank_products", period="all")["rows"]] == ["Cup"]


def test_a_dated_refund_stands_on_its_own_day(empty):
    empty.load(WOO_WEBTOFFEE)
    assert empty.sales("2026-02")["revenue"] == "-20.00"


def test_marketplaces_show_together_and_apart(empty):
    empty.load(OZON_OLD, as_csv(WILDBERRIES))
    report = empty.sales(group_by="channel")
    assert report["revenue"] == "1900.00"
    assert [(row["key"], row["revenue"]) for row in report["rows"]] == [("Wildberries", "1000.00"), ("Ozon", "900.00")]


def test_a_later_wildberries_report_adds_to_an_orders_charges(empty):
    correction = ["a", "", "Коррекция логистики", "2026-02-02", "V", "Вазы", 0, 0, 0, 0, 7, 0, 0, 0]
    empty.load(as_csv(WILDBERRIES), as_csv([WILDBERRIES[0], correction]))
    assert empty.sales()["fees"] == "347.00"


def test_a_line_refunded_whole_in_woocommerce_takes_the_refund(empty):
    header = WOO_ADVANCED.partition("\n")[0]
    empty.load(f"{header}\n1,Completed,2026-02-10 10:00,0,150,100,150,A,1,Cup,0,100\n,,,,,,,B,2,Jug,1,50\n")
    assert [(empty.sales(product=sku)["gross"], empty.sales(product=sku)["refunds"]) for sku in "AB"] == [
        ("100.00", "100.00"),
        ("50.00", "0.00"),
    ]
