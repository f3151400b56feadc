import pytest


@pytest.mark.parametrize(
    ("arguments", "numbers", "amount"),
    [
        ({}, ["7", "10", "11"], "6300.00"),
        ({"older_than_days": 1}, ["7", "10"], "3900.00"),
        ({"older_than_days": 2}, ["7"], "1900.00"),
        ({"status": "cancelled"}, ["5"], "10000.00"),
        ({"status": "delivered", "period": "2026-03"}, ["8", "9"], "2450.50"),
        ({"number": "№ 3"}, ["3"], "1601.00"),
        ({"number": 3, "status": "new"}, [], "0.00"),
    ],
)
def test_orders(sample, arguments, numbers, amount):
    report = sample.result("get_orders", **arguments)
    assert ([order["number"] for order in report["orders"]], report["count"], report["amount"]) == (
        numbers,
        len(numbers),
        amount,
    )


def test_interest_counts_units_only_on_the_days_that_have_views(sample):
    report = sample.result("get_product_interest", period="all", product="MUG-W")
    assert (report["views"], report["carts"], report["units"], report["cart_percent"]) == (100, 20, 11, "20.0")


def test_a_much_viewed_and_unsold_product_is_singled_out(sample):
    assert [row["sku"] for row in sample.result("get_product_interest", period="month")["overlooked"]] == ["VASE"]


def test_views_before_the_first_event_are_unknown(sample):
    assert (
        sample.result("get_product_interest", period="2026-02").items() >= {"coverage": "none", "views": None}.items()
    )
