import pytest

from tests.query.trade import add_the_money_report, files
from tests.shops import TestShop


@pytest.fixture(scope="session")
def trade(tmp_path_factory):
    shop = TestShop(tmp_path_factory.mktemp("trade"))
    shop.load(*files())
    add_the_money_report(shop.snapshot)
    return shop


@pytest.fixture
def opened(trade):
    with trade.snapshot.shop() as shop:
        yield shop
