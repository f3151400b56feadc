"""Advertising and storage by product, and expenses with a column for each month."""

from datetime import date

import pytest

from bot.shop.stored import DAY, SCALE, to_date
from tests.desk import table, workbook


def shares(read):
    rows = read.frame.select("kind", "sku", "name", "first_day", "last_day", "amount").rows()
    return [
        f"{kind} {sku or name} {to_date(first):%m-%d}..{to_date(last):%m-%d} {amount / SCALE:g}"
        for kind, sku, name, first, last, amount in rows
    ]


REPORTS = {
    "ozon's promotion": (
        table(
            "Период: 01.02.2026 - 15.02.2026",
            "SKU;Название товара;Инструмент;ID кампании;Расход, ₽;Продажи в продвижении, ₽;Продано товаров, шт;Клики",
            *(f"91;Ваза;Оплата за клик;{campaign};100;5000;3;40" for campaign in (1, 2)),
        ),
        "Ozon",
        ["ads 91 02-01..02-15 200"],
    ),
    "ozon's promotion by day": (
        table("День;sku;Название товара;Расход, ₽, с НДС;Заказы", "03.02.2026;91;Ваза;70,5;2", "Всего;;;70,5;2"),
        "Ozon",
        ["ads 91 02-03..02-03 70.5"],
    ),
    "ozon's placement": (
        table(
            "Дата;SKU;Артикул;Склад;Кол-во экземпляров;Начисленная стоимость размещения",
            *(f"03.02.2026;91;V;{store};10;4" for store in ("Казань", "Тверь")),
        ),
        "Ozon",
        ["storage V 02-03..02-03 8"],
    ),
    "wildberries' storage": (
        workbook(
            **{
                "Сводка": ["Дата;Товар;Кол-во;Сумма", "03.02.2026;Вазы;5;3"],
                "Детальная информация": [
                    "Отчёт",
                    "Дата;Предмет;Размер;Артикул продавца;Артикул WB;Баркод;Сумма хранения, руб",
                    "2026-02-03;Вазы;0;V;359;2040000000017;3",
                ],
            }
        ),
        "Wildberries",
        ["storage V 02-03..02-03 3"],
    ),
    "both kinds by month": (
        table("Месяц;Артикул;Реклама;Хранение", "февраль 2026;V;500;20", "Итого;;500;20"),
        "",
        ["ads V 02-01..02-28 500", "storage V 02-01..02-28 20"],
    ),
    "by name, with a minus": (
        table("Дата;Товар;Расходы на рекламу", "03.02.2026;Ваза;-500"),
        "",
        ["ads Ваза 02-03..02-03 500"],
    ),
    "a bare sum under a title": (
        table("Реклама за февраль 2026", "Артикул;Сумма", "V;500"),
        "",
        ["ads V 02-01..02-28 500"],
    ),
    "campaigns with the orders that they brought": (
        table("Дата;Артикул WB;Показы;Клики;Заказы;Сумма заказов;Затраты, RUB", "03.02.2026;359;900;40;2;3000;150"),
        "",
        ["ads 359 02-03..02-03 150"],
    ),
    "a period in a cell": (
        table("Период;Артикул;Реклама", "02.02.2026-08.02.2026;V;70"),
        "",
        ["ads V 02-02..02-08 70"],
    ),
    "a period in two columns": (
        table("Дата начала;Дата окончания;Артикул;Реклама", "02.02.2026;08.02.2026;V;70"),
        "",
        ["ads V 02-02..02-08 70"],
    ),
}


@pytest.mark.parametrize("name", REPORTS)
def test_spending_by_product_is_shares(read, name):
    content, channel, expected = REPORTS[name]
    found = read(content)
    assert [(table.layout.holds, table.layout.channel) for table in found.tables] == [("shares", channel)]
    assert shares(found) == expected


def test_shares_need_their_days(read):
    content = table("Артикул;Реклама", "V;500")
    assert "does not say for which days" in read.refusal(content)
    assert shares(read(content, name="реклама 2026-02.csv")) == ["ads V 02-01..02-28 500"]


@pytest.mark.parametrize(
    ("content", "holds"),
    [
        ("Дата;Артикул;Кол-во;Цена;Реклама\n03.02.2026;V;1;500;20\n", "orders"),
        ("Дата;Артикул;Выручка;Реклама\n03.02.2026;V;500;20\n", "orders"),
        ("Дата;Заказ;Артикул;Кол-во;Цена;Кампания;Реклама\n03.02.2026;7;V;1;500;Весна;20\n", "orders"),
        ("Дата;Товар;Сумма;Кампания\n03.02.2026;Ваза;500;Весна\n", "orders"),
        ("Продажи с рекламы\nДата;Товар;Сумма\n03.02.2026;Ваза;500\n", "orders"),
        ("Дата;Статья;Сумма;Артикул\n03.02.2026;Реклама;500;V\n", "expenses"),
    ],
)
def test_sales_or_expenses_that_mention_advertising_stay_so(read, content, holds):
    assert read(content).tables[0].layout.holds == holds


def spent(read):
    return [f"{to_date(expense.at // DAY):%y-%m} {expense.name} {expense.amount // SCALE}" for expense in read.facts]


@pytest.mark.parametrize(
    "header",
    [
        ["Статья;Декабрь 2025;Январь 2026;Итого"],
        [";дек.25;янв.26;Всего"],
        ["Расход;2025-12;2026-01;Итого"],
        ["Статья;Декабрь 2025 г.;Январь;Итого"],
        ["Расходы 2025–2026", "Название;Декабрь;Январь;Итого"],
        ["Что;Прошлый год;Этот год;Всё", "Статья;Декабрь 2025;Январь 2026;Итого"],
        [["Статья", date(2025, 12, 1), date(2026, 1, 1), "Итого"]],
    ],
)
def test_a_column_for_each_month(read, header):
    found = read(workbook(Лист=[*header, "Аренда;350;350;700", "Зарплата;;520;520", "Итого;350;870;1220"]))
    assert spent(found) == ["25-12 Аренда 350", "26-01 Аренда 350", "26-01 Зарплата 520"]
    assert not found.tables[0].remarks.unread_money


def test_a_budgets_income_and_subtotals_are_no_expenses(read):
    rows = ["Выручка;900;950", "Постоянные расходы;300;300", "Аренда;100;100", "Зарплата;200;200", "Прибыль;600;650"]
    found = read(table("Статья;Январь 2026;Февраль 2026", *rows))
    assert {expense.name for expense in found.facts} == {"Аренда", "Зарплата"}


def test_a_month_with_no_year_is_never_guessed(read):
    assert "“Январь” has no year" in read.refusal(table("Статья;Январь;Февраль", "Аренда;100;100"))


def test_products_by_month_are_no_expenses(read):
    assert read.refusal(table("Товар;Январь 2026;Февраль 2026", "Ваза;100;120", "Плед;50;70"))
