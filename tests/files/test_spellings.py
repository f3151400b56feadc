"""The same two orders, saved in the ways that people and spreadsheets save them."""

import io
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.files.reading.files import parts_of
from bot.files.refusals import Refused
from tests.desk import Desk, workbook, zipped
from tests.shops import as_csv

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


@pytest.mark.parametrize(
    ("encoding", "delimiter", "line_end"),
    [("utf-8", ",", "\n"), ("cp1251", ";", "\r\n"), ("utf-16", "\t", "\r\n"), ("utf-8-sig", "|", "\r")],
)
def test_encodings_separators_and_line_ends(desk, encoding, delimiter, line_end):
    rows = with_column(4, "1200,50", "80")
    desk.load(as_csv(rows, delimiter=delimiter, lineterminator=line_end).encode(encoding))
    assert_clean(desk)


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
def test_dates(desk, dates):
    desk.load(as_csv(with_column(1, *dates), delimiter=";"))
    assert_clean(desk)


@pytest.mark.parametrize(
    "price", ["1 200,50", "1\xa0200,5 ₽", "1,200.50", "1.200,50", "1'200.50", "1200,50 р.", " 1200.5 "]
)
def test_numbers(desk, price):
    desk.load(as_csv(with_column(4, price, "80"), delimiter=";"))
    assert_clean(desk)


def test_a_title_blank_rows_totals_and_a_repeated_header(desk):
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
    receipt = desk.load(as_csv([*rows, ["Выгружено из админки"]], delimiter=";"))
    assert_clean(desk)
    assert "Rows of totals skipped: 1" in receipt and "repeated header skipped: 2" in receipt


def test_a_workbook_with_a_sheet_of_notes(desk):
    assert "passed over" in desk.load(workbook(A=[["Заметки"]], B=[[], *TYPED]))
    assert_clean(desk)


def test_an_old_workbook_inside_an_archive(desk):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Заказы")
    for y, row in enumerate(TYPED[:2]):
        for x, cell in enumerate(row):
            sheet.write(y, x, cell, xlwt.easyxf(num_format_str="DD.MM.YYYY" if x == 1 else "General"))
    book.save(file)
    desk.load(zipped(a_xls=file.getvalue(), b_csv=as_csv([HEADER, ROWS[2]]), logo_png=b"\x89PNG"))
    assert_clean(desk)


def test_a_quotation_that_nobody_escaped(desk):
    desk.accept('Заказ;Дата;Товар;Кол-во;Цена\n1;03.02.2026;"Алёнка" молочная;1;80\n2;03.02.2026;Труба 3/4";1;7\n')
    assert (desk.revenue(product="Алёнка"), desk.revenue()) == ("80.00", "87.00")


def test_utf8_with_emoji_is_not_taken_for_windows_1251(desk):
    name = "Radi 👩\u200d💻 ✅"
    desk.load(f"order,date,sku,name,quantity,price\n1,2026-02-03,R,{name},1,80\n")
    assert desk.sales(product="R")["product"] == name


@pytest.mark.parametrize(
    ("limit", "content", "words"),
    [
        ("files.MAX_FILE_BYTES", as_csv(ROWS * 99), "over 0 MB"),
        ("files.MAX_FILE_BYTES", zipped(a_csv="0" * 10**6), "unpacks to"),
        ("batches.MAX_ROWS", as_csv([HEADER, *ROWS[1:] * 1200]), "over 2,000 rows"),
        ("far_cells.MAX_WORKBOOK_CELLS", workbook(A=[*TYPED, *[[]] * 100, [None] * 30 + [1]]), "too far apart"),
    ],
    ids=["size", "unpacked", "rows", "cells"],
)
def test_limits(desk, monkeypatch, limit, content, words):
    monkeypatch.setattr(f"bot.files.reading.{limit}", 2000)
    assert words in desk.turn_down(content)


@pytest.mark.parametrize("place", ["XFD1048576", "A1048576", "XFD1"])
def test_a_far_off_cell_is_drawn_near_before_the_sheet_is_read(desk, tmp_path, place):
    content = workbook(lambda book: book.active.__setitem__(place, "."), A=TYPED)
    (grid,) = parts_of(desk.write("far.xlsx", content), tmp_path)
    assert sum(map(len, grid.rows())) < 1000
    desk.accept(content)
    assert_clean(desk)


def test_the_owners_database_is_read_through_one_select(desk):
    with closing(sqlite3.connect(path := desk.home / "own.db")) as db:
        db.executescript("CREATE TABLE t (n, d, g, q, p)")
        db.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?)", ROWS[1:])
        db.commit()
    for query in ("DELETE FROM t", f"VACUUM INTO '{desk.home}/copy.db'", "SELECT 1; SELECT 2"):
        with pytest.raises(Refused, match="query"):
            desk.load(path, query=query)
    assert not (desk.home / "copy.db").exists()
    desk.load(path, query='SELECT n AS "order", d AS date, g AS name, q AS quantity, p AS price FROM t')
    assert_clean(desk)


SEEDS = [as_csv(ROWS).encode(), workbook(A=TYPED), zipped(a_csv=as_csv(ROWS))]


@settings(max_examples=60)
@given(st.sampled_from(SEEDS), st.floats(0, 1), st.integers(0, 12), st.binary(max_size=12))
def test_a_mangled_file_is_imported_or_refused_in_words(tmp_path_factory, seed, where, cut, noise):
    place = int(where * len(seed))
    outcome = Desk(tmp_path_factory.mktemp("fuzz")).send(seed[:place] + noise + seed[place + cut :])
    assert "file.csv" in outcome.text


@pytest.mark.parametrize(
    ("price", "currency"),
    [
        ("฿1,200.50", "THB"),
        ("CHF 1'200.50", "CHF"),
        ("1 200,50 zł", "PLN"),
        ("1200,5 сом", "KGS"),
    ],
)
def test_a_currency_of_any_kind(read, price, currency):
    lines = read(f"Order;Date;SKU;Quantity;Price\n1;2026-02-03;A;2;{price}\n")
    assert (lines.total("amount"), lines.tables[0].currencies) == (2401, {currency})
