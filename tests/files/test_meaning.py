"""What a plain table means is worked out from its header, its cells and its own arithmetic."""

from datetime import datetime, time

import pytest

from tests.desk import table, workbook, zipped

RU = "Заказ;Дата;Товар;Кол-во;Цена"
EN = "Order;Date;Product;Qty;Price"


def case(name, *rows, **expected):
    return pytest.param(table(*rows), expected, id=name)


def book(name, expected, adjust=lambda book: None, **sheets):
    return pytest.param(workbook(adjust, **sheets), expected, id=name)


HEADERS = [
    case(
        "capitals run together",
        "ORDERNUMBER,ORDERDATE,PRODUCTCODE,QUANTITYORDERED,PRICEEACH",
        "10,2026-02-03,A,3,20",
        revenue="60.00",
        orders=1,
    ),
    case(
        "abbreviations",
        "№ зак.;Дата зак.;Арт.;Наим.;К-во;Цена ед., руб.;Закупка, руб",
        "10;03.02.2026;A;Ваза;3;200;50",
        profit="450.00",
        orders=1,
    ),
    case("thousands", "Дата;Товар;Кол-во;Сумма, тыс. руб.", "03.02.2026;Ваза;2;1,5", revenue="1500.00"),
    case("kopecks", "Дата;Товар;Кол-во;Цена, коп.", "03.02.2026;Ваза;2;15050", revenue="301.00"),
    case("roubles and kopecks", "Дата;Товар;Кол-во;Цена, руб. коп.", "03.02.2026;Ваза;2;150,50", revenue="301.00"),
    case("grams", "Дата;Товар;Вес, г;Цена за кг", "03.02.2026;Чай;250;2000", revenue="500.00"),
    case("a total called a cost", f"{EN};Total Cost", "1;2026-02-03;Vase;2;500;1000", revenue="1000.00", profit=None),
    case("two fees", f"{RU};Комиссия;Эквайринг", "1;03.02.2026;Ваза;2;500;100;15", fees="115.00"),
    case("a rate and another fee", f"{RU};Комиссия, %;Эквайринг", "1;03.02.2026;Ваза;2;500;10;-15", fees="115.00"),
    case("one fee twice", f"{RU};Комиссия, %;Комиссия, руб", "1;03.02.2026;Ваза;2;500;10;100", fees="100.00"),
    case("two fees and their total", f"{EN};Fee;Payment fee;Total fees", "1;2026-02-03;A;2;500;9;5;14", fees="14.00"),
    case("a remark of one word", f"{RU};Заметка", "1;03.02.2026;A;1;9;отмена", "2;03.02.2026;A;1;70;", revenue="70.00"),
    case("returns under a caption", RU, "1;03.02.2026;A;3;80", "Возвраты", "1;05.02.2026;A;1;80", revenue="160.00"),
    case("sales after returns", "Возвраты", RU, "1;05.02.2026;A;1;80", "Продажи", "2;06.02.2026;A;3;80", units=2),
    case("a misspelling", "Заказ;Дата;Товар;Колличество;Стоимость", "1;03.02.2026;Ваза;3;600", revenue="600.00"),
    case("camel case", "SoldOn,ItemName,UnitsSold,NetLineAmount", "2026-02-03,Vase,3,60", revenue="60.00", units=3),
    case("an invoice's line", "inv_no,inv_date,item,qty,invoice_line_amount", "7,2026-02-03,A,3,60", revenue="60.00"),
    case(
        "everyday words",
        "Когда;Что продали;Сколько;Почём",
        "03.02.2026;Ваза;3;200",
        "04.02.2026;Плед;1;900",
        revenue="1500.00",
        units=4,
    ),
    case(
        "a count of the rows is no order number",
        "№;Дата;Товар;Кол-во;Цена",
        "1;03.02.2026;Ваза;3;200",
        "2;03.02.2026;Плед;1;900",
        orders=None,
    ),
    case(
        "a column that only its arithmetic explains",
        "Date;Product;Qty;Price;Takings",
        "2026-02-03;A;3;20;60",
        "2026-02-04;B;2;15;30",
        revenue="90.00",
    ),
]
MONEY = [
    case(
        "a price that is the line's, beside the unit's",
        "Order;Date;Product;Qty;Unit Price;Price",
        "1;2026-02-03;A;3;20;60",
        "2;2026-02-04;B;2;15;30",
        revenue="90.00",
    ),
    case(
        "a discount in percent, by the sum",
        f"{RU};Скидка;Сумма",
        "1;03.02.2026;Ваза;2;500;10;900",
        "2;04.02.2026;Плед;1;2000;5;1900",
        revenue="2800.00",
        discounts="200.00",
    ),
    case(
        "a discount in money, by the sum",
        f"{RU};Скидка;Сумма",
        "1;03.02.2026;Ваза;2;500;10;990",
        "2;04.02.2026;Плед;1;2000;5;1995",
        revenue="2985.00",
        discounts="15.00",
    ),
    case(
        "a discount on each unit, by the sum",
        f"{RU};Скидка;Сумма",
        "1;03.02.2026;Ваза;2;500;70;860",
        revenue="860.00",
        discounts="140.00",
    ),
    case("a discount as a share", f"{EN};Discount", "1;2026-02-03;A;2;500;0.1", revenue="900.00"),
    case("a discount with a percent sign", f"{RU};Скидка", "1;03.02.2026;Ваза;2;500;15%", revenue="850.00"),
    case("a discount with a minus", f"{RU};Скидка, руб", "1;03.02.2026;Ваза;2;500;-150", revenue="850.00"),
    case(
        "prices before and after the discount",
        f"{RU};Цена со скидкой",
        "1;03.02.2026;Ваза;2;500;450",
        revenue="900.00",
        discounts="100.00",
    ),
    case(
        "sums before and after the discount",
        "Дата;Товар;Кол-во;Сумма без скидки;Сумма скидки;Сумма к оплате",
        "03.02.2026;Ваза;2;1000;100;900",
        revenue="900.00",
        discounts="100.00",
    ),
    case(
        "tax on top", f"{EN};Tax;Total", "1;2026-02-03;A;2;50;7;107", "2;2026-02-04;B;1;30;2.1;32.1", revenue="130.00"
    ),
    case("a tax rate on top", f"{EN};VAT %;Total", "1;2026-02-03;A;2;50;20;120", revenue="100.00"),
    case("tax inside", f"{RU};Сумма;В т.ч. НДС", "1;03.02.2026;Ваза;2;600;1200;200", revenue="1000.00"),
    case(
        "tax on top of a sum with no price",
        "Дата;Номенклатура;Количество;Сумма;Сумма НДС;Всего",
        "03.02.2026;Ваза;2;1000;200;1200",
        revenue="1000.00",
    ),
    case("shipping in the total", f"{EN};Shipping;Total", "1;2026-02-03;A;2;50;9;109", revenue="100.00"),
    case(
        "the order's total on each line",
        f"{RU};Сумма заказа",
        "1;03.02.2026;Ваза;2;500;1900",
        "1;03.02.2026;Плед;1;900;1900",
        revenue="1900.00",
    ),
    case(
        "a payout beside the sum",
        f"{RU};Сумма;Комиссия;К выплате",
        "1;03.02.2026;Ваза;2;500;1000;150;850",
        revenue="1000.00",
        fees="150.00",
    ),
    case("a fee in percent", f"{RU};Комиссия, %", "1;03.02.2026;Ваза;2;500;15", fees="150.00"),
    case("fees with a minus", f"{RU};Комиссия;Логистика", "1;03.02.2026;Ваза;2;500;-150;-70", fees="220.00"),
    case(
        "the line's cost, by the profit",
        "Date;Product;Units;Revenue;Cost;Profit",
        "2026-02-03;A;4;400;80;320",
        "2026-02-04;B;2;100;30;70",
        profit="390.00",
    ),
    case(
        "the unit's cost, by staying the same",
        f"{RU};Себестоимость",
        "1;03.02.2026;Ваза;3;500;100",
        "2;04.02.2026;Ваза;1;500;100",
        profit="1600.00",
    ),
    case(
        "the cost of goods sold", f"{EN};COGS", "1;2026-02-03;A;2;500;300", "2;2026-02-04;A;1;500;150", profit="1050.00"
    ),
    case("goods by weight", "Дата;Товар;Вес, кг;Цена за кг;Сумма", "03.02.2026;Сыр;0,35;800;280", revenue="280.00"),
    case("a weight with its unit", RU, "1;03.02.2026;Сыр;1,250 кг;800,00", revenue="1000.00"),
    case("four decimal places", EN, "1;2026-02-03;A;50;0.0001", "2;2026-02-03;B;1;170", revenue="170.01"),
    case("a gift", RU, "1;03.02.2026;Ваза;1;500", "1;03.02.2026;Открытка;1;0", revenue="500.00", units=2),
]
FATES = [
    case(
        "a column of operations",
        "Дата;Операция;Товар;Кол-во;Сумма",
        "03.02.2026;Продажа;Ваза;2;1000",
        "04.02.2026;Возврат от покупателя;Ваза;1;500",
        "05.02.2026;Поступление;Ваза;30;6000",
        revenue="500.00",
        units=1,
    ),
    case(
        "a till's sign of settlement",
        "Дата;Номер чека;Признак расчета;Наименование;Количество;Сумма",
        "03.02.2026;5001;Приход;Ваза;2;1000",
        "04.02.2026;5002;Возврат прихода;Ваза;1;500",
        revenue="500.00",
    ),
    case(
        "a type of transaction",
        f"{EN};Type",
        "1;2026-02-03;A;2;50;Sale",
        "1;2026-02-05;A;1;50;Refund",
        revenue="50.00",
        refunds="50.00",
    ),
    case(
        "kinds under any header",
        f"{RU};Пометка",
        "1;03.02.2026;Ваза;2;500;",
        "1;05.02.2026;Ваза;1;500;возврат",
        revenue="500.00",
    ),
    case("a flag of return", f"{EN};Returned", "1;2026-02-03;A;2;50;No", "2;2026-02-04;A;1;50;Yes", revenue="100.00"),
    case("a flag of cancellation", f"{RU};Отменён", "1;03.02.2026;Ваза;2;500;", "2;04.02.2026;Ваза;1;500;да", orders=1),
    case("units returned", f"{RU};Возврат, шт", "1;03.02.2026;Ваза;3;500;1", revenue="1000.00", units=2),
    case(
        "returned among statuses",
        f"{EN};Status",
        "1;2026-02-03;A;2;50;Delivered",
        "2;2026-02-04;A;1;50;Returned",
        revenue="100.00",
        refunds="50.00",
    ),
    case(
        "a status for each line",
        f"{RU};Статус",
        "1;03.02.2026;Ваза;2;500;Отменён",
        "1;03.02.2026;Плед;1;900;Выдан",
        revenue="900.00",
        orders=1,
    ),
    case(
        "a status of payment beside that of the order",
        f"{EN};Order Status;Payment Status",
        "1;2026-02-03;A;2;50;Processing;Failed",
        "2;2026-02-04;A;1;50;Shipped;Paid",
        revenue="50.00",
    ),
    case(
        "a flag of payment",
        f"{RU};Оплачен",
        "1;03.02.2026;Ваза;2;500;Да",
        "2;04.02.2026;Ваза;1;500;Нет",
        revenue="1000.00",
    ),
    case(
        "an unpaid order with no amount yet",
        "Order;Date;Product;Qty;Amount;Status",
        "1;2026-02-03;A;2;100;Paid",
        "2;2026-02-04;A;1;;Cancelled",
        revenue="100.00",
    ),
    case(
        "documents as headings",
        "Документ;Номенклатура;Количество;Сумма",
        "Реализация товаров и услуг 0000-000001 от 03.02.2026 10:00:00;;3;1900",
        ";Ваза;2;1000",
        ";Плед;1;900",
        "Возврат товаров от покупателя 0000-000001 от 05.02.2026 11:00:00;;1;500",
        ";Ваза;1;500",
        "Итого;;4;2400",
        revenue="1400.00",
        orders=1,
    ),
    case(
        "documents above their goods in one column",
        "Документ / Номенклатура;Количество;Сумма",
        "Реализация товаров и услуг 0000-000001 от 03.02.2026 10:00:00;3;1900",
        "Ваза;2;1000",
        "Плед;1;900",
        "Возврат товаров от покупателя 0000-000001 от 05.02.2026 11:00:00;1;500",
        "Ваза;1;500",
        "Итого;4;2400",
        revenue="1400.00",
        orders=1,
    ),
    case(
        "a document's kind apart from its number",
        "Дата;Номер;Вид документа;Контрагент;Номенклатура;Количество;Цена;Сумма",
        "03.02.2026;0000-000001;Реализация товаров и услуг;ООО Ромб;Ваза;2;500;1000",
        "04.02.2026;0000-000001;Поступление товаров и услуг;ООО Куб;Ваза;20;200;4000",
        "05.02.2026;0000-000001;Возврат товаров от покупателя;ООО Ромб;Ваза;1;500;500",
        revenue="500.00",
    ),
]
SHAPES = [
    case(
        "subtotals by day",
        "Дата;Товар;Кол-во;Сумма",
        "03.02.2026;Ваза;2;1000",
        "03.02.2026 Итог;;2;1000",
        "04.02.2026;Плед;1;900",
        "Итого за 04.02.2026;;1;900",
        "Общий итог;;3;1900",
        revenue="1900.00",
    ),
    case(
        "subtotals by product",
        "Дата;Товар;Кол-во;Сумма",
        "03.02.2026;Ваза;2;1000",
        ";Ваза Итог;2;1000",
        "04.02.2026;Плед;1;900",
        ";Плед Итог;1;900",
        revenue="1900.00",
    ),
    case(
        "a total with no label",
        "Date;Product;Qty;Amount",
        "2026-02-03;A;2;100",
        "2026-02-04;B;1;90",
        ";;3;190",
        revenue="190.00",
    ),
    case(
        "a dated total",
        "Дата;Товар;Кол-во;Сумма",
        "03.02.2026;Ваза;2;1000",
        "03.02.2026;ИТОГО за день:;2;1000",
        revenue="1000.00",
    ),
    case("a product that is called Total", EN, "1;2026-02-03;Total Care Shampoo;2;50", revenue="100.00"),
    case(
        "days as headings",
        "Дата;Товар;Кол-во;Цена",
        "03.02.2026;;;",
        ";Ваза;2;500",
        ";Плед;1;900",
        "04.02.2026;;;",
        ";Ваза;1;500",
        revenue="2400.00",
    ),
    case(
        "orders as headings",
        f"{RU};Сумма",
        "1;03.02.2026;;;;1900",
        ";;Ваза;2;500;1000",
        ";;Плед;1;900;900",
        revenue="1900.00",
        orders=1,
    ),
    case(
        "a header of two rows",
        "Заказ;;Товар;;Продажа;",
        "Номер;Дата;Артикул;Название;Кол-во;Цена",
        "1;03.02.2026;A;Ваза;2;500",
        revenue="1000.00",
        orders=1,
    ),
    case(
        "returns in a group of columns",
        "Дата;Товар;Продано;;Возвращено;",
        ";;Кол-во;Сумма;Кол-во;Сумма",
        "03.02.2026;Ваза;3;1500;1;500",
        revenue="1000.00",
        units=2,
    ),
    case("a row of units under the header", RU, ";;;шт.;руб.", "1;03.02.2026;Ваза;2;500", revenue="1000.00"),
]
SALES = [RU, "1;03.02.2026;Ваза;2;500", "2;04.02.2026;Плед;1;900"]
SHEETS = [
    book("a sheet for each month", {"revenue": "2400.00"}, Февраль=SALES, Март=[RU, "3;02.03.2026;Ваза;1;500"]),
    book("returns", {"revenue": "1400.00"}, Возвраты=[RU, "1;06.02.2026;Ваза;1;500"], Продажи=SALES),
    book(
        "returns with no price",
        {"revenue": "1400.00"},
        Продажи=SALES,
        Возвраты=["Заказ;Дата возврата;Товар;Кол-во", "1;06.02.2026;Ваза;1"],
    ),
    book("a list of returned orders", {"revenue": "1000.00"}, Orders=SALES, Returns=["Returned;Order ID", "Yes;2"]),
    book(
        "a pivot",
        {"revenue": "1900.00"},
        Свод=["Названия строк;Сумма по полю Цена", "Ваза;500", "Плед;900", "Общий итог;1400"],
        Пусто=[],
        Данные=SALES,
    ),
    book("a summary by product", {"revenue": "1900.00"}, Данные=SALES, Итоги=["Товар;Кол-во;Выручка", "Ваза;2;1000"]),
    book("a summary by day", {"revenue": "1900.00"}, Данные=SALES, Итоги=["Дата;Выручка", "03.02.2026;1000"]),
    book("a copy of the sheet", {"revenue": "1900.00"}, Лист1=SALES, Копия=SALES),
    book(
        "a hidden copy",
        {"revenue": "1900.00"},
        lambda book: setattr(book["Старое"], "sheet_state", "veryHidden"),
        Данные=SALES,
        Старое=[RU, "9;01.01.2026;Ваза;1;7"],
    ),
    book(
        "prices and costs on another sheet",
        {"revenue": "1000.00", "profit": "600.00"},
        Товары=["Артикул;Название;Цена;Себестоимость", "A;Ваза;500;200"],
        Продажи=["Дата;Артикул;Кол-во", "03.02.2026;A;2"],
    ),
    book(
        "orders, their lines and the products apart",
        {"revenue": "100.00", "orders": 1},
        orders=["order_id;order_date;status", "1;2026-02-03;paid", "2;2026-02-04;cancelled"],
        items=["order_id;product_id;quantity", "1;7;2", "2;7;1"],
        products=["id;name;price", "7;Vase;50"],
    ),
    book(
        "cells merged downwards",
        {"revenue": "500.00", "orders": 1},
        lambda book: [book.active.merge_cells(f"{column}2:{column}3") for column in "ABF"],
        Лист=[f"{RU};Статус", "1;03.02.2026;Ваза;2;500;Отменён", ";;Плед;1;900;", "2;04.02.2026;Ваза;1;500;Выдан"],
    ),
    book(
        "an order's total merged over its lines",
        {"revenue": "1900.00"},
        lambda book: [book.active.merge_cells(f"{column}2:{column}3") for column in "ABF"],
        Лист=[f"{RU};Итого", "1;03.02.2026;Ваза;2;500;1900", ";;Плед;1;900;"],
    ),
    book(
        "a discount formatted as a percentage",
        {"revenue": "900.00"},
        Лист=[f"{RU};Скидка, %", "1;03.02.2026;Ваза;2;500;0.1"],
    ),
]


