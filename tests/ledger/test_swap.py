"""An import happens whole or not at all, wherever it is cut off."""

import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import PureWindowsPath

import pytest

from bot.files.refusals import Refused
from bot.ledger.saving import bring_up_to_date
from bot.shop.snapshot import SnapshotError, read_only_uri
from tests.desk import Desk, table
from tests.shops import NOW


def order(number, amount):
    return table("order,date,sku,quantity,price", f"{number},2026-03-12,A,1,{amount}")


def test_a_bad_second_file_takes_the_first_back_unless_bad_rows_are_skipped(desk):
    desk.load(order(1, 1))
    files = (order(2, 20), order(3, 300) + "4,когда-то,A,1,4000\n")
    with pytest.raises(Refused, match="bad_row"):
        desk.load(*files)
    assert desk.revenue() == "1.00"
    assert "row 3, column date" in desk.load(*files, skip_bad_rows=True)
    assert desk.revenue() == "321.00"


def test_a_kill_at_any_rename_leaves_the_old_state_or_the_new(desk, monkeypatch, tmp_path):
    """A copy of the folder before each rename is what a kill at that moment leaves."""
    desk.load(order(1, 1), "date,sku,event\n2026-03-01,A,view\n")
    killed, rename = [], type(tmp_path).replace

    def copy_and_rename(source, target):
        killed.append(Desk(shutil.copytree(desk.home, tmp_path / f"killed {len(killed)}")))
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(type(tmp_path), "replace", copy_and_rename)
        desk.load(order(3, 300), "date,sku,event\n2026-03-02,A,view\n")
    states = []
    for left in killed:
        if left.snapshot.is_outdated(NOW):
            bring_up_to_date(left.snapshot, NOW)
        with left.snapshot.analytics() as analytics:
            states.append((left.revenue(), analytics.db.execute("SELECT count(*) FROM events").fetchone()[0]))
    assert states == [("1.00", 1), ("301.00", 2)]


def test_a_killed_import_leaves_the_old_snapshot_and_no_lock(desk, configure):
    desk.load(order(1, 1))
    dying = "import os, bot.ledger.building as b, bot.cli; b.write_coverage = lambda *_: os._exit(9)"
    command = [sys.executable, "-c", f"{dying}; bot.cli.main()", "import", desk.write("a.csv", order(2, 20))]
    assert subprocess.run(command, check=False).returncode == 9
    assert desk.revenue() == "1.00"
    assert "new: 1" in desk.load(order(2, 20))


def test_a_full_disk_leaves_the_old_snapshot(desk, monkeypatch):
    def no_room(*_):
        raise sqlite3.OperationalError("database or disk is full")

    desk.load(order(1, 1))
    monkeypatch.setattr("bot.ledger.building.write_coverage", no_room)
    assert "Check the free space" in desk.turn_down(order(2, 20))
    assert desk.revenue() == "1.00" and not list(desk.home.glob("data/*.new"))


def test_imports_at_once_all_land(desk):
    with ThreadPoolExecutor() as pool:
        list(pool.map(desk.load, [desk.write(f"{n}.csv", order(n, 10**n)) for n in range(4)]))
    assert desk.revenue() == "1111.00"


@pytest.mark.parametrize("name", ["about", "orders", "lines", "entries", "parts", "columns"])
def test_a_zeroed_page_is_called_damage(desk, name):
    desk.load(order(1, 1))
    desk.load(order(2, 20))
    with closing(sqlite3.connect(desk.snapshot.shop_path)) as db:
        page, size = db.execute(
            "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?", [name]
        ).fetchone()
    with desk.snapshot.shop_path.open("rb+") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    for attempt in (desk.snapshot.check, lambda: desk.load(order(3, 300))):
        with pytest.raises(SnapshotError) as caught:
            attempt()
        assert caught.value.reason == "damaged"


@pytest.mark.parametrize("behind", [timedelta(days=17), timedelta(days=9000)])
def test_a_clock_that_was_behind_cuts_no_comparison_short(desk, behind):
    rows = [f"{back},{(NOW - timedelta(back)).date()} 09:15,A,1,100" for back in range(60)]
    desk.accept(table("order,date,sku,quantity,price", *rows), now=NOW - behind)
    compared = desk.sales("this_month", compare="previous")
    assert (compared["revenue"], compared["previous"]["revenue"]) == ("1800.00", "1800.00")


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\nas\shop\data\shop.db", "file:////nas/shop/data/shop.db?mode=ro"),
        (r"C:\Polka #1\shop.db", "file:///C:/Polka%20%231/shop.db?mode=ro"),
    ],
)
def test_a_windows_path_makes_a_uri_with_no_host(path, uri):
    assert read_only_uri(PureWindowsPath(path)) == uri
    with pytest.raises(sqlite3.OperationalError, match="unable to open"):  # and not "invalid uri authority"
        sqlite3.connect(uri, uri=True)
