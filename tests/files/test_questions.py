"""What a file cannot settle is asked, the answer is remembered, and nothing changes until then."""

import io
import shlex

import pytest

from tests.desk import offer, table, workbook

RU = "Заказ;Дата;Товар;Кол-во;Цена"
LINE_SUMS = table("Заказ;Дата;Товар;Кол-во;Цена", "1;03.02.2026;Ваза;3;1500", "2;04.02.2026;Ваза;1;500")
RETURN = table(f"{RU};Статус", "1;03.02.2026;Ваза;1;80;Возврат", "2;03.02.2026;Плед;1;500;")
STATUSES = table(
    f"{RU};Статус", "1;03.02.2026;Ваза;1;500;Сорвался", "2;04.02.2026;Ваза;1;700;Забрали", "3;04.02.2026;Ваза;1;9;Выдан"
)
LOG = ["Дата;Товар;Кол-во;Цена", "03.02.2026;Ваза;1;500", "03.02.2026;Ваза;2;500", "04.02.2026;Плед;1;900"]
SUMS = "Дата;Товар;Кол-во;Сумма"
DELIVERED = "Заказ;Дата;Товар;Кол-во;Доставка;{}"


@pytest.mark.parametrize(
    ("content", "label", "expected"),
    [
        (LINE_SUMS, "The whole line", {"revenue": "2000.00"}),
        (LINE_SUMS, "The price of one", {"revenue": "5000.00"}),
        (
            table("Дата;Товар;Кол-во;Сумма", "03.02.2026;A;3;500", "04.02.2026;A;1;500"),
            "The price",
            {"revenue": "2000.00"},
        ),
        (table("Дата;Товар;Кол-во;Деньги", "03.02.2026;A;3;600"), "“Деньги”, for the whole", {"revenue": "600.00"}),
        (table(RU, "1;02/03/2026;Ваза;1;80"), "The month", {"revenue": "80.00", "period": "2026-02"}),
        (table(RU, "1;03.02.2026;Ваза;1;1,200"), "Decimal point", {"revenue": "1200.00"}),
        (table(RU, "1;03.02.2026;Ваза;1;1.200"), "Decimal comma", {"revenue": "1200.00"}),
        (table(f"{RU};Скидка", "1;03.02.2026;Ваза;2;500;10"), "A discount in percent", {"revenue": "900.00"}),
        (
            table(f"{RU};Скидка", "1;03.02.2026;Ваза;1;500;300", "1;03.02.2026;Плед;1;900;300"),
            "Money off the whole order",
            {"revenue": "1100.00"},
        ),
        (table(f"{RU};Сумма", "1;03.02.2026;Ваза;1;80;500"), "The line's amount", {"revenue": "500.00"}),
        (table(f"{RU};Цена", "1;03.02.2026;Ваза;1;80;70"), "“Цена [6]”", {"revenue": "70.00"}),
        (table(f"{RU};Возврат", "1;03.02.2026;Ваза;3;80;2"), "Units returned", {"revenue": "80.00"}),
        (RETURN, "A refund of", {"revenue": "420.00"}),
        (RETURN, "A sale that came", {"revenue": "500.00"}),
        (
            table("Заказ;Дата;Товар;Кол-во;Итого", "1;03.02.2026;Ваза;1;1500", "1;03.02.2026;Плед;2;1500"),
            "The whole order's total",
            {"revenue": "1500.00", "units": 3},
        ),
        (
            table("Оплачен в;Отгружен в;Товар;Кол-во;Цена", "31.01.2026;02.02.2026;Ваза;1;80"),
            "“Отгружен в”",
            {"revenue": "80.00", "period": "2026-02"},
        ),
        (
            table(f"{RU};Цена по акции", "1;03.02.2026;Ваза;2;500;400", "2;04.02.2026;Плед;1;900;"),
            "“Цена по акции”",
            {"revenue": "1700.00"},
        ),
        (table("Дата;Товар;Заказано, шт;Выкуплено, шт;Цена", "03.02.2026;A;5;3;500"), "“Выкуплено", {"units": 3}),
        (table(f"{SUMS};Сумма выкупа", "03.02.2026;A;5;2500;1500"), "“Сумма выкупа”", {"revenue": "1500.00"}),
        (
            table(f"{RU};Скидка, руб;Скидка по карте, руб", "1;03.02.2026;Ваза;2;500;100;50"),
            "More money off",
            {"revenue": "850.00"},
        ),
        (table(DELIVERED.format("Итого"), "1;03.02.2026;A;2;300;1300"), "Delivery inside", {"revenue": "1000.00"}),
        (table(DELIVERED.format("Итого"), "1;03.02.2026;A;2;300;1300"), "Delivery apart", {"revenue": "1300.00"}),
        (table(f"{RU};Себестоимость", "1;03.02.2026;A;3;500;900"), "The cost of the whole", {"profit": "600.00"}),
        (table(f"{RU};Примечание", "1;03.02.2026;A;1;80;отмена не нужна"), "A completed", {"revenue": "80.00"}),
        (table(f"{RU};Статус", "1;03.02.2026;A;1;80;Получен продавцом"), "A cancellation", {"revenue": "0.00"}),
        (table(f"{RU};X", "1;03.02.2026;A;2;80;sale", "2;04.02.2026;A;1;80;rtn"), "A refund", {"revenue": "80.00"}),
        (table(RU, "б/н;03.02.2026;A;1;80", "б/н;04.02.2026;B;1;9"), "Leave", {"revenue": "89.00", "orders": None}),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_an_answer_gives_its_figures_and_is_remembered(desk, content, label, expected):
    outcome = desk.send(content)
    assert not desk.snapshot.shop_path.exists()
    desk.accept(content, *offer(outcome, label).options)
    assert desk.send(content).status == "nothing_new"
    period = expected.pop("period", "all")
    assert desk.figures(*expected, period=period) == expected


def test_a_question_shows_cells_and_the_total_of_each_answer(desk):
    (question,) = desk.send(LINE_SUMS + "3;05.02.2026;Плед;1;\n").questions
    assert "“Цена” (1500 | 500)" in question.text
    assert [offer.text.rpartition(" ")[2] for offer in question.offers] == ["5,000", "2,000"]


def test_all_unknown_statuses_are_asked_about_at_once_with_no_default(desk):
    outcome = desk.send(STATUSES)
    assert [question.subject for question in outcome.questions] == ["сорвался", "забрали"]
    assert "=delivered" not in outcome.text
    desk.accept(STATUSES, "--status=сорвался=cancelled", "--status=забрали=delivered")
    assert desk.revenue() == "709.00"


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("Закупки", [RU, "7;01.02.2026;Ваза;50;200"]),
        ("Отмены", [LOG[0], "05.02.2026;Ваза;1;500"]),
        ("План продаж", [LOG[0], "05.03.2026;Ваза;10;500"]),
        ("По дням", [SUMS, "03.02.2026;Ваза;3;1500", "04.02.2026;Плед;1;900"]),
        ("По месяцам", [SUMS, "28.02.2026;Ваза;3;1500", "28.02.2026;Плед;1;900"]),
    ],
)
def test_a_sheet_that_may_hold_no_new_sales_is_asked_about(desk, title, rows):
    book = workbook(Журнал=LOG, **{title: rows})
    desk.accept(book, *offer(desk.send(book), "Skip this table").options)
    assert desk.revenue() == "2400.00"