@pytest.mark.parametrize(("content", "expected"), [*HEADERS, *MONEY, *FATES, *SHAPES, *SHEETS])
def test_a_table_is_read_with_no_question(desk, content, expected):
    desk.accept(content)
    assert desk.figures(*expected) == expected


@pytest.mark.parametrize(
    "content",
    [
        table("Дата;Время;Товар;Кол-во;Цена", "03.02.2026;18:45;Ваза;2;500"),
        table("Date;Time;Product;Qty;Price", "2026-02-03;6:45:10 PM;Vase;2;500"),
        workbook(Лист=["Дата;Время;Товар;Кол-во;Цена", [datetime(2026, 2, 3), time(18, 45), "Ваза", 2, 500]]),
    ],
    ids=["24 hours", "12 hours", "typed"],
)
def test_a_time_apart_from_its_date(desk, content):
    desk.accept(content)
    assert desk.sales()["revenue"] == "1000.00"
    assert f"{desk.snapshot.about().channels[0].newest_at:%d %H:%M}" == "03 18:45"


def test_what_is_passed_over_is_named(desk):
    hide = lambda book: setattr(book["Старое"], "sheet_state", "hidden")  # noqa: E731
    sheets = workbook(hide, Данные=SALES, Старое=SALES, Пусто=[], Заметки=["Позвонить на склад", "Купить скотч"])
    receipt = desk.accept(zipped(book_xlsx=sheets, readme_txt="Sales of the shop.\nMade by hand.\n", logo_png=b"\x89"))
    passed_over = [line for line in receipt.splitlines() if "passed over" in line]
    assert len(passed_over) == 5
    assert all(name in "".join(passed_over) for name in ("Старое", "Пусто", "Заметки", "readme.txt", "logo.png"))


