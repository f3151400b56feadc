"""The same two orders, saved in the ways that people and spreadsheets save them."""

import io
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.importers.rows import Refused
from bot.words.wording import Wording
from tests.shops import TestShop, as_csv

HEADER = ["№ заказа", "Дата", "Наименование", "Кол-во", "Цена, руб."]
ROWS = [HEADER, ["1", "2026-02-13 15:00", "Плед тёплый", "2", "1200.50"], ["2", "2026-02-03", "Свеча", "1", "80"]]
TYPED = [HEADER, [1, datetime(2026, 2, 13, 15), "Плед тёплый", 2, 1200.5], [2, datetime(2026, 2, 3), "Свеча", 1, 80]]


def assert_clean(shop):
    rows = shop.sales(group_by="day")["rows"]
    assert [(row["key"], row["revenue"]) for row in (rows[0], rows[-1])] == [
        ("2026-02-03", "80.00"),
        ("2026-02-13", "2401.00"),
    ]
    assert shop.sales(product="теплый плед")["units"] == 2


def with_column(place, first, second):
    return [
        HEADER,
        *([*row[:place], value, *row[place + 1 :]] for row, value in zip(ROWS[1:], (first, second), strict=True)),
    ]


def refusal(shop, *contents, **choices):
    with pytest.raises(Refused) as caught:
        shop.load(*contents, **choices)
    return caught.value.text(Wording("en"))


def xlsx(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251", "utf-16"])
@pytest.mark.parametrize(("delimiter", "line_end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")])
def test_encodings_separators_and_line_ends(empty, encoding, delimiter, line_end):
    rows = with_column(4, "1200,50", "80")
    empty.load(as_csv(rows, delimiter=delimiter, lineterminator=line_end).encode(encoding))
    assert_clean(empty)


@pytest.mark.parametrize(
    "dates",
    [
        ("13.02.2026 15:00", "03.02.26"),
        ("2/13/2026 3:00 PM", "2/3/2026"),
        ("13/02/2026", "03/02/2026"),
        ("13 февраля 2026 г. 15:00", "3-фев-26"),
        ("Feb 13th, 2026", "Tuesday, February 3, 2026"),
        ("46066,625", "46056"),
        ("2026/02/13", "2026-02-02 22:30:00 UTC"),
        ("2026-02-13 04:00:00 -0800", "20260203"),
    ],
)
def test_dates(empty, dates):
    empty.load(as_csv(with_column(1, *dates), delimiter=";"))
    assert_clean(empty)


@pytest.mark.parametrize(
    "price", ["1 200,50", "1\xa0200,5 ₽", "1,200.50", "1.200,50", "1'200.50", "1200,50 р.", " 1200.5 "]
)
def test_numbers(empty, price):
    empty.load(as_csv(with_column(4, price, "80"), delimiter=";"))
    assert_clean(empty)


def test_a_title_blank_rows_totals_and_a_repeated_header(empty):
    rows = [
        ["Отчёт за февраль, черновик"],
        [],
        HEADER,
        ROWS[1],
        [""] * 5,
        HEADER,
        ROWS[2],
        ["ИТОГО:", "", "", 3, 1280.5],
    ]
    receipt = empty.load(as_csv([*rows, ["Выгружено из админки"]], delimiter=";"))
    assert_clean(empty)
    assert "Rows of totals skipped: 1" in receipt and "repeated header skipped: 2" in receipt


def test_a_workbook_with_a_sheet_of_notes(empty):
    assert "passed over" in empty.load(xlsx([["Заметки"]], [[], *TYPED]))
    assert_clean(empty)


def test_an_old_workbook_inside_an_archive(empty):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Заказы")
    for y, row in enumerate(TYPED[:2]):
        for x, cell in enumerate(row):
            sheet.write(y, x, cell, xlwt.easyxf(num_format_str="DD.MM.YYYY" if x == 1 else "General"))
    book.save(file)
    empty.load(zipped(a_xls=file.getvalue(), b_csv=as_csv([HEADER, ROWS[2]]), logo_png=b"\x89PNG"))
    assert_clean(empty)


def test_utf8_with_emoji_is_not_taken_for_windows_1251(empty):
    name = "Radi 👩\u200d💻 ✅"
    empty.load(f"order,date,sku,name,quantity,price\n1,2026-02-03,R,{name},1,80\n")
    assert empty.sales(product="R")["product"] == name


