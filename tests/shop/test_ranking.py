import pytest


def ranked(shop, **arguments):
    return [(row["sku"] or row["name"], row["value"]) for row in shop.result("rank_products", **arguments)["rows"]]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({}, [("POT", "2000.00"), ("MUG-W", "1900.00"), ("RUG", "1000.00"), ("MUG-B", "901.00")]),
        ({"direction": "bottom", "limit": 2}, [("VASE", "0.00"), ("MUG-B", "901.00")]),
        ({"by": "units", "limit": 1}, [("MUG-W", 5)]),
        ({"by": "profit"}, [("MUG-W", "1130.00"), ("MUG-B", "471.00"), ("POT", "-100.00")]),
        ({"by": "refunds"}, [("MUG-W", "400.00")]),
        ({"by": "change", "direction": "bottom", "limit": 1}, [("RUG", "0.00")]),
        # Two sales are few, so February's 5 units in 28 days are blended with the 6 in 59 days since the first.
        ({"by": "stock_days", "direction": "bottom", "limit": 1}, [("MUG-W", 3 * (28 + 59) // (5 + 6))]),
        ({"level": "category"}, [("Посуда", "4801.00"), ("Текстиль", "1000.00")]),
        ({"category": "текстиль"}, [("RUG", "1000.00")]),
        ({"channel": "Ozon"}, [("POT", "2000.00"), ("RUG", "1000.00")]),
    ],
)
def test_rankings_of_february_leave_postage_out(sample, arguments, expected):
    assert ranked(sample, period="2026-02", **arguments) == expected


def test_days_and_whole_months_add_up_together(sample):
    assert ranked(sample, period="2026-01-15..2026-03-11", limit=1) == [("MUG-W", "3900.00")]


@pytest.mark.parametrize(
    ("arguments", "lacks"),
    [
        ({"by": "profit"}, "cost"),
        ({"by": "stock_days"}, "stock"),
        ({"by": "change"}, "previous"),
        ({"level": "category"}, "categories"),
    ],
)
def test_what_the_data_lacks_is_named(empty, arguments, lacks):
    empty.load("order,date,sku,quantity,price\n1,2026-03-01,X,2,70\n")
    assert empty.result("rank_products", period="all", **arguments).items() >= {"lacks": lacks, "rows": []}.items()
