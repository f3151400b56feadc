from decimal import Decimal

import pytest

from bot.ask import Ask, Name, Supposition, saying
from bot.query.query import Assumptions, Threshold
from bot.reports import check
from bot.shop.errors import ToolError
from bot.tools import call_for, execute_tool, validate
from bot.tools.old_calls import stored_asks
from tests.shops import NOW


@pytest.mark.parametrize(
    ("tool", "raw", "code"),
    [
        ("drop_table", "{}", "unknown_tool"),
        ("get_sales", '{"period": "week", "prodct": "x"}', "invalid_arguments"),
        ("get_sales", '{"period": "week", "prodct": null}', "invalid_arguments"),
        ("get_sales", '{"period": "2031"}', "invalid_arguments"),
        ("get_sales", '{"period": ', "invalid_arguments"),
        ("get_sales", '["week"]', "invalid_arguments"),
        ("get_sales", '{"period": NaN}', "invalid_arguments"),
        ("get_sales", '{"period": "\\ud800"}', "invalid_arguments"),
        ("get_sales", "[" * 5000, "invalid_arguments"),
        ("get_sales", '{"period": "week", "product": "ваза", "category": "посуда"}', "invalid_arguments"),
        ("get_sales", '{"period": "week", "product": "\'; DROP TABLE lines; --"}', "unknown"),
        ("get_sales", '{"period": "week", "channel": "Avito"}', "unknown"),
        ("get_orders", '{"number": "999"}', "unknown"),
        ("lookup_price", '{"sku": "кружка"}', "ambiguous"),
        ("total", '{"lines": []}', "invalid_arguments"),
        *(
            ("total", f'{{"lines": [{{"sku": "POT", "qty": {qty}}}]}}', "invalid_quantity")
            for qty in (0, 101, 1.5, "true")
        ),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_call_comes_back_as_an_error(sample, tool, raw, code):
    call = execute_tool(tool, raw, sample.snapshot, Assumptions(NOW))
    assert call.is_error and call.result["error"] == code


def test_null_and_blank_mean_left_out(sample):
    assert sample.sales("2026-02", product=None, group_by="", compare=None) == sample.sales("2026-02")


def test_a_missing_snapshot_is_unavailable_and_is_not_created(empty):
    assert empty.sales() == {"error": "unavailable", "reason": "missing"}
    assert not empty.snapshot.shop_path.exists()


def test_a_basket_is_priced_from_the_catalogue(sample):
    lines = [{"sku": "mug-b", "qty": 3}, {"sku": "чайники", "qty": 1}]
    assert sample.result("total", lines=lines)["total"] == "3351.50"


def test_without_a_catalogue_price_only_the_last_sale_is_told(empty):
    empty.load("order,date,sku,quantity,price\n1,2026-03-01,X,2,70\n")
    assert empty.result("lookup_price", sku="X").items() >= {"price": None, "last_sold_at_price": "70.00"}.items()
    assert empty.result("total", lines=[{"sku": "X", "qty": 1}])["error"] == "unavailable"


MUGS, POT = Name("product", "кружки"), Name("product", "POT")


@pytest.mark.parametrize(
    ("tool", "ask"),
    [
        ("get_sales", Ask(period="week")),
        ("get_sales", Ask(metrics=("fees", "ads"), period="2026", keep=(MUGS,), by=("channel", "month"), per="unit")),
        ("get_sales", Ask(period="all", leave_out=(Name("category", "Декор"),), compare="2025", share_of="category")),
        ("get_sales", Ask(period="all", by=("order",), where=(Threshold("sales", ">=", Decimal("1.5")),), limit=3)),
        ("get_sales", Ask("statement", period="last_month", keep=(Name("channel", "Ozon"),))),
        (
            "get_sales",
            Ask(
                period="all",
                suppose=(Supposition("price", "percent", Decimal(-25)), Supposition("cost", "to", Decimal(9))),
            ),
        ),
        ("rank_products", Ask(metrics=("reorder",), period="month", by=("product",), order="top", limit=5)),
        ("get_orders", Ask("orders").with_options(status="to_ship", older_than_days=3)),
        ("get_product_interest", Ask("interest", period="week", keep=(POT,))),
        ("lookup_price", Ask("price", keep=(POT,))),
        ("total", Ask("basket", keep=(POT, MUGS)).with_options(quantities="2,1")),
    ],
    ids=range(11),
)
def test_an_ask_is_written_as_a_call_and_as_json_with_nothing_lost(catalogue, tool, ask):
    call = call_for(ask)
    assert call.name == tool and validate(*call).ask(catalogue) == ask == Ask.from_json(ask.as_json())


@pytest.mark.parametrize(
    "ask",
    [Ask("guess"), Ask("statement", by=("day",)), Ask("orders", keep=(POT,)), Ask(by=("planet",)), Ask(suppose=(1,))],
    ids=range(5),
)
def test_a_part_that_a_kind_would_pass_over_is_refused(ask):
    with pytest.raises(ToolError, match="invalid_arguments"):
        check(ask)


def test_a_call_with_no_metric_gets_the_summary(sample):
    assert sample.sales("2026-02", region=None, weekday="monday").keys() >= {"orders", "profit", "margin_percent"}


def kept(*calls, **rest):
    return {"calls": calls, "view": "reports", "focus": [], "words": "", "note": None, "asked": ""} | rest


@pytest.mark.parametrize(
    ("plan", "asks"),
    [
        (kept(view="words", words="hello"), [saying("hello")]),
        (
            kept(["get_sales", {"period": "week", "analysis": "statement", "group_by": "day"}]),
            [Ask("statement", period="week")],
        ),
        (
            kept(["get_sales", {"period": "week", "product": "кружки"}], asked="кружки"),
            [Ask(period="week", keep=(MUGS,))],
        ),
        (
            {"calls": [["get_sales", {"period": "week"}], ["rank_products", {}]], "view": "why", "focus": []},
            [Ask("why", period="week")],
        ),
    ],
    ids=["words", "an unused argument", "an open choice", "format 1"],
)
def test_a_stored_button_of_tool_calls_gives_its_asks(catalogue, plan, asks):
    assert list(stored_asks(plan, catalogue)) == asks
