"""What the platforms kept, under their own names for it."""

from datetime import date, timedelta

import pytest

from bot.files.reading.reasons import without_documents
from bot.shop.stored import FEE_KINDS, SALE, STATUS_CODES
from tests.desk import table, zipped
from tests.files import exports
from tests.files.exports import accrual, accruals, charge, goods, weekly

ADS = charge("Удержание", deductions=400, purpose="Оказание услуг «WB Продвижение», документ №31")


def kinds(lines):
    return {kind: total for kind in FEE_KINDS if (total := lines.total(kind))}


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("Оказание услуг «WB Продвижение», документ №31", "Оказание услуг «WB Продвижение»"),
        ("Утилизация товара, акт № 12/7 от 03.02.2026", "Утилизация товара"),
        ("Подписка «Джем» за период с 01.02.2026 по 28.02.2026", "Подписка «Джем»"),
        ("Перевод на баланс заёмщика по займу 2026020300123 от 2026-02-03", "Перевод на баланс заёмщика по займу"),
        ("Списание за отзыв AbC1x9Z77k20 (документ 5)", "Списание за отзыв"),
        ("Штраф МП. Невыполненный заказ (отмена продавцом)",) * 2,
        ("Занижение габаритов более чем на 10.25%",) * 2,
        ("Хранение дольше 60 дней",) * 2,
    ],
)
def test_a_reason_is_the_platforms_words_without_documents(written, reason):
    assert without_documents(written) == reason


def test_wildberries_under_the_names_of_2026(read):
    content = weekly(goods("Продажа", "a"), ADS, charge("Обработка товара", novelty=60))
    for old, new in {
        "Виды логистики, штрафов и доплат": "Виды доставок, штрафов и корректировок ВВ",
        "Вайлдберриз реализовал": "Wildberries реализовал",
        "Плата за новизну": "Операции при приёмке",
    }.items():
        content = content.replace(old, new)
    lines = read(content)
    assert (kinds(lines), lines.total("paid")) == ({"commission": 200, "ads": 400, "other": 60}, 900)
    assert lines.sums_by("reason", "fee") == {"": 200, "Оказание услуг «WB Продвижение»": 400, "Обработка товара": 60}
    assert not lines.frame["is_unrecognised"].any() and not lines.tables[0].remarks.unread_money


def test_wildberries_money_under_an_unknown_name_is_marked(read):
    rows = [
        charge("Удержание", deductions=10, purpose="Оказание услуг по утилизации товара"),
        charge("Удержание", deductions=20, purpose="Услуга «Витрина»"),
        charge("Удержание", deductions=40),
        charge("Новизна", novelty=80),
    ]
    lines = read(weekly(goods("Продажа", "a"), *rows))
    unknown = lines.frame.filter("is_unrecognised")
    assert unknown["reason"].to_list() == ["Услуга «Витрина»", "Удержание", "Новизна"]
    assert lines.total("other") == 150 and not lines.tables[0].remarks.unread_money


def test_a_kind_with_no_column_is_unknown_beside_money_that_is_not_read(read):
    content = weekly(goods("Продажа", "a", storage=5)).replace("Хранение", "Плата за полку")
    assert {"storage", "fines"} & read(content).export.facets == {"fines"}


def test_a_corrected_charge_keeps_its_identity(read):
    first, second = (read(weekly(charge("Логистика", order="a", logistics=fee))).frame for fee in (700, 70))
    assert first["identity"].to_list() == second["identity"].to_list() != [""]


def test_a_delivery_on_cancellation_is_an_order_not_bought_out(read):
    def delivery(order, purpose):
        return charge("Доставка", order=order, sku="V", logistics=50, purpose=purpose)

    ways = ["К клиенту при отмене", "К клиенту при отмене", "От клиента при отмене"]
    lines = read(
        weekly(goods("Продажа", "a"), delivery("a", "К клиенту при продаже"), *(delivery("b", w) for w in ways))
    )
    sales = lines.frame.filter(kind=SALE).select("order", "status").rows()
    assert sales == [("a", STATUS_CODES["delivered"]), ("b", STATUS_CODES["cancelled"])]
    assert lines.total("logistics") == 200 and "cancellations" in lines.export.facets
    assert "cancellations" not in read(exports.WILDBERRIES).export.facets


