from datetime import timedelta
from decimal import Decimal

import pytest

from bot.ask import Ask
from bot.query.query import Assumptions, Threshold
from bot.reports import run_ask
from bot.words.wording import Wording
from tests.desk import offer
from tests.shops import NOW

TODAY = NOW.date()


def day(shift):
    return f"{TODAY + timedelta(shift)}"


@pytest.fixture
def shop(seller):
    seller.sell("shop", "P;Плед шерстяной", "K;Кружка", "V;Ваза")
    return seller


def answered(shop, table, label, **how):
    return shop.accept(table, *offer(shop.send(table, **how), label).options, **how)


@pytest.mark.parametrize(
    ("label", "right"),
    [
        ("From today", {"": 100, day(0): 250}),
        ("From the start", {"": 100, f"{TODAY.replace(day=1)}": 250}),
        ("The old one was a mistake", {"": 250}),
    ],
)
def test_a_changed_cost_with_no_date_is_asked_about(shop, label, right):
    shop.accept("Артикул;Себестоимость / P;100 / K;50")
    answered(shop, "Артикул;Себестоимость / P;250 / K;50 / V;70", label)
    assert (shop.costs("P"), shop.costs("K"), shop.costs("V")) == (right, {"": 50}, {"": 70})


def test_dated_costs_outlive_a_correction(shop):
    shop.accept("Артикул;Себестоимость / P;100")
    shop.accept("Артикул;Дата закупки;Себестоимость / P;01.11.2025;120")
    answered(shop, "Артикул;Себестоимость / P;90", "The old one")
    assert shop.costs("P") == {"": 90, "2025-11-01": 120, day(0): 90}


def test_a_first_cost_holds_for_all_time_unless_its_goods_have_not_come(shop):
    shop.accept("Артикул;Себестоимость;Действует с / P;120;01.11.2025")
    shop.accept(f"Ожидается;Артикул;Количество;Цена / {day(9)};K;5;50")
    assert (shop.costs("P"), shop.costs("K")) == ({"": 120}, {day(9): 50})


def test_a_cost_sheet_that_matches_nothing_asks_and_creates_no_products(shop):
    table = "Артикул;Название;Себестоимость / Z1;Лампа;100"
    assert "Z1" in shop.turn_down(table)
    assert "Not among what was sold" in answered(shop, table, "Keep them")
    assert shop.rows("SELECT count(*) FROM products") == [(3,)]
    shop.sell("shop", "Z1;Лампа", day="2025-10-06")
    assert shop.costs("Z1") == {"": 100}


def test_costs_by_names_that_only_look_alike_are_confirmed(shop):
    table = "Товар;Себестоимость / Пледы;100 / Кружка;50"
    assert "Пледы → Плед шерстяной" in shop.turn_down(table)
    answered(shop, table, "Yes")
    assert (shop.costs("P"), shop.costs("K"), shop.costs("V")) == ({"": 100}, {"": 50}, {})


def test_a_cost_of_one_size_wins_over_its_articles(seller):
    seller.sell("shop", "T;Футболка;S", "T;Футболка;XXL")
    seller.accept("Артикул;Размер;Себестоимость / T;XXL;300 / T;;200")
    assert seller.figures("profit") == {"profit": "1500.00"} and len(seller.rows("SELECT * FROM variants")) == 2


def test_a_foreign_cost_needs_its_rate(shop):
    table = "Артикул;Закупочная цена, $ / P;2"
    assert "--rate" in shop.turn_down(table)
    shop.accept(table, "--rate=90.5")
    assert shop.costs("P") == {"": 181} and shop.snapshot.about().currency == "RUB"


OZON = "SKU;Артикул;Доступный к продаже товар;Товары в пути"


def test_a_platforms_report_replaces_its_own_count_whole(shop):
    shop.accept("Артикул;Остаток / P;1 / K;2")
    shop.accept(f"{OZON} / 900100201;P;10;7 / 900100202;K;20;0")
    assert shop.stock() == {"": 3, "Ozon": 30} and shop.purchases() == [(7, 1)]
    shop.accept(f"{OZON} / 900100202;K;15;0", later=1)
    assert shop.stock() == {"": 3, "Ozon": 15} and not shop.purchases()
    shop.accept(f"{OZON} / 900100201;P;99;0", f"--as-of={day(-5)}", later=2)
    assert shop.stock() == {"": 3, "Ozon": 15}


@pytest.mark.parametrize(("label", "right"), [("Yes", 11), ("No", 19)])
def test_a_plain_count_that_leaves_some_out_asks(shop, label, right):
    shop.accept("Артикул;Остаток / P;8 / K;10 / V;3")
    assert "Плед" in shop.turn_down("Артикул;Остаток / K;9 / V;2")
    answered(shop, "Артикул;Остаток / K;9 / V;2", label)
    assert shop.stock() == {"": right}


