import sqlite3
from contextlib import closing

import pytest

from bot.shop.snapshot import FORMAT_VERSION, SnapshotError


def test_the_connection_cannot_write(shop):
    with shop.snapshot.shop() as opened, pytest.raises(sqlite3.OperationalError, match="readonly"):
        opened.db.execute("DELETE FROM lines")


@pytest.mark.parametrize(
    ("pragma", "reason"), [(f"user_version = {FORMAT_VERSION + 1}", "newer"), ("application_id = 0", "foreign")]
)
def test_a_file_of_another_kind_is_neither_read_nor_replaced(shop, pragma, reason):
    with closing(sqlite3.connect(shop.snapshot.shop_path)) as db:
        db.execute(f"PRAGMA {pragma}")
    before = shop.snapshot.shop_path.read_bytes()
    assert shop.sales() == {"error": "unavailable", "reason": reason}
    with pytest.raises(SnapshotError, match=reason):
        shop.load("sku,price\nPOT,1\n")
    assert shop.snapshot.shop_path.read_bytes() == before


def test_a_damaged_file_is_named(shop):
    shop.snapshot.shop_path.write_bytes(b"not a database" * 100)
    assert shop.sales()["reason"] == "damaged"
