"""Notes are entries too."""

from datetime import date, timedelta

import polars as pl
import pytest

from bot.files.facts import LINES, Expense, shaped
from bot.ledger.given_facts import Recurring
from bot.ledger.recurring import standing
from bot.ledger.saving import bring_up_to_date
from bot.shop.stored import DAY, SCALE, day_number
from tests.desk import table
from tests.shops import NOW

RENT = Recurring("Аренда", date(2025, 12, 31), 100 * SCALE)


def paid(desk):
    return desk.select("SELECT date(day * 86400, 'unixepoch'), amount / 10000 FROM expenses ORDER BY 1, 2")


def expense(day, amount, name="аренда"):
    return Expense(day_number(day) * DAY, name, "expenses", amount * SCALE)


def test_an_expense_recurs_as_time_passes(desk):
    desk.note(recurring=[RENT])
    assert paid(desk) == [("2025-12-31", 100), ("2026-01-31", 100), ("2026-02-28", 100)]
    assert not desk.snapshot.is_outdated(NOW + timedelta(12)) and desk.snapshot.is_outdated(NOW + timedelta(13))
    bring_up_to_date(desk.snapshot, NOW + timedelta(43))
    assert paid(desk)[3:] == [("2026-03-31", 100), ("2026-04-30", 100)]


def test_an_actual_payment_takes_its_months_place_until_it_is_removed(desk):
    desk.note(recurring=[RENT])
    desk.note(expenses=[expense(date(2026, 1, 5), 120)])
    assert paid(desk) == [("2025-12-31", 100), ("2026-01-05", 120), ("2026-02-28", 100)]
    desk.undo()
    assert paid(desk)[1] == ("2026-01-31", 100)


def test_a_new_sum_and_a_stop_leave_the_past(desk):
    desk.note(recurring=[RENT._replace(since=date(2025, 12, 1))])
    desk.note(recurring=[Recurring("аренда", date(2026, 2, 10), 150 * SCALE)])
    desk.note(recurring=[Recurring("аренда", date(2026, 3, 2), None)])
    assert paid(desk) == [("2025-12-01", 100), ("2026-01-01", 100), ("2026-02-10", 150)]
    with desk.snapshot.shop() as shop:
        assert not standing(shop.db, NOW.date())


def test_two_equal_notes_are_two_payments_and_a_file_repeats_them(desk):
    for _ in range(2):
        desk.note(expenses=[expense(date(2026, 2, 1), 500, "такси")])
    desk.accept(table("Дата;Статья;Сумма", "03.02.2026;Такси;500", "09.02.2026;Такси;500", "10.02.2026;Аренда;7"))
    assert sorted(amount for _, amount in paid(desk)) == [7, 500, 500]


def test_the_newest_stated_value_and_plan_win_until_removed(desk):
    for days, revenue in (("14", 5), ("30", 7)):
        desk.note(stated={"lead_days": days}, plans={date(2026, 3, 1): revenue})
    assert (desk.snapshot.about().stated, desk.select("SELECT revenue FROM plans")) == ({"lead_days": "30"}, [(7,)])
    desk.undo()
    assert (desk.snapshot.about().stated, desk.select("SELECT revenue FROM plans")) == ({"lead_days": "14"}, [(5,)])


def test_a_sale_for_cash_counts_and_is_no_gap_on_other_days(desk):
    desk.accept(table("order,date,sku,quantity,price,fee", "1,2026-02-01,A,1,100,9", "2,2026-02-28,A,1,100,9"))
    sale = {"at": day_number(date(2026, 2, 10)) * DAY, "sku": "A", "quantity": 1000, "amount": 70 * SCALE}
    desk.note(lines=shaped(pl.DataFrame([sale]), LINES))
    result = desk.sales("2026-02", metric=["revenue", "orders", "fees"])
    assert (result["revenue"], result["orders"], result["fees"], result["coverage"]) == ("270.00", 3, "18.00", "full")
    assert {gap["channel"] for gap in result["gaps"]} == {"shop"}  # whose file has no logistics
    assert desk.sales("2026-03-05")["revenue"] is None


def sell_for_cash(desk):
    desk.accept(table("date,sku,name,quantity,price", "2026-03-01,A,Плед,1,1000", "2026-03-01,B,Кружка,1,100"))
    line = {"at": day_number(date(2026, 3, 12)) * DAY, "sku": "A", "name": "Плед", "quantity": 2000}
    desk.note(lines=shaped(pl.DataFrame([line | {"amount": 2000 * SCALE}]), LINES))


@pytest.mark.parametrize(("way", "revenue"), [("merge", "2900.00"), ("add", "4900.00")])
@pytest.mark.parametrize(
    "sheet",
    [
        table("order,date,sku,quantity,price", "7,2026-03-12,A,2,900"),
        table("date,name,quantity,price", "2026-03-12,плед,1,900", "2026-03-12,плед,1,900"),
    ],
)
def test_a_table_that_may_hold_a_noted_sale_is_asked_about(desk, sheet, way, revenue):
    sell_for_cash(desk)
    question = desk.answer(sheet, way)
    assert "told by a note" in question and "1,800" in question and "3,800" in question
    assert desk.revenue() == revenue
    desk.accept(sheet + sheet.splitlines()[-1].replace("03-12", "03-14").replace("7,", "8,").replace("900", "0"))
    assert desk.revenue() == revenue
    desk.undo()
    desk.undo()
    assert desk.revenue() == "3100.00"


@pytest.mark.parametrize(
    "row", ["2026-03-12,B,Кружка,2,1000,", "2026-03-13,A,Плед,2,1000,", "2026-03-12,A,Плед,2,1000,Ozon"]
)
def test_other_goods_another_day_or_a_marketplace_is_another_sale(desk, row):
    sell_for_cash(desk)
    desk.accept(table("date,sku,name,quantity,price,channel", row))
    assert desk.revenue() == "5100.00"


def test_another_sale_than_the_noted_one_does_not_double_the_rest_of_a_growing_sheet(desk):
    sell_for_cash(desk)
    rows = ("2026-03-01,A,Плед,1,1000", "2026-03-01,B,Кружка,1,100", "2026-03-12,A,Плед,2,900")
    desk.answer(table("date,sku,name,quantity,price", *rows), "add")
    assert desk.revenue() == "4900.00"
