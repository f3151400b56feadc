from datetime import date
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
import xlsxwriter

from bot.files.choices import Choices
from bot.files.refusals import Refused, Unrelated, Unsettled
from bot.files.tables import Context, opened
from bot.shop.stored import SCALE, to_date
from bot.words.wording import Wording


@pytest.fixture
def read(tmp_path):
    """A text's rows are parted by `/`. A dict is a workbook's sheets."""

    def facts(table, *options, name="table"):
        if isinstance(table, str):
            path = tmp_path / f"{name}.csv"
            path.write_text(table.replace(" / ", "\n"), encoding="utf-8")
        else:
            with xlsxwriter.Workbook(path := tmp_path / f"{name}.xlsx") as book:
                for title, rows in table.items():
                    sheet = book.add_worksheet(title)
                    for number, row in enumerate(rows):
                        sheet.write_row(number, 0, row)
        with opened([path], Context(Choices().with_options(options), lambda _: {}, ZoneInfo("UTC"), b"")) as (file,):
            assert {table.layout.holds for table in file.tables} == {"goods"}
            return [row for table in file.tables for frame in table.facts() for row in frame.to_dicts()]

    return facts


def counts(facts, fact="count"):
    def about(row):
        day = row["day"] and f"{to_date(row['day']):%d.%m}"
        return " ".join(filter(None, (row["sku"] or row["name"], row["size"], row["place"], day)))

    found = {}
    for row in (row for row in facts if row["fact"] == fact):
        found[about(row)] = found.get(about(row), 0) + row["quantity"] / 1000
    return found


def costs(facts):
    return {row["sku"] or row["name"]: Decimal(row["cost"]) / SCALE for row in facts if row["cost"] is not None}


def options_of(asked):
    return [
        option
        for question in getattr(asked.value, "refusal", asked.value).questions
        for answer in question.answers
        for option in answer.options
    ]


@pytest.mark.parametrize(
    ("table", "right"),
    [
        ("Артикул;Склад;Остаток / A;Тула;20 / A;Казань;20", {"A Тула": 20, "A Казань": 20}),
        ("Артикул;Склад;Количество / A;Тула;2 / A;Казань;3", {"A Тула": 2, "A Казань": 3}),
        ("Артикул;Размер;Остаток / A;S;7 / A;M;7", {"A S": 7, "A M": 7}),
        ("Дата;Артикул;Остаток / 01.12.2026;A;9 / 13.12.2026;A;4", {"A 01.12": 9, "A 13.12": 4}),
        ("Артикул;Остаток;Дата остатка / A;9;13.12.2026", {"A 13.12": 9}),
        ("Артикул;Остаток Тула;Остаток Казань;Остаток всего / A;2;3;5", {"A Тула": 2, "A Казань": 3}),
        ("Артикул;Склад Тула;Склад Казань / A;2;", {"A Склад Тула": 2, "A Склад Казань": 0}),
        ("Артикул;Тула;Казань;Остаток / A;2;3;5 / B;1;0;1", {"A Тула": 2, "A Казань": 3, "B Тула": 1, "B Казань": 0}),
        ("Артикул;Остаток;Остаток WB;Остаток на Озоне / A;2;3;4", {"A": 2, "A WB": 3, "A Озоне": 4}),
        ("Артикул;Остаток WB / A;3", {"A WB": 3}),
        ("Остатки / Артикул;S;M;L;Итого / A;1;2;;3", {"A S": 1, "A M": 2}),
        ("Остатки / Модель;Цвет;42;44;46 / Брюки;хаки;1;2;0", {"Брюки 42": 1, "Брюки 44": 2, "Брюки 46": 0}),
        ("Артикул;Остаток 01.12.2026;Остаток 13.12.2026 / A;9;4", {"A 01.12": 9, "A 13.12": 4}),
        ("Остатки / Артикул;01.12.2026;13.12.2026 / A;9;4", {"A 01.12": 9, "A 13.12": 4}),
        ("Остатки на 05.12.2026 / Артикул;Кол-во / A;9", {"A 05.12": 9}),
        ("Артикул;Остаток на 05.12.2026 / A;9", {"A 05.12": 9}),
        ("SKU;In stock?;Stock;Low stock amount / A;1;14;2", {"A": 14}),
        ("Артикул;В наличии;Цена / A;да;100", {}),
        ("Артикул;В наличии;Остаток / A;1;14 / B;0;0", {"A": 14, "B": 0}),
        ("Артикул;Остаток;Резерв;Доступно / A;10;3;7", {"A": 7}),
        ("Артикул;Начальный остаток;Приход;Расход;Конечный остаток / A;10;5;3;12", {"A": 12}),
        ("Артикул;Остаток, руб;Остаток, шт;Мин. остаток / A;9000;9;2", {"A": 9}),
        ("Артикул;Ячейка;Остаток / A;1-1;5 / A;1-2;5", {"A": 10}),
        ("Артикул;Остаток / A;5 / A;5 / Итого;10", {"A": 5}),
        ("Артикул;Остаток 01.02;Остаток на 5 марта / A;9;4", {"A 01.02": 9, "A 05.03": 4}),
        ("Артикул;Остаток по учету;Остаток фактический / A;9;4", {"A": 4}),
        ("Артикул;Остаток;Заказать / A;9;40", {"A": 9}),
        ("Товар;На складе / Плед;5", {"Плед": 5}),
    ],
)
def test_stock_in_a_plain_table(read, table, right):
    assert counts(read(table)) == right