def test_a_count_of_a_few_leaves_the_rest(shop):
    shop.accept("Артикул;Остаток / P;8 / K;10 / V;3")
    shop.accept("Артикул;Остаток / K;9")
    assert shop.stock() == {"": 20}


def test_the_same_goods_are_never_counted_twice(seller):
    seller.sell("shop", "T;Футболка")
    seller.accept("Артикул;Остаток / T;27")
    seller.accept("Артикул;Склад;Размер;Остаток / T;Тула;S;7 / T;Казань;M;20", later=1)
    assert seller.stock() == {"Тула": 7, "Казань": 20}
    seller.accept("Товар;Остаток / Футболка;25", later=2)
    assert seller.stock() == {"": 25} and len(seller.rows("SELECT * FROM products")) == 1


def test_a_count_in_a_note_leaves_other_places(shop):
    shop.accept("Артикул;Остаток;Остаток WB / P;8;30")
    shop.note("count", "P", quantity=Decimal(2), place="Шоурум")
    shop.note("count", "P", quantity=Decimal(20), place="вб")
    assert shop.stock() == {"": 8, "Шоурум": 2, "Wildberries": 20}


def test_what_came_is_no_longer_on_the_way(shop):
    shop.note("purchase", "P", quantity=Decimal(100), day=TODAY + timedelta(9))
    shop.note("purchase", "P", quantity=Decimal(60))
    assert shop.purchases() == [(40, 1), (60, 0)]


def test_a_table_of_purchases_sent_again_doubles_nothing(shop):
    header = "Дата прихода;Артикул;Количество;Цена"
    shop.accept(f"{header} / {day(-40)};P;50;100 / {day(5)};P;80;110")
    shop.accept(f"{header} / {day(-40)};P;50;100 / {day(5)};P;90;110 / {day(-1)};K;7;10")
    assert shop.purchases() == [(7, 0), (50, 0), (90, 1)] and shop.revenue() == "3000.00"
    assert shop.costs("P") == {"": 100, day(5): 110}


@pytest.mark.parametrize(("label", "right"), [("The same", [(80, 1)]), ("Another", [(80, 1), (80, 1)])])
def test_a_delivery_on_another_day_is_asked_about(shop, label, right):
    shop.accept(f"Ожидается;Артикул;Количество / {day(5)};P;80")
    answered(shop, f"Ожидается;Артикул;Количество / {day(12)};P;80", label, name="again.csv")
    assert shop.purchases() == right


def test_a_note_after_the_days_count_moves_it(shop):
    shop.note("purchase", "P", quantity=Decimal(100))
    shop.accept("Артикул;Остаток / P;7")
    shop.note("purchase", "P", quantity=Decimal(10))
    shop.note("write_off", "P", quantity=Decimal(1))
    assert shop.stock() == {"": 16}


def test_a_sheet_with_a_first_and_a_dated_cost_may_come_again(shop):
    table = "Артикул;Себестоимость;Действует с / V;300; / V;400;03.02.2026"
    shop.accept(table)
    shop.accept(f"{table} / K;50;")
    assert shop.costs("V") == {"": 300, "2026-02-03": 400}


def test_goods_on_the_way_with_no_day_leave_the_cost(shop):
    shop.accept("Артикул;Себестоимость / P;100")
    shop.note("purchase", "P", quantity=Decimal(5), amount=Decimal(150), is_expected=True)
    assert shop.costs("P") == {"": 100} and shop.purchases() == [(5, 1)]


def test_a_word_for_none_left_is_zero_and_keeps_the_rows_cost(seller):
    seller.sell("shop", "A;Плед", "B;Ваза", "C;Свеча")
    seller.accept("Артикул;Себестоимость;Остаток / A;100;5 / B;200;нет / C;300;Закончились")
    assert seller.rows("SELECT quantity FROM counts ORDER BY 1") == [(0,), (0,), (5,)]
    assert seller.costs("B") == {"": 200}


def test_one_cost_among_many_goods_and_all_the_common_charges_make_no_loss(seller):
    seller.sell("shop", "A;Плед", "B;Ваза", "C;Свеча")
    seller.accept("Дата;Расход;Сумма;Канал / 05.10.2025;Хранение;1500;shop")
    seller.accept("Артикул;Себестоимость / A;100")
    report = run_ask(Ask("figures", metrics=("profit",), period="2025-10"), seller.snapshot, Assumptions(NOW))
    text = report.text(Wording("en")).text()
    assert report.table.value == -600 and "600" not in text and "Ваза" in text
    losing = Ask(
        "figures", metrics=("profit",), period="2025-10", by=("product",), where=(Threshold("profit", "<", Decimal(0)),)
    )
    assert "whose cost is known" in run_ask(losing, seller.snapshot, Assumptions(NOW)).text(Wording("en")).text()
