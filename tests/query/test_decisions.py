"""Each decision on a shop small enough to work out on paper. Today is 18 March 2026."""

import pytest

from tests.present.reading import daily, told
from tests.shops import TestShop

GOODS = "sku,name,cost,stock\nA,Плед,600,5\nB,Лампа,150,40\nC,Свеча,70,0\nD,Ваза,300,8\n"
# February's revenue: 8,000 of A after one return, 1,500 of B, and 500 of C, which is sold below its cost.
ORDERS = """order,date,status,sku,quantity,price,fee,customer
1,2025-11-03,delivered,B,1,300,30,old@mail.test
2,2026-01-31,delivered,A,1,1000,100,anna@mail.test
3,2026-02-01,delivered,A,8,1000,800,anna@mail.test
4,2026-02-09,delivered,A,1,1000,100,boris@mail.test
4,2026-02-12,,A,-1,1000,,
5,2026-02-15,delivered,B,5,300,150,vera@mail.test
6,2026-02-20,cancelled,A,3,1000,,gleb@mail.test
7,2026-02-28,shipped,C,10,50,50,dina@mail.test
"""


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    shop = TestShop(tmp_path_factory.mktemp("paper"))
    shop.load(GOODS, ORDERS)
    return shop


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ({"by": "stock_value", "where": "sold_units = 0"}, [("D", "2400.00")]),
        ({"by": "stock", "where": "stock < 8", "direction": "bottom"}, [("C", 0), ("A", 5)]),
        ({"by": "profit", "where": "profit < 0", "direction": "bottom"}, [("C", "-250.00")]),
    ],
    ids=str,
)
def test_lists_to_act_on(paper, arguments, rows):
    listed = paper.result("rank_products", period="2026-02", **arguments)["rows"]
    assert [(row["sku"], row["value"]) for row in listed if row["value"] != 0 or arguments["by"] == "stock"] == rows


@pytest.mark.parametrize(
    ("metric", "scope", "value"),
    [
        ("stock_value", {}, "11400.00"),
        ("discount_room", {"product": "B"}, "44.4"),  # 600 of 1,350
        ("unit_cost", {"product": "A"}, "600.00"),
        ("buyout_rate", {}, "50.0"),  # orders 3 and 5 of 3 to 6; order 7 is on its way
        ("cancel_rate", {}, "20.0"),
        ("return_rate", {}, "4.2"),  # 1 of 24 units
        ("repeat_rate", {}, "25.0"),
    ],
)
def test_figures_to_decide_by(paper, metric, scope, value):
    assert paper.sales("2026-02", metric=metric, **scope)[metric] == value


def test_abc_takes_in_the_product_that_reaches_each_bound(paper):
    shares = {"A": "80.0", "B": "15.0", "C": "5.0"}
    expected = {letter: {"count": 1, "share_percent": share} for letter, share in shares.items()}
    assert paper.sales("2026-02", analysis="abc")["analysis"] == expected


def test_the_best_buyer_goes_by_their_latest_order_and_a_lapsed_one_by_their_silence(paper):
    best = paper.sales(group_by="customer", direction="top")["rows"][0]
    assert (best["key"], best["revenue"]) == ("3", "9000.00")
    assert [row["key"] for row in paper.sales(group_by="customer", where="idle_days > 90")["rows"]] == ["1"]


def test_a_ranking_of_one_product_is_its_figure(paper):
    assert told(paper, "rank_products", by="units", product="A")[0] == "Продано за февраль 2026 («Плед»): 8 шт."


def test_a_late_channel_keeps_its_own_pace(empty):
    empty.load(daily("2026-03-01", "2026-03-17", 1000))
    empty.load(daily("2026-03-01", "2026-03-08", 500, "Wildberries"))
    assert empty.sales("this_month", analysis="pace")["analysis"]["estimate"] == "46500.00"
