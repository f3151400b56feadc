import io
import json
from itertools import permutations

import openpyxl
import pytest

from bot.cli import main
from bot.files.refusals import Refused
from bot.ledger.goods.workbook import goods_workbook
from bot.words.wording import Wording
from tests.shops import NOW

WB = ("HD-GRY;Худи с начесом оверсайз;S;2000000000015", "HD-GRY;Худи с начесом оверсайз;M;2000000000022")
WB_BLACK = "HD-BLK;Худи с начесом оверсайз;M;2000000000039"
OZON = ("701;Худи, серый, размер S", "702;Худи, серый, размер M", "703;Худи, черный, размер M")
TABLE = (
    "Модель;Цвет;Размер;Артикул WB;Артикул Ozon;Себестоимость"
    " / Худи;серый;S;HD-GRY;701;400 / Худи;серый;M;HD-GRY;702;400 / Худи;черный;M;HD-BLK;703;450"
)
LINKED = [("Худи", ["701 HD-GRY:S", "702 HD-GRY:M", "703 HD-BLK:M"])]


@pytest.fixture
def hoodies(seller):
    seller.sell("Wildberries", *WB, WB_BLACK)
    seller.last = seller.sell("Ozon", *OZON)
    return seller


def test_names_alone_join_nothing(hoodies):
    assert len(hoodies.goods()) == 5


def test_a_barcode_or_a_code_and_a_size_make_one_variant(seller):
    seller.sell("Wildberries", *WB)
    seller.sell("Site", "hd-gry;Худи;s", "X9;Худи;;2000000000022")
    assert [variants for _, variants in seller.goods()] == [["HD-GRY:M X9", "HD-GRY:S hd-gry:s"]]


def test_a_platforms_product_list_is_the_bridge(hoodies):
    hoodies.accept("Артикул;Ozon Product ID;SKU;Barcode;Название товара / '701;1;900100201;2000000000015;Худи S")
    assert ["701 HD-GRY:S", "HD-GRY:M"] in [variants for _, variants in hoodies.goods()]


def test_a_link_changes_the_past_and_can_be_removed(hoodies):
    before = hoodies.goods()
    hoodies.accept(TABLE)
    assert hoodies.goods() == LINKED and hoodies.figures("profit", product="Худи") == {"profit": "3500.00"}
    hoodies.undo()
    assert hoodies.goods() == before and not hoodies.rows("SELECT * FROM costs")


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_order_of_sending_does_not_matter(seller, order):
    steps = (
        lambda: seller.sell("Wildberries", *WB, WB_BLACK),
        lambda: seller.sell("Ozon", *OZON),
        lambda: seller.accept(TABLE),
    )
    for step in order:
        steps[step]()
    assert seller.goods() == LINKED and seller.costs("703") == {"": 450}


def test_an_article_beside_several_codes_is_no_one_variant(hoodies):
    hoodies.accept(
        "Модель;Артикул WB;Баркод;Артикул Ozon"
        " / Худи;HD-GRY;2000000000015;701 / Худи;HD-GRY;2000000000022;702 / Худи;HD-BLK;2000000000039;703"
    )
    assert hoodies.goods() == LINKED


def test_a_corrected_table_moves_a_code(hoodies):
    hoodies.accept(TABLE.replace("701", "x").replace("702", "701").replace(";x;", ";702;"))
    hoodies.accept(TABLE)
    assert hoodies.goods() == LINKED
    hoodies.accept(TABLE.replace("Худи;черный", "Толстовка;черный"))
    assert [name for name, _ in hoodies.goods()] == ["Толстовка", "Худи"]


def test_a_category_and_a_cost_of_one_listing_hold_on_every_channel(hoodies):
    hoodies.confirm(hoodies.last)
    hoodies.accept("Артикул;Категория;Себестоимость / HD-GRY;Толстовки;400")
    assert hoodies.costs("701") == hoodies.costs("702") == {"": 400} and not hoodies.costs("703")
    assert hoodies.revenue(category="Толстовки") == "6000.00"


def test_a_proposal_is_confirmed_at_one_tap(hoodies):
    assert "HD-BLK — черный" in hoodies.last.proposals[0].text
    hoodies.confirm(hoodies.last)
    assert hoodies.goods() == LINKED
    with pytest.raises(Refused, match="stale_links"):
        hoodies.confirm(hoodies.last)


