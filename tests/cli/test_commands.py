import io
import json
import os
import signal
import subprocess
import sys

import pytest
from matplotlib.image import imread
from numpy import array_equal
from openpyxl import load_workbook

from bot.importing.following import Following
from tests.shops import NOW, ORDERS
from tests.standins.bot_api import OWNER, TOKEN
from tests.standins.model_api import fails
from tests.standins.server import wait_for

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or permissions")


def test_ask_reads_a_conversation_and_prints_a_json_line_for_each_question(shop, polka, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("выручка за февраль\n\nа за январь?\n/reset\n"))
    status, printed = polka("ask", "--json", "--now", NOW.isoformat())
    answers = [json.loads(line) for line in printed.splitlines()]
    assert status == 0 and [line["tool_calls"][0]["result"]["revenue"] for line in answers] == ["6101.00", "1400.00"]
    assert answers[0].keys() == {"question", "text", "outcome", "seconds", "tool_calls", "offers", "usage"}


def test_a_fresh_home_answers_on_the_demo_and_saves_a_chart(todays_demo, polka, home):
    status, printed = polka("ask", "выручка", "по", "дням", "--chart", home / "chart.png")
    assert status == 0 and "→ get_sales" in printed and "демо-магазин" in printed
    assert polka("ask", "топ товаров", "--chart", home / "other.png")[0] == 0
    pictures = [imread(home / name) for name in ("chart.png", "other.png")]
    assert all(picture.std() > 0.05 for picture in pictures) and not array_equal(*pictures)


def test_a_statement_is_saved_as_a_workbook_and_any_other_answer_says_why_not(shop, polka, home):
    assert polka("ask", "--now", NOW.isoformat(), "закрой февраль", "--workbook", home / "book.xlsx")[0] == 0
    assert 6101 in (cell for row in load_workbook(home / "book.xlsx").active.values for cell in row)
    assert "книги Excel не будет" in polka("ask", "цена вазы", "--workbook", home / "none.xlsx")[1]
    status, printed = polka("ask", "--now", NOW.isoformat(), "закрой февраль", "--workbook", home / "no/book.xlsx")
    assert status == 1 and "Не удалось сохранить" in printed and not (home / "none.xlsx").exists()


def test_offers_are_a_numbered_list_and_a_number_takes_one(shop, polka, model, monkeypatch):
    model.close()
    monkeypatch.setattr(sys, "stdin", io.StringIO("выручка хрюмзик за февраль\n1\n"))
    printed = polka("ask", "--now", NOW.isoformat())[1]
    assert "\n1. Выручка за февраль 2026\n" in printed and "6 101 ₽" in printed and "Ollama" not in printed


def test_offers_are_in_the_json_line(shop, polka, model):
    model.close()
    line = json.loads(polka("ask", "--json", "--now", NOW.isoformat(), "выручка хрюмзик за февраль")[1])
    assert line["offers"][0] == "Выручка за февраль 2026" and len(line["offers"]) <= 3


def test_check_runs_the_tools_with_no_model(todays_demo, polka, model):
    status, printed = polka("ask", "--check")
    assert (status, model.requests) == (0, []) and all(
        word in printed for word in ("280.00", "240.00", "invalid_quantity")
    )


def test_with_no_token_it_chats_and_tells_how_to_connect(todays_demo, polka, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("сколько стоит A и две B\n"))
    status, printed = polka()
    assert status == 0 and "polka setup" in printed and "280 ₽" in printed


def test_the_chat_saves_a_note_and_takes_it_back(shop, polka, configure, monkeypatch):
    configure(TELEGRAM_BOT_TOKEN=TOKEN)
    monkeypatch.setattr(sys, "stdin", io.StringIO("аренда 35 тысяч\nда\n/undo\n/digest\n/reset\nвыход\nвыручка\n"))
    status, printed = polka("chat")
    *earlier, commands, forgotten = printed.strip().split("\n\n")
    assert "Убрано" in "".join(earlier).partition("Записал")[2] and "/reset" in commands and "забыт" in forgotten
    assert status == 0 and "polka setup" not in printed
    with shop.snapshot.shop() as opened:
        assert not opened.db.execute("SELECT * FROM expenses").fetchall()


