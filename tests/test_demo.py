from datetime import timedelta

from bot.demo import ensure_demo
from bot.tools import execute_tool
from tests.shops import NOW, ORDERS


def test_the_demo_follows_the_clock_and_keeps_its_past(empty):
    ensure_demo(empty.snapshot, NOW)
    past = empty.sales("2025-12", compare="last_year")
    assert empty.snapshot.is_demo() and past["coverage"] == "full" and float(past["refunds"]) > 0
    assert empty.result("get_orders", older_than_days=3)["count"] > 0
    later = (NOW + timedelta(3)).replace(hour=0, minute=1)
    ensure_demo(empty.snapshot, later)
    assert execute_tool("get_sales", {"period": "today"}, empty.snapshot, later).result["coverage"] == "full"
    assert empty.sales("2025-12")["revenue"] == past["revenue"]


def test_an_import_into_the_demo_makes_a_real_shop_with_none_of_the_demo_in_it(empty):
    ensure_demo(empty.snapshot, NOW)
    empty.load(ORDERS)
    ensure_demo(empty.snapshot, NOW + timedelta(9))
    assert not empty.snapshot.is_demo() and empty.sales()["revenue"] == "12351.50"
