"""Several files at once, and an import that takes long."""

import asyncio

import pytest

from bot.importing.outcome import Outcome
from tests.standins.server import until

HEADER = "order,date,sku,quantity,price\n"


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("bot.telegram.documents.ALBUM_SECONDS", 0.3)


def attach(telegram, day, album="a", name=None, content=None, **fields):
    document = telegram.file((content or f"{HEADER}{day},2026-03-{day:02},POT,1,{day}\n").encode())
    document["file_name"] = name or f"{day}.csv"
    telegram.push(message=telegram.message(document=document, media_group_id=album, **fields))


async def test_albums_that_follow_each_other_are_one_import_with_one_receipt(empty, running, owner, telegram, imports):
    for day in range(1, 12):
        attach(telegram, day, "a" if day <= 10 else "b", name="report.csv")
    async with running():
        await owner.does(attach, telegram, 12, "b")
        assert len(imports) == len(telegram.sent()) == 1 and empty.sales()["revenue"] == "78.00"
        assert "12.csv" in await owner.taps("Подробнее")
        await owner.taps("Отменить загрузку")
        assert empty.snapshot.about().is_empty
        await owner.taps("↩ Вернуть")
    assert empty.sales()["revenue"] == "78.00"


async def test_an_album_outlives_a_restart_in_its_middle(empty, running, owner, telegram, imports, monkeypatch):
    monkeypatch.setattr("bot.telegram.documents.ALBUM_SECONDS", 60)
    attach(telegram, 1)
    first = telegram.latest_update
    attach(telegram, 2)
    async with running():
        await until(lambda: first in owner.handled)
    monkeypatch.setattr("bot.telegram.documents.ALBUM_SECONDS", 0)
    async with running():
        await owner.writes("/reset")
    assert len(imports) == 1 and empty.sales()["revenue"] == "3.00"


@pytest.mark.parametrize(
    ("captions", "of_ozon"), [((None, "--channel Ozon"), "3.00"), (("--channel Сайт", "--channel Ozon"), "2.00")]
)
async def test_one_caption_is_the_albums_and_several_are_each_files(empty, running, owner, telegram, captions, of_ozon):
    for day, caption in enumerate(captions, 1):
        attach(telegram, day, **({"caption": caption} if caption else {}))
    async with running():
        await owner.writes("/reset")
    assert empty.sales(channel="Ozon")["revenue"] == of_ozon


async def test_a_file_that_is_no_table_is_named_and_costs_the_others_nothing(empty, running, owner, telegram):
    attach(telegram, 1)
    attach(telegram, 2, name="акт.pdf", content="%PDF-1.4")
    async with running():
        await owner.writes("/reset")
    assert empty.sales()["revenue"] == "1.00" and "акт.pdf" in "".join(telegram.texts())


async def test_a_long_import_shows_its_progress_and_then_takes_it_away(shop, running, owner, telegram, monkeypatch):
    async def slowly(paths, options, settings, on_progress):
        on_progress(0.5, 5, "a.csv")
        await until(lambda: telegram.sent())
        on_progress(3, 5, "d.csv")
        await until(lambda: telegram.sent("editMessageText"))
        await asyncio.sleep(0.05)
        return Outcome("nothing_new", "Ничего нового")

    monkeypatch.setattr("bot.telegram.uploads.run_import", slowly)
    monkeypatch.setattr("bot.telegram.progress.SHOWN_AFTER", 0.01)
    monkeypatch.setattr("bot.telegram.progress.EDITED_EVERY", 0.01)
    async with running():
        await owner.sends(HEADER)
    (edit,) = telegram.sent("editMessageText")
    assert "файл 1 из 4: a.csv" in telegram.texts()[0] and "файл 4 из 4" in edit["text"] and "60%" in edit["text"]
    assert telegram.sent("deleteMessage")[0]["message_id"] == edit["message_id"]
