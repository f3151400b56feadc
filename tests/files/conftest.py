import pytest

from tests.desk import Desk
from tests.files.reading import Reader


@pytest.fixture
def desk(home):
    return Desk(home)


@pytest.fixture
def read(tmp_path):
    return Reader(tmp_path)
