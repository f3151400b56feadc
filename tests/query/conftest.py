import pytest

from bot.ledger.saving import save
from tests.query.trade import files, reported
from tests.shops import NOW, TestShop


@pytest.fixture(scope="session")
def trade(tmp_path_factory):
    shop = TestShop(tmp_path_factory.mktemp("trade"))
    shop.load(*files())
    save(shop.snapshot, NOW, "a money report", reported())
    return shop


@pytest.fixture
def opened(trade):
    with trade.snapshot.shop() as shop:
        yield shop