def test_delivery_comes_off_an_orders_total_once(desk):
    content = table(DELIVERED.format("Сумма заказа"), "1;03.02.2026;A;2;300;1300", "1;03.02.2026;B;1;300;1300")
    options = offer(desk.send(content), "The whole order's total").options
    desk.accept(content, *options, *offer(desk.send(content, *options), "Delivery inside").options)
    assert desk.revenue() == "1000.00"


def test_a_remark_is_asked_about_and_kept_by_one_word(desk):
    content = table(f"{RU};Комментарий", "1;03.02.2026;A;1;80;Зинаида отменила", "2;03.02.2026;B;1;9;без возврата")
    outcome = desk.send(content)
    desk.accept(content, *offer(outcome, "A cancellation").options)
    assert desk.revenue() == "9.00"
    assert "инаида" not in outcome.text and "инаида".encode() not in desk.stored_bytes()


def test_without_a_terminal_the_flags_that_are_printed_work(desk, polka):
    file = desk.write("заказы.csv", LINE_SUMS)
    status, said = polka("import", file)
    flags = next(line for line in said.splitlines() if "2 000" in line).rpartition(": ")[2]
    assert status == 1 and polka("import", file, *shlex.split(flags))[0] == 0
    assert desk.revenue() == "2000.00"


