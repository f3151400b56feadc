"""A file that covers stored days: read as the files settle it, or asked about with the total of each answer."""

import pytest

from tests.desk import table
from tests.files.exports import accrual, accruals, charge, goods, weekly

PLAIN = "order,date,sku,quantity,price"


def orders(*rows):
    return table(PLAIN, *rows)


def log(*rows):
    return table("date,sku,quantity,price", *rows)


def expenses(*rows):
    return table("Дата;Статья;Сумма;Канал", *(row + ";" * (3 - row.count(";")) for row in rows))


def cabinet(number, revenue, ads):
    sale = accrual(f"{number}-0001-1", "12.02.2026", "Продажи", "Выручка", revenue, "P", 1, "10.02.2026")
    return accruals(
        "01.02.2026-14.02.2026", sale, accrual("", "10.02.2026", "Продвижение и реклама", "Трафареты", -ads)
    )


THREE = orders("101,2026-03-10,A,1,3000", "102,2026-03-11,B,100,500", "103,2026-03-12,B,2,500")
DOUBTS = {
    "an order is gone": (
        THREE,
        orders("101,2026-03-10,A,1,3000", "103,2026-03-12,B,2,500"),
        {"replace": 4000, "merge": 54000},
    ),
    "an older file has an order that the newer lacks": (
        orders("101,2026-03-10,A,1,3000", "103,2026-03-12,B,2,500", "104,2026-03-14,B,1,1"),
        THREE,
        {"keep": 4001, "merge": 54001, "replace": 54000},
    ),
    "a log's sum differs": (
        log("2026-03-03,A,1,100", "2026-03-04,B,1,100"),
        log("2026-03-03,A,1,100", "2026-03-04,B,1,90"),
        {"replace": 190, "merge": 290, "add": 390},
    ),
    "another till": (log("2026-03-03,A,1,100"), log("2026-03-03,B,1,7"), {"replace": 7, "add": 107}),
    "other goods": (orders("502,2026-03-10,A,1,70"), orders("502,2026-03-10,Z,1,9"), {"replace": 9, "add": 79}),
    "another day": (orders("502,2026-03-10,A,1,70"), orders("502,2026-03-02,A,1,70"), {"replace": 70, "add": 140}),
    "another channel": (
        orders("502,2026-03-10,A,1,70"),
        table(f"{PLAIN},channel", "502,2026-03-10,A,1,70,Ozon"),
        {"merge": 70, "add": 140},
    ),
    "no numbers": (orders("502,2026-03-10,A,1,70"), log("2026-03-10,A,1,70"), {"merge": 70, "add": 140}),
    "numbers": (log("2026-03-10,A,1,70"), orders("502,2026-03-10,A,1,70"), {"merge": 70, "add": 140}),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_each_answer_gives_its_total_and_can_be_taken_back(desk, name):
    first, second, revenues = DOUBTS[name]
    desk.accept(first)
    before = desk.revenue()
    (question,) = desk.send(second).questions
    assert [offer.options[0] for offer in question.offers] == [f"--overlap={way}" for way in revenues]
    for way, revenue in revenues.items():
        assert desk.revenue() == before
        desk.answer(second, way)
        assert desk.revenue() == f"{revenue}.00"
        desk.undo()


def test_the_question_shows_the_totals(desk):
    desk.accept(THREE)
    text = desk.turn_down(DOUBTS["an order is gone"][1])
    assert "replace what is stored — revenue ₽4,000" in text and "count repeats once — revenue ₽54,000" in text


def test_a_question_names_its_table_among_several(desk):
    desk.accept(THREE)
    paths = [desk.write("a.csv", DOUBTS["an order is gone"][1]), desk.write("b.csv", orders("200,2026-03-15,A,1,1"))]
    (question,) = desk.send_all(paths).questions
    assert question.offers[0].options[0] == "--overlap=a.csv=replace"
    assert desk.send_all(paths, *question.offers[0].options).status == "done"
    assert desk.revenue() == "4001.00"


def test_a_struck_order_comes_back_with_the_corrections_removal(desk):
    desk.accept(THREE)
    desk.answer(DOUBTS["an order is gone"][1], "replace")
    desk.remove(1)
    assert desk.revenue() == "4000.00"
    desk.put_back(1)
    assert desk.revenue() == "4000.00"
    desk.remove(2)
    assert desk.revenue() == "54000.00"


@pytest.mark.parametrize(("way", "total"), [("add", "75000.00"), ("replace", "35000.00")])
def test_two_wages_on_one_day(desk, way, total):
    desk.accept(THREE)
    desk.accept(expenses("10.03.2026;Зарплата;40000"))
    assert "expenses ₽75,000" in desk.answer(expenses("10.03.2026;Зарплата;35000"), way)
    assert desk.figures("expenses", metric=["expenses"]) == {"expenses": total}


def test_a_growing_sheet_of_expenses_with_one_sum_corrected_is_not_asked_about(desk):
    rows = [f"0{day}.03.2026;Упаковка;100" for day in range(1, 7)]
    desk.accept(expenses(*rows))
    assert "sums changed: 1" in desk.accept(expenses("01.03.2026;Упаковка;10", *rows[1:], "09.03.2026;Аренда;5"))
    assert desk.select("SELECT sum(amount) / 10000 FROM expenses") == [(515,)]


def test_a_corrected_charge_replaces_the_old_one_and_a_later_weeks_adds(desk):
    def report(day, order, logistics):
        return weekly(
            goods("Продажа", order, day), charge("Логистика", "2026-02-03", order="a", sku="V", logistics=logistics)
        )

    desk.accept(report("2026-02-03", "a", 700))
    assert "fees from ₽900 to ₽270" in desk.accept(report("2026-02-03", "a", 70))
    desk.accept(report("2026-02-10", "b", 5))
    assert desk.fees()["logistics"] == 75


def test_a_second_cabinet_adds_even_its_equal_charges(desk):
    for file in (cabinet(11, 30000, 7000), cabinet(22, 5000, 7000), cabinet(22, 5000, 1000)):
        desk.accept(file)
    assert (desk.revenue(), desk.fees()) == ("35000.00", {"ads": 8000})


@pytest.mark.parametrize("step", [1, -1])
def test_advertising_in_the_owners_table_and_in_the_report(desk, step):
    first, second = (cabinet(11, 30000, 7000), expenses("10.02.2026;Реклама;7000;Ozon"))[::step]
    desk.accept(first)
    desk.answer(second, "merge")
    assert desk.fees() == {"ads": 7000}


def test_an_older_file_with_another_sum_says_that_it_lost_and_as_of_makes_it_win(desk):
    desk.accept(THREE)
    older = orders("101,2026-03-10,A,1,2900")
    assert "a newer file has with other sums: 1" in desk.accept(older)
    assert desk.revenue() == "54000.00"
    desk.accept(older, "--as-of=18.03.2026")
    assert desk.revenue() == "53900.00"


@pytest.mark.parametrize("step", [1, -1])
def test_on_a_tie_a_finished_status_wins(desk, step):
    for status in ("delivered", "new")[::step]:
        desk.accept(table(f"{PLAIN},status", f"1,2026-03-10,A,1,70,{status}"))
    assert desk.revenue() == "70.00"


def test_a_closed_month_is_shown_with_both_figures_and_the_chat_asks_first(desk):
    desk.accept(table(f"{PLAIN},cost", "501,2026-02-03,A,1,100,30"))
    later, shown = orders("501,2026-02-03,A,1,90"), "February 2026: revenue from ₽100 to ₽90; profit from ₽70 to ₽60"
    assert shown in desk.turn_down(later, asks_first=True)
    assert shown in desk.accept(later)
    assert "revenue from ₽90 to ₽100" in desk.undo()


@pytest.mark.parametrize("is_numbered", [True, False])
def test_a_sheet_without_its_first_row_is_asked_about_and_a_rolling_export_is_not(desk, is_numbered):
    def sheet(first, last):
        rows = [f"2026-02-{day:02},A,1,{day}" for day in range(first, last + 1)]
        return orders(*(f"9{row[8:10]},{row}" for row in rows)) if is_numbered else log(*rows)

    desk.accept(sheet(1, 20))
    assert "revenue ₽324" in desk.answer(sheet(2, 25), "replace") and desk.revenue() == "324.00"
    desk.accept(sheet(3, 26))
    assert desk.revenue() == "350.00"


@pytest.mark.parametrize(("way", "revenue"), [("replace", "53000.00"), ("merge", "54000.00")])
@pytest.mark.parametrize("sheet", [THREE, log("2026-03-10,A,1,3000", "2026-03-11,B,100,500", "2026-03-12,B,2,500")])
def test_a_sheet_that_comes_again_without_its_last_row_is_asked_about(desk, sheet, way, revenue):
    desk.accept(sheet)
    question = desk.answer(table(*sheet.splitlines()[:-1]), way)
    assert "ends earlier" in question and "53,000" in question and "54,000" in question
    assert desk.revenue() == revenue
    desk.undo()
    assert desk.revenue() == "54000.00"


def test_a_correction_that_ends_earlier_is_not_outranked_by_what_it_corrects(desk):
    desk.accept(THREE)
    desk.answer(orders("101,2026-03-10,A,1,3000", "102,2026-03-11,B,1,500"), "replace")
    assert desk.revenue() == "3500.00"


def test_statuses_that_are_behind_show_an_older_export(desk):
    desk.accept(table(f"{PLAIN},status", "1,2026-03-10,A,1,30,delivered", "2,2026-03-12,A,1,5,delivered"))
    desk.accept(table(f"{PLAIN},status", "1,2026-03-10,A,1,30,shipped"))
    assert desk.revenue() == "35.00"


def test_of_two_exports_sent_together_the_longer_holds(desk):
    paths = [desk.write("long.csv", THREE), desk.write("short.csv", table(*THREE.splitlines()[:-1]))]
    assert desk.send_all(paths).status == "done" and desk.revenue() == "54000.00"
