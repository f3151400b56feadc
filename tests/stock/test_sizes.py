"""What a model's figure hides of its sizes."""

from decimal import Decimal

import pytest

from bot.ask import Ask
from bot.query.query import Threshold
from bot.reports import run_ask
from tests.stock.store import ASSUMED, RU, Store, count, daily, listed, sale


@pytest.fixture
def store(tmp_path):
    stocks = {"110": 2, "116": 40, "122": 120}
    goods = [
        row for size, left in stocks.items() for row in (listed(size, "Лосины", 240, size=size), count(size, left))
    ]
    return Store(tmp_path, [*daily("110", 60, 0, 1), *daily("116", 60, 0, 1), sale("122", 10)], goods)


def test_a_models_days_of_stock_name_the_size_that_will_not_last(store):
    short = "Не хватит даже на срок поставки: Лосины, 110."
    assert short in store.text("figures", metrics=("stock_days",), by=("product",))
    assert short in store.text("stock", product="Лосины")
    assert "Не хватит" not in store.text("stock", product="Лосины", size="110")


def test_a_search_for_unsold_goods_names_the_idle_size_of_a_model_that_sells(store):
    unsold = (Threshold("sold_units", "=", Decimal(0)), Threshold("stock", ">", Decimal(0)))
    report = run_ask(Ask("figures", metrics=("stock_value",), by=("product",), where=unsold), store.snapshot, ASSUMED)
    assert "больше полугода: Лосины, 122." in report.text(RU).text()


def test_a_store_that_feeds_a_marketplace_has_no_days_by_the_sites_demand_alone(tmp_path):
    goods = [listed("A", "Плед"), count("A", 90, place="Тула"), count("A", 10, place="Ozon")]
    store = Store(tmp_path, [*daily("A", 40, 0, 1), *daily("A", 40, 0, 5, "Ozon")], goods)
    days = [
        store.report("stock", product="Плед", **where).stock_days
        for where in ({"place": "Тула"}, {"place": "Ozon"}, {})
    ]
    assert days == [None, 2, 16]