def test_a_proposal_comes_again_only_with_new_listings(hoodies):
    assert not hoodies.sell("Ozon", *OZON, day="2025-10-06").proposals
    hoodies.confirm(hoodies.last)
    hoodies.confirm(hoodies.sell("Site", "T1;Худи чёрное M"))
    assert hoodies.goods() == [("Худи", ["701 HD-GRY:S", "702 HD-GRY:M", "703 HD-BLK:M T1"])]


def test_a_colour_that_no_code_tells_is_not_guessed(seller):
    seller.sell("Wildberries", "101;Худи с начесом;M", "102;Худи с начесом;M")
    outcome = seller.sell("Ozon", *OZON[1:])
    assert "The colour of 101; 102 is unknown" in outcome.proposals[0].text
    seller.confirm(outcome)
    assert seller.goods() == [("Худи", ["101:M", "102:M", "702", "703"])]
    book = workbook_of(seller)
    book.active["B3"], book.active["B4"] = "Чёрный", "серый"
    sent_back(seller, book)
    assert seller.goods() == [("Худи", ["101:M 703", "102:M 702"])]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["A;Чай черный", "B;Чай зеленый"], ["A;Чай черный"]),
        (["A;Плед", "B;Плед"], ["C;Плед"]),
        (["A;Юбка миди", "B;Юбка макси"], ["C;Юбка"]),
        (["A;Чехол для пальто"], ["C;Пальто"]),
        (["A;Кружка 300 мл"], ["C;Кружка 500 мл"]),
        (["A;Платье детское;104"], ["C;Платье;M"]),
    ],
)
def test_what_is_in_doubt_is_not_proposed(seller, first, second):
    assert not seller.sell("Wildberries", *first).proposals and not seller.sell("Ozon", *second).proposals


def test_codes_suggest_what_names_do_not(seller):
    seller.sell("Wildberries", "SW-10-RED;Свитер женский теплый;S")
    seller.confirm(seller.sell("Ozon", "sw10_red_s;Свитер вязаный, красный, S"))
    assert seller.goods() == [("Свитер вязаный", ["SW-10-RED:S sw10_red_s"])]


def test_a_note_joins_and_parts(seller):
    seller.sell("Wildberries", "A;Плед;;2000000000015", "C;Покрывало")
    seller.sell("Ozon", "B;Плед теплый;;2000000000015")
    seller.note("link", "A", "C")
    assert [variants for _, variants in seller.goods()] == [["A B C"]]
    seller.note("part", "B", "A")
    assert sorted(variants for _, variants in seller.goods()) == [["A C"], ["B"]]
    seller.note("link", "B", "C")
    assert [variants for _, variants in seller.goods()] == [["A B C"]]


def test_a_note_joins_two_models_size_by_size(seller):
    seller.sell("Wildberries", "A;Кеды;38", "A;Кеды;39")
    seller.sell("Site", "B;Сникеры;38", "B;Сникеры;39")
    seller.note("link", "A", "B")
    assert seller.goods() == [("Кеды", ["A:38 B:38", "A:39 B:39"])]


def workbook_of(seller, language="ru"):
    with seller.snapshot.shop() as shop:
        return openpyxl.load_workbook(io.BytesIO(goods_workbook(shop.db, Wording(language), NOW.date())))


def sent_back(seller, book):
    book.save(file := io.BytesIO())
    return seller.accept(file.getvalue(), name=f"goods{seller.sent}.xlsx")


@pytest.mark.parametrize("language", ["ru", "en"])
def test_the_workbook_comes_back_with_links_and_costs(hoodies, language):
    book = workbook_of(hoodies, language)
    for row in book.active.iter_rows(min_row=3):
        row[3].value = 400
    sent_back(hoodies, book)
    assert hoodies.goods() == LINKED and hoodies.figures("profit") == {"profit": "3600.00"}


def test_an_untouched_workbook_changes_no_figure_and_joins_no_namesakes(seller):
    seller.sell("shop", "007;Плед", "B;Плед", ";Свеча", "=1+1;=HYPERLINK(1)")
    seller.accept("Артикул;Себестоимость;Действует с / B;100;01.09.2025 / B;200;01.11.2025")
    book = workbook_of(seller)
    assert {cell.data_type for row in book.active.iter_rows() for cell in row} <= {"s", "n"}
    sent_back(seller, book)
    assert sorted(variants for _, variants in seller.goods()) == [["007"], ["=1+1"], ["B"], ["Свеча"]]
    assert seller.costs("B") == {"": 100, "2025-11-01": 200} and seller.rows("SELECT count(*) FROM products") == [(4,)]


