"""The bot speaks first."""

import asyncio
from contextlib import closing

import pytest

from bot.telegram.state import State
from tests.standins.bot_api import bad_gateway
from tests.standins.server import until
from tests.weekly import ordinary, report

BAD_WEEK = report(rate=25, fine=("Подмена", 5000))


@pytest.fixture(autouse=True)
def looking(nothing_unasked, monkeypatch):
    monkeypatch.setattr("bot.telegram.alerts.FIRST_LOOK_AFTER", 0)
    monkeypatch.setattr("bot.telegram.alerts.LOOK_EVERY", 0.02)


@pytest.fixture
def seller(empty):
    empty.load(*ordinary(6, 1))
    return empty


def alerts(telegram):
    return [text for text in telegram.texts() if text.startswith("🔔")]


async def test_an_alert_follows_its_receipt_and_is_not_repeated_after_a_restart(seller, running, owner, telegram):
    async with running():
        await owner.sends(BAD_WEEK)
        told = await owner.hears("🔔")
        assert told.index("до 25%") < told.index("штраф 5 000 ₽") and telegram.texts()[-1].startswith("🔔")
    async with running():
        assert "Подмена" in await owner.taps("2. Почему?")
        await owner.writes("/digest")
    assert len(alerts(telegram)) == 1


async def test_an_import_from_the_terminal_is_noticed(seller, running, owner):
    async with running():
        await owner.writes("/help")
        await asyncio.to_thread(seller.load, BAD_WEEK)
        assert "до 25%" in await owner.hears("🔔")


async def test_a_stop_between_finding_and_sending_loses_nothing(seller, running, owner, telegram):
    seller.load(BAD_WEEK)
    telegram.faults["sendMessage"] += [bad_gateway] * 10_000
    async with running():
        await until(lambda: len(telegram.faults["sendMessage"]) < 10_000)
    telegram.faults.clear()
    async with running():
        assert "до 25%" in await owner.hears("🔔")


async def test_a_muted_kind_stays_muted_and_is_still_listed_when_asked(seller, running, owner, telegram):
    async with running():
        await owner.writes("/watches")
        assert "Больше не пишу" in await owner.taps("🔕 тарифы")
    async with running():
        await owner.sends(BAD_WEEK)
        assert "комиссия" not in await owner.hears("🔔")
        assert "комиссия" not in await owner.writes("/digest")
        assert "комиссия" in await owner.writes("что изменилось?")
        await owner.taps("🔔 Включить: тарифы")
        assert "комиссия" in await owner.writes("/digest")


async def test_a_watch_is_set_in_words_fires_and_is_stopped_by_its_button(seller, running, owner, telegram):
    seller.load("sku,stock\nCOAT,900\nSCARF,900\n")
    async with running():
        assert "меньше 500" in await owner.writes("напиши, если пальто останется меньше 500")
        await owner.taps("Да, записать")
    async with running():
        await owner.sends("sku,stock\nCOAT,473\nSCARF,900\n")
        assert "473" in await owner.hears("🔔")
        await owner.taps("🔕 Не следить")
        assert "Своих условий у вас пока нет" in await owner.writes("/watches")


async def test_stock_that_was_short_before_the_first_start_waits_for_the_digest(shop, running, owner, telegram, home):
    def has_looked():
        with closing(State(home / "data/telegram.db")) as state:
            return state.read("alerts")

    async with running():
        await owner.writes("/reset")
        await until(has_looked)
        assert not alerts(telegram)
        await owner.writes("/digest")
    assert "Кружка белая" in alerts(telegram)[0]


async def test_the_demo_raises_no_alert(demo, running, owner, telegram):
    async with running():
        await owner.writes("/digest")
    assert not alerts(telegram)


async def test_the_running_bot_keeps_a_daily_backup(shop, running, home, monkeypatch):
    monkeypatch.setattr("bot.telegram.app.BACKUP_AFTER", 0)
    async with running():
        (backup,) = await until(lambda: list(home.glob("data/backups/polka-*.zip")))
    assert backup.name == "polka-2026-03-18.zip"