@pytest.mark.parametrize(
    "header",
    ["Name;Phone;SKU", "Название;Телефон;Артикул", "Name;Customer Email;SKU", "Name;Tel.;Item", "ФИО;Контакт;Товар"],
)
def test_a_buyers_name_is_never_stored(desk, header):
    desk.accept(table(f"Order;Date;{header};Qty;Price", "1;2026-02-03;Zinaida Petrova;555;A;1;5"))
    assert b"Zinaida" not in desk.stored_bytes()


@pytest.mark.parametrize("beside", ["Comment", "Mobile no.", "City", "Whatever"])
@pytest.mark.parametrize("header", ["Name", "Название"])
def test_a_buyers_name_is_no_product_whatever_stands_beside_it(read, beside, header):
    rows = ["1;2026-02-03;Zinaida Petrova;x;A;1;5", "2;2026-02-04;Gleb Orlov;y;B;1;7"]
    assert "Zinaida" not in str(read(table(f"Order;Date;{header};{beside};SKU;Qty;Price", *rows)).frame.rows())


def test_a_bare_name_after_the_code_is_the_products(desk):
    desk.accept(table("Заказ;Дата;Артикул;Название;Кол-во;Цена", "1;03.02.2026;A;Ваза;1;5", "2;04.02.2026;A;Ваза;1;5"))
    assert desk.sales(product="A")["product"] == "Ваза"


