import io

import pytest
from openpyxl import load_workbook

from bot.present.spreadsheets import csv_text, workbook
from bot.query.query import Assumptions
from bot.reports.books import open_books
from tests.present.reading import EN, RU, report
from tests.shops import NOW


def csv_lines(shop, tool="get_sales", say=RU, **arguments):
    return csv_text([report(shop, tool, **arguments).cells(say)], say).splitlines()


def book_of(shop):
    with open_books(shop.snapshot, Assumptions(NOW, shop.tax)) as books:
        sheets = report(shop, analysis="statement").worksheets(books, RU)
    return load_workbook(io.BytesIO(workbook(sheets, RU)))


def test_a_csv_suits_the_excel_of_its_language(whole):
    day = {"period": "2026-02-03", "metric": "revenue", "group_by": "day", "limit": 1}
    assert csv_lines(whole, **day) == ["День;Выручка", "03.02.2026;3000,00"]
    assert csv_lines(whole, say=EN, **day) == ["Day,Revenue", "2026-02-03,3000.00"]


def test_a_name_stays_text_in_a_csv_whichever_separator_splits_it(shop):
    shop.load('sku,name\nPOT,"=1+1, -x,@y"\n')
    assert "'=1+1,' -x,'@y;POT;-100,00;2000,00;1" in csv_lines(shop, "rank_products", by="profit")


def test_what_is_not_known_is_an_empty_cell_and_an_unfinished_row_is_marked(sample, whole):
    assert "Коврик в прихожую;RUG;1000,00;" in csv_lines(sample, group_by="product", metric=["revenue", "profit"])
    assert (
        csv_lines(whole, period="this_year", metric="revenue", group_by="month", limit=3)[-1]
        == "2026-03;51000,00;неполные данные"
    )


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ({}, "Выручка;84000,00;93000,00"),
        ({"analysis": "abc"}, "A;Плед;B;56000,00"),
        ({"analysis": "expenses"}, "Аренда;5000,00"),
        ({"analysis": "versus", "channel": ["Ozon", "Сайт"]}, "Ozon;56000,00"),
        ({"analysis": "statement"}, "Логистика;-3500,00;-4,2"),
        ({"metric": "revenue", "group_by": "channel", "by_change": True}, "Ozon;56000,00;62000,00;-6000,00"),
    ],
    ids=str,
)
def test_each_kind_of_report_has_its_csv(whole, arguments, line):
    assert line in csv_lines(whole, **arguments)


def test_periods_that_are_not_alike_do_not_stand_side_by_side(late):
    assert "Выручка;56000,00" in csv_lines(late)


def test_no_figure_makes_no_file(bare):
    assert csv_lines(bare, metric="profit") == csv_lines(bare, period="2024", group_by="day") == []


def test_the_workbook_holds_numbers_and_every_sheet_agrees_with_the_statement(taxed):
    book = book_of(taxed)
    assert book.sheetnames == ["Отчёт о прибыли", "Каналы", "Товары"]
    title, _, *rows = book["Отчёт о прибыли"].values
    lines = {name: amount for name, amount, _ in rows if amount is not None}
    assert title[0] == "Отчёт о прибыли за февраль 2026, RUB"
    assert (lines["Прибыль"], lines["Налог"], lines["Чистая прибыль"]) == (32_060, -5040, 22_020)
    for sheet in book.worksheets[1:]:
        _, header, *rows = sheet.values
        *parts, total = (row[header.index("Прибыль")] for row in rows if row[header.index("Прибыль")] is not None)
        assert sum(parts) == total == 32_060
    assert "Не разнесено" in [row[0] for row in book["Товары"].values]


def test_the_workbook_keeps_names_as_text_and_says_what_it_lacks(shop):
    shop.load("sku,name\nPOT,=1+1\n")
    book = book_of(shop)
    [name] = [cell for cell in book["Товары"]["A"] if cell.value == "=1+1"]
    assert name.data_type == "s"
    assert any("У 20% продаж нет себестоимости" in str(cell.value) for cell in book["Отчёт о прибыли"]["A"])
