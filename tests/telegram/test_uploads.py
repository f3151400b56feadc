"""A file sent in the chat: its questions, its receipt, and the way back."""

import re

import pytest

from bot.config import load_settings
from bot.telegram.documents import caption_options
from bot.telegram.import_process import run_import
from tests.shops import ORDERS

HEADER = "Заказ;Дата;Товар;Количество;Цена;Статус\n"
UNCLEAR = HEADER + "1;15.02.2026;Плед;1;3000;Выполнен\n2;16.02.2026;Плед;1;500;Зюзя\n3;17.02.2026;Плед;1;70;Бяка\n"
# Order 4 was of 2,000 in a February of 6,101.
CORRECTION = "order,date,status,sku,quantity,price,channel\n4,2026-02-10 18:00,delivered,POT,1,1500,Ozon\n"
AS_OF_TODAY = "--as-of=2026-03-18"
SOLD, CANCELLED = "Продажа состоялась", "Отмена заказа"


def february(shop):
    return shop.sales("2026-02")["revenue"]


def files_that_hold(home, content):
    return [path for path in home.rglob("*") if path.is_file() and content.encode() in path.read_bytes()]


async def test_a_file_moves_the_bot_from_the_demo_and_is_not_kept(demo, running, owner, home):
    async with running():
        assert "демо" in await owner.writes("выручка за февраль")
        assert "Готово" in await owner.sends(ORDERS, "../заказы.csv")
        text = await owner.writes("выручка за февраль")
    assert "6 101 ₽" in text and "демо" not in text
    assert not files_that_hold(home, "mail.test")


async def test_questions_are_answered_by_taps_across_a_restart_and_remembered(demo, empty, running, owner, telegram):
    async with running():
        await owner.sends(UNCLEAR)
    asked = dict(zip(telegram.texts(), map(telegram.buttons, telegram.sent()), strict=True))
    zyuzya, byaka = (next(asked[text] for text in asked if word in text) for word in ("зюзя", "бяка"))
    async with running():
        assert "Осталось вопросов: 1" in await owner.presses(zyuzya[SOLD])
        assert not empty.snapshot.shop_path.exists()
        assert "Готово" in await owner.presses(byaka[CANCELLED])
        assert february(empty) == "3500.00" and len(telegram.sent("getFile")) == 1
        assert "устарела" in await owner.presses(byaka[SOLD])
        assert "Готово" in await owner.sends(HEADER + "4;02.03.2026;Плед;1;9;Зюзя\n5;03.03.2026;Плед;1;1;Бяка\n")
    assert empty.sales()["revenue"] == "3509.00"


async def test_a_closed_month_changes_only_after_a_tap(shop, running, owner):
    async with running():
        assert re.search("6 101 ₽.{1,9}5 601 ₽", await owner.sends(CORRECTION, caption=AS_OF_TODAY))
        assert february(shop) == "6101.00"
        assert "Готово" in await owner.taps("Да, загрузить")
        assert february(shop) == "5601.00"
        assert "Убрано" in await owner.writes("/undo")
        await owner.taps("↩ Вернуть")
        assert february(shop) == "5601.00"
        await owner.writes("/undo")
    assert february(shop) == "6101.00"


async def test_a_cancelled_upload_leaves_nothing(shop, running, owner, home):
    async with running():
        await owner.sends(CORRECTION, caption=AS_OF_TODAY)
        assert "не загружаю" in await owner.taps("Не загружать")
        assert "устарела" in await owner.taps("Да, загрузить")
    assert february(shop) == "6101.00" and not any((home / "data/uploads").iterdir())


async def test_undo_drops_a_file_that_is_being_asked_about_and_no_earlier_one(shop, running, owner):
    async with running():
        await owner.sends(UNCLEAR)
        assert "не загружаю" in await owner.writes("/undo")
    assert february(shop) == "6101.00" and shop.result("get_product_interest", period="month")["views"]


