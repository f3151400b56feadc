"""How an answer looks in the chat, and what its buttons do."""

import asyncio
import json
import sqlite3
from contextlib import closing
from io import BytesIO

import openpyxl
import pytest
from PIL import Image

import bot.agent
from bot.telegram.chat import with_bold_lead
from bot.telegram.state import State
from tests.shops import ORDERS, plain
from tests.standins.bot_api import bad_gateway
from tests.standins.model_api import fails, says
from tests.standins.server import until

UNSURE = "шмурдяк выручка тыгыдым"


async def test_the_figure_is_bold_and_a_name_stays_text(shop, running, owner, telegram):
    shop.load("sku,name\nPOT,🫖 <b>Чайник</b> *медный*\n")
    async with running():
        text = await owner.writes("топ товаров за февраль")
    assert "🫖 <b>Чайник</b> *медный*" in text
    assert plain(telegram.bold()) == "2 000 ₽" and "parse_mode" not in telegram.sent()[-1]


@pytest.mark.parametrize(
    ("preface", "words", "marked"),
    [
        ("", "Заказов за 5 мая: 5\nБыло 5", "Заказов за 5 мая: [5]\nБыло 5"),
        ("", "Больше всего: 5 (15,5%)", "Больше всего: [5] (15,5%)"),
        ("🎤 заказы за 5 дней", "Заказов: 5", "🎤 заказы за 5 дней\n\nЗаказов: [5]"),
    ],
)
def test_the_same_digits_elsewhere_are_not_bold(preface, words, marked):
    text, bold = with_bold_lead(preface, words, "5")
    assert f"{text[: bold.start]}[{text[bold.start : bold.stop]}]{text[bold.stop :]}" == marked


async def test_a_chart_is_not_repeated_as_text_unless_it_is_lost(shop, running, owner, telegram):
    async with running():
        caption = await owner.writes("топ товаров за февраль")
        assert "Чайник медный — 2 000 ₽" in caption and "Коврик" not in caption
        assert Image.open(BytesIO(telegram.sent()[-1]["photo"])).width >= 600 and "CSV" in telegram.buttons()
        telegram.faults["sendPhoto"] += [bad_gateway] * 9
        assert "Коврик в прихожую — 1 000 ₽" in await owner.writes("топ товаров за февраль")
        assert plain(telegram.bold()) == "2 000 ₽" and "CSV" in telegram.buttons()


async def test_buttons_work_after_a_restart_with_no_model(shop, running, owner, telegram, model):
    async with running():
        await owner.writes("выручка за февраль")
    async with running(INSTANT_ANSWERS="false"):
        how = await owner.taps("Как посчитано")
        assert all(part in how for part in ("6 601 ₽", "скидки: 100 ₽", "возвраты: 400 ₽", "6 101 ₽"))
        await owner.taps("CSV")
        assert "6101,00" in telegram.sent()[-1]["document"].decode("utf-8-sig")
        assert "2 400 ₽" in await owner.taps("7 дней")
    assert not model.requests


async def test_how_it_was_counted_matches_its_answer_after_an_import(shop, running, owner):
    async with running():
        await owner.writes("выручка за февраль")
        shop.load("order,date,sku,quantity,price\n99,2026-02-11,POT,1,2000\n")
        assert "6 101 ₽" in await owner.taps("Как посчитано")


@pytest.mark.parametrize("data", ["how:forgotten:", "example::99", "offer::0", "note::yes", "undo::", "?", "file::1"])
async def test_a_button_that_leads_nowhere_says_so(shop, running, owner, data):
    async with running():
        assert "устарела" in await owner.presses(data)


async def test_every_example_of_start_is_answered_with_no_model(shop, running, owner, telegram, model):
    async with running(INSTANT_ANSWERS="false"):
        await owner.writes("/start")
        for question in telegram.buttons():
            assert (await owner.taps(question)).startswith(f"❓ {question}")
            assert not any(data.startswith("offer") for data in telegram.buttons().values())
    assert len(telegram.sent()) > 3 and not model.requests


async def test_an_ambiguous_name_is_settled_by_a_button(shop, running, owner, telegram):
    async with running():
        await owner.writes("сколько стоит кружка")
        assert sorted(telegram.buttons()) == ["Кружка белая", "Кружка синяя"]
        assert "450,50 ₽" in await owner.taps("Кружка синяя")


async def test_a_tapped_offer_is_answered_and_remembered(shop, running, owner, telegram, model):
    model.play(says("Не знаю."))
    async with running():
        assert "₽" not in await owner.writes(UNSURE)
        offer = next(iter(telegram.buttons()))
    async with running():
        tapped = await owner.taps(offer)
    async with running():
        assert tapped == f"❓ {offer}\n\n{await owner.writes(UNSURE)}" and "₽" in tapped
    assert len(model.requests) == 1


async def test_an_offer_too_long_for_its_button_is_written_out(shop, running, owner, telegram, model):
    model.close()
    async with running():
        text = await owner.writes("выручка хрюмзик по чайнику медному с 3 по 17 февраля")
    offers = list(telegram.buttons())
    assert len(offers[0]) > 32 and all(f"{place}. {offer}" in text for place, offer in enumerate(offers, 1))


async def test_a_statements_buttons_fit_a_phone(shop, running, owner, telegram):
    async with running():
        await owner.writes("закрой февраль")
    rows = json.loads(telegram.sent()[-1]["reply_markup"])["inline_keyboard"]
    assert sum(map(len, rows)) == 7 and max(sum(len(button["text"]) for button in row) for row in rows) <= 32


