"""A shop kept in the owner's own tables: no platform, a cost that rose, and expenses of several kinds."""

from decimal import Decimal

import pytest

from bot.ask import Name, Supposition
from bot.config import Tax
from bot.ledger.saving import save
from bot.notes.confirming import proposal_of
from bot.notes.proposal import Proposer
from bot.notes.reading import read_note
from bot.notes.saving import facts_of_note
from bot.query.query import Assumptions
from bot.shop.catalogue import catalogue_of
from tests.present.reading import RU
from tests.query.asking import said
from tests.shops import NOW, plain

SOAP = {"period": "2026-02", "keep": (Name("product", "мыло"),)}


@pytest.fixture
def shop(empty):
    empty.load(
        "date,sku,name,quantity,amount\n2026-02-01,S,Мыло,10,3000\n2026-02-28,S,Мыло,10,3000\n",
        "sku,cost\nS,100\n",
        "date,expense,amount\n2026-02-01,Аренда,1500\n2026-02-28,Реклама,400\n",
    )
    return empty


def tell(shop, text):
    today = NOW.date()
    with shop.snapshot.shop() as opened:
        catalogue = catalogue_of(opened)
        proposal = proposal_of(read_note(text, catalogue, today), Proposer(opened, catalogue, today, RU))
        told = facts_of_note(proposal.note, opened, today)
    save(shop.snapshot, NOW, proposal.note.label, told)
    return plain(" ".join(proposal.lines))


def profit(shop):
    return " ".join(said(shop, "figures", metrics=("profit",), period="2026-02"))


def test_profit_says_what_is_left_after_the_owners_expenses(shop):
    assert "3 600 ₽" in profit(shop) and "После своих расходов (1 500 ₽) остаётся 2 100 ₽" in profit(shop)


def test_an_owner_who_pays_no_commission_can_say_so(shop):
    assert "завышен" in profit(shop) and "«у меня нет комиссий»" in profit(shop)
    tell(shop, "у меня нет комиссий")
    assert "3 600 ₽" in profit(shop) and "комисси" not in profit(shop)


def test_expenses_add_up_and_name_what_counts_as_a_fee(shop):
    tell(shop, "списала 2 мыла 10 февраля")
    lines = said(shop, "expenses", period="2026-02")
    assert lines[0].endswith("1 700 ₽") and lines[1] == "Сюда не вошли: реклама 400 ₽."
    assert {"• Аренда — 1 500 ₽", "• Списанный товар — 200 ₽"} <= set(lines)


def test_a_decision_about_a_price_takes_todays_cost(shop):
    tell(shop, "себестоимость мыла теперь 150")
    lines = said(shop, "what_if", suppose=(Supposition("price", "to", Decimal(200)),), **SOAP)
    assert "− себестоимость: 150 ₽" in lines and "Себестоимость с тех пор изменилась, беру сегодняшнюю." in lines
    assert "159,57 ₽" in said(shop, "lowest_price", **SOAP)[0]
    first, second = said(shop, "figures", metrics=("unit_cost",), **SOAP)[:2]
    assert first.endswith("100 ₽") and second == "По сегодняшней себестоимости: 150 ₽."


def test_a_cash_sale_with_no_sum_takes_the_last_price(shop):
    assert "2 шт. на 600 ₽" in tell(shop, "продала 2 мыла за наличку")


def test_a_cash_sale_lessens_a_count_of_the_same_day_once(shop):
    tell(shop, "осталось 10 мыла")
    tell(shop, "продала 2 мыла за наличку")
    assert said(shop, "figures", metrics=("stock",))[0].endswith(" 8 шт.")


def test_a_cash_sale_lessens_an_earlier_count_once(shop):
    tell(shop, "вчера осталось 10 мыла")
    tell(shop, "продала 2 мыла за наличку")
    assert said(shop, "figures", metrics=("stock",))[0].endswith(" 8 шт.")


def test_cash_sales_are_not_all_the_orders_of_a_table_with_no_numbers(shop):
    tell(shop, "продала 2 мыла за наличку")
    text = " ".join(said(shop, "figures", period="all"))
    assert "6 600 ₽" in text and "Заказов" not in text and "чек" not in text


def test_months_before_the_first_sale_lack_no_expenses(shop):
    tell(shop, "у меня нет комиссий")
    assert "о рекламе" not in " ".join(said(shop, "figures", metrics=("profit",), by=("month",), period="year"))


def test_the_self_employed_are_not_given_the_dates_of_another_regime(shop):
    assert "до 28-го" in said(shop, "tax_due", Assumptions(NOW, Tax("income", Decimal(4))))[0]


def test_an_owners_own_header_gives_the_price(shop):
    shop.load("Название,Закупка,Продаю по,Осталось\nМыло,100,350,7\n")
    assert "2 шт. на 700 ₽" in tell(shop, "продала 2 мыла за наличку")
