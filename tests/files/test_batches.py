"""However a table is cut into batches, and whichever splitter takes it, it says the same."""

import csv
import io
from random import Random
from zoneinfo import ZoneInfo

import pytest
from polars.testing import assert_frame_equal

from bot.files.facts import on_wall_clock
from bot.files.reading.batches import batches_of
from bot.files.reading.text import text_grid
from bot.shop.stored import REFUND, to_moment
from tests.desk import table, workbook
from tests.files import exports

HEADER = "Заказ;Дата;Товар;Кол-во;Цена"
GROUPED = table(
    "Заказ;Дата;Товар;Кол-во;Цена;Сумма;Статус",
    *(
        row
        for n in range(1, 9)
        for row in (f"{n};0{n}.02.2026;;;;1900;Выдан", ";;Ваза;2;500;1000;", ";;Плед;1;900;900;")
    ),
    "Возвраты",
    *(f"{n};1{n}.02.2026;Ваза;1;500;500;" for n in range(1, 5)),
)


@pytest.fixture
def cut_small(monkeypatch):
    def cut(size):
        monkeypatch.setattr("bot.files.reading.bulk_text._CHUNK_BYTES", size)
        monkeypatch.setattr("bot.files.reading.batches._CELLS_IN_A_BATCH", size // 5)
        monkeypatch.setattr("bot.files.reading.values._KEPT_CELLS", 2)

    return cut


@pytest.mark.parametrize(
    "content",
    [GROUPED, exports.WILDBERRIES, exports.SHOPIFY, exports.WOO_ADVANCED, exports.YANDEX_MARKET, exports.tilda(500)],
    ids=["grouped", "wildberries", "shopify", "woocommerce", "yandex market", "tilda"],
)
def test_the_size_of_a_batch_changes_nothing(read, cut_small, content):
    whole = read(content)
    for size in (1, 90):
        cut_small(size)
        cut = read(content)
        assert_frame_equal(cut.frame, whole.frame, check_row_order=False)
        assert (cut.export, cut.tables[0].remarks) == (whole.export, whole.tables[0].remarks)


def test_a_caption_holds_across_batches(read, cut_small):
    cut_small(1)
    assert read(GROUPED).sums_by("kind", "amount")[REFUND] == -2000


@pytest.mark.parametrize("seed", range(20))
def test_polars_and_the_csv_module_split_alike(tmp_path, cut_small, seed):
    rng, text = Random(seed), io.StringIO()
    cells = ["", " ", "a", "x^", "я", 'a "b"', "a;b", "a\nb", "\ufeffa", "#", *["\r"] * (seed % 5 == 0)]
    rows = [["a", "b", "c"]] * 9 + [rng.choices(cells, k=rng.choice([0, 1, 3, 3, 3, 4, 6])) for _ in range(6)]
    csv.writer(text, delimiter=";", lineterminator=rng.choice(["\r\n", "\n"])).writerows(rows)
    (path := tmp_path / "a.csv").write_bytes(text.getvalue().encode())
    cut_small(rng.choice([1, 30, 1000]))
    grid = text_grid(path, "a.csv")
    found = [row for batch in batches_of(grid, 1, 3) for row in batch.select("row", "0", "1", "2", "3").rows()]
    expected = [
        (number, *(cell.strip() or None for cell in [*row, "", "", ""][:3]), bool("".join(row[3:]).strip()))
        for number, row in enumerate(grid.rows(), 1)
        if number > 1 and "".join(row).strip()
    ]
    assert [(*row[:4], row[4] is not None) for row in found] == expected


def test_a_stray_quote_deep_in_a_file_loses_and_doubles_no_row(read, cut_small):
    cut_small(100)
    rows = [f"{n};03.02.2026;Ваза;1;100" for n in range(1, 30)]
    rows[20] = '21;03.02.2026;"Алёнка" шоколад;1;100'
    assert read(table(HEADER, *rows)).frame["order"].to_list() == [str(n) for n in range(1, 30)]


def test_a_workbooks_own_fraction_is_never_thousands(read):
    assert read(workbook(Sales=[HEADER, ["1", "03.02.2026", "Сыр", 1.234, 1000]])).total("amount") == 1234


def test_dates_of_several_spellings_in_one_column(read):
    days = ["2026-02-03 10:00:00", "04.02.2026 11:30", "2026-02-05"]
    at = read(table(HEADER, *(f"{n};{day};Ваза;1;100" for n, day in enumerate(days, 1)))).frame["at"]
    assert [f"{to_moment(moment):%d %H:%M}" for moment in at] == ["03 10:00", "04 11:30", "05 00:00"]


@pytest.mark.parametrize("day", ["2026-02-30 10:00:00", "1926-02-03 10:00:00"])
def test_a_plainly_spelled_date_is_checked_too(read, day):
    assert "row 3" in read.refusal(table(HEADER, "1;2026-02-03 10:00:00;Ваза;1;100", f"2;{day};Ваза;1;100"))


def test_a_moment_with_an_offset_follows_the_shops_zone_and_one_without_stays(read):
    frame = read(table(HEADER, "1;2026-02-03 23:30:00 +0000;Ваза;1;100", "2;2026-02-03 23:30:00;Ваза;1;100")).frame
    shown = on_wall_clock(frame, ZoneInfo("Asia/Omsk"))["at"]
    assert [f"{to_moment(moment):%d %H:%M}" for moment in shown] == ["04 05:30", "03 23:30"]


def test_rows_under_a_skipped_head_do_not_join_the_order_above(read):
    rows = ["1;03.02.2026;Ваза;1;100", "2;вчера;Ваза;1;200", ";;Плед;1;400", "3;05.02.2026;Ваза;1;800"]
    assert read(table(HEADER, *rows), "--skip-bad-rows").sums_by("order", "amount") == {"1": 100, "3": 800}


@pytest.mark.parametrize("filler", ["", "Отчёт магазина"])
def test_a_header_past_row_50_is_refused_for_that(read, filler):
    body = [HEADER, "1;03.02.2026;Ваза;1;100"]
    assert read(table(*[filler] * 49, *body)).total("amount") == 100
    assert "header is on row 61, and it must be within the first 50" in read.refusal(table(*[filler] * 60, *body))


def test_a_row_keeps_its_own_codes_size_colour_and_brand(read):
    content = table(
        f"{HEADER};Артикул;Штрихкод;Размер;Цвет;Бренд;Размер скидки, %",
        "1;03.02.2026;Пальто;1;1000;P-1;2040000000017;44;чёрный;Нить;10",
        "2;03.02.2026;Шарф;1;100;S-1;2,04E+12;0;;;",
    )
    lines = read(content)
    assert lines.frame.select("sku", "barcode", "size", "colour", "brand").rows() == [
        ("P-1", "2040000000017", "44", "чёрный", "Нить"),
        ("S-1", "", "", "", ""),
    ]
    assert lines.total("amount") == 1000