async def test_a_statement_comes_as_a_workbook(shop, running, owner, telegram):
    async with running():
        await owner.writes("закрой февраль")
        await owner.taps("Excel")
    book = openpyxl.load_workbook(BytesIO(telegram.sent()[-1]["document"]))
    statement, channels, products = ({row[:2] for row in sheet.values} for sheet in book)
    assert ("Выручка", 6101) in statement and ("Ozon", 3000) in channels
    assert any("Чайник медный" in row for row in products)


async def test_the_demo_never_goes_out_as_the_owners_workbook(demo, running, owner, telegram):
    async with running():
        await owner.sends(ORDERS)
        undo = telegram.button("Отменить загрузку")
        await owner.writes("закрой февраль")
        await owner.presses(undo)
        assert "устарела" in await owner.taps("Excel")
    assert not telegram.sent("sendDocument")


FEBRUARY = {"period": "2026-02"}
MUGS = {"asked": "кружка", "choices": {"MUG-W": "Кружка белая", "MUG-B": "Кружка синяя"}}


@pytest.mark.parametrize(
    ("plan", "data", "expected"),
    [
        ({"calls": [["get_sales", FEBRUARY]]}, "how:{}:", "As it was counted then"),
        ({"calls": [["get_sales", {"period": "week"}]], "focus": ["refunds"]}, "period:{}:last_month", "400 ₽"),
        ({"calls": [["rank_products", {"period": "week", "by": "units"}]]}, "period:{}:last_month", "Кружка белая"),
        ({"calls": [["get_sales", {"period": "week"}]], "view": "why"}, "period:{}:last_month", "4 701 ₽"),
        ({"calls": [["get_sales", FEBRUARY | {"product": "кружка"}]], **MUGS}, "choice:{}:1", "901 ₽"),
    ],
)
async def test_buttons_stored_in_format_1_still_work(shop, running, owner, home, plan, data, expected):
    record = {
        "question": "?",
        "plan": {"focus": [], "view": "reports", "asked": "", "choices": {}} | plan,
        "how": "As it was counted then",
        "csv": "",
        "loaded": "2026-03-01T10:00:00",
        "demo": False,
    }
    with closing(State(home / "data/telegram.db")) as state:
        key = state.keep_buttons(record)
    async with running():
        assert expected in (await owner.presses(data.format(key))).partition("\n")[0]


OF_FORMAT_2 = {"calls": [], "view": "reports", "focus": [], "words": "", "note": None, "asked": "", "choices": {}}
STATEMENT = OF_FORMAT_2 | {"calls": [["get_sales", {"period": "last_month", "analysis": "statement"}]]}
RENT = OF_FORMAT_2 | {"view": "note", "note": ["expense", "Аренда", "35000", "2026-03-18", ""]}
MADE = {"how": "So", "csv": "a;b", "workbook": "2026-01-01..2026-01-31", "loaded": "2026-03-01T10:00:00", "demo": False}


async def test_a_state_file_of_format_2_is_migrated_with_its_buttons(shop, running, owner, telegram, home):
    records = {
        "report": {"question": "?", "plan": STATEMENT} | MADE,
        "offers": {"offers": ["Выручка за февраль 2026"], "lessons": {}},
        "rent": {"question": "аренда 35 тысяч", "plan": RENT},
    }
    with closing(sqlite3.connect(path := home / "data/telegram.db", isolation_level=None)) as db:
        db.execute("CREATE TABLE buttons (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, record TEXT NOT NULL)")
        db.executemany(
            "INSERT INTO buttons (key, record) VALUES (?, ?)",
            zip(records, map(json.dumps, records.values()), strict=True),
        )
        db.execute("PRAGMA user_version = 2")
    async with running():
        await owner.presses("csv:report:")
        await owner.presses("workbook:report:")
        assert "6 101 ₽" in await owner.presses("offer:offers:0")
        assert "Записал" in await owner.presses("note:rent:yes")
    table, book = (sent["document"] for sent in telegram.sent("sendDocument"))
    assert table.decode("utf-8-sig") == "a;b"
    assert ("Выручка", 1400) in {row[:2] for row in openpyxl.load_workbook(BytesIO(book)).active.values}
    assert shop.sales("this_month", metric="expenses")["expenses"] == "35000.00"
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)


async def test_a_file_that_is_asked_for_comes_at_once(shop, running, owner, telegram):
    async with running():
        await owner.writes("топ товаров за февраль")
        await owner.writes("скинь в экселе")
    sheet = openpyxl.load_workbook(BytesIO(telegram.sent()[-1]["document"])).active
    assert any("Чайник медный" in row for row in sheet.values)


@pytest.fixture
def slow(model, monkeypatch):
    """Lists the questions whose model's work has ended."""
    ended, ask_model = [], bot.agent.ask_model

    async def noting_its_end(asked):
        try:
            return await ask_model(asked)
        finally:
            ended.append(asked.question)

    monkeypatch.setattr("bot.agent.PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr("bot.agent.ask_model", noting_its_end)
    return ended


@pytest.mark.parametrize("by_a_tap", [True, False])
async def test_offers_wait_for_no_slow_model_and_the_owners_next_move_ends_its_work(
    shop, running, owner, telegram, model, slow, by_a_tap
):
    model.play(says("Не знаю.", delay=600))
    async with running():
        await owner.writes(UNSURE)
        assert not slow
        assert "₽" in await (
            owner.taps(next(iter(telegram.buttons()))) if by_a_tap else owner.writes("выручка за февраль")
        )
        assert await until(lambda: slow) == [UNSURE]
    assert len(telegram.sent()) == 2


async def test_a_slow_model_that_fails_repeats_no_offer(shop, running, owner, telegram, model, slow):
    model.play(*[fails(400) | {"delay": 0.3}] * 3)
    async with running():
        await owner.writes(UNSURE)
        await until(lambda: slow)
        await asyncio.sleep(0.3)
    assert len(telegram.sent()) == 1