@pytest.mark.parametrize(
    ("rows", "cure", "choice"),
    [
        (with_column(1, "02/03/2026", "03/02/2026"), "--date-order", {"date_order": "dmy"}),
        (with_column(4, "1,200", "80"), "--decimal", {"decimal": "dot"}),
        (with_column(4, "1.200", "0"), "--decimal", {"decimal": "comma"}),
        ([[*row, word] for row, word in zip(ROWS, ("Статус", "Вручён лично", ""), strict=True)], "--status",
         {"statuses": {"вручён лично": "delivered"}}),
        ([["Чек", *HEADER[1:]], *ROWS[1:]], '--map order="…"', {"columns": {"order": "чек"}}),
    ],
)  # fmt: skip
def test_a_doubt_names_its_cure_and_the_cure_is_remembered(empty, rows, cure, choice):
    text = as_csv(rows, delimiter=";")
    assert cure in refusal(empty, text)
    assert "new: 2" in empty.load(text, **choice)
    assert "replacing earlier ones: 2" in empty.load(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (as_csv(with_column(3, "2", "одна")), "row 3, column Кол-во (quantity)"),
        (as_csv(with_column(3, "2", "1.5")), "whole number"),
        (as_csv(with_column(4, "$5", "80")), "second currency (RUB, USD)"),
        (as_csv(with_column(0, "1,23E+12", "2")), "Excel shortened"),
        (as_csv(ROWS) + "3,2026-02-04,Свеча,1,80,50\n", "more cells than headers"),
        (as_csv(ROWS) + '3,2026-02-04,"Свеча,1,80\n', "quote is not closed"),
        ("order,date,sku,quantity,price,amount\n1,2026-02-03,A,1,80,500\n", "does not agree"),
        ("order,date,sku,quantity,price,status\n1,2026-02-03,A,1,8,paid\n1,2026-02-03,B,1,8,cancelled\n", "one status"),
        ("order,date,sku,quantity,price,status\n1,2026-02-03,A,1,8,refunded\n", "two readings"),
        ("Когда;Артикул;Кол-во;Цена\n03.02.2026;A;1;80\n", "columns are not known"),
        ("Заказ;Дата;Товар;Кол-во;Итого\n1;03.02.2026;Ваза;1;1500\n1;03.02.2026;Плед;2;1500\n", "the order's total"),
        (xlsx([[*TYPED[0], "Скидка"], [*TYPED[1], 0.1]]), "percentage"),
        ("sku,cost\nA,1\na,2\n", "another value"),
        (as_csv(ROWS[:1]), "no rows"),
        ("", "no rows"),
        (b"%PDF\0\0\1" * 9, "not CSV"),
        (b"PK\3\4 cut short", "damaged"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_the_cause(empty, text, words):
    assert words in refusal(empty, text)
    assert not empty.snapshot.shop_path.exists()


@pytest.mark.parametrize(
    ("limit", "content", "words"),
    [
        ("tables.MAX_FILE_BYTES", as_csv(ROWS * 99), "over 0 MB"),
        ("tables.MAX_FILE_BYTES", zipped(a_csv="0" * 10**6), "unpacks to"),
        ("sheet.MAX_ROWS", as_csv([HEADER, *ROWS[1:] * 1200]), "rows"),
        ("tables.MAX_WORKBOOK_CELLS", xlsx([*TYPED, *[[]] * 100, [None] * 30 + [1]]), "cells"),
    ],
    ids=["size", "unpacked", "rows", "cells"],
)
def test_limits(empty, monkeypatch, limit, content, words):
    monkeypatch.setattr(f"bot.importers.{limit}", 2000)
    assert words in refusal(empty, content)


def test_the_owners_database_is_read_through_one_select(empty):
    with closing(sqlite3.connect(path := empty.home / "own.db")) as db:
        db.executescript("CREATE TABLE t (n, d, g, q, p)")
        db.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?)", ROWS[1:])
        db.commit()
    for query in ("DELETE FROM t", f"VACUUM INTO '{empty.home}/copy.db'", "SELECT 1; SELECT 2"):
        assert "one SELECT" in refusal(empty, path, query=query)
    assert not (empty.home / "copy.db").exists()
    empty.load(path, query='SELECT n AS "order", d AS date, g AS name, q AS quantity, p AS price FROM t')
    assert_clean(empty)


SEEDS = [as_csv(ROWS).encode(), xlsx(TYPED), zipped(a_csv=as_csv(ROWS))]


@settings(max_examples=150)
@given(st.sampled_from(SEEDS), st.floats(0, 1), st.integers(0, 12), st.binary(max_size=12))
def test_a_mangled_file_is_imported_or_refused_in_words(tmp_path_factory, seed, where, cut, noise):
    place = int(where * len(seed))
    try:
        said = TestShop(tmp_path_factory.mktemp("fuzz")).load(seed[:place] + noise + seed[place + cut :])
    except Refused as error:
        said = error.text(Wording("ru"))
    assert "file0.csv" in said
