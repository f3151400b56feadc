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
    short = "Кончатся раньше, чем придёт новый заказ: Лосины, 110."
    assert short in store.text("figures", metrics=("stock_days",), by=("product",))
    assert short in store.text("stock", product="Лосины")
    assert "Кончатся раньше" not in store.text("stock", product="Лосины", size="110")


def test_a_search_for_unsold_goods_names_the_idle_size_of_a_model_that_sells(store):
    unsold = (Threshold("sold_units", "=", Decimal(0)), Threshold("stock", ">", Decimal(0)))
    report = run_ask(Ask("figures", metrics=("stock_value",), by=("product",), where=unsold), store.snapshot, ASSUMED)
    assert "больше полугода: Лосины, 122." in report.text(RU).text()