def test_a_grid_that_says_nothing_is_asked_about(read):
    with pytest.raises(Unrelated) as asked:
        read("Артикул;S;M;L / A;1;2;3")
    assert "--sheet=table.csv=stock" in options_of(asked)
    assert counts(read("Артикул;S;M / A;1;2", "--sheet=table.csv=stock")) == {"A S": 1, "A M": 2}
    assert counts(read("Артикул;S;M / A;1;2", "--sheet=table.csv=purchases"), "purchase") == {"A S": 1, "A M": 2}


def test_a_second_sheet_of_the_same_goods_is_asked_about(read):
    sheets = {name: [["Артикул", "Остаток"], ["A", 5]] for name in ("Тула", "Казань")}
    with pytest.raises(Unsettled):
        read(sheets)
    assert sum(counts(read(sheets, "--sheet=Казань=stock")).values()) == 10


WB = "Бренд;Предмет;Артикул продавца;Артикул WB;Объем, л;Баркод;Размер вещи"


@pytest.mark.parametrize(
    ("table", "right"),
    [
        (
            f"{WB};В пути до получателей;В пути возвраты на склад WB;Всего находится на складах;Тула;Казань"
            " / X;Шапки;A;111222333;1,5;2000000000015;S;4;1;9;4;5 / X;Шапки;B;111222334;1,5;2000000000022;0;4;1;;;",
            {"A S Wildberries": 9, "B Wildberries": 0},
        ),
        ("Артикул продавца;Товары в пути до клиента;Итого по складам;Тула / A;3;7;7", {"A Wildberries": 7}),
        (
            "Отчёт / SKU;Название склада;Артикул;Название товара;Товары в пути;Доступный к продаже товар;Резерв"
            " / 900100200;ТВЕРЬ;A;Шапка;0;5;1 / 900100200;ОМСК;A;Шапка;0;5;0",
            {"A Ozon": 10},
        ),
        (
            "Артикул;Ozon Product ID;SKU;Barcode;Название товара;Доступно к продаже по схеме FBO, шт.;"
            "Доступно к продаже по схеме FBS, шт. / 'A;77;900100200;2000000000015;Шапка;6;50",
            {"A Ozon": 6},
        ),
        (
            "SHOP_SKU,ARTICLE,MARKET_SKU,PRODUCT_NAME,VALID,RESERVED,AVAILABLE_FOR_ORDER,DEFECT,WAREHOUSE"
            " / A,a1,100500100,Шапка,8,2,6,1,Софьино / A,a1,100500100,Шапка,1,0,1,0,Ростов",
            {"A Яндекс Маркет": 7},
        ),
        (
            "ID,Type,SKU,Name,In stock?,Stock,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)"
            ' / 1,simple,A,Lamp,1,14,9,,, / 2,variable,T,Tee,1,,,,Size,"S, M"'
            " / 3,variation,T-S,Tee - S,1,6,7,id:2,Size,S",
            {"A": 14, "T-S S": 6},
        ),
    ],
)
def test_a_platforms_stock_report(read, table, right):
    facts = read(table)
    assert counts(facts) == right and all(row["is_whole"] for row in facts if row["fact"] == "count")
    assert not counts(facts, "transfer") and not counts(facts, "purchase")