@pytest.mark.parametrize(
    ("first", "days", "late", "period"),
    [
        ("2026-11-30", 1, [], "11-30..11-30"),
        ("2026-12-01", 6, [charge("Штраф", "2026-11-30", fines=5)], "12-01..12-06"),
        ("2026-11-30", 7, [], "11-30..12-06"),
        ("2026-11-30", 1, [charge("Хранение", "2026-12-04", storage=5)], "11-30..12-06"),
        ("2026-11-24", 2, [], "11-23..11-29"),
        ("2026-11-23", 8, [], "11-23..11-30"),
    ],
)
def test_half_of_a_split_week_does_not_cover_the_other_half(read, first, days, late, period):
    sales = [goods("Продажа", f"s{n}", date.fromisoformat(first) + timedelta(n)) for n in range(days)]
    assert read(weekly(*sales, *late)).period == period


def test_wildberries_keeps_a_listings_codes(read):
    header, row = weekly(goods("Продажа", "a")).splitlines()
    content = table(f"{header};Код номенклатуры;Баркод;Размер;Бренд", f"{row};359;2040000000017;M;Нить")
    codes = read(content).frame.select("sku", "platform_id", "barcode", "size", "brand")
    assert codes.rows() == [("V", "359", "2040000000017", "M", "Нить")]


@pytest.mark.parametrize(
    ("group", "name", "kind", "marks"),
    [
        ("Услуги FBO", "Размещение товаров на складах", "storage", (False, False)),
        ("Услуги партнёров", "Временное размещение товара партнёрами", "storage", (False, False)),
        ("Другие услуги", "Обработка операционных ошибок продавца: отмена", "fines", (False, False)),
        ("Другие услуги", "Превышение индекса ошибок", "fines", (False, False)),
        ("Услуги доставки", "Отгрузка в нерекомендованный слот", "fines", (False, False)),
        ("Другие услуги", "Досрочная выплата", "other", (False, False)),
        ("Другие услуги", "Забота о витрине", "other", (True, False)),
        ("Компенсации и декомпенсации", "Потеря по вине Ozon в логистике", "other", (False, True)),
    ],
)
def test_ozons_own_names(read, group, name, kind, marks):
    lines = read(accruals("01.02.2026-28.02.2026", accrual("", "21.02.2026", group, name, -70)))
    assert kinds(lines) == {kind: 70}
    assert lines.frame.select("reason", "is_unrecognised", "is_compensation").rows() == [(name, *marks)]


def test_buyers_did_not_pay_ozons_points(read):
    parts = [("Продажи", "Выручка", 600), ("Продажи", "Баллы за скидки", 400)]
    parts += [("Возвраты", "Возврат выручки", -60), ("Возвраты", "Баллы за скидки", -40)]
    lines = read(accruals("", *(accrual("1-0001-1", "12.02.2026", *part, "V", 1) for part in parts)))
    assert [lines.total(figure) for figure in ("amount", "paid", "points")] == [900, 540, 360]


def test_yandex_markets_csv_names_and_subsidies(read):
    items = table(
        "ORDER_ID,CREATION_DATE,SHOP_SKU,OFFER_NAME,BILLING_PRICE,MARKETPLACE_SUBSIDY,TRANSFERRED_FOR_DELIVERY,OFFER_STATUS",
        "71,03.02.2026,V,Ваза,500,100,2,Доставлен покупателю",
        "72,03.02.2026,V,Ваза,500,50,1,Возврат принят на складе",
    )
    services = table(
        "ORDER_ID,SUMMARY_COMMISSION,BUYER_PAYMENT,SALE_COMMISSION,BOOST,BUYER_DELIVERY,RESUPPLY_HANDLING,INSTALLMENT",
        "71,317,800,160,80,40,20,10",
    )
    lines = read(zipped(items_csv=items, charges_csv=services), name="orders.zip")
    assert [lines.total(figure) for figure in ("amount", "paid", "points")] == [1000, 800, 200]
    assert kinds(lines) == {"commission": 160, "ads": 80, "logistics": 40, "storage": 20, "other": 17}
    assert lines.sums_by("is_unrecognised", "other")[True] == 7
    assert lines.sums_by("reason", "fee")["Буст продаж"] == 80
    assert not any(table.remarks.unread_money for table in lines.tables)


