"""Each platform's export, untouched."""

import re

import pytest

from tests.desk import table
from tests.files import exports
from tests.files.exports import accrual, accruals, charge, goods, weekly

EXPORTS = {
    "ozon 2020": (exports.OZON_2020, {"revenue": "900.00", "orders": 1, "units": 3}),
    "ozon": (exports.OZON, {"revenue": "900.00", "orders": 1, "discounts": "0.00"}),
    "wildberries": (exports.WILDBERRIES, {"revenue": "1000.00", "refunds": "1000.00", "orders": 2, "fees": "340.00"}),
    "yandex market": (exports.YANDEX_MARKET, {"revenue": "1000.00", "units": 2, "orders": 1, "fees": "300.00"}),
    "shopify": (exports.SHOPIFY, {"gross": "88.00", "discounts": "5.00", "refunds": "29.00", "orders": 3}),
    "advanced order export": (exports.WOO_ADVANCED, {"revenue": "120.00", "units": 4, "profit": None}),
    "webtoffee": (exports.WOO_WEBTOFFEE, {"revenue": "70.00", "discounts": "10.00", "fees": "3.00", "orders": 1}),
    "tilda, a unit's price": (exports.tilda(500), {"revenue": "1700.00", "units": 4, "orders": 1}),
    "tilda, a line's sum": (exports.tilda(1500), {"revenue": "1700.00", "units": 4, "orders": 1}),
    "amazon": (exports.AMAZON, {"revenue": "25.00", "units": 3, "orders": 1}),
    "etsy": (exports.ETSY, {"revenue": "54.00", "discounts": "6.00", "orders": 1}),
    "ebay": (exports.EBAY, {"revenue": "50.00", "units": 3, "orders": 1}),
    "square": (exports.SQUARE, {"revenue": "7.50", "units": 1, "orders": 1}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_figures_and_no_personal_data(desk, name):
    content, expected = EXPORTS[name]
    receipt = desk.accept(content)
    assert desk.figures(*expected) == expected
    assert "may hold money" not in receipt
    assert not re.search("mail.test|Тайная|[Zz]inaida|Зинаида".encode(), desk.stored_bytes())


def test_wildberries_shows_the_way_to_the_payout_and_profit_follows_it(desk):
    receipt = desk.accept(exports.WILDBERRIES)
    assert all(step in receipt for step in ("revenue): ₽1,000", "for: ₽900", "goods: ₽800", "paid out: ₽660"))
    assert desk.sales()["profit"] is None
    desk.accept("sku,cost\nV,400\n")
    assert desk.sales()["profit"] == "260.00"


@pytest.mark.parametrize(
    ("row", "revenue", "fees"),
    [
        (
            charge("Стоимость участия в программе лояльности", order="a", loyalty=20),
            1000,
            {"commission": 200, "other": 20},
        ),
        (charge("Баллы", points=35), 1000, {"commission": 200, "other": 35}),
        (charge("Разовое изменение срока", timing=44), 1000, {"commission": 200, "other": 44}),
        (
            charge("Удержание", deductions=90, purpose="Оказание услуг «WB Продвижение»"),
            1000,
            {"commission": 200, "ads": 90},
        ),
        (charge("Хранение", storage=9), 1000, {"commission": 200, "storage": 9}),
        (charge("Штраф", order="a", fines=8), 1000, {"commission": 200, "fines": 8}),
        (charge("Логистика сторно", order="a", logistics=70), 1000, {"commission": 200, "logistics": -70}),
        (goods("Сторно продаж", "a", document="Возврат"), 0, {}),
        (goods("Корректная продажа", "z"), 2000, {"commission": 400}),
        (goods("Компенсация ущерба", "z", payout=650), 1000, {"commission": 200, "other": -650}),
        (charge("Коррекция продаж", order="a", sku="V", document="Продажа", payout=15), 1000, {"commission": 185}),
    ],
    ids=lambda value: value.get("operation", "") if isinstance(value, dict) else "",
)
def test_wildberries_keeps_each_kind_of_money(desk, row, revenue, fees):
    for content in (weekly(goods("Продажа", "a")), weekly(row), weekly(goods("Продажа", "a"), row)):
        desk.accept(content)
    assert (desk.revenue(), desk.fees()) == (f"{revenue}.00", fees)


def test_equal_charges_in_one_wildberries_report_both_count(desk):
    for more in ([], [goods("Продажа", "b")]):
        desk.accept(weekly(goods("Продажа", "a"), *[charge("Логистика", order="a", sku="V", logistics=70)] * 2, *more))
    assert desk.fees()["logistics"] == 140


def test_the_wildberries_report_of_2021_tells_sales_apart_by_their_stickers(desk):
    rows = (goods("Продажа", sticker) for sticker in ("501", "502", "503"))
    desk.accept(weekly(*rows).replace("Srid", "ШК"))
    assert desk.figures("revenue", "orders") == {"revenue": "3000.00", "orders": 3}


def test_an_unknown_operation_with_a_price_is_asked_about(desk):
    assert "What is the operation “бартер”" in desk.turn_down(weekly(goods("Бартер", "a")))


@pytest.mark.parametrize(
    "content",
    [
        weekly(goods("Продажа", "a", novelty=12), goods("Продажа", "b", novelty="0,5")),
        exports.OZON.replace("покупателя\n", "покупателя;Плата за новизну\n").replace("Тайная 1", "Тайная 1;12.5"),
    ],
    ids=["wildberries", "ozon"],
)
def test_a_money_column_that_is_not_understood_is_named_with_its_sum(desk, content):
    assert "• Плата за новизну: 12.50" in desk.accept(content)


def test_ozon_accruals_count_a_sale_once_and_keep_each_kind_of_fee(desk):
    def of_sale(group, kind, amount, day="09.02.2026"):
        return accrual("5-0001-1", day, group, kind, amount, "V", 2, "05.02.2026")

    receipt = desk.accept(
        accruals(
            "01.02.2026-28.02.2026",
            of_sale("Продажи", "Выручка", 1500),
            of_sale("Продажи", "Баллы за скидки", 480),
            of_sale("Продажи", "Программы партнёров", 20),
            of_sale("Вознаграждение Ozon", "Вознаграждение за продажу", -400),
            of_sale("Услуги доставки", "Логистика", -120),
            accrual("5-0001", "05.02.2026", "Услуги партнёров", "Эквайринг", -30, "V", 2, "05.02.2026"),
            accrual("5-0001-1", "20.02.2026", "Возвраты", "Возврат выручки", -750, "V", 1, "05.02.2026"),
            accrual("5-0001-1", "20.02.2026", "Возвраты", "Баллы за скидки", -250, "V", 1, "05.02.2026"),
            of_sale("Вознаграждение Ozon", "Возврат вознаграждения", 200, "20.02.2026"),
            accrual("", "21.02.2026", "Услуги FBO", "Размещение на складе", -7),
            accrual("88", "22.02.2026", "Продвижение и реклама", "Трафареты", -60),
        )
    )
    assert "The report comes to ₽583" in receipt
    assert desk.figures("revenue", "units", "orders") == {"revenue": "1000.00", "units": 1, "orders": 1}
    assert desk.fees() == {"commission": 230, "logistics": 120, "storage": 7, "ads": 60}


def test_yandex_market_keeps_the_fees_of_an_order_that_was_not_collected(desk):
    desk.accept(exports.YANDEX_MARKET)
    assert desk.fees() == {"commission": 150, "logistics": 130, "other": 20}


def test_shopify_reports_its_gaps_and_keeps_tips_out_of_rankings(desk):
    receipt = desk.accept(exports.SHOPIFY)
    assert "orders: 1, difference −€2" in receipt and "€29 have no date" in receipt
    assert [row["name"] for row in desk.result("rank_products", period="all")["rows"]] == ["Cup"]


def test_a_dated_refund_stands_on_its_own_day(desk):
    desk.accept(exports.WOO_WEBTOFFEE)
    assert desk.revenue("2026-02") == "-20.00"


def test_webtoffee_writes_stripes_fee_in_quotes(desk):
    desk.accept(table(exports.WEBTOFFEE, '1,1,2026-01-30 10:00:00,completed,0,USD,,"""1.75""",Cup,A,2,60,60'))
    assert desk.sales()["fees"] == "1.75"


def test_two_refunds_that_add_up_to_an_order_return_its_units(desk):
    refunds = "amount:25|reason:|date:2026-02-02 09:00:00;amount:35|reason:|date:2026-02-04 09:00:00"
    desk.accept(table(exports.WEBTOFFEE, f"1,1,2026-01-30 10:00:00,refunded,0,USD,{refunds},,Cup,A,2,60,60"))
    assert desk.figures("revenue", "refunds", "units") == {"revenue": "0.00", "refunds": "60.00", "units": 0}


@pytest.mark.parametrize("repeated", [",,,,,,", "1,Completed,2026-02-10 10:00,15,100,0,85"])
def test_advanced_order_export_writes_rows_that_hold_only_a_coupon(desk, repeated):
    first = "1,Completed,2026-02-10 10:00,15,100,0,85,A,1,Cup,1,85,spring,10"
    desk.accept(table(exports.ADVANCED, first, f"{repeated},,,,,,friend,5"))
    assert desk.figures("revenue", "discounts", "units") == {"revenue": "85.00", "discounts": "15.00", "units": 1}


def test_a_line_refunded_whole_in_woocommerce_takes_the_refund(desk):
    desk.accept(
        table(exports.ADVANCED, "1,Completed,2026-02-10 10:00,0,150,100,150,A,1,Cup,0,100", ",,,,,,,B,2,Jug,1,50")
    )
    assert [desk.figures("gross", "refunds", product=sku) for sku in "AB"] == [
        {"gross": "100.00", "refunds": "100.00"},
        {"gross": "50.00", "refunds": "0.00"},
    ]


def test_an_export_that_would_mislead_is_refused_with_what_to_send(desk):
    realisation = table("№ п/п;Название товара;Реализовано;;Возвращено клиентом;", ";;Кол-во;Цена;Кол-во;Цена")
    assert "Send the accruals report" in desk.turn_down(realisation + "1;Ваза;2;500;1;500\n")
