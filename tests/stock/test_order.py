"""Demand, the supplier's order, and what else follows from them."""

import io
import math
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from python_calamine import CalamineWorkbook

from bot.ask import Ask
from bot.present.spreadsheets import workbook
from bot.query.shortages import shortages
from bot.reports import report_on
from bot.reports.books import open_books
from tests.stock.store import ASSUMED, RU, Store, count, daily, expected, fact, listed, sale

STEADY = daily("V", 130, 0, 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_steady_sellers_order_is_the_last_30_days_mean_exactly(tmp_path, seed):
    rng, skus = Random(seed), [f"K{number}" for number in range(6)]
    rows = [
        (sku, back, rng.choice((1, 1, 2, 3, -1)))
        for sku in skus
        for back in range(130)
        for _ in range(rng.randint(1, 3))
    ]
    stock, coming = ({sku: rng.randint(1, 60) for sku in skus} for _ in range(2))
    goods = [
        row
        for sku in skus
        for row in (listed(sku, f"Товар {sku}", 70), count(sku, stock[sku]), expected(sku, coming[sku], 5))
    ]
    store = Store(tmp_path, [sale(*row) for row in rows], goods)
    demand = {sku: Fraction(sum(units for code, back, units in rows if code == sku and back < 30), 30) for sku in skus}
    wanted = {sku: max(0, math.ceil(demand[sku] * 44) - stock[sku] - coming[sku]) for sku in skus}
    assert {line.item.sku: line.reorder for line in store.report("reorder").rows} == {
        sku: units for sku, units in wanted.items() if units
    }
    assert (store.figure("reorder"), store.figure("reorder_cost")) == (sum(wanted.values()), 70 * sum(wanted.values()))
    assert store.figure("stock_days", product="K1") == stock["K1"] // demand["K1"]
    assert float(store.figure("daily_demand")) == pytest.approx(float(sum(demand.values())), abs=0.005)


@pytest.mark.parametrize(
    ("sales", "stock", "low", "high", "said"),
    [
        (daily("P", 3, 0, 6), 24, 230, 250, "Новинки"),
        (daily("P", 130, 18, 5), 0, 220, 220, "Дни без товара"),
        ([*daily("P", 130, 22, 5), *daily("P", 7, 0, 5)], 20, 200, 200, "Дни без товара"),
        ([sale("P", 110), sale("P", 2)], 1, 0, 1, "Продаж мало"),
        ([*daily("P", 130, 0, 1), sale("P", 4, 300)], 10, 35, 45, "крупный заказ"),
        ([*daily("P", 430, 365, 1), *daily("P", 364, 321, 3), *daily("P", 320, 0, 1)], 12, 120, 120, "сезон"),
        ([*daily("P", 430, 365, 6), *daily("P", 364, 321, 2), *daily("P", 320, 0, 6)], 8, 80, 80, "сезон"),
    ],
    ids=["new", "sold out", "was sold out", "slow", "bulk", "season comes", "season ends"],
)
def test_each_rule_of_demand_is_applied_and_named(tmp_path, sales, stock, low, high, said):
    store = Store(tmp_path, [*STEADY, *sales], [count("P", stock), count("V", 500)])
    assert low <= store.figure("reorder") <= high
    assert said in store.text("figures", metrics=("reorder",), product="P")


def test_a_product_that_was_launched_a_year_ago_had_no_season(tmp_path):
    store = Store(tmp_path, [*daily("V", 430, 0, 1), *daily("P", 370, 0, 2)], [count("P", 8)])
    assert store.figure("reorder", product="P") == 80


def test_a_late_report_is_no_fall_in_demand(tmp_path):
    sales = [*daily("P", 90, 0, 1), *daily("P", 90, 6, 4, "Wildberries")]
    assert Store(tmp_path, sales, [count("P", 20)]).figure("reorder") == 200


def test_a_note_of_the_lead_time_wins_over_the_settings_and_the_question_over_both(tmp_path):
    store = Store(tmp_path, STEADY, [count("V", 4)], stated={"lead_days": "40"})
    assert store.figure("reorder", assumed=replace(ASSUMED, lead_days=5)) == 66
    with open_books(store.snapshot, ASSUMED) as books:
        assert report_on(Ask("reorder").with_options(lead_days=10), books).reorder == 36


def test_the_workbook_has_every_variant_with_its_cost_and_nothing_of_the_sales(tmp_path):
    models = [(f"=Модель {number}", size) for number in range(20) for size in ("S", "M")]
    goods = [listed(f"{name}{size}", name, 100, "белый", size) for name, size in models]
    counts = [count(row["sku"], 4) for row in goods]
    store = Store(tmp_path, [line for row in goods for line in daily(row["sku"], 35, 0, 1)], goods + counts)
    assert "ещё 5 товаров" in store.text("reorder") and "1 600 шт. на 160 000 ₽" in store.text("reorder")
    with open_books(store.snapshot, ASSUMED, every_row=True) as books:
        report = report_on(Ask("reorder", limit=3), books)
        book = CalamineWorkbook.from_filelike(io.BytesIO(workbook(report.worksheets(books, RU), RU)))
    (_, header, *rows, total), grid = (book.get_sheet_by_index(place).to_python() for place in (0, 1))
    assert header == ["Модель", "Цвет", "Размер", "Артикул", "Баркод", "Количество", "Цена, ₽", "Сумма, ₽"]
    assert {(row[0], row[2], *row[5:]) for row in rows} == {(*model, 40, 100, 4000) for model in models}
    assert (total[5], total[7]) == (1600, 160_000) and len(report.cells(RU)) == 41
    assert grid[1][2:] == ["S", "M", "Итого"] and grid[2][1:] == ["белый", 40, 40, 80]


def test_the_cost_of_a_part_of_an_order_is_not_given_as_its_cost(tmp_path):
    goods = [listed("V", "Ваза", 10), listed("P", "Плед"), count("V", 4), count("P", 4)]
    store = Store(tmp_path, [*STEADY, *daily("P", 130, 0, 1)], goods)
    assert store.figure("reorder_cost") is None and store.report("reorder").result()["reorder_cost"] is None
    assert store.text("reorder").startswith("Заказать у поставщика: 80 шт.\nСумма — больше 400 ₽")


def test_lost_sales_are_the_usual_demand_of_the_days_sold_out(tmp_path):
    store = Store(tmp_path, [*STEADY, *daily("P", 130, 10, 3)], [count("P", 0), count("V", 9)])
    lost = store.report("lost_sales")
    assert (lost.lost_units, lost.lost_revenue) == (30, 30_000) and "оценка" in store.text("lost_sales")
    assert [row.item.sku for row in store.report("sold_out").rows] == ["P"]


def test_what_is_sold_out_on_one_marketplace_is_told_apart(tmp_path):
    store = Store(tmp_path, daily("P", 40, 0, 1, "Ozon"), [count("P", 0, place="Ozon"), count("P", 9)])
    assert not store.report("sold_out").rows and "только на Ozon: P" in store.text("sold_out")
    assert len(store.report("sold_out", channel="Ozon").rows) == 1


def test_the_own_store_keeps_its_own_needs_and_serves_the_emptier_marketplace_first(tmp_path):
    sales = [line for channel in ("Сайт", "Ozon", "Wildberries") for line in daily("P", 60, 0, 1, channel)]
    counts = [count("P", 44), count("P", 10, place="Ozon"), count("P", 2, place="Wildberries")]
    store = Store(tmp_path, sales, [*counts, fact("transfer", "P", 3, place="Wildberries")])
    assert store.report("transfer").by_place == {"Wildberries": 25, "Ozon": 5}
    assert store.report("transfer", channel="Ozon").to_move == 5 and "не хватает" in store.text("transfer")


def test_goods_on_the_way_are_listed_by_their_day(tmp_path):
    store = Store(tmp_path, STEADY, [expected("V", 30, 9), expected("P", 5, None)])
    assert store.text("incoming").startswith(
        "В пути: 35 шт.\n\nОжидается 25 декабря 2026:\n• V — 30 шт.\nСрок не указан"
    )


@pytest.mark.parametrize(
    ("goods", "days_at_stake"),
    [
        ([count("P", 0)], 14),
        ([count("P", 20)], 10),
        ([count("P", 70)], 0),
        ([count("P", 20), expected("P", 200, 3)], 0),
        ([count("P", 20), expected("P", 200, 9)], 5),
    ],
)
def test_a_good_seller_is_short_if_it_runs_out_before_a_delivery(tmp_path, goods, days_at_stake):
    store = Store(tmp_path, [*daily("P", 60, 0, 5), sale("R", 3)], [*goods, count("R", 0)])
    with store.snapshot.shop() as shop:
        found = shortages(shop, ASSUMED)
    assert [(one.name, one.at_stake) for one in found] == [("P", 5000 * days_at_stake)] * bool(days_at_stake)


def test_an_old_count_tells_of_no_shortage_and_of_no_recovery(tmp_path):
    with Store(tmp_path, daily("P", 90, 0, 5), [count("P", 20, 60)]).snapshot.shop() as shop:
        assert shortages(shop, ASSUMED) is None
