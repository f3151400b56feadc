"""A week of tests/weekly.py: 35 coats at 4,000 leave 2,960 each after commission and tax, and 1,560 of that stays."""

from decimal import Decimal

import pytest

from bot.ask import Supposition
from tests import weekly
from tests.present.reading import daily
from tests.query.asking import COAT, said
from tests.shops import TestShop

WEEK = {"period": "last_week", "keep": COAT}


@pytest.fixture(scope="module")
def coats(tmp_path_factory):
    shop = TestShop(tmp_path_factory.mktemp("coats"))
    shop.load(weekly.report(), weekly.COSTS, "date,expense,amount\n2026-03-10,Аренда,29400\n")
    return shop


def what_if(shop, of, how, size, **scope):
    return said(shop, "what_if", suppose=(Supposition(of, how, Decimal(size)),), **WEEK | scope)


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        (("price", "percent", -10), "стоит, если продажи вырастут больше чем на 26,8% — останется 1 104 ₽ со штуки"),
        (("price", "percent", -25), "вряд ли стоит — останется 660 ₽ со штуки вместо 1 400 ₽"),
        (("price", "to", 2000), "не стоит — выйдет убыток, −80 ₽ со штуки"),
        (("price", "amount", 500), "выгодно, если продажи упадут меньше чем на 20,9% — будет 1 770 ₽ со штуки"),
        (("cost", "percent", 10), "прибыль упадёт до 1 250 ₽ со штуки"),
        (("cost", "to", 3000), "будет убыток, −100 ₽ со штуки"),
        (("commission", "amount", 3), "прибыль упадёт до 1 280 ₽ со штуки"),
        (("commission", "to", 15), "прибыль вырастет до 1 600 ₽ со штуки"),
        (("price", "percent", -100), "так не бывает"),
    ],
    ids=str,
)
def test_the_first_line_gives_the_verdict_and_the_profit_a_unit(coats, change, verdict):
    assert verdict in what_if(coats, *change)[0]


def test_a_promotion_says_what_would_earn_the_same_and_what_it_assumes(coats):
    text = " ".join(what_if(coats, "price", "percent", -25))
    assert "нужно продать 75 шт. вместо 35" in text and "(около 48 ₽), выйдет 612 ₽" in text and "Допущение" in text


def test_a_dearer_supplier_gets_the_price_that_makes_up_for_it(coats):
    assert "Прежнюю прибыль со штуки вернёт цена 4 202,70 ₽." in what_if(coats, "cost", "percent", 10)


def test_one_price_for_all_the_goods_is_asked_about(coats):
    assert "для какого товара" in what_if(coats, "price", "to", 2000, keep=())[0]


def test_a_what_if_says_what_it_lacks(coats, empty):
    empty.load(weekly.report())
    lines = what_if(empty, "price", "percent", -25)
    assert "без себестоимости не посчитать" in lines[0] and "Нет себестоимости: «Пальто»." in lines
    assert "данных нет" in what_if(coats, "price", "percent", -25, period="2026-01")[0]


def test_the_lowest_price_and_then_with_common_charges(coats):
    first, second = said(coats, "lowest_price", **WEEK)[:2]
    assert first == "Минимальная цена («Пальто»): 2 108,11 ₽ — это скидка до 47,3% от нынешних 4 000 ₽."
    assert second.endswith("2 172,97 ₽, скидка до 45,7%.")
    assert coats.sales("last_week", metric="discount_room", product="COAT")["discount_room"] == "51.3"  # with no tax


def test_several_products_have_no_one_lowest_price(coats):
    lines = said(coats, "lowest_price", period="last_week")
    assert "у каждого товара он свой" in lines[0]
    assert "• Шарф: от 486,49 ₽, скидка до 51,4% (сейчас 1 000 ₽)" in lines


def test_break_even(coats):
    # Of 175,000 there is 62,300 left, for 29,400 of rent and 2,100 of storage.
    lines = said(coats, "break_even", period="last_week")
    assert lines[0].endswith("выручка 88 483 ₽") and "Нужно покрыть 31 500 ₽:" in lines


def test_a_commission_that_has_just_risen_is_not_averaged_away(empty):
    empty.load(weekly.report(1), weekly.report(rate=30), weekly.COSTS)
    first, second = what_if(empty, "price", "percent", -25, period="month")[:2]
    assert "510 ₽ со штуки" in first and second.endswith("Wildberries 30%. При ней выйдет 360 ₽ со штуки.")


def test_a_commission_that_returns_do_not_give_back_is_no_new_rate(empty):
    refund = "order,date,sku,quantity,price\nA-Сайт-2026-03-01,2026-03-03,A,-1,1000\n"
    empty.load(daily("2026-03-01", "2026-03-17", 1000, cost=100, fee=300))
    empty.load(refund, channel="Сайт")
    assert "была другой" not in " ".join(said(empty, "lowest_price"))