def test_a_firm_or_initials_after_the_code_are_no_product(desk):
    rows = ["1;03.02.2026;A;ИП Смирнова;3;500", "2;04.02.2026;B;Смирнов А. В.;1;900"]
    desk.accept(table("Заказ;Дата;Артикул;Наименование;Кол-во;Цена", *rows))
    assert "Смирнов".encode() not in desk.stored_bytes()


@pytest.mark.parametrize("blank", ["-", "NULL"])
def test_a_mark_for_no_code_joins_no_products(desk, blank):
    rows = [f"03.02.2026;{blank};Ваза;3;500", f"04.02.2026;{blank};Плед;1;900"]
    desk.accept(table("Дата;Артикул;Товар;Кол-во;Цена", *rows))
    with desk.snapshot.shop() as shop:
        assert shop.db.execute("SELECT name FROM products ORDER BY name").fetchall() == [("Ваза",), ("Плед",)]


def test_a_file_with_no_order_that_counts_says_so(desk):
    assert "it holds no revenue" in desk.accept(
        table(f"{RU};Статус", "1;03.02.2026;A;3;500;Отменён покупателем"), name="отмены.csv"
    )


def test_an_address_is_no_region(desk):
    desk.accept(table(f"{RU};Город", "1;03.02.2026;Ваза;1;5;Тверь, ул. Тайная 1", "2;04.02.2026;Ваза;1;5;Омск"))
    assert "Тайная".encode() not in desk.stored_bytes() and "Омск".encode() in desk.stored_bytes()


