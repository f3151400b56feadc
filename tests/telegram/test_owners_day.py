from datetime import date, datetime, time

import pytest

from bot.telegram.digest import is_due
from bot.telegram.uploads import caption_options
from bot.telegram.voice import Transcriber
from tests.shops import ORDERS
from tests.standins.bot_api import bad_gateway
from tests.standins.server import until


async def test_buttons_work_after_a_restart_with_no_model(shop, running, telegram, model, reply):
    async with running():
        await reply(telegram.write, "выручка за февраль")
        buttons = telegram.buttons()
        await reply(telegram.write, "/reset")
    async with running(INSTANT_ANSWERS="false"):
        telegram.write("/status")
        await until(lambda: "Модель" in telegram.texts()[-1])
        how = await reply(telegram.press, buttons["Как посчитано"])
        assert all(part in how for part in ("6 601 ₽", "скидки: 100 ₽", "возвраты: 400 ₽", "назад"))
        assert "2 400 ₽" in await reply(telegram.press, buttons["7 дней"])
        await reply(telegram.press, buttons["CSV"])
        assert "Выручка;6101,00;1400,00" in telegram.sent()[-1]["document"].decode("utf-8-sig")
        assert "устарела" in await reply(telegram.press, "how:forgotten:")
        assert "Выручка" in await reply(telegram.press, "example::0")
    assert not model.requests


async def test_an_ambiguous_name_is_settled_by_a_button(shop, running, telegram, reply):
    async with running():
        await reply(telegram.write, "выручка по кружкам за февраль")
        assert list(telegram.buttons()) == ["Кружка белая", "Кружка синяя"]
        assert "901 ₽" in await reply(telegram.press, telegram.buttons()["Кружка синяя"])


async def test_a_ranking_comes_with_a_chart_or_at_least_without(shop, running, telegram, reply):
    async with running():
        assert "Чайник" in await reply(telegram.write, "топ товаров за февраль")
        assert telegram.sent()[-1]["photo"].startswith(b"\x89PNG")
        telegram.faults["sendPhoto"] += [bad_gateway] * 9
        assert "Чайник" in await reply(telegram.write, "топ товаров за февраль")


async def test_a_missed_digest_is_sent_once(shop, running, telegram, reply, home):
    async with running(DIGEST_AT="09:00"):
        await until(telegram.sent)
        await reply(telegram.write, "/reset")
    async with running(DIGEST_AT="09:00"):
        await reply(telegram.write, "/help")
    assert sum("Сводка на утро" in text for text in telegram.texts()) == 1


@pytest.mark.parametrize(
    ("now", "due"),
    [("2026-03-18 08:59", False), ("2026-03-18 23:00", True), ("2026-03-17 10:00", False), ("2026-03-19 09:00", True)],
)
def test_a_digest_is_due_once_a_day_whatever_the_clock_did(now, due):
    assert is_due(datetime.fromisoformat(now), time(9), {date(2026, 3, 17), date(2030, 1, 1)}) == due


async def test_a_file_in_the_chat_moves_the_bot_from_the_demo_and_is_not_kept(running, telegram, reply, home):
    content = ORDERS.replace("order,", "чек,").encode()
    async with running():
        assert "демо" in await reply(telegram.write, "выручка за февраль")
        assert "в подписи" in await reply(telegram.attach, content, file_name="../заказы.csv")
        assert "Готово" in await reply(telegram.attach, content, file_name="заказы.csv", caption="—map order=чек")
        text = await reply(telegram.write, "выручка за февраль")
    assert "6 101" in text and "демо" not in text
    assert not any(b"mail.test" in path.read_bytes() for path in home.rglob("*") if path.is_file())


async def test_files_dropped_in_the_inbox(running, telegram, reply, home):
    (inbox := home / "data/inbox").mkdir(parents=True)
    async with running():
        assert "bad.csv.refused" in await reply((inbox / "bad.csv").write_text, "what,is\nthis,file\n")
        assert "Готово" in await reply((inbox / "good.csv").write_bytes, ORDERS.encode())
        await until(lambda: [path.name for path in inbox.iterdir()] == ["bad.csv.refused"])


async def test_a_cloud_bot_does_not_even_download_a_file(running, telegram, reply):
    async with running(LLM_PROVIDER="deepseek"):
        assert "облачная" in await reply(telegram.attach, ORDERS.encode(), file_name="a.csv")
    assert not telegram.sent("getFile")


@pytest.mark.parametrize(
    ("caption", "options"),
    [
        ("за март", []),
        ("вот: --map date=«Когда куплено» --skip-bad-rows", ["--map=date=Когда куплено", "--skip-bad-rows"]),
        ("--undo", None),
        ("--query x.sql", None),
        ("--channel a /etc/passwd", None),
    ],
)
def test_a_caption_carries_options_and_nothing_else(caption, options):
    assert caption_options(caption) == options


async def test_a_voice_question_shows_what_was_heard(shop, running, telegram, reply, monkeypatch):
    monkeypatch.setattr(Transcriber, "is_installed", staticmethod(lambda: False))
    monkeypatch.setattr(Transcriber, "transcribe", lambda self, audio: audio.read().decode())
    async with running():
        assert ".[voice]" in await reply(telegram.attach, b"x", "voice", duration=2)
        monkeypatch.setattr(Transcriber, "is_installed", staticmethod(lambda: True))
        text = await reply(telegram.attach, "Выручка за февраль.".encode(), "voice", duration=2)
        assert text.startswith("🎤 Выручка за февраль.") and "6 101" in text
        assert "длинная" in await reply(telegram.attach, b"x", "voice", duration=600)