def test_a_note_that_nobody_could_confirm_is_said_not_to_be_saved(shop, polka):
    before = shop.snapshot.about().revision
    assert "Ничего не записано" in polka("ask", "аренда 35 тысяч")[1] and shop.snapshot.about().revision == before


def test_a_folder_is_imported_as_it_is_followed_and_left_as_it_was(empty, polka, tmp_path):
    (folder := tmp_path / "exports").mkdir()
    (folder / "orders.csv").write_text(ORDERS, encoding="utf-8")
    (folder / "guests.csv").write_text("Имя;Стол\nАня;3\n", encoding="utf-8")
    following = Following(empty.home / "data")
    status, printed = polka("import", "--follow", folder)
    assert status == 0 and "guests.csv: пропущен" in printed and empty.sales("2026-02")["revenue"] == "6101.00"
    assert [followed.path for followed in following.all()] == [str(folder)] and len(list(folder.iterdir())) == 2
    assert polka("import", "--unfollow", folder)[0] == 0 and not following.all()


def test_exit_statuses(shop, polka, configure, model):
    model.play(fails(500))
    assert polka("ask", "выручка хрюмзик")[0] == 1
    assert "Traceback" in (shop.home / "logs/polka.log").read_text()
    assert polka("import", shop.write("bad.csv", "a,b\n1,2\n"))[0] == 1
    assert polka("import", "x.csv", "--map", "smell=Запах")[0] == polka("import")[0] == polka("run")[0] == 2
    configure(LLM_PROVIDER="deepseek")
    assert polka("ask", "выручка")[0] == polka("eval")[0] == polka("doctor")[0] == 2


def test_import_prints_a_receipt_and_can_be_undone(empty, polka):
    status, printed = polka("import", empty.write("orders.csv", ORDERS), "--currency", "kzt")
    assert status == 0 and "= выручка: 12 351,50 KZT" in printed and "вне выручки" in printed
    assert polka("import", "--undo")[0] == 0 and empty.snapshot.about().is_empty


def test_a_refused_cell_stays_out_of_the_log(empty, polka):
    assert polka("import", empty.write("a.csv", ORDERS + "12,Иван Петров,paid,POT,1,5,,,,\n"))[0] == 1
    log = (empty.home / "logs/polka.log").read_text()
    assert "Traceback" in log and "етров" not in log


def test_a_wrong_token_is_named_and_never_shown(shop, configure, home):
    configure(TELEGRAM_BOT_TOKEN="1:wrong-secret", OWNER_TELEGRAM_ID=OWNER)
    done = subprocess.run([sys.executable, "-m", "bot.main"], capture_output=True, text=True, encoding="utf-8")
    assert done.returncode == 2 and "TELEGRAM_BOT_TOKEN" in done.stderr
    assert "wrong-secret" not in done.stderr + (home / "logs/polka.log").read_text()


@posix_only
def test_sigterm_ends_the_bot_cleanly(shop, configure, telegram):
    configure(TELEGRAM_BOT_TOKEN=TOKEN, OWNER_TELEGRAM_ID=OWNER)
    with subprocess.Popen([sys.executable, "-m", "bot"], stderr=subprocess.PIPE, text=True) as process:
        telegram.write("/help")
        wait_for(telegram.sent)
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate()[1] and process.returncode == 0


def test_an_instant_answer_loads_no_heavy_library(shop, configure):
    code = "import sys, bot.cli; bot.cli.main(['ask', 'выручка за 2025']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.decode().split()
    assert "bot.agent" in loaded and not {"openai", "aiogram", "matplotlib", "sklearn"} & set(loaded)