@pytest.mark.parametrize(("typed", "status"), [("9\n1\n5\n", 0), ("1\n\n", 1)])
def test_a_terminal_prompts_and_an_empty_line_gives_up(desk, polka, monkeypatch, typed, status):
    keyboard = io.StringIO(typed)
    keyboard.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keyboard)
    assert polka("import", desk.write("a.csv", STATUSES))[0] == status
    assert desk.revenue() == "709.00" if status == 0 else not desk.snapshot.shop_path.exists()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (table(RU, "1;03.02.2026;Ваза;1;5", "2;03.02.2026;Ваза;одна;5"), "row 3, column Кол-во (quantity)"),
        (table("Дата;Товар;Кол-во;Сумма", "03.02.2026;A;1;5", "03.02.2026;B;1;"), "row 3, column Сумма (amount)"),
        (table("Дата;Товар;Кол-во;Сумма", "03.02.2026;A;1;5", "04.02.2026;;1;70"), "row 3, column Товар (name)"),
        (table(RU, "1;03.02.2026;Ваза;1;$5", "2;03.02.2026;Ваза;1;5 ₽"), "second currency (RUB, USD)"),
        (table(RU, "1,23E+12;03.02.2026;Ваза;1;5"), "Excel shortened"),
        (table("order,date,sku,quantity,price", "3,2026-02-04,A,1,80,50"), "more cells than headers"),
        (table("order,date,sku,quantity,price", '3,2026-02-04,"A,1,80'), "quote is not closed"),
        (table("sku,cost", "A,1", "a,2"), "another value"),
        (table("Заказ;Товар;Кол-во;Цена", "1;Ваза;1;5"), "no column holds the date"),
        (
            table(
                "Документ / Номенклатура;Количество;Сумма",
                "Реализация 0000-01 от 03.02.2026;2;1000",
                "Посуда;2;1000",
                "Ваза;2;1000",
            ),
            "nested groups",
        ),
        (table(f"{RU};X", "1;03.02.2026;A;1;5;USD", "2;03.02.2026;A;1;5;EUR"), "second currency (EUR, USD)"),
        (table(RU, "1;03.02.2026;A;2;500", "Заказ;Дата;Товар;Цена;Кол-во", "2;05.02.2026;A;500;1"), "another order"),
        (table("Продажи, тыс. руб.", RU, "1;03.02.2026;A;2;5"), "amounts are in thousands"),
        (table("date,sku,event,count", "2026-02-03,A,view,70", "2026-02-03,B,view,"), "row 3, column count"),
        (table("Месяц;Аренда;Зарплата", "01.2026;1;2", "02.2026;1;много"), "row 3, column Зарплата"),
        pytest.param(
            workbook(lambda book: book.active.merge_cells("D2:D3"), A=[SUMS, "03.02.2026;A;1;90", "03.02.2026;B;1;"]),
            "one sum is merged",
            id="merged sums",
        ),
        (table(RU), "no rows"),
        ("", "no rows"),
        (b"%PDF-1.7\0\0\1", "this is a PDF"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "this is a picture"),
        (b"<html><table>", "HTML"),
        (b"Rar!\x1a\x07", "ZIP is the only archive"),
        (b"\0\1\2\3" * 9, "not CSV"),
        (b"PK\3\4 cut short", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_refusal_names_the_cause(desk, content, words):
    assert words in desk.turn_down(content)
    assert not desk.snapshot.shop_path.exists()