def test_postage_fees_and_gift_cards_stay_out_of_rankings(desk):
    services = ["DOTCOM POSTAGE", "AMAZON FEE", "Gift Card $25", "Доставка СДЭК", "Подарочный сертификат 3000 ₽"]
    goods = ["Postage stamp box", "Сумка для доставки"]
    desk.accept(table(EN, *(f"{n};2026-02-03;{name};1;{100 - n}" for n, name in enumerate([*services, *goods]))))
    assert [row["name"] for row in desk.result("rank_products", period="all")["rows"]] == goods


@pytest.mark.parametrize(
    "costs",
    [
        table("Арт.;Закупка, руб", "a;200"),
        table("Название;Себестоимость", "ваза;200"),
        table("Товар;Закупочная цена;Розничная цена", "Ваза;200;500"),
        table("Item,Unit cost", "Ваза,200"),
        table("Артикул продавца;Себес", "A;200", "Итого;200"),
    ],
    ids=lambda text: text.partition("\n")[0],
)
def test_a_cost_sheet(desk, costs):
    desk.accept(table("order,date,sku,name,quantity,price", "1,2026-02-03,A,Ваза,2,500"))
    desk.accept(costs)
    assert desk.sales()["profit"] == "600.00"


@pytest.mark.parametrize(
    "header", ["Дата;Расход;Сумма", "Дата;Статья расходов;Сумма, ₽", "Date;Category;Amount", "Месяц;Назначение;Сумма"]
)
def test_expenses_named_as_a_fee_are_that_fee(desk, header):
    desk.accept(table(*SALES))
    rows = table(header, "03.02.2026;Логистика;100", "03.02.2026;Реклама;50", "04.02.2026;Аренда;700")
    receipt = desk.accept(rows)
    assert all(part in receipt for part in ("logistics: ₽100", "ads: ₽50", "own expenses: ₽700"))
    assert desk.figures("revenue", "fees") == {"revenue": "1900.00", "fees": "150.00"}


