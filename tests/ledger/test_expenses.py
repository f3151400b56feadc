"""Expenses in the shapes that owners keep them in."""

import pytest

from tests.desk import offer, table, workbook

WIDE = "Месяц;Аренда;Реклама"
LISTED = ["Дата;Статья;Сумма", "03.02.2026;Аренда;35000", "04.02.2026;Реклама;900"]


def spent(desk):
    with desk.snapshot.shop() as shop:
        return dict(shop.db.execute("SELECT name, sum(amount) / 10000 FROM expenses GROUP BY name"))


@pytest.mark.parametrize(
    "rows",
    [
        [f"{WIDE};Итого", "январь 2026;17000;-;17000", "февраль 2026;18000;900;18900", "Итого;35000;900;35900"],
        [f"{WIDE};Все расходы", "02.2026;35000;900;35900"],
        [f"Год;{WIDE};Приход;Остаток", "2026;02.2026;35000;900;90000;54100"],
        ["Месяц;Аренда, тыс. руб.;Реклама, руб.", "02.2026;35;900"],
        ["Аренда;Реклама;Месяц", "35000;900;02.2026", "35000;900"],
        ["Дата;Статья;Приход;Расход", "02.02.2026;Касса;50;", "03.02.2026;Аренда;;35000", "04.02.2026;Реклама;;900"],
    ],
    ids=lambda rows: rows[0],
)
def test_only_what_was_spent_is_an_expense(desk, rows):
    desk.accept(table(*rows))
    assert spent(desk) == {"Аренда": 35000, "Реклама": 900}


def test_a_column_for_each_expense_keeps_its_currency(desk):
    assert "Expenses in all: $85" in desk.accept(table("Month;Rent, $;Salary, $", "2026-01;35;50"))


def test_a_minus_is_money_given_back_and_not_a_banks_spending(desk):
    income = ["05.02.2026;Оплата заказа;500", "06.02.2026;Оплата заказа;700"]
    assert "mixes expenses with income" in desk.turn_down(table(LISTED[0], "03.02.2026;Аренда;-35000", *income))
    desk.accept(table(*LISTED, "05.02.2026;Реклама;-200"))
    assert spent(desk) == {"Аренда": 35000, "Реклама": 700}


def test_a_pivot_beside_its_list_is_asked_about(desk):
    book = workbook(Список=LISTED, Свод=[WIDE, "февраль 2026;35000;900"])
    desk.accept(book, *offer(desk.send(book), "Skip this table").options)
    assert spent(desk) == {"Аренда": 35000, "Реклама": 900}


def test_expenses_with_a_quantity_are_not_taken_for_sales(desk):
    rows = ["03.02.2026;Аренда;1;35000", "04.02.2026;Реклама;2;900", "05.02.2026;Зарплата;1;70"]
    content = table("Дата;Наименование;Кол-во;Сумма", *rows)
    desk.accept(content, *offer(desk.send(content), "Expenses").options)
    assert spent(desk) == {"Аренда": 35000, "Реклама": 900, "Зарплата": 70}


def test_stock_bought_and_tax_paid_are_asked_about_once_for_a_header(desk):
    def sheet(month):
        rows = ("Аренда;100", "Закупка товара;5000", "Налоги;60", "Транспортный налог;7")
        return table("Дата;Статья;Сумма", *(f"05.0{month}.2026;{row}" for row in rows))

    stock = offer(desk.send(sheet(1)), "Leave")
    tax = offer(desk.send(sheet(1), *stock.options), "Leave")
    assert stock.text.endswith("would be 167") and tax.text.endswith("would be 107")
    desk.accept(sheet(1), *stock.options, *tax.options)
    desk.accept(sheet(2))
    assert desk.select("SELECT sum(amount) / 10000 FROM expenses") == [(214,)]


def test_expenses_headed_as_one_would_say_them(desk):
    desk.accept(table("Когда;На что;Сколько", "05.02.2026;Аренда мастерской;15000"))
    assert desk.select("SELECT name, amount / 10000 FROM expenses") == [("Аренда мастерской", 15000)]
