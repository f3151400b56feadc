import io
import os
import sys

import pytest

from bot.config import load_settings
from tests.standins.bot_api import OWNER, STRANGER, TOKEN
from tests.standins.model_api import calls, fails, says


def test_setup_goes_from_nothing_to_a_first_answer(polka, telegram, home, monkeypatch):
    (home / ".env").write_text("# mine\nDIGEST_AT=07:00\n")
    monkeypatch.setattr("secrets.randbelow", lambda limit: 2345678)
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"1:wrong\n{TOKEN}\n\n\n\nMars/Base\nasia/omsk\n"))
    telegram.write("11111111", sender=STRANGER)
    telegram.write("12345678", sender=STRANGER, group=-5)
    telegram.write("/start 12345678")
    status, printed = polka("setup")
    settings = load_settings()
    assert (status, settings.owner_telegram_id, str(settings.timezone)) == (0, OWNER, "Asia/Omsk")
    assert "TELEGRAM_BOT_TOKEN" in printed and "TIMEZONE" in printed and TOKEN not in printed
    assert "Выручка" in telegram.texts()[0] and "# mine" in (home / ".env").read_text()
    assert os.name != "posix" or (home / ".env").stat().st_mode & 0o777 == 0o600


def test_setup_cut_short_writes_nothing(polka, home, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(""))
    assert polka("setup")[0] == 1 and not (home / ".env").exists()


@pytest.fixture
def healthy(shop, configure, model):
    configure(TELEGRAM_BOT_TOKEN=TOKEN, OWNER_TELEGRAM_ID=OWNER)
    model.play(calls(("get_sales", {"period": "all"})), says("Ок."))


def test_doctor_passes_a_healthy_installation(healthy, polka):
    status, printed = polka("doctor")
    assert (
        status == 0 and "✗" not in printed and all(word in printed for word in ("test_polka_bot", "8 192", "get_sales"))
    )


@pytest.mark.parametrize(
    ("spoil", "status", "cure"),
    [
        (lambda it: setattr(it["telegram"], "webhook", "https://hook.invalid"), 1, "deleteWebhook"),
        (lambda it: it["telegram"].close(), 1, "TELEGRAM_PROXY"),
        (lambda it: it["configure"](OWNER_TELEGRAM_ID=7), 1, "OWNER_TELEGRAM_ID"),
        (lambda it: it["model"].close(), 1, "ollama serve"),
        (lambda it: it["model"].play(fails(404)), 1, "ollama pull"),
        (lambda it: it["model"].entry.update(context_length=2048), 0, "OLLAMA_CONTEXT_LENGTH"),
        (lambda it: it["model"].entry.update(remote_host="https://cloud.invalid"), 2, "LLM_MODEL"),
        (lambda it: it["configure"](SHOP_DB="gone.db"), 1, "polka import"),
        (lambda it: (it["home"] / ".env").write_text("TIME_ZONE=UTC"), 0, "TIMEZONE"),
    ],
    ids=["webhook", "network", "owner", "down", "not pulled", "window", "forwarded", "snapshot", "misspelt"],
)
def test_doctor_prints_the_cure(healthy, polka, telegram, model, configure, home, spoil, status, cure):
    spoil({"telegram": telegram, "model": model, "configure": configure, "home": home})
    found, printed = polka("doctor")
    assert found == status and cure in printed
