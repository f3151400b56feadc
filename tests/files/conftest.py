import pytest

from tests.desk import Desk


@pytest.fixture
def desk(home):
    return Desk(home)