def test_money_that_is_not_understood_is_named_with_its_sum(desk):
    rows = ["1;03.02.2026;Ваза;2;500;35;40702810001", "2;04.02.2026;Плед;1;900;20,5;40702810002"]
    receipt = desk.accept(table(f"{RU};Упаковка;Расчётный счёт покупателя", *rows))
    assert "• Упаковка: 55.50" in receipt and "• Расчётный" not in receipt


DOCUMENTS = ["Дата;Заказ;Тип операции;Товар;Кол-во;Сумма документа", "01.02.2026;11;Продажа;Лампа;3;3700"]
DOCUMENTS += ["01.02.2026;11;Продажа;Ваза;2;3700"]


@pytest.mark.parametrize("total", [1400, -1400])
def test_a_documents_total_is_one_sum_for_a_return_too(read, total):
    rows = [f"03.02.2026;12;Возврат;{name};1;{total}" for name in ("Лампа", "Ваза")]
    lines = read(table(*DOCUMENTS, *rows), "--map=order_total=Сумма документа")
    assert lines.sums_by("name", "amount") == {"Лампа": 2220 - 700, "Ваза": 1480 - 700}


def test_a_partial_return_is_not_worth_its_whole_order(read):
    content = table(*DOCUMENTS, "03.02.2026;11;Возврат;Лампа;1;3700")
    assert "has the whole order's total" in read.refusal(content, "--map=order_total=Сумма документа")
