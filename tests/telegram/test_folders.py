"""The inbox and the followed paths."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.importing.following import Followed, Following, stamp_of
from tests.desk import zipped
from tests.standins.server import until

HEADER = "order,date,sku,quantity,price\n"
TODAY = 2400  # the paper shop's revenue on its last day


def sale(number, price):
    return f"{number},2026-03-18,POT,1,{price}\n"


def added(shop):
    return float(shop.sales("today")["revenue"]) - TODAY


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def inbox(shop, home):
    (home / "data/inbox").mkdir()
    return home / "data/inbox"


@pytest.fixture
def followed(shop, home, tmp_path):
    (folder := tmp_path / "Загрузки").mkdir()
    Following(home / "data").follow(Followed(str(folder)))
    return folder


async def test_the_inbox_takes_a_table_and_keeps_what_it_refuses(shop, inbox, running, owner, home, monkeypatch):
    (inbox / "bad.csv").write_text("what,is\nthis,file\n")
    (inbox / "good.csv").write_text(HEADER + sale(20, 100))
    (inbox / "next.csv.crdownload").write_text(HEADER)
    async with running():
        await owner.hears("bad.csv.refused")
        await until(lambda: names_in(inbox) == ["bad.csv.refused", "next.csv.crdownload"])
        assert added(shop) == 100
        monkeypatch.setattr("bot.telegram.folders.WATCHED_SECONDS", 0)
        await until(lambda: not names_in(home / "data/uploads"))
    assert "bad.csv.refused" in names_in(inbox) and names_in(home / "data/imported") == ["good.csv"]


async def test_the_inbox_never_deletes_the_only_copy(shop, inbox, running, owner, home, monkeypatch):
    monkeypatch.setattr("bot.telegram.folders.WATCHED_SECONDS", 0)
    archives = [zipped(orders_csv=HEADER + sale(number, 100), act_pdf="%PDF-1.4") for number in (20, 21)]
    async with running():
        for count, archive in enumerate(archives, 1):
            (inbox / "март.zip").write_bytes(archive)
            await until(lambda count=count: len(list(home.glob("data/imported/*"))) == count)
            await owner.taps("Отменить загрузку")
        await until(lambda: not names_in(home / "data/uploads"))
    assert {path.read_bytes() for path in (home / "data/imported").iterdir()} == {*archives}


async def test_a_file_that_an_earlier_version_held_is_not_deleted(shop, running, home):
    (held := home / "data/uploads/abc/old.csv").parent.mkdir(parents=True)
    held.write_text(HEADER)
    record = {
        "origin": "inbox",
        "path": str(held),
        "key": "abc",
        "stamp": stamp_of(held),
        "revision": "r",
        "version": 1,
    }
    (home / "data/uploads/abc.json").write_text(json.dumps(record))
    async with running():
        await until(lambda: not names_in(home / "data/uploads"))
    assert (home / "data/imported/old.csv").read_text() == HEADER


async def test_files_that_come_together_get_one_receipt(shop, inbox, running, owner, telegram, home):
    for number in range(20, 25):
        (inbox / f"{number}.csv").write_text(f"{HEADER}{number},2026-03-18,POT,1,100\n")
    (inbox / "act.pdf").write_text("%PDF-1.4")
    async with running():
        await until(lambda: names_in(inbox) == ["act.pdf.refused"])
    assert added(shop) == 500 and len(telegram.sent()) == 2 and len(names_in(home / "data/imported")) == 5


@pytest.mark.parametrize("rest", ["0\n", "POT,1,100\n"], ids=["within a price", "within a row"])
async def test_a_copy_that_stalls_loses_and_leaves_nothing(shop, inbox, running, owner, rest):
    start = (HEADER + sale(20, 100) + sale(21, 100)).removesuffix(rest)
    with (inbox / "slow.csv").open("w") as copy:
        print(start, end="", file=copy, flush=True)
        async with running():
            await until(lambda: "slow.csv" not in names_in(inbox))
            print(rest + sale(22, 100), end="", file=copy, flush=True)
            await owner.hears("ещё копировался")
            await owner.hears("Выручка: 300 ₽")
    assert added(shop) == 300


async def test_an_inbox_file_waits_for_its_answer_across_a_restart(shop, inbox, running, owner):
    (inbox / "late.csv").write_text(HEADER + sale(20, 100) + "21,never,POT,1,7\n")
    async with running():
        await owner.hears("не дата")
        await until(lambda: not names_in(inbox))
    async with running():
        assert "Готово" in await owner.taps("Пропустить такие строки")
    assert added(shop) == 100


async def test_a_followed_folder_is_only_read_and_only_news_is_told(shop, followed, running, owner, telegram, imports):
    (followed / "phones.csv").write_text("Имя;Телефон\nАнна;1\n")
    (followed / "scan.pdf").write_text("%PDF")
    (export := followed / "orders.csv").write_text(HEADER + sale(20, 100))
    async with running():
        await owner.hears("Выручка: 100 ₽")
        export.write_text(HEADER + sale(20, 100))
        await until(lambda: ("orders.csv", "nothing_new") in imports)
        export.write_text(HEADER + sale(20, 100) + sale(21, 5))
        await owner.hears("Выручка: 105 ₽")
    assert added(shop) == 105 and ("phones.csv", "unrelated") in imports
    assert [message["disable_notification"] for message in telegram.sent()] == ["true", "true"]
    assert names_in(followed) == ["orders.csv", "phones.csv", "scan.pdf"]


async def test_an_undone_import_is_not_repeated(shop, followed, running, owner, home):
    (followed / "first.csv").write_text(HEADER + sale(20, 100))
    async with running():
        await until(lambda: Following(home / "data").all()[0].seen)
        await owner.taps("Отменить загрузку")
    (followed / "second.csv").write_text(HEADER + sale(21, 5))
    async with running():
        await owner.hears("second.csv")
    assert added(shop) == 5


async def test_a_followed_file_is_asked_about_and_its_answer_kept(shop, followed, running, owner):
    (export := followed / "orders.csv").write_text(HEADER + sale(20, 100) + "21,never,POT,1,7\n")
    async with running():
        await owner.hears("не дата")
        await owner.taps("Пропустить такие строки")
        export.write_text(export.read_text() + sale(22, 5))
        await owner.hears("Выручка: 105 ₽")
    assert added(shop) == 105


async def test_a_path_that_is_gone_is_named_once(followed, running, owner, telegram, monkeypatch):
    monkeypatch.setattr("bot.telegram.folders.RETRY_SECONDS", 0)
    followed.rmdir()
    async with running():
        assert str(followed) in await owner.hears("Не могу прочитать")
        await owner.writes("выручка за февраль")
        followed.mkdir()
        (followed / "orders.csv").write_text(HEADER + sale(20, 100))
        await owner.hears("Выручка: 100 ₽")
    assert sum("Не могу прочитать" in text for text in telegram.texts()) == 1


async def test_a_followed_database_is_read_with_its_write_ahead_log(shop, running, owner, home, tmp_path):
    query = shop.write("sales.sql", "SELECT id AS 'order', day AS date, 'POT' AS sku, 1 AS quantity, price FROM sales")
    with closing(sqlite3.connect(tmp_path / "site.db", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE sales (id, day, price)")
        db.execute("INSERT INTO sales VALUES (20, '2026-03-18', 100)")
        Following(home / "data").follow(Followed(str(tmp_path / "site.db"), query=str(query)))
        async with running():
            await owner.hears("Выручка: 100 ₽")
            db.execute("INSERT INTO sales VALUES (21, '2026-03-18', 5)")
            await owner.hears("Выручка: 105 ₽")
    assert added(shop) == 105