@pytest.mark.parametrize(
    ("shipping", "tax", "total", "refunded", "revenue"),
    [
        (0, 20, 220, 110, 100),  # one unit with its tax
        (30, 20, 250, 110, 100),
        (30, 20, 250, 140, 100),  # and the shipping
        (30, 23, 253, 143, 100),  # which is taxed too
        (30, 20, 250, 30, 200),  # the shipping alone
        (30, 20, 250, 250, 0),
        (30, 20, 250, 22, 180),
    ],
)
def test_a_shopify_refund_takes_only_the_goods_out_of_revenue(read, shipping, tax, total, refunded, revenue):
    content = table(
        "Name,Financial Status,Subtotal,Shipping,Taxes,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price,"
        "Refunded Amount",
        f"#1,partially_refunded,200,{shipping},{tax},{total},2026-02-03 10:00:00 +0000,2,Lamp,100,{refunded}",
    )
    assert read(content).total("amount") == revenue


def leads(*stages):
    rows = (f"2026-02-03 10:20:00;Ваза (V) x 1 ≡ {100 * 2**n};7:{n};f1;{stage}" for n, stage in enumerate(stages))
    return table("Дата;Товары в заказе;tranid;formid;Stage", *rows)


def test_beside_a_paid_lead_the_inbox_holds_abandoned_carts(read):
    lines = read(leads("Оплачен", "Входящие", ""))
    assert lines.sums_by("status", "amount") == {STATUS_CODES["paid"]: 100, STATUS_CODES["new"]: 600}
    assert "shipping" not in lines.export.facets
    assert "shipping" in read(leads("Оплачен", "Отправлен")).export.facets


def test_leads_that_are_all_in_the_inbox_are_asked_about(read):
    question = read.refusal(leads("Входящие", "Входящие"))
    assert "All are paid, revenue would be 300" in question and "Abandoned carts, revenue would be 0" in question


def test_the_answer_that_the_inbox_is_paid_ends_once_leads_are_sorted(read):
    paid, new = STATUS_CODES["paid"], STATUS_CODES["new"]
    assert read(leads("Входящие"), "--status=входящие=sale").frame["status"].to_list() == [paid]
    assert read(leads("Оплачен", "Входящие"), "--status=входящие=sale").frame["status"].to_list() == [paid, new]


def test_a_sale_that_came_back_has_a_status(read):
    rows = ["1,2026-02-03,A,1,80,Returned", "2,2026-02-03,A,1,50,Shipped"]
    assert read(table("order,date,sku,quantity,price,status", *rows)).frame["status"].min() > 0


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (
            "Лента заказов\nАртикул продавца;Артикул WB;Дата оформления заказа;Статус заказа;Стоимость;ID заказа\n"
            "V;359;2026-02-03 10:00:00;Выкуплен;1000;s1\n",
            "revenue would double",
        ),
        (
            "ID кампании;Кампания;Раздел;Дата списания;Источник списания;Сумма;Номер документа\n"
            "501;Вазы;Поиск;2026-02-03 10:00;Баланс;700;9001\n",
            "history of spending on advertising",
        ),
        (weekly(goods("Продажа", "a")).replace("К перечислению Продавцу", "Сумма"), "lacks needed columns"),
    ],
)
@pytest.mark.parametrize("options", [(), ("--without=quantity", "--sheet=file.csv=sales")])
def test_a_known_report_is_never_a_plain_table_of_sales(read, content, advice, options):
    assert advice in read.refusal(content, *options)