def test_numbers_that_one_file_tells_apart_stay_apart(seller):
    seller.sell("shop", "007;Плед", "7;Плед", "008;Ваза")
    seller.sell("shop", "7;Плед", "8;Ваза", day="2025-10-06")
    assert seller.goods() == [("Ваза", ["008 8"]), ("Плед", ["007"]), ("Плед", ["7"])]


def test_a_week_of_the_same_listings_resolves_nothing_again(hoodies):
    built = hoodies.rows("SELECT * FROM goods_built")
    hoodies.sell("Ozon", *OZON[1:], day="2025-10-06")
    assert hoodies.rows("SELECT * FROM goods_built") == built
    hoodies.sell("Ozon", "701;Толстовка", day="2025-10-07")
    assert ("Толстовка", ["701"]) in hoodies.goods()


def test_a_terminal_shows_confirms_and_writes(hoodies, capsys):
    assert main(["import", "--links", "--json"]) == 0
    (proposal,) = json.loads(capsys.readouterr().out)["proposals"]
    assert main(["import", "--link=stale"]) == 1 and main(["import", *proposal["offers"][0]["options"]]) == 0
    assert hoodies.goods() == LINKED
    book = str(hoodies.home / "goods.xlsx")
    assert [main(["import", *words]) for words in (["--goods", book], ["--goods", book], [book])] == [0, 1, 0]
    assert hoodies.goods() == LINKED


PYJAMAS = ["D-104 PJ-01-104 pizh-dino:104", "D-110 PJ-01-110 pizh-dino:110"]


@pytest.mark.parametrize(("order", "confirms_each"), [((0, 1, 2), True), ((1, 2, 0), True), ((2, 0, 1), False)])
def test_a_site_whose_sizes_are_in_its_codes_bridges_the_marketplaces(seller, order, confirms_each):
    channels = (
        ("Wildberries", *(f"pizh-dino;Пижама детская с динозаврами;{size}" for size in (104, 110))),
        ("Ozon", *(f"D-{size};Пижама для мальчика Дино, р. {size}" for size in (104, 110))),
        ("Site", *(f"PJ-01-{size};Пижама Дино" for size in (104, 110))),
    )
    for step in order:
        if (outcome := seller.sell(*channels[step])).proposals and confirms_each:
            seller.confirm(outcome)
    outcome = seller.send("Товар;Рост;Остаток / Пижама Дино;104;5 / ;110;7")
    seller.confirm(outcome)
    assert [variants for _, variants in seller.goods()] == [PYJAMAS]
    counted = "SELECT DISTINCT sku, quantity FROM counts JOIN listings USING (variant) WHERE sku GLOB 'D*' ORDER BY 1"
    assert seller.rows(counted) == [("D-104", 5), ("D-110", 7)]


def test_a_size_that_is_read_from_a_code_is_shown(seller):
    seller.sell("Wildberries", "A;Шапка вязаная;48", "A;Шапка вязаная;50")
    (proposal,) = seller.sell("Site", "H-48;Шапка", "H-50;Шапка", "P-48;Плед", "P-50;Плед").proposals
    assert "Sizes are read from codes: H-48 — 48." in proposal.text and "Плед" not in proposal.text


def test_a_model_written_once_holds_for_the_rows_of_its_sizes(seller):
    seller.accept(
        "Товар;Цвет;Размер;Остаток / Боди;белый;62;1 / ;;68;2 / ;синий;62;4 / ;;68;8 / Шапка;;48;16 / ;;50;32"
    )
    counted = "SELECT colour, size, quantity FROM counts JOIN variants v ON v.id = variant ORDER BY quantity"
    bodysuits = [("белый", "62", 1), ("белый", "68", 2), ("синий", "62", 4), ("синий", "68", 8)]
    assert seller.rows(counted) == [*bodysuits, ("", "48", 16), ("", "50", 32)]


def test_a_barcode_is_not_carried_to_the_next_size(seller):
    assert seller.send("Товар;Баркод;Размер;Остаток / Боди;2000000000015;62;1 / ;;68;2").status != "done"


@pytest.mark.parametrize("price", ["", "2000"])
def test_a_cost_under_a_linked_models_name_and_an_unknown_code_is_offered_for_its_sizes(hoodies, price):
    hoodies.confirm(hoodies.last)
    sheet = f"Модель;Артикул;Себестоимость;Цена / Худи;ХД-1;400;{price}"
    assert hoodies.send(sheet).status == "asked"
    hoodies.accept(sheet, "--unmatched=names")
    assert hoodies.figures("profit") == {"profit": "3600.00"}
    assert hoodies.rows("SELECT count(*) FROM variants") == [(3,)]
