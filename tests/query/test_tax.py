"""The tax on shops small enough to work out on paper. Today is 18 March 2026."""

from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

import pytest

from bot.config import Tax
from bot.query.engine import run
from bot.query.query import Assumptions, Query
from bot.query.vat_limit import vat_limit
from bot.shop.period import Period
from tests.present.reading import daily
from tests.shops import NOW, TestShop

ON_PROFIT = Assumptions(NOW, Tax("profit", Decimal(15)))
ORDERS = """order,date,sku,quantity,price,cost
1,2025-11-05,A,1,100000,99000
2,2025-12-31,A,1,10000,9000
3,2026-01-10,A,1,10000,30000
4,2026-02-10,A,1,105000,45000
5,2026-03-10,A,1,21000,31000
"""
JANUARY, FEBRUARY, MARCH = (Period(date(2026, month, 1), date(2026, month, 18)) for month in (1, 2, 3))
QUARTER = Period(JANUARY.first, MARCH.last)


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    shop = TestShop(tmp_path_factory.mktemp("tax"))
    shop.load(ORDERS)
    with shop.snapshot.shop() as opened:
        yield opened


def figure(shop, metric, period, assumed):
    return run(shop, Query(period, (metric,)), assumed).value


def test_a_months_tax_on_profit_is_what_it_adds_to_the_years(paper):
    months = [figure(paper, "tax", month, ON_PROFIT) for month in (JANUARY, FEBRUARY, MARCH)]
    assert months == [0, 6000, -1500]
    assert figure(paper, "tax", QUARTER, ON_PROFIT) == 4500


def test_a_whole_year_owes_a_hundredth_of_its_income(paper):
    assert figure(paper, "tax", Period(date(2025, 1, 1), date(2025, 12, 30)), ON_PROFIT) == 150
    assert figure(paper, "tax", Period(date(2025, 1, 1), date(2025, 12, 31)), ON_PROFIT) == 1100


def test_the_minimum_is_russias_alone(home):
    shop = TestShop(home)
    shop.load(ORDERS, currency="GBP")
    with shop.snapshot.shop() as opened:
        assert figure(opened, "tax", Period(date(2025, 1, 1), date(2025, 12, 31)), ON_PROFIT) == 300


def test_vat_stated_from_a_day_leaves_the_past_alone(paper):
    assumed = Assumptions(NOW).as_stated({"tax": "income:6", "vat:2026-02-01": "5", "vat:2026-03-01": "0"})
    assert [figure(paper, "vat", days, assumed) for days in (JANUARY, FEBRUARY, QUARTER)] == [None, 5000, 5000]
    assert figure(paper, "tax", QUARTER, assumed) == (10_000 + 100_000 + 21_000) * Decimal("0.06")


def test_a_tax_stated_from_a_year_leaves_the_earlier_alone(paper):
    assumed = Assumptions(NOW, Tax("income", Decimal(6))).as_stated({"tax:2026": "profit:15"})
    table = run(paper, Query(Period(date(2025, 12, 1), MARCH.last), ("tax",), by=("month",)), assumed)
    assert [row.figures["tax"] for row in table.rows] == [600, 0, 6000, -1500]
    assert (table.value, table.have_rates_changed) == (5100, True)


def test_a_note_wins_over_the_settings():
    stated = ON_PROFIT.as_stated({"tax": "", "lead_days": "21", "watch:1": "{}"})
    assert stated == replace(ON_PROFIT, tax=None, lead_days=21)


def test_a_cost_lacking_in_january_leaves_februarys_tax_on_profit_unknown(home):
    shop = TestShop(home)
    shop.load("order,date,sku,name,quantity,price,cost\n1,2026-01-10,A,Плед,1,900,\n2,2026-02-18,B,Ваза,1,500,100\n")
    with shop.snapshot.shop() as opened:
        table = run(opened, Query(FEBRUARY, ("tax", "net_profit")), ON_PROFIT)
    assert (table.value, table.total["net_profit"], table.uncosted) == (None, None, ("Плед",))
    assert (table.total["tax_at_most"], table.total["net_profit_at_most"]) == (60, 400)


@pytest.mark.parametrize(
    ("a_day", "left", "reached_on"),
    [(100_000, 12_400_000, date(2026, 7, 20)), (300_000, -2_800_000, date(2026, 3, 8)), (1000, 19_924_000, None)],
)
def test_the_day_on_which_the_limit_of_vat_is_passed(home, a_day, left, reached_on):
    shop = TestShop(home)
    shop.load(daily("2026-01-01", "2026-03-17", a_day))
    with shop.snapshot.shop() as opened:
        standing = vat_limit(opened, Assumptions(NOW))
        assert vat_limit(opened, Assumptions(datetime(2031, 3, 1))) is None
    assert (standing.left, standing.reached_on) == (left, reached_on)
