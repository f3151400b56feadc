"""The answers about the tax and the net profit. Today is 18 March 2026."""

from dataclasses import replace
from decimal import Decimal

import pytest

from bot.ask import Ask
from bot.config import Tax
from bot.reports import report_on
from bot.reports.books import open_books
from tests.present.reading import RU, daily
from tests.query.asking import ON_INCOME, said
from tests.shops import NOW, TestShop

ON_PROFIT = replace(ON_INCOME, tax=Tax("profit", Decimal(15)))
OZON = """Период: 01.02.2026-28.02.2026
ID начисления;Дата начисления;Группа услуг;Тип начисления;Артикул;SKU;Название товара;Количество;Сумма итого, руб.
7-1;12.02.2026;Продажи;Выручка;P;5;Плед;1;7000
7-1;12.02.2026;Продажи;Баллы за скидки;P;5;Плед;1;3000
;14.02.2026;Компенсации и декомпенсации;Потеря по вине Ozon на складе;;;;;500
"""


@pytest.fixture(scope="module")
def steady(tmp_path_factory):
    shop = TestShop(tmp_path_factory.mktemp("steady"))
    shop.load(
        daily("2025-10-01", "2026-03-17", 100_000, cost=70_000), daily("2026-02-01", "2026-02-28", 10, "Ozon", cost=7)
    )
    return shop


def on(year, month, day):
    return replace(ON_INCOME, now=NOW.replace(year, month, day))


def test_points_and_compensations_are_income_and_the_tax_is_given_without_points_too(empty):
    empty.load(OZON)
    lines = said(empty, "tax", period="2026-02")
    assert lines[0] == "Налог за февраль 2026: 630 ₽" and "= Доход для налога: 10 500 ₽" in lines
    assert any(line.endswith("без них налог — 450 ₽.") for line in lines)


@pytest.mark.parametrize(
    ("kind", "metrics", "assumed", "first"),
    [
        ("figures", ("net_profit",), ON_INCOME, "Чистая прибыль за февраль 2026: не больше 27 776 ₽"),
        ("statement", (), ON_INCOME, "Чистая прибыль за февраль 2026: не больше 27 776 ₽"),
        ("tax", (), ON_PROFIT, "Налог за февраль 2026: не больше 4 620 ₽"),
        ("figures", ("profit",), ON_INCOME, "Прибыль по части продаж до комиссий за февраль 2026: 2 800 ₽"),
    ],
)
def test_a_lacking_cost_gives_a_bound_and_names_the_product(empty, kind, metrics, assumed, first):
    costed = daily("2026-02-01", "2026-02-28", 800, sku="B", product="Ваза", cost=700)
    empty.load(costed, daily("2026-02-01", "2026-02-28", 1000, "Ozon", product="Плед"))
    lines = said(empty, kind, assumed, metrics=metrics, period="2026-02")
    assert lines[0] == first and "Нет себестоимости: «Плед»." in " ".join(lines)


def test_the_workbook_has_the_base_by_month_and_channel(steady):
    with open_books(steady.snapshot, ON_INCOME, every_row=True) as books:
        base, months, quarters = report_on(Ask("tax"), books).worksheets(books, RU)
    rows = [(row[0], row[1], row[-1]) for row in base.cells[1:]]
    assert ("Февраль 2026", "Ozon", 280) in rows and rows[-1][-1] == sum(row[-1] for row in rows[:-1]) == 7_600_280
    assert [row[-1] for row in months.cells[1:]] == [186_000, Decimal("168016.80"), 102_000, Decimal("456016.80")]
    assert quarters.cells[1][-2:] == [Decimal("456016.80"), "28.04.2026"]


def test_the_way_to_the_limit_of_vat(steady):
    assert said(steady, "vat_threshold")[0] == "До лимита по НДС в 2026 году осталось не больше 12 399 720 ₽"
    assert said(steady, "vat_threshold", period="2025")[0].startswith("Лимит по НДС на 2025 год я не знаю")


@pytest.mark.parametrize(
    ("assumed", "text"),
    [
        (ON_INCOME, "28 апреля 2026, через 41 день"),
        (on(2026, 4, 28), "Аванс за первый квартал 2026: около 456 016,80 ₽"),
        (on(2026, 4, 29), "28 июля 2026"),
        (on(2026, 11, 1), "28 апреля 2027"),
        (on(2028, 5, 1), "Сроков уплаты на 2028 год я не знаю"),
        (on(2025, 11, 1), "Сроков уплаты на 2025 год я не знаю"),
    ],
)
def test_the_next_payment_is_never_guessed(steady, assumed, text):
    assert text in " ".join(said(steady, "tax_due", assumed))


@pytest.mark.parametrize(
    ("cost", "verdict"),
    [
        (30_000, "выгоднее 6% с доходов, на 126 000 ₽"),
        (61_000, "сам налог с прибыли меньше на 4 200 ₽, но со взносами ИП выгоднее может оказаться 6%"),
        (99_000, "выгоднее 15% с прибыли, на 140 000 ₽"),  # by the minimum tax
        (None, "без себестоимости не сравнить"),
    ],
)
def test_six_percent_against_fifteen(empty, cost, verdict):
    empty.load(daily("2026-02-01", "2026-02-28", 100_000, cost=cost))
    assert said(empty, "tax_choice", period="2026-02")[0].endswith(verdict)


def test_a_tax_on_profit_names_the_fees_that_it_lacks(steady):
    assert any("нет данных о комиссиях" in line for line in said(steady, "tax", ON_PROFIT))
    assert not any("о комиссиях" in line for line in said(steady, "tax", ON_INCOME))