async def test_a_typed_answer_is_told_once_that_the_file_still_waits(shop, running, owner):
    async with running():
        await owner.sends(CORRECTION, caption=AS_OF_TODAY)
        assert "orders.csv ещё не загружен" in await owner.writes("да")
        assert "не загружен" not in await owner.writes("выручка за февраль")
        assert "Готово" in await owner.taps("Да, загрузить")


async def test_a_receipts_button_undoes_its_own_import_alone(shop, running, owner, telegram):
    async with running():
        await owner.sends("order,date,sku,quantity,price\n20,2026-03-18,POT,1,20\n")
        earlier = telegram.button("Отменить загрузку")
        await owner.sends("order,date,sku,quantity,price\n21,2026-03-18,POT,1,100\n")
        await owner.presses(earlier)
        assert shop.sales("today")["revenue"] == "2500.00"
        await owner.presses(earlier)
    assert shop.sales("today")["revenue"] == "2500.00"


async def test_an_assumed_currency_is_corrected_and_a_first_import_undone(demo, running, owner):
    async with running():
        await owner.sends(ORDERS)
        await owner.taps("Другая валюта")
        await owner.taps("USD")
        assert "6 101 $" in await owner.writes("выручка за февраль")
        assert "Убрано" in await owner.taps("Отменить загрузку")
        assert "демо" in await owner.writes("выручка за февраль")


async def test_a_stated_currency_has_no_button(demo, running, owner, telegram):
    async with running():
        await owner.sends(ORDERS, caption="—currency eur")
        assert "Другая валюта" not in telegram.buttons()
        assert "6 101 €" in await owner.writes("выручка за февраль")


async def test_a_file_that_is_no_table_is_named_and_not_kept(shop, running, owner, home):
    async with running():
        assert "это PDF" in await owner.sends("%PDF-1.4 a report", "report.pdf")
    assert not files_that_hold(home, "%PDF")


async def test_the_next_step_is_named_once(demo, running, owner, telegram):
    async with running():
        assert (
            "себестоимость"
            in (await owner.sends("order,date,sku,quantity,price\n1,2026-03-17,A,1,5\n")).partition("👉")[2]
        )
        await owner.taps("Таблица товаров")
        assert telegram.sent("sendDocument")[0]["document"].startswith(b"PK")
    async with running():
        assert "👉" not in await owner.sends("order,date,sku,quantity,price\n2,2026-03-18,A,1,5\n")
        assert "остатки" in (await owner.sends("sku,cost\nA,2\n")).partition("👉")[2]


async def test_a_cloud_bot_does_not_even_download_a_file(demo, running, owner, telegram):
    async with running(LLM_PROVIDER="deepseek"):
        assert "облачная" in await owner.sends(ORDERS)
    assert not telegram.sent("getFile")


async def test_the_import_process_hands_back_questions_and_receipts(configure, shop):
    configure(BOT_LANGUAGE="en")
    path, steps = shop.write("-correction.csv", CORRECTION), []
    asked = await run_import([path], [AS_OF_TODAY], load_settings())
    assert asked.status == "asked" and february(shop) == "6101.00"
    done = await run_import(
        [path], [AS_OF_TODAY, *asked.questions[0].offers[0].options], load_settings(), lambda *step: steps.append(step)
    )
    assert (
        len(done.entries) == 1
        and (2, "-correction.csv") in {step[1:] for step in steps}
        and february(shop) == "5601.00"
    )


@pytest.mark.parametrize(
    ("caption", "options"),
    [
        ("за март", []),
        ("вот: --map date=«Когда куплено» --skip-bad-rows", ["--map=date=Когда куплено", "--skip-bad-rows"]),
        ("--undo", None),
        ("--query x.sql", None),
        ("--channel a other.csv", None),
    ],
)
def test_a_caption_carries_options_and_nothing_else(caption, options):
    assert caption_options(caption) == options
