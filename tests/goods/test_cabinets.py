"""Reports of stock from two cabinets on one platform, and the day in a report's name."""

from datetime import date

import pytest

from bot.files.goods.rows import day_in_a_name
from bot.shop.stored import day_number
from tests.desk import offer, zipped


def report(*rows):
    return "\n".join(["Артикул продавца;Артикул WB;Всего находится на складах", *rows])


def ozon(*rows):
    return "\n".join(["SKU;Артикул;Товары в пути;Доступный к продаже товар", *rows])


def add(seller, content):
    seller.accept(content, *offer(seller.send(content, name="second.csv"), "Yes").options, name="second.csv")


@pytest.mark.parametrize(("answer", "stock"), [("Yes", 37), ("No", 7)])
def test_a_report_that_shares_no_listing_is_asked_about(seller, answer, stock):
    seller.accept(report("A;101;10", "B;102;20"))
    chosen = offer(seller.send(report("C;201;7"), name="c.csv"), answer)
    assert chosen.text.endswith(f"a stock of {stock}")
    seller.accept(report("C;201;7"), *chosen.options, name="c.csv")
    assert seller.stock() == {"Wildberries": stock}
    seller.undo()
    assert seller.stock() == {"Wildberries": 30}


def test_each_cabinets_next_report_replaces_its_own_with_no_question(seller):
    seller.accept(report("A;101;10", "B;102;20"))
    add(seller, report("A;201;5", "C;202;7"))
    assert seller.stock() == {"Wildberries": 42}
    seller.accept(report("B;102;1"), later=1)
    assert seller.stock() == {"Wildberries": 13}
    seller.accept(report("C;202;3"), later=2)
    assert seller.stock() == {"Wildberries": 4}


def test_the_owners_count_is_of_both_cabinets(seller):
    seller.accept(report("A;101;10"))
    add(seller, report("A;201;5"))
    seller.accept("Артикул;Остаток WB / A;9", later=1)
    assert seller.stock() == {"Wildberries": 9}


def test_each_cabinet_keeps_its_goods_on_the_way(seller):
    seller.accept(ozon("101;A;4;10"))
    add(seller, ozon("201;B;6;10"))
    seller.accept(ozon("101;A;1;13"), later=1)
    assert seller.purchases() == [(1, 1), (6, 1)]


def test_an_archive_may_hold_two_cabinets_and_one_of_them_twice(seller):
    add(seller, zipped(a_csv=report("A;101;10"), b_csv=report("B;201;5"), c_csv=report("A;101;10")))
    assert seller.stock() == {"Wildberries": 15}


@pytest.mark.parametrize(
    "name",
    [
        *("report_2025_12_5.xlsx", "stocks_05-12-2025.csv", "stock_20251205.csv", "stock_20251205_1430.csv"),
        *("2025.12.05 остатки.xlsx", "05_12_2025_10_11.xlsx", "Остатки 5 декабря 2025.xlsx", "2025-12-05T10-11.csv"),
        *("остатки 05.12.2025.xlsx", "05.12.2025.10.11.csv"),
    ],
)
def test_the_day_in_a_files_name(name):
    assert day_in_a_name(name) == day_number(date(2025, 12, 5))


@pytest.mark.parametrize("name", ["stock_20259999.csv", "остатки 2 маркет.xlsx", "v1.10.csv", "412025120512.csv"])
def test_other_numbers_in_a_name_are_no_day(name):
    assert day_in_a_name(name) is None
