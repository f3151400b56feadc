import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.importing.following import Followed, Following
from bot.telegram.delivery import split
from tests.standins.bot_api import OWNER, STRANGER, bad_gateway, failure
from tests.standins.model_api import says
from tests.standins.server import drop_connection, until

pytestmark = pytest.mark.usefixtures("shop")


async def test_only_the_owner_in_private_is_heard(running, telegram, model, owner):
    async with running():
        telegram.write("/start", sender=STRANGER)
        telegram.write("Ну?", group=-5)
        telegram.push(edited_message=telegram.message(STRANGER, text="Ну?"))
        telegram.push(business_message=telegram.message(text="Ну?"))
        telegram.push(message={"nonsense": True})
        telegram.press("example::0", sender=STRANGER)
        telegram.attach(b"sku,price\nPOT,1\n", sender=STRANGER)
        assert "6 101 ₽" in await owner.writes("выручка за февраль")
    assert len(telegram.sent()) == 1 and not model.requests and not telegram.sent("getFile")
    assert {request["chat_id"] for request in telegram.requests if "chat_id" in request} == {str(OWNER)}
    assert json.loads(telegram.sent()[0]["link_preview_options"])["is_disabled"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("/start", "Полка"),
        ("/help", "/undo"),
        ("/status", "серверы Telegram"),
        ("/stats", "Сегодня"),
        ("/digest", "☀️"),
        ("/changes", "ℹ️"),
        ("/files", "№ 1"),
        ("/watches", "Своих условий"),
        ("/goods", "себестоимость"),
        ("/undo", "Убрано"),
        ("/nope", "/help"),
    ],
)
async def test_commands_need_no_model(running, telegram, model, owner, command, words):
    async with running():
        assert words in await owner.writes(command)
    assert not model.requests


async def test_status_names_what_is_followed_and_a_model_that_is_not_running(running, owner, model, home, tmp_path):
    Following(home / "data").follow(Followed(str(tmp_path)))
    async with running():
        with_a_model = await owner.writes("/status")
        model.close()
        without = await owner.writes("/status")
    assert f"Слежу за {tmp_path}" in with_a_model and "не запущена" not in with_a_model and "не запущена" in without


async def test_stats_repeat_no_window_and_count_tokens_only_once_there_are_some(running, owner, model):
    model.play(says("Не знаю."))
    async with running():
        await owner.writes("выручка за февраль")
        instant = await owner.writes("/stats")
        await owner.writes("шмурдяк выручка тыгыдым")
        assert "токенов" in await owner.writes("/stats")
    assert "Сегодня: 1 вопрос" in instant and "7 дней" not in instant and "токенов" not in instant


@pytest.mark.parametrize("language", ["ru", "en"])
async def test_every_question_that_help_quotes_needs_no_model(running, owner, model, language):
    async with running(BOT_LANGUAGE=language):
        listed = [line for line in (await owner.writes("/help")).splitlines() if line.startswith("•")]
        questions = re.findall("[«“](.+?)[»”]", "".join(listed))
        for question in questions:
            assert "ℹ️" in await owner.writes(question), question
    assert len(questions) > 5 and not model.requests


async def test_answers_keep_their_order_and_reset_follows_the_answer_in_flight(running, telegram, model):
    model.play(says("Первый ответ.", delay=0.6), says("Второй ответ."))
    async with running():
        for text in ("Шмурдяк?", "/reset", "Тыгыдым?"):
            telegram.write(text)
        await until(lambda: len(telegram.sent()) == 3)
    first, reset, second = telegram.texts()
    assert "Первый" in first and "забыт" in reset and "Второй" in second
    assert "Шмурдяк?" not in str(model.requests[1]) and telegram.sent("sendChatAction")


async def test_an_edit_is_answered_only_if_the_text_changed(running, telegram, owner):
    async with running():
        message = telegram.write("выручка за январь")
        telegram.push(edited_message=message)
        telegram.push(edited_message=message | {"text": "выручка за февраль"})
        await until(lambda: any("февраль" in text for text in telegram.texts()))
    assert len(telegram.sent()) == 2


async def test_a_sticker_and_an_unknown_field_get_a_word(running, telegram, owner):
    async with running():
        assert "стикеры" in await owner.does(telegram.push, message=telegram.message(sticker={"new": "kind"}))
        forwarded = telegram.message(text="выручка за февраль", forward_origin={"type": "hidden_user"})
        assert "6 101" in await owner.does(telegram.push, message=forwarded)


@pytest.mark.parametrize("method", ["getMe", "getUpdates", "sendMessage"])
async def test_passing_faults_lose_nothing(running, telegram, owner, method):
    telegram.faults[method] += [
        bad_gateway,
        drop_connection,
        failure(429, "Too Many Requests: retry after 1", retry_after=1),
    ]
    async with running():
        assert "6 101" in await owner.writes("выручка за февраль")
    assert len(telegram.sent()) == 1


async def test_a_question_outlives_a_restart_and_is_answered_once(running, telegram, model, owner):
    model.play(says("Не успел.", delay=600), says("Успел."))
    async with running():
        telegram.write("Растолкуй")
        await until(lambda: model.requests)
    for _ in range(2):
        async with running():
            await owner.writes("/reset")
    answer, *resets = telegram.texts()
    assert "Успел." in answer and len(resets) == 2


async def test_a_missing_model_is_no_error(running, model, screen, caplog):
    model.close()
    async with running():
        await until(lambda: any("Ollama" in line for line in screen))
    assert not [record for record in caplog.records if record.exc_info and record.name.startswith("bot.telegram")]


async def test_a_second_poller_is_named_on_the_screen(running, telegram, screen):
    telegram.faults["getUpdates"].append(failure(409, "Conflict: terminated by other getUpdates request"))
    async with running():
        assert await until(lambda: any("другая копия" in line for line in screen))


async def test_an_unwritable_log_folder_stops_no_answer(running, telegram, owner, home):
    (home / "logs").write_text("a file where the folder should be")
    async with running():
        assert "6 101" in await owner.writes("выручка за февраль")


async def test_a_long_answer_arrives_whole(shop, running, telegram):
    rows = (f"{n},2026-01-10,L{n},<b>{n}</b> {'ковёр 🙂 ' * 12},1,{90_000 - n}" for n in range(100, 150))
    shop.load("\n".join(["order,date,sku,name,quantity,price", *rows]))
    async with running():
        telegram.write("топ 50 товаров за январь")
        await until(lambda: "ℹ️" in "".join(telegram.texts()))
    assert len(telegram.texts()) > 1
    assert all(f"<b>{n}</b>" in "".join(telegram.texts()) for n in range(100, 150))


@given(st.text("ab 🙂\n", max_size=300), st.integers(2, 40))
def test_splitting_keeps_every_letter_within_the_limit(text, limit):
    parts = split(text, limit)
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part.encode("utf-16-le")) <= 2 * limit for part in parts)
