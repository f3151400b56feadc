import shutil
from datetime import timedelta

import pytest

from bot.ask import Ask, Name
from bot.demo import ensure_demo
from bot.query.query import Assumptions
from bot.query.shortages import shortages
from bot.query.statement import LINES
from bot.reports import run_ask
from bot.tools import execute_tool
from tests.shops import NOW, ORDERS, TestShop


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    shop = TestShop(tmp_path_factory.mktemp("demo"))
    ensure_demo(shop.snapshot, NOW)
    return shop


@pytest.fixture
def own_demo(demo, home):
    shutil.copytree(demo.home / "data", home / "data")
    return TestShop(home)


def answer(demo, kind, **parts):
    return run_ask(Ask(kind, **parts), demo.snapshot, Assumptions(NOW))


def test_the_demo_has_a_sized_model_on_all_its_channels(demo):
    robes = (Name("product", "халаты"),)
    sold = answer(demo, "figures", keep=robes, by=("channel",)).table
    assert len(sold.query.filters[0].ids) == 1 and len(sold.rows) == 3 and not sold.unlinked
    stock = answer(demo, "stock", keep=robes)
    assert (len(stock.variants), len(stock.by_place), stock.on_the_way) == (6, 3, 20)
    gone = {row.item for row in answer(demo, "sold_out").rows}
    assert gone and gone <= {line.item for line in answer(demo, "reorder", keep=robes).rows}


def test_the_demos_charges_have_their_reasons(demo):
    fines = answer(demo, "figures", metrics=("fines",), by=("reason",), period="year").table
    assert len(fines.rows) == 3 and fines.listed_total == fines.value


def test_the_demo_has_every_line_of_a_statement_and_lacks_nothing(demo):
    statement = demo.call("get_sales", period="last_quarter", analysis="statement").report
    assert {*LINES} - {line.name for line in statement.lines} <= {"unsorted_fees", "compensations", "vat", "tax"}
    assert statement.lines[-1].amount > 0
    assert not [gap for gap in statement.table.gaps if gap.known or gap.facet in ("sales", "fees")]


@pytest.mark.parametrize(
    ("dimension", "name"), [("channel", "Wildberries"), ("region", "Казань"), ("coupon", "POLKA10")]
)
def test_the_demo_has_channels_regions_and_coupons(demo, dimension, name):
    rows = demo.call("get_sales", period="last_month", group_by=dimension).report.table.rows
    assert name in [row.keys[0].name for row in rows] and len(rows) > 1


def test_the_demo_has_something_to_decide(demo):
    worst = answer(demo, "figures", metrics=("profit",), by=("product",), order="bottom").table.rows[0]
    assert worst.figures["profit"] < 0
    assert answer(demo, "orders", options=(("older_than_days", "3"), ("status", "to_ship"))).result()["orders"]
    with demo.snapshot.shop() as shop:
        assert "Кружка синяя" in [one.name for one in shortages(shop, Assumptions(NOW))]
    pace = demo.call("get_sales", period="this_month", analysis="pace").report
    assert pace.is_planned and 70 < pace.percent_of_target < 130


def test_the_demo_follows_the_clock_and_keeps_its_past(own_demo):
    past = own_demo.sales("2025-12")["revenue"]
    later = (NOW + timedelta(3)).replace(hour=0, minute=1)
    ensure_demo(own_demo.snapshot, later)
    today = execute_tool("get_sales", {"period": "today"}, own_demo.snapshot, Assumptions(later))
    assert today.result["coverage"] == "full" and own_demo.sales("2025-12")["revenue"] == past


def test_an_import_into_the_demo_makes_a_real_shop_with_none_of_the_demo_in_it(own_demo):
    own_demo.load(ORDERS)
    ensure_demo(own_demo.snapshot, NOW + timedelta(9))
    assert not own_demo.snapshot.is_demo() and own_demo.sales()["revenue"] == "12351.50"
    assert own_demo.call("get_sales", period="all", metric="expenses").report.table.value is None
    assert not own_demo.call("get_sales", period="this_month", analysis="pace").report.is_planned