def test_ozons_three_sheets_are_one_stock(read):
    def sheet(*rows):
        upper = ["Артикул", "Название товара", "SKU", "Склад", "Остатки на складах Ozon", "", "Ожидаем"]
        lower = ["", "", "", "", "Доступно\N{NO-BREAK SPACE}к продаже", "В заявках на поставку", "В поставках в пути"]
        return [
            upper,
            lower,
            ["Нередактируемое"] * 7,
            ["Ваш код", "Как в карточке", "Идентификатор", "", "Сколько осталось"],
            *rows,
        ]

    whole, part = ["A", "Шапка", 900100200, "", 10, 7, 4], ["A", "Шапка", 900100200, "Тверь", 5, 0, 2]
    facts = read({"Товары": sheet(whole), "Товар-кластер": sheet(part, part), "Товар-склад": sheet(part, part)})
    assert counts(facts) == {"A Ozon": 10} and counts(facts, "transfer") == {"A Ozon": 4}


def test_wildberries_products_give_every_barcode(read):
    header = "Бренд;Предмет;Код размера (chrt_id);Артикул продавца;Артикул WB;Размер;Баркод;Объем, л.;Состав"
    (row,) = read(f"{header} / X;Шапки;5;A;111222333;S;2000000000015,2000000000022;1;шерсть")
    assert (row["fact"], row["barcode"], row["codes"]) == ("listed", "2000000000015", "2000000000022")


@pytest.mark.parametrize(
    ("table", "options", "right"),
    [
        ("Артикул;Штук в упаковке;Закупочная цена за упаковку / A;6;3000", (), 500),
        ("Артикул;Штук в коробке;Себестоимость за шт / A;6;500", (), 500),
        ("Артикул;В упаковке;Себестоимость / A;6;3000", ("--map=pack_cost=Себестоимость",), 500),
        ("Артикул;Закупочная цена за 100 шт / A;50000", (), 500),
        ("Артикул;Закупка;Доставка;Себестоимость итого / A;400;100;500", (), 500),
        ("Артикул;Стоимость закупки / A;500", (), 500),
        ("Артикул;Количество;Сумма закупки / A;8;4000", (), 500),
        ("Артикул;Закупочная цена, $;Курс / A;5;100", (), 500),
        ("Артикул;Цена закупки;Валюта;Курс / A;40;CNY;12,5 / B;500;RUB;", (), 500),
        ("Артикул;Себестоимость, юани / A;40", ("--rate=12,5",), 500),
        ("Артикул;Цена, ¥;Курс;Себестоимость / A;30;12,5;500", (), 500),
        ("Артикул;Остаток;Себестоимость;Сумма по себестоимости / A;8;500;4000", (), 500),
        ("Артикул;Продано;Выручка;Себестоимость за шт / A;8;9000;500", (), 500),
    ],
)
def test_the_cost_of_one_unit(read, table, options, right):
    facts = read(table, *options)
    assert set(costs(facts).values()) == {right} and not any(row["currency"] not in ("", "RUB") for row in facts)


