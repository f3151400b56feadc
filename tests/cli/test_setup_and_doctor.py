import io
import os
import sqlite3
import sys
from contextlib import closing
from decimal import Decimal

import pytest

from bot.config import load_settings
from bot.evaluation.trial import Score, tasks_in
from tests.standins import services
from tests.standins.bot_api import OWNER, STRANGER, TOKEN
from tests.standins.model_api import DRIPS, calls, fails, says

pytestmark = pytest.mark.usefixtures("todays_demo")
UP_TO_THE_TAX = f"{TOKEN}\n\n\n\n\n"
METRICS = ("revenue", "average_order", "refunds", "orders", None)  # of the trial's questions, in their order


def good_at(*modes, language="ru"):
    """A model that knows the trial's answers in these modes, and in the other always says the same."""

    def choose(body):
        last = body["messages"][-1]
        if last["role"] == "tool":
            return says("Ок.")
        task, metric = next(
            pair for pair in zip(tasks_in(language), METRICS, strict=True) if pair[0].question in last["content"]
        )
        if "tools" not in body:
            return says(f'{{"choice": {task.choice if "json" in modes else 1}}}')
        if "native" not in modes:
            return calls(("get_sales", {"period": "today", "product": "Shoes"}))
        return calls(("get_sales", {"period": "last_month", "metric": metric})) if metric else says("Не знаю.")

    return choose


@pytest.fixture
def setup(polka, telegram, monkeypatch):
    def with_answers(typed):
        monkeypatch.setattr("secrets.randbelow", lambda limit: 2345678)
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        telegram.write("/start 12345678")
        return polka("setup")

    return with_answers


def test_setup_goes_from_nothing_to_a_first_answer_and_the_mode_that_suits(setup, telegram, model, home):
    (home / ".env").write_text("# mine\nDIGEST_AT=07:00\n")
    telegram.write("11111111", sender=STRANGER)
    telegram.write("12345678", sender=STRANGER, group=-5)
    model.choose = good_at("json")
    status, printed = setup(f"1:wrong\n{TOKEN}\n\n\n\nMars/Base\nasia/omsk\n1\n\n\n")
    settings = load_settings()
    assert (status, settings.owner_telegram_id, str(settings.timezone)) == (0, OWNER, "Asia/Omsk")
    assert (settings.tax, settings.llm_tool_mode) == (("income", 6), "json")
    assert "TELEGRAM_BOT_TOKEN" in printed and "TIMEZONE" in printed and TOKEN not in printed
    assert "Выручка" in telegram.texts()[0] and "# mine" in (home / ".env").read_text()
    assert os.name != "posix" or (home / ".env").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("kept", "typed", "tax"),
    [
        ("", "2\n\n", ("profit", 15)),
        ("", "6\n1\nмного\n7,5%\n", ("income", Decimal("7.5"))),
        ("", "income:4\n", ("income", 4)),
        ("", "", None),
        ("profit:5", "\n\n", ("profit", 5)),
        ("profit:5", "", ("profit", 5)),
        ("profit:5", "0\n", None),
    ],
)
def test_setup_asks_for_the_tax_and_needs_no_model(setup, model, home, kept, typed, tax):
    (home / ".env").write_text(f"TAX={kept}\n")
    model.close()
    status, printed = setup(UP_TO_THE_TAX + typed)
    assert (status, load_settings().tax) == (0, tax) and "Модели нет, и это не мешает" in printed


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("новосибирск", "Asia/Novosibirsk"),
        ("Лондон", "Europe/London"),
        ("new york", "America/New_York"),
        ("UTC", "UTC"),
        ("GMT+5\nКазань\nСамара", "Europe/Samara"),
    ],
)
def test_setup_takes_a_city_for_the_zone(setup, model, typed, zone):
    model.close()
    status, printed = setup(f"{TOKEN}\n\n\n\n{typed}\n")
    assert (status, str(load_settings().timezone)) == (0, zone)
    assert printed.count("Назовите город") == typed.count("\n")


def test_setup_writes_native_for_a_model_that_passes_in_it(setup, model):
    model.choose = good_at("json", "native")
    assert (setup(UP_TO_THE_TAX)[0], load_settings().llm_tool_mode) == (0, "native")


def test_setup_keeps_its_answers_when_the_model_fails(setup, model):
    model.play(fails(401))
    status, printed = setup(UP_TO_THE_TAX)
    assert (status, load_settings().owner_telegram_id) == (0, OWNER) and "не принял ключ" in printed


def test_setup_cut_short_writes_nothing(setup, home):
    assert setup(f"{TOKEN}\n")[0] == 1 and not (home / ".env").exists()


@pytest.fixture
def healthy(shop, configure, model):
    configure(TELEGRAM_BOT_TOKEN=TOKEN, OWNER_TELEGRAM_ID=OWNER)
    model.choose = good_at("json", "native")


@pytest.mark.parametrize("language", ["ru", "en"])
def test_doctor_passes_a_healthy_installation_and_shows_the_model_only_the_demo(
    healthy, polka, configure, model, home, language
):
    configure(BOT_LANGUAGE=language, LLM_TOOL_MODE="native")
    model.choose = good_at("json", "native", language=language)
    status, printed = polka("doctor")
    assert status == 0 and "✗" not in printed and "test_polka_bot" in printed and "LLM_TOOL_MODE" not in printed
    assert printed.count("5 из 5" if language == "ru" else "5 of 5") == 2
    assert "6101" not in str(model.requests) and not (home / "logs/journal.jsonl").exists()