@pytest.mark.parametrize(
    "table",
    [
        "Артикул;В упаковке;Себестоимость / A;6;3000",
        "Артикул;Кол-во;Сумма;Себестоимость / A;8;9000;4000",
        "Артикул;Цена;Выручка;Себестоимость / A;900;9000;4000",
        "Артикул;Цена за коробку / A;3000",
        "Артикул;Остаток;Цена;Себестоимость / A;8;900;4000",
        "Артикул;Продано;Остаток;Себестоимость / A;8;2;4000",
    ],
)
def test_a_cost_that_may_be_of_many_is_asked_about(read, table):
    with pytest.raises(Unsettled):
        read(table)


@pytest.mark.parametrize(
    "table", ["Артикул;Выручка;Себестоимость / A;9000;4000", "Товар;Продано;Выручка;Себестоимость / Плед;8;9000;4000"]
)
def test_a_summary_gives_no_costs(read, table):
    with pytest.raises((Refused, Unrelated, Unsettled)) as refused:
        read(table)
    assert "сводка" in getattr(refused.value, "refusal", refused.value).text(Wording("ru"))


@pytest.mark.parametrize(
    ("table", "name", "day", "is_expected"),
    [
        ("Ожидается;Поставщик;Артикул;Товар;Количество;Цена / 25.12.2026;Ф;A;Плед;10;500", "Для продажи", 25, True),
        ("Дата прихода;Артикул;Кол-во;Сумма / 25.12.2026;A;10;5000", "table", 25, False),
        ("Дата закупки;Артикул;Кол-во;Цена закупки;Цена продажи / 25.12.2026;A;10;500;900", "table", 25, False),
        ("Дата;Артикул;Количество;Закупочная цена / 25.12.2026;A;10;500", "table", 25, False),
        ("Дата;Поставщик;Артикул;Количество;Цена / 25.12.2026;Ф;A;10;500", "Закупки", 25, False),
        (
            "Дата;Поставщик;Артикул;Количество;Цена;Статус / 13.12.2026;Ф;A;10;500;В пути / 14.12.2026;Ф;A;3;1;Отменен",
            "Закупки",
            None,
            True,
        ),
        ("Дата заказа;Дата прихода;Поставщик;Артикул;Кол-во;Цена / 13.12.2026;;Ф;A;10;500", "table", None, True),
        ("Дата поступления;Артикул;Коробок;Штук в коробке;Цена за коробку / 25.12.2026;A;2;5;2500", "table", 25, False),
        ("ETA,Supplier,SKU,Qty,Unit price / 2026-12-25,F,A,10,500", "table", 25, True),
        ("Артикул;Количество;Цена / A;10;500", "В пути", None, True),
    ],
)
def test_purchases(read, table, name, day, is_expected):
    (row,) = read(table, name=name)
    assert (row["fact"], row["quantity"], row["cost"], row["is_expected"]) == (
        "purchase",
        10_000,
        500 * SCALE,
        is_expected,
    )
    assert (row["day"] and to_date(row["day"])) == (day and date(2026, 12, day))


def test_a_table_that_may_be_purchases_offers_them(read):
    with pytest.raises(Unsettled) as asked:
        read("Дата;Поставщик;Артикул;Количество;Цена / 25.12.2026;Ф;A;10;500")
    assert "--sheet=table.csv=purchases" in options_of(asked)


@pytest.mark.parametrize(
    "header",
    [
        "Модель;Цвет;Размер;Артикул WB;Баркод;Артикул Ozon;Артикул сайт;Себестоимость",
        "Товар;Расцветка;Р-р;Арт. ВБ;ШК;Код на Озоне;Код Tilda;Закупка, руб",
        "Изделие;Цвет;Размер;Wildberries;Штрихкод;Ozon;Сайт;Цена закупки",
        "Наименование;Цвет;Размер;Артикул продавца (WB);Штрих-код;offer_id;Артикул на сайте;С/с",
        "Что шьем;Цвет;Рост;ВБ;Штрихкод;Озон;Тильда;Закупочная стоимость",
        "Style;Color;Size;WB article;EAN;Ozon ID;Site SKU;Unit cost",
        "Название модели;Цвет ткани;Размер;Артикул поставщика;Баркод WB;Ozon артикул;Внешний код;Себес",
    ],
)
def test_a_table_of_codes_under_any_headers(read, header):
    first, _ = read(
        f"{header} / Худи;серый;S;HD-G;2000000000015;hd_g_s;T1;900 / Худи;серый;M;HD-G;2000000000022;hd_g_m;T2;900"
    )
    assert (first["model"], first["colour"], first["size"], first["cost"]) == ("Худи", "серый", "S", 900 * SCALE)
    assert {first["sku"], first["barcode"], *first["codes"].split()} == {"HD-G", "2000000000015", "hd_g_s", "T1"}


def test_other_numbers_are_no_codes_of_the_goods(read):
    first, _ = read(
        "№;Код;Артикул;Код ТН ВЭД;Код цвета;Цена WB;Себестоимость / 1;2;A;6110;7;900;5 / 2;1;B;6110;7;900;5"
    )
    assert (first["sku"], first["codes"]) == ("A", "")


@pytest.mark.parametrize(
    "table",
    [
        "Модель;Размер;Артикул;Баркод / Худи;S;A;2000000000015 / Худи;L;C;2000000000039 / Худи;M;A;2000000000015",
        "Артикул;Баркод;Себестоимость / A;2000000000015;1 / C;2000000000039;1 / B;2000000000015;1",
        "Модель;Артикул WB;Артикул Ozon / Худи;A;oz-1 / Худи;C;oz-3 / Шапка;B;oz-1",
    ],
)
def test_a_table_that_contradicts_itself_is_refused_with_its_rows(read, table):
    with pytest.raises(Refused) as refused:
        read(table, "--skip-bad-rows")
    assert (refused.value.details["first"], refused.value.details["second"]) == ("2", "4")
    assert "4" in refused.value.text(Wording("en"))


@pytest.mark.parametrize("barcode", ["2000000000015.0", "2 000 000 000 015", "2,000,000,000,015", "'2000000000015"])
def test_a_barcode_as_a_spreadsheet_shows_it(read, barcode):
    assert read(f"Артикул;Баркод / A;{barcode}")[0]["barcode"] == "2000000000015"


def test_short_numbers_under_a_channel_are_codes_only_beside_codes(read):
    assert read("Модель;WB;Ozon;Себестоимость / Худи;HD;7001;5 / Кепка;CP;7002;5")[0]["codes"] == "7001"
    assert not read("Артикул;WB;Ozon;Себестоимость / HD;1990;2990;5 / CP;2990;3990;5")[0]["codes"]


@pytest.mark.parametrize(
    "table",
    [
        "Заказ;Дата;Ожидаемая дата доставки;Артикул;Количество;Цена / 1;01.12.2025;05.12.2025;A;1;900",
        "Дата;Товар;Поставщик;Количество;Закупка;Цена / 01.12.2025;Плед;Ф;1;500;900",
    ],
)
def test_sales_that_name_a_delivery_or_a_supplier_are_sales(seller, table):
    seller.accept(table)
    assert seller.revenue() == "900.00" and not seller.purchases()


def test_a_cost_beside_an_unknown_figure_makes_no_purchase(seller):
    assert seller.send("Дата;Товар;Кол-во;Закупка;Отдали за / 01.12.2025;Плед;1;500;900").status != "done"


def test_an_order_to_a_supplier_comes_back_as_goods_on_the_way(read):
    order = "Заказ от 5 марта 2026 / Модель;Размер;Артикул;Количество;Цена;Сумма / Кеды;38;K;10;500;5000"
    with pytest.raises(Unsettled) as asked:
        read(order)
    (row,) = read(order, options_of(asked)[0])
    assert (row["fact"], row["is_expected"], row["day"], row["cost"]) == ("purchase", True, None, 500 * SCALE)