@pytest.mark.parametrize(
    ("modes", "configured", "advice"),
    [
        (["json"], "native", "Советую режим json"),
        (["native"], "json", "Советую режим native"),
        ([], "native", "ни в одном режиме"),
    ],
)
def test_doctor_recommends_the_mode_in_which_the_model_is_right(polka, configure, model, modes, configured, advice):
    configure(LLM_TOOL_MODE=configured)
    model.choose = good_at(*modes)
    status, printed = polka("doctor")
    assert status == 0 and advice in printed and f"LLM_TOOL_MODE={(*modes, 'json')[0]}" in printed


def test_one_answer_about_something_else_fails_the_trial_of_native_mode():
    assert Score("native", right=4, total=5).is_fit and not Score("native", right=4, total=5, misleading=1).is_fit


def test_doctor_does_not_recommend_a_slow_mode(polka, configure, model, monkeypatch):
    monkeypatch.setattr("bot.evaluation.trial.QUICK_SECONDS", 0)
    model.choose = good_at("json", "native")
    assert "ни в одном режиме" in polka("doctor")[1]


def test_doctor_does_not_wait_for_a_reply_that_never_ends(polka, model, monkeypatch):
    monkeypatch.setattr("bot.evaluation.trial.SECONDS_FOR_A_MODE", 0.3)
    model.play(DRIPS)
    assert polka("doctor")[1].count("не уложилась") == 2


@pytest.mark.parametrize("service", [services.VLLM_WITHOUT_TOOLS, services.TERSE_WITHOUT_TOOLS])
def test_doctor_recommends_json_where_the_server_refuses_tools(polka, configure, model, service):
    configure(LLM_PROVIDER="local")
    model.service, model.choose = service, good_at("json")
    status, printed = polka("doctor")
    assert status == 0 and "не принимает инструменты" in printed and "Советую режим json" in printed


def zero_a_page(path, place):
    with closing(sqlite3.connect(path)) as db:
        count, size = db.execute("SELECT * FROM pragma_page_count, pragma_page_size").fetchone()
    with path.open("rb+") as file:
        file.seek(place % count * size)
        file.write(bytes(size))


def test_doctor_finds_a_zeroed_page_that_no_look_at_the_snapshot_meets(healthy, shop, polka):
    zero_a_page(shop.snapshot.shop_path, -1)
    assert shop.snapshot.about().span
    status, printed = polka("doctor")
    assert status == 1 and "✗ Файл с данными магазина повреждён" in printed


def test_an_import_over_a_zeroed_page_names_the_damage_and_its_cure(shop, polka):
    with closing(sqlite3.connect(shop.snapshot.shop_path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'orders'").fetchone()
    zero_a_page(shop.snapshot.shop_path, page - 1)
    status, printed = polka("import", shop.write("new.csv", "order,date,sku,quantity,price\n99,2026-03-18,POT,1,5\n"))
    assert status == 1 and "повреждён" in printed and "polka restore" in printed


def test_doctor_names_a_followed_folder_and_fails_once_it_is_gone(healthy, polka, model, tmp_path):
    model.close()
    (folder := tmp_path / "exports").mkdir()
    polka("import", "--follow", folder)
    status, printed = polka("doctor")
    assert status == 0 and f"загружает изменения из {folder}" in printed
    folder.rmdir()
    status, printed = polka("doctor")
    assert status == 1 and f"✗ Не могу прочитать {folder}" in printed


@pytest.mark.parametrize(
    ("spoil", "status", "cure"),
    [
        (lambda it: setattr(it["telegram"], "webhook", "https://hook.invalid"), 1, "deleteWebhook"),
        (lambda it: it["telegram"].close(), 1, "TELEGRAM_PROXY"),
        (lambda it: it["configure"](OWNER_TELEGRAM_ID=7), 1, "OWNER_TELEGRAM_ID"),
        (lambda it: it["model"].close(), 0, "ollama serve"),
        (lambda it: (it["model"].close(), it["configure"](INSTANT_ANSWERS="false")), 1, "ollama serve"),
        (lambda it: setattr(it["model"], "choose", lambda body: fails(404)), 0, "ollama pull"),
        (lambda it: setattr(it["model"], "choose", lambda body: fails(401)), 1, "LLM_API_KEY"),
        (lambda it: it["model"].entry.update(context_length=2048), 0, "OLLAMA_CONTEXT_LENGTH"),
        (lambda it: it["model"].entry.update(remote_host="https://cloud.invalid"), 2, "LLM_MODEL"),
        (lambda it: it["configure"](SHOP_DB="gone.db"), 1, "polka import"),
        (lambda it: (it["home"] / ".env").write_text("TIME_ZONE=UTC"), 0, "TIMEZONE"),
    ],
    ids="webhook network owner down needed unpulled key window forwarded snapshot misspelt".split(),  # noqa: SIM905
)
def test_doctor_prints_the_cure(healthy, polka, telegram, model, configure, home, spoil, status, cure):
    spoil({"telegram": telegram, "model": model, "configure": configure, "home": home})
    found, printed = polka("doctor")
    assert found == status and cure in printed
